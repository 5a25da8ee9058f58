"""Marking the agreement of clusters with classes. The rules are the name of a mistake, or None."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from stepper.core.data import is_list
from stepper.homework.form import Answer, AnswerForm, FormSection, NumberField, TableField
from stepper.homework.notes import Note
from stepper.homework.quantities import NamedNumber, QuantitiesRubric, Values
from stepper.homework.readers.phrases import Statement
from stepper.homework.readers.values import number_of, numbers_of
from stepper.homework.rubric import Way, mistaken, rare
from stepper.measures.contingency import Contingency, PairCounts, normalised, pairs_among
from stepper.methods.agreement import INDICES

PRINTED = {
    **{"tp": "TP", "fp": "FP", "fn": "FN", "tn": "TN", "rand": "RI", "adjusted_rand": "ARI"},
    **{"purity": "purity", "entropy": "entropy", "class_entropy": "H(classes)"},
    **{"cluster_entropy": "H(clusters)", "information": "I", "nmi": "NMI"},
}
SECTIONS = {  # each gets its own tick
    "pairs": ["tp", "fp", "fn", "tn"],
    **{name: [name] for name in ("rand", "adjusted_rand", "purity")},
    "entropy": ["entropies", "entropy"],
    "nmi": ["class_entropy", "cluster_entropy", "information", "nmi"],
}
PAIRS, ENTROPIES = ["TP", "FP", "FN", "TN"], ["H(clusters)", "H(classes)"]
H = r"(?:H|(?i:entrop\w+)|熵)"
CLASSES = r"(?i:class\w*|klas\w*|t[řr][íi]d\w*|label\w*|类别)"
CLUSTERS = r"(?i:clusters|shluky|shluků|skupie(?:ń|nia)|cluster(?=\))|聚类|簇)"
OF = r" ?(?:\(|of (?:the )?|der )?"
SPELLINGS = {
    "other": r"(?i:expected|max\w*|oček\w+|erwart\w+|oczek\w+|sum|total(?= pairs))[^=:]*"
    rf"|H ?\((?!{CLASSES})[^()]*\|[^()]*\)",
    "average": r"(?i:weighted (?:average|mean))(?= ?[=:])",
    "tp": r"(?i:TP|f_?11|n_?11|true positives?)",
    "fp": r"(?i:FP|false positives?)",
    "fn": r"(?i:FN|false negatives?)",
    "tn": r"(?i:TN|f_?00|n_?00|true negatives?)",
    "adjusted_rand": r"(?i:ARI|(?:adj|corr|korr|uprav|skoryg|bereinig)[\w.]*[ _](?:ind\w+ )?"
    r"(?:rand\w*|RI)(?:-index)?)|调整的?兰德\w*?",
    "rand": r"R(?= ?[(=:])|(?i:RI|rand\w*(?:-index)?)|兰德",
    "purity": r"(?i:purity|[čc]istota|reinheit|czysto[śs][ćc])|纯度",
    "nmi": r"(?i:NMI|V-measure|norm\w+ mutual information)|(?:归一化|标准化)互信息",
    "information": r"I(?= ?[(=])|(?i:MI|mutual information|transinformation)|互信息",
    "class_entropy": rf"{H}{OF}(?>{CLASSES})(?! ?\|)\)?|(?i:class entropy)",
    "cluster_entropy": rf"{H}{OF}{CLUSTERS}\)?",
    "entropy": rf"{H}|[eE](?=[_\d]| ?[(=])",
}
# The mistakes that can spoil each index.
MISTAKES = {
    "rand": ("fp-fn-swapped", "pairs-twice", "only-pairs-together", "pairs-apart-forgotten"),
    "adjusted_rand": ("fp-fn-swapped", "pairs-twice", "not-adjusted"),
    "purity": ("by-class", "not-weighted"),
    "entropy": ("by-class", "not-weighted", "natural-log", "log-10", "minus-forgotten"),
    "nmi": ("not-weighted", "natural-log", "log-10", "not-divided", "entropies-summed"),
}
SLACK = 1.5  # an entropy adds up products of rounded shares and rounded logarithms
LOGARITHMS = {"natural-log": np.log(2), "log-10": np.log10(2), "minus-forgotten": -1}


class AgreementRubric(QuantitiesRubric[str | None]):
    places, rules, spellings = 3, None, SPELLINGS

    def prepare(self) -> None:
        self.usual = ("pairs",) if "tp" in self.trace.quantities else ()

    def make_form(self) -> AnswerForm:
        def part(name: str) -> str | None:
            if name in self.trace.indices:
                return None
            if name in INDICES or name not in self.trace.quantities:
                return ""
            return "pairs" if PRINTED[name] in PAIRS else "information"

        fields: dict[str, Any] = {
            name: NumberField(name, f"\n{printed} = ", part=part(name), label=_label(name))
            for name, printed in PRINTED.items()
        }
        each = TableField(
            "entropies",
            part="entropies" if "entropy" in self.trace.quantities else "",
            label=_label("entropies"),
            rows=self.labels.names,
            cell="H({row}) = {value}",
        )
        fields["entropies"] = each
        sections = [FormSection(name, [fields[x] for x in own]) for name, own in SECTIONS.items()]
        return AnswerForm(self.labels.names, sections)

    def meaning(self, statement: Statement) -> str | None:
        key, before, subject, *_ = statement
        heading = before if before.has("^[on]:?$") else before.only("c")
        rows = [*self.clusters_in(subject), *self.clusters_in(heading)]
        if key == "entropy" and rows:
            return f"H({self.labels.names[rows[0]]})"
        if key == "average" and len(means := {"purity", "entropy"} & {*self.trace.indices}) == 1:
            return means.pop()
        is_symbol = subject.has("b") and not subject.flat.says(r"\w{3,}")
        is_of_part = rows or (key == "entropy" and is_symbol)  # H(Y) may be either side's
        return None if is_of_part and key in ("purity", "entropy") else PRINTED.get(key)

    def clusters_in(self, tokens: Any) -> Iterator[int]:
        """A row goes by its head, or as C2 or "cluster 2"."""
        for token in tokens.flat:
            if token.groups and token.kind not in "w&":
                yield token.groups[0][0]
            elif token.ordinal is not None:
                row = self.labels.rows.get(str(token.ordinal + 1), token.ordinal)
                yield from [row] if 0 <= row < len(self.labels) else []

    def read_values(self, values: Any) -> Answer:
        """Numbers by name, or the indices that were asked for, in order."""
        if isinstance(values, Mapping) or (is_list(values) and hasattr(values, "keys")):
            return self.filled({PRINTED.get(k, k): number_of(x) for k, x in values.items()})
        names = [PRINTED[name] for name in self.trace.indices]
        return self.filled(dict(zip(names, numbers_of(values, len(names)), strict=True)))

    def facts(self) -> Iterator[Any]:
        found = self.trace
        tp, fp, fn, tn = pairs = found.pairs
        yield from super().facts()
        for sizes in (found.counts, found.cluster_sizes, found.class_sizes, found.total):
            yield from (sizes, sizes * (sizes - 1) / 2, sizes / found.total)
        yield from (found.counts / found.cluster_sizes[:, None], found.counts.max(axis=1).sum())
        yield [tp + fp, tp + fn, tn + fp, tn + fn, tp + tn, pairs.expected, pairs.maximum]
        yield np.divide([tp, tp, 2 * tp], [tp + fp, tp + fn, 2 * tp + fp + fn])  # P, R and F
        yield found.entropies * found.cluster_sizes / found.total
        entropies = [found.cluster_entropy, found.class_entropy]
        yield [np.mean(entropies), sum(entropies), *np.multiply(entropies, np.log(2))]

    def quantities(self, rules: str | None) -> Iterator[NamedNumber]:
        found: Contingency = self.trace
        turned = Contingency(found.counts.T) if rules == "by-class" else found
        unit, sizes = LOGARITHMS.get(str(rules), 1), found.cluster_sizes
        weights = np.minimum(sizes, 1) if rules == "not-weighted" else sizes
        each = [f"H({name})" for name in self.labels.names]

        def purity(_: Values) -> Any:
            if rules != "not-weighted":
                return turned.purity
            return np.average(found.counts.max(axis=1) / np.maximum(sizes, 1), weights=weights)

        def entropy(known: Values) -> Any:
            if rules == "by-class":
                return turned.entropy
            return np.average([known[name] for name in each], weights=weights)

        def nmi(known: Values) -> Any:
            information, entropies = known["I"], [known[name] for name in ENTROPIES]
            divisors = {"not-divided": 1, "entropies-summed": sum(entropies)}
            divisors |= {"geometric-mean": np.sqrt(np.prod(entropies)), "larger": max(entropies)}
            if rules in divisors:
                return information / divisors[rules]
            return normalised(information, *entropies)

        yield from self._on_pairs(rules)
        yield _quantity("purity", purity)
        for row, value in enumerate(unit * found.entropies):
            place = ("entropy", 0, "entropies")
            yield NamedNumber(
                each[row], place, value, "hint.agreement.entropies", 3, (row, 0), slack=SLACK
            )
        yield _quantity("entropy", entropy)
        yield _quantity("class_entropy", unit * found.class_entropy)
        yield _quantity("cluster_entropy", unit * found.cluster_entropy)
        yield _quantity("information", lambda known: known["H(classes)"] - known["entropy"])
        yield _quantity("nmi", nmi)

    def _on_pairs(self, rules: str | None) -> Iterator[NamedNumber]:
        found, times = self.trace, 2 if rules == "pairs-twice" else 1
        sides = [found.cluster_sizes, found.class_sizes][:: -1 if rules == "fp-fn-swapped" else 1]
        both, one, other, every = (
            times * pairs_among(sizes) for sizes in (found.counts, *sides, found.total)
        )

        def pairs(known: Values) -> PairCounts:
            return PairCounts(*(known[name] for name in PAIRS))

        def rand(known: Values) -> Any:
            if rules == "only-pairs-together":
                return pairs(known)._replace(tn=0).rand
            return known["TP"] / every if rules == "pairs-apart-forgotten" else pairs(known).rand

        def adjusted(known: Values) -> Any:
            return pairs(known).rand if rules == "not-adjusted" else pairs(known).adjusted_rand

        yield _quantity("tp", both)
        yield _quantity("fp", lambda known: one - known["TP"])
        yield _quantity("fn", lambda known: other - known["TP"])
        yield _quantity("tn", lambda known: every - sum(known[name] for name in PAIRS[:3]))
        yield _quantity("rand", rand)
        yield _quantity("adjusted_rand", adjusted)

    def mistakes(self, rules: str | None) -> Iterator[Way[str | None]]:
        for name in dict.fromkeys(m for index in self.trace.indices for m in MISTAKES[index]):
            yield mistaken(name, name)
        if "nmi" in self.trace.indices:
            for divisor in ("geometric-mean", "larger"):
                yield rare(mistaken(divisor, "other-nmi"))

    def task(self) -> list[Note]:
        found, notes = self.trace, [Note("task.agreement.table")]
        if found.left_out:
            notes.append(Note("task.leave-out", label=found.arguments["noise"]))
        notes += [Note(f"task.agreement.{name}") for name in found.indices]
        if "tp" in found.quantities:
            notes.append(Note("rule.pairs"))
        names = ", ".join(PRINTED[name] for name in found.indices)
        return [*notes, *self.working_to_show(), Note("task.hand-in.named", names=names)]


def _label(name: str) -> Note:
    return Note(f"form.agreement.{name}")


def _quantity(name: str, value: Any) -> NamedNumber:
    places = 0 if PRINTED[name] in PAIRS else 3
    section = next(section for section, names in SECTIONS.items() if name in names)
    place, hint = (section, 0, name), f"hint.agreement.{name}"
    slack = 0 if name in ("rand", "adjusted_rand", "purity") else SLACK
    return NamedNumber(PRINTED[name], place, value, hint, places, slack=slack)
