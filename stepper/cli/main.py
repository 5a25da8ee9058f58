"""Finding the subcommands, running one, and turning bad input into one message."""

import argparse
import io
import os
import pkgutil
import shlex
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

from stepper.core.errors import InputError

EXAMPLES = """examples:
  stepper lab                                  open the course in JupyterLab
  stepper run homework.csv --linkage complete  print a worked solution
  stepper datasets                             list the bundled tables
  stepper run --help                           the options of one command"""


class Parser(argparse.ArgumentParser):
    def __init__(self, *args: Any, **options: Any) -> None:
        options = {"formatter_class": argparse.RawDescriptionHelpFormatter, **options}
        super().__init__(*args, **{"allow_abbrev": False, **options})

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See {self.prog} --help.\n")

    def flag(self, name: str, value: Any) -> str | None:
        """Python's `decimal=','` as this command's `--decimal ,`."""
        option = ("--no-" if value is False else "--") + name.replace("_", "-")
        if option not in self._option_string_actions:
            return None
        values = value if isinstance(value, list) else [value]
        return shlex.join([option, *(str(v) for v in values if not isinstance(v, bool | None))])


def _drop_output() -> None:
    """Or Python would try once more to write it, as it ends."""
    with suppress(io.UnsupportedOperation):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def main(arguments: Sequence[str] | None = None) -> int:
    parser = Parser(
        prog="stepper",
        description="Cluster analysis replayed one step at a time, with its arithmetic shown.",
        epilog=EXAMPLES,
    )
    commands = parser.add_subparsers(title="commands", dest="command", metavar="COMMAND")
    for found in pkgutil.iter_modules([str(Path(__file__).parent)]):
        if not found.name.startswith("_"):
            module = import_module(f"stepper.cli.{found.name}")
            if hasattr(module, "add_to"):
                module.add_to(commands)
    args = parser.parse_args(arguments)
    if args.command is None:
        parser.print_help()
        return 0
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # roots and labels survive a redirection
    try:
        if getattr(args, "language", None):
            import_module("stepper.language.words").set_language(args.language)
        status = args.run(args) or 0
        sys.stdout.flush()
        if remark := getattr(args, "remark", ""):  # apart from the output, which may be a script
            print(remark, file=sys.stderr)
        return status
    except InputError as error:
        command = commands.choices[args.command]
        print(f"{command.prog}: {error.reworded(command.flag)}", file=sys.stderr)
        return 1
    except BrokenPipeError:  # as in `stepper run … | head`
        _drop_output()
        return 0
    except OSError as error:  # such as a full disk, under the output or a library's own files
        where = f"{error.filename}: " if error.filename else ""
        print(f"stepper {args.command}: {where}{error.strerror or error}.", file=sys.stderr)
        _drop_output()
        return 1
    except KeyboardInterrupt:
        return 130
