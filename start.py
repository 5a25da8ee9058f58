"""Set up a private environment in .venv, then run one thing in it.

python start.py          open the course in JupyterLab
python start.py test     run the tests
python start.py rebuild  run the notebooks again and store their outputs
python start.py bench    time stepper beside its peers

Options go to the program that is run, as in `python start.py --port=9000 --no-browser`.
"""

import argparse
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
PROGRAMS = HOME / ("Scripts" if os.name == "nt" else "bin")
# A file's tests stay together and in order, so the workers end on the short notebooks.
WORKERS = ["-n", "auto", "--maxprocesses=4", "--dist=loadscope", "--no-loadscope-reorder"]
TASKS = {  # the extras that each needs, and what it runs
    "lab": ("lab,site,spss", ["-m", "stepper.cli", "lab", "."]),
    "test": ("lab,site,spss,test", ["-m", "pytest", *WORKERS]),
    "rebuild": ("lab,site,spss,test", ["tests/rebuild.py"]),
    "bench": ("lab,site,spss,test,bench", ["-m", "benchmarks"]),
}


def python(*arguments: str) -> int:
    path = {"PATH": f"{PROGRAMS}{os.pathsep}{os.environ.get('PATH', '')}"}
    with subprocess.Popen(
        [PROGRAMS / "python", *arguments], cwd=ROOT, env=os.environ | path
    ) as run:
        while True:
            try:
                return run.wait()
            except KeyboardInterrupt:  # Ctrl-C is for JupyterLab, which asks before it stops
                continue


def lab_options(arguments: list[str]) -> list[str]:
    """The language is for `stepper lab`, which hands all else to JupyterLab."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--language")
    own, others = parser.parse_known_args(arguments)
    language = [f"--language={own.language}"] if own.language else []
    return [*language, "--jupyter", *others]


def main(arguments: list[str]) -> "int | str | None":
    if sys.version_info < (3, 11):  # noqa: UP036
        return "stepper needs Python 3.11 or newer."
    task = arguments.pop(0) if arguments and not arguments[0].startswith("-") else "lab"
    if task not in TASKS or (task == "lab" and {"-h", "--help"} & {*arguments}):
        return __doc__
    extras, command = TASKS[task]
    stamp, wanted = HOME / f"{task}.installed", bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()
    if not stamp.exists() or stamp.read_bytes() != wanted:
        print(f"Installing into {HOME}. This takes a few minutes, once.", flush=True)
        venv.create(HOME, with_pip=True, symlinks=os.name != "nt")
        if python("-m", "pip", "install", "--quiet", "--editable", f".[{extras}]"):
            return "The installation failed; pip's message is above."
        stamp.write_bytes(wanted)
    return python(*command, *(lab_options(arguments) if task == "lab" else arguments))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
