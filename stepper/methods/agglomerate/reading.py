"""Reading a merging tree: its merges, and any matrices and cuts written between them."""

import re
from collections.abc import Mapping
from functools import partial
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from stepper.homework.form import Answer, Group, Row
from stepper.homework.notes import Unreadable
from stepper.homework.numerals import Numeral, numeral
from stepper.homework.readers import values
from stepper.homework.readers.labels import misplaced
from stepper.homework.readers.matrices import cells_in, named_cells, typed_matrix
from stepper.homework.readers.newick import Clade
from stepper.homework.readers.prose import RightStep, told_heights
from stepper.homework.readers.sheet import TypedSheet, agree, is_near, put
from stepper.homework.readers.statements import Statement, statements
from stepper.homework.readers.steps import Parsing, best_parsing, steps_apart
from stepper.homework.readers.tokens import Tokens
from stepper.homework.readers.trees import BRANCH, TreeReader
from stepper.homework.readers.wording import AND, DISTANCE, HEDGE, HEIGHT, MERGING, any_of
from stepper.methods.agglomerate.trace import Tree

SPELLINGS = {"d": DISTANCE, "branch": rf"[ℓlLδ](?=\()|{BRANCH}"}
CUTTING = any_of("cut* řez* schnit* cięc* 切 剪")
THESE = any_of("these those both")
ALL = any_of("all every* whole one rest remain* root vše* alle* wszyst* 所有 全部")
NAMING = r"(?:cluster|call it|→) ([A-Z][a-z]+)\b"


class ToldMerge(NamedTuple):
    kind: str  # "pair" of clusters, "unions" that are each made of several, or "" for no merge
    clusters: list[Group]


