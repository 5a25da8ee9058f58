"""From typed text to a filled form, with whatever doubt remains about the reading."""

import re
from collections.abc import Callable, Iterator
from copy import copy
from typing import Any, NamedTuple

from stepper.homework.form import Answer, Group, numbered
from stepper.homework.marking import best_way, is_right, merit
from stepper.homework.notes import Unreadable
from stepper.homework.printing import Printer
from stepper.homework.readers.labels import Labels
from stepper.homework.readers.sheet import TypedSheet, is_near
from stepper.homework.readers.tokens import Tokens
from stepper.homework.readers.wording import any_of
from stepper.homework.rubric import Rubric
from stepper.homework.tolerance import Match
from stepper.homework.verdicts import Verdict

MOST_CHARACTERS, MOST_LINES = 200_000, 2_000
LACKING, STRAYS = ("missing", "partial"), ("object-twice", "object-missing")
IMPOSSIBLE = ("unreadable.label", "unreadable.cell")  # no other reading excuses these
IN_PLACE = any_of("rest others remain* stays same unchanged ostatní zbyt* übrig* pozosta*")
FEW_WORDS = 5
POINTS = re.compile(r"[{+] ?\(.?\d")  # a point as a member, not as a centre


class ReadAnswer(NamedTuple):
    rubric: Rubric[Any]  # which calls the objects as the student does
    answer: Answer
    doubts: list[Unreadable]
    printed: bool = False


class _Outcome(NamedTuple):
    reading: ReadAnswer
    is_whole: bool  # all of the text was read
    is_right: bool = False


def read_text(rubric: Rubric[Any], text: str) -> ReadAnswer:
    """By whichever names for the objects the text does best."""
    if len(text) > MOST_CHARACTERS:
        return ReadAnswer(rubric, {}, [Unreadable("too-long")])
    if answer := Printer(rubric.form).read(text):
        return ReadAnswer(rubric, answer, [], printed=True)
    if text.count("\n") > MOST_LINES:
        return ReadAnswer(rubric, {}, [Unreadable("too-long")])
    readings = []
    for named in _namings(rubric, text):
        readings.append(found := _read_as_named(named, text))
        if found.is_right:
            return found.reading
    whole = [own.reading for own in readings if own.is_whole]
    if not whole:
        return max((own.reading for own in readings), key=lambda own: _how_far(own, text))
    if len(whole) == 1:
        return whole[0]
    verdicts = [best_way(reading.rubric, reading.answer)[1] for reading in whole]
    merits = [(*merit(rubric, own), not any(x.slip in STRAYS for x in own)) for own in verdicts]
    best = [own for own, each in zip(whole, merits, strict=True) if each == max(merits)]
    if max(merits)[0] < 1 and any(own.answer != best[0].answer for own in best):
        return ReadAnswer(rubric, {}, [Unreadable("labels-or-values")])  # neither fills the form
    return best[0]


def _read_as_named(rubric: Rubric[Any], text: str) -> _Outcome:
    """The text as it is read alone; or, if that is in doubt, the right answer that it retells."""
    sheet = TypedSheet(text, rubric.labels, rubric.spellings, rubric.facts)
    answer = _attempt(rubric.read_text, sheet, rubric)
    doubts, is_whole, is_disputed = sheet.faults, not sheet.faults, False
    if is_whole and is_right(rubric, answer):
        if not (doubts := sheet.objections):
            return _Outcome(ReadAnswer(rubric, answer, []), is_whole, is_right=True)
    elif is_whole:
        slips = [verdict for verdict in best_way(rubric, answer)[1] if not verdict.right]
        doubts = _doubts_on(slips, sheet)
        is_disputed = not doubts and any(slip.status not in LACKING for slip in slips)
        if is_disputed and slips[0].slip in STRAYS:  # a retelling would pass over earlier rounds
            return _Outcome(ReadAnswer(rubric, answer, []), is_whole)
    has_words = any(tokens.has("w") for _, tokens in sheet.sentences)
    has_stranger = any(doubt.note.key in IMPOSSIBLE for doubt in doubts)
    if (doubts or has_words) and not has_stranger:
        told = _attempt(rubric.retold, sheet, rubric)
        if not (sheet.faults or sheet.objections) and is_right(rubric, told):
            if not is_disputed:
                return _Outcome(ReadAnswer(rubric, told, []), is_whole=True, is_right=True)
            doubts = [Unreadable("remark")]  # it is wrong by one reading and right by the other
    return _Outcome(ReadAnswer(rubric, answer, doubts), is_whole)


