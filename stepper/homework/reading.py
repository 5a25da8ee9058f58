"""From typed text to a filled form, with whatever doubt remains about the reading."""

import re
from collections.abc import Iterator
from copy import copy
from typing import Any, NamedTuple

from stepper.homework.form import Answer, Group
from stepper.homework.marking import best_way, merit
from stepper.homework.notes import Unreadable
from stepper.homework.printing import Printer
from stepper.homework.readers.labels import Labels
from stepper.homework.readers.sheet import TypedSheet
from stepper.homework.rubric import Reader, Rubric
from stepper.homework.tolerance import Match
from stepper.homework.verdicts import Verdict

MOST_CHARACTERS, MOST_LINES = 200_000, 2_000
LACKING, LOCAL = ("missing", "partial"), ("unreadable.word", "unreadable.move")
FEW_WORDS = 5
POINTS = re.compile(r"[{+] ?\(.?\d")  # a point as a member, not as a centre


class ReadAnswer(NamedTuple):
    rubric: Rubric[Any]  # which calls the objects as the student does
    answer: Answer
    doubts: list[Unreadable]
    printed: bool = False


def read_text(rubric: Rubric[Any], text: str) -> ReadAnswer:
    """A reading that took a guess stands if it is right. It is never marked wrong."""
    if len(text) > MOST_CHARACTERS:
        return ReadAnswer(rubric, {}, [Unreadable("too-long")])
    if answer := Printer(rubric.form).read(text):
        return ReadAnswer(rubric, answer, [], printed=True)
    if text.count("\n") > MOST_LINES:
        return ReadAnswer(rubric, {}, [Unreadable("too-long")])
    readings = [_read_as_named(named, text) for named in _namings(rubric, text)]
    whole = [reading for reading, is_whole in readings if is_whole]
    if not whole:
        return max((reading for reading, _ in readings), key=lambda own: _how_far(own, text))
    if len(whole) == 1:
        return whole[0]
    merits = [merit(reading.rubric, best_way(*reading[:2])[1]) for reading in whole]
    if merits[0] == merits[1] < (1, 0) and whole[0].answer != whole[1].answer:
        return ReadAnswer(rubric, {}, [Unreadable("labels-or-values")])  # neither fills the form
    return whole[merits.index(max(merits))]


def _read_as_named(rubric: Rubric[Any], text: str) -> tuple[ReadAnswer, bool]:
    """The usual reading, unless only another is right; and whether all of the text was read."""
    sheet, usual = TypedSheet(text, rubric.labels, rubric.spellings, rubric.facts), None
    for reader in rubric.readers():
        answer = _attempt(reader, sheet)
        sheet.audit_arithmetic(rubric.terms_of)
        doubts, notes = sheet.faults, sheet.guesses + sheet.skipped + sheet.objections
        if not doubts and (usual or notes or _wordy(sheet)):
            slips = [verdict for verdict in best_way(rubric, answer)[1] if not verdict.right]
            if not slips:
                return ReadAnswer(rubric, answer, sheet.objections), True
            doubts = _doubts_on(slips, sheet)
        usual = usual or (ReadAnswer(rubric, answer, doubts), not sheet.faults)
        if not usual[0].doubts:
            break
    assert usual
    return usual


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
    for labels in filter(None, others):
        named = copy(rubric)
        named.labels = labels
        yield named


def _attempt(reader: Reader, sheet: TypedSheet) -> Answer:
    answer: Answer = {}
    sheet.start()
    try:
        answer = {name: rows for name, rows in reader(sheet).items() if any(rows)}
    except Unreadable as fault:
        if "\n" in sheet.text.strip():  # a lone number or word needs no place
            fault.line = fault.line or sheet.line
        sheet.faults.append(fault)
    sheet.audit(_clusters_in(answer))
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
    wrong = [x.number.text for x in slips[0].entries if x.fit < Match.SHORT]
    is_odd = any(slip.status in LACKING or slip.slip == "object-twice" for slip in slips)
    if is_odd:  # what seems to be missing may have been said in words
        return sheet.guesses + sheet.skipped + _wordy(sheet)
    if not wrong:  # no remark puts a wrong number right, but one may change a choice
        return sheet.guesses + sheet.skipped
    # A guess at a word or a move is borne out if the only slip stands on another line.
    return [
        doubt
        for doubt in sheet.guesses
        if slips[1:] or doubt.note.key not in LOCAL or not doubt.line or wrong[0] in doubt.line.text
    ]


def _wordy(sheet: TypedSheet) -> list[Unreadable]:
    lines = (line for line, tokens in sheet.sentences if tokens.shape.count("w") > FEW_WORDS)
    return [Unreadable("remark", line) for line in lines]


def _how_far(reading: ReadAnswer, text: str) -> tuple[int, int, int]:
    """The line of the first doubt; then how many of the text's words are names of objects."""
    line, names = reading.doubts[0].line, reading.rubric.labels.rows
    named = sum(word in names for word in set(re.findall(r"\w+(?:\.\d+)?", text)))
    return line.number if line else 0, named, -len(reading.doubts)
