"""The sentences round an answer, whose words and numbers may look like objects."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from stepper.homework.readers.labels import MASK, Labels
from stepper.homework.readers.text import COUNTER, CRITERION, LETTER, Unreadable, outline


def _any(patterns: str) -> str:
    return rf"(?i:{'|'.join(patterns.split())})\b"


# The vocabulary is that of the course's languages. A word that it lacks leaves a line unreadable.
SHORT_WORDS = _any(
    "[aikosuvwz] ab an and bad be bei big da die do each final find go he hi id if im in je join"
    " like mean na ne no od of on po za"
)
JOINING = _any("and with to joins und mit oraz [aiksz] se")
AFTER_OBJECT = _any(
    r"and with to at is was has joins merges goes \w+ed\swith und mit wird oraz se się"
)
NUMBERED = _any(
    r"step round pass iteration question exercise task problem homework assignment sheet part"
    r" page hw seminar student no nr id u[čc]o krok\w* kol[oe] itera\w+ [úu]loh[ay] [úu]kol"
    r" p[řr][íi]klad schritt runde aufgabe blatt matrikel\w* zadanie rund\w+ indeks\w*"
)
COUNTED = _any(
    r"clusters groups points objects members values segments parts steps rounds? pass(?:es)?"
    r" iterations? merges(?!\s\w) splits(?!\s\w) distances decimals? cluster(?!\s?[\d({])"
    r" shluk[yů] skupiny? bod[yů] [úu]sek[yů] krok[yů] kroc[íi]ch itera\w+ desetinn\w+ gruppen"
    r" punkte schritten? runden \w*stellen skupie\w+ grupy? punkt(?:y|ów) miejsc\w*"
)
SECTIONS = _any(r"cluster group cent\w+ component segment shluk\w* skupin\w+ grup\w+ komponent\w+")
BEFORE_VALUE = _any(r"at is of makes gives means? cent\w+ height distance je ist bei wynosi")
CLOSING = re.compile(
    r"(?i)\b(?:thank|regards|greetings|cheers|sent from|submitted|d[ěe]kuj|d[íi]ky"
    r"|pozdra|danke|gr[üu][ßs]|dzi[ęe]k)|谢谢"
)

SIGNATURE = re.compile(  # "E. F. Carter 20481", "Eva, 3B"
    rf"(?:[A-ZÀ-Ž](?:\.|{LETTER}+),? ?){{2,}}+(?:\d{{5,}})?|{LETTER}+,? \d[A-Z]"
)
NOTATION = re.compile(r"[=≈|+{√]|\d[.,]\d|[(\[][^a-z]*\w[^a-z]*[)\]]")

WHOLE = r"(?<![\w√/^*-])(?<!\d[.,])\d+(?![.,]?\d)"
WORD = rf"(?!sqrt|[\u2e80-\u9fff]){LETTER}{{2,}}\b"
COUNT = re.compile(  # "step 2", "3 new clusters", "2nd", "2. kroku", "k = 2" and dates
    rf"\b(?P<noun>{NUMBERED}[.:]? ?#?){WHOLE}[a-z]?\b(?![/√])"
    rf"|{WHOLE}(?:(?:st|nd|rd|th)\b|(?=\. {NUMBERED}(?!:))|(?= (?:(?!{JOINING}){WORD} )?{COUNTED}))"
    r"|\b[kKn]\d? ?= ?\d+\b(?![.,]\d)|\b\d\d?(\. ?|/)\d\d?\2\d{4}\b|\b\d{4}-\d\d-\d\d\b|第\d+"
)
LOOSE = re.compile(  # before a word that does not follow objects, or as in "b a d"
    rf"(?:(?<![\w'-]){SHORT_WORDS}|{WHOLE})(?=,? (?!{AFTER_OBJECT}){WORD}|'[a-z])"
    rf"|(?<=[\w)}}\]] )(?:[aiksz]|{SHORT_WORDS}(?<=\w\w))(?= (?!{AFTER_OBJECT})[\w({{\[])"
)
MOST_LOOSE = 20  # on one line; with more it is no sentence about a step
LEAD = re.compile(rf"^(?:{LETTER}+,? +)+[a-zà-ž]{{2,}} ")


class Doubt(NamedTuple):
    """A word or a number that may be an object, or may be a part of the sentence."""

    start: int
    end: int
    text: str
    kind: str  # "count" by the noun beside it, or else "number" or "word"


def counts_in(labels: Labels, text: str) -> list[Doubt]:
    if any(COUNT.search(f"1 {name} 1") for name in labels.names if len(name) > 1):
        return []  # the objects are called "Student 1" or the like
    spans = [(max(found.start(), found.end("noun")), found.end()) for found in COUNT.finditer(text)]
    is_numbered = labels.names[0].isdigit()  # then "in this step 2 and 4" begins with an object
    return [
        Doubt(i, j, text[i:j], "count")
        for i, j in spans
        if not (is_numbered and re.match(rf" ?[+|]| {JOINING} [\d({{]", text[j:]))
    ]


def doubts_in(labels: Labels, text: str) -> list[Doubt]:
    """Those after a line's counter and outside its brackets, in order."""
    found = {doubt.start: doubt for doubt in counts_in(labels, text)}
    has_words, sure = words_in(labels.masked(text)), LOOSE.sub("", text)
    for loose in islice(LOOSE.finditer(text), MOST_LOOSE):
        before, token = text[: loose.start()], loose[0]
        if token.isdigit():
            is_value = re.search(rf"[=:≈] ?$|\b{BEFORE_VALUE} $", before)
            kind, is_loose = "number", not (is_value or is_joined(before))
        else:
            is_first = not re.search(r"\w[^.:!]*$", before)
            opens = token == "I" or token.islower() or (token.istitle() and is_first)
            beside_bracket = before.endswith((") ", "} ", "] ")) and text[loose.end() + 1] in "({["
            in_sentence = has_words or beside_bracket or len(token) > 1
            kind, is_loose = "word", bool(opens and in_sentence and _is_object(labels, sure, token))
        is_free = not re.search(r"[({\[](?!\))|[+|∪&] ?$", outline(before))
        if is_loose and is_free and not _is_in_label(labels, text, *loose.span()):
            found.setdefault(loose.start(), Doubt(*loose.span(), token, kind))
    counter = COUNTER.match(text)
    return sorted(doubt for doubt in found.values() if not counter or doubt.start >= counter.end())


