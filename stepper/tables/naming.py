"""Telling names from measurements: labels, years, dates, ids and totals."""

import math
import re
from collections.abc import Sequence
from functools import cache
from itertools import compress, count, islice, pairwise
from typing import Any

import numpy as np
import pandas as pd

from stepper.core.data import Floats
from stepper.tables.grid import ORDINARY, SAMPLE, is_missing, is_number, is_word

Texts = Sequence[str]


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?i:{'|'.join(words.split())})[.:]?")


# Headings, in the languages of the course, that say a column is no measurement …
KEY = _any_of(
    r"year rok jahr 年 年份 年度 id .+[_\s.-]id id[_\s.].+ .+(?-i:[a-z]I[dD]) \# (?-i:[Nn]o) "
    r"nr lp l\.p č číslo nummer numer code kód kod label name název nazwa 编号 序号 編號 序號"
)
# … and those that say so of a first column.
THING = _any_of(
    "unit point object case obs observation sample subject row index station site student "
    "individual item "
    "person patient swimmer country objekt jednotka bod stanice vzorek punkt obiekt fall 样品 样本"
)
VARIABLE = _any_of(r"[xyz]_?\d* (v|var)_?\d+")
# Headings that suggest ids, but do not settle it.
OWNER = _any_of("participant respondent proband customer client user employee firma? company plot")
CODE = _any_of(
    rf"({OWNER.pattern}|animal|specimen|serial)([_\s.-]?(id|no|nr|num|number|nummer))? [spu]id key "
    rf"({THING.pattern}|id)[_\s.-]?(id|no|nr|num|number|nummer) "
    r".+[_\s.-](code|key) (nr|numer|číslo|kód|kod)\.?\s.+ .+(号|號|代码|代碼|nummer) "
    r"zip zipcode postcode psč plz ičo učo pesel unnamed:\s\d+ \.\.\.\d+"
)
CLASS = _any_of(
    r"(.+[_\s.])?(class|cluster|group|species|type|category|label|target) cultivar variety "
    r"diagnosis outcome třída skupina druh typ klasse gruppe art klasa grupa gatunek 类别 分类 组别"
)
DATE = _any_of("date day month datum den měsíc tag monat data dzień miesiąc 日期 月份")
TELLING = re.compile("|".join(words.pattern for words in (KEY, THING, CODE, DATE)))
YEAR, MONTH, DAY = r"(1[89]|20)\d\d", r"(0[1-9]|1[0-2])", r"(0[1-9]|[12]\d|3[01])"
# Dates that are also numbers or fractions: 2019/20, 1/2024, 01.2024, 2024.01, 20240131.
NUMERIC_DATE = re.compile(rf"{YEAR}(/\d+|\.?{MONTH}|{MONTH}{DAY})|(\d+/|{MONTH}\.){YEAR}")
PAIR = re.compile("[0-9]{1,4}/[0-9]{1,4}")  # such as 120/80, which is no fraction
PADDED = re.compile(r"\n0\d+\n")  # a line such as 007
PLAIN_LINES = re.compile(rf"(?:{ORDINARY.pattern}\r)++")
WHOLE = re.compile(r"[0-9]{1,18}([.,]0)?")
QUANTITY = re.compile(r"([($€£¥]?) ?[-−]?(?!\d+\.\d+\.\d*$)\d[\d.,]* ?(\D{0,8})")  # not 1.2.2024
SUMS = (
    "total,totals,grand total,grand totals,subtotal,all,sum,mean,average,avg,"
    "celkem,součet,celkový součet,mezisoučet,průměr,"
    "summe,gesamt,insgesamt,gesamtergebnis,gesamtsumme,zwischensumme,mittelwert,durchschnitt,"
    "suma,suma końcowa,razem,ogółem,średnia,合计,总计,小计,合計,總計,小計,平均,平均值,Σ,∑"
)
CASES = (str.lower, str.upper, str.title, str.capitalize)
TOTALS = {case(word) + end for word in SUMS.split(",") for case in CASES for end in ("", ".", ":")}
SUM = re.compile(r"(?i)(total|celkem|summe|gesamt|razem)\b.+|.+\btotal")
# Max may be a pupil and SD a state, so these count only at the foot and in company.
STATISTIC = re.compile(
    r"(?i)(min(imum)?|ma(x|ks)(imum)?|medi[aá]na?|最小值|最大值|中位数|(?P<weak>n|count|počet|anzahl"
    r"|liczba|s\.?d|std?\.? ?dev.*|std|standard.*|.*odchylka|odchylenie.*|标准差))[.:]?"
)


