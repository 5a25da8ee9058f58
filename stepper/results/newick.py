"""A tree as Newick text, which phylogeny programs read."""

import re
from collections.abc import Sequence
from typing import Protocol, runtime_checkable

from stepper.core.data import Data, Floats


@runtime_checkable
class Phylogeny(Protocol):
    """A tree with branch lengths. The objects are its first nodes, and the top node is the last."""

    data: Data

    @property
    def children(self) -> list[list[int]]:
        """The nodes under each inner node."""

    @property
    def branch_lengths(self) -> Floats:
        """From each node but the last up to its parent."""


def newick_text(
    tree: Phylogeny, names: Sequence[str], decimals: int | None = None, unit: float = 1
) -> str:
    children, lengths = tree.children, tree.branch_lengths / unit
    if decimals is not None:
        lengths = (lengths * (1 + 1e-13)).round(decimals)  # a half goes away from zero
    parts: list[str] = []
    waiting: list[int | str] = [";", len(names) + len(children) - 1]  # too deep to recurse
    while waiting:
        node = waiting.pop()
        if isinstance(node, str):
            parts.append(node)
        elif node < len(names):
            parts.append(_label(names[node]))
        else:
            inside: list[int | str] = []
            for child in children[node - len(names)]:
                inside += [",", child, f":{lengths[child] + 0.0:.12g}"]
            waiting += reversed(["(", *inside[1:], ")"])
    return "".join(parts)


def _label(name: str) -> str:
    """Outside quotes an underscore stands for a blank, so it too needs them."""
    return name if re.fullmatch(r"[^\W_]+", name) else "'" + name.replace("'", "''") + "'"
