"""Reading neighbour joining: joins, the numbers stated round them, or a whole tree."""

from copy import deepcopy
from itertools import combinations, pairwise
from typing import Any

from stepper.core.data import is_list
from stepper.homework.form import Answer, Group, OwnClusters, Row
from stepper.homework.notes import Unreadable
from stepper.homework.numerals import Numeral
from stepper.homework.readers.matrices import typed_matrix
from stepper.homework.readers.newick import Clade, newick_file
from stepper.homework.readers.phrases import Statement, statements
from stepper.homework.readers.retelling import Due, Retelling
from stepper.homework.readers.sheet import TypedSheet, is_near, put
from stepper.homework.readers.tokens import Tokens
from stepper.homework.readers.trees import TreeReader
from stepper.homework.readers.wording import MERGING, any_of
from stepper.methods.neighbour_joining.splits import Splits, tree_of_branches
from stepper.methods.neighbour_joining.star import Star

SPELLINGS = {
    "working": any_of(r"total\s(?:tree\s|branch\s)?length tree\slength path check"),
    "sums": r"[rRS]|[uU](?=[(_])|" + any_of("sums? totals? divergen* souč* 行和"),
    "q": "[QM]|q",
    "d": r"[dDδ](?=[(_]|\w\w ?=)|" + any_of("distances?"),
    "branches": r"[ℓlLbv](?=[(_])|"
    + any_of("branch* limbs? edges? lengths? vět[ev]* äst* ga[łl][ąę]* 枝"),
}
JOINING = f"{MERGING}|" + any_of(
    "neighbou?r* pair* pick* choose take cherr* soused* dvojic* nachbar* sąsiad* 连 邻"
)
NAME = r"(?![IQMnr]$)[^\W\d]'?\d{0,3}"


