"""Opening what users bring: a path, an upload, pasted text or lists, in any known format."""

import io
import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest
from pathlib import Path
from typing import Any

import arff
import pandas as pd

from stepper.core.data import is_list
from stepper.core.errors import InputError, one_of, only_for, whole_number
from stepper.tables.bulk import top_of
from stepper.tables.grid import SAMPLE, CellGrid, Rows, as_cell, check_size, fault, has_number
from stepper.tables.options import ReadingOptions
from stepper.tables.splitting import split_text

MOST_BYTES = 250_000_000
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
UNREAD = (".numbers", ".doc", ".docx", ".pdf", ".rds", ".rdata", ".sta", ".dta", ".zip")
ENCODINGS = ("cp1250", "cp1252", "gbk", "utf-16")  # those offered for what is not UTF-8
Sheets = dict[str, tuple[bool, Rows]]  # by name: whether it is visible, and its rows

ARFF = re.compile(r"(?i)\s*+(?:%.*+\s*+)*+@relation\b")
ORANGE_TYPE = re.compile(r"|[cdst]|continuous|discrete|string|text|time|\S+( \S+)+")
ORANGE_ROLE = re.compile(r"(?:(?:[cmiw]|class|meta|ignore|weight|\S+=\S*)(?: |$))*+")
PHYLIP = re.compile(
    r"\s*+(?!(?:19|20)\d\d)\d{1,4}[ \t]*\n(?=\s*+[^\W\d][^,;\n]*\n\s*+\S[^,;\n]*\d *\n?)"
    r"(?=\s*+.*+\n[-+\d\s.eE]*+\S)"  # a second name
)
LISTED = re.compile(r"\s*[^\s,;]* ?([(\[=]|:\s)")  # A = 1, d(A, B) or A: 2, 10
MATLAB_FACTOR = re.compile(r"\s*+(?:\w+ =\s*+)?1\.0(e[-+]\d+) \*")
STATA_BOX = re.compile(r"\s*+\+-+\+\n *\|[^|\n]*\|\n")
DATA_TABLE = re.compile(r"(?m)^( +(?!\d+:)\S|<).*\n *1: +([^\W\d]|[^,;\n]*$)")
R_TYPES = re.compile(r"(?m)^(.*)\n[ *]*(<[\w\[\]]{3,8}> *)+$")  # with the header above them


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
            grid = top or _text_grid(self._text(content, options.encoding), options)
        elif suffix in WORKBOOKS:
            grid = _sheet_grid(self._sheets, options.sheet)
        elif suffix == ".sav":
            grid = _spss_grid(content, self.name, options.encoding)
        else:
            rows = [list(row) if is_list(row) else [row] for row in content]
            check_size(0, sum(map(len, rows)))
            grid = CellGrid([[as_cell(value) or "-" for value in row] for row in rows])
        return grid.tidied(options.skipped)

    @cached_property
    def _sheets(self) -> Sheets:
        """What reading may cost grows with the file's size, whatever the file claims to hold."""
        content, program = self.content, Path(__file__).with_name("calamine.py")
        memory, seconds = 500_000_000 + 300 * len(content), 10 + len(content) / 20_000
        command = [sys.executable, "-P", str(program), str(memory)]
        try:
            done = subprocess.run(command, input=content, capture_output=True, timeout=seconds)
            done.check_returncode()
        except subprocess.SubprocessError as error:
            raise fault("workbook", name=self.name) from error
        check_size(0, done.stdout.count(b", "))
        found = json.loads(done.stdout).items()
        return {key: (seen, [[*map(as_cell, row)] for row in rows]) for key, (seen, rows) in found}

    def _top(self, options: ReadingOptions) -> CellGrid | None:
        """The first cells of a long table that has nothing but plain rows."""
        content = self.content
        if isinstance(content, str) or options.encoding:
            content = self._text(content, options.encoding).encode(errors="surrogatepass")
        if content.endswith((b"\n\n", b"\n\r\n")):
            content = content.rstrip()
        top = self._text(top_of(content), None)
        if not top or _needs_whole(top):
            return None
        grid = _text_grid(top, options)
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


def _text_grid(text: str, options: ReadingOptions) -> CellGrid:
    if ARFF.match(text):
        return _arff_grid(text)
    if options.kind in (None, "distances") and PHYLIP.match(text):
        return replace(split_text(_without_phylip_frame(text), options), kind="distances")
    return _as_orange(split_text(_without_frame(text), options))


def _needs_whole(top: str) -> bool:
    """Whether this may be the start of anything but plain rows, which is all that pandas reads."""
    is_listing = LISTED.match(top[:-1].rpartition("\n")[2]) or re.match(r"\s*([%@\[]|array)", top)
    return bool(is_listing or PHYLIP.match(top) or _without_frame(top) != top)


