"""Reading neighbour joining: joins, the numbers stated round them, or a whole tree."""

from contextlib import suppress
from itertools import chain, combinations
from typing import Any

from stepper.core.data import is_list
from stepper.homework.form import Answer, Group, Row
from stepper.homework.notes import Unreadable
from stepper.homework.numerals import Numeral
from stepper.homework.readers.matrices import cells_in, typed_matrix
from stepper.homework.readers.newick import Clade, newick_file
from stepper.homework.readers.sheet import TypedSheet, is_near, put
from stepper.homework.readers.statements import Statement, labelled, statements
from stepper.homework.readers.tokens import Token, Tokens
from stepper.homework.readers.trees import BRANCH, TreeReader
from stepper.homework.readers.values import Between
from stepper.homework.readers.wording import MERGING, any_of
from stepper.methods.neighbour_joining.splits import Splits, tree_of_branches
from stepper.methods.neighbour_joining.star import Star

SPELLINGS = {
    "working": any_of(r"total\s(?:tree\s|branch\s)?length tree\slength path check"),
    "sums": r"[rRS]|[uU](?=[(_])|" + any_of("sums? totals? divergen* souč* 行和"),
    "q": "[QM]|q",
    "d": r"[dDδ](?=[(_]|\w\w ?=)|" + any_of("distances?"),
    "branches": rf"[ℓlLbv](?=[(_])|{BRANCH}|internal|inner",
}
JOINING = f"{MERGING}|" + any_of(
    "neighbou?r* pair* pick* choose take cherr* soused* dvojic* nachbar* sąsiad* 连 邻"
)
THAT_NODE = any_of("their this that")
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
        self._edge_list()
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

    def _edge_list(self) -> None:
        """All the branches in any order, each by its two ends, as in `A - u: 2`."""
        lines = (tokens for _, tokens in self.sheet.sentences if not tokens.says(JOINING))
        runs = [run for line in lines for run in line.find("[owc][-,>][owc][:=;]?n")]
        if len(runs) == 2 * len(self.labels) - 3:
            ends = [
                [self.labels.show(x.members) if x.members else x.text for x in run] for run in runs
            ]
            with suppress(Unreadable):
                self._whole_tree(tree_of_branches(self.labels, [[x[0], x[2], x[-1]] for x in ends]))
                self.sheet.take(sum(runs, Tokens()), numbers=True)

    def _nodes(self, tokens: Tokens) -> list[Group]:
        """Brackets are opened unless they are a node, and so are objects that are run together."""
        found: list[Group] = []
        for token in tokens.spelt_out(self.named):
            members = tuple(sorted(token.members))
            is_node = self.level_of(members) is not None
            found += [members] if is_node else self._nodes(token.inner) or self.own.holding(members)
        return list(dict.fromkeys(found))

    def _inner(self, group: Group) -> Group:
        """The node whose branch has these objects on one side."""
        beyond = tuple(row for row in range(len(self.labels)) if row not in group)
        return beyond if beyond in self.own else group

    def _names(self, tokens: Tokens) -> list[str]:
        """The names of nodes that have not been met yet."""
        words = (token for token in tokens.spelt_out(self.named).flat.only("wc") if not token.key)
        return [word.text for word in words if word.says(NAME)]

    def _sentence(self, tokens: Tokens) -> None:
        sheet = self.sheet
        for left, right, number in typed_matrix(sheet, self.levels[-1], self.named):
            self._state("q" if number.value < 0 else "d", [left, right], number)
        for tree in self.tree_in(tokens):
            self._whole_tree(tree)
        opened = (
            [Token(",", ","), *t.inner] if t.inner.has("[:o]n") else [t] for t in sheet.rest(tokens)
        )
        tokens = Tokens(chain(*opened))
        said = [
            own._replace(key="") if own.key == "q" and _is_length(own) else own
            for own in statements(sheet, tokens, headings=True)
        ]
        for own in (own for own in said if own.key in ("sums", "q")):  # of the star before the join
            self._statement(own)
        self._join_in(tokens, said)
        if tokens.says("(?i)distances?|from") and not tokens.has("[=>+-]"):  # "U is 5 from C"
            for left, right, number in cells_in(sheet, tokens.spelt_out(self.named)):
                self._state("d", [left, right], number)
        start = next((at for at, token in enumerate(tokens) if token.key == "branches"), None)
        if start is not None and (tail := tokens[start:].spelt_out(self.named)).has("^w+:?nw+[ob]"):
            for group, pair in labelled(tail)[1]:  # "1 to D and 6 to E"
                sheet.guess("branch")
                self._state("", [self._inner(group)], sheet.number(pair[1:]))
                sheet.take(pair)
        for own in (own for own in said if own.key != "working" and sheet.rest(own.values)):
            self._statement(own)

    def _join_in(self, tokens: Tokens, said: list[Statement]) -> None:
        """Make the join that a sentence names, or two, as in "A joins B, and C joins D"."""
        prose = tokens.without(run for run in tokens.runs("w[bo](?==)") if tokens[run.start].key)
        prose = prose[: prose.index(said[0].values[0])] if said and said[0].values[1:] else prose
        ways = (self._nodes(own) for own in (prose.only("obwc"), prose, tokens))
        free = ([node for node in own if node in self.own] for own in ways)
        nodes = next((own for own in free if own[1:]), [])
        if self.rows and prose.says(THAT_NODE) and len(named := self._nodes(prose)) == 1:
            self.sheet.guess("pair")
            nodes = list(dict.fromkeys([self.own.newest, *named]))
        if nodes[1:] and (prose.has("[+>]|^[wc]=b") or prose.says(JOINING)):
            self.order = nodes[:3] if len(self.own) == 3 else nodes[:2]
            self.sheet.heading = "branches"
            if len(self.own) == 3 or len(nodes) == 3:
                return
            if len(nodes) % 2:  # "with C in the middle"
                self.sheet.guess("pair")
            for left, right in zip(nodes[::2], nodes[1::2], strict=False):
                if len(self.own) > 3:
                    self.join(left, right)
            self.sheet.take(prose.only("ob"))
        elif not (self.rows and prose.says("(?i)call.*|name.*")):
            return
        self.named |= dict.fromkeys(
            (self._names(prose.only("wc")) or self._names(tokens.only("c")))[-1:], self.own.newest
        )

    def _statement(self, said: Statement) -> None:
        """`Q(a, b) = -50`, `a - u: 2` or `a 2`; or a list, in the order of the nodes."""
        key, count, star = said.key, len(said.values.flat.only("n")), list(self.own)
        head = said.subject if self._nodes(said.subject) else said.before
        head = head.marked(";", JOINING).find("[^,;:]*:?$")[0] if len(said.values) == 1 else head
        nodes = self._nodes(head if head.has("-") else head.only("obwcn")) or self._nodes(head)
        order = nodes if len(nodes) == count and len(self.own) == 3 else self.order
        lists = {"sums": 1, "q": 2}  # how many nodes each number is of
        heads = [*combinations(star if key in lists else order, lists.get(key, 1))]
        free = [node for node in (*self.order, self.own.newest) if node not in self.branches]
        if heads[1:] and (numbers := self.sheet.numbers(said.values, len(heads))):
            for own, number in zip(heads, numbers, strict=True):
                self._state(key if key in lists else "", [*own], number)
        elif len(nodes) > (key == "q") and count == 1:
            self._state(key, nodes[-1 if key == "sums" else -2 :], self.sheet.number(said.values))
            above = [sum(row["pair"], ()) for row in self.rows if nodes[-1] in row["pair"]]
            for name in self._names(head)[-1:] if above and key not in lists else ():
                self.named[name] = tuple(sorted(above[0]))
        elif key == "branches" and self.rows and free:  # the one branch that has no length yet
            self.sheet.guess("branch")
            self._state(key, free[:1], self.sheet.number(said.values))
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
            self.add_cell(Between(nodes[0], nodes[1], number))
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


def _is_length(said: Statement) -> bool:
    """Q is negative, so a positive number that only follows it is something else."""
    return not (said.subject or said.values[0].text.startswith("-"))
