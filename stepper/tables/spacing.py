"""Text whose cells are parted by spaces, which may also stand inside a label or a title."""

import re
from collections.abc import Callable

from stepper.tables.grid import SAMPLE, CellGrid, fault, has_number, is_number, is_word

Cutter = Callable[[str], list[str]]
WORD = re.compile(r'"([^"]*)"(?!\S)|([^ \t]+)')
GAP = re.compile(r"[ \t]{2,}|\t")
ODD_SPACE = re.compile(r"\u3000|(?<!\d)\xa0|\xa0(?!\d{3})")  # but not a thousands separator


def split_spaced(lines: list[str], separator: str | None) -> CellGrid:
    """Cut at any space, or with `separator="  "` only at two or more."""
    lines = [ODD_SPACE.sub(" ", line) for line in lines]
    filled = [i for i, line in enumerate(lines) if line.strip()]
    sample = [lines[i] for i in filled[:SAMPLE]]
    titled = len(filled) > 2 and filled[1] > filled[0] + 1 and _is_title(*sample[:2])
    rest = sample[titled:]  # its rows may also end in a class or a label
    body = [*filter(_is_row, rest)] or [x for x in rest if has_number(words_of(x))] or rest
    heads = sample[titled : sample.index(body[0], titled)] if body else []
    narrow = _word_cutter(body, heads)
    separator = separator or _gap(body, heads, narrow)
    cut = narrow if separator == " " else phrases_of
    width = max((len(cut(line)) for line in body), default=0)
    rows = [cut(lines[i]) for i in filled[titled + len(heads) :]]
    labels = [row[0] for row in rows[:SAMPLE] if is_word(row[0])]
    top = [[x.strip()] for x in sample[:titled]] + [_heading(x, width, labels) for x in heads]
    for above, row, i in zip(rows, rows[1:], filled[len(top) + 1 :], strict=False):
        if len(row) > 1 and {*row} <= {"..", "...", "…"}:  # as pandas marks the rows left out
            raise fault("cut-short", text=row)
        if heads and row[:1] == labels[:1] and all(map(is_word, above)):
            raise fault("pieces", line=i + 1)
    return CellGrid(top + rows, [i + 1 for i in filled], separator)


def words_of(line: str) -> list[str]:
    return [quoted or bare for quoted, bare in WORD.findall(line)]


def phrases_of(line: str) -> list[str]:
    return GAP.split(line.strip())


def _is_title(line: str, below: str) -> bool:
    """Whether a line set apart at the top, such as `Survey of 2020`, only seems to be a row."""
    if not _is_row(below):
        return len(words_of(below)) > 1
    own, other = (_label_joined(words_of(each)) for each in (line, below))
    is_unlike = len(own) != len(other) or not is_word(other[0])
    return _is_row(line) and len(own) == 2 and " " in own[0] and is_unlike


def _word_cutter(body: list[str], heads: list[str]) -> Cutter:
    """Words before the numbers are one label, as is `Site 1`, unless the header names each."""
    rows = [words_of(line) for line in body]
    corners = (0, 1) if all(is_number(row[0]) for row in rows) else (0,)  # R's row numbers
    if any({len(words_of(x)) + corner} == {*map(len, rows)} for x in heads for corner in corners):
        return words_of
    rows = list(map(_label_joined, rows))
    numbered = len(rows) > 1 and all(len(row) > 2 and row[1].isdecimal() for row in rows)
    is_series = numbered and len({row[0] for row in rows}) == 1 and is_word(rows[0][0])
    return lambda line: _label_joined(words_of(line), is_series)


def _is_row(line: str) -> bool:
    """Whether a line ends in numbers, as a row of the table does and a heading does not."""
    words = words_of(line)[-SAMPLE:]
    numbers = list(map(is_number, words))
    return any(numbers) and not any(map(is_word, words[numbers.index(True) :]))


def _label_joined(words: list[str], with_number: bool = False) -> list[str]:
    if is_number(words[0]) and is_word(words[-1]):  # the label stands last
        backwards = _label_joined(words[::-1])
        return [*backwards[:0:-1], " ".join(words[len(backwards) - 1 :])]
    end = 1
    while end < len(words) and not words[end][:1].isdigit() and is_word(words[end]):
        end += 1
    end += with_number
    return [" ".join(words[:end]), *words[end:]]


def _heading(line: str, width: int, labels: list[str]) -> list[str]:
    """A line above the numbers, cut so that it fits their columns if it can."""
    names = "|".join(map(re.escape, sorted(labels, key=len, reverse=True)))
    parts = re.split(rf"(?<!\S)({names})(?!\S)", line) if labels else []
    cells = [part.strip() for part in parts if part.strip()]
    if len(parts) > 3 and len(cells) >= width - 1 and not "".join(parts[2:-1:2]).strip():
        return cells  # the rows' names, as above a matrix
    phrases, words = phrases_of(line), words_of(line)
    for cells in (phrases, words):  # R and pandas leave out the corner
        if len(cells) == width or (len(cells) == width - 1 > 1 and line[0] in ' \t"'):
            return ["", *cells][-width:]
    return words if abs(len(words) - width) <= 1 or len(phrases) == 1 else phrases


def _gap(body: list[str], heads: list[str], cut: Cutter) -> str:
    """Whether one space parts two cells, or lies inside `Station 1` and `1 120`."""
    narrow = list(map(cut, body))
    wide = [phrases_of(line) for line in body]
    split = [(j, cell.split()) for row in wide for j, cell in enumerate(row) if is_word(cell)]
    runs = (len(w) > 1 and (j or is_number(w[0]) or sum(map(is_number, w)) > 1) for j, w in split)
    if wide == narrow or any(runs) or 2 * sum(len(row) == 1 for row in wide) >= len(wide):
        return " "
    names = [row[0] for row in narrow if is_word(row[0])]
    header = heads[-1] if heads and not heads[-1][0].isspace() else ""
    fits = {len(words_of(header))} == {len(row) for row in wide}
    even_narrow, even_wide = (len(set(map(len, rows))) == 1 for rows in (narrow, wide))
    if len(set(names)) < len(names) or (even_wide and (fits or not even_narrow)):
        return "  "
    if not (even_wide and cut is not words_of):
        return " "
    example = next(line for line, a, b in zip(body, narrow, wide, strict=True) if a != b)
    raise fault("spaces", {"separator": " "}, {"separator": "  "}, text=example)
