"""`stepper run`: the worked solution as text."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from stepper.cli.options import add_language, add_recipe, run_from, what_was_read
from stepper.core.errors import InputError

EXAMPLES = """examples:
  stepper run homework.csv --linkage complete
  stepper run distances.txt --linkage single -k 2 --memberships clusters.csv
  stepper run brno_so2 --scale zscore --linkage ward --summary
  stepper run four_points --method kmeans --objects '1 2' --trace run.json
  stepper run sunspots --method optimal_split -k 3"""
MOST_FRAMES = 20_000


def add_to(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "run",
        help="print the worked solution for a table",
        description="Print the worked solution for a table, step by step.",
        usage="stepper run FILE [options]",
        epilog=EXAMPLES,
    )
    add_recipe(parser)
    output = parser.add_argument_group("the output")
    output.add_argument("--summary", action="store_true", help="print only the result")
    output.add_argument("--memberships", metavar="FILE", help="write the clusters as CSV or xlsx")
    output.add_argument("--trace", metavar="FILE", help="write the trace as JSON")
    output.add_argument("--decimals", type=int, metavar="N", help="how many to print")
    add_language(output)
    parser.set_defaults(run=run)


def run(args: Namespace) -> None:
    from stepper.exports.spreadsheet import write_table
    from stepper.language.words import words_for
    from stepper.lessons.story import film
    from stepper.render.text import harmless, solution, summary
    from stepper.runs.recipe import membership_table, memberships
    from stepper.runs.report import against_classes, cluster_lines

    paths = [Path(name).resolve() for name in (args.file, args.memberships, args.trace) if name]
    if len(set(paths)) < len(paths):
        raise InputError("The input, memberships= and trace= must be different files.")
    trace, cut, recipe = run_from(args)
    clusters = memberships(trace, cut)
    if args.memberships and clusters is None:
        raise InputError("memberships= needs clusters. To cut a tree, pass k= or height=.")
    scenes = film(trace, language=args.language, decimals=args.decimals, **cut)
    if not args.summary and len(scenes) > MOST_FRAMES:
        raise InputError(
            f"The solution has {len(scenes):,} frames, and at most {MOST_FRAMES:,} are printed. "
            "Pass summary=True for the result alone."
        )
    if args.memberships and clusters is not None:
        write_table(membership_table(clusters), args.memberships)
    if args.trace:
        trace.save(args.trace)
    if recipe:
        print(what_was_read(recipe), end="\n\n")
    for block in [summary(scenes.summary())] if args.summary else solution(scenes):
        print(block, end="\n\n")
    words = words_for(args.language)
    if clusters is not None and (cut or (clusters == 0).any()):
        print(*map(harmless, cluster_lines(clusters, words)), sep="\n")
    classes = recipe.source.reading.classes if recipe else None
    if compared := against_classes(trace, clusters, classes, words):
        print(f"\n{compared[0]}", *_aligned(compared[1]), sep="\n")


def _aligned(rows: list[list[str]]) -> list[str]:
    from stepper.render.text import columns_in, harmless

    rows = [list(map(harmless, row)) for row in rows]
    widths = [max(map(columns_in, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(" " * (width - columns_in(c)) + c for c, width in zip(row, widths, strict=True))
        for row in rows
    ]
