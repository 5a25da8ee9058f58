"""k-means in beats: measure, choose, and let the centres follow."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from stepper.core.data import Ints
from stepper.core.errors import only_for
from stepper.language.names import columns_in
from stepper.language.units import Unit
from stepper.language.words import Words
from stepper.lessons.context import context
from stepper.lessons.lesson import Beat, Lesson, of_each_kind, spread
from stepper.lessons.measurements import unit_of_values
from stepper.lessons.objects import ALL_NAMED
from stepper.methods.kmeans.frames.arithmetic import KMeansArithmetic
from stepper.methods.kmeans.frames.beats import LISTED, KMeansFrame, KMeansFrames, result
from stepper.methods.kmeans.frames.plots import KMeansPlots
from stepper.methods.kmeans.trace import KMeans
from stepper.scene.panels import Groups, Key, Table
from stepper.scene.plots import Plot
from stepper.scene.scene import FIT, Layout, Scene, beside, stacked

IN_FULL, SAMPLED = 200, 200  # a longer run shows its first steps, then so many evenly spread
SHORT_TABLE = 7  # objects
LONG_KEY = 250 * 22**2  # characters, times the square of their type size


class Exchanging(Lesson[KMeans]):
    switches = ("cells",)

    def __init__(self, trace: KMeans, words: Words, switched_on: Sequence[str] = ()) -> None:
        super().__init__(trace, words, switched_on)
        flat = len(trace.data.columns) == 2
        only_for("cells", "cells" in switched_on, flat, "a table of two variables")
        only_for("cells", "cells" in switched_on, trace.criterion.squared, "the Euclidean distance")

    @cached_property
    def steps(self) -> Ints:
        return np.array(spread(0, len(self.trace.steps), IN_FULL + SAMPLED, IN_FULL))

    @cached_property
    def beats(self) -> list[Beat]:
        steps = self.steps[1:].tolist()
        beats = [Beat(step, kind) for step in steps for kind in self._kinds(step)]
        return [Beat(0, "start"), *beats, Beat(steps[-1], "end")]

    def _kinds(self, step: int) -> list[str]:
        kind = self.trace.kind(step)
        if kind == "move":
            return ["weigh", "move"] if self.trace.log.moved[step] else ["settled"]
        return ["measure", "assign"] if kind == "assign" else [kind]

    @cached_property
    def sums(self) -> KMeansArithmetic:
        return KMeansArithmetic(self.trace, self.words)

    @cached_property
    def plots(self) -> KMeansPlots:
        return KMeansPlots(self.sums, self.steps, "cells" in self.switched_on)

    def fitting_unit(self) -> Unit:
        return Unit() if self.trace.arguments["scale"] else unit_of_values(self.trace.data.values)

    @cached_property
    def context(self) -> str:
        fit, words = self.trace, self.words
        options = [o for o in ("running_means", "classify_only") if fit.arguments[o]]
        names = [words(f"kmeans.{option.replace('_', '-')}") for option in options]
        return context(words, fit, words(f"kmeans.variant.{fit.variant}"), f"k = {fit.k}", *names)

    def _frame(self, beat: Beat) -> KMeansFrame:
        return getattr(KMeansFrames(self.sums, self.plots, beat.step), beat.kind)()

    def scene(self, beat: Beat) -> Scene:
        frame, number = self._frame(beat), self.trace.log.rounds[beat.step]
        skips = beat.step >= IN_FULL and len(self.steps) <= len(self.trace.steps)
        key = "stage-start" if not number else "stage-step" if skips else "stage"
        stage = self.words(f"kmeans.{key}", number=number, step=beat.step)
        stage = "" if beat.kind in ("start", "end") else stage
        layout = self._layout(frame, beat.kind == "end")
        scene = Scene(self.words, self.context, frame.idea, layout, stage, self.size)
        scene = replace(
            scene, footnote=self.plots.map.remark, key=Key.of(self.names, frame.tables.focus)
        )
        return replace(scene, question=frame.question, given=beat.kind == "pick")

    @cached_property
    def typical_beats(self) -> list[Beat]:
        """The second of a kind has the longer numbers, since the centres are then means."""
        return [*{beat.kind: beat for beat in of_each_kind(self.beats, 2)}.values()]

    def texts(self, beat: Beat) -> Iterable[Layout]:
        frame = self._frame(beat)
        table, centres, groups = self._texts(frame, finished=False)
        return (
            frame.working,
            centres,
            groups,
            table if len(self.trace.data) <= SHORT_TABLE else None,
        )

    def _texts(
        self, frame: KMeansFrame, finished: bool
    ) -> tuple[Table, Table | None, Groups | None]:
        """The main table; the centres and the partition, where there is room for them."""
        table, centres = frame.table, frame.centres if self._has_room_for_centres else None
        if frame.about_centres and not centres:
            table = replace(frame.centres, name="table")  # so that every frame has that panel
        listed = len(self.trace.data) <= ALL_NAMED and (finished or not self._long_key)
        return table, centres, frame.tables.partition(frame.changed) if listed else None

    def _layout(self, frame: KMeansFrame, finished: bool) -> Layout:
        """A short table stands above the arithmetic, and a longer one beside it."""
        n, now = len(self.trace.data), frame.tables.now
        objects = self.plots.objects(now, frame.lines, frame.ringed)
        criterion = self.plots.criterion(now.step)
        table, centres, groups = self._texts(frame, finished)
        partition = [(groups, FIT)] if groups else []
        if n <= SHORT_TABLE:
            tables = beside((table, FIT), (centres, FIT)) if centres else table
            left = stacked((tables, FIT), (frame.working, FIT), *partition)
            above = 5.5 if objects.equal and objects.y.span < 0.4 * objects.x.span else 7
            return beside((left, 7.4), (stacked((objects, above), (criterion, 10 - above)), 4.6))
        if n <= ALL_NAMED:
            side = stacked((centres, FIT), (criterion, 1)) if centres else criterion
            share = self._centres_share if self._has_room_for_centres else 2.4
            pictures = beside((objects, 12 - self._table_share - share), (side, share))
            above = 7.2 if n <= LISTED else 7.6
            right = stacked((pictures, above), (frame.working, 10 - above), *partition)
            return beside((table, self._table_share), (right, 12 - self._table_share))
        tables = stacked((centres, 3.3), (table, 6.7)) if centres else table
        left = stacked((tables, 6.2), (frame.working, 3))
        return beside((left, 6.9), (stacked((objects, 7.2), (criterion, 2.8)), 5.1))

    def _share(self, head: str, columns: int, cell: str) -> float:
        """Of the twelve that a frame is wide: about what such a table needs."""
        ems = 0.7 * columns_in(head) + 0.4 + columns * (0.6 * max(len(cell), 5) + 0.6)
        return ems * min(self.size, 22) / 98

    @cached_property
    def _table_share(self) -> float:
        """For a column per variable, or for one per centre and the verdict."""
        fit, sums, head = self.trace, self.sums, max(self.names.objects, key=columns_in)
        far = 4 * fit.total_ss / len(fit.data) or 1  # a large squared distance
        weighs = fit.variant in ("hartigan", "best-move")
        score = sums.squared.text(-far) if weighs else sums.numbers.text(far**0.5)
        verdict = self._share("", 1, self.words("kmeans.head.cluster"))
        scores = self._share(head, fit.k, score) + max(verdict, self._share("", 1, score))
        needs = scores, self._share(head, sums.width, sums.longest)
        return float(np.clip(max(needs), 3.3, 4.8))

    @cached_property
    def _centres_share(self) -> float:
        head = max(self.names.variables, key=columns_in)
        cell = self.sums.longest + "0"  # a close call adds a decimal
        return max(self._share(head, self.trace.k, cell), 2.4)

    @cached_property
    def _long_key(self) -> bool:
        """Whether the key takes the height of a second table and of the partition's line."""
        return sum(map(columns_in, self.names.aliases.values())) * self.size**2 > LONG_KEY

    @cached_property
    def _has_room_for_centres(self) -> bool:
        """Beside the other table. If not, theirs takes its place in the frames about them."""
        n, width = len(self.trace.data), self.sums.width
        if n > ALL_NAMED:
            return width <= 2
        if n > SHORT_TABLE and self._long_key:
            return False
        return width <= 3 and self._table_share + self._centres_share <= 7.5

    def glance(self, step: int) -> tuple[Plot, str]:
        kind = (
            "end" if step == len(self.trace.steps) else self._kinds(step)[-1] if step else "start"
        )
        frame = self._frame(Beat(step, kind))
        return self.plots.objects(frame.tables.now, frame.lines, frame.ringed), frame.idea

    def score(self, step: int) -> str:
        fit = self.trace
        is_final = step == len(fit.steps) and fit.criterion.squared
        value = fit.within_ss if is_final else fit.log.criterion[step]
        return self.sums.squared.stated("W", value) if step >= fit.first_whole else ""

    def summary(self) -> Scene:
        fit, words = self.trace, self.words
        table, working = result(self.sums, 120)
        rounds = words("kmeans.after-rounds", count=fit.rounds)
        title = words("kmeans.found", count=fit.k, rounds=rounds)
        return Scene(words, self.context, title, stacked((table, 1), (working, 1)))