class MergeReader(TreeReader):
    """With `choosy`, a pair that the `right` tree does not merge next is only a distance."""

    def __init__(self, sheet: TypedSheet, right: Tree, choosy: bool = False):
        super().__init__(sheet)
        self.right, self.choosy, self.cuts = right, choosy, list[Row]()
        self.trees = [sheet.tree] if sheet.tree else []
        self.listed: list[Numeral] = []  # all the heights, where they stand apart from the merges

    def read(self, backwards: bool = False) -> Answer:
        self.sheet.read_each(self._sentence, backwards)
        self._imply(tuple(range(len(self.labels))))
        for tree in self.trees:
            self._whole_tree(tree)
        for row, height in zip(self.rows, self.listed, strict=False):
            put(row, "height", height)
        return self._answer()

    def read_prose(self, solution: Answer) -> Answer:
        """The right merges, if the text tells them, with its own heights and matrices."""
        sheet, steps = self.sheet, []
        for at, row in enumerate(solution["merges"]):
            self.join(*row["pair"])
            self.rows[-1]["height"] = numeral(height := self.right.heights[at])  # to judge a cut by
            members = {*self.own.newest}
            names, working = partial(self._names, at), partial(self._distances, at)
            steps.append(RightStep(at + 1, members, height, MERGING, names, working))

        def read_working(tokens: Tokens) -> None:
            levels = (own for own in self.levels if len(own) - len(tokens.groups) in (0, 1))
            cells = [cell for own in levels for cell in typed_matrix(sheet, own)]
            for cell in cells or named_cells(sheet, tokens):
                self.add_cell(cell)
            groups = tokens.only("b").groups
            is_cut = groups[1:] and not (tokens.has("n") or misplaced(groups, len(self.labels)))
            if (is_cut or tokens.says(CUTTING)) and not tokens.says(MERGING):
                self._cut(groups, tokens)
                sheet.take(tokens.only("bn"), numbers=True)

        sheet.read_each(read_working)
        for row, height in zip(self.rows, told_heights(sheet, steps), strict=True):
            row["height"] = height
        return self._answer()

    def _names(self, at: int, tokens: Tokens) -> bool:
        """Whether these are the objects of this merge. A cluster may go unnamed if it is plain."""
        pair, others = self.rows[at]["pair"], self.levels[at] & self.levels[at + 1]
        (union,) = self.levels[at + 1] - others
        groups = Tokens(t for t in tokens if not t.doubtful or {*t.members} <= {*union}).groups
        groups = [group for group in groups if not (union in groups and group in others)]
        rows = {*sum(groups, ())}
        if not rows <= {*union} or any(self.level_of(group) is None for group in groups):
            return False
        unnamed = [side for side in pair if rows.isdisjoint(side)]
        is_plain = all(len(own) == 1 for own in others) and all(own[1:] for own in unnamed)
        is_plain = is_plain or (not others and (bool(rows) or tokens.says(ALL)))
        is_whole = tuple(sorted(rows)) in ((), *pair) and not tokens.has(r"[obc]\+[obc]")
        return not unnamed or (is_whole and is_plain)

    def _distances(self, at: int, rows: set[int]) -> list[float]:
        """Between these objects' clusters, round this merge. One alone is measured to a union."""
        tree = self.right
        found = [tree.distance(*rows)] if len(rows) == 2 else [] if rows else [*tree.heights]
        for step in (at, at + 1):
            nodes = tree.nodes_after(step)
            named = [node for node in nodes if rows.intersection(tree.members_of(node))]
            others = named if named[1:] else [node for node in nodes if node >= len(self.labels)]
            found += [tree.distance(a, b) for a in named for b in others if a != b]
        return found

    def _answer(self) -> Answer:
        rows = self.filled()
        for before, row in zip(rows, self.rows, strict=False):
            if [*before.get("matrix", {}).values()] == [row.get("height")]:
                del before["matrix"]  # it was the height, and no matrix
        start = [{"distances": rows[0]["matrix"]}] if rows[0] else []
        return {"start": start, "merges": self.rows, "cuts": self.cuts} if self.rows else {}

    def _merge(self, left: Group, right: Group, height: Numeral | None, *reasons: Numeral) -> None:
        """A member may stand for its cluster, and the height may have been given as a cell."""
        pair = [self.own.of[side[0]] if len(side) == 1 else side for side in (left, right)]
        cells = (
            self.cells.get(frozenset(pair)),
            self.cells.get(frozenset((left, right))),
            *reasons,
        )
        if not height and (cell := next(filter(None, cells), None)):
            height = numeral(f"{cell.value / 2:.10g}") if self.right.halved else cell
        self.join(*pair)
        self.rows[-1] |= {"height": height} if height else {}

    def _merge_all(self, union: Group, height: Numeral | None) -> None:
        """Of several clusters that one line merges, the closest go first."""
        while len(parts := self.own.holding(union)) > 1:
            self._merge(*min(combinations(parts, 2), key=self._apart), height)

    def _apart(self, pair: tuple[Group, Group]) -> float:
        return float(self.right.source.block(*map(list, pair)).min())

    def _imply(self, group: Group) -> None:
        """A cluster that is used was made, at the distance that was written for its halves."""
        parts = self.own.holding(group)
        if frozenset(parts) in self.cells and len(group) == len(sum(parts, ())):
            self._merge(parts[0], parts[1], None)

    def add_cell(self, cell: values.Between) -> None:
        self._imply(cell.left)
        self._imply(cell.right)
        super().add_cell(cell)

    def _sentence(self, tokens: Tokens) -> None:
        sheet, heads = self.sheet, tokens.spelt_out(self.named).groups
        for head in [] if misplaced(heads, len(self.labels)) else heads:
            self._imply(head)
        self.trees += self.tree_in(tokens) if len(self.own) in (1, len(self.labels)) else ()
        for run in tokens.marked("&", AND).find("(?:^[w,&]*|(?<=b)w)w[:=]?n(?:,?&?n)+$"):
            self.listed = self.listed or sheet.numbers(run, len(self.labels) - 1)
        said = statements(sheet, tokens.spelt_out(self.named), True) if self.right.halved else ()
        branches = [own for own in said if own.key == "branch"]
        sheet.take((x for own in branches for x in own.subject + own.values), numbers=True)
        cells = typed_matrix(sheet, self.levels[-1], self.named)
        cells += cells_in(sheet, sheet.rest(tokens).spelt_out(self.named), self.own.newest)
        for cell in cells:  # one may be of a cluster that this sentence goes on to make
            if self.level_of(*cell[:2]) is not None or not tokens.has("w.*[+>]"):
                self.add_cell(cell)
        for piece in steps_apart(sheet, sheet.rest(tokens)):
            self._step(piece.spelt_out(self.named), cells)
        for cell in cells:
            self.add_cell(cell)
        for own in branches:
            self._branches(own)

    def _branches(self, said: Statement) -> None:
        """`ℓ(a) = 2`, `δ(a, u) = 2`, `branch a 2`, or the lengths of the latest merge."""
        nodes = (said.subject[0].inner if said.subject.has("^b") else said.head[-1:]).groups[:1]
        nodes = nodes or (self.rows[-1]["pair"] if self.rows else [])
        for node, length in zip(nodes, self.sheet.numbers(said.values, 1, 2) * 2, strict=False):
            put(self.branches, node, length)
        self.sheet.take(said.head[-1:])

    def _step(self, tokens: Tokens, cells: list[values.Between]) -> None:
        sheet, before = self.sheet, self.own.newest
        (rest, said), step = best_parsing(sheet, tokens, len(self.rows) + 1, self._fit)
        height, groups = numeral(said[0].text) if said else None, [*dict.fromkeys(rest.groups)]
        if said and not height:
            sheet.guess("number", text=said[0].text[:40])
        if len(self.own) == 1 and not tokens.has(r"\+") and (tokens.says(CUTTING) or not height):
            self._cut(groups, tokens)
        elif not self._is_read(tokens, step, groups, height, cells):
            rest, said = rest.only("ob") if step.clusters[2:] else Tokens(), Tokens()
        sheet.take(said + [token for token in rest if token.members], numbers=True)
        names = [
            run[0].text for run in tokens.find("(?<=>)c|(?!^cw)c(?!=n)") if run[0].text[0].isalpha()
        ]
        names = names or re.findall(NAMING, " ".join(t.text for t in tokens if t.kind != "o"))
        if len(names) == 1 and (self.own.newest != before or step.clusters in ([before], [])):
            spellings = [names[0], names[0].lower(), names[0].title()] if names[0][3:] else names
            self.named |= dict.fromkeys(spellings, self.own.newest)
        elif names and self.own.newest != before:
            sheet.guess("label", text=names[0])

    def _is_read(
        self,
        tokens: Tokens,
        step: ToldMerge,
        groups: list[Group],
        height: Numeral | None,
        cells: list[values.Between],
    ) -> bool:
        """Make the merges that a part of a sentence tells, if it tells any."""
        says_so, union = tokens.has("[+>]") or tokens.says(MERGING), {*sum(step.clusters, ())}
        is_literal = len(groups) != 2 or {*groups} <= self.levels[-1]
        inside = [cell for cell in cells if self.own.holding(cell.left + cell.right)[1:]]
        made = next((row for row in self.rows if {*row["pair"]} == {*groups}), None)
        if made and height and (says_so or not self.choosy):  # it is said again
            put(made, "height", height)
        if made:
            return not height or agree(made.setdefault("height", height), height)
        if (
            self.choosy
            and step.kind
            and not (self._next(union) == union and (says_so or is_literal))
        ):
            if height and len(groups) == 2 and self.level_of(*groups) is not None and not says_so:
                self.add_cell(values.Between(groups[0], groups[1], height))
                return True
            if not (says_so and groups[1:] and not tokens.says(HEDGE)):
                return False
        is_clear = says_so or cells or (height and (is_literal or not tokens.has("w")))
        if step.kind and (
            not is_clear or (groups[2:] and tokens.has("^[^+]*w[^+]*$") and step.kind != "pair")
        ):
            self.sheet.guess("pair")
        if step.kind == "pair":
            if not (height or cells) and tokens.has("[w:=]$"):
                self.sheet.skipped.append(Unreadable("height", self.sheet.line))
            for side in step.clusters:
                self._imply(side)
            reasons = [cell.number for cell in inside if {*cell.left, *cell.right} <= union]
            self._merge(step.clusters[0], step.clusters[1], height, *reasons[-1:])
        elif step.kind:
            for own in step.clusters:
                self._merge_all(own, height)
        elif (
            len(inside) == 1
            and not groups
            and (says_so or (len(self.own) == 2 and tokens.has("www")))
        ):
            self._merge(*inside[0])
        else:
            return bool(height and self._lone_height(height, union))
        return True

    def _cut(self, groups: list[Group], tokens: Tokens) -> None:
        """A partition below the last merge. Other clusters there must be the tree's."""
        if len(groups) > 1 and not misplaced(groups, len(self.labels)):
            k = re.findall(r"\bk ?= ?(\d+)", self.sheet.line.text)
            if k and str(len(groups)) not in k:
                raise Unreadable("other-k", k=k[0])
            made = len(self.labels) - len(groups)
            heights = [x["height"].value for x in self.rows[made - 1 : made + 1] if "height" in x]
            for run in tokens.marked("a", f"at|{HEIGHT}").find("a=?n") if heights[1:] else ():
                if not min(heights) <= self.sheet.number(run).value <= max(heights):
                    raise Unreadable("meaning", text=run[-1].text)
            self.cuts.append({"clusters": groups})
        elif any(self.level_of(group) is None for group in groups):
            raise Unreadable("merged-already")

    def _next(self, rows: set[int]) -> set[int]:
        """The cluster that the right tree makes next, if it holds these objects."""
        levels, n = self.right.levels, len(self.labels)
        tied = np.flatnonzero(np.isclose(levels, levels[min(len(self.rows), n - 2)])).tolist()
        unions = ({*self.right.members_of(n + join)} for join in tied)
        return next((own for own in unions if own >= rows and self.own.holding(own)[1:]), set())

    def _fit(self, parsing: Parsing) -> tuple[int, ToldMerge] | None:
        """What a line means if it is taken in this way, and how likely that is."""
        own, (tokens, height) = self.own, parsing
        groups, signs = list(dict.fromkeys(tokens.groups)), tokens.shape.count("+")
        if any(len(set(group)) < len(group) for group in groups) or tokens.has(r"^\+|\+$"):
            return None
        new = [g for g in groups if len(g) > 1 and self.level_of(g) is None]
        clusters = own.holding(row for group in groups if group not in new for row in group)
        is_list = len({*sum(groups, ())}) == len(own.of) and (len(groups) > 2 or not signs)
        if new and len(sum(new, ())) == len(sum(own.holding(sum(new, ())), ())):
            is_inside = set(sum(clusters, ())) <= set(sum(new, ()))
            if is_list or (is_inside and (len(new) == 1 or not tokens.has("[+w-]"))):
                if len(new) == 1 and len(parts := own.holding(new[0])) == 2:
                    return 5, ToldMerge("pair", parts)
                return (3, ToldMerge("unions", new)) if height else None
        is_told = height or tokens.has("b[|w]b|-") or self.sheet.line == self.sheet.sentences[-1][0]
        if not new and len(clusters) == 2 and (is_told or not is_list):
            return 5, ToldMerge("pair", clusters)
        if not new and len(clusters) > 2 and height and height[0].text != "0" and signs != 1:
            return 3, ToldMerge("unions", [sum(clusters, ())])
        if len(own) > 1 and (new or (signs and len(clusters) > 2)):  # no step gave such clusters
            sides = [tuple(sorted(sum(side.groups, ()))) for side in tokens.find("[^+>]+")[:2]]
            sides = sides if signs else groups
            is_pair = len(sides) == 2 > signs and all(sides) and not set(sides[0]) & set(sides[1])
            return (2, ToldMerge("pair", sides)) if is_pair else None
        if signs and groups:  # a cluster with itself
            return 1, ToldMerge("pair", groups * 2)
        return 4 if is_list else 1, ToldMerge("", clusters)

    def _lone_height(self, height: Numeral, rows: set[int]) -> bool:
        """A number with no pair belongs to the merge before it, or to the one that is due."""
        last, is_newest = (self.rows or [{}])[-1], rows <= {*self.own.newest}
        if is_newest and last and agree(last.setdefault("height", height), height):
            return True
        later = sum((own for _, own in self.sheet.sentences[self.sheet.place + 1 :]), Tokens())
        if len(self.own) == 2 and not self.choosy and (rows or not later.flat.has("[ob].*n")):
            self._merge_all(tuple(range(len(self.labels))), height)
            return True
        is_due = last and len(self.own) > 1 and is_near(height, self.right.heights[len(self.rows)])
        is_told = (
            len(self.own) == 2
            or not is_newest
            or self.sheet.sentences[self.sheet.place][1].says(THESE)
        )
        union = self._next(rows) if is_due and is_told else ()
        if union:  # "then C joins them at 6"
            self.sheet.guess("pair")
            self._merge_all(tuple(union), height)
        return bool(union)

    def _whole_tree(self, tree: Clade) -> None:
        """A tree in brackets is the answer, or must be the tree that the merges above it made."""
        clades, sums = [clade for clade in tree.walk() if clade.children], dict[Group, float]()
        if self.rows and any(self.level_of(clade.members) is None for clade in clades):
            raise Unreadable("other-tree")
        for clade in clades:  # a height is read along the side where the fewest branches add up
            sides = sorted(clade.children, key=lambda child: len(child.members))
            own = [sums.get(x.members, 0) + (x.branch.value if x.branch else np.nan) for x in sides]
            if not self.right.halved and np.ptp(own) > 0.021 * max(1, own[0] / 50):
                raise Unreadable("branches")
            sums[clade.members] = own[0]
            for child in sides:
                if child.branch and self.right.halved:
                    put(self.branches, child.members, child.branch)
        # Branches add up to the heights or to their halves, give or take their rounding.
        factor = min((1, 2), key=lambda x: abs(x * sums[tree.members] - max(self.right.levels)))
        if not self.rows and (not self.right.halved or np.isnan(sums[tree.members])):
            self.sheet.guess("pair")
        for members in sorted(sums, key=sums.__getitem__):
            height = sums[members]
            if not self.right.halved:
                near = min(self.right.levels, key=lambda right: abs(right - factor * height))
                is_close = abs(near - factor * height) <= 0.0051 * factor * (len(members) - 1)
                height = self.right.source.shown(near if is_close else factor * height)
            self._merge_all(members, said := numeral(f"{height:.6g}"))
            if said:
                put(self.rows[(self.level_of(members) or 0) - 1], "height", said)

    def read_values(self, given: Any) -> Answer:
        """Steps, heights by their merges, the table of `tree.to_frame()`, or SciPy's Z."""
        matrices: Any = {}
        if isinstance(given, Mapping) and "merges" in given:
            given, matrices = given["merges"], given.get("matrices", {})
        if {"left", "right", "height"} <= set(getattr(given, "columns", ())):
            given = given[["left", "right", "height"]]
        nodes = dict[Any, Group](enumerate(self.own))

        def merge(step: Any) -> None:
            parts = [] if hasattr(step, "left") else values.items_of(step)
            if len(parts) == 4 and all(isinstance(x, int | float | np.number) for x in parts):
                if not {*parts[:2]} <= nodes.keys():
                    raise Unreadable("shape")
                self._merge(nodes[parts[0]], nodes[parts[1]], values.number_of(parts[2]))
                nodes[len(nodes)] = self.own.newest
                return
            is_union = len(parts) not in (0, 1, 3) and (height := numeral(parts[-1]))
            if is_union and len(self.own.holding(union := self.labels.group(parts[:-1]))) > 1:
                self._merge_all(tuple(union), height)
            else:
                self._merge(*values.pair_of(self.labels, step))

        values.each_item(
            given.items() if isinstance(given, Mapping) else values.items_of(given), merge
        )
        steps = (
            matrices if isinstance(matrices, dict) else dict(enumerate(values.items_of(matrices)))
        )
        for step, clusters in enumerate(self.levels):
            for cell in values.matrix_of(self.labels, steps.get(step, {}), clusters):
                self.add_cell(cell)
        return self._answer()
