"""Reading a divisive tree: the two parts of each split, and its height."""

from functools import partial

from stepper.core.data import Floats
from stepper.homework.form import Answer, Group, OwnClusters
from stepper.homework.notes import Unreadable
from stepper.homework.numerals import Numeral
from stepper.homework.readers.matrices import check_given
from stepper.homework.readers.prose import RightStep, told_heights
from stepper.homework.readers.sheet import TypedSheet, put
from stepper.homework.readers.steps import AT, Parsing, best_parsing, steps_apart
from stepper.homework.readers.tokens import Tokens
from stepper.homework.readers.wording import DISTANCE, HEIGHT, any_of

SPELLINGS = {"d": DISTANCE}
SPLITTING = any_of("split* divi* separat* apart leaves? break* giv* rozděl* teil* (?:po)?dziel* 分")
LISTS = ("(?:,?[on])*", "(?:[,&+]?[on])*", "(?:,?[on])*(?:&[on])?", "(?:,[on])*")  # & is "and"


def read_splits(sheet: TypedSheet, distances: Floats) -> Answer:
    clusters, splits = OwnClusters(len(sheet.labels), "together"), dict[Group, list[Group]]()
    named: dict[str, Group] = {}
    heights: dict[Group, Numeral] = {}  # a cluster's height may come before its split

    def fit(parsing: Parsing) -> tuple[int, list[Group]] | None:
        """The two parts, which need no brackets, and how well they fit."""
        tokens, runs = parsing.tokens, _lists(parsing.tokens)
        for groups in (tokens.groups, tokens.only("b").groups, *runs):
            new = [group for group in dict.fromkeys(groups) if group not in clusters]
            if len(new) == 2 and all(new) and _union(new) in clusters:
                return 3, new
        is_pair = len(runs[0]) == 2 and all(runs[0]) and not {*runs[0][0]} & {*runs[0][1]}
        return (1, []) if not tokens.has(r"\|") else (2, runs[0]) if is_pair else None

    def read(piece: Tokens, says_so: bool) -> None:
        (rest, height), parts = best_parsing(sheet, piece, len(splits) + 1, fit)
        about = rest.groups or [next(reversed(splits), clusters.of[0])]
        is_named = piece.says(f"{AT}|{HEIGHT}" if rest.groups or splits else HEIGHT)
        is_height = height and (is_named or piece.has("^[:=]?n$"))
        if parts and _union(parts) in splits:
            raise Unreadable("one-each")
        if not (parts and (says_so or height or piece.has("[|>+/]|b.*b|^.{0,4}$"))):
            parts = [(row,) for row in about[0] if says_so and len(about[0]) == 2]
            if not (
                is_height
                and len(about) == 1
                and about[0][1:]
                and (about[0] in clusters or not rest.groups)
            ):
                if any(len(group) > 1 and group not in clusters for group in rest.groups):
                    sheet.guess("pair")
                return sheet.take(
                    piece.only("b") if piece.says("(?i)splinter|rest|remain.*") else ()
                )
        if height:
            put(heights, _union(parts) or about[0], sheet.number(height))
        if parts:
            splits[_union(parts)] = parts
            clusters.split(parts)
        return sheet.take(rest)

    def read_sentence(tokens: Tokens) -> None:
        named.update({x[0].text: x[2:].groups[0] for x in tokens.find("c=b") if x[2].members})
        tokens = tokens.spelt_out(named)
        for piece in steps_apart(sheet, tokens) if tokens.flat.only("n")[1:] else [tokens]:
            read(piece, (piece if piece.says(HEIGHT) else tokens).says(SPLITTING))

    check_given(sheet, None, distances)
    sheet.read_each(read_sentence)
    if heights.keys() - splits.keys():
        sheet.guess("pair")
    rows = ({"parts": parts, "height": heights.get(whole)} for whole, parts in splits.items())
    return {"splits": [{name: x for name, x in row.items() if x} for row in rows]}


def read_prose(sheet: TypedSheet, distances: Floats, solution: Answer) -> Answer:
    """The right splits, if the text tells them, with its own heights."""
    clusters, steps = OwnClusters(len(sheet.labels), "together"), []
    splits = [row["parts"] for row in solution["splits"]]
    for number, parts in enumerate(splits, 1):
        clusters.split(parts)
        whole = list(_union(parts))
        diameter, names = distances[whole][:, whole].max(), partial(_names, parts, {*clusters})
        steps.append(RightStep(number, {*whole}, diameter, SPLITTING, names, lambda _: sheet.facts))
    check_given(sheet, None, distances)
    heights = told_heights(sheet, steps)
    return {"splits": [{"parts": x, "height": y} for x, y in zip(splits, heights, strict=True)]}


def _names(parts: list[Group], clusters: set[Group], tokens: Tokens) -> bool:
    """Whether a part is named, and nothing but clusters. The only pair that is left needs none."""
    whole, tokens = _union(parts), Tokens(token for token in tokens if not token.doubtful)
    enough = parts if whole[2:] else [*parts, whole]
    for groups in map(set, _lists(tokens)):
        strays, rows = groups - {whole, *clusters}, {*sum(groups, ())}
        if groups >= {*parts} and all(len(own) == 1 for own in strays):  # who left first is told
            return True
        is_named = groups.intersection(enough) or (not groups and max(map(len, clusters)) == 1)
        if is_named and not strays and rows <= {*whole}:
            return True
    return False


def _lists(tokens: Tokens) -> list[list[Group]]:
    """The lists of objects, by each way in which a space or "and" may be meant."""
    marked = tokens.marked("&", "and")
    return [[_union(run.groups) for run in marked.find(f"[on]{more}|b")] for more in LISTS]


def _union(groups: list[Group]) -> Group:
    return tuple(sorted(sum(groups, ())))
