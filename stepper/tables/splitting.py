"""Cutting text into cells: at semicolons, tabs, bars, commas or spaces."""

import csv
import re
from collections.abc import Callable
from itertools import islice

from stepper.tables.grid import SAMPLE, CellGrid, check_size, fault, has_number, is_number, is_word
from stepper.tables.listings import coordinates_of, listed
from stepper.tables.options import ReadingOptions

ARRAY = re.compile(r"\s*(?:array\()?\[[\s\[]*[-\d.]")
DECORATION = re.compile(r"```\w*|[ |+:]*[-=─]{3}[-=─ |+:]*|\|(?: ?:?-+:? ?\|){2,}")
CAPTION = re.compile(
    r"(?i)(table|tab\.|tabulka|tabelle|tabela|表|homework|exercise|example|problem|příklad|aufgabe"
    r"|zadanie) ?\d+(\.\d+)?[.:]?( +[^\W\d]|$)"
)
Cutter = Callable[[str], list[str]]
WORD = re.compile(r'"([^"]*)"(?!\S)|([^ \t]+)')
GAP = re.compile(r"[ \t]{2,}|\t")
ODD_SPACE = re.compile(r"\u3000|(?<!\d)\xa0|\xa0(?!\d{3})")  # but not a thousands separator


def split_text(text: str, options: ReadingOptions) -> CellGrid:
    separator, decimal = options.separator, options.decimal
    if rows := listed(text, separator, decimal):
        return CellGrid(rows, separator=";" if "," in "".join(map("".join, rows)) else ",")
    lines = _lines(text)
    if stated := re.fullmatch(r'(?i)"?sep=(.)"?[,; ]*', lines[0]):
        separator, lines[0] = separator or stated[1], ""
    for number in (number for number in options.skipped if number <= len(lines)):
        lines[number - 1] = ""
    sample = [line[:2000] for line in islice(filter(str.strip, lines), SAMPLE)]
    found = separator or _separator(sample, decimal)
    mark = found.strip(" ")
    cells = text.count(mark) + len(lines) if mark else sum(len(line.split()) for line in lines)
    check_size(len(lines), cells)
    return _delimited(lines, found) if mark else split_spaced(lines, separator)


def _lines(text: str) -> list[str]:
    """One item per line, with the rules and the caption around a printed table blanked."""
    if ARRAY.match(text) and text.rstrip().endswith(("]", "])")):
        return _printed_array(text[text.index("[") : text.rindex("]") + 1])
    lines = ["" if DECORATION.fullmatch(line[:2000].strip()) else line for line in text.split("\n")]
    filled = list(islice((i for i, line in enumerate(lines) if line.strip()), 2))
    if [bool(CAPTION.match(lines[i].strip())) for i in filled] == [True, False]:
        lines[filled[0]] = ""
    return lines


def _printed_array(text: str) -> list[str]:
    parts = re.split(r"\[([^\[\]]*)\]", text)
    if stray := re.search(r"[^\s,;\[\]]+", " ".join(parts[::2])):  # NumPy's ... for rows left out
        raise fault("cut-short", text=stray[0])
    return [" ".join(" ".join(coordinates_of(row)).split()) for row in parts[1::2]] or [""]


def _delimited(lines: list[str], separator: str) -> CellGrid:
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True)
    rows, starts = [], [1]
    try:
        for row in reader:
            if reader.line_num > starts[-1] and any("\n" in c and separator in c for c in row):
                raise csv.Error("the quotation mark has swallowed rows")
            rows.append(list(map(str.strip, row)))
            starts.append(reader.line_num + 1)
    except csv.Error as error:
        raise fault("quotation", line=starts[-1]) from error
    return CellGrid(rows, starts[:-1], separator)


def _cut(line: str, separator: str) -> list[str]:
    return [c.strip() for c in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]


def _separator(lines: list[str], decimal: str | None) -> str:
    counted = [line for line in lines if re.search(r"\d", line)] or lines

    def divides(separator: str) -> bool:
        rows = [_cut(line, separator) for line in counted if separator in line]
        split = [row for row in rows if len(row) > 1]
        if split and 2 * sum(map(has_number, split)) >= len(counted):
            return True
        return 0 < len(split) == len(counted) and not any(has_number(words_of(x)) for x in counted)

    found = next(filter(divides, ";\t|，,"), " ")
    return _comma_or_space(lines, decimal) if found == "," else found


def _comma_or_space(lines: list[str], decimal: str | None) -> str:
    """Whether 1,2 is two cells or one number."""
    first = next((i for i, line in enumerate(lines) if has_number(_cut(line, ","))), 0)
    for line in lines[:first]:
        if re.search(r",\S", line) and len(_cut(line, ",")) == len(_cut(lines[first], ",")):
            return ","  # the header is written the same way
    body = [line for line in lines if has_number(_cut(line, ","))]
    is_spaced = 2 * sum(has_number(words_of(line)) for line in body) >= len(body)
    if not (is_spaced and any(re.search(r"\d,\d", line) for line in body)):
        return ","
    by_comma = sum(_is_scrap(cell) for line in body for cell in _cut(line, ","))
    by_space = sum(_is_scrap(cell) for line in body for cell in words_of(line))
    if by_comma != by_space:
        return "," if by_comma < by_space else " "
    if decimal == "," or any('"' in line for line in body):
        return " " if decimal == "," else ","
    example = next(line.strip() for line in body if "," in line)
    raise fault("comma", {"separator": ","}, {"decimal": ","}, text=example)


def _is_scrap(cell: str) -> bool:
    """Whether a cell looks like what a cut in the wrong place leaves."""
    return cell != cell.strip(",") or (any(map(str.isdigit, cell)) and not is_number(cell))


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
