"""A typed answer as lines of tokens, and the account that is kept of them.

A reader ticks off each token that it puts into the form, or checks. `audit` then goes through
all that is left, so no reader can drop a number or an object unseen.
"""

import re
from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from math import isclose
from typing import Any

import numpy as np

from stepper.core.data import Floats
from stepper.homework.form import Group
from stepper.homework.notes import SheetLine, Unreadable
from stepper.homework.numerals import Numeral, numeral
from stepper.homework.readers import newick, phrases, wording
from stepper.homework.readers.arithmetic import Equation, without_arithmetic
from stepper.homework.readers.labels import Labels
from stepper.homework.readers.tokens import Token, Tokens

THOUSANDS = r"(?<![\w.,])[1-9]\d{0,2}(?!\.\d{3}(?!\.\d))([,. '])\d{3}(?:\1\d{3})*(?!\d)"
# Mixed and recurring numbers, such as 5⅔, 5 2/3 and 5.(6), which the tokens would take apart.
MIXED = r"\d+ ?[¼-¾]|\d*[⅐-⅞]|(?<![\w.,/])[1-9]\d* \d/\d"
RECURRING = r"\d[.,]\d*[\u0304\u0305\u0307]|\d\.\d*\(\d\)(?![\w(])"
UNCLEAR = rf"({MIXED}|{RECURRING})|{wording.COUNT_OR_SUM}"
LONGEST_LINE = 3_000


