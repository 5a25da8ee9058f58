"""Writing tables for spreadsheet programs, so that users' text stays text."""

import csv
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from stepper.core.errors import InputError
from stepper.core.files import AnyPath, replacing

SUFFIXES = (".csv", ".xlsx")
MOST_SHEET_ROWS = 1_048_576
# What a spreadsheet would run when it opens a CSV file. A signed number is harmless.
FORMULA = re.compile(r"(?![+-][\d.,]+\Z)\s*[=+\-@＝＋－＠]")
NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_table(tables: pd.DataFrame | Mapping[str, pd.DataFrame], path: AnyPath) -> None:
    """Write a table with its labels as CSV or xlsx, or several as the sheets of one xlsx."""
    sheets = {"Sheet1": tables} if isinstance(tables, pd.DataFrame) else tables
    suffix = Path(path).suffix.lower()
    if suffix not in SUFFIXES or (suffix == ".csv" and len(sheets) != 1):
        raise InputError(f"Cannot write {path}: use .csv for one table or .xlsx for any number.")
    with replacing(path) as draft:
        if suffix == ".xlsx":
            return _write_xlsx(sheets, draft)
        # Excel needs the BOM to see UTF-8. Text is quoted because it may split at ; as well as at ,
        with draft.open("w", encoding="utf-8-sig", newline="") as file:
            for row in _rows(*sheets.values()):
                safe = (f"'{c}" if isinstance(c, str) and FORMULA.match(c) else c for c in row)
                csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerow(safe)


def _rows(table: pd.DataFrame) -> Iterator[list[Any]]:
    yield [table.index.name, *table.columns]
    cells = table.astype(object).where(table.notna(), None)
    yield from map(list, cells.itertuples(name=None))


def _write_xlsx(sheets: Mapping[str, pd.DataFrame], path: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    def stored(sheet: Any, value: Any) -> Any:
        if not isinstance(value, str | tuple):
            return value
        cell = WriteOnlyCell(sheet, NOT_IN_XML.sub("\ufffd", str(value)))
        cell.data_type = "s"  # never a formula or an error code
        return cell

    if any(len(table) >= MOST_SHEET_ROWS for table in sheets.values()):
        raise InputError(f"A sheet holds at most {MOST_SHEET_ROWS:,} rows; write CSV instead.")
    book = Workbook(write_only=True)
    for name, table in sheets.items():
        sheet = book.create_sheet(re.sub(r"[\\/*?:\[\]]", " ", name)[:31])
        sheet.freeze_panes = "B2"
        for row in _rows(table):
            sheet.append([stored(sheet, value) for value in row])
    book.save(path)
