"""The phrases of a sentence: lists of objects, and numbers with what is said of them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from stepper.homework.readers.tokens import Token, Tokens
from stepper.homework.readers.wording import AND, AT, IS, OR, THEN

# The patterns here are over kinds of token.
WORDS = {"a": AT, "&": AND, "t": THEN, "r": OR, "x": "[xy]", "=": IS, "-": "to|bis|až|至|到"}
CONTEXTS = {"=": "[aqob][^,;]{0,3}_", "-": "o_[on]"}  # elsewhere "is" and "to" are mere words
ANNOUNCED = r"(?:[aq][bcw]?[=:]*|[ob][:>]|>n:|(?<!c)=)$"  # what follows this is a number
COUNTER = "(?:^|(?<=^[wa]))n(?=:.*[np])|^n(?=[;|]?c?[:=]?[ob].*[np])"
# "And" may begin the next list, and G stands for objects that are run together.
LIST = r"[bG]|o-o|o(?:(?:[,+]o(?!-o))+|(?:;o)+(?![-o]|,o)|(?:o(?!,o))*)(?:,?&o(?![,+]?o))?"
VALUES = "(?:x=)?[np](?:[,;/|]?&?(?:x=)?[np])*"
PAUSE = "[;t(]|(?<![ob,])[,&]|[,&](?![,&]?[ob])"  # a comma within a list of objects is none
NAMES = "q(?![^q]*q)|q(?=[^,;:>&t(q]*=[^,;:>&t(]*q)"  # the last; or several, as in a = b = 3


def in_context(tokens: Tokens) -> Tokens:
    """Each token as what it is where it stands. The 2 of `1 + 2: 2` is two things."""
    found, tokens = Tokens(), _opened(tokens)
    for at, token in enumerate(tokens):
        kind, before, after = token.kind, found[-6:], tokens[at + 1 : at + 5].shape
        if kind == "w":
            kind = next((kind for kind, words in WORDS.items() if token.says(words)), "w")
            kind = kind if re.search(CONTEXTS.get(kind, ""), f"{before.shape}_{after}") else "w"
        elif kind == "n" and token.groups and not _is_value(token, before, after):
            kind = "o"
        elif token.inner and token.text[0] != "{" and token.inner.flat.has("^[n,;|]+$"):
            kind = "p" if _is_value(token, before, after) else "b"
        found.append(token._replace(kind=kind))
    counters = [run[0] for run in found.find(COUNTER) if run[0].text.isdecimal()]
    return Tokens([token for token in found if token not in counters])


def _is_value(token: Token, before: Tokens, after: str) -> bool:
    """A number that is also a label is an object, unless something announces a number."""
    if before.has("[qk][ob]?$") and re.match("[nb]?=[^w]|:n", after):  # d(1, 2) = 5
        return False
    if not token.members or re.search(r"_\+|o>_[|/]n", f"{before.shape}_{after}"):  # 345 -> 34 / 5
        return not token.members
    goes_on = re.match("$|[,;&]|(?:w?b|n)(?:$|[,;&nb])", after)
    if token.inner and not token.groups and before.has("b$") and before[-1].text[0] == "{":
        return True
    in_a_list = f"{'p' if token.inner else 'n'}[,;&/]?$"
    return before.has(ANNOUNCED) or bool(goes_on and before.has(in_a_list))


def _opened(tokens: Tokens) -> Tokens:
    """Without the brackets round a remark, as in `{A, B} (mean 3)`, or round a whole step."""
    found = Tokens()
    for token in tokens:
        inner = Tokens() if token.members or token.text[0] == "{" else token.inner or Tokens()
        is_subject = found.has("[qk]$") and inner.has("^[^=n]*$|^[^=]*,")
        is_remark = inner.flat.has("[wqk=]|o.*n") or (inner.has("n") and len(tokens) == 1)
        is_opened = is_remark and not is_subject and not inner.has("b:n")  # that is Newick
        found += [Token("(", ""), *_opened(inner), Token("(", "")] if is_opened else [token]
    return found


def with_lists(tokens: Tokens, ranges: bool = True) -> Tokens:
    """With each list of objects, and each range such as `A-D`, as one group."""
    found = Tokens()
    for token in tokens:  # {{A, B}, {C}} is two
        inner = token.inner or Tokens()
        is_nested = token.members and inner.has("^b[,;b]+$") and not inner[0].groups
        found += inner if is_nested else [token]
    shape = "".join("G" if t.kind == "o" and t.members[len(t.groups) :] else t.kind for t in found)
    for match in reversed([*re.finditer(LIST, shape)]):
        rows = (run := found[match.start() : match.end()]).only("ob").members
        if ranges and (run[0].inner or run).has("^[on]-[on]$") and len(rows) == 2:
            rows = tuple(range(rows[0], rows[1] + 1))
        if rows:
            found[match.start() : match.end()] = [Token("b", run[0].text, -1, (rows,), run)]
    return found


class Statement(NamedTuple):
    """`s(A) = 0.68`, `the means are 2 and 7`, `5 to B`."""

    key: str  # the quantity that is named, or ""
    before: Tokens  # what stands before its name
    subject: Tokens  # what follows the name: `(A)`, or `of cluster 2`
    values: Tokens
    after: Tokens

    @property
    def head(self) -> Tokens:
        return self.before + self.subject

    @property
    def clause(self) -> Tokens:
        """The words that no pause parts from the numbers."""
        head = self.head.split(f"{PAUSE}|:(?=[obcw]-[obcw]=?$|[obc]$)")
        return head[-1] + self.after.split(PAUSE)[0]

    @property
    def objects(self) -> Tokens:
        """Those in its clause, or else in the nearest clause that has any."""
        clauses = [self.clause, *self.head.split(PAUSE)[::-1], *self.after.split(PAUSE)]
        return next(filter(None, (clause.only("ob") for clause in clauses)), Tokens())

    @property
    def cluster(self) -> int | None:
        """The cluster or component that is meant, counted from 0."""
        tokens = (self.subject + self.before[::-1]).flat
        return next((token.ordinal for token in tokens if token.ordinal is not None), None)


def statements(tokens: Tokens) -> Iterator[Statement]:
    """Each list of numbers. The words between two lists are parted where they pause."""
    runs, start = tokens.runs(VALUES), 0
    for run, following in zip(runs, [*runs[1:], None], strict=False):
        gap = tokens[run.stop : following and following.start]
        pause = re.search("[;t]", gap.shape) or re.search(PAUSE, gap.shape)
        after = gap[: pause.start() if pause else 0] if following else gap
        head, start = tokens[start : run.start], run.stop + len(after)
        names = [] if head.has("[qb][-+/]q=c?$") else head.runs(NAMES)  # a formula names nothing
        for name in names or [slice(len(head), len(head))]:
            key = "".join(token.key for token in head[name])
            yield Statement(key, head[: name.start], head[name.stop :], tokens[run], after)
