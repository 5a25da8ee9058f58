"""Long files: their top is cut into cells to find the layout, and pandas reads the rest."""

import io
import re
import warnings
from collections.abc import Collection
from contextlib import suppress
from itertools import islice
from typing import Any

import pandas as pd

from stepper.tables.grid import MISSING, SAMPLE, CellGrid

TOP_BYTES, FEWEST_LINES = 60_000, 16  # of a wide table, fewer lines are enough
SHARED_BYTES = 5 * 2**20  # given its path, pandas reads a larger, narrow file on several cores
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


def read_rest(
    grid: CellGrid, first: int, mark: str | None, texts: Collection[int], names: Any = None
) -> pd.DataFrame:
    """The rows from line `first` on, or none if pandas cannot be trusted with them.

    `mark` is the decimal mark if the top has proved one. The columns `texts` stay text.
    Where the first row is not the longest, `names` numbers all the columns.
    """
    content, separator = grid.content, r"\s+" if grid.spaced else grid.separator
    may_be_thousands = not mark and separator != "," and (b"." in content or b"," in content)
    is_unsure = may_be_thousands and re.search(rb"[.,]\d(?<=\d..)", content)
    if is_unsure or max(grid.skipped, default=0) > first:
        return pd.DataFrame()
    start = sum(map(len, islice(io.BytesIO(content), first - 1)))
    is_narrow = len(grid.rows[-1]) < SAMPLE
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
        rest = read(na_values=SPELT_MISSING)
        if any(rest[j].hasnans for j in texts):  # NA may be Namibia
            rest = read(na_values={j: SPELT_MISSING for j in rest if j not in texts})
        return rest
    return pd.DataFrame()