def _sheet_grid(sheets: Sheets, sheet: str | int | None) -> CellGrid:
    if sheet is None:
        visible = {title: rows for title, (is_visible, rows) in sheets.items() if is_visible}
        tables = [title for title in visible if any(map(has_number, visible[title][:SAMPLE]))]
        if len(tables) > 1:
            raise fault("sheets", *({"sheet": title} for title in tables))
        return CellGrid(visible[tables[0]] if tables else next(iter(visible.values()), []))
    if str(sheet).isdecimal() and str(sheet) not in sheets:
        sheet = list(sheets)[whole_number("sheet", int(sheet), 1, len(sheets)) - 1]
    return CellGrid(sheets[one_of("sheet", str(sheet), sheets)][1])


def _spss_grid(content: bytes, name: str, encoding: str | None) -> CellGrid:
    try:
        import pyreadstat
    except ImportError:
        run = "python -m pip install pyreadstat"
        raise InputError(f"To read SPSS files, run: {run}", "error.install", command=run) from None
    try:
        _, about = pyreadstat.read_sav(io.BytesIO(content), metadataonly=True, encoding=encoding)
        count = about.number_rows or 0
        check_size(count, count * len(about.column_names))
        table, _ = pyreadstat.read_sav(io.BytesIO(content), encoding=encoding)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        message = f"{name} is damaged, or needs another encoding=: {error}."
        raise InputError(message, "error.damaged", file=name) from error
    cases = ([as_cell(value) or "?" for value in case] for case in table.itertuples(index=False))
    return CellGrid([list(table.columns), *cases])


def _arff_grid(text: str) -> CellGrid:
    lines = [line.strip() for line in text.split("\n")]
    start = next((i for i, line in enumerate(lines, 1) if line[:5].lower() == "@data"), 0)
    kept = [i for i, line in enumerate(lines, 1) if i > start and line and line[0] != "%"]
    check_size(len(kept), len(kept) * start)  # a sparse row has a cell for each declaration
    try:  # the library has no dates, which can only be labels here
        found = arff.loads(re.sub(r"(?im)^(@attr.*\s)date( .*)?$", r"\1string", "\n".join(lines)))
    except (arff.ArffException, ValueError) as error:
        raise fault("arff", reason=str(error).rstrip(".")) from error
    types = dict(found["attributes"])
    nominal = [name for name in types if types[name] not in ("NUMERIC", "REAL", "INTEGER")]
    rows = [list(types), *([as_cell(value) or "?" for value in row] for row in found["data"])]
    return CellGrid(rows, [start, *kept], kind="data", nominal=nominal)


def _as_orange(grid: CellGrid) -> CellGrid:
    """Orange's .tab has three rows on top: the columns' names, their types and their roles."""
    names, types, roles, *rows = grid.rows + [list[str]()] * 3
    is_typed = {*types} & {"c", "continuous"} and all(map(ORANGE_TYPE.fullmatch, types))
    if not (grid.separator == "\t" and is_typed and all(map(ORANGE_ROLE.fullmatch, roles))):
        return grid
    nominal, classes = [], None
    for name, kind, role in zip_longest(names, types, roles, fillvalue=""):
        is_numeric, flags = kind in ("", "c", "continuous"), re.sub(r"\S+=\S*", "", role).split()
        if flags or not is_numeric:
            nominal.append(name)
        if {"c", "class"} & {*flags} and not is_numeric:
            classes = name
    return replace(grid, rows=[names, [], [], *rows], kind="data", nominal=nominal, classes=classes)


def _without_phylip_frame(text: str) -> str:
    """Below the number of objects, a name may touch its first value, and a row run over lines."""
    count, *rows = re.split(r"\n(?= *[^\W\d]|\S*[^\s\d.eE+-])", text)
    if int(count) != len(rows):
        raise fault("phylip", count=int(count), rows=len(rows))
    rows = [re.sub(r"^(\S.{8}\S)(?=\d\.\d)", r"\1 ", row) for row in rows]
    joined = [" ".join(row.split()) + "\n" * row.count("\n") for row in rows]
    return "\n".join(["\n" * count.count("\n"), *joined])


def _without_frame(text: str) -> str:
    """Without what LaTeX, MATLAB, Stata and R write around the cells."""
    if "\\begin{tabular" in text[:2000]:
        text = re.sub(r"(?m)^[^&\n]*$|\\\\.*|\\(?:hline|\w+rule)|(?<!\\)\$|\t", "", text)
        return re.sub(r"\\([&%_$#])|&", lambda found: found[1] or "\t", text)
    if factor := MATLAB_FACTOR.match(text):
        rest = re.sub(r"\d(?!\S)", rf"\g<0>{factor[1]}", text[factor.end() :])
        return "\n" * factor[0].count("\n") + rest
    if STATA_BOX.match(text):
        return re.sub(r"(?m)^ *(\d+\. )?\|?|\|$", "", text)
    if not ((is_data_table := DATA_TABLE.search(text[:2000])) or R_TYPES.search(text[:2000])):
        return text
    if cut := re.search(r"(?m)^#.* more (rows?|variables?)|^ *--- *$", text):
        raise fault("cut-short", text=cut[0].strip())
    frame = r"(?m)^(Key|Index): <.*|^ *(\d+: )?" if is_data_table else r"(?m)^#.*|^ *(\d+ +)?"
    return re.sub(frame, "", R_TYPES.sub(r"\n\1", text))  # a gap would make the header a title
