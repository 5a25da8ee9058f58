"""A typed answer as lines of tokens, and the account that is kept of them.

A reader ticks off each token that it puts into the form, or checks. `audit` then goes through
all that is left, so no reader can drop a number or an object unseen.
"""

import math
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from stepper.core.data import Floats
from stepper.homework.form import Group
from stepper.homework.notes import SheetLine, Unreadable
from stepper.homework.numerals import Numeral, numeral
from stepper.homework.readers.arithmetic import Equation, strays, without_arithmetic
from stepper.homework.readers.labels import Labels
from stepper.homework.readers.newick import newick_file
from stepper.homework.readers.tokens import Token, Tokens
from stepper.homework.readers.wording import HEDGE, SIGN_OFF, without_markup

SENTENCE_END = (
    r"(?<=[^\s.])(?:(?<!\b[a-z])|(?<=, [a-z]))[.!] +(?=[A-ZÀ-Ž\u2e80-\U000fffff]|\w[\d(])"
)
RULED_HEADER = r"(?im)^ *(step|krok|schritt|步骤|round|iter\w*|\w+) *(?:\|[^|=:,\n]*[a-z]{3}.*){2}$"
THOUSANDS = r"(?<![\w.,])[1-9]\d{0,2}(?!\.\d{3}(?!\.\d))([,. '])\d{3}(?:\1\d{3})*(?!\d)"
LONGEST_LINE = 3_000
MOST_WORDS = 8  # a sentence with more may well say something that no reader understands


