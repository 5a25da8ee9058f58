"""Long files: their top is cut into cells to find the layout, and a library reads the rest."""

import io
import re
import warnings
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from stepper.tables.grid import MISSING, SAMPLE, CellGrid
from stepper.tables.naming import may_be_names
from stepper.tables.numerals import proven_mark

TOP_BYTES, FEWEST_LINES = 60_000, 16  # of a wide table, fewer lines are enough
COLUMN_BYTES = 4000, 1500  # NumPy beats pandas on shorter columns of integers, and of decimals
SHARED_BYTES, SHARED_LINES = 5 * 2**20, 4000  # beyond, pandas reads a path on several cores
# Before 3.1, pandas rounds long numbers correctly only when it is asked to.
EXACT = {"float_precision": "round_trip"} if pd.__version__.startswith(("2.", "3.0.")) else {}
SPELT_MISSING = {form for word in MISSING for form in (word, word.upper(), "NaN")}


def top_of(content: bytes) -> bytes:
    """The first lines, if they end among the numbers and more follow; otherwise nothing."""
    size = max(TOP_BYTES, FEWEST_LINES * max(map(len, content[:TOP_BYTES].split(b"\n"))))
    *lines, rest = content[:size].split(b"\n", SAMPLE + 50)
    top = b"\n".join([*lines, b""])
    goes_on = len(content) > size or b"\n" in rest.strip()
    is_clean_cut = top.count(b'"') % 2 == 0 and not re.search(b"\r[^\n]", top)
    return top if goes_on and is_clean_cut and re.search(rb"\d", top[-1000:]) else b""


def needs_all_cells(grid: CellGrid, table: pd.DataFrame) -> bool:
    """Whether a squarish table may hide 007, ids, thousands or a shuffled matrix below its top."""
    lines = b"".join(islice(io.BytesIO(grid.content), SAMPLE + 50))
    lines = lines.translate(None, b'"' if grid.spaced else b'" ')
    starts = str(grid.separator) + ("" if grid.rows[-1][0] in table.index else "\n")
    is_padded = re.search(rf"0(?<=[{starts}]0)\d".encode(), lines)
    may_be_thousands = grid.separator != "," or re.search(rb"(?m),\d{3}(?:,|\r?$)", lines)
    has_decimals = {*table.dtypes} != {np.dtype(np.int64)}
    is_unsure = may_be_thousands and has_decimals and not proven_mark(grid.rows[1:])
    are_ids = may_be_names(table.columns[0], [*map(str, table.iloc[:SAMPLE, 0])], True, [], False)
    return bool(is_padded or is_unsure or are_ids or {*map(str, table.index)} & {*table.columns})


def read_rest(
    grid: CellGrid, first: int, mark: str | None, texts: list[int], names: Any = None
) -> pd.DataFrame:
    """The rows from line `first` on, or none if they must be read cell by cell.

    `mark` is the decimal mark if the top has proved one. The columns `texts` stay text.
    Where the first row is not the longest, `names` numbers all the columns.
    """
    content, separator = grid.content, r"\s+" if grid.spaced else grid.separator
    may_be_thousands = not mark and separator != "," and (b"." in content or b"," in content)
    is_unsure = may_be_thousands and re.search(rb"[.,]\d(?<=\d..)", content)
    if is_unsure or max(grid.skipped, default=0) > first:
        return pd.DataFrame()
    start = sum(map(len, islice(io.BytesIO(content), first - 1)))
    is_narrow = len(grid.rows[-1]) < SAMPLE or grid.unread > SHARED_LINES
    is_padded = f"{separator} ".encode() in content[:TOP_BYTES]

    def read(**how: Any) -> pd.DataFrame:
        file: Any = io.BytesIO(content)
        file.seek(start)  # `skiprows` would slow pandas down, as `skipinitialspace` does
        if grid.path and len(content) - start > SHARED_BYTES and is_narrow:
            file, how = grid.path, how | {"skiprows": first - 1, "compression": None}
        return pd.read_csv(
            file, header=None, names=names, sep=separator, decimal=mark or ".",
            skipinitialspace=is_padded or (b'"' in content and b' "' in content),
            converters=dict.fromkeys(texts, str.strip), keep_default_na=False,
            skip_blank_lines=False, low_memory=is_narrow, **EXACT, **how,
        )  # fmt: skip

    with suppress(ValueError, KeyError, Warning), warnings.catch_warnings(action="error"):
        if not is_narrow and len(content) / len(grid.rows[-1]) < COLUMN_BYTES[bool(mark)]:
            with suppress(ValueError):
                return _by_numpy(content[start:], None if grid.spaced else separator, mark, texts)
        rest = read(na_values=SPELT_MISSING)
        if any(rest[j].hasnans for j in texts):  # NA may be Namibia
            rest = read(na_values={j: SPELT_MISSING for j in rest if j not in texts})
        return rest
    return pd.DataFrame()


def _by_numpy(text: bytes, gap: str | None, mark: str | None, texts: list[int]) -> pd.DataFrame:
    """NumPy knows only the decimal point, so commas and points may have to change places."""
    swap, names = bytes.maketrans(b".,", b",." if mark == "," else b".,"), io.StringIO()
    lines, dtype = text.translate(swap).splitlines(), float if mark or b"." in text else np.int64
    aside: Any = dict.fromkeys(texts, lambda c: names.write(c.translate(swap).strip() + "\n"))
    how: Any = {"delimiter": gap, "quotechar": '"', "comments": None, "encoding": "utf-8-sig"}
    values = np.loadtxt(lines, dtype, converters=aside, ndmin=2, **how)
    if len(values) < len(lines) or np.isnan(values).any() or (b'"' in text and b' "' in text):
        raise ValueError("Empty lines, missing values and padded quotations are left to pandas.")
    rest = pd.DataFrame(values, copy=False)
    rest[sorted(texts)] = np.reshape(names.getvalue().split("\n")[:-1], (len(rest), len(texts)))
    return rest