def is_text(column: Texts) -> bool:
    if all(map(is_number, column[:5])):
        return False
    present = [cell for cell in column[:SAMPLE] if not is_missing(cell)]
    return 2 * sum(map(is_word, present)) > len(present)


def is_numeric(cells: Texts) -> bool:
    """Whether at least half are numbers. One match for all the cells is the quick way to know."""
    are_plain = PLAIN_LINES.fullmatch("\r".join(cells) + "\r")
    return bool(are_plain) or 2 * sum(map(is_number, cells)) >= len(cells) > 0


def heads_labels(name: str) -> bool:
    return bool(not name or KEY.fullmatch(name) or THING.fullmatch(name))


def has_units(column: Texts) -> bool:
    """Whether this text is numbers with one unit, such as 5 kg or $12."""
    units = {found and found.groups() for found in map(QUANTITY.fullmatch, filter(is_word, column))}
    return len(units) == 1 and None not in units


def whole_numbers(cells: Texts) -> list[int]:
    """The first cells' values if all of them are written as whole numbers, else nothing."""
    if not all(map(WHOLE.fullmatch, cells := cells[:SAMPLE])):
        return []
    return [int(cell if cell.isdigit() else cell[:-2]) for cell in cells]


def are_years(numbers: list[int]) -> bool:
    return bool(numbers) and 1700 <= min(numbers) <= max(numbers) <= 2100


def count_up(numbers: list[int]) -> bool:
    return len(numbers) > 1 and all(b == a + 1 for a, b in pairwise(numbers))


def rise(numbers: list[int]) -> bool:
    return all(a < b for a, b in pairwise(numbers))


def surely_labels(name: str | None, column: Texts, first: bool) -> bool:
    """Whether the file settles that these numbers are names. `name` is None with no header."""
    if PADDED.search("\n".join(["", *column[:SAMPLE], ""])):
        return all(cell.isdigit() or not is_number(cell) for cell in column[:SAMPLE])
    if not (first or (name and heads_labels(name))):
        return False
    numbers = whole_numbers([*filter(is_number, column[:SAMPLE])])  # without a total or a gap
    if name is None:
        return first and len(numbers) > 3 and are_years(numbers) and count_up(numbers)
    is_thing = THING.fullmatch(name) and (first or count_up(numbers))
    is_thing = is_thing or (CLASS.fullmatch(name) and first and count_up(numbers))  # a cross-table
    is_index = count_up(numbers) and (numbers[0] <= 1 or are_years(numbers))
    return bool(numbers and (KEY.fullmatch(name) or is_thing or (first and not name and is_index)))


def may_be_names(
    name: str | None, column: Texts, first: bool, header: list[Any], is_count: bool
) -> bool:
    """Whether these numbers may be years, dates or ids, and no variable."""
    if name == "X" and sum(bool(VARIABLE.fullmatch(other or "")) for other in header) == 1:
        name = None  # no coordinate, but what R calls the row names of a file
    if all(map(PAIR.fullmatch, column)):
        pairs = [[*map(int, cell.split("/"))] for cell in column]
        are_unreduced = len({b for _, b in pairs}) > 1 and any(math.gcd(a, b) > 1 for a, b in pairs)
        if are_unreduced or DATE.fullmatch(name or ""):
            return True
    are_dates = len(column) > 1 and all(map(NUMERIC_DATE.fullmatch, column))
    are_ids = not is_count and _may_be_ids(name, column, first, header == [None, None])
    return are_dates or are_ids or surely_labels(name, column, first)


