"""What the two model-based lessons share: the context line, the tables and their places."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from stepper.core.trace import Lazy, Trace
from stepper.language.maths import plain
from stepper.lessons.context import context
from stepper.lessons.gaussians.arithmetic import GaussianArithmetic, ParameterRow
from stepper.lessons.objects import ALL_NAMED
from stepper.measures.gaussians import Sample
from stepper.scene.panels import MOST_KEYED, Cell, Explain, Label, Role, Table, Working
from stepper.scene.scene import FIT, Layout, beside, stacked, type_size

SHORT_TABLE = 7  # objects
ROOMY = 3  # so many columns leave room for two variables
ACROSS = 560  # characters in a row of the objects' table, times their type size


def model_context(say: GaussianArithmetic, trace: Trace[Any], method: str, *more: str) -> str:
    model = say.sample.model
    name = model.name if say.sample.d > 1 else "equal" if model.pooled else "unequal"
    return context(
        say.words, trace, say.words(method), say.words(f"model.covariance.{name}"), *more
    )


def object_table(
    say: GaussianArithmetic,
    caption: str,
    columns: Sequence[Label],
    cell: Callable[[int, int], Cell | None],
    explain: Explain,
    rows: Sequence[int],
    column: int = 0,
    read: bool = False,
) -> Table:
    """A row for each object, led by its values if there is room. The first can be `read`."""
    data, cell = say.sample.data, cache(cell)
    lead = _values_shown(say, len(columns), cell)
    name = say.name if len(data) <= MOST_KEYED else say.naming.keyed

    def with_value(row: int, at: int) -> Cell | None:
        if at >= lead:
            return cell(row, at - lead)
        role: Role = "read" if read and row in rows and not at else "plain"
        return Cell(say.places[at](data.values[row, at]), role)

    return Table(
        "matrix",
        caption,
        Lazy(len(data), lambda row: Label(name(row))),
        [*(Label(name, "muted") for name in say.naming.variables[:lead]), *columns],
        with_value,
        lambda row, at: (
            explain(row, at - lead) if at >= lead else Working(say.words("model.datum"))
        ),
        rows,
        [column + lead],
    )


def _values_shown(
    say: GaussianArithmetic, columns: int, cell: Callable[[int, int], Cell | None]
) -> int:
    """How many variables fit in front of the other columns."""
    data = say.sample.data
    if say.sample.d == 1 or len(data) > ALL_NAMED:
        return 1 if say.sample.d == 1 else 2 if columns <= ROOMY else 0
    rows = range(len(data))
    results = [[plain(c.value) for row in rows if (c := cell(row, at))] for at in range(columns)]
    values = [
        [say.naming.variables[a], *map(say.places[a].text, data.values[:, a])] for a in (0, 1)
    ]
    widths = [max(map(len, texts), default=0) + 1.3 for texts in (*values, *results)]
    spare = ACROSS / type_size(len(data)) - sum(widths[2:])
    return 2 if spare >= sum(widths[:2]) else 1 if spare >= widths[0] else 0


def parameter_table(
    say: GaussianArithmetic,
    quantities: Sequence[ParameterRow],
    k: int,
    cell: Callable[[ParameterRow, int], Cell],
    explain: Callable[[ParameterRow, int], Working],
    focus: tuple[ParameterRow, int],
) -> Table:
    """A column for each cluster."""
    return Table(
        "parameters",
        say.words("model.parameters"),
        Lazy(len(quantities), lambda row: Label(plain(say.symbol(quantities[row])))),
        [say.head(j) for j in range(k)],
        lambda row, j: cell(quantities[row], j),
        lambda row, j: explain(quantities[row], j),
        [quantities.index(focus[0]), 1],  # the first mean goes into the example
        [focus[1]],
    )


def in_brief(table: Table, d: int) -> Table:
    """For a text summary: with many variables, the rows down to the means."""
    rows = table.rows if d <= 2 else table.rows[: d + 1]
    return replace(table, caption="", rows=rows, focus_rows=())


def model_layout(
    sample: Sample,
    objects: Table,
    parameters: Table,
    working: Working,
    plot: Layout,
    record: Layout,
) -> Layout:
    """`record` holds the log-likelihoods so far."""
    if sample.n > ALL_NAMED:  # the picture matters most
        above = beside((objects, 6), (plot, 6))
        return stacked((above, 5.6), (beside((working, 5.6), (parameters, 4), (record, 2.4)), 4.4))
    own = FIT if len(parameters.columns) <= 2 else 4.6
    if sample.n > SHORT_TABLE:  # the objects' table runs down beside the arithmetic
        left: Layout = stacked((objects, 7.2), (record, 2.8))
        below: Layout = working
        if isinstance(record, Table):  # it needs more height than a chart
            left, below = objects, beside((working, 6.2), (record, 1.8))
        right = stacked((beside((parameters, own), (plot, 4)), 1), (below, FIT))
        return beside((left, 4.2 if below is working else 3.5), (right, 7.8))
    if sample.d == 1:
        below = beside((working, 6.5), (parameters, 3.2), (record, 2.3))
        return stacked((beside((objects, 5.5), (plot, 6.5)), 1), (below, FIT))
    # The formulas of several variables are long, and get most of the width.
    above = beside((objects, 4.1), (parameters, own), (plot, 4))
    return stacked((above, 1), (beside((working, 9.5), (record, 2.5)), FIT))
