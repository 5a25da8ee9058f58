"""Cutting text into cells: at semicolons, tabs, bars, commas or spaces."""

import csv
import re
from itertools import islice

from stepper.tables.grid import SAMPLE, CellGrid, check_size, fault, has_number, is_number
from stepper.tables.listings import coordinates_of, listed
from stepper.tables.options import ReadingOptions
from stepper.tables.spacing import split_spaced, words_of

ARRAY = re.compile(r"\s*(?:array\()?\[[\s\[]*[-\d.]")
DECORATION = re.compile(r"```\w*|[ |+:]*[-=─]{3}[-=─ |+:]*|\|(?: ?:?-+:? ?\|){2,}")
DIGIT = re.compile(r"\d")
CAPTION = re.compile(
    r"(?i)(table|tab\.|tabulka|tabelle|tabela|表|homework|exercise|example|problem|příklad|aufgabe"
    r"|zadanie) ?\d+(\.\d+)?[.:]?( +[^\W\d]|$)"
)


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
    counted = [line for line in lines if DIGIT.search(line)] or lines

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
