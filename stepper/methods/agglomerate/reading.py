"""Reading a merging tree: its merges, and any matrices and cuts written between them."""

import re
from functools import cache
from itertools import combinations
from numbers import Real
from typing import Any

import numpy as np

from stepper.homework.form import Answer, Group, Row, misplaced
from stepper.homework.notes import Unreadable
from stepper.homework.numerals import Numeral, numeral
from stepper.homework.readers import newick, phrases, values
from stepper.homework.readers.matrices import sides_of
from stepper.homework.readers.retelling import Due, Retelling
from stepper.homework.readers.sheet import TypedSheet, is_near, put
from stepper.homework.readers.tokens import Tokens
from stepper.homework.readers.trees import TreeReader, steps_in
from stepper.homework.readers.wording import DISTANCE, MERGING, any_of
from stepper.methods.agglomerate.trace import Tree

SPELLINGS = {"d": DISTANCE}
K = r"(?<=\bk=)\d+|(?<=\bk = )\d+|\d+(?= clusters)"
SQUARES = r"(?i)\bd(?:²|\^2|2\()|square[ds]|čtverc|quadrat|kwadrat|平方"
CUTTING = any_of("cut* řez* schnit* cięc* 切 剪")


class MergeReader(TreeReader):
    def __init__(self, sheet: TypedSheet, right: Tree):
        super().__init__(sheet)
        self.right, self.cuts, self.trees = right, list[Row](), [sheet.tree] if sheet.tree else []

    def read(self) -> Answer:
        self.sheet.read_each(self._sentence)
        for tree in self.trees:
            self._whole_tree(tree)
        heights = sum("height" in row for row in self.rows)
        if self.cells and (heights < len(self.labels) - 1 or re.search(SQUARES, self.sheet.text)):
            self.sheet.guess("pair")  # a cell may be a missing height, or a distance's square
        return self._answer()

    def retold(self, solution: Answer) -> Answer:
        """The right merges, if the text tells their heights from either end."""
        dues = list[Due]()
        for at, row in enumerate(solution["merges"]):
            self.join(*row["pair"])
            leaves = [side[0] for side in row["pair"] if len(side) == 1]
            dues.append(Due(at, row["height"], self.own.newest, leaves, len(self.own) == 1))
        self.sheet.read_each(lambda _: self.read_matrix(*self.levels))
        told = (text := Retelling(self.sheet)).told([dues], [dues[::-1]])
        for due, row, right in zip(dues, self.rows, solution["merges"], strict=True):
            row["height"] = told[due.place].number
            for side, length in zip(row["pair"], right.get("branches", {}).values(), strict=False):
                self.branches[side] = text.total(length)
        self.sheet.read_each(self._cut)
        # What is left may be a cell, even one of the newest cluster's row.
        for said in (own for own in text.rest if own.token.id not in self.sheet.taken):
            clause = said.statement.clause
            is_height = clause.says(MERGING) if clause.has("b") else said.statement.values[4:]
            if clause.has(r"\+") or (is_height and not is_near(said.number, self.right.heights)):
                raise Unreadable("pair")
            made = [due.about for due in dues if told[due.place].token.id < said.token.id]
            sides: Any = [*made[-1:], *clause.groups] if len(said.beside) == 1 else sides_of(clause)
            if len(sides) == len({*sides}) == 2 and self.has(*sides):
                self.add_cell(sides[0], sides[1], said.number)
        return self._answer()

    def _answer(self) -> Answer:
        rows = self.filled()
        start = [{"distances": rows[0]["matrix"]}] if rows[0] else []
        return {"start": start, "merges": self.rows, "cuts": self.cuts} if self.rows else {}

    def _merge(self, left: Group, right: Group, height: Numeral | None) -> None:
        """A member may stand for its cluster, and the height may have been given as a cell."""
        pair = [self.own.of[side[0]] if len(side) == 1 else side for side in (left, right)]
        if not height and (cell := self.cells.get(frozenset(pair))):
            height = numeral(f"{cell.value / 2:.10g}") if self.right.halved else cell
        self.join(*pair)
        self.rows[-1] |= {"height": height} if height else {}

    def _merge_all(self, union: Group, height: Numeral | None) -> None:
        """Of several clusters that one line merges, the closest go first."""
        gap = cache(lambda pair: self.right.source.block(*map(list, pair)).min())
        while len(parts := self.own.holding(union)) > 1:
            self._merge(*min(combinations(parts, 2), key=gap), height=height)

    def _sentence(self, tokens: Tokens) -> None:
        self.trees += self.tree_in(tokens) if len(self.own) in (1, len(self.labels)) else ()
        self.read_matrix(self.levels[-1])
        for key, _, subject, numbers, _ in phrases.statements(tokens.spelt_out(self.named)):
            if key == "d" and subject.has("[=:]$") and len(sides := sides_of(subject)) == 2:
                self.add_cell(sides[0], sides[1], self.sheet.number(numbers))  # d(1, {2, 4}) = 8.12
                self.sheet.take(subject)
        tokens = self.sheet.rest(tokens).spelt_out(self.named)
        if (len(self.own) == 1 or tokens.says(CUTTING)) and self._cut(tokens):
            return
        for step, said in steps_in(self.sheet, tokens, len(self.rows) + 1):
            before, pair = self.own.newest, step.split(">")[0] if step.has(r"\+.*>") else step
            self._step(pair.spelt_out(self.named), said)
            names = [run[-1].text for run in step.find("(?<![ob])(?!^cw)c(?!=$)")]  # -> C1, G6 =
            if len(names) == 1 and (self.own.newest != before or step.groups == [before]):
                self.named[names[0]] = self.own.newest

    def _step(self, tokens: Tokens, said: Tokens) -> None:
        """Two clusters, or their union, or the partition that their merge leaves."""
        sheet, groups, signs = self.sheet, [*dict.fromkeys(tokens.groups)], tokens.shape.count("+")
        parts, new = self.own.holding(sum(groups, ())), [x for x in groups if not self.has(x)]
        is_partition = not signs and not misplaced(groups, len(self.labels))
        if not groups or (len(parts) < 2 and not said):
            return
        if is_partition and not new and parts[2:]:  # only the clusters so far
            return sheet.verify(said, [0])
        if not said and tokens.has("[aw:=]$"):
            sheet.skipped.append(Unreadable("height", sheet.line))
        height, rows = sheet.number(said) if said else None, sum(new, ())
        is_whole = new and len(rows) == len(sum(self.own.holding(rows), ()))
        is_tie = parts[2:] and said and signs != 1 and not tokens.has("w")
        if is_whole and (is_partition or {*sum(groups, ())} == {*rows}):
            for union in new:
                self._merge_all(union, height)
        elif new and len(groups) == 2:  # no step gave such clusters
            self._merge(groups[0], groups[1], height)
        elif not new and (len(parts) == 2 or is_tie):
            self._merge_all(sum(parts, ()), height)
        else:
            raise Unreadable("merged-already" if groups[1:] and not parts[1:] else "pair")
        sheet.take(tokens.only("ob"))

    def _cut(self, tokens: Tokens) -> bool:
        """A partition below the last merge, which must fit the k or the height that it names."""
        groups, k = tokens.groups, re.findall(K, self.sheet.line.text)
        is_partition = not (tokens.has("[+>]") or misplaced(groups, len(self.labels)))
        is_cut = len(groups) > 1 and (is_partition or tokens.has("^b+$"))
        if is_cut and k and str(len(groups)) not in k:
            raise Unreadable("other-k", k=k[0])
        made = len(self.labels) - len(groups)
        rows = self.rows[made - 1 : made + 1] if is_cut else self.rows
        heights = [row["height"].value for row in rows if "height" in row]
        for run in tokens.find("a[w=]?n") if heights and (is_cut or tokens.says(CUTTING)) else ():
            if not min(heights) <= self.sheet.number(run).value <= max(heights):
                raise Unreadable("meaning", text=run[-1].text)
        if is_cut:
            self.cuts.append({"clusters": groups})
            self.sheet.take(tokens.only("ob"))
        return is_cut

    def _whole_tree(self, tree: newick.Clade) -> None:
        """A tree in brackets is the answer, or must be the tree that the merges above it made."""
        right, sums = self.right, dict[Group, float]()
        for clade in (clade for clade in tree.walk() if clade.children):
            if self.rows and not self.has(clade.members):
                raise Unreadable("other-tree")
            sides = sorted(clade.children, key=lambda child: len(child.members))
            own = [sums.get(x.members, 0) + (x.branch.value if x.branch else np.nan) for x in sides]
            if not right.halved and np.ptp(own) > 0.021 * max(1, own[0] / 50):
                raise Unreadable("branches")
            sums[clade.members] = own[0]  # along the side where the fewest branches add up
            self.branches |= {x.members: x.branch for x in sides if x.branch and right.halved}
        if not self.rows and (not right.halved or np.isnan(sums[tree.members])):
            self.sheet.guess("pair")
        # Branches add up to the heights or to their halves, give or take their rounding.
        factor = min((1, 2), key=lambda x: abs(x * sums[tree.members] - max(right.levels)))
        for members, height in sorted(sums.items(), key=lambda item: item[1]):
            near = min(right.levels, key=lambda level: abs(level - factor * height))
            is_close = abs(near - factor * height) <= 0.0051 * factor * (len(members) - 1)
            shown = right.source.shown(near if is_close else factor * height)
            self._merge_all(members, said := numeral(f"{height if right.halved else shown:.6g}"))
            if said:
                put(self.rows[(self.level_of(members) or 0) - 1], "height", said)

    def read_values(self, given: Any) -> Answer:
        """Steps, the table of `tree.to_frame()`, or SciPy's Z."""
        fields: Any = given if isinstance(given, dict) else {"merges": given}
        steps, matrices = fields.get("merges"), fields.get("matrices", {})
        if {"left", "right", "height"} <= set(getattr(steps, "columns", ())):
            steps = steps[["left", "right", "height"]]
        nodes = dict[Any, Group](enumerate(self.own))

        def merge(step: Any) -> None:
            parts = [] if hasattr(step, "left") else values.items_of(step)
            if len(parts) == 4 and all(isinstance(x, Real) and x in nodes for x in parts[:2]):
                self._merge(nodes[parts[0]], nodes[parts[1]], values.number_of(parts[2]))
                nodes[len(nodes)] = self.own.newest
            else:
                self._merge(*values.pair_of(self.labels, step))

        values.each_item(values.items_of(steps), merge)
        if not isinstance(matrices, dict):
            matrices = dict(enumerate(values.items_of(matrices)))
        for step, clusters in enumerate(self.levels):
            for cell in values.matrix_of(self.labels, matrices.get(step, {}), clusters):
                self.add_cell(*cell)
        return self._answer()
