"""A small tree in Newick notation, for a frame."""

from collections.abc import Sequence

from stepper.language.names import Names
from stepper.language.numbers import Numbers
from stepper.results.newick import Phylogeny, newick_text
from stepper.scene.panels import Formula

MOST_LEAVES, LONGEST = 8, 600


def newick_lines(tree: Phylogeny, names: Names, numbers: Numbers) -> Sequence[Formula]:
    """The notation has a decimal point in every language. A line may break after any comma."""
    if len(names.objects) > MOST_LEAVES:
        return []
    text = newick_text(tree, names.objects, numbers.decimals, 10.0**numbers.power)
    return [Formula("", tuple(x for part in text.split(",") for x in (", ", part))[1:])]


def newick_in_brief(tree: Phylogeny, numbers: Numbers) -> str:
    """For a summary, with the table's own labels. Of a large tree, only its size."""
    text = newick_text(tree, tree.data.names, numbers.decimals)
    return text if len(text) <= LONGEST else numbers.words("frame.objects", count=len(tree.data))
