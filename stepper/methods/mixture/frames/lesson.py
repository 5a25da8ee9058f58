"""An E step in three beats (weigh, share, score) and an M step in three (weight, mean, spread)."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property, lru_cache, partial

import numpy as np

from stepper.language.maths import plain
from stepper.lessons.gaussians.arithmetic import GaussianArithmetic, ParameterRow
from stepper.lessons.gaussians.frame import (
    in_brief,
    model_context,
    model_layout,
    object_table,
    parameter_table,
)
from stepper.lessons.gaussians.plots import GaussianView, likelihood_plot, rounds_to_show
from stepper.lessons.lesson import Beat, Lesson
from stepper.methods.mixture.fast import likeliest
from stepper.methods.mixture.frames.rounds import Iteration
from stepper.methods.mixture.trace import (
    Collapse,
    Emptying,
    Expectation,
    Maximisation,
    Mixture,
)
from stepper.scene.panels import Cell, Formula, Key, Label, Role, Table, Working
from stepper.scene.plots import Plot
from stepper.scene.questions import AskChoice, AskNumber, ChoiceHint, Question
from stepper.scene.scene import Layout, Scene, stacked

E_BEATS, M_BEATS = ("weigh", "share", "score"), ("weight", "mean", "spread")
IN_FULL = 2  # iterations that get all six beats; later ones get "score" and "update"


class Mixing(Lesson[Mixture]):
    @cached_property
    def beats(self) -> list[Beat]:
        fit = self.trace
        shown = rounds_to_show(fit.iterations)
        shown |= {s.iteration for s in fit.steps if isinstance(s, Collapse | Emptying)}
        beats = [Beat(0, "start")]
        for step in fit.steps:
            kinds: tuple[str, ...] = (type(step).__name__.lower(),)
            if isinstance(step, Expectation):
                kinds = E_BEATS if step.iteration < IN_FULL else ("score",)
            elif isinstance(step, Maximisation):
                kinds = M_BEATS if step.iteration <= IN_FULL else ("update",)
            beats += [Beat(step.number, kind) for kind in kinds if step.iteration in shown]
        return [*beats, Beat(len(fit.steps), "end")]

    @cached_property
    def say(self) -> GaussianArithmetic:
        return GaussianArithmetic(self.trace.sample, self.words)

    @cached_property
    def view(self) -> GaussianView:
        states = [self.trace.parameters[at] for at in sorted(rounds_to_show(self.trace.iterations))]
        return GaussianView(self.say, [(p.gaussians, p.weights) for p in states])

    @cached_property
    def context(self) -> str:
        return model_context(self.say, self.trace, "mixture.name", f"k = {self.trace.k}")

    @cached_property
    def _iteration(self) -> Callable[[int], Iteration]:
        """Its beats share one E step."""
        return lru_cache(2)(partial(Iteration, self.trace, self.say))

    def _focus(self, beat: Beat) -> tuple[Iteration, ParameterRow, int, int]:
        """The iteration, and the parameter, object and component that are worked out."""
        step, kind = self.trace.steps[beat.step - 1] if beat.step else None, beat.kind
        now = self._iteration(step.iteration if step else 0)
        row, j = (now if kind in (*E_BEATS, "end") else now.before).example
        if isinstance(step, Collapse | Emptying):
            j = step.components[0] - 1
        elif not now.parameters.weights[j]:
            j = int(now.parameters.weights.argmax())
        about = {"update": "mean", "collapse": "spread"}.get(kind, kind)
        return now, ParameterRow(about if about in M_BEATS else "weight"), row, j

    def texts(self, beat: Beat) -> Iterable[Layout]:
        now, quantity, row, j = self._focus(beat)
        return [self._working(now, beat.kind, quantity, row, j)]

    def scene(self, beat: Beat) -> Scene:
        fit, words, kind = self.trace, self.words, beat.kind
        now, quantity, row, j = self._focus(beat)
        estimating = kind not in (*E_BEATS, "end")
        known = now.iteration + (kind in ("score", "end"))
        record = likelihood_plot(self.say, fit.log_likelihoods, known, words("mixture.iteration"))
        layout = model_layout(
            fit.sample,
            self._sources(now, kind, j) if estimating else self._expected(now, kind, row, j),
            self._parameters(now, kind, quantity, j),
            self._working(now, kind, quantity, row, j),
            self._plot(now, kind, row, j),
            record,
        )
        stage = ""
        if kind not in ("start", "end") and (now.iteration or not estimating):
            number = now.iteration + (not estimating)
            stage = words("mixture.stage.m" if estimating else "mixture.stage.e", number=number)
        idea = self._idea(beat, now)
        question = self._question(now, kind, quantity, row, j)
        key = Key.of(self.names, [row])
        return Scene(words, self.context, idea, layout, stage, self.size, question, key=key)

    def _idea(self, beat: Beat, now: Iteration) -> str:
        fit, kind = self.trace, beat.kind
        step = fit.steps[beat.step - 1]
        if kind in ("collapse", "emptying") and isinstance(step, Collapse | Emptying):
            names = [plain(self.say.head(number - 1).text) for number in step.components]
            key = kind if now.iteration else "flat-start"
            return self.words(f"mixture.idea.{key}", names=self.words.group(names, 24))
        if kind == "end":
            kind = "collapsed" if fit.collapsed else "converged" if fit.converged else "stopped"
        elif kind == "score" and now.iteration >= IN_FULL:
            kind = "again"
        return self.words(f"mixture.idea.{kind}")

    def _working(
        self, now: Iteration, kind: str, quantity: ParameterRow, row: int, j: int
    ) -> Working:
        if kind == "start":
            return self._opening()
        if kind == "end":
            return self._verdict()
        if kind == "score":
            return now.scoring()
        if kind in E_BEATS:
            return now.weighing(row, j) if kind == "weigh" else now.sharing(row, j)
        working = now.origin(quantity, j)
        if kind == "emptying":
            return replace(working, sentence=self.words("mixture.empty"))
        if kind == "collapse":
            sample = self.trace.sample
            slanted = sample.d > 1 and sample.model.shape != "spherical"
            if not slanted:
                return replace(working, sentence=self.words("mixture.point"))
            volume = self.say.power(now.parameters.gaussians.log_determinants[j])
            determinant = Formula(self.say.math("det Σ_{j}", j=str(j + 1)), "", (" ≈ ", volume))
            size = now.origin(ParameterRow("weight"), j).formulas[0]
            return Working(self.words("mixture.flat"), [size, determinant])
        if quantity.kind != "mean":
            return working
        others = [o for o in np.flatnonzero(now.parameters.weights)[:3].tolist() if o != j]
        more = [now.origin(quantity, o).formulas[0]._replace(quiet=True) for o in others]
        return replace(working, formulas=[*working.formulas, *more])

    def _opening(self) -> Working:
        fit, say = self.trace, self.say
        weights = fit.parameters[0].weights

        def term(j: int) -> object:
            return say.shares.math("{w}·f_{j}(x)", w=weights[j], j=str(j + 1))

        source = next(n for n in ("seed", "partition", "means") if n in fit.arguments)
        ellipses = ["model.ellipses"] if fit.sample.d > 1 else []
        sentence = say.sentences(["mixture.model", f"mixture.start.{source}", *ellipses])
        return Working(sentence, [Formula(say.math("p(x)"), say.logs.series(fit.k, term, most=4))])

    def _verdict(self) -> Working:
        fit, say = self.trace, self.say
        level = Formula(say.math("ln L"), "", say.logs.equals(fit.log_likelihood))
        if fit.collapsed:
            return Working(self.words("mixture.no-bic"), [level])
        values = {"level": fit.log_likelihood, "m": fit.free_parameters, "n": fit.sample.n}
        working = say.math("−2·{level} + {m}·ln {n}", **values)
        sentence = self.words("mixture.bic", count=fit.free_parameters)
        return Working(sentence, [level, Formula("BIC", working, say.logs.equals(fit.bic))])

    def _heads(self) -> list[Label]:
        return [self.say.head(j) for j in range(self.trace.k)]

    def _expected(self, now: Iteration, kind: str, row: int, j: int) -> Table:
        """Weighted densities and their sums, or the responsibilities."""
        say, k = self.say, self.trace.k
        if kind == "weigh" or (kind == "score" and now.iteration < IN_FULL):

            def height(at: int, column: int) -> Cell:
                role: Role = "read" if column == k and kind == "score" else "plain"
                role = "written" if (at, column, kind) == (row, j, "weigh") else role
                return Cell(now.height(at, column), role, j)

            heads, caption = [*self._heads(), Label(say.math("p"))], "mixture.heights"
            rows, focus = ([row], j) if kind == "weigh" else ([0, 1, len(self.trace.data) - 1], k)
            return object_table(
                say, self.words(caption), heads, height, now.weighing, rows, focus, kind == "weigh"
            )

        def share(at: int, column: int) -> Cell:
            role: Role = "new" if column == likeliest(now.shares[:, [at]])[0] else "plain"
            role = "written" if (at, column) == (row, j) and kind != "score" else role
            return Cell(say.share(now.shares[column, at]), role, column)

        caption = self.words("mixture.shares")
        return object_table(say, caption, self._heads(), share, now.sharing, [row], j)

    def _sources(self, now: Iteration, kind: str, j: int) -> Table:
        """The shares that an M step reads."""
        say, shares = self.say, now.sources
        rows = [] if shares is None or kind == "start" else say.terms(shares[j]).tolist()

        def cell(row: int, column: int) -> Cell:
            if shares is None:
                return Cell("?", "spent")
            role: Role = "read" if column == j and row in rows else "plain"
            return Cell(say.share(shares[column, row]), role)

        def explain(row: int, column: int) -> Working:
            if now.iteration:
                return now.before.sharing(row, column)
            return Working(self.words("mixture.unknown" if shares is None else "mixture.hard"))

        caption, read = self.words("mixture.shares"), kind in ("mean", "spread", "update")
        return object_table(say, caption, self._heads(), cell, explain, rows, j, read)

    def _parameters(self, now: Iteration, kind: str, focus: ParameterRow, j: int) -> Table:
        """During an M step, the rows still to come keep their old values."""
        waiting = M_BEATS[M_BEATS.index(kind) + 1 :] if kind in M_BEATS else ()
        sample = self.trace.sample  # the first variance reads one mean, or for a sphere all
        used = [
            ParameterRow("mean", a)
            for a in range(sample.d if sample.model.shape == "spherical" else 1)
        ]

        def source(quantity: ParameterRow) -> Iteration:
            return now.before if quantity.kind in waiting else now

        def cell(quantity: ParameterRow, column: int) -> Cell:
            role: Role = "plain"
            if quantity.kind in waiting:
                role = "spent"
            elif kind == "collapse":
                role = "written" if (quantity.kind, column) == ("spread", j) else role
            elif kind not in (*E_BEATS, "start", "end") and (quantity, column) == (focus, j):
                role = "written"
            elif kind in (quantity.kind, "update"):
                role = "new"
            elif column == j and (kind == "weigh" or (kind == "spread" and quantity in used)):
                role = "read"
            return Cell(source(quantity).shown(quantity, column), role, column)

        quantities = self.say.quantities("weight")
        return parameter_table(
            self.say,
            quantities,
            self.trace.k,
            cell,
            lambda q, c: source(q).origin(q, c),
            (focus, j),
        )

    def _plot(self, now: Iteration, kind: str, row: int, j: int) -> Plot:
        new, old = now.parameters, now.before.parameters
        gaussians = new.gaussians
        if kind in ("weight", "mean"):
            means = gaussians.means if kind == "mean" else old.gaussians.means
            gaussians = replace(old.gaussians, means=means)
        shares = now.shares if kind in ("share", "score", "end") else now.sources
        moving = kind in (*M_BEATS, "update")
        return self.view.plot(
            (gaussians, new.weights),
            None if shares is None else likeliest(shares),
            before=(old.gaussians, old.weights) if moving else None,
            rows=[row] if kind in ("weigh", "share") else [],
            read=(row, j) if kind in ("weigh", "share") else None,
            summed=True,
        )

    def _question(
        self, now: Iteration, kind: str, quantity: ParameterRow, row: int, j: int
    ) -> Question | None:
        say, words = self.say, self.words
        names = say.names(row, j)
        if kind == "update" and now.iteration - 1 not in rounds_to_show(self.trace.iterations):
            return None  # the frame before shows other responsibilities
        if kind in (*M_BEATS, "update"):
            symbol = plain(say.symbol(quantity, j))
            prompt = words(f"mixture.ask.{quantity.kind}", symbol=symbol, **names)
            return AskNumber(prompt, now.value(quantity, j))
        if kind == "weigh":
            return AskNumber(
                words("mixture.ask.weigh", **names), float(np.exp(now.log_height(row, j)))
            )
        if kind == "share":
            return AskNumber(words("mixture.ask.share", **names), float(now.shares[j, row]))
        if kind == "score" and not now.iteration:
            prompt = words("mixture.ask.score", density=now.height(row, self.trace.k), **names)
            return AskNumber(prompt, float(now.log_totals[row]))
        if kind in ("score", "collapse"):
            options = tuple(words(f"mixture.answer.{kind}-{way}") for way in ("up", "down"))
            hint = ChoiceHint(words(f"homework.practice.hint.{kind}-way"))
            return AskChoice(words(f"mixture.ask.{kind}-way"), options, options[:1], hint)
        if kind == "end":
            options = tuple(plain(head.text) for head in self._heads())
            tied = np.flatnonzero(now.shares[:, row] > now.shares[j, row] - 1e-9)
            rule = words("homework.practice.hint.responsibility")
            hint = ChoiceHint(rule, now.shares[:, row].item)
            return AskChoice(
                words("mixture.ask.end", **names), options, tuple(options[t] for t in tied), hint
            )
        return None

    def score(self, step: int) -> str:
        fit = self.trace
        if step == len(fit.steps) and not fit.collapsed:
            return self.say.logs.stated("BIC", fit.bic)
        iteration = fit.steps[step - 1].iteration if step else 0
        return self.say.logs.stated("ln L", fit.log_likelihoods[iteration])

    def summary(self) -> Scene:
        fit = self.trace
        now = Iteration(fit, self.say, fit.iterations)
        table = in_brief(self._parameters(now, "end", ParameterRow("weight"), 0), fit.sample.d)
        title = self.words(
            "mixture.summary", idea=self._idea(self.beats[-1], now), count=len(fit.data)
        )
        verdict = self._verdict()
        brief = Working("", [formula._replace(working="") for formula in verdict.formulas])
        layout, key = stacked((table, 1), (brief, 1)), replace(Key.of(self.names), objects=())
        return Scene(self.words, self.context, title, layout, key=key)
