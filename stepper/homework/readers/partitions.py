"""Clusters as they are typed: in brackets, between bars, under names, in prose or one by one."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from stepper.homework.form import Group
from stepper.homework.notes import Unreadable
from stepper.homework.readers.labels import misplaced
from stepper.homework.readers.sheet import TypedSheet
from stepper.homework.readers.tokens import Token, Tokens
from stepper.homework.readers.values import by_cluster
from stepper.homework.readers.wording import AND, PART

ASSIGNED = "(?:(?:o,?)+w*[:=>-]?|n[:=>])w*[cn][,;]?"
# Here G is objects that are run together, and & is "and", which may begin the next list.
LIST = r"[bG]|o-o|o(?:(?:[,+]o)+|(?:;o)+(?!o|,o)|(?:o(?!,o))*)(?:,?&o(?![,+]?o))?"


class Listed(NamedTuple):
    """Objects that stand together in a sentence."""

    sentence: int
    run: slice
    members: Group
    is_sure: bool  # its braces or its name show that it is a cluster
    may_be_point: bool


def assignments(sheet: TypedSheet, tokens: Tokens, k: int) -> dict[int, str]:
    """Take the clusters in `A: 1, B: 1`, `A, F → C1` or `[1, 1, 2]`."""
    n = len(sheet.labels)
    for run in tokens.runs("b|(?<![n,])n(?:,?n)*$"):
        numbers = ",".join(token.text for token in tokens[run].flat.only("n")).split(",")
        is_list = len(numbers) == n > len(set(numbers)) and len(set(numbers)) <= k
        head = tokens[: run.start].flat.only("on")  # it may say "for A to F"
        is_of_all = not head or head.members in ((0, n - 1), tuple(range(n)))
        if is_list and is_of_all and all(x.removeprefix("-").isdigit() for x in numbers):
            sheet.take(head + tokens[run], numbers=True)
            return dict(enumerate(numbers))
    for run in tokens.runs(f"(?:{ASSIGNED})+")[:1]:
        pairs = [(own[:-1], own[-1]) for own in (x.only("onc") for x in tokens[run].find(ASSIGNED))]
        found = {
            i: re.sub(r"^[^-\d]+(?=\d)", "", to.text) for own, to in pairs for i in own.members
        }
        is_all = len(found) == n or not tokens.without([run]).has("[onb]")
        is_named = any(token.key for token in tokens[run])
        if (
            is_all
            and not is_named
            and all(x.isalpha() or x in map(str, range(-1, k + 1)) for x in found.values())
        ):
            sheet.take(tokens[run].only("onc") if found else (), numbers=True)
            return found
    return {}


def find_clusters(sheet: TypedSheet, k: int | None = None) -> None:
    """Make each cluster one token of the kind g. A bare list is one if it is in a partition."""
    sheet.sentences = [(line, _unnested(tokens)) for line, tokens in sheet.sentences]
    lists = [own for at in range(len(sheet.sentences)) for own in lists_in(sheet, at)]
    found = [own for own in lists if own.is_sure]
    for points in (False, True):  # (1, 2) is a point, unless such brackets make a partition
        some = [own for own in lists if own.may_be_point == points]
        found += [own for own in _partitions(some, len(sheet.labels), k) if not own.is_sure]
    for own in sorted(found, key=lambda own: -own.run.start):
        sheet.line, tokens = sheet.sentences[own.sentence]
        if not own.is_sure and tokens.has("w.*w.*w"):
            sheet.guess("partition")
        tokens[own.run] = [Token("g", "", (own.members,), tokens[own.run])]


def _unnested(tokens: Tokens) -> Tokens:
    """With the clusters of {{A, B}, {C}} side by side."""
    found = Tokens()
    for token in tokens:
        is_nested = token.inner.has("^b[,;b]+$") and token.members and not token.inner[0].groups
        found += token.inner if is_nested else [token]
    return found


def lists_in(sheet: TypedSheet, at: int, has_values: bool = True) -> Iterator[Listed]:
    """Where a method `has_values`, numbers after a quantity's name are not objects."""
    tokens, shape = sheet.sentences[at][1], ""
    for token in tokens:
        shape += _kind(token, shape if has_values else "", bool(sheet.rest(Tokens([token]))))
    for found in re.finditer(LIST, shape):
        run, before, after = slice(*found.span()), shape[: found.start()], shape[found.end() :]
        first, is_bracket = tokens[found.start()], found[0] == "b"
        rows = sum((token.members for token in tokens[run] if not token.doubtful), ())
        rows = tuple(range(rows[0], rows[-1] + 1)) if found[0] == "o-o" else rows
        is_braced = is_bracket and (first.text[0] == "{" or first.inner.has("[ob]"))
        is_named = re.search("c[:=]w?$", before) and not re.match("w[^q]|=", after)
        is_labels = len(rows) == len(sheet.labels) > len({*rows})  # 1 1 2 2
        is_heading = re.match(f"[:=](?:n,?){{{len(sheet.labels)}}}", after)  # (A to D): 1 1 2 2
        if rows and not (is_labels or is_heading or (before.endswith("q") and after[:1] == "=")):
            is_sure = is_braced if is_bracket else bool(is_named)
            yield Listed(at, run, rows, is_sure, is_bracket and not is_sure)


