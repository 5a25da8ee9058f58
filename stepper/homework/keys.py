"""Keys: what is known of a question in advance, for a page or an LMS that only looks answers up."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from stepper.homework.exchange import Json
from stepper.homework.form import Answer, FormField, ObjectsField
from stepper.homework.notes import Note, localised
from stepper.homework.numerals import Numeral
from stepper.homework.rubric import Rubric, Way
from stepper.homework.tolerance import NOISE, Match, half_unit, match, written
from stepper.homework.verdicts import Entry, FollowThrough
from stepper.language.words import Words, paragraph_of

MOST_PATHS = 24  # through the ties of a task
BOTH_WAYS = (1 - NOISE, 1 + NOISE)  # a half may be rounded down or up


class Blank(NamedTuple):
    """One thing to fill in on a right path, and what known mistakes put there."""

    section: str
    row: int
    field: FormField
    cell: tuple[int, int] | None
    value: Any
    entry: Entry | None = None  # for a number, the values that it may honestly have
    mistakes: Sequence[tuple[Way[Any], Any]] = ()


def blanks_of(rubric: Rubric[Any], path: Answer, rules: Any = None) -> list[Blank]:
    """The blanks of an answer that is right by these rules, or else by the rubric's own."""
    rules = rubric.rules if rules is None else rules
    ways = [way for way in rubric.mistakes(rules) if not way.rare]
    entries = _entries(rubric, path, rules)
    replays = [(way, _entries(rubric, path, way.rules)) for way in ways]
    turns = [(way, _first_turn(rubric, path, way)) for way in ways]
    blanks = []
    for blank in _blanks(rubric, path):
        if isinstance(blank.value, Numeral):
            own = [(way, found.get(id(blank.value))) for way, found in replays]
            values = [(way, entry.honest[0]) for way, entry in own if entry]
            blanks.append(blank._replace(entry=entries[id(blank.value)], mistakes=values))
        else:
            choices = [(way, turn.value) for way, turn in turns if turn and turn[:3] == blank[:3]]
            blanks.append(blank._replace(mistakes=choices))
    return blanks


def _blanks(rubric: Rubric[Any], answer: Answer) -> Iterator[Blank]:
    for section in rubric.form.sections:
        for number, row in enumerate(answer.get(section.name, [])):
            for field in (field for field in section.fields if field.name in row):
                value = row[field.name]
                for cell, own in value.items() if isinstance(value, dict) else [(None, value)]:
                    yield Blank(section.name, number, field, cell, own)


def _entries(rubric: Rubric[Any], answer: Answer, rules: Any) -> dict[int, Entry]:
    """What these rules expect of each number in the answer, by the number's identity."""
    verdicts = rubric.judge(answer, rules, FollowThrough(allowed=False))
    return {id(entry.number): entry for verdict in verdicts for entry in verdict.entries}


def _first_turn(rubric: Rubric[Any], path: Answer, way: Way[Any]) -> Blank | None:
    """The first choice at which a mistake leaves the path."""
    own, right = (
        [blank for blank in _blanks(rubric, answer) if isinstance(blank.value, list | str)]
        for answer in (next(rubric.solutions(way.rules, rubric.working), {}), path)
    )
    pairs = zip(own, right, strict=False)
    return next((one for one, other in pairs if sorted(one.value) != sorted(other.value)), None)


def number_key(entry: Entry, mistakes: Sequence[tuple[Way[Any], float]], words: Words) -> Json:
    exact, reach = float(entry.honest[0]), half_unit(entry.places) + entry.margin
    reach += NOISE * abs(exact)
    low, high = float(min(entry.honest)) - reach, float(max(entry.honest)) + reach
    entries = [{"low": low, "high": high, **_right(words)}]
    mistakes = [(way, x) for way, x in mistakes if not low <= x <= high and abs(x) < 1e20]
    entries += _shortened(entry, [value for way, value in mistakes if not way.rare], words)
    for value, ways in _by_value(mistakes, lambda x: round(float(x), entry.places + 2)):
        entries.append({"low": value - reach, "high": value + reach, **_wrong(ways, words)})
    return _key("number", localised(written(exact, entry.places), words), entries, words)


