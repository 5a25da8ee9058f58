"""Opening what users bring: a path, an uploaded file, pasted text or lists of cells."""

import io
import os
import re
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from itertools import islice
from numbers import Real
from pathlib import Path
from typing import Any

import pandas as pd

from stepper.core.data import is_list
from stepper.core.errors import InputError, one_of, only_for, whole_number
from stepper.tables.grid import SAMPLE, Grid, Unsettled, check_size, is_number
from stepper.tables.packed import Stored, rows_of
from stepper.tables.splitting import SEPARATORS, split_text

MOST_BYTES = 250_000_000
WORKBOOKS = (".xlsx", ".xlsm")
UNREAD = (".xls", ".xlsb", ".ods", ".numbers", ".doc", ".docx", ".pdf", ".rds", ".rdata", ".sta")


def open_grid(
    source: Any,
    *,
    separator: str | None = None,
    decimal: str | None = None,
    skip: Any = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
) -> Grid:
    """The cells of `source`, without the lines in `skip` and without empty rows and columns."""
    one_of("separator", separator, (None, *SEPARATORS))
    one_of("decimal", decimal, (None, ".", ","))
    lines = [] if skip is None else skip if is_list(skip) else [skip]
    skipped = tuple(whole_number("A line in skip", line, 1) for line in lines)
    name, content = _content(source)
    suffix = Path(name).suffix.lower()
    is_text = isinstance(content, str | bytes) and suffix not in (*WORKBOOKS, ".sav")
    only_for("sheet", sheet, suffix in WORKBOOKS, "xlsx files")
    only_for("separator", separator, is_text, "text")
    decodes = isinstance(content, bytes) and suffix not in WORKBOOKS
    only_for("encoding", encoding, decodes, "text files and SPSS files")
    if is_text:
        text = content if isinstance(content, str) else _decoded(content, name, encoding)
        return replace(split_text(text, separator, decimal, skipped), skipped=skipped).tidied()
    if suffix in WORKBOOKS:
        rows = _workbook(content, name, sheet)
    else:
        rows = _spss(content, name, encoding) if suffix == ".sav" else _listed(content)
    rows = [[] if line in skipped else row for line, row in enumerate(rows, 1)]
    width = max(map(len, rows), default=0)
    for row in islice(filter(any, rows), SAMPLE):  # a sheet does not say where a heading ends
        row += [""] * (width - len(row))
    return Grid(rows_of(rows), list(range(1, len(rows) + 1)), None, skipped).tidied()


def _content(source: Any) -> tuple[str, Any]:
    """A file's name and bytes; or no name, and the text or lists as they are."""
    if isinstance(source, str) and not _is_path(source):
        return "", source
    if hasattr(source, "read"):
        name, content = str(getattr(source, "name", "The file")), source.read(MOST_BYTES + 1)
        _check_bytes(len(content), name)
    elif isinstance(source, str | os.PathLike):
        name = os.fspath(source)
        try:
            path = Path(name).expanduser()
            _check_bytes(path.stat().st_size, name)
            content = path.read_bytes()
        except (OSError, ValueError, RuntimeError) as error:
            reason = getattr(error, "strerror", None) or str(error).rstrip(".")
            raise InputError(f"Cannot read {name}: {reason}.") from error
    elif is_list(source) and not isinstance(source, dict | set | pd.DataFrame):
        return "", source
    else:
        raise InputError(f"source must be a path or text, not a {type(source).__name__}.")
    if Path(name).suffix.lower() in UNREAD:
        raise InputError(f"{name} is in a format that is not read. Save it as .xlsx or .csv.")
    return name, content


def _is_path(text: str) -> bool:
    if "\n" in text or "\r" in text or not text.strip():
        return False
    has_suffix = re.search(r"\.[A-Za-z]\w{1,6}$", text)
    return bool(has_suffix) or os.path.exists(text) or not re.search(r"\d.*[\s,;]", text[:500])


def _check_bytes(size: int, name: str) -> None:
    if size > MOST_BYTES:
        raise InputError(f"{name} holds more than {MOST_BYTES // 10**6} MB, which is the limit.")


