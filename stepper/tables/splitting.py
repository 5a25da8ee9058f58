"""Cutting text into cells: at semicolons, tabs, bars, commas or spaces."""

import csv
import re
from collections.abc import Collection, Iterable
from itertools import islice, repeat
from operator import contains
from typing import Any

from stepper.core.errors import InputError
from stepper.tables.grid import SAMPLE, Grid, check_size, has_number, is_half, is_number, shown
from stepper.tables.listings import comma_in_doubt, coordinates_of, listed
from stepper.tables.packed import END, cut, parted, rows_of
from stepper.tables.spacing import split_spaced, words_of

SEPARATORS = (",", ";", "\t", "|", "，", " ", "  ")  # the last is two spaces or more
DECORATION = re.compile(r"```\w*|[ |+:]*[-=─]{3}[-=─ |+:]*|\|(?: ?:?-+:? ?\|){2,}")
DIGIT = re.compile(r"\d")
CAPTION = re.compile(
    r"(?i)(table|tab\.|tabulka|tabelle|tabela|表|homework|exercise|example|problem|příklad|aufgabe"
    r"|zadanie) ?\d+(\.\d+)?[.:]?( +[^\W\d]|$)"
)


def split_text(
    text: str, separator: str | None, decimal: str | None, skip: Collection[int]
) -> Grid:
    text = text.removeprefix("\ufeff")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    check_size(text.count("\n"), max(text.count(mark) if mark in text else 0 for mark in ",;\t|"))
    if rows := listed(text, separator, decimal):
        kept = [[] if number in skip else row for number, row in enumerate(rows, 1)]
        has_commas = any("," in cell for row in rows for cell in row)
        return Grid(rows_of(kept), list(range(1, len(rows) + 1)), ";" if has_commas else ",")
    lines = _lines(text)
    if stated := re.fullmatch(r'(?i)"?sep=(.)"?[,; ]*', lines[0]):
        separator, lines[0] = separator or stated[1], ""
    for number in skip:
        lines[number - 1 : number] = [""] * (number <= len(lines))
    sample = list(islice(filter(str.strip, lines), SAMPLE))
    found = separator or _separator([line[:2000] for line in sample], decimal)
    if found.strip(" "):
        return _delimited(lines, found)
    check_size(0, sum(len(line.split()) for line in lines))
    return split_spaced(lines, separator)


def _lines(text: str) -> list[str]:
    """One item per line, with the rules and the caption around a printed table blanked."""
    if re.match(r"\s*\[[\s\[]*[-\d.]", text) and text.rstrip().endswith("]"):
        return _printed_array(text)
    lines = text.split("\n")
    if any(mark[0] in text and mark in text for mark in ("```", "--", "|-", "===", "───")):
        lines = ["" if DECORATION.fullmatch(line[:2000].strip()) else line for line in lines]
    filled = list(islice((i for i, line in enumerate(lines) if line.strip()), 2))
    if [bool(CAPTION.match(lines[i].strip())) for i in filled] == [True, False]:
        lines[filled[0]] = ""
    return lines


def _printed_array(text: str) -> list[str]:
    parts = re.split(r"\[([^\[\]]*)\]", text)
    if stray := re.search(r"[^\s,;\[\]]+", " ".join(parts[::2])):  # NumPy's ... for rows left out
        raise InputError(f"The array has {shown(stray[0])} outside its rows. Paste all of it.")
    return [" ".join(" ".join(coordinates_of(row)).split()) for row in parts[1::2]] or [""]


def _delimited(lines: list[str], separator: str) -> Grid:
    if not separator.isascii() or any(map(contains, lines, repeat('"'))):
        records, starts = _unquoted(lines, separator)
        return Grid(parted(records), starts, separator)
    return Grid(cut(lines, separator), list(range(1, len(lines) + 1)), separator)


def _unquoted(lines: list[str], separator: str) -> tuple[list[str], list[int]]:
    """Each row with `END` between its cells, and the line that it starts in."""
    reader = _reader((line + "\n" for line in lines), separator)
    records, starts = [], [1]
    try:
        for row in reader:
            if reader.line_num > starts[-1] and any("\n" in c and separator in c for c in row):
                raise csv.Error("a quotation mark is not closed")  # and has swallowed rows
            records.append(END.join(row))
            starts.append(reader.line_num + 1)
    except csv.Error as error:
        raise InputError(f"Line {starts[-1]} cannot be split into cells: {error}.") from error
    return records, starts[:-1]


def _cut(line: str, separator: str) -> list[str]:
    if '"' not in line:
        return list(map(str.strip, line.split(separator)))
    return list(map(str.strip, next(_reader([line], separator))))


def _reader(lines: Iterable[str], separator: str) -> Any:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _separator(lines: list[str], decimal: str | None) -> str:
    counted = [line for line in lines if DIGIT.search(line)] or lines

    def divides(separator: str) -> bool:
        rows = [_cut(line, separator) for line in counted if separator in line]
        split = [row for row in rows if len(row) > 1]
        return bool(split) and (
            2 * sum(map(has_number, split)) >= len(counted)
            or (len(split) == len(counted) and not any(has_number(words_of(x)) for x in counted))
        )

    for separator in ";\t|，":
        if divides(separator):
            return separator
    return _comma_or_space(lines, decimal) if divides(",") else " "


def _comma_or_space(lines: list[str], decimal: str | None) -> str:
    """Whether 1,2 is two cells or one number."""
    first = next((i for i, line in enumerate(lines) if has_number(_cut(line, ","))), 0)
    for line in lines[:first]:
        if re.search(r",\S", line) and len(_cut(line, ",")) == len(_cut(lines[first], ",")):
            return ","  # the header is written the same way
    body = [line for line in lines if has_number(_cut(line, ","))]
    if not any(re.search(r"\d,\d", line) for line in body):
        return ","
    if not is_half(lambda line: has_number(words_of(line)), body):
        return ","
    by_comma = sum(_is_scrap(cell) for line in body for cell in _cut(line, ","))
    by_space = sum(_is_scrap(cell) for line in body for cell in words_of(line))
    if by_comma != by_space:
        return "," if by_comma < by_space else " "
    if decimal == "," or any('"' in line for line in body):
        return " " if decimal == "," else ","
    example = next((line for line in body if "," in line), body[0]).strip()
    raise comma_in_doubt(example)


def _is_scrap(cell: str) -> bool:
    """Whether a cell looks like what a cut in the wrong place leaves."""
    return cell != cell.strip(",") or (any(map(str.isdigit, cell)) and not is_number(cell))
