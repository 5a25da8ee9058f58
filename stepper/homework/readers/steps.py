"""One step of a tree in a sentence: some groups and a height, however they are written."""

import re
from collections.abc import Callable, Iterator
from itertools import combinations, pairwise
from typing import NamedTuple, TypeVar

from stepper.homework.notes import Unreadable
from stepper.homework.readers.sheet import TypedSheet
from stepper.homework.readers.tokens import Tokens
from stepper.homework.readers.wording import HEIGHT, any_of

T = TypeVar("T")
AT = any_of("at distance bei abstand vzdál* odleg* 距离 similarity podob* ähnlichkeit 相似")
THEN = any_of("then so and but followed next finally while which because pak dann potem")
SAID, ASIDE = "a+[w=:]?n", "(?:[wa]+[ob]t[ob](?=[,;])|b(?=,)|[wa]*)"  # over kinds of token
MOST_DOUBTS = 5  # every choice among so many words that may be objects is tried


class Parsing(NamedTuple):
    """One way to take a line: its height if it has one, and the other tokens that count."""

    tokens: Tokens
    height: Tokens


def best_parsing(
    sheet: TypedSheet, tokens: Tokens, step: int, fit: Callable[[Parsing], tuple[int, T] | None]
) -> tuple[Parsing, T]:
    """The parsing that fits the student's own clusters. `fit` gives a rank and the meaning."""
    for run in tokens.find(r"\+[nc]|[nc](?=\+)"):
        if not run[-1].members:
            raise Unreadable("label", text=run[-1].text[:40])
    opened = unwrapped(tokens)
    if opened.has("^n{7}$"):  # SPSS adds three columns of stages
        sheet.take(opened[4:], numbers=True)
    fits = ((parsing, fit(parsing)) for parsing in _parsings(sheet.rest(opened), step))
    if not (found := [((own[0], bool(each.height)), each, own[1]) for each, own in fits if own]):
        raise Unreadable("pair")
    rank, parsing, meaning = max(found, key=lambda each: each[0])
    kept = {token.id for token in parsing.tokens + parsing.height}
    sheet.take((t for t in opened.only("n") if t.id not in kept), numbers=True)  # a step's number
    has_rival = any(own == rank and other != meaning for own, _, other in found)
    if words := [t.text for t in (tokens if has_rival else parsing.tokens) if t.doubtful]:
        sheet.guess("word", text=words[0])
    elif re.search(r"(?i)(?<!square )\broot +\(?\d", sheet.line.text):  # the tree's, or √
        sheet.guess("remark")
    elif has_rival or (tokens.has("^n:[^n]*$") and tokens[0].text == str(step)):
        sheet.guess("pair")
    return parsing, meaning


def _parsings(tokens: Tokens, step: int) -> Iterator[Parsing]:
    """Each choice of a height, and of the words and counters to leave out; the likeliest first."""
    marked = tokens.marked("h", HEIGHT).marked("a", AT)
    firsts = marked.runs(r"^w*n(?![+|])|^hn(?=.*[ha=]n)")
    counters = [run.stop - 1 for run in firsts if tokens[run][-1].text == str(step)]
    doubts = [*counters, *(i for i, token in enumerate(tokens) if token.doubtful)][:MOST_DOUBTS]

    def places(before: str) -> list[int]:
        runs = marked.runs(rf"{before}(?<![+|])n(?![+|])")
        return [run.stop - 1 for run in runs if run.stop - 1 not in counters]

    sure = [at for at in places("h.?") + places("[a=]") + places("") if not tokens[at].groups]
    choices = sure[:1] or places("[ha]")[-1:] or [*places("[=:]")[::-1], *places("")[::-1], -1]
    choices = [0] if choices == [-1] and counters and tokens.has("^n:") else choices
    for place in dict.fromkeys(choices):
        for count in range(len(doubts), -1, -1):
            for dropped in combinations(doubts, count):
                rest = tokens.without(slice(i, i + 1) for i in (place, *dropped))
                yield Parsing(rest, tokens[place : place + 1] if place >= 0 else Tokens())


def unwrapped(tokens: Tokens) -> Tokens:
    """Without the brackets round a height, a remark or the whole line."""
    found = Tokens()
    for token in tokens:
        if token.kind == "|" and found.shape == "n" and not found.members:  # a table's rule
            continue
        is_height = token.inner.shape == "n" and token is tokens[-1] and token.text[0] == "("
        is_point = token.inner.has("^n[n,;]+$") and len(tokens.only("onbcw")) > 1
        opens = (is_height and not found.has(r"[+|]$")) or not (token.members or is_point)
        found += unwrapped(token.inner) if token.kind == "b" and opens else [token]
    return found


def steps_apart(sheet: TypedSheet, tokens: Tokens) -> list[Tokens]:
    """The parts of a sentence, each with one height. One ends at the comma or "then" after it."""
    shape, ends = tokens.marked("a", f"{AT}|{HEIGHT}").marked("t", THEN).shape, [0]
    is_reversed = re.match(f"[wt]*{SAID}[^nt:]*[ob][^n]*[,;t]w?{SAID}[^n]*[ob]", shape)
    for at, token in enumerate([] if is_reversed else tokens):
        gap = re.match(f"{ASIDE}(?=[,;t>])|w*$|(?=.*n)", shape[at + 1 :])
        is_said = (
            re.match(f"[=:a]n{ASIDE}(?:[,;t>]|$)", shape[at - 1 :]) and tokens[ends[-1] : at].groups
        )
        is_height = token.flat.shape == "n" and (is_said or not token.members)
        if is_height and gap and at >= ends[-1] and not re.match("tn|=n", shape[at + 1 :]):
            end = at + 1 + gap.end()
            ends += [end] if tokens[ends[-1] : end].has("[obc]|n.*n") or gap[0] or ends[1:] else []
    ends += [found.start() for found in re.finditer(f"[,;t]w?{SAID}", shape) if is_reversed]
    if ends[1:] and not tokens[ends[-1] :].flat.has("n|o.*o"):
        ends.pop()
    if any(shape[end] not in ",;" for end in ends[1:]):
        sheet.guess("one-each")
    return [tokens[i:j] for i, j in pairwise([*ends, len(tokens)])]
