"""A scene is one frame's panels and their arrangement; a film is a run of scenes."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeAlias

from stepper.core.display import Shown
from stepper.core.trace import Lazy
from stepper.language.words import Words
from stepper.scene.listing import Pseudocode
from stepper.scene.panels import Cell, Groups, Heat, Key, Table, Working
from stepper.scene.plots import Plot
from stepper.scene.questions import Question

Panel = Table | Heat | Working | Groups | Key | Pseudocode | Plot
Layout: TypeAlias = "Panel | Split | None"  # None keeps a place free
FIT = 0  # as a share: as much room as the text needs. The other shares divide what is left
FILLING = 44  # the largest type, for a few panels that have the whole slide


@dataclass(frozen=True)
class Split:
    across: bool
    parts: tuple[tuple[Layout, float], ...]  # each with its share of the room


def beside(*parts: tuple[Layout, float]) -> Split:
    return Split(True, parts)


def stacked(*parts: tuple[Layout, float]) -> Split:
    return Split(False, parts)


def grid(cells: Sequence[Layout], rows: int) -> Split:
    """Equal places, filled row by row."""
    across = -(-len(cells) // rows)
    places = [(cell, 1.0) for cell in [*cells, *[None] * (rows * across - len(cells))]]
    return stacked(*((beside(*places[row * across :][:across]), 1) for row in range(rows)))


def panels_of(layout: Layout) -> Iterator[Panel]:
    if isinstance(layout, Split):
        for part, _ in layout.parts:
            yield from panels_of(part)
    elif layout is not None:
        yield layout


def type_size(objects: int, variables: int = 0) -> int:
    """The type size that suits a table of that shape. 24 is 18 pt on a slide."""
    if variables > 4 and objects + variables > 11:
        objects = max(objects, 11)
    return 24 if objects <= 7 else 22 if objects <= 10 else 20 if objects <= 14 else 18


def smallest(size: float) -> int:
    """The least to which type of that size may shrink: 16 pt for few objects, else 12 pt."""
    return 22 if size >= 22 else 16


class Typical:
    """The panels of a few frames. All frames go by their measures, so that nothing jumps."""

    def __init__(self, panels: Callable[[], Iterable[Panel]], always: bool = True) -> None:
        self._build = panels
        self.always = always  # or else only for a layout that has the share FIT
        self.measured: dict[Hashable, list[float]] = {}  # for whoever lays them out

    @cached_property
    def _panels(self) -> dict[tuple[type, str], list[Panel]]:
        found: dict[tuple[type, str], list[Panel]] = {}
        for panel in self._build():
            found.setdefault((type(panel), panel.name), []).append(panel)
        return found

    def like(self, panel: Panel) -> list[Panel]:
        return self._panels.get((type(panel), panel.name), [])


@dataclass(frozen=True, repr=False)
class Scene(Shown):
    """One frame: its title, its panels and their arrangement. A notebook shows it as a picture.

    Examples
    --------
    >>> scene = stepper.film(stepper.agglomerate([1, 2, 4]))[2]
    >>> scene.title, list(scene.panels)
    ('Merge 1 of 2: join 1 and 2', ['matrix', 'working', 'partition', 'objects', 'tree'])
    """

    words: Words
    context: str  # the method and its options
    idea: str  # the one thing that this frame shows
    layout: Layout
    stage: str = ""  # such as "Merge 1 of 3": it gives no answer away
    size: int = 24
    question: Question | None = None  # to ask while the frame before is still showing
    given: bool = False  # the title tells of a draw or a choice, which nobody could work out
    height: int = 720  # of 1280 across; a still picture may be lower
    description: str = ""  # what only the picture shows, for a reader of its text
    progress: tuple[Sequence[int], int] = ((), 0)  # every frame's step, and this frame's place
    footnote: str = ""  # a remark on the data, the same in every frame
    key: Key | None = None  # a lesson's frames get the whole table's, unless they bring their own
    listing: Pseudocode | None = None  # the method's pseudocode, which a player can always show
    shows_listing: bool = False  # whether that is drawn at the foot
    on_paper: str = ""  # a question only for worksheets, since the frame before shows its answer
    typical: Typical | None = field(default=None, compare=False)
    enlarged: bool = False  # panels were taken away, and the type of the others may grow

    @property
    def largest(self) -> int:
        """The type size of numbers, where there is room: they are what a hall must read."""
        return FILLING if self.enlarged else self.size + (4 if self.size >= 22 else 2)

    @property
    def shown_key(self) -> Key | None:
        """The part of the key that no panel spells out."""
        key = self.key
        if key and key.unless in self.panels:
            key = replace(key, objects=(), lines=0)
        return key if key and (key.objects or key.variables or key.lines) else None

    @property
    def title(self) -> str:
        return (
            self.words("frame.title", stage=self.stage, idea=self.idea) if self.stage else self.idea
        )

    @property
    def panels(self) -> dict[str, Panel]:
        return {panel.name: panel for panel in panels_of(self.layout)}

    def changed(self, change: Callable[[Panel], Layout]) -> "Scene":
        """With each panel replaced, in its place."""

        def walk(layout: Layout) -> Layout:
            if isinstance(layout, Split):
                return Split(layout.across, tuple((walk(p), share) for p, share in layout.parts))
            return None if layout is None else change(layout)

        return replace(self, layout=walk(self.layout))

    def only(self, names: Collection[str]) -> "Scene":
        """With the named panels sharing all the room."""

        def walk(layout: Layout) -> Layout:
            if not isinstance(layout, Split):
                chosen = layout if layout and layout.name in names else None
                return replace(chosen, grows=True) if isinstance(chosen, Table) else chosen
            kept = [*filter(None, (walk(part) for part, _ in layout.parts))]
            if len(kept) < 2:
                return kept[0] if kept else None
            return Split(layout.across, tuple((part, share(part)) for part in kept))

        def share(part: Layout) -> float:
            """Text gets what it needs, and the pictures divide the rest."""
            return sum(isinstance(panel, Plot | Heat) for panel in panels_of(part)) or FIT

        if self.panels.keys() <= {*names}:
            return self
        return replace(self, layout=walk(self.layout), enlarged=True)

    def explained(self, name: str, row: int, column: int) -> "Scene | None":
        """With one cell picked, and its origin in place of the step's arithmetic."""
        picked = self.panels[name]
        if not isinstance(picked, Table | Heat) or not picked.explain:
            return None
        if (working := picked.explain(row, column)) is None:
            return None

        def change(panel: Panel) -> Panel:
            if isinstance(panel, Heat):
                return replace(panel, marks=[(row, column, "ink")] if panel is picked else [])
            if isinstance(panel, Table):
                return _marked(panel, (row, column) if panel is picked else None)
            return replace(working, name=panel.name) if isinstance(panel, Working) else panel

        return self.changed(change)


def _marked(table: Table, place: tuple[int, int] | None) -> Table:
    def cell(row: int, column: int) -> Cell | None:
        found = table.cell(row, column)
        return found and Cell(found.value, "written" if (row, column) == place else "plain", "ink")

    return replace(table, cell=cell)


class Film(Shown, Lazy[Scene]):
    """Scenes built on demand. A step may take several frames, its beats.

    Examples
    --------
    >>> film = stepper.film(stepper.agglomerate([1, 2, 4]))
    >>> list(film.steps), film[-1].title
    ([0, 1, 1, 1, 2, 2, 2], 'The finished tree')
    """

    def __init__(
        self,
        words: Words,
        steps: Sequence[int],
        scene: Callable[[int], Scene],
        summary: Callable[[], Scene],
        reworded: Callable[[Words], "Film"],
    ) -> None:
        super().__init__(len(steps), lambda i: replace(scene(i), progress=(steps, i)))
        self.words = words
        self.steps = steps  # of each frame, never falling; 0 is the start
        self.summary = summary  # the result in brief, for a text repr
        self.reworded = reworded  # the same film in another language, or with other decimals
