"""The files that come into the workbench, and those that it gives out."""

import io
import re
from itertools import count
from pathlib import Path
from typing import Any

import pandas as pd

from stepper.core.errors import InputError
from stepper.core.files import replacing
from stepper.exports.spreadsheet import write_table
from stepper.runs.recipe import membership_table
from stepper.widgets.workbench_state import BenchRun

UPLOADS = Path("uploads")  # in the kernel's folder, which is the notebook's
MOST_LISTED = 200_000  # steps, or cells that follow the clusters from step to step


def kept_upload(name: str, content: bytes) -> Path | io.BytesIO:
    """An upload as a file, for the next session and for the run's Python. It replaces nothing."""
    wanted = UPLOADS / (re.sub(r'[\\/:*?"<>|\x00-\x1f]', "_", name).lstrip(". ") or "table")
    paths = (wanted.with_stem(f"{wanted.stem}-{n}") if n > 1 else wanted for n in count(1))
    try:
        path = next(path for path in paths if not path.exists() or path.read_bytes() == content)
        UPLOADS.mkdir(exist_ok=True)
        with replacing(path) as draft:
            draft.write_bytes(content)
    except (OSError, InputError):  # in a folder that cannot be written, it lasts for this session
        upload = io.BytesIO(content)
        upload.name = name
        return upload
    return path


def downloads(run: BenchRun) -> list[str]:
    names = [] if run.clusters is None else ["clusters.csv", "clusters.xlsx"]
    if len(run.trace.steps) <= MOST_LISTED:
        names.append("steps.xlsx")
    return [*names, "solution.pdf", "slides.html", "slides.pdf", "slides.pptx", "trace.json"]


def write_download(run: BenchRun, path: Path, language: str) -> None:
    if path.stem == "trace":
        run.trace.save(path)
    elif path.stem == "clusters":
        write_table(membership_table(run.clusters), path)
    elif path.stem == "steps":
        write_table(_step_sheets(run.trace), path)
    else:
        from stepper.exports.export import export

        handout = "solution" if path.stem == "solution" else None
        export(run.trace, path, handout=handout, language=language, **run.recipe.cut)


def _step_sheets(trace: Any) -> dict[str, pd.DataFrame]:
    """The steps, and after each of them the clusters and the centres, where the trace has any."""
    sheets, steps = {"steps": trace.to_frame()}, range(1, len(trace.steps) + 1)
    if len(steps) * len(trace.data) > MOST_LISTED:
        return sheets
    after = {f"step {step}": trace.clusters_after(step) for step in steps}
    if clusters := {step: found + 1 for step, found in after.items() if found is not None}:
        sheets["clusters"] = pd.DataFrame(clusters, pd.Index(trace.data.names, name="object"))
    if steps and hasattr(trace, "centres_after"):
        centres = pd.concat({step: trace.centres_after(step) for step in steps}, names=["step"])
        sheets["centres"] = centres.reset_index(level=1, allow_duplicates=True)
    return sheets
