"""What the command line and the workbench say of a run: what was read, and what came of it."""

from collections.abc import Iterable, Iterator
from typing import Any

import pandas as pd

from stepper.core.method import Result
from stepper.language.numbers import Numbers
from stepper.language.words import Words, paragraph_of
from stepper.measures.agreement import cross_table
from stepper.measures.contingency import Contingency
from stepper.registry import method_named
from stepper.tables.measurements import TableReading

MOST_NAMED = 30
MOST_CLASSES = 50  # for a cross table


def what_was_read(reading: TableReading, transpose: bool, method: str, words: Words) -> list[str]:
    """The kind of table, its size, its variables, and whatever was left out."""
    if reading.classes is None:  # a method may have its own words for its table
        words = words.preferring(method)
    table = reading.table.T if transpose else reading.table
    sentences = [words(f"reading.kind.{reading.kind}", count=len(table))]
    if reading.kind == "data":
        sentences.append(_about("reading.variables", table.columns, words))
    if reading.classes is not None:
        sentences.append(words("reading.classes", column=reading.classes.name))
    for reason, items in reading.left_out.items():
        if items and reason == "triangle":
            sentences.append(words(f"reading.triangle.{items[0]}"))
        elif items:
            sentences.append(_about(f"reading.left-out.{reason}", items, words))
    return sentences


def _about(key: str, items: Any, words: Words) -> str:
    return words(key, count=len(items), names=listed_briefly(items, words))


def listed_briefly(items: Any, words: Words, most: int = MOST_NAMED) -> str:
    more = ["…"] if len(items) > most else []
    mark, names = words.separator.strip(), map(str, items[:most])
    # Unquoted, "Korea, Rep." would read as two names.
    return words.listed([*(f'"{name}"' if mark in name else name for name in names), *more])


def cluster_lines(clusters: pd.Series, words: Words, most: int | None = None) -> Iterator[str]:
    """Each cluster with at most so many members, and last the noise, whose label is 0."""
    groups: Iterable[tuple[int, pd.Index]] = clusters.groupby(clusters).groups.items()
    for number, members in sorted(groups, key=lambda group: not group[0]):
        names = listed_briefly(members, words, most or len(members))
        yield words("run.cluster" if number else "run.noise", number=number, members=names)


def against_classes(
    trace: Any, clusters: pd.Series | None, classes: pd.Series | None, words: Words
) -> tuple[str, list[list[str]]] | None:
    """How the result agrees with the known classes: in words, and as the rows of a cross table."""
    if classes is None or classes.nunique() > MOST_CLASSES:
        return None
    key = "run.agreement"
    if clusters is None and method_named(trace.method).result is Result.ROOTED_TREE:
        key, clusters = "run.agreement-cut", trace.cut(k=min(classes.nunique(), len(trace.data)))
    if clusters is None or not clusters.index.equals(classes.index):  # variables were clustered
        return None
    counts = cross_table(clusters, classes).sort_index(
        key=lambda labels: labels == 0, kind="stable"
    )
    rows = [
        [words("run.row-cluster" if number else "run.row-noise", number=number), *map(str, row)]
        for number, *row in counts.itertuples(name=None)
    ]
    head = [str(classes.name), *map(str, counts.columns)]
    found, text = Contingency(counts.to_numpy()), Numbers(words, 3, zeros=True).text
    sentences = [
        words(key, rand=text(found.adjusted_rand)),
        words("run.indices", purity=text(found.purity), nmi=text(found.nmi)),
    ]
    if 0 in counts.index:
        sentences.append(words("run.noise-counts"))
    return paragraph_of(*sentences), [head, *rows]