def _decoded(content: bytes, name: str, encoding: str | None) -> str:
    try:
        return content.decode(encoding or "utf-8")
    except (LookupError, TypeError):
        raise InputError(f"encoding={encoding!r} is not a known text encoding.") from None
    except UnicodeError:
        likely = ({"encoding": name} for name in ("cp1250", "cp1252", "gbk", "utf-16"))
        raise Unsettled(f"{name} is not {encoding or 'UTF-8'} text.", *likely) from None


def _cell(value: Any) -> str:
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    if value is None or value != value:
        return ""
    if isinstance(value, Real) and not isinstance(value, bool):
        return Stored(str(value).removesuffix(".0"))
    return str(value).strip()


def _listed(items: Any) -> list[list[str]]:
    rows = [list(row) if is_list(row) else [row] for row in items]
    check_size(0, sum(map(len, rows)))
    return [[_cell(value) or "-" for value in row] for row in rows]


def _workbook(content: bytes, name: str, sheet: str | int | None) -> list[list[str]]:
    from openpyxl import load_workbook

    def opened(values: bool) -> Any:
        return load_workbook(io.BytesIO(content), read_only=True, data_only=values)

    try:
        _check_bytes(sum(f.file_size for f in zipfile.ZipFile(io.BytesIO(content)).filelist), name)
        with warnings.catch_warnings(action="ignore"):  # about styles and charts
            title = _chosen_sheet(book := opened(values=False), sheet)
            rows = list(_sheet_rows(book[title]))
            if any(cell.startswith("=") for row in rows for cell in row):
                # A formula that was never calculated stays as it is, and is reported as text.
                rows = [
                    [value or formula for formula, value in zip(*pair, strict=True)]
                    for pair in zip(rows, _sheet_rows(opened(values=True)[title]), strict=True)
                ]
            return rows
    except InputError:
        raise
    except Exception as error:  # openpyxl lets a dozen kinds through
        raise InputError(f"{name} is damaged, locked or not an xlsx file.") from error


def _chosen_sheet(book: Any, sheet: str | int | None) -> str:
    titles = [each.title for each in book.worksheets]
    if isinstance(sheet, int) and str(sheet) not in titles:
        return titles[whole_number("sheet", sheet, 1, len(titles)) - 1]
    if sheet is not None:
        return one_of("sheet", str(sheet), titles)
    visible = [each for each in book.worksheets if each.sheet_state == "visible"]
    tables = [
        each.title
        for each in visible
        if any(
            is_number(_cell(v)) for row in each.iter_rows(1, SAMPLE, values_only=True) for v in row
        )
    ]
    if len(tables) > 1:
        raise Unsettled("Several sheets hold numbers.", *({"sheet": title} for title in tables))
    return tables[0] if tables else visible[0].title


def _sheet_rows(sheet: Any) -> Iterator[list[str]]:
    def text(cell: Any) -> str:
        if isinstance(cell.value, int) and re.fullmatch("00+", cell.number_format):
            return str(cell.value).zfill(len(cell.number_format))  # 1 shown as 001
        return (
            "=…" if cell.data_type == "f" and not isinstance(cell.value, str) else _cell(cell.value)
        )

    sheet.reset_dimensions()  # some programs state a size that is too small
    cells = rows = 0
    for row in sheet.iter_rows():
        texts = [text(cell) for cell in row]
        cells, rows = cells + len(texts), rows + any(texts)
        check_size(rows, cells)
        yield texts


def _spss(content: bytes, name: str, encoding: str | None) -> list[list[str]]:
    try:
        import pyreadstat
    except ImportError:
        raise InputError("To read SPSS files: pip install 'cluster-stepper[spss]'") from None
    try:
        _, about = pyreadstat.read_sav(io.BytesIO(content), metadataonly=True, encoding=encoding)
        count = about.number_rows or 0
        check_size(count, count * len(about.column_names))
        table, _ = pyreadstat.read_sav(io.BytesIO(content), encoding=encoding)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise InputError(f"{name} is damaged, or needs another encoding=: {error}.") from error
    cases = table.astype(object).where(table.notna(), ".").itertuples(index=False, name=None)
    return [list(table.columns), *([_cell(value) for value in case] for case in cases)]
