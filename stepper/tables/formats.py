"""Formats with a name, read as what they are: workbooks, SPSS, ARFF, Orange, PHYLIP and more."""

import io
import json
import re
import subprocess
import sys
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

import arff

from stepper.core.errors import InputError, one_of, whole_number
from stepper.tables.grid import SAMPLE, CellGrid, Rows, as_cell, check_size, fault, has_number
from stepper.tables.options import ReadingOptions
from stepper.tables.splitting import split_text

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


def text_grid(text: str, options: ReadingOptions) -> CellGrid:
    if ARFF.match(text):
        return _arff_grid(text)
    if options.kind in (None, "distances") and PHYLIP.match(text):
        return replace(split_text(_without_phylip_frame(text), options), kind="distances")
    return _as_orange(split_text(_without_frame(text), options))


def needs_whole(top: str) -> bool:
    """Whether this may be the start of anything but plain rows, which is all that pandas reads."""
    is_listing = LISTED.match(top[:-1].rpartition("\n")[2]) or re.match(r"\s*([%@\[]|array)", top)
    return bool(is_listing or PHYLIP.match(top) or _without_frame(top) != top)


def workbook_sheets(content: bytes, name: str) -> Sheets:
    """What reading may cost grows with the file's size, whatever the file claims to hold."""
    memory, seconds = 500_000_000 + 300 * len(content), 10 + len(content) / 20_000
    command = [sys.executable, "-P", str(Path(__file__).with_name("calamine.py")), str(memory)]
    try:
        done = subprocess.run(command, input=content, capture_output=True, timeout=seconds)
        done.check_returncode()
    except subprocess.SubprocessError as error:
        raise fault("workbook", name=name) from error
    check_size(0, done.stdout.count(b", "))
    found = json.loads(done.stdout).items()
    return {title: (seen, [[*map(as_cell, row)] for row in rows]) for title, (seen, rows) in found}


def sheet_grid(sheets: Sheets, sheet: str | int | None) -> CellGrid:
    if sheet is None:
        visible = {title: rows for title, (is_visible, rows) in sheets.items() if is_visible}
        tables = [title for title in visible if any(map(has_number, visible[title][:SAMPLE]))]
        if len(tables) > 1:
            raise fault("sheets", *({"sheet": title} for title in tables))
        return CellGrid(visible[tables[0]] if tables else next(iter(visible.values()), []))
    if str(sheet).isdecimal() and str(sheet) not in sheets:
        sheet = list(sheets)[whole_number("sheet", int(sheet), 1, len(sheets)) - 1]
    return CellGrid(sheets[one_of("sheet", str(sheet), sheets)][1])


def spss_grid(content: bytes, name: str, encoding: str | None) -> CellGrid:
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
