"""Numbers with what is said of them: `s(A) = 0.68`, `the means are 2 and 7`, `A 2, B 3`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from stepper.homework.form import Group
from stepper.homework.readers.sheet import TypedSheet
from stepper.homework.readers.tokens import Token, Tokens
from stepper.homework.readers.wording import AND, IS

# Over kinds of token. Here q is a name, p a point, s a subject, x an axis and & "and".
VALUES = "(?:x=)?[np](?:[,;/|]?&?(?:x=)?[np])*"
SUBJECT = r"(?<![=np])[np](?=[bn]?(?::[qwv=]*|=[wv]?)[np])|(?<=q)[np](?=[np]?=)|(?<=qp)[np](?==)"


class Statement(NamedTuple):
    key: str  # the quantity that is named, here or in a heading; or ""
    before: Tokens  # what stands before its name
    subject: Tokens  # what follows the name: `(A)`, or `of cluster 2`
    values: Tokens

    @property
    def head(self) -> Tokens:
        return self.before + self.subject

    @property
    def cluster(self) -> int | None:
        """The cluster or component that is meant, counted from 0."""
        tokens = (self.subject + self.before[::-1]).flat
        return next((token.index for token in tokens if token.index is not None), None)


def statements(sheet: TypedSheet, tokens: Tokens, headings: bool = False) -> Iterator[Statement]:
    """Each list of numbers. With `headings`, one with no words goes by the latest name."""
    kinds = "".join(map(_kind, tokens.marked("=", IS).marked("x", "[xy]").marked("&", AND)))
    shape, start = re.sub(SUBJECT, "s", kinds), 0
    for found in re.finditer(f"{VALUES}|$", shape):
        head, outline = tokens[start : found.start()], shape[start : found.start()]
        values, start = tokens[found.start() : found.end()], found.end()
        cut = max(
            (m.start() for m in re.finditer("g|[,;:>&](?=.*q)|(?<!=)qc=$", outline)), default=0
        )
        names = [m.start() + cut for m in re.finditer("(?:^|(?<==))[^q=]*?(?=q)", outline[cut:])]
        names = [outline.index("q", at) for at in names]  # several, as in a = b = 3
        if names:
            is_formula = re.search("[qbs][-+/]q", outline[cut:])
            sheet.heading = "" if is_formula else head[names[-1]].key
            for at, end in zip(names, [*names[1:], None], strict=True) if values else ():
                yield Statement(
                    sheet.heading and head[at].key, head[:at], head[at + 1 : end], values
                )
        elif start > len(values) + len(head) and re.fullmatch("[,&]+[vw]{1,2}c=", outline):
            yield Statement(sheet.heading, Tokens(), head, values)  # "…, and of cluster 2 is 7"
        elif values or found.start() == 0 or "g" in outline:
            sheet.heading = (
                sheet.heading if headings and not re.search("[gw](?!,$)", outline) else ""
            )
            yield from [Statement(sheet.heading, head, Tokens(), values)] if values else ()


def _kind(token: Token) -> str:
    is_point = token.kind == "b" and token.text[0] != "{" and token.inner.flat.has("^[n,;|]+$")
    if token.key or is_point:
        return "q" if token.key else "p"
    return "&" if token.doubtful else "v" if token.says(r"\D{1,2}|new") else token.kind


def labelled(tokens: Tokens) -> tuple[Group, list[tuple[Group, Tokens]]]:
    """Objects that take turns with numbers, in either order; and an object that leads them all."""
    tokens = tokens.copy()
    for run in tokens.runs("(?<![=:])n(?=[=:]n)"):  # objects that are called by numbers
        tokens[run.start] = replace(tokens[run.start], kind="o")
    core = Tokens(t for t in tokens.only("onb") if t.kind == "n" or t.members or t.inner.has("^n$"))
    shape = "".join("n" if t.flat.shape == "n" else "o" if t.members else "?" for t in core)
    if not (found := re.fullmatch("(o??)((?:on)+|(?:no)+)", shape)):
        return (), []
    pairs = [core[at : at + 2] for at in range(len(found[1]), len(core), 2)]
    pairs = pairs if found[2][0] == "o" else [pair[::-1] for pair in pairs]
    return tuple(sorted(core[: len(found[1])].members)), [(x[:1].groups[0], x) for x in pairs]


def object_row(tokens: Tokens) -> tuple[int | None, Tokens]:
    """A line about one object, which it begins with: the object, and what follows."""
    lead = (
        tokens[1].inner[:1] if tokens[0].key and tokens.has("^wb[=:]") else tokens.find("[on]|$")[0]
    )
    rest = tokens.without([*tokens.runs("wb(?=[=:])"), *tokens.runs("^w?[on]")])
    is_row = (
        len(lead.members) == 1
        and tokens.has("^(w?[on]|wb[=:])")
        and not (tokens[0].key and tokens.has("^wn"))
    )
    return (lead.members[0], rest) if is_row and not rest.flat.only("o") else (None, tokens)
