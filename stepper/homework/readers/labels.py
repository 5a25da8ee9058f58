"""What the objects of a task are called, and finding them in a line."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any
from unicodedata import normalize

from stepper.core.data import Data, is_list
from stepper.homework.form import Group
from stepper.homework.notes import Unreadable
from stepper.homework.numerals import numeral
from stepper.homework.readers.tokens import Token, Tokens
from stepper.homework.readers.wording import HAN, LETTER, PUNCTUATION, may_be_word
from stepper.language.names import Names

FIRST_MASK = 0xF0000  # private-use characters stand for labels, which may hold any punctuation
MASK = "[\U000f0000-\U000fffff]"
SPACED = r"[^\W\u2e80-\u9fff]"  # a character of a script that puts spaces between words
DIGITS = r"(?:\d+(?:[.,]\d+)*(?:e[-+]?\d+)?|(?<![\w.])\.\d+)"
ATOM = rf"(?:√?(?:{DIGITS}|\([\d.,√ +*/²-]+\)(?=[*/]))|√\([\d.,√ +*/²()-]+?\)|(?<=[*/\d])π|π(?=/))"
TOKEN = (
    rf"(?P<o>{MASK}+)|(?P<n>(?:(?<![\w)}}\]])(?<!{MASK})-)?{ATOM}"
    rf"(?:[*/^](?:{ATOM}|\([\d.,]+\))|(?=[√π]){ATOM})*(?: ?%)?)"
    rf"|(?P<w>(?:(?!\d){SPACED}+|[\u2e80-\u9fff]+(?:(?<=[簇类组心段])\d\b(?![.,]\d))?)(?:'[a-z]*)?)"
    r"|[(){}\[\]=:→+∪&|/,;<>-]"
)
LEGEND = rf"\b([A-Z]) ?= ?({LETTER}{{3,}})"
SIGNS = {"→": ">", "∪": "+", "&": "+", ">": "<"}


class Labels:
    def __init__(self, names: Sequence[str], aliases: Mapping[str, str] | None = None) -> None:
        self.names, self.rows = names, {name: row for row, name in [*enumerate(names)][::-1]}
        self.rows |= {alias: self.rows[name] for alias, name in (aliases or {}).items()}
        self.letters = {name for name in self.rows if len(name) == 1 and name.isalnum()}
        self.are_numbers = any(name.isdigit() for name in self.rows)

    @classmethod
    def of(cls, data: Data) -> "Labels":
        return cls(data.names, Names(data).aliases)

    @classmethod
    def by_values(cls, data: Data) -> "Labels":
        """Points are often called by their values, as in `{0} {2, 3, 10}`."""
        values = [", ".join(f"{x:.10g}" for x in point) for point in data.values.tolist()]
        names = [f"({text})" if "," in text else text for text in values]
        return cls(names, {x: y for x, y in zip(data.names, names, strict=True) if not numeral(x)})

    def respelt(self, text: str) -> "Labels | None":
        """With a text's own spellings, if it has any: `measles`, `Asp`, `Bogotá`, `L = Leeds`."""
        words = set(re.findall(rf"\b{LETTER}{{3,}}\b", text))
        plain = {*map(_plain, words)}
        aliases = {x: name for x, name in re.findall(LEGEND, text) if name in self.names}
        for word in words - self.rows.keys():
            names = [name for name in self.names if _plain(name).startswith(_plain(word))]
            if len(names) == 1 and _plain(names[0]) not in plain - {_plain(word)}:
                aliases[word] = names[0]
        known = {alias: self.names[row] for alias, row in self.rows.items()}
        return Labels(self.names, known | aliases) if aliases else None

    def __len__(self) -> int:
        return len(self.names)

    def show(self, group: Iterable[int], braces: bool = False) -> str:
        names = [self.names[row] for row in group]
        return names[0] if len(names) == 1 and not braces else "{" + ", ".join(names) + "}"

    def show_all(self, groups: Iterable[Iterable[int]]) -> str:
        return " ".join(self.show(group, braces=True) for group in groups)

    @cached_property
    def _worded(self) -> tuple[str, str]:
        """Matches the labels that are no letter, number or point, longest first; their masks."""
        plain = rf"{LETTER}|-?\d+(\.\d+)?|\([-\d., e]+\)|\s*"
        names = sorted((x for x in self.rows if not re.fullmatch(plain, x)), key=len, reverse=True)
        masks = "".join(chr(FIRST_MASK + self.rows[name]) for name in names)
        return "|".join(map(_label_pattern, names)), masks

    def masked(self, text: str) -> str:
        """Each such label as one character. Case is ignored where none is found without that."""
        (pattern, masks), text = self._worded, re.sub(MASK, "", text.translate(PUNCTUATION))
        flags = re.NOFLAG if re.search(pattern, text) else re.IGNORECASE
        return re.sub(pattern or "(?!)", lambda m: masks[(m.lastindex or 1) - 1], text, flags=flags)

    def has_other_case(self, text: str) -> bool:
        """Whether a text calls A and B a and b, or the other way round."""
        words = re.findall(r"\b[A-Za-z]+\b(?!\()", text)
        own = {x for word in words if self.letters >= set(word) for x in word}
        other = {x for word in words if self.letters >= set(word.swapcase()) for x in word}
        return len(other) > max(len(own), 1)

    def lexer(self, spellings: Mapping[str, str]) -> re.Pattern[str]:
        """Finds the names of quantities too. Their subject may be glued on: μ1, r_a, zA, Qab."""
        own = "[" + "".join(sorted(self.letters)) + "\0]"
        names = "|".join(f"(?P<_{key}>{pattern})" for key, pattern in spellings.items()) or "(?!)"
        end = rf"(?:(?!{LETTER})|(?<={HAN})|(?={own}{{1,2}} ?=|²))"
        return re.compile(rf"(?<![^\W\u2e80-\u9fff])(?!{own}{{2,}}\b)(?:{names}){end}_?|{TOKEN}")

    def tokens(
        self, masked: str, other_case: bool = False, lexer: re.Pattern[str] | None = None
    ) -> Tokens:
        levels, starts = [Tokens()], list[int]()
        for found in re.finditer(lexer or TOKEN, masked):
            if found[0] in "({[" and len(starts) < 60:
                levels.append(Tokens())
                starts.append(found.start())
            elif found[0] in ")}]" and starts:
                inner, text = levels.pop(), masked[starts.pop() : found.end()]
                point = ", ".join(token.text.replace(",", ", ") for token in inner.only("n"))
                rows = self._spelt(f"({point})")
                levels[-1].append(Token("b", text, (rows,) if rows else (), inner))
            elif found[0] in "({[)}]":
                raise Unreadable("brackets")
            else:
                levels[-1].append(self._token(found, other_case, bool(starts)))
        if starts:
            raise Unreadable("brackets")
        return levels[0]

    def _token(self, found: re.Match[str], other_case: bool, bracketed: bool) -> Token:
        text, (start, end) = found[0], found.span()
        before, after = found.string[max(start - 30, 0) : start], found.string[end : end + 60]
        if not found.lastgroup:
            return Token(SIGNS.get(text, text), text)
        if found.lastgroup[0] == "_":
            return Token("w", text.rstrip("_"), key=found.lastgroup[1:])
        if found.lastgroup == "o":
            rows = tuple(ord(mask) - FIRST_MASK for mask in text)
            return Token("o", self.show(rows), (rows,))
        if found.lastgroup == "n":
            parts = tuple(map(self._spelt, text.split(",")))
            if len({*sum(parts, ())}) < len(sum(parts, ())) and max(map(len, parts)) > 1:
                parts = ((),)  # 1,41 would name 1 twice
            if not all(parts) and (number := numeral(text)) and number.value % 1:
                parts = (self._spelt(f"{number.value:.10g}"),)
            is_index = text.isdigit() and re.search(r"[^\W\d\u2e80-\u9fff]$", before)
            return Token("c" if is_index else "n", text, parts if all(parts) else ())
        rows = self._spelt(text.swapcase() if other_case else text)
        if not rows and re.fullmatch(r"[xXpPoOG]\d+", text) and not re.match(" ?[=:] ?{", after):
            rows = self._spelt(text[1:])  # x2 for 2
        if rows:
            return Token("o", text, (rows,), doubtful=may_be_word(text, before, after, bracketed))
        return Token("c" if re.search(r"\d|^[A-Z]$", text) else "w", text)

    def _spelt(self, text: str) -> Group:
        """The object of this name, or the objects that are run together in `AB` or `24`."""
        is_glued = len(set(text) & self.letters) == len(text) and len(self.letters) >= len(self)
        names = [text] if text in self.rows else list(text) if is_glued else []
        return tuple(self.rows[name] for name in names)

    def group(self, given: Any) -> list[int]:
        """One label, several, or text that lists them, such as "A and D"."""
        if is_list(given):
            return [row for item in given for row in self.group(item)]
        text = str(given) if str(given) in self.rows else str(given).removesuffix(".0")
        if text in self.rows:
            return [self.rows[text]]
        if rows := self.tokens(self.masked(text)).members or self.tokens(text, True).members:
            return list(rows)
        raise Unreadable("label", text=text[:40])

    def sorted_groups(self, groups: Iterable[Iterable[int]]) -> list[Group]:
        """Objects that share a name, as equal values do, are taken one after another."""
        free: dict[str, list[int]] = {}
        for row, name in enumerate(self.names):
            free.setdefault(name, []).append(row)
        rows = ([(free[self.names[row]] or [row]).pop(0) for row in group] for group in groups)
        return [tuple(sorted(group)) for group in rows]


def misplaced(groups: Iterable[Iterable[int]], n: int) -> list[int]:
    """The objects that are in no group, or in several."""
    counts = Counter(row for group in groups for row in group)
    return [row for row in range(n) if counts[row] != 1]


def _plain(word: str) -> str:
    return re.sub("[\u0300-\u036f]", "", normalize("NFD", word.lower()))


def _label_pattern(name: str) -> str:
    name = name.translate(PUNCTUATION).strip()
    body = r"\s+".join(map(re.escape, name.split())).replace(r",\s+", r"[,;]?\s*(?<=[,; ])")
    if re.fullmatch(rf"{LETTER}+\d+", name):  # these may be run together, as in P1P2
        return rf"(?<!(?!\d){SPACED})({body})(?!\d)"
    before = rf"(?<!{SPACED})" if re.match(SPACED, name[0]) else ""
    after = rf"(?!{SPACED})" if re.match(SPACED, name[-1]) else ""
    if name.istitle() and name.isalpha() and name[2:]:  # these too, as in AnnaBen
        return rf"(?-i:{before}|(?<=[a-z])(?=[A-Z]))({body})(?-i:{after}|(?=[A-Z][a-z]))"
    return f"{before}({body}){after}"