def class_column(names: Sequence[str | None], values: Floats) -> int | None:
    """A column of a few repeated codes: one with a heading such as Class, or one at either end."""
    n, last = len(values), len(names) - 1
    fractions = (np.rint(top := values[:SAMPLE]) != top).any(axis=0)
    whole = np.flatnonzero(~fractions).tolist() if last else []
    codes = cache(lambda j: tuple(np.unique(values[:, j])[:100].tolist()))
    named = [j for j in whole if CLASS.fullmatch(names[j] or "") and 1 < len(codes(j)) < n]
    for j in (j for j in (last, 0) if j in whole and not VARIABLE.fullmatch(names[j] or "")):
        own = codes(j)
        are_codes = own in ((-1, 1), (2, 4)) or (own[0] in (0, 1) and count_up(list(own)))
        if not are_codes or len(own) > min(n / 2, 20):
            continue
        if np.count_nonzero(np.diff(values[:, j])) == len(own) - 1:  # sorted by class
            stands_out = n >= 20 or len(whole) == 1
        else:
            alike, most = (k for k in whole if codes(k) == own), max(1, len(whole) // 8)
            stands_out = n >= 10 * len(own) and not list(islice(alike, most, most + 1))
        if stands_out:
            return next(iter(named), j)
    return next(iter(named), None)


def _may_be_ids(name: str | None, column: Texts, first: bool, is_point: bool) -> bool:
    if not first and column[6:] and not _may_be_ids(name, column[:6], first, is_point):
        return False  # six cells rule out most columns
    numbers = whole_numbers(column)
    if first and len(column) > 2 and all(cell == f"{i}." for i, cell in enumerate(column, 1)):
        return True
    if first and (heads_labels(name) if name else name == "" and numbers):
        return True
    if len(numbers) < 2 or VARIABLE.fullmatch(name or ""):
        return False
    distinct = len(set(numbers)) == len(numbers)
    if are_years(numbers) or (distinct and CODE.fullmatch(name or "")):
        return True
    if not first:
        return count_up(numbers) and len(numbers) > (3 if numbers[0] == 1 else 5)
    n, span = len(numbers), max(numbers) - min(numbers) + 1
    are_codes = len(set(map(len, column))) == 1 and numbers[0] >= (100 if rise(numbers) else 10**5)
    are_dense = count_up(numbers) or (n > 4 and span == n) or (n > 9 and span <= 2 * n)
    return (n > 2 and distinct and (are_codes or are_dense)) or (numbers == [1, 2] and not is_point)


def as_index(labels: Texts, name: str | None = None) -> pd.Index:
    """Years and numbers become integers, while 001 stays as it was written."""
    joined = "\r".join([*labels, ""]) if labels[0][:1].isdigit() else "text"
    ending = "" if labels[0].isdigit() else "[.,]0"
    if re.fullmatch(rf"(?:(?:0|[1-9][0-9]{{0,17}}+){ending}\r)*+", joined):
        return pd.Index(np.fromstring(re.sub("[.,]0", "", joined), np.int64, sep="\r"), name=name)
    return pd.Index(labels, name=name)


def repeated(names: Texts) -> tuple[int, ...]:
    """The two places of the first name that comes twice, if one does."""
    seen: dict[str, int] = {}
    return next(((seen[x], i) for i, x in enumerate(names) if seen.setdefault(x, i) != i), ())


def total_rows(labels: Sequence[str], values: Floats) -> list[int]:
    """The rows whose names or values say that they are no objects. There may be no labels."""
    named, foot = [*compress(count(), map(TOTALS.__contains__, labels))], list[int]()
    for i in range(len(labels))[-12:]:
        found = STATISTIC.fullmatch(labels[i])
        if SUM.fullmatch(labels[i]):
            named.append(i)
        foot = [*foot, i] if i in named or (found and (foot or not found["weak"])) else []
    rows = sorted({*named, *foot}) if len(foot) > 1 and foot[0] > 2 else sorted({*named})
    if rows or len(values) < 4:
        return rows if len(rows) < len(values) else []
    halves = values.sum(axis=0, dtype=float) / 2
    for i in (len(values) - 1, 0):  # a last or first row gives itself away as the others' sum
        if np.allclose(values[i], halves, 1e-9, 0) and np.count_nonzero(halves) > 1:
            return [i] if values.max() > 1 else []
    return []
