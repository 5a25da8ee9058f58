"""A whole tree in brackets, with or without branch lengths: `((A:1,B:1):2,C:3);`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from stepper.homework.form import Group, misplaced
from stepper.homework.numerals import Numeral, numeral
from stepper.homework.readers.labels import Labels


class Clade(NamedTuple):
    members: Group
    branch: Numeral | None  # the length of the branch above it
    children: Sequence["Clade"]

    def walk(self) -> list["Clade"]:
        """Every clade in this one, children first."""
        return [*(clade for child in self.children for clade in child.walk()), self]


def newick_tree(labels: Labels, masked: str) -> Clade | None:
    """The tree, if the text is one and holds every object once. An inner node may be an object."""
    levels: list[list[Clade]] = [[]]
    text = re.sub(r"[\s'\"]", "", masked).removesuffix(";")
    if re.search(r"[][{}]", text):
        return None
    for sign, name, length in re.findall(r"(\(|\)|(?=[^,]))([^(),:]*)(?::([^(),]*))?", text):
        children = levels.pop() if sign == ")" and levels[1:] else []
        if sign == "(":
            levels.append([])
        rows, branch = labels.tokens(name).members, numeral(length) if length else None
        if len(levels) > len(labels) + 1 or (length and not branch) or ";" in name:
            return None
        below = sum((child.members for child in children), ())
        if children and rows and len(levels) == 1 and not misplaced([rows, below], len(labels)):
            children, below = [*children, Clade(rows, numeral("0"), [])], below + rows
        if children or name:
            levels[-1].append(Clade(tuple(sorted(below or rows or [-1])), branch, children))
    if [*map(len, levels)] != [1] or (tree := levels[0][0]).members != tuple(range(len(labels))):
        return None
    return tree if len(labels) < 4 or any(child.children for child in tree.children) else None


def newick_file(labels: Labels, text: str) -> Clade | None:
    """A text that is one tree as programs write it, with comments and quoted names."""
    text = re.sub(r"\[&[^][]*\]", "", text).strip().replace("''", "'")
    text = text if any("_" in name for name in labels.names) else text.replace("_", " ")
    return newick_tree(labels, labels.masked(text)) if text[:1] + text[-1:] == "(;" else None
