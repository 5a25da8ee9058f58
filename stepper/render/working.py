"""Fitting a sentence and its formulas into a box, and a partition onto a line."""

from collections.abc import Sequence
from dataclasses import dataclass

from stepper.language.maths import Math
from stepper.render.shapes import Box, Rect, Shape, text_at
from stepper.render.type import SMALLEST, shortened, wrapped
from stepper.render.typeset import broken, typeset
from stepper.scene.panels import Formula, Groups, Label, Working, window

LINE, GAP = 1.25, 0.4  # ems: a line of the sentence; between formulas
SPACE, MOST_GROUPS = 0.4, 24  # ems between groups; on one line


@dataclass(frozen=True)
class Fitted:
    """What shows of a Working. Exporters write their editable text from it."""

    box: Box
    size: float
    sentence: list[str]
    formulas: list[tuple[Formula, list[Math]]]  # each with its lines


def fit_working(working: Working, box: Box, size: float) -> Fitted:
    """A little smaller if all then fits unbroken; else quiet formulas give way, then the size."""
    fits = [_fit(working, box, size, size - less) for less in ((0, 2, 4) if size > 24 else (0, 2))]
    return min(fits, key=lambda fit: (fit.size < size - 4, -len(fit.formulas), _line_count(fit)))


def _line_count(fit: Fitted) -> int:
    return sum(len(lines) for _, lines in fit.formulas)


def _fit(working: Working, box: Box, size: float, largest: float) -> Fitted:
    inner = box.inset(0.75 * size, 0.45 * size, 0.6 * size, 0.4 * size)
    for trial in range(int(largest), 0, -1):
        width, left = inner.width / trial, inner.height / trial
        sentence = wrapped(working.sentence, trial, inner.width)
        left -= LINE * len(sentence)
        kept: dict[int, tuple[Formula, list[Math]]] = {}
        for at, formula in sorted(enumerate(working.formulas), key=lambda item: item[1].quiet):
            lines = broken(formula.line, width)
            height = sum(typeset(line).height + GAP for line in lines)
            wide = any(typeset(line).width + (i > 0) > width for i, line in enumerate(lines))
            if formula.quiet and (wide or height > left):
                break
            left -= float("inf") if wide else height
            kept[at] = formula, lines
        if left >= 0:
            break
    return Fitted(inner, trial, sentence, [kept[at] for at in sorted(kept)])


def draw_working(fit: Fitted, box: Box) -> list[Shape]:
    inner, size = fit.box, fit.size
    shapes: list[Shape] = [Rect(box, "muted", 0.08, radius=8)]
    y = inner.y
    for text in fit.sentence:
        shapes.append(text_at(inner.x, y + LINE * size / 2, text, size))
        y += LINE * size
    settings = [(f, i, typeset(line)) for f, lines in fit.formulas for i, line in enumerate(lines)]
    spare = inner.bottom - y - size * sum(setting.height for _, _, setting in settings)
    gap = min(spare / max(len(settings), 1), 0.8 * size)
    for formula, turn, setting in settings:
        y += (min(gap, GAP * size) if turn else gap) + setting.above * size
        shapes += setting.at(
            inner.x + size * (turn > 0), y, size, "muted" if formula.quiet else "ink"
        )
        y += setting.below * size
    return shapes


def draw_groups(panel: Groups, box: Box, size: float) -> list[Shape]:
    y = box.middle[1]
    caption = text_at(box.x, y, shortened(panel.caption, size, box.width / 3), size, "muted")
    x = box.x + caption.width + size * bool(panel.caption)
    shapes: list[Shape] = [caption] if panel.caption else []
    shown, size = _fit_groups(panel.groups, box.right - x, size)
    for at, (text, colour, bold) in enumerate(shown):
        room = box.right - x - (1 + SPACE) * size * (len(shown) - at - 1)  # a gap mark may follow
        text = shortened(text, size, room, bold) if isinstance(text, str) else text
        shapes += typeset(text, bold).at(x, y + 0.35 * size, size, colour)
        x += (typeset(text, bold).width + SPACE) * size
    return shapes


def _fit_groups(groups: Sequence[Label], room: float, size: float) -> tuple[list[Label], float]:
    """All of them, if need be in smaller type; failing that, those round the strong ones."""

    def ems(labels: Sequence[Label]) -> float:
        return sum(typeset(text, bold).width + SPACE for text, _, bold in labels) - SPACE

    least = min(size, max(round(0.7 * size), SMALLEST))
    if len(groups) <= MOST_GROUPS:
        fits = int(room / max(ems(groups), 1))
        if fits >= least or len(groups) <= 1:
            return list(groups), max(min(size, fits), least)
    strong = [at for at, group in enumerate(groups) if group.strong]
    gap = Label("…", "muted")
    for most in range(min(len(groups), MOST_GROUPS), 2, -1):
        shown = [gap if at is None else groups[at] for at in window(len(groups), strong, most)]
        if ems(shown) * size <= room:
            return shown, size
    only = strong[0] if strong else 0
    return [*[gap] * (only > 0), groups[only], *[gap] * (only < len(groups) - 1)], size