def _shortened(entry: Entry, mistaken: Sequence[float], words: Words) -> Iterator[Json]:
    """The right number with too few decimals. Such an entry holds only for so many `decimals`."""
    advice = Note("hint.keep-decimals", count=entry.places).say(words)
    message = paragraph_of(words("homework.where.only.coarse"), advice)
    coarse = {"right": False, "mistake": "too-coarse", "message": message}
    ends = [min(entry.honest) - entry.margin, entry.honest[0], max(entry.honest) + entry.margin]
    for decimals in range(entry.places):
        for value in sorted({float(written(end * x, decimals)) for end in ends for x in BOTH_WAYS}):
            number = Numeral("", value, decimals)
            fit = match(number, entry.honest, entry.places, entry.margin)
            if fit in (Match.SHORT, Match.COARSE):
                is_enough = fit == Match.SHORT and not any(
                    match(number, [other], entry.places) for other in mistaken
                )
                outcome = _right(words) if is_enough else coarse
                yield {"low": value, "high": value, "decimals": decimals, **outcome}


def choice_key(
    kind: str,
    right: Sequence[Any],
    shown: str,
    words: Words,
    mistakes: Sequence[tuple[Way[Any], Any]] = (),
    **more: Any,
) -> Json:
    """For a "choice", "objects" or a "partition"; the values are as the key holds them."""
    entries = [{"value": value, **_right(words)} for value in right]
    for value, ways in _by_value(mistakes, lambda x: x):
        if value not in right:
            entries.append({"value": value, **_wrong(ways, words)})
    return _key(kind, shown, entries, words) | more


def task_key(rubric: Rubric[Any], words: Words) -> Json:
    paths = islice(rubric.solutions(rubric.rules, rubric.working), MOST_PATHS)
    return {
        "kind": "form",
        "paths": [
            [
                {
                    "section": blank.section,
                    "row": blank.row,
                    "field": blank.field.name,
                    "cell": blank.cell and ",".join(map(str, blank.cell)),
                    "key": _blank_key(rubric, blank, words),
                }
                for blank in blanks_of(rubric, path)
            ]
            for path in paths
        ],
    }


def _blank_key(rubric: Rubric[Any], blank: Blank, words: Words) -> Json:
    if blank.entry:
        return number_key(blank.entry, blank.mistakes, words)
    if isinstance(blank.value, str):
        return choice_key("choice", [blank.value], blank.value, words, blank.mistakes)
    kind = "objects" if isinstance(blank.field, ObjectsField) else "partition"

    def plain(groups: Any) -> Any:
        return sorted(sum(groups, ())) if kind == "objects" else sorted(map(list, groups))

    labels = rubric.labels
    shown = localised(labels.show_all(blank.value), words, labels.names)
    mistakes = [(way, plain(groups)) for way, groups in blank.mistakes]
    return choice_key(
        kind, [plain(blank.value)], shown, words, mistakes, objects=list(labels.names)
    )


def _by_value(mistakes: Sequence[tuple[Way[Any], Any]], plain: Any) -> list[tuple[Any, list[Any]]]:
    found: dict[str, tuple[Any, list[Way[Any]]]] = {}
    for way, value in mistakes:
        found.setdefault(repr(plain(value)), (plain(value), []))[1].append(way)
    return list(found.values())


def _right(words: Words) -> Json:
    return {"right": True, "message": words("homework.where.right")}


def _wrong(ways: Sequence[Way[Any]], words: Words) -> Json:
    causes = list(dict.fromkeys(way.note.say(words) for way in ways if way.note))
    if len(causes) > 1:
        causes = [words("homework.cause.several"), *(f"• {cause}" for cause in causes)]
    return {"right": False, "mistake": ways[0].mistake, "message": "\n".join(causes)}


def _key(kind: str, answer: str, entries: list[Json], words: Words) -> Json:
    otherwise = words("homework.where.only.wrong")
    return {"kind": kind, "answer": answer, "entries": entries, "otherwise": otherwise}
