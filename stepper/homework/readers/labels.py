"""What the objects of a task are called, and finding them in a line."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import count
from typing import Any
from unicodedata import normalize

from stepper.core.data import Data, is_list
from stepper.homework.form import Group
from stepper.homework.notes import Unreadable
from stepper.homework.numerals import numeral
from stepper.homework.readers.tokens import Token, Tokens
from stepper.homework.readers.wording import ALSO_WORDS, HAN, LETTER, MASK, PUNCTUATION, may_be_word
from stepper.language.names import Names

FIRST_MASK = 0xF0000  # private-use characters stand for labels, which may hold any punctuation
SPACED = r"[^\W\u2e80-\u9fff]"  # a character of a script that puts spaces between words
DIGITS = r"(?:\d+(?:[.,]\d+)*(?:e[-+]?\d+)?|(?<![\w.])\.\d+)"
ATOM = rf"(?:√?(?:{DIGITS}|\([\d.,√ +*/²-]+\)(?=[*/]))|√\([\d.,√ +*/²()-]+?\)|(?<=[*/\d])π|π(?=/))"
TOKEN = (
    rf"(?P<o>{MASK}+)|(?P<n>(?:(?<![\w)}}\]])(?<!{MASK})-)?{ATOM}"
    rf"(?:[*/^](?:{ATOM}|\([\d.,]+\))|(?=[√π]){ATOM})*(?: ?%|²)?)"
    rf"|(?P<w>(?:(?!\d){SPACED}+|[\u2e80-\u9fff]+(?:(?<=[簇类组心段])\d\b(?![.,]\d))?)(?:'[a-z]*)?)"
    r"|[(){}\[\]=:→+∪&|/,;<>@-]"
)
SIGNS = {"→": ">", "∪": "+", "&": "+", ">": "<", "@": ":"}
IDS, CASES = count(), (str.swapcase, str.lower, str.title)


class Labels:
    def __init__(self, names: Sequence[str], aliases: Mapping[str, str] | None = None) -> None:
        self.names, self.rows = names, {name: row for row, name in [*enumerate(names)][::-1]}
        self.rows |= {alias: self.rows[name] for alias, name in (aliases or {}).items()}
        self.letters = {name for name in self.rows if len(name) == 1 and name.isalnum()}
        self.has_decimals = any("." in name for name in names)  # then 1.0 is the object 1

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
        """With the names in another case or without accents, if the text has any so."""
        plain = {re.sub("[\u0300-\u036f]", "", normalize("NFD", x)): x for x in self.names}
        aliases = plain | {way(x): x for x in self.names for way in CASES}
        aliases = {alias: name for alias, name in aliases.items() if alias not in self.rows}
        words = (x for x in re.findall(r"\w+", text) if not re.fullmatch(ALSO_WORDS, x))
        is_used = any(word in aliases or aliases.keys() >= {*word} for word in words)
        return Labels(self.names, aliases) if is_used else None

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

    def lexer(self, spellings: Mapping[str, str]) -> re.Pattern[str]:
        """Finds the names of quantities too. Their subject may be glued on: μ1, r_a, zA, Qab."""
        own = "[" + "".join(sorted(self.letters)) + "\0]"
        names = "|".join(f"(?P<_{key}>{pattern})" for key, pattern in spellings.items()) or "(?!)"
        end = rf"(?:(?!{LETTER})|(?<={HAN})|(?={own}{{1,2}} ?=|²))"
        objects = rf"{own}{{2,}}\b|{own}(?!\w| ?[=(²']| is \d)"  # S may be an object
        return re.compile(rf"(?<!{SPACED})(?!{objects})(?:{names}){end}_?|{TOKEN}")

    def tokens(self, masked: str, lexer: re.Pattern[str] | str = TOKEN) -> Tokens:
        levels, starts = [Tokens()], list[int]()
        for found in re.finditer(lexer, masked):
            if found[0] in "({[" and len(starts) < 60:
                levels.append(Tokens())
                starts.append(found.start())
            elif found[0] in ")}]" and starts:
                inner, text = levels.pop(), masked[starts.pop() : found.end()]
                comma = "." if inner.has(";") else ", "
                point = ", ".join(token.text.replace(",", comma) for token in inner.only("n"))
                rows = self._spelt(f"({point})")
                levels[-1].append(Token("b", text, next(IDS), (rows,) if rows else (), inner))
            elif found[0] in "({[)}]":
                raise Unreadable("brackets")
            else:
                levels[-1].append(self._token(found, next(IDS), bool(starts)))
        if starts:
            raise Unreadable("brackets")
        return levels[0]

    def _token(self, found: re.Match[str], id_: int, bracketed: bool) -> Token:
        text, (start, end) = found[0], found.span()
        before, after = found.string[max(start - 30, 0) : start], found.string[end : end + 60]
        if not found.lastgroup:
            return Token(SIGNS.get(text, text), text, id_)
        if (key := found.lastgroup[1:]) and found.lastgroup[0] == "_":
            kind = "k" if key.startswith("is_") else "q"
            return Token(kind, text.rstrip("_"), id_, key=key.removeprefix("is_"))
        if found.lastgroup == "o":
            rows = tuple(ord(mask) - FIRST_MASK for mask in text)
            return Token("o", self.show(rows), id_, (rows,))
        if found.lastgroup == "n":
            parts = tuple(map(self._spelt, text.split(",")))
            if not all(parts) and self.has_decimals and (number := numeral(text)):
                parts = (self._spelt(f"{number.value:.10g}"),)
            is_index = text.isdecimal() and re.search(r"[^\W\d\u2e80-\u9fff]$", before)
            groups = parts if all(parts) else ()
            is_pair = groups and text[1:] and re.search(r"\b[dD]$", before)  # as in d35
            return Token("c" if is_index and not is_pair else "n", text, id_, groups)
        rows = self._spelt(text)
        if not rows and re.fullmatch(r"[xXpPoOG]\d+", text) and not re.match(" ?[=:] ?{", after):
            rows = self._spelt(text[1:])  # x2 for 2
        kind = "w" if not rows or may_be_word(text, before, after, bracketed) else "o"
        is_name = not rows and re.search(r"\d|^[A-Z]$|^[IVX]+$", text)
        return Token("c" if is_name else kind, text, id_, (rows,) if rows else ())

    def _spelt(self, text: str) -> Group:
        """The object of this name, or the objects that are run together in `AB` or `24`."""
        is_glued = len(set(text) & self.letters) == len(text) and len(self.letters) >= len(self)
        is_glued = is_glued and (text.isalpha() or self.letters >= {*self.names})
        names = [text] if text in self.rows else list(text) if is_glued else []
        return tuple(self.rows[name] for name in names)

    def group(self, given: Any) -> list[int]:
        """One label, several, or text that lists them, such as "A and D"."""
        if is_list(given):
            return [row for item in given for row in self.group(item)]
        text = str(given) if str(given) in self.rows else str(given).removesuffix(".0")
        if text in self.rows:
            return [self.rows[text]]
        if rows := self.tokens(self.masked(text)).members or self.tokens(text.swapcase()).members:
            return list(rows)
        raise Unreadable("label", text=text[:40])

    def sorted_groups(self, groups: Iterable[Iterable[int]]) -> list[Group]:
        """Objects that share a name, as equal values do, are taken one after another."""
        free: dict[str, list[int]] = {}
        for row, name in enumerate(self.names):
            free.setdefault(name, []).append(row)
        rows = ([(free[self.names[row]] or [row]).pop(0) for row in group] for group in groups)
        return [tuple(sorted(group)) for group in rows]

    def has_repeat(self, rows: Group) -> bool:
        """Whether a name stands more often than there are objects of that name."""
        return len({*rows}) < len(rows) and len({*self.sorted_groups([rows])[0]}) < len(rows)


def _label_pattern(name: str) -> str:
    name = name.translate(PUNCTUATION).strip()
    body = r"\s+".join(map(re.escape, name.split())).replace(r",\s+", r"[,;]?\s*(?<=[,; ])")
    if re.fullmatch(rf"{LETTER}+\d+", name):  # these may be run together, as in P1P2
        return rf"(?<!(?!\d){SPACED})({body})(?!\d)"
    before = rf"(?<!{SPACED})" if re.match(SPACED, name[0]) else ""
    after = rf"(?!{SPACED})" if re.match(SPACED, name[-1]) else ""
    return f"{before}({body}){after}"
