"""Fitting a sentence and its formulas into a box, and a partition onto a few lines."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from math import inf

from stepper.language.maths import Math
from stepper.render.shapes import Box, Rect, Shape, text_at
from stepper.render.type import width_of, wrapped
from stepper.render.typeset import broken, typeset
from stepper.scene.panels import Formula, Groups, Label, Working, window

LINE, GAP, WIDEST_GAP = 1.25, 0.3, 0.7  # ems: a line of the sentence; between formulas
SQUEEZE = 0.17  # ems that each line can give up
ACROSS, DOWN = 16, 8  # between the text and the edge of its ground
SPACE, MOST_GROUPS = 0.7, 30  # ems between groups; in one panel
ELLIPSIS = Label("⋯", "muted")


@dataclass(frozen=True)
class Fitted:
    """What shows of a Working. Exporters write their editable text from it."""

    box: Box
    size: float
    sentence: list[str]
    formulas: list[tuple[Formula, list[Math]]]  # each with its lines
    squeeze: float = 0


def working_height(working: Working, width: float, size: float) -> float:
    """What its sentence and its main formulas need."""
    width -= 2 * ACROSS
    lines = [line for f in working.formulas if not f.quiet for line in broken(f.line, width / size)]
    return size * (LINE * len(wrapped(working.sentence, size, width)) + _ems(lines)) + 2 * DOWN + 1


def fit_working(working: Working, box: Box, size: int, usual: int, floor: int) -> Fitted:
    """Down to the `usual` size if more then fits unbroken; smaller only for the main formulas."""
    inner = box.inset(ACROSS, DOWN, ACROSS, DOWN)
    sizes = sorted({size, max(size - 2, min(size, usual)), min(size, usual)}, reverse=True)
    if fits := [fit for own in sizes if (fit := _fit(working, inner, own))]:
        return min(fits, key=lambda fit: (-len(fit.formulas), _line_count(fit)))
    # One that is longer than any typical one gives up its white space before its size.
    tight = inner.inset(-DOWN, -DOWN, -DOWN, -DOWN - 2)
    smaller = chain(
        (_fit(working, inner, own) for own in range(sizes[-1] - 1, floor - 1, -1)),
        (_fit(working, tight, own, SQUEEZE) for own in range(min(sizes[-1], floor), 0, -1)),
    )
    return next(filter(None, smaller), Fitted(inner, 1, [], []))


def _line_count(fit: Fitted) -> int:
    return sum(len(lines) for _, lines in fit.formulas)


def _ems(lines: Sequence[Math], squeeze: float = 0) -> float:
    return sum(typeset(line).height + GAP - squeeze for line in lines)


def _fit(working: Working, box: Box, size: int, squeeze: float = 0) -> Fitted | None:
    """Quiet formulas give way. The box ends soon after the last line."""
    sentence, width = wrapped(working.sentence, size, box.width), box.width / size
    left = box.height / size - (LINE - squeeze) * len(sentence)
    kept: dict[int, tuple[Formula, list[Math]]] = {}
    for at, formula in sorted(enumerate(working.formulas), key=lambda item: item[1].quiet):
        lines = broken(formula.line, width)
        wide = any(typeset(line).width + (i > 0) > width for i, line in enumerate(lines))
        height = inf if wide else _ems(lines, squeeze)
        if formula.quiet and height > left:
            break
        left -= height
        kept[at] = formula, lines
    if left < 0:
        return None
    unused = max(left - (WIDEST_GAP - GAP) * len(kept) - 0.2, 0) * size
    formulas = [kept[at] for at in sorted(kept)]
    return Fitted(box.inset(bottom=unused), size, sentence, formulas, squeeze)


def draw_working(fit: Fitted, place: Box) -> list[Shape]:
    box, size, pitch, least = fit.box, fit.size, LINE - fit.squeeze, GAP - fit.squeeze
    ground = place._replace(height=min(box.height + 2 * DOWN, place.height + 4))
    shapes: list[Shape] = [Rect(ground, "muted", 0.08, radius=8)]
    y = box.y
    for text in fit.sentence:
        shapes.append(text_at(box.x, y + pitch * size / 2, text, size))
        y += pitch * size
    spare = (box.bottom - y) / size - sum(_ems(lines, fit.squeeze) for _, lines in fit.formulas)
    gap = min(least + spare / (len(fit.formulas) + 0.5), WIDEST_GAP)
    for formula, lines in fit.formulas:
        for turn, setting in enumerate(map(typeset, lines)):
            y += ((least if turn else gap) + setting.above) * size
            x = box.x + size if turn else box.x
            shapes += setting.at(x, y, size, "muted" if formula.quiet else "ink")
            y += setting.below * size
    return shapes


def groups_height(panel: Groups, width: float, size: float) -> float:
    groups = panel.groups[:MOST_GROUPS]
    return LINE * size * _lines_of(_flowed(panel.caption, groups, width / size)) + 1


def least_groups_height(panel: Groups, width: float, size: float) -> float:
    """For its longest group between two gaps."""
    longest = max(panel.groups[:MOST_GROUPS], key=lambda g: typeset(g.text).width, default=ELLIPSIS)
    shown = [ELLIPSIS, longest._replace(strong=True), ELLIPSIS]
    return groups_height(Groups(panel.caption, shown), width, size)


def draw_groups(panel: Groups, box: Box, size: int, floor: int) -> list[Shape]:
    pieces, size = _fit_groups(panel, box, size, floor)
    top = box.y + min(box.height - LINE * size * _lines_of(pieces), 0.5 * size) / 2
    shapes: list[Shape] = []
    for x, line, (text, colour, bold) in pieces:
        y = top + (LINE * (line + 0.5) + 0.35) * size
        shapes += typeset(text, bold).at(box.x + x * size, y, size, colour)
    return shapes


Piece = tuple[float, int, Label]  # how many ems along which line


def _lines_of(pieces: Sequence[Piece]) -> int:
    return pieces[-1][1] + 1 if pieces else 1


def _fit_groups(panel: Groups, box: Box, size: int, floor: int) -> tuple[list[Piece], int]:
    """All of them, if need be in smaller type; failing that, those round the strong ones."""
    for groups, own in _ways(panel.groups, size, min(size, floor)):
        pieces = _flowed(panel.caption, groups, box.width / own)
        if LINE * own * _lines_of(pieces) <= box.height + 0.3 * own:
            break
    return pieces, own


def _ways(groups: Sequence[Label], size: int, floor: int) -> Iterator[tuple[Sequence[Label], int]]:
    if len(groups) <= MOST_GROUPS:
        yield from ((groups, own) for own in range(size, floor - 1, -1))
    strong = [at for at, group in enumerate(groups) if group.strong]
    shown = groups
    for most in range(min(len(groups), MOST_GROUPS), 0, -1):
        shown = [ELLIPSIS if at is None else groups[at] for at in window(len(groups), strong, most)]
        yield shown, floor
    yield from ((shown, own) for own in range(floor - 1, 0, -1))


def _flowed(caption: str, groups: Sequence[Label], width: float) -> list[Piece]:
    """A group begins a new line rather than break, unless it is longer than any line."""
    pieces: list[Piece] = [(0, 0, Label(caption, "muted"))] if caption else []
    x, line = width_of(caption, 1) + SPACE if caption else 0, 0
    for group in groups:
        text, _, bold = group
        for turn, part in enumerate(
            wrapped(text, 1, width, bold) if isinstance(text, str) else [text]
        ):
            own = typeset(part, bold).width
            if turn or (x and x + own > width):
                x, line = 0, line + 1
            pieces.append((x, line, group._replace(text=part)))
            x += own + SPACE
    return pieces