def _is_object(labels: Labels, text: str, word: str) -> bool:
    """Whether a word is taken for a label on this line, where its case may count."""
    return _count(labels, f"{text} {word} 0") > _count(labels, f"{text} 0")


def _is_in_label(labels: Labels, text: str, start: int, end: int) -> bool:
    return any(
        found.start() <= start and end <= found.end()
        for name in labels.names
        if " " in name
        for found in re.finditer(re.escape(name), text, re.IGNORECASE)
    )


def _count(labels: Labels, text: str) -> int:
    return len(re.findall(MASK, labels.masked(text)))


def words_in(text: str) -> int:
    return len(re.findall(rf"\b{WORD}", text))


def is_joined(before: str) -> bool:
    """Whether what comes next is the second of two, as in "2 and 4"."""
    return bool(re.search(rf"\b{JOINING} $|[\d)}}], ?$", before))


def without(text: str, doubts: Iterable[Doubt]) -> str:
    for start, end, *_ in sorted(doubts, reverse=True):
        text = text[:start].removesuffix(" ") + text[end:]
    return text.lstrip(" .") if text.startswith((" ", ". ")) else text


def without_counts(labels: Labels, text: str) -> str:
    return without(text, counts_in(labels, text))


def objects_in(labels: Labels, text: str) -> list[str]:
    """The labels and the numbers."""
    return re.findall(rf"{MASK}|\d+(?:\.\d+)?", labels.masked(text))


def named_in(labels: Labels, text: str) -> list[str]:
    """Those of them that are no part of the sentence, nor the number of a cluster."""
    text = re.sub(rf"\b({SECTIONS}) ?\d+\b(?! ?[:\d]|, ?\d)|(?<=\bto )[cmz]_?\d\b", r"\1", text)
    return objects_in(labels, without(text, doubts_in(labels, text)))


def are_objects(labels: Labels, named: list[str]) -> bool:
    return all(name in labels.rows or re.fullmatch(MASK, name) for name in named)


def without_sentence(labels: Labels, text: str) -> str:
    """A partition without "I get" or "The 2 clusters are", as long as no object is lost."""
    doubts = doubts_in(labels, text)
    rest = without(text, doubts)
    for doubt in doubts:
        own = objects_in(labels, f"{doubt.text} ")
        is_object = doubt.kind == "word" or (doubt.kind == "number" and doubt.text in labels.rows)
        if is_object and not set(own) <= set(objects_in(labels, rest)):
            raise Unreadable("word", text=doubt.text)
    lead = LEAD.match(text := rest)
    return text[lead.end() :] if lead and not objects_in(labels, f"{lead[0]}.") else text


def is_aside(labels: Labels, text: str) -> bool:
    """Whether a line is a heading, a comment or a sign-off, and holds nothing to mark."""
    text = without_counts(labels, text)
    if not re.search(LETTER, labels.masked(text)) or CRITERION.search(text):
        return not text.strip(" ,.:()")
    if NOTATION.search(text):
        return False
    if CLOSING.search(text) or SIGNATURE.fullmatch(text):  # its numbers and initials are no objects
        return len(objects_in(labels, re.sub(r"\d+|\b[A-Z]\.", "", text))) < 2
    named = named_in(labels, text)
    is_sentence = len(re.findall(rf"\b{WORD}|[\u2e80-\u9fff]", text)) > 1 and ":" not in text
    return not named or (len(named) == 1 and is_sentence and are_objects(labels, named))
