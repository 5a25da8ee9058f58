"""Reading an optimal split: segments of values or labels, their sums, and the tables V and L."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate, islice, pairwise, product, takewhile
from typing import Any

from stepper.core.data import Data, is_list
from stepper.homework.form import Answer, Group, Row, numbered
from stepper.homework.notes import Unreadable
from stepper.homework.readers import values
from stepper.homework.readers.labels import Labels, misplaced
from stepper.homework.readers.partitions import assignments
from stepper.homework.readers.sheet import TypedSheet, put
from stepper.homework.readers.statements import statements
from stepper.homework.readers.tokens import Token, Tokens
from stepper.homework.readers.wording import AND, CENTRE, CRITERION, any_of

KEYS = ("labels", "segments", "within_ss", "variation_matrix", "table")
PLACE = r"(?: (?:the|de[mr]|value|position|object|observation|point))* (\w+?)(?:st|nd|rd|th)?\b"
CUT = "(?i:after|before|between|za|po|nach)"
AFTER = rf"\b({CUT}){PLACE}(?:\.? {AND}(?! {CUT}){PLACE})?"
OBJECTS, ORDINAL = (
    any_of("objects? points? observations? positions?"),
    any_of("first second third last"),
)
# Over kinds of token. Here s is the name of a number, j the word "objects" and & "and".
ITEMS, BRACKETED = "[no](?:[-,]?[no])*", "(?<!s)b|b(?!=)"
IN_WORDS = (
    f"(?<=c[:=]){ITEMS}",  # Segment 1: 2, 3
    f"(?<=j){ITEMS}(?:&[no](?![,-]))?(?![^j]*n-n)",  # objects 3, 4 and 5
    "[no]-[no]|(?<=-[no],)[no](?!-)|(?<![s=])[no](?=,[no]-)",  # ranges
    "(?:(?<=^[cw])|(?<=^[cw];))[no](?:,[no])*(?=;?n;?n$)|o(?:,o)*[,&]o",  # a table's row; a list
)
SPELLINGS = {
    "cell": r"[VDL](?=\(\d+[,;] ?\d+\) ?=)",
    "working": any_of("without ohne bez TSS SST"),
    "total": any_of("total* minim* error celk* razem gesamt* 总"),
    "sum": rf"{CRITERION}|[VD](?=\d| ?=)",
    "mean": rf"{CENTRE}|[mμ]|x(?= ?=)",
}


class SplitReader:
    """With `sort`, the series is put in order before it is cut."""

    def __init__(self, sheet: TypedSheet, series: Data, k: int, sort: bool) -> None:
        self.sheet, self.series, self.k, self.sort = sheet, series, k, sort
        self.tables, self.splits = Row(), list[Row]()

    def read(self, loss_of: Callable[[list[Group]], float]) -> Answer:
        """Of splits that were tried, the one that is said again counts, or else the least."""
        self.sheet.read_each(self._sentence)
        chosen: dict[int, Row] = {}
        for split in reversed(self.splits):
            best = chosen.setdefault(len(split["segments"]), split)
            loss, least = split.get("within_ss"), best.get("within_ss")
            if split["segments"] == best["segments"]:
                best |= split | best
                if loss:
                    put(best, "within_ss", loss)
                continue
            self.sheet.guess("one-each")
            if not loss or abs(loss.value - loss_of(split["segments"])) > 0.051:
                raise Unreadable("one-each", self.sheet.line)
            if least and loss.value < least.value and self.splits.count(best) == 1:
                chosen[len(split["segments"])] = split
        final = chosen.get(self.k) or (self.splits[-1] if len(chosen) == 1 else {})
        smaller = [chosen.get(count, {}) for count in range(2, self.k)]
        smaller = [{} if split is final else split for split in smaller]
        return {"tables": [self.tables], "smaller": smaller, "split": [final]}

    def _add_cell(self, name: str, i: int, j: int, given: Any) -> None:
        number = values.number_of(given)
        is_spread = i < j or not number.value  # one value has none
        if not (1 <= i <= j <= len(self.series) and is_spread) or (name == "L" and i > self.k):
            raise Unreadable("no-such-cell", cell=f"{name}({i}, {j})")
        if i < j:
            table = self.tables.setdefault("table" if name == "L" else "variation_matrix", {})
            put(table, (i - 1, j - 1), number)

    def _sentence(self, tokens: Tokens) -> None:
        for name, place, _, number in tokens.find("wb=n"):  # V(2, 3) = 128, L(k, m) or L(m, k)
            if name.key == "cell":
                i, j = sorted(int(x) for x in re.findall(r"\d{1,9}", place.text)[:2])
                self._add_cell(name.text, i, j, number.text)
                self.sheet.take([place, number], numbers=True)
        tokens, n = self.sheet.rest(tokens), len(self.series)
        last = self.splits[-1] if self.splits else {}
        pieces, after = self._pieces(tokens)
        is_open = last and misplaced(last["segments"], n) and len(last["segments"]) < self.k
        used = sum(last["segments"], ()) if is_open and len(pieces) == 1 else ()
        groups = self._segments(pieces, used) if pieces else self._told(tokens)
        after = after or [*(Tokens() for _ in groups[1:]), self.sheet.rest(tokens)]
        is_odd = len(groups) != self.k and (tokens.has("^w") or self.sheet.line.text[:4] == "(1) ")
        if pieces and (is_odd or not groups):
            self.sheet.guess("partition")
        if not groups:
            return self._numbers(tokens, last, None)
        self.sheet.take(sum(pieces, Tokens()), numbers=True)
        is_part = len(sum(groups, ())) < n and (groups[1:] or (groups[0][0] and not self.sort))
        if is_odd and is_part and not used:  # a remark on some of the values
            return None
        if not used:
            self.splits.append(last := {"segments": []})
        for group, rest in zip(groups, after, strict=False):
            last["segments"].append(group)
            is_last = len(groups) > 1 and group is groups[-1] and "segment_ss" not in last
            self._numbers(rest, last, len(last["segments"]) - 1, is_last)
        return None

    def _pieces(self, tokens: Tokens) -> tuple[list[Tokens], list[Tokens]]:
        """The tokens of each segment, and those that follow each."""
        if tokens and tokens[0].inner.has("^[b,;]+$"):
            tokens = tokens[0].inner + tokens[1:]
        kinds = Tokens(Token("s", "") if token.key else token for token in tokens)
        kinds = kinds.marked("-", "to|bis|až|do|至|到").marked("&", AND).marked("j", OBJECTS)
        marks = [
            "|",
            *(x for x in "/;" if x in kinds.shape and self.sheet.line.text.count(x) >= self.k - 1),
        ]
        parted = (f"(?<=[no][{mark}]){ITEMS}|(?<![s=]){ITEMS}(?=[{mark}][no])" for mark in marks)
        lone = "|(?<=bb)n(?=:|$)" if kinds.shape.count("b") < self.k else ""  # (2 3)(7 9) 20
        bracketed = [] if tokens.has(r"^[^b]*[no]\|[no][^b]*b$") else [BRACKETED + lone]
        patterns = [*bracketed, *parted, *(() if tokens.says(CUT) else IN_WORDS)]
        runs = next(filter(None, map(kinds.runs, patterns)), [])
        ends = [*(run.start for run in runs[1:]), len(tokens)]
        after = [tokens[run.stop : end] for run, end in zip(runs, ends, strict=False)]
        pieces = (kinds[run.start].inner or kinds[run] for run in runs)
        return [piece.without(piece.runs("&")) for piece in pieces], after

    def _told(self, tokens: Tokens) -> list[Group]:
        """A segment's number for each object, or "after the 2nd and after the 5th value"."""
        n = len(self.series)
        if len(listed := assignments(self.sheet, tokens, self.k)) == n:
            return values.by_cluster(listed)
        rows, cuts = Labels(numbered(n)).rows | self.sheet.labels.rows, set[int]()
        for word, one, other in re.findall(AFTER, self.sheet.line.text):
            ends = [rows.get(x, rows.get(x[:3], -1)) + 1 for x in (one, other) if x]  # Feb(ruary)
            ends = [end - 1 for end in ends] if word == "before" else ends
            cuts |= {ends[0], ends[-1] - 1} if word == "between" else {*ends}
        groups = [tuple(range(i, j)) for i, j in pairwise([0, *sorted(cuts), n])]
        if len(groups) != self.k or not all(groups) or self.sort or not tokens.says(CUT):
            return []
        self.sheet.guess("partition")
        self.sheet.take(takewhile(lambda token: not token.key, tokens))
        return groups

    def _segments(self, pieces: Sequence[Tokens], used: Group = ()) -> list[Group]:
        """By their values, labels or positions, whichever keeps to the series best."""
        n, series = len(self.series), [f"{x + 0.0:.12g}" for x in self.series.values[:, 0]]
        typed = (
            [[f"{x.value + 0.0:.12g}" for x in own] for own in self.sheet.readings(piece)]
            for piece in pieces
        )
        ways, readings = [[own for own in each if {*own} <= {*series}] for each in typed], []
        is_plain = len(self.series.columns) == 1 and not any(x.has("[^n,;]") for x in pieces)
        for segments in islice(product(*ways), 64 if is_plain else 0):
            rows = list(used)
            for value in (value for segment in segments for value in segment):
                equal = [row for row, other in enumerate(series) if other == value]
                rows.append(next((row for row in equal if row not in rows), equal[0]))
            cuts = accumulate(map(len, segments), initial=len(used))
            readings.append([tuple(rows[i:j]) for i, j in pairwise(cuts)])
        numbers = [Labels(numbered(n)).tokens(" ".join(t.text for t in piece)) for piece in pieces]
        readings += [list(map(_run_of, pieces)), list(map(_run_of, numbers))]

        def disorder(groups: list[Group]) -> tuple[bool, int]:
            rows = used + sum(groups, ())
            return not self.sort and rows != tuple(range(len(rows))), len(misplaced([rows], n))

        return min(filter(all, readings), key=disorder, default=[])

    def _numbers(self, tokens: Tokens, split: Row, own: int | None, is_last: bool = False) -> None:
        """The sums and means after the segment `own`, or on a line of their own."""
        sheet, is_aside = self.sheet, any(token.key == "working" for token in tokens)
        for said in statements(sheet, tokens) if split and not is_aside else ():
            is_result = is_last and (said.before + said.values).has("^wn$")  # "gives 22"
            is_prose = said.before.has("w") and not is_result
            if not said.key and (own is None or is_prose):
                continue
            name = "segment_means" if said.key == "mean" else "segment_ss"
            index, count = own if said.cluster is None else said.cluster, len(split["segments"])
            is_of_all = said.cluster is None and (own is None or is_last)
            if is_of_all and said.values[1:] and (numbers := sheet.numbers(said.values, count)):
                for place, number in enumerate(numbers):
                    put(split.setdefault(name, {}), (place, 0), number)
            elif said.key != "mean" and (is_of_all or any(t.key == "total" for t in said.head)):
                put(split, "within_ss", sheet.number(said.values))
            elif index in range(self.k):
                is_row = not said.key and said.values.has("^n;?n$")  # a mean, and then a sum
                names = ["segment_means", name] if is_row else [name]
                for part, run in zip(names, said.values.find("[nb]"), strict=False):
                    put(split.setdefault(part, {}), (index, 0), sheet.number(run))
            is_wordy = said.head.has("w.*w.*w.*w" if said.key else "w") or said.head.says(ORDINAL)
            if is_wordy or said.values.has("n;?n"):
                sheet.guess("meaning", text=said.values[0].text)

    def read_values(self, given: Any) -> Answer:
        """Segments or labels, perhaps with their sum; or those and the tables by name."""
        labels, fields = self.sheet.labels, {"labels": given}
        if isinstance(given, Mapping) and given.keys() & KEYS:
            if (fields := dict(given)).keys() - KEYS:
                raise Unreadable("keys", keys=", ".join(KEYS))
        elif isinstance(given, tuple | list) and [*map(is_list, given)] == [True, False]:
            is_all = len(first := values.items_of(given[0])) == len(labels) or any(
                map(is_list, first)
            )
            fields = {"labels": given[0], "within_ss": given[1]} if is_all else fields
        for name, key in [("V", "variation_matrix"), ("L", "table")]:
            for i, cells in enumerate(values.items_of(fields.get(key, [])), 1):
                for j, value in enumerate(values.items_of(cells), 1):
                    if j >= i and not values.is_blank(value):
                        self._add_cell(name, i, j, value)
        row: Row = {x: values.number_of(fields[x]) for x in fields.keys() & {"within_ss"}}
        given = fields.get("labels", fields.get("segments"))
        if any(map(is_list, items := values.items_of(given))):
            texts = (" ; ".join(map(str, values.items_of(x) if is_list(x) else [x])) for x in items)
            row["segments"] = self._segments([labels.tokens(labels.masked(text)) for text in texts])
        row["segments"] = row.get("segments") or values.partition_of(labels, given)
        return {"tables": [self.tables], "split": [row]}


def _run_of(piece: Tokens) -> Group:
    """A list of labels, or a range such as 1871-1898."""
    rows = piece.members
    return tuple(range(rows[0], rows[1] + 1)) if piece.has("^.-.$") and len(rows) == 2 else rows
