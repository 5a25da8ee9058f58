"""Reading k-medoids: the medoids and their cost after each change, and the clusters."""

import re
from itertools import pairwise

from stepper.homework.form import Answer, Group, Row
from stepper.homework.notes import Unreadable
from stepper.homework.readers.partitions import PartitionReader
from stepper.homework.readers.phrases import statements, with_lists
from stepper.homework.readers.retelling import Retelling
from stepper.homework.readers.sheet import TypedSheet, put
from stepper.homework.readers.tokens import Tokens
from stepper.homework.readers.wording import CRITERION, MASK, any_of

SPELLINGS = {
    "is_medoid": any_of(r"medoid* M\d? represent* build start* initial* 中心点"),
    "cost": f"{CRITERION}|{any_of('cena kosten koszt error TD 代价')}",
}
CALLED_MEDOID = "k[w=:]{0,2}b|b[,(]?[w=]{0,3}k(?![=:]?b)|b(?=:b)"
STARRED = rf"(?m)(?<![*\w])(\*\*)?({MASK}|\w+)(?(1)\*\*|\*)(?=[,;}})]| +[^\W\d]|\s*$)"


def read_rounds(sheet: TypedSheet, k: int) -> Answer:
    rounds, reader = list[Row](), PartitionReader(sheet, k)

    def read(tokens: Tokens) -> None:
        first = with_lists(tokens).only("b")[:1]
        if says_so := len(first.members) == k and with_lists(tokens).has("k|^b[:=]n$"):
            rounds.append({"medoids": [(row,) for row in sorted(first.members)]})
            sheet.take(first)
        reader.add(groups := reader.clusters_in(sheet.rest(tokens)).groups)
        for said in statements(with_lists(tokens)) if rounds and len(groups) != 1 else ():
            if said.key == "cost" or (says_so and said.before.has("b[:=]$")):
                put(rounds[-1], "cost", sheet.number(said.values))

    sheet.read_each(read)
    starred = _starred(sheet)
    if len(starred) == k and not (rounds and rounds[-1]["medoids"] == starred):
        if rounds:  # a cost below the stars went to the round above them
            sheet.guess("one-each")
        rounds.append({"medoids": starred})
    for row, result in zip(rounds[-1:], reader.rows, strict=False):
        if any(sum(x in own for (x,) in row["medoids"]) > 1 for own in result["clusters"]):
            sheet.guess("partition")  # these medoids may be only the start
    costs = [row["cost"].value for row in rounds if "cost" in row]
    if costs[1:] and costs[-1] > min(costs):  # a swap that was only tried
        sheet.guess("one-each")
    if reader.rows[1:] or any(sheet.rest(x).has("[ob]|k[:=]?n") for _, x in sheet.sentences):
        raise Unreadable("partition")  # a swap, or the clusters of several rounds
    return {"rounds": rounds, "result": reader.rows}


def _starred(sheet: TypedSheet) -> list[Group]:
    """The medoids in `{A, B*, C}`, or in bold."""
    marked = re.findall(STARRED, sheet.labels.masked(sheet.text))
    return sorted({(row,) for _, name in marked for row in sheet.labels.tokens(name).members})


def retold_rounds(text: Retelling, solution: Answer, earlier: list[Group]) -> Answer:
    """The objects that head the clusters, or are called medoids last, must be the right ones."""
    rounds, clusters = solution["rounds"], solution["result"][0]["clusters"]
    medoids = sum(rounds[-1]["medoids"], ())
    listed = [tuple(sorted(own.members)) for own in text.lists]
    together = [{*pair} for pair in pairwise(listed)]

    def as_listed(cluster: Group) -> Group:
        """It may be listed without its medoid, if that stands next to it."""
        rest = tuple(row for row in cluster if row not in medoids)
        is_split = {rest, tuple({*cluster} - {*rest})} in together
        return rest if is_split and cluster not in listed else cluster

    text.clusters([*map(as_listed, clusters)], earlier)
    tokens = [with_lists(own) for own in text.sentences]
    named = [run.groups[0] for own in tokens for run in own.find(CALLED_MEDOID) if run.groups]
    headed = [run for own in tokens for run in own.find("b:b") if len(run[0].members) == 1]
    headed = headed[-len(clusters) :]
    if not all(any({*run.only("b").members} <= {*own} for own in clusters) for run in headed):
        raise Unreadable("partition")
    named = [own for own in named if own not in clusters][-1:] + [run[0].members for run in headed]
    if any(own.has("k[:=]?n") for own in text.sentences):  # medoids that are given by value
        raise Unreadable("one-each")
    lone = {row for own in text.lists if len(own.members) <= len(medoids) for row in own.members}
    if not {*medoids}.issuperset(sum(named, ())) or (lone and not lone >= {*medoids}):
        raise Unreadable("one-each")
    costs = [text.total(row["cost"]) for row in rounds[:-1]]
    costs += [text.total(rounds[-1]["cost"], "cost")] if text.said else []
    return solution | {"rounds": [row | {"cost": x} for row, x in zip(rounds, costs, strict=False)]}