def read_values(rubric: Rubric[Any], values: Any) -> ReadAnswer:
    """Python values, which call the objects by their labels, or else by their values."""
    is_text = isinstance(values, list | tuple) and all(isinstance(line, str) for line in values)
    if is_text and not (lines := read_text(rubric, "\n".join(values))).doubts:
        return lines
    faults = []
    for named in _namings(rubric, ""):
        try:
            answer = {name: rows for name, rows in named.read_values(values).items() if any(rows)}
            return ReadAnswer(named, answer, [] if answer else [Unreadable("no-steps")])
        except Unreadable as fault:
            faults.append(fault)
    return ReadAnswer(rubric, {}, faults[:1])


def _namings(rubric: Rubric[Any], text: str) -> Iterator[Rubric[Any]]:
    yield rubric
    data = rubric.by_values
    others = [rubric.labels.respelt(text)]
    if data is not None and (len(data.columns) == 1 or POINTS.search(text)):
        others.append(Labels.by_values(data))
    if rubric.by_position and list(rubric.labels.names) != numbered(len(rubric.labels)):
        others.append(Labels(numbered(len(rubric.labels))))
    for labels in filter(None, others):
        named = copy(rubric)
        named.labels = labels
        yield named


def _attempt(
    reader: Callable[[TypedSheet], Answer], sheet: TypedSheet, rubric: Rubric[Any]
) -> Answer:
    answer: Answer = {}
    sheet.start()
    try:
        answer = {name: rows for name, rows in reader(sheet).items() if any(rows)}
    except Unreadable as fault:
        if "\n" in sheet.text.strip():  # a lone number or word needs no place
            fault.line = fault.line or sheet.line
        sheet.faults.append(fault)
    sheet.audit(_clusters_in(answer))
    sheet.audit_arithmetic(rubric.terms_of)
    if not answer and not sheet.faults:
        sheet.faults.append(
            sheet.skipped[0] if sheet.skipped else Unreadable("no-steps", sheet.line)
        )
    sheet.faults.sort(key=lambda fault: fault.line.number if fault.line else MOST_CHARACTERS)
    return answer


def _clusters_in(answer: Answer) -> set[Group]:
    """Each group in a filled form, and what the groups of one field make together."""
    fields = (value for rows in answer.values() for row in rows for value in row.values())
    lists = (groups for groups in fields if isinstance(groups, list))
    return {tuple(sorted(group)) for groups in lists for group in (*groups, sum(groups, ()))}


def _doubts_on(slips: list[Verdict], sheet: TypedSheet) -> list[Unreadable]:
    """Why these slips may be the reader's, and not the student's."""
    if any(slip.status in LACKING or slip.slip in STRAYS for slip in slips):
        return sheet.guesses + sheet.skipped + _wordy(sheet)  # it may have been said in words
    wrong = [entry for entry in slips[0].entries if entry.fit < Match.SHORT]
    lines = {remark.line for remark in sheet.skipped}
    unread = Tokens(token for line, own in sheet.sentences if line in lines for token in own)
    numbers = [number for way in sheet.readings(unread) for number in way]
    if wrong and not any(is_near(x, entry.honest) for entry in wrong for x in numbers):
        return sheet.guesses  # only a remark that has the right number can put a wrong one right
    return sheet.guesses + sheet.skipped


def _wordy(sheet: TypedSheet) -> list[Unreadable]:
    return [
        Unreadable("remark", line)
        for line, tokens in sheet.sentences
        if tokens.shape.count("w") > FEW_WORDS or tokens.says(IN_PLACE)
    ]


def _how_far(reading: ReadAnswer, text: str) -> tuple[int, int, int]:
    """The line of the first doubt; then how many of the text's words are names of objects."""
    line, names = reading.doubts[0].line, reading.rubric.labels.rows
    named = sum(word in names for word in set(re.findall(r"\w+(?:\.\d+)?", text)))
    return line.number if line else 0, named, -len(reading.doubts)