def _kind(token: Token, before: str, is_free: bool) -> str:
    is_value = token.kind == "n" and re.search("qc?[=:w]{0,2}(?:n[,;&]?)*$", before)
    if re.fullmatch(f"{AND}|with", token.text) and (token.kind != "o" or token.doubtful):
        return "&"
    if token.members and is_free and not (is_value or token.doubtful):
        return "b" if token.kind == "b" else "G" if token.members[len(token.groups) :] else "o"
    kind = {"b": "n", "o": "w"}.get(token.kind, token.kind)
    return "q" if token.key else "c" if token.says(PART) else kind


def _partitions(lists: list[Listed], n: int, k: int | None) -> Iterator[Listed]:
    """Lists that follow each other and hold every object once. Lone objects may come between."""
    done = 0
    for start in range(len(lists)):
        window, alone = list[Listed](), dict[Group, Listed]()
        for end, own in enumerate(lists[start : start + 2 * n] if start >= done else [], start + 1):
            window += [own] if own.is_sure or own.members[1:] else []
            alone |= {} if own in window[-1:] else {own.members: own}
            held = {(row,) for each in window for row in each.members}
            whole = window + [alone[rows] for rows in alone if rows not in held]
            is_enough = window and len(whole) == (k or max(len(whole), 2))
            if is_enough and not misplaced((each.members for each in whole), n):
                yield from whole
                done = end
                break


def pieces(tokens: Tokens) -> Iterator[tuple[Token | None, Tokens]]:
    """What stands before the first cluster; then each cluster with what follows it."""
    for run in tokens.find("^[^g]+?(?=(?:c[:=w]?)?g|$)(?<!^c)|(?:c[:=w]?)?g(?:(?!c[:=w]?g)[^g])*"):
        yield next(iter(run.only("g")), None), run


def typed_partition(sheet: TypedSheet) -> list[Group]:
    """The partition that a text ends in. What stands above a whole one is working."""
    n, placed, groups, whole = len(sheet.labels), dict[int, str](), list[Group](), list[Group]()
    sheet.read_each(lambda tokens: placed.update(assignments(sheet, tokens, n)))
    find_clusters(sheet)
    for place, (line, tokens) in enumerate(sheet.sentences):
        sheet.line, own = line, sheet.labels.sorted_groups(tokens.only("g").groups)
        if tokens.has(r"\+") or misplaced(own, n):
            groups += [] if tokens.has(r"\+") else tokens.only("g").groups
            sheet.take([] if whole or tokens.has(r"\+") else tokens.only("g"))
        elif whole and sorted(own) != sorted(whole) and not tokens.has("n"):
            raise Unreadable("one-each", sheet.line)
        else:
            whole = own
            above = sum((each for _, each in sheet.sentences[: place + 1]), Tokens())
            sheet.take(above, numbers=True)
    if not (found := whole or sheet.labels.sorted_groups(groups + by_cluster(placed))):
        raise Unreadable("partition", sheet.line)
    return found
