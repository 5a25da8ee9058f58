"""Cells as stretches of one text, so that a million of them need not be a million strings."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stepper.core.data import Ints

Bools = NDArray[np.bool_]

END = "\r"  # parts the cells; a line break within a cell is \n
BATCH = 65_536  # cells handled at a time, which keeps the work in the processor's cache
SPACES = "".join(filter(str.isspace, map(chr, range(0x3001))))


class Stored(str):
    """A number that the file held as a number, so that its decimal mark is in no doubt."""


@dataclass(frozen=True, eq=False)
class Pack:
    """Every cell of a file in reading order, and then an empty one."""

    text: NDArray[np.uint8]  # UTF-8
    starts: Ints
    ends: Ints
    stored: Bools

    @cached_property
    def empty(self) -> Ints:
        return np.flatnonzero(self.starts == self.ends)

    def emptied(self, words: Collection[str]) -> "Pack":
        """With an empty cell in place of each of these words."""
        encoded = [word.encode() for word in words if word]
        initials = np.isin(np.arange(256), [word[0] for word in encoded])
        likely = np.flatnonzero(initials[self.text[self.starts]])
        likely = likely[self.ends[likely] - self.starts[likely] <= max(map(len, encoded))]
        if not len(found := likely[[cell in words for cell in Cells(self, likely)]]):
            return self
        ends = self.ends.copy()
        ends[found] = self.starts[found]
        return replace(self, ends=ends)


@dataclass(frozen=True, eq=False)
class Cells:
    """Some cells of a pack, such as a column. They become strings only when iterated."""

    pack: Pack
    places: Ints

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, which: slice | Ints | Bools) -> "Cells":
        return Cells(self.pack, self.places[which])

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(map(split, self.joined()))

    @property
    def stored(self) -> Bools:
        return self.pack.stored.take(self.places)

    def joined(self) -> Iterator[bytes]:
        """A batch at a time, the cells end to end, each followed by `END`."""
        for at in range(0, len(self), BATCH):
            places = self.places[at : at + BATCH]
            starts = self.pack.starts.take(places)
            lengths = self.pack.ends.take(places) - starts + 1
            text = self.pack.text.take(_ranges(starts, lengths))
            text[lengths.cumsum() - 1] = ord(END)
            yield text.tobytes()


@dataclass(frozen=True, eq=False)
class Rows:
    """Rows of any widths, each of which reads as a list of strings."""

    pack: Pack
    firsts: Ints  # the place of each row's first cell
    widths: Ints

    def __len__(self) -> int:
        return len(self.firsts)

    def __getitem__(self, i: int) -> list[str]:
        return list(Cells(self.pack, self.firsts[i] + np.arange(self.widths[i])))

    def __iter__(self) -> Iterator[list[str]]:
        cells = list(Cells(self.pack, _ranges(self.firsts, self.widths)))
        return (cells[a:b] for a, b in pairwise([0, *self.widths.cumsum().tolist()]))

    def only(self, rows: slice | Bools) -> "Rows":
        return Rows(self.pack, self.firsts[rows], self.widths[rows])

    def at(self, rows: Any, columns: Any) -> Cells:
        """The cells at these indices, which broadcast. Past the end of its row a cell is empty."""
        places = self.firsts[rows] + columns
        places[columns >= self.widths[rows]] = -1
        return Cells(self.pack, places.ravel())

    def columns(self, *columns: int) -> Cells:
        """The cells of one column after another."""
        return self.at(slice(None), np.array(columns)[:, None])

    @cached_property
    def counts(self) -> Ints:
        """How many cells of each row are filled."""
        gaps_before = self.pack.empty.searchsorted
        return self.widths - gaps_before(self.firsts + self.widths) + gaps_before(self.firsts)

    def filled(self) -> Cells:
        """The cells that are not empty, row by row."""
        places = _ranges(self.firsts, self.widths)
        return Cells(self.pack, places[(self.pack.starts < self.pack.ends)[places]])

    def trimmed(self) -> "Rows":
        """Without the empty cells that end a row."""
        empty, stops = self.pack.empty, self.firsts + self.widths
        filled = stops - empty.searchsorted(stops)  # in the whole pack, up to each row's end
        stops = filled + (empty - np.arange(len(empty))).searchsorted(filled)
        return replace(self, widths=np.maximum(stops - self.firsts, 0))

    def without_empty_columns(self) -> "Rows":
        pack, widest = self.pack, self.widths.max()
        if self.counts.max() == widest:
            return self
        columns = _ranges(np.zeros_like(self.firsts), self.widths)
        places = columns + self.firsts.repeat(self.widths)
        used = np.zeros(widest, bool)
        used[columns[(pack.starts < pack.ends)[places]]] = True
        kept, widths = np.append(places[used[columns]], -1), used.cumsum()[self.widths - 1]
        pack = Pack(pack.text, pack.starts[kept], pack.ends[kept], pack.stored[kept])
        return Rows(pack, widths.cumsum() - widths, widths)


def cut(lines: list[str], separator: str) -> Rows:
    """The lines, cut at an ASCII separator."""
    pack, closers = _packed(END.join([*lines, "", ""]), separator)
    stops = np.flatnonzero(closers[:-1] == ord(END)) + 1
    widths = np.diff(stops, prepend=0)
    return Rows(pack, stops - widths, widths)


def parted(records: list[str]) -> Rows:
    """Rows that come with `END` between their cells."""
    pack, _ = _packed(END.join([*records, "", ""]), END)
    widths = np.array([record.count(END) + 1 for record in records], np.intp)
    return Rows(pack, widths.cumsum() - widths, widths)


def rows_of(rows: Sequence[Sequence[str]]) -> Rows:
    packed = parted([END.join(map(_unbroken, row)) for row in rows])
    packed.pack.stored[:-1] = [isinstance(cell, Stored) for row in rows for cell in row or [""]]
    return packed


def split(joined: bytes) -> list[str]:
    """The cells in a batch of `Cells.joined`."""
    return joined.decode(errors="surrogatepass").split(END)[:-1]


def _unbroken(cell: str) -> str:
    return cell.replace("\r\n", "\n").replace(END, "\n") if END in cell else cell


def _packed(whole: str, separator: str) -> tuple[Pack, NDArray[np.uint8]]:
    """The stripped cells that `END` or the separator closes, and which of the two closes each."""
    encoded = whole.encode(errors="surrogatepass")
    text = np.frombuffer(encoded, np.uint8)
    closing = text == ord(END)
    closing |= text == ord(separator)
    ends = np.flatnonzero(closing)
    starts, closers = np.zeros(len(ends), np.intp), text.take(ends)
    np.add(ends[:-1], 1, out=starts[1:])
    if spaces := [s.encode() for s in SPACES if s not in (END, separator) and s in whole]:
        for space in spaces:
            encoded = encoded.replace(space, b" " * len(space))
        blank = np.frombuffer(encoded, np.uint8) == ord(" ")
        opens, closes = np.flatnonzero(np.diff(blank, prepend=False)).reshape(-1, 2).T
        cells = ends.searchsorted(opens)  # the cell of each run of blanks
        leads = starts[cells] == opens
        trails = (ends[cells] == closes) & ~leads
        starts[cells[leads]], ends[cells[trails]] = closes[leads], opens[trails]
    return Pack(text, starts, ends, np.zeros(len(ends), bool)), closers


def _ranges(starts: Ints, lengths: Ints) -> Ints:
    """start, start + 1, … for each start and length, end to end."""
    places = (starts + lengths - lengths.cumsum()).repeat(lengths)
    places += np.arange(len(places))
    return places
