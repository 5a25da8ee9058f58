"""Start-up, files and the command line, each in a new process as a user meets them."""

import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist, squareform

import stepper
from benchmarks.timing import Row, race, table

SCIPY_SCRIPT = """
import sys, pandas
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist, squareform
print(linkage(pandas.read_csv(sys.argv[1], index_col=0), "average"))
"""


def python(*arguments: Any) -> Callable[[], Any]:
    return lambda: subprocess.run([sys.executable, *arguments], check=True, capture_output=True)


def other_shapes(file: Path) -> Iterator[Row]:
    names = [f"P{i}" for i in range(1500)]
    square = pd.DataFrame(squareform(pdist(table("clustered", 1500, 8))).round(3), names, names)
    square.to_csv(file)
    ours, theirs = partial(stepper.read_matrix, file), partial(pd.read_csv, file, index_col=0)
    yield race("`read_matrix`, a square of 1,500 objects", "pandas", ours, theirs)
    lines = file.read_text().splitlines()[1:]
    file.write_text("\n".join(",".join(x.split(",")[: i + 2]) for i, x in enumerate(lines)))
    yield race("The same as a triangle", "pandas", ours, partial(theirs, names=range(1501)))
    for n, p in ((100, 5000), (1000, 1000)):
        values = table("clustered", n, p)
        for kind, cells in (
            ("decimals", values.round(3)),
            ("counts", abs(50 * values).astype(int)),
        ):
            pd.DataFrame(cells, names[:n]).add_prefix("g").to_csv(file)
            work = f"`read_table`, {n:,} × {p:,} {kind}"
            yield race(work, "pandas", partial(stepper.read_table, file), theirs)


def rows() -> Iterator[Row]:
    peer = "import pandas, scipy.spatial"
    yield race("`import stepper`", f"`{peer}`", python("-c", "import stepper"), python("-c", peer))
    first_tree = python("-c", "import stepper; stepper.agglomerate([1, 2, 4])")
    yield race("Import and a first tree", f"`{peer}`", first_tree, python("-c", peer))
    with tempfile.TemporaryDirectory() as folder:
        file, saved = Path(folder, "table.csv"), Path(folder, "run.json")
        for n in (10, 2000, 200_000):
            data = pd.DataFrame(
                table("clustered", n, 8).round(3), [f"P{i}" for i in range(n)], [*"abcdefgh"]
            )
            data.to_csv(file, index_label="name")
            yield race(
                f"`read_table`, {n:,} × 8",
                "pandas",
                lambda: stepper.read_table(file),
                lambda: pd.read_csv(file, index_col=0),
            )
            if n > 2000:
                data.to_csv(file, index=False)
                yield race(
                    f"`read_table` without labels, {n:,} × 8",
                    "pandas",
                    lambda: stepper.read_table(file),
                    lambda: pd.read_csv(file),
                )
                continue
            brief = ["--summary"] * (n > 10)
            ours = python("-m", "stepper.cli", "run", file, *brief)
            yield race(
                f"`{' '.join(['stepper run', *brief])}`, {n:,} × 8",
                "a SciPy script",
                ours,
                python("-c", SCIPY_SCRIPT, file),
            )
        yield from other_shapes(file)
        tree = stepper.agglomerate(data := data[:2000])
        tree.save(saved)
        yield race(
            "`load_trace`, 2,000 × 8",
            "SciPy's linkage",
            lambda: stepper.load_trace(saved),
            lambda: linkage(data, "average"),
        )
        yield (
            "Saved tree, 2,000 × 8",
            "its table as CSV",
            saved.stat().st_size / 1e3,
            len(data.to_csv()) / 1e3,
            "kB",
        )
