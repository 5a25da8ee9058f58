"""A tree that grows as its sheet is read: its joins, with the cells and branches round them."""

from collections.abc import Iterator

from stepper.homework.form import Group, OwnClusters, Row
from stepper.homework.notes import Unreadable
from stepper.homework.numerals import Numeral
from stepper.homework.readers.matrices import typed_matrix
from stepper.homework.readers.newick import Clade, newick_tree
from stepper.homework.readers.phrases import statements
from stepper.homework.readers.sheet import TypedSheet, put
from stepper.homework.readers.tokens import Tokens

COUNTER = r"^w?o(?=:.*[ob].*[obn])|^[on](?=;?[ob][-,;+]?[ob][,;:]?[on]$)"  # or it is a label


class TreeReader:
    """A node is the objects below it. It has one branch, which leads to where it is joined."""

    def __init__(self, sheet: TypedSheet) -> None:
        self.sheet, self.labels, self.own = sheet, sheet.labels, OwnClusters(len(sheet.labels))
        self.rows: list[Row] = []  # one for each join
        self.levels = [set(self.own)]  # the nodes that are free before each join, and at the end
        self.named: dict[str, Group] = {}
        self.cells: dict[frozenset[Group], Numeral] = {}
        self.branches: dict[Group, Numeral] = {}

    def join(self, left: Group, right: Group) -> None:
        if len(self.own.holding(left + right)) < 2:
            raise Unreadable("merged-already")
        self.rows.append({"pair": [left, right]})
        self.own.join([left, right])
        self.levels.append(set(self.own))
        self.named.setdefault(f"K{len(self.rows)}", self.own.newest)  # as in the frames

    def level_of(self, *nodes: Group) -> int | None:
        """The first matrix that has these nodes."""
        return next((i for i, own in enumerate(self.levels) if own.issuperset(nodes)), None)

    def has(self, *nodes: Group) -> bool:
        return self.level_of(*nodes) is not None

    def read_matrix(self, *levels: set[Group]) -> None:
        size = len(self.sheet.sentences[self.sheet.place][1].groups)  # of its header, if it has one
        fitting = (own for own in levels if len(own) - size in (0, 1) or own is levels[0])
        for cell in (x for own in fitting for x in typed_matrix(self.sheet, own, self.named)):
            self.add_cell(*cell)

    def add_cell(self, left: Group, right: Group, number: Numeral) -> None:
        if left == right or not self.has(left, right):
            raise Unreadable("no-such-cell", cell=f"d({self.labels.show_all([left, right])})")
        put(self.cells, frozenset([left, right]), number)

    def tree_in(self, tokens: Tokens) -> Iterator[Clade]:
        for token in tokens.only("bp"):
            if token.text[0] == "(" and (tree := newick_tree(self.labels, token.text)):
                self.sheet.take([token])
                yield tree

    def filled(self) -> list[Row]:
        """A row for the start, and the joins, each with its new cells and its two branches."""
        rows = [Row(), *self.rows]
        for sides, number in self.cells.items():
            level = self.level_of(*sides) or 0
            a, b = sorted(sides, key=lambda side: (side in self.levels[max(level - 1, 0)], side))
            rows[level].setdefault("matrix", {})[a[0], b[0]] = number
        for row in self.rows:
            row |= self.branches_of(row["pair"])
        return rows

    def branches_of(self, nodes: list[Group]) -> Row:
        found = {(0, node[0]): self.branches[node] for node in nodes if node in self.branches}
        return {"branches": found} if found else {}


def steps_in(sheet: TypedSheet, tokens: Tokens, step: int) -> Iterator[tuple[Tokens, Tokens]]:
    """Each step of a sentence: its words and groups, and its height if it has one."""
    for stranger in tokens.find(r"\+[nc]|[nc](?=\+)"):
        raise Unreadable("label", text=stranger[-1].text[:40])
    for run in tokens.runs(COUNTER):
        if tokens[run][-1].text == str(step):
            sheet.take(tokens[run])
            tokens = tokens[run.stop :]
    if tokens.has(r"^[^np]*(?:b|o[^np]*o)[^np+|]*[ob]$"):  # a height may look like a label
        is_height = tokens[-1:].flat.as_numbers().shape == "n" and tokens[-1].text[0] != "{"
        tokens = tokens[:-1] + (tokens[-1:].flat.as_numbers() if is_height else tokens[-1:])
    elif tokens.has("^o:[^np]*$") and tokens[0].text != str(step):
        tokens = tokens[:1].as_numbers() + tokens[1:]
    said = [own for own in statements(tokens) if (own.head + own.after).has("[ob]")]
    yield from [(x.head + x.after, x.values) for x in said] or [(tokens, Tokens())]
