"""Rows and columns that sum up the others, and are neither objects nor variables."""

import re
from collections.abc import Callable, Sequence
from itertools import compress, count

import numpy as np

from stepper.core.data import Floats

WORDS = (
    "total,totals,grand total,grand totals,subtotal,all,sum,mean,average,avg,"
    "celkem,součet,celkový součet,mezisoučet,průměr,"
    "summe,gesamt,insgesamt,gesamtergebnis,gesamtsumme,zwischensumme,mittelwert,durchschnitt,"
    "suma,suma końcowa,razem,ogółem,średnia,合计,总计,小计,合計,總計,小計,平均,平均值,Σ,∑"
)
TOTALS = {word + stop for word in WORDS.casefold().split(",") for stop in ("", ".", ":")}
FOOT = 12  # the last rows, where statistics stand
# Max may be a pupil and SD a state, so these names count only with the right values beside them.
STATISTICS: dict[str, Callable[[Floats], Floats]] = {
    r"(total|celkem|summe|gesamt|razem)\b.+|.+\btotal": lambda rest: rest.sum(axis=0),
    r"min(imum)?|最小值": lambda rest: rest.min(axis=0),
    r"max(imum)?|maks(imum)?|最大值": lambda rest: rest.max(axis=0),
    r"medi[aá]na?|中位数": lambda rest: np.median(rest, axis=0),
    r"n|count|počet|anzahl|liczba": lambda rest: np.full(rest.shape[1], len(rest)),
}
SPREAD = r"s\.?d|std?\.? ?dev.*|std|standard ?(deviation|abweichung)|.*odchylka|odchylenie.*|标准差"


def named_totals(names: Sequence[str]) -> list[int]:
    return list(compress(count(), map(TOTALS.__contains__, map(str.casefold, names))))


def total_rows(labels: Sequence[str], values: Floats) -> list[int]:
    """The rows whose names or values say that they are no objects. There may be no labels."""
    named = named_totals(labels)
    return sorted({*named, *_statistics(labels, values, named)}) or _unnamed_sum(values)


def _statistics(labels: Sequence[str], values: Floats, totals: list[int]) -> list[int]:
    kinds = {
        i: pattern
        for i in range(len(labels))[-FOOT:]
        for pattern in (*STATISTICS, SPREAD)
        if re.fullmatch(f"(?i)(?:{pattern})[.:]?", labels[i])
    }
    if not kinds or len(rest := np.delete(values, [*totals, *kinds], axis=0)) < 3:
        return []

    def fits(i: int) -> bool:
        if kinds[i] == SPREAD:  # rounded, and divided by n or by n − 1
            return any(np.allclose(values[i], rest.std(axis=0, ddof=d), 0.05, 0) for d in (0, 1))
        return np.allclose(values[i], STATISTICS[kinds[i]](rest), 1e-9, 0)

    found = list(totals)
    for i in kinds:
        if i - 1 in found or fits(i):
            found.append(i)
    return found


def _unnamed_sum(values: Floats) -> list[int]:
    """With no name to go by, a first or last row gives itself away as the sum of the others."""
    if len(values) > 3 and values.max() > 1:
        for i, rest in [(len(values) - 1, values[:-1]), (0, values[1:])]:
            if np.count_nonzero(values[i]) > 1 and np.allclose(
                rest.sum(axis=0), values[i], 1e-9, 0
            ):
                return [i]
    return []