class JoinReader(TreeReader):
    """The task's `star` settles the order of the joins where only a tree is given."""

    def __init__(self, sheet: TypedSheet, star: Star) -> None:
        super().__init__(sheet)
        self.star, self.tables = star, dict[int, Row]()  # the row sums and Q before each join
        self.order: list[Group] = []  # the latest pair or the last three, as written

    def read(self) -> Answer:
        if self.sheet.tree:
            self._whole_tree(self.sheet.tree)
        self.sheet.read_each(self._sentence)
        return self._answer()

    def read_values(self, given: Any) -> Answer:
        """A list of branches, or another library's tree that prints as Newick."""
        is_text = not is_list(given) or str(given).rstrip().endswith(";")
        tree = newick_file(self.labels, str(given)) if is_text else None
        self._whole_tree(tree or tree_of_branches(self.labels, given))
        return self._answer()

    def _answer(self) -> Answer:
        joins = [row | self.tables.get(at, {}) for at, row in enumerate(self.filled()[1:])]
        if len(self.own) > 3 and self.branches_of(list(self.own)):
            raise Unreadable("branch")
        return {"joins": joins, "last": [self.branches_of(list(self.own))]}

    def _sentence(self, tokens: Tokens) -> None:
        sheet = self.sheet
        for left, right, number in typed_matrix(sheet, self.levels[-1], self.named):
            self._state("q" if number.value < 0 else "d", [left, right], number)
        for tree in self.tree_in(tokens):
            self._whole_tree(tree)
        said = list(statements(tokens := sheet.rest(tokens)))
        for own in (own for own in said if own.key in ("sums", "q")):  # of the star before the join
            self._statement(own)
        self._join_in(tokens)
        for own in (own for own in said if own.key != "working" and sheet.rest(own.values)):
            self._statement(own)

    def _nodes(self, tokens: Tokens) -> list[Group]:
        """Brackets are opened unless they are a node, and so are objects that are run together."""
        found: list[Group] = []
        for token in tokens.spelt_out(self.named):
            members = tuple(sorted(token.members)) if token.kind not in "np" else ()
            is_node = self.has(members)
            inner = self._nodes(token.inner) if token.inner else []
            found += [members] if is_node else inner or self.own.holding(members)
        return list(dict.fromkeys(found))

    def _names(self, tokens: Tokens) -> list[str]:
        """The names of nodes that have not been met yet."""
        words = tokens.spelt_out(self.named).flat.only("wcx")
        return [word.text for word in words if word.says(NAME) and not word.groups]

    def _join_in(self, tokens: Tokens) -> None:
        nodes = [node for node in self._nodes(tokens) if node in self.own]
        if nodes[1:] and (tokens.has("[+>]|^[wc]=b") or tokens.says(JOINING)):
            self.order = nodes[:3] if len(self.own) == 3 else nodes[:2]
            if len(self.own) > 3:
                self.join(*nodes[:2])
                self.named |= dict.fromkeys(self._names(tokens)[:1], self.own.newest)
            self.sheet.take(tokens.only("ob"))

    def _statement(self, said: Statement) -> None:
        """`Q(a, b) = -50`, `a - u: 2` or `a 2`; or a list, in the order of the nodes."""
        key, count = said.key, len(said.values.flat.only("n"))
        head = said.subject if self._nodes(said.subject) else said.clause
        nodes, lists = self._nodes(head), {"sums": 1, "q": 2}  # how many nodes each number is of
        order = list(self.own) if key in lists else nodes if len(nodes) == count else self.order
        heads = [*combinations(order, lists.get(key, 1))]
        if heads[1:] and (numbers := self.sheet.numbers(said.values, len(heads))):
            for own, number in zip(heads, numbers, strict=True):
                self._state(key if key in lists else "", [*own], number)
        elif len(nodes) > (key == "q") and count == 1:
            self._state(key, nodes[-1 if key == "sums" else -2 :], self.sheet.number(said.values))
            above = [sum(row["pair"], ()) for row in self.rows if nodes[-1] in row["pair"]]
            for name in self._names(head)[-1:] if above and key not in lists else ():
                self.named[name] = tuple(sorted(above[0]))
        else:
            return
        self.sheet.take(head)

    def _state(self, key: str, nodes: list[Group], number: Numeral) -> None:
        level = self.level_of(*nodes) if nodes[1:] else None
        if key in ("sums", "q"):
            made = [at for at, row in enumerate(self.rows) if {*row["pair"]} == {*nodes}]
            if not (made or self.levels[-1].issuperset(nodes)):
                raise Unreadable("branch")
            table = self.tables.setdefault((*made, len(self.rows))[0], {}).setdefault(key, {})
            put(table, (0, *sorted(node[0] for node in nodes))[-2:], number)
        elif level:
            self.add_cell(nodes[0], nodes[1], number)
        elif level is None:
            put(self.branches, min(nodes, key=len), number)
            ends = [node for node in self.own if node in self.branches]
            if len(ends) == 2 < len(self.own) - 1:  # two branches to a new node are a join
                self.sheet.guess("pair")
                self.join(*ends)
        elif not is_near(number, self.star.d[0][nodes[0][0], nodes[1][0]]):
            raise Unreadable("meaning", text=number.text)

    def _whole_tree(self, tree: Clade) -> None:
        """It must have the joins that are written above it, and it supplies the others."""
        splits, star = Splits(tree), self.star
        for left, right in (row["pair"] for row in self.rows):
            if not splits.allows(left + right):
                raise Unreadable("other-tree")
            star = star.joined(left[0], right[0])
        for a, b in splits.joins(star):
            self.join(self.own.of[a], self.own.of[b])
        for node in set().union(*self.levels):
            if length := splits.length(node):
                put(self.branches, node, length)


def retold_joins(text: Retelling, solution: Answer) -> Answer:
    """A leaf must be named with its branch, and next to the leaf that it is joined with."""
    told, own, branches = deepcopy(solution), OwnClusters(len(text.everyone)), []
    named = Tokens(text.lists).flat.only("o").members
    for row in (*told.get("joins", []), *told["last"]):
        branches += [(own.of[cell[1]], row["branches"], cell) for cell in row["branches"]]
        own.join(row.get("pair", []))
        if len(own.newest) == 2 and {*own.newest} not in map(set, pairwise(named)):
            raise Unreadable("pair")
    dues = []
    for place, (side, table, cell) in enumerate(branches):
        beyond = tuple(row for row in text.everyone if row not in side)
        about = min(side, beyond, key=len) if len(side) != len(beyond) else text.everyone
        dues.append([Due(place, table[cell], about, () if side[1:] else side)])
    lengths = text.told(dues)
    if len({said.token.id for said in lengths.values()}) < len(branches):  # each has its own
        raise Unreadable("branch")
    for place, (_, table, cell) in enumerate(branches):
        table[cell] = lengths[place].number
    return told
