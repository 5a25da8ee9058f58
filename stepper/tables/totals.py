"""Rows and columns that sum up the others, and are neither objects nor variables."""

import re
from collections.abc import Sequence
from itertools import compress, count

import numpy as np

from stepper.core.data import Floats

WORDS = (
    "total,totals,grand total,grand totals,subtotal,all,sum,mean,average,avg,"
    "celkem,součet,celkový součet,mezisoučet,průměr,"
    "summe,gesamt,insgesamt,gesamtergebnis,gesamtsumme,zwischensumme,mittelwert,durchschnitt,"
    "suma,suma końcowa,razem,ogółem,średnia,合计,总计,小计,合計,總計,小計,平均,平均值,Σ,∑"
)
CASES = (str.lower, str.upper, str.title, str.capitalize)
TOTALS = {case(word) + end for word in WORDS.split(",") for case in CASES for end in ("", ".", ":")}
SUM = re.compile(r"(?i)(total|celkem|summe|gesamt|razem)\b.+|.+\btotal")
# Max may be a pupil and SD a state, so these count only at the foot and in company.
STATISTIC = re.compile(
    r"(?i)(min(imum)?|ma(x|ks)(imum)?|medi[aá]na?|最小值|最大值|中位数|(?P<weak>n|count|počet|anzahl"
    r"|liczba|s\.?d|std?\.? ?dev.*|std|standard.*|.*odchylka|odchylenie.*|标准差))[.:]?"
)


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
