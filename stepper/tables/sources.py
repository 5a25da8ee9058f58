"""Opening what users bring: a path, an uploaded file, pasted text or lists of cells."""

import os
import re
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from stepper.core.data import is_list
from stepper.core.errors import InputError, only_for
from stepper.tables import formats
from stepper.tables.bulk import top_of
from stepper.tables.grid import CellGrid, as_cell, check_size, fault
from stepper.tables.options import ReadingOptions

MOST_BYTES = 250_000_000
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
UNREAD = (".numbers", ".doc", ".docx", ".pdf", ".rds", ".rdata", ".sta", ".dta", ".zip")
ENCODINGS = ("cp1250", "cp1252", "gbk", "utf-16")  # those offered for what is not UTF-8


@dataclass(frozen=True, eq=False)
class TableFile:
    """A file's name and bytes; or no name, and text or lists. It can be read again and again."""

    name: str
    content: Any
    path: Path | None = None

    def grid(self, options: ReadingOptions, whole: bool = False) -> CellGrid:
        """The cells. Unless `whole`, only the first of a long text."""
        suffix, content = Path(self.name).suffix.lower(), self.content
        is_text = isinstance(content, str | bytes) and suffix not in (*WORKBOOKS, ".sav")
        only_for("sheet", options.sheet, suffix in WORKBOOKS, "workbooks")
        only_for("separator", options.separator, is_text, "text")
        decodes = isinstance(content, bytes) and suffix not in WORKBOOKS
        only_for("encoding", options.encoding, decodes, "text files and SPSS files")
        if is_text:
            top = None if whole else self._top(options)
            grid = top or formats.text_grid(self._text(content, options.encoding), options)
        elif suffix in WORKBOOKS:
            grid = formats.sheet_grid(self._sheets, options.sheet)
        elif suffix == ".sav":
            grid = formats.spss_grid(content, self.name, options.encoding)
        else:
            rows = [list(row) if is_list(row) else [row] for row in content]
            check_size(0, sum(map(len, rows)))
            grid = CellGrid([[as_cell(value) or "-" for value in row] for row in rows])
        return grid.tidied(options.skipped)

    @cached_property
    def _sheets(self) -> formats.Sheets:
        return formats.workbook_sheets(self.content, self.name)

    def _top(self, options: ReadingOptions) -> CellGrid | None:
        """The first cells of a long table that has nothing but plain rows."""
        content = self.content
        if isinstance(content, str) or options.encoding:
            content = self._text(content, options.encoding).encode(errors="surrogatepass")
        if content.endswith((b"\n\n", b"\n\r\n")):
            content = content.rstrip()
        top = self._text(top_of(content), None)
        if not top or formats.needs_whole(top):
            return None
        grid = formats.text_grid(top, options)
        lines = content.count(b"\n", 0, -1) + 1
        check_size(lines, lines * min(map(len, grid.rows[-9:-1]), default=0))
        path = self.path if content is self.content else None
        return replace(grid, content=content, unread=lines - top.count("\n"), path=path)

    def _text(self, text: str | bytes, encoding: str | None) -> str:
        try:
            text = text if isinstance(text, str) else text.decode(encoding or "utf-8")
        except (LookupError, TypeError):
            raise InputError(f"encoding={encoding!r} is not a known text encoding.") from None
        except UnicodeError:
            ways = [{"encoding": name} for name in ENCODINGS if not encoding]
            raise fault("encoding", *ways, name=self.name, encoding=encoding or "UTF-8") from None
        return re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))


def open_grid(source: Any, **options: Any) -> CellGrid:
    """All the cells of `source`, without empty rows and columns."""
    return load(source).grid(ReadingOptions(**options), whole=True)


def load(source: Any) -> TableFile:
    if isinstance(source, str) and not _is_path(source):
        return TableFile("", source)
    path = None
    if hasattr(source, "read"):
        name, content = str(getattr(source, "name", "The file")), source.read(MOST_BYTES + 1)
    elif isinstance(source, str | os.PathLike):
        name = os.fspath(source)
        try:
            with (path := Path(name).expanduser()).open("rb") as file:
                fits = path.is_file() and path.stat().st_size <= MOST_BYTES
                content = file.read(None if fits else MOST_BYTES + 1)
        except (OSError, ValueError, RuntimeError) as error:
            reason = getattr(error, "strerror", None) or str(error).rstrip(".")
            raise InputError(f"Cannot read {name}: {reason}.", "error.no-file", file=name) from None
    elif is_list(source) and not isinstance(source, dict | set | pd.DataFrame):
        return TableFile("", list(source))
    else:
        raise InputError(f"source must be a path or text, not a {type(source).__name__}.")
    if len(content) > MOST_BYTES:
        raise InputError(f"{name} holds more than {MOST_BYTES // 10**6} MB, which is the limit.")
    if Path(name).suffix.lower() in UNREAD:
        raise fault("format", name=name)
    return TableFile(name, content, path if path and path.is_file() else None)


def _is_path(text: str) -> bool:
    if "\n" in text or "\r" in text or not text.strip():
        return False
    has_suffix = re.search(r"\.[A-Za-z]\w{1,6}$", text)
    return bool(has_suffix) or os.path.exists(text) or not re.search(r"\d.*[\s,;]", text[:500])