class TypedSheet:
    """`spellings` has a pattern for the name of each quantity; `facts()` gives right working."""

    def __init__(self, text: str, labels: Labels, spellings: Any = None, facts: Any = tuple):
        self.text, self.labels, self._facts = text, labels, facts
        self.equations: list[tuple[SheetLine, Equation]] = []  # taken out of the sentences
        self.sentences: list[tuple[SheetLine, Tokens]] = []
        self.tree, self.unlexed = newick.newick_file(labels, text), list[Unreadable]()
        self._has_points = bool(re.search(r"\d\.\d|/\d+,\d", text))
        lexer = labels.lexer(spellings or {})
        numbered = [name for name in labels.rows if name.isdecimal()]
        for number, row in enumerate([] if self.tree else text.splitlines(), 1):
            line, plain = SheetLine(number, row.strip()), " ".join(labels.masked(row).split())
            try:
                if len(plain) > LONGEST_LINE:
                    raise Unreadable("too-long")
                if odd := re.search(UNCLEAR, line.text):
                    raise Unreadable("meaning", text=odd[1] or odd[2])
                plain = re.sub(THOUSANDS, self._ungrouped, plain)
                rest, equations = without_arithmetic(wording.without_markup(plain), numbered)
                self.equations += [(line, equation) for equation in equations]
                for sentence in re.split(wording.FULL_STOP, rest):
                    if not any(re.fullmatch(wording.SIGN_OFF, own) for own in (sentence, plain)):
                        tokens = phrases.in_context(labels.tokens(sentence, lexer))
                        self.sentences += [(line, tokens)] if tokens.has("[a-z]") else []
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
        self.place, self.line = 0, SheetLine(1, "")

    def read_each(self, read: Callable[[Tokens], object]) -> None:
        """Note what cannot be read, and go on, so that the form is filled as far as can be."""
        for place, (line, tokens) in enumerate(self.sentences):
            self.place, self.line = place, line
            try:
                if (rest := self.rest(tokens)).has("[a-z]"):
                    read(rest)
            except Unreadable as fault:
                fault.line = fault.line or line
                self.faults.append(fault)

    def take(self, tokens: Iterable[Token]) -> None:
        """Tick these off."""
        self.taken.update(id_ for token in tokens for id_ in token.ids)

    def rest(self, tokens: Tokens) -> Tokens:
        """The tokens that are not ticked off yet."""
        return Tokens([token for token in tokens if not self.taken.issuperset(token.ids)])

    def guess(self, key: str, /, **values: Any) -> None:
        self.guesses.append(Unreadable(key, self.line, **values))

    def verify(self, tokens: Tokens, right: Any) -> None:
        """Tick off working that has no field. Its numbers must be among these values."""
        self.take(tokens)
        if not any(all(is_near(x, right) for x in own) for own in self.readings(tokens)):
            self.faults.append(Unreadable("meaning", self.line, text=tokens[-1].text[:40]))

    def readings(self, tokens: Tokens) -> list[list[Numeral]]:
        """The numbers among the tokens, with decimal commas and with list commas."""
        texts = [token.text for token in tokens.flat.only("n")]
        ways = [texts, [part for text in texts for part in text.split(",")]]
        read = ([numeral(x) for x in way] for way in ways[:: -1 if self._has_points else 1])
        return [list(filter(None, numbers)) for numbers in read if all(numbers)]

    def numbers(self, tokens: Tokens, *counts: int) -> list[Numeral]:
        """Take so many numbers, or else none. The count settles what a comma means."""
        numbers = next((own for own in self.readings(tokens) if len(own) in counts), [])
        self.take(tokens.flat.only("n") if numbers else ())
        return numbers

    def number(self, tokens: Tokens) -> Numeral:
        if not (numbers := self.numbers(tokens, 1)):
            raise Unreadable("number", text=" ".join(token.text for token in tokens)[:40])
        return numbers[0]

    @cached_property
    def facts(self) -> Floats:
        return np.concatenate([[0.0], *(np.ravel(each) for each in self._facts())])

    def audit(self, clusters: Collection[Group]) -> None:
        """What is left must be right working, and may speak only of the answer's `clusters`."""
        for line, tokens in self.sentences:
            self.line, loose = line, self.rest(tokens)
            for run in loose.find("[qa=o]?[np]|(?<!q)b"):  # a small, unnamed number may be a count
                is_count = run[0].text.isdecimal() and not len(self.labels) < int(run[0].text) < 1e4
                if not (is_count or (run.has("b") and run.members)):
                    self.verify(run[-1:], self.facts)
            self._audit_groups(loose, clusters, tokens.has("b,?b"))
            self._audit_repeats(tokens)
            if tokens.has("[obnp][,(]?r[obnp]|^r.*[bnp]"):  # a second answer
                self.objections.append(Unreadable("one-each", line))
            is_read = len(loose) < len(tokens) or any(word.groups for word in loose.only("w&"))
            if is_read and (loose.has("[np]") or loose.says(wording.HEDGE)):
                self.guess("remark")
            elif loose.has("[obnp]"):
                self.skipped.append(Unreadable("remark", line))

    def _audit_repeats(self, tokens: Tokens) -> None:
        """No object may stand twice in a merge, or in one pair of braces."""
        for run in tokens.find(r"b\+[ob]|o\+b|b"):
            if self.labels.has_repeat(run.members) and (len(run) > 1 or run[0].text[0] == "{"):
                doubts = self.faults if len(run) > 1 else self.objections
                doubts.append(Unreadable("repeat", self.line))

    def _audit_groups(self, loose: Tokens, clusters: Collection[Group], is_listing: bool) -> None:
        """A group in braces must be a cluster, and so must any list but a pair or all objects."""
        for (token,) in phrases.with_lists(loose, ranges=False).find("(?<!q)b"):
            rows, is_braced = tuple(sorted(token.members)), token.text[0] == "{"
            is_free = not is_braced and len({*rows}) == len(rows) in (2, len(self.labels))
            fewest = 0 if is_braced and is_listing else 1  # "{D} moves" lists no cluster
            if is_braced and not rows and Tokens([token]).flat.has("^[no,;]+$"):
                self.faults.append(Unreadable("label", self.line, text=token.text[:40]))
            elif rows[fewest:] and clusters and rows not in clusters and not is_free:
                self.objections.append(Unreadable("remark", self.line))

    def audit_arithmetic(self, terms_of: Callable[[Numeral, bool], Iterable[Any]]) -> None:
        """Arithmetic must give its result, and from the numbers that right working takes."""
        for line, equation in self.equations:
            is_sum, wrong = "m" not in equation.first, []
            for result, *terms in equation.terms():
                pools = list(terms_of(result, is_sum))
                wrong += [_strays(terms, pool) for pool in pools]
                wrong += [] if pools else [[] if is_sum else _strays({*terms}, self.facts)]
            if not equation.holds():
                self.objections.append(Unreadable("twice", line, **equation._asdict()))
            elif wrong and all(wrong):
                self.objections.append(Unreadable("term", line, text=min(wrong, key=len)[0].text))


def _strays(terms: Iterable[Numeral], right: Any) -> list[Numeral]:
    """The terms that are left when each right one has been matched once."""
    free, found = np.ravel(right).tolist(), []
    for term in (term for term in terms if term.value):
        if is_near(term, free):
            free.remove(min(free, key=lambda value: abs(value - term.value)))
        else:
            found.append(term)
    return found


def is_near(number: Numeral, values: Any) -> bool:
    """Whether one of the values gives this number, as far as it is written."""
    places = 3 if number.decimals is None else min(max(number.decimals, 1), 3)
    slack = 10.0**-places * (1.1 if places > 1 else 0.51) + 0.001 * abs(number.value)
    return bool((np.abs(np.asarray(values) - number.value) <= slack).any())


def agree(one: Numeral, other: Numeral, share: float = 1e-9) -> bool:
    """Whether these are one number, perhaps rounded differently."""
    decimals = min(9 if x.decimals is None else x.decimals or 2 for x in (one, other))
    return isclose(one.value, other.value, rel_tol=share, abs_tol=0.51 * 10.0**-decimals)


def put(values: dict[Any, Any], key: Any, number: Numeral) -> None:
    """Fill a field or a cell. It may be said again, but not otherwise."""
    if not agree(values.setdefault(key, number), number):
        raise Unreadable("twice", first=values[key].text, second=number.text)
