"""Reading k-medoids: the medoids and their cost after each change, and the clusters."""

import numpy as np

from stepper.homework.form import Answer, Group, Row
from stepper.homework.notes import Unreadable
from stepper.homework.readers.labels import misplaced
from stepper.homework.readers.matrices import check_given
from stepper.homework.readers.partitions import assignments, find_clusters, lists_in
from stepper.homework.readers.sheet import TypedSheet, put
from stepper.homework.readers.statements import statements
from stepper.homework.readers.tokens import Tokens
from stepper.homework.readers.values import by_cluster
from stepper.homework.readers.wording import AND, CRITERION, DISTANCE, HEDGE, any_of
from stepper.methods.kmedoids.trace import KMedoids

MEDOID = any_of(r"medoid* M\d? represent* build start* initial* 中心点")
SWAP = any_of("swap* replac* exchang* výměn* tausch* zamian* 换")
RUNNER_UP = any_of("no would other further")
SPELLINGS = {"d": DISTANCE, "cost": f"{CRITERION}|{any_of('cena kosten koszt error TD 代价')}"}


class MedoidReader:
    """The right run's costs tell a swap that is only tried from one that is made."""

    def __init__(self, sheet: TypedSheet, fit: KMedoids) -> None:
        self.sheet, self.fit, self.k, self.distances = sheet, fit, fit.k, fit.distances
        self.history = [tuple(sorted(own)) for own in fit.history if len(own) == fit.k]
        self.rows, self.groups, self.medoids = list[Row](), list[Group](), self.history[0]
        self.some: list[int] = []  # medoids that are named one at a time
        self.told: dict[int, Group] = {}  # the objects that are named with each of them

    def read(self) -> Answer:
        check_given(self.sheet, self.fit.data.values, self.distances)
        find_clusters(self.sheet, self.k)
        listed = self._listed()
        self.sheet.read_each(self._sentence)
        if listed and self.rows and {*listed} != {*self.medoids}:
            raise Unreadable("one-each")
        if listed:
            self._add_medoids(tuple(sorted(listed)))
            self._add_groups([tuple(sorted(own)) for own in listed.values()])
        groups = self.sheet.labels.sorted_groups(self.groups or self._told())
        return {"rounds": self.rows, "result": [{"clusters": groups}] if groups else []}

    def _cost(self, medoids: Group, rows: Group = ()) -> float:
        return float(self.distances[list(medoids)].min(axis=0)[list(rows) or slice(None)].sum())

    def _listed(self) -> dict[int, set[int]]:
        """Each medoid's cluster, from `A → B, C → B` or a table of objects and their medoids."""
        lines = (tokens for _, tokens in self.sheet.sentences if not tokens.has("w"))
        runs = [run for tokens in lines for run in tokens.find("o[^o,]*o[^o,]*")]
        pairs = [run.only("o").members for run in runs]
        clusters = {pair[-1]: {pair[-1]} for pair in pairs if pair}
        for pair in filter(None, pairs):
            clusters[pair[-1]] |= {*pair}
        if len(clusters) != self.k or misplaced(clusters.values(), len(self.distances)):
            return {}
        self.sheet.guess("partition")
        for run, (row, *_, medoid) in zip(runs, pairs, strict=True):
            gaps = self.distances[row, [*clusters] if run.has("n.*n") else medoid]
            self.sheet.take(run.only("o"))
            self.sheet.verify(run.only("n"), gaps)
        return clusters

    def _sentence(self, tokens: Tokens) -> None:
        if not tokens.flat.has("o") and (placed := assignments(self.sheet, tokens, self.k)):
            self.sheet.guess("partition")
            self._add_groups(by_cluster(placed))
        for clause in self.sheet.rest(tokens).clauses():
            for part in clause.find(".+?(?:n(?=>w)|$)"):  # "cost 17 → swap C for B"
                self._clause(part)

    def _clause(self, tokens: Tokens) -> None:
        sheet, groups, marked = self.sheet, tokens.only("g"), tokens.marked("m", MEDOID)
        if tokens.says(RUNNER_UP) and not (groups or marked.has("m")):  # it is only working
            return sheet.guess("remark") if tokens.has("n") else None
        runs = marked.runs("(?<=m)[:=w]?g(?!,?w?g)|^[w:=]*g(?=[:=>]n)")
        sets = Tokens(
            t for run in runs for t in tokens[run].only("g") if len(t.members) in (1, self.k)
        )
        end = next((at for at, token in enumerate(tokens) if token.key == "cost"), len(tokens))
        named = sets or tokens[:end].only("onb") + tokens[end:].only("o")
        lone = marked.marked("&", AND).find("(?<=m)[:=]?[og](?![,&]?o)|^o(?=m)")
        members, listed = tuple[int, ...](), sets + tokens[:end].only("o")
        if [len(x[-1].members) for x in lone] == [1] and listed[self.k :] and not tokens.says(SWAP):
            named, members = lone[0][-1:], listed.members  # "medoid B: A, C"
            self.told[named.members[0]] = members
        rows = tuple(sorted({*sum(named.groups, ())}))
        groups = Tokens(g for g in groups if g not in sets)
        is_swap = tokens.says(SWAP) or tokens.has("o>o")
        is_swap = is_swap and not sets and len(rows) == 2 and len({*rows} & {*self.medoids}) == 1
        said = [own for own in statements(sheet, tokens) if own.key != "d"]
        costs = [
            x.values for x in said if x.key or is_swap or x.before.has("[go][:=>;|]$|^o(,o)+$")
        ]
        medoids = rows if len(rows) == self.k and (tokens.says(MEDOID) or costs or groups) else ()
        if is_swap:
            medoids = tuple(sorted({*self.medoids} ^ {*rows}))
        elif len(rows) == 1 and (tokens.says(MEDOID) or groups or (self.some and costs)):
            is_fresh = len(self.some) == self.k or rows[0] in self.some
            self.some = [*rows] if is_fresh else [*self.some, *rows]
            medoids = tuple(sorted(self.some)) if len(self.some) == self.k else ()
        if medoids:
            sheet.take(named)
            is_right = np.isclose(self._cost(medoids), [*map(self._cost, self.history)]).any()
            if costs and not is_right and (tokens.says(HEDGE) or not tokens.says(f"{MEDOID}|best")):
                sheet.guess("remark")
                return sheet.verify(costs[0][:1], self._cost(medoids))
            self._add_medoids(medoids)
        sheet.take(groups)
        clusters = [own for own in groups.groups if own != medoids or self.k == 1]
        if clusters and {*self.medoids}.isdisjoint(sum(clusters, ())):  # "B (with A, C)"
            sheet.guess("partition")
            clusters = [run[0].members + run[-1].members for run in tokens.find("ow?g")] or clusters
        self._add_groups(clusters)
        if costs and (members := clusters[0] if len(clusters) == 1 else members):
            # The cost may be that of this cluster alone, or of all.
            own = min(self._cost((row,), members) for row in members)
            sheet.verify(costs[0][:1], [own, self._cost(self.medoids)])
        elif costs and self.rows and (medoids or not rows):
            put(self.rows[-1], "cost", sheet.number(costs[-1] if is_swap else costs[0]))
        elif costs and not rows:
            sheet.verify(costs[0][:1], self._cost(self.history[-1]))
        return None

    def _add_medoids(self, medoids: Group) -> None:
        if not self.rows or medoids != self.medoids:
            self.rows.append({"medoids": [(row,) for row in medoids]})
        self.medoids = medoids

    def _add_groups(self, groups: list[Group]) -> None:
        """The last partition is marked. An earlier one must be that of some round's medoids."""
        for group in groups:
            if len(sum(self.groups, ())) >= len(self.distances):
                stated = [sum(row["medoids"], ()) for row in self.rows]
                if not any(map(self._fits, stated + self.history)):
                    raise Unreadable("one-each")
                self.groups = []
            self.groups.append(group)

    def _fits(self, medoids: Group) -> bool:
        costs = (self._cost((m,), own) for own in self.groups for m in medoids if m in own)
        return bool(np.isclose(sum(costs), self._cost(medoids)))

    def _told(self) -> list[Group]:
        """Clusters that are told as in "A and C go to B, D and F go to E"."""
        if not misplaced(
            clusters := [tuple({*x}) for x in self.told.values()], len(self.distances)
        ):
            self.sheet.guess("partition")
            return clusters
        lists = [x for at in range(len(self.sheet.sentences)) for x in lists_in(self.sheet, at)]
        others = [own for own in lists if {*own.members} - {*self.medoids}]
        told = (x.members for x in lists if x.sentence in {own.sentence for own in others})
        order = [*dict.fromkeys(row for own in told for row in own if row in self.medoids)]
        if not len(others) == len(order) == self.k:
            return []
        self.sheet.guess("partition")
        return [(m, *({*x.members} - {*order})) for m, x in zip(order, others, strict=True)]