class TypedSheet:
    """`spellings` has a pattern for the name of each quantity; `facts` are right working."""

    def __init__(
        self,
        text: str,
        labels: Labels,
        spellings: Mapping[str, str] | None = None,
        facts: Callable[[], Iterable[Any]] = tuple,
    ):
        self.text, self.labels, self._facts = text, labels, facts
        self.equations: list[tuple[SheetLine, Equation]] = []  # taken out of the sentences
        self.sentences: list[tuple[SheetLine, Tokens]] = []
        self.tree, self.unlexed = newick_file(labels, text), list[Unreadable]()
        lexer, other_case = labels.lexer(spellings or {}), labels.has_other_case(text)
        numbered = [name for name in labels.rows if name.isdigit()]
        ruled = re.search(RULED_HEADER, text) if "|" in text else None
        for number, row in enumerate([] if self.tree else text.splitlines(), 1):
            line, plain = SheetLine(number, row.strip()), " ".join(labels.masked(row).split())
            if ruled and plain.count("|") == ruled[0].count("|"):
                plain = re.sub(r"^\d+ ?\|" if ruled[1][0] in "SsKk步RrIi" else "^", "", plain)
                plain = plain.replace("|", ";").strip()
            elif plain.startswith("|") and plain.endswith("|"):
                plain = plain.replace("|", ";").strip("; ")
            try:
                if len(plain) > LONGEST_LINE:
                    raise Unreadable("too-long")
                plain = re.sub(THOUSANDS, self._ungrouped, plain)
                rest, equations = without_arithmetic(without_markup(plain), numbered)
                self.equations += [(line, equation) for equation in equations]
                for sentence in re.split(rf"{SENTENCE_END}(?![^(]*\))", rest):
                    if not (re.fullmatch(SIGN_OFF, sentence) or re.fullmatch(SIGN_OFF, plain)):
                        tokens = labels.tokens(sentence, other_case, lexer).opened()
                        legend = (x for x in tokens.runs("o=o") if len({*tokens[x].groups}) == 1)
                        tokens = tokens.without(legend)  # L = Leeds
                        self.sentences += [(line, tokens)] if tokens.has("[onwcb]") else []
            except Unreadable as fault:
                fault.line = line
                self.unlexed.append(fault)
        self.start()

    def _ungrouped(self, found: re.Match[str]) -> str:
        """`13,656` is 13656 if that is clearly nearer to a number of the task than 13.656 or 13."""
        parts, sizes = found[0].split(found[1]), np.abs(self.facts[self.facts != 0])
        ways = np.array(["".join(parts), ".".join(parts[:2]), parts[0]], float)
        whole, *others = np.abs(np.log10(ways[:, None] / sizes)).min(axis=1, initial=np.inf)
        return "".join(parts) if whole + 0.01 < min(1, *others) else found[0]

    def start(self) -> None:
        """Begin a reading, with nothing ticked off."""
        self.faults = list(self.unlexed)  # what could not be read
        self.guesses: list[Unreadable] = []  # these stand only if the answer is then right
        self.skipped: list[Unreadable] = []  # remarks that may hold a step
        self.objections: list[Unreadable] = []  # wrong working, on the way to a result
        self.taken: set[int] = set()
        self.place, self.line, self.heading = 0, SheetLine(1, ""), ""

    def read_each(self, read: Callable[[Tokens], object], backwards: bool = False) -> None:
        """Note what cannot be read, and go on, so that the form is filled as far as can be."""
        for place, (line, tokens) in [*enumerate(self.sentences)][:: -1 if backwards else 1]:
            self.place, self.line = place, line
            try:
                if (rest := self.rest(tokens)).has("[onwcbg]"):
                    read(rest)
            except Unreadable as fault:
                fault.line = fault.line or line
                self.faults.append(fault)

    def take(self, tokens: Iterable[Token], numbers: bool = False) -> None:
        """Tick off objects and words. Numbers among them stay, unless they have been read."""
        leaves = Tokens(tokens).flat
        self.taken.update(t.id for t in leaves if numbers or t.kind != "n" or t.groups)

    def rest(self, tokens: Tokens) -> Tokens:
        """The tokens that are not ticked off yet."""
        if self.taken.isdisjoint(token.id for token in tokens.flat):
            return tokens
        return Tokens(t for t in tokens if any(x.id not in self.taken for x in t.flat))

    def guess(self, key: str, /, **values: Any) -> None:
        self.guesses.append(Unreadable(key, self.line, **values))

    def verify(self, tokens: Tokens, right: Any) -> None:
        """Tick off working that has no field. Its numbers must be among these values."""
        self.take(tokens, numbers=True)
        if not self._is_among(tokens, right):
            self.faults.append(Unreadable("meaning", self.line, text=tokens.flat[-1].text))

    def _is_among(self, tokens: Tokens, values: Any) -> bool:
        return any(all(is_near(x, values) for x in own) for own in self.readings(tokens))

    def readings(self, tokens: Tokens) -> list[list[Numeral]]:
        """The numbers among the tokens, with decimal commas and with list commas."""
        texts = [token.text for token in tokens.flat.only("n")]
        ways = [texts, [part for text in texts for part in text.split(",")]]
        read = ([numeral(x) for x in way] for way in ways[:: -1 if self._has_points else 1])
        return [list(filter(None, numbers)) for numbers in read if all(numbers)]

    def numbers(self, tokens: Tokens, *counts: int) -> list[Numeral]:
        """Take so many numbers, or else none. The count settles what a comma means."""
        numbers = next((own for own in self.readings(tokens) if len(own) in counts), [])
        self.take(tokens.flat.only("n") if numbers else (), numbers=True)
        return numbers

    def number(self, tokens: Tokens) -> Numeral:
        """Take the first number."""
        if not (numbers := self.numbers(tokens.flat.only("n")[:1], 1)):
            raise Unreadable("number", text="".join(token.text for token in tokens)[:40])
        return numbers[0]

    @cached_property
    def _has_points(self) -> bool:
        return bool(re.search(r"\d\.\d", self.text))

    @cached_property
    def facts(self) -> Floats:
        return np.concatenate([[0.0], *(np.ravel(each) for each in self._facts())])

    def audit(self, clusters: Collection[Group]) -> None:
        """What is left must be right working, and may speak only of the answer's `clusters`."""
        for line, tokens in self.sentences:
            self.line, loose = line, self.rest(leaves := tokens.flat)
            self._audit_numbers(leaves, loose)
            self._audit_groups(self.rest(tokens), clusters)
            is_read = len(loose) < len(leaves)
            if is_read and (loose.has("n") or loose.says(HEDGE)):
                self.guess("remark")
            elif loose.only("on") or (is_read and loose.shape.count("w") > MOST_WORDS):
                self.skipped.append(Unreadable("remark", line))

    def _audit_numbers(self, leaves: Tokens, loose: Tokens) -> None:
        """A small whole number may be a count, unless a name or an object stands before it."""
        named = {b.id for a, b in pairwise(leaves) if a.key or a.kind in "=o"}
        for token in loose.only("n"):
            is_count = token.text.isdigit() and not len(self.labels) < int(token.text) < 1e4
            is_free = (is_count or token.groups) and token.id not in named
            if not is_free and not self._is_among(Tokens([token]), self.facts):
                self.faults.append(Unreadable("meaning", self.line, text=token.text[:40]))

    def _audit_groups(self, left: Tokens, clusters: Collection[Group]) -> None:
        """A group in braces must be a cluster, and a bare list of three a part of one."""
        for run in left.find("[bg]|o(?:,?o){2,}"):
            rows, is_braced = tuple(sorted(run.members)), run[0].text[:1] in ("{", "")
            parts = (own for own in clusters if len(own) < len(self.labels))
            is_part = run.has("b") or any({*rows} <= {*own} for own in parts) or not clusters
            if is_braced and run[0].inner.has("^[nco,;]+$") and not rows:
                self.faults.append(Unreadable("label", self.line, text=run[0].text[:40]))
            elif rows[1:] and rows not in clusters and (is_braced or not is_part):
                self.objections.append(Unreadable("remark", self.line))

    def audit_arithmetic(self, terms_of: Callable[[float, bool], Iterable[Any]]) -> None:
        """Arithmetic must give its result, and from the numbers that right working takes."""
        for line, equation in self.equations:
            is_sum, wrong = "m" not in equation.first, []
            for result, terms in equation.terms():
                pools = list(terms_of(result, is_sum))
                wrong += [strays(terms, pool) for pool in pools]
                wrong += [] if pools else [[] if is_sum else strays({*terms}, self.facts)]
            if not equation.holds():
                self.objections.append(Unreadable("twice", line, **equation._asdict()))
            elif wrong and all(wrong):
                text = f"{min(wrong, key=len)[0]:g}"
                self.objections.append(Unreadable("term", line, text=text))


def is_near(number: Numeral, values: Any) -> bool:
    """Whether one of the values gives this number, as far as it is written."""
    places = 3 if number.decimals is None else min(max(number.decimals, 1), 3)
    slack = 10.0**-places * (1.1 if places > 1 else 0.51) + 0.001 * abs(number.value)
    return bool((np.abs(np.asarray(values) - number.value) <= slack).any())


def agree(one: Numeral, other: Numeral) -> bool:
    """Whether these are one number, perhaps rounded differently."""
    decimals = min(9 if x.decimals is None else x.decimals or 2 for x in (one, other))
    return math.isclose(one.value, other.value, abs_tol=0.51 * 10.0**-decimals)


def put(values: dict[Any, Any], key: Any, number: Numeral) -> None:
    """Fill a field or a cell. It may be said again, but not otherwise."""
    if not agree(values.setdefault(key, number), number):
        raise Unreadable("twice", first=values[key].text, second=number.text)
