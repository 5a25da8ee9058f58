"""Lists of people as CSV or xlsx. Their cells are text, and may run over several lines."""

import io
import re
from pathlib import Path
from typing import Any, NamedTuple

from stepper.core.errors import InputError
from stepper.exports.spreadsheet import NOT_IN_XML
from stepper.tables.sources import UNREAD, WORKBOOKS, open_grid

HEADING = re.compile(r"\ufeff?(?:\"?sep=.\"?)?[\r\n]*")


class CsvCell(NamedTuple):
    """A cell of a CSV file, and where it stands in the text, quotation marks included."""

    text: str
    start: int
    end: int


class Spreadsheet(NamedTuple):
    """Column titles, and rows of that width by their numbers in the spreadsheet."""

    titles: list[str]
    rows: dict[int, list[str]]


def runs_over(row: list[str], titles: list[str]) -> bool:
    """Whether a cell stands past the last title, as when a comma was not put in quotation marks."""
    return any(row[max(at for at, title in enumerate(titles, 1) if title) :])


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def csv_cells(text: str, name: object) -> list[list[CsvCell]]:
    """The csv module cannot say where a cell stands, which filling in a gradebook needs."""
    at = next(HEADING.finditer(text)).end()
    titles = re.split("[\r\n]", re.sub(r'"[^"]*"', "", text[at:]), maxsplit=1)[0]
    mark = max(";\t,", key=titles.count)
    field = re.compile(rf' *(?:"((?:[^"]|"")*+)" *|(?![ "])([^{mark}\r\n]*))({mark}|\r\n?|\n|\Z)')
    rows: list[list[CsvCell]] = [[]]
    while at < len(text) or rows[-1]:
        if not (found := field.match(text, at)):
            raise InputError(f"{name}, row {len(rows)}: a quotation mark is out of place.")
        cell = found[2] if found[1] is None else found[1].replace('""', '"')
        rows[-1].append(CsvCell(cell.strip(), at, found.start(3)))
        if found[3] != mark:
            rows.append([])
        at = found.end()
    return rows[:-1]


def read_spreadsheet(path: Path, encoding: str | None = None, sheet: str | int = 1) -> Spreadsheet:
    if path.suffix.lower() in (*WORKBOOKS, *UNREAD):
        grid = open_grid(path, sheet=sheet, encoding=encoding)
        numbered = list(zip(grid.lines, grid.rows, strict=True))
    else:
        try:
            text = read_bytes(path).decode(encoding or "utf-8")
        except (UnicodeError, LookupError):
            raise InputError(
                f"{path} is not {encoding or 'UTF-8'} text. Pass encoding='cp1250', or whichever "
                "it is, or save it as .xlsx."
            ) from None
        rows = ([field.text for field in row] for row in csv_cells(text, path))
        numbered = [(number, row) for number, row in enumerate(rows, 1) if any(row)]
    if not numbered:
        raise InputError(f"{path} is empty.")
    width = max(len(row) for _, row in numbered)
    (_, titles), *body = [(number, row + [""] * (width - len(row))) for number, row in numbered]
    return Spreadsheet(titles, dict(body))


def new_workbook(name: str, titles: list[str], widths: list[int]) -> Any:
    """One sheet with a bold row of titles, which stays in view with the first two columns."""
    from openpyxl import Workbook
    from openpyxl.styles import Font

    book = Workbook()
    sheet = book.active
    sheet.title, sheet.freeze_panes = name, "C2"
    for at, (title, width) in enumerate(zip(titles, widths, strict=True), 1):
        set_value(cell := sheet.cell(1, at), title)
        cell.font = Font(name="Calibri", size=11, bold=True)
        sheet.column_dimensions[cell.column_letter].width = width
    return book


def set_value(cell: Any, value: Any) -> None:
    """Text stays text, and never becomes a formula."""
    cell.value = NOT_IN_XML.sub("\ufffd", value) if isinstance(value, str) else value
    if isinstance(value, str):
        cell.data_type = "s"


def saved(book: Any) -> bytes:
    book.save(file := io.BytesIO())
    return file.getvalue()
