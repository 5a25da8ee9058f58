"""Reading a divisive tree: the two parts of each split, and its height."""

from stepper.homework.form import Answer, OwnClusters, Row
from stepper.homework.notes import Unreadable
from stepper.homework.readers.phrases import with_lists
from stepper.homework.readers.retelling import Due, Retelling
from stepper.homework.readers.sheet import TypedSheet
from stepper.homework.readers.tokens import Tokens
from stepper.homework.readers.trees import steps_in


def read_splits(sheet: TypedSheet) -> Answer:
    clusters, rows = OwnClusters(len(sheet.labels), "together"), list[Row]()

    def read(tokens: Tokens) -> None:
        for step, height in steps_in(sheet, tokens, len(rows) + 1):
            ways = (dict.fromkeys(own.groups) for own in (with_lists(step), step))
            pairs = [new for own in ways if len(new := [x for x in own if x not in clusters]) == 2]
            fitting = [pair for pair in pairs if tuple(sorted(sum(pair, ()))) in clusters]
            if parts := next(iter(fitting or (pairs if step.has(r"\|") else [])), None):
                rows.append({"parts": parts} | ({"height": sheet.number(height)} if height else {}))
                clusters.split(parts)
                sheet.take(step.only("ob"))
            if (parts and not height and step.has("w")) or (height and not parts):
                sheet.guess("pair")

    sheet.read_each(read)
    if any(len(sum(row["parts"], ())) == len(sheet.labels) for row in rows[1:]):
        sheet.guess("pair")  # the tree may be written from its leaves up
    return {"splits": rows}


def retold_splits(text: Retelling, solution: Answer) -> Answer:
    """Each split must name one of its parts, unless it parts the last two objects of a cluster."""
    rows = []
    for parts, height in (row.values() for row in solution["splits"]):
        said = text.told([[Due(0, height, whole := sum(parts, ()))]])[0]
        named = {*said.around, *said.statement.clause.flat.groups}
        pair = {*said.statement.objects.groups} - {tuple(sorted(whole))}
        is_half_right = len(pair) == 2 and len(pair & {*parts}) == 1
        if is_half_right or (whole[2:] and named.isdisjoint(parts)):
            raise Unreadable("pair")
        rows.append({"parts": parts, "height": said.number})
    if any(said.statement.clause.has(r"[|/]") for said in text.rest):
        raise Unreadable("pair")
    return {"splits": rows}
