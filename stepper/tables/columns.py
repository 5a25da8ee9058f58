"""The part that each column plays: labels, known classes, a variable, or none."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, zip_longest
from typing import Any

from stepper.core.errors import one_of, whole_number
from stepper.tables import naming
from stepper.tables.grid import MOST_LISTED, SAMPLE, CellGrid, check_size, fault, is_number, is_word
from stepper.tables.header import find_header
from stepper.tables.numerals import decimal_mark
from stepper.tables.options import ReadingOptions, as_list

EDGE = 5  # the columns at either side of a wide table, where its remarks stand
SPACED_THOUSANDS = re.compile(r"(?<!\S)-?[1-9]\d{0,2} \d{3}(?!\d)")


class Columns:
    """The columns below the header, still as text, and known by their positions."""

    def __init__(self, grid: CellGrid, options: ReadingOptions) -> None:
        self.grid, self.options, self.header = grid, options, find_header(grid, options.header)
        self.rows, self.lines = grid.rows[self.header.end :], grid.lines[self.header.end :]
        if not self.rows:
            raise fault("only-header", line=grid.lines[self.header.top])
        self.width = self._width()
        check_size(len(self.rows), len(self.rows) * self.width)
        self.headings: list[Any] = self.header.names or list[Any]([None] * self.width)
        headed = zip_longest(self.headings, *self.rows, fillvalue="")
        self.cells = [column[1:] for column in headed][: self.width]
        self.samples = [column[:SAMPLE] for column in self.cells]
        self.holds_counts = sum(map(str.isdigit, self.rows[0])) > SAMPLE
        texts = map(naming.is_text, self.samples)
        self.texts = [j for j, text in enumerate(texts) if text or self.headings[j] in grid.nominal]
        self.label: int | None = None
        classes = grid.classes if options.classes is None else options.classes
        if options.labels is None:
            self.label = self._find_labels([classes, *as_list(options.columns)])
        elif options.labels is not False:
            self.label = 0 if options.labels is True else next(self._find("labels", options.labels))
        self.classes = next(self._find("classes", classes)) if classes else None
        self.aside = [j for j in (self.label, self.classes) if j is not None]
        self.others = [j for j in range(self.width) if j not in self.aside]
        self.variables = self._variables()

    @cached_property
    def decimal(self) -> str:
        cells = [self.cells[j] for j in self.variables]
        unused = {*self.others} - {*self.variables, *self.texts}
        others = [self.samples[j] for j in unused if not self.may_be_names(j)]
        return self.options.decimal or decimal_mark(cells, self.grid.separator, others)

    def name(self, j: int) -> str:
        """A column's heading, or x1, x2, … as in the textbooks."""
        number = j if self.label is not None and self.label < j else j + 1
        alone = self.width == (1 if self.label is None else 2)
        return self.headings[j] or ("x" if alone else f"x{number}")

    def names(self, columns: list[int]) -> list[str]:
        return [self.headings[j] or self.name(j) for j in columns]

    def may_be_names(self, j: int) -> bool:
        heading, is_inner = self.headings[j], EDGE <= j < self.width - EDGE
        # Among hundreds of counts, some look like years or ids by chance.
        is_count = self.holds_counts and is_inner and not naming.TELLING.fullmatch(heading or "")
        return naming.may_be_names(heading, self.samples[j], j == 0, self.headings, is_count)

    def _is_distinct(self, j: int) -> bool:
        return len(set(self.cells[j])) == len(self.rows)

    def _may_be_classes(self, j: int) -> bool:
        """Whether a few values repeat. The top of a long table may hold only its first class."""
        count = len(set(self.cells[j]))
        is_placed = j in (0, self.width - 1) or naming.CLASS.fullmatch(self.name(j))
        may_vary = count > 1 or bool(self.grid.unread and is_placed)
        are_few = may_vary and count <= 0.6 * len(self.rows)
        return are_few or (self.headings[j] in self.grid.nominal and count < len(self.rows))

    def _find(self, argument: str, *wanted: Any) -> Iterator[int]:
        """The columns with these names, or failing that these numbers."""
        places = {self.name(j): j for j in reversed(range(self.width)) if j != self.label}
        names = [*reversed(places)]
        for name in map(str, wanted):
            if name not in places and re.fullmatch("[0-9]{1,9}", name):
                yield whole_number(f"A column number in {argument}", int(name), 1, self.width) - 1
            elif name not in places and len(names) > MOST_LISTED:
                raise fault("no-column", column=name, columns=names)
            else:
                yield places[name if name in places else one_of(argument, name, names)]

    def _width(self) -> int:
        """The number of columns, once no row is longer than the header."""
        names, grid, rows = self.header.names, self.grid, self.rows
        if names and self.header.lacks_corner and self.options.labels is None:
            split = sum(bool(SPACED_THOUSANDS.search(" ".join(row))) for row in rows[:SAMPLE])
            may_be_split = split > 1 and is_word(names[1]) if grid.spaced else grid.separator == ","
            if may_be_split or (naming.THING.fullmatch(names[1]) and is_word(rows[0][0])):
                raise fault("longer-rows", {"labels": True})
        width = len(names) if names else Counter(map(len, rows)).most_common(1)[0][0]
        for row, line in zip(rows, self.lines, strict=True):
            if any(row[width:]):
                ways = [grid.without(line)] if sum(map(is_number, row)) < len(row) / 4 else []
                if grid.separator == "\t" and len([*filter(None, row)]) == width:
                    ways.append({"separator": " "})  # tabs that only align the cells
                raise fault("long-line", *ways, line=line, text=row, count=len(row), width=width)
        return width

    def _find_labels(self, taken: list[Any]) -> int | None:
        named = {str(name) for name in taken if name}
        free = [j for j in range(self.width) if self.headings[j] not in named and self.width > 1]
        keys = (j for j in free if naming.surely_labels(self.headings[j], self.samples[j], j == 0))
        for j in chain((j for j in free if j in self.texts), keys):
            column, is_key = self.samples[j], naming.KEY.fullmatch(self.headings[j] or "")
            if j in self.texts and naming.has_units(column) and not is_key:
                if j == 0 and self.options.columns is None:
                    choice = {"labels": self.headings[j] or 1}
                    raise fault("units", choice, column=self.name(j), cell=column[0])
            elif self._is_distinct(j) or (j == 0 and not self._may_be_classes(j)):
                return j
        return None

    def _variables(self) -> list[int]:
        if self.options.columns is not None:
            chosen = [*self._find("columns", *as_list(self.options.columns))]
        else:  # without the numbering that R and pandas put before the real labels
            is_numbering = self.headings[0] == "" and self.label and self.may_be_names(0)
            chosen = [j for j in self.others if j or not is_numbering]
            self._check_variables(chosen)
        if not chosen or {*chosen} - {*self.others}:
            raise fault("no-variable")
        if twice := naming.repeated(self.names(chosen)):
            first, second = (chosen[at] + 1 for at in twice)
            raise fault("column-twice", name=repr(self.name(first - 1)), first=first, second=second)
        return chosen

    def _check_variables(self, chosen: list[int]) -> None:
        """Ask about columns of text, and about numbers that may be years, dates or ids."""
        texts = [j for j in chosen if j in self.texts]
        numbers = [j for j in chosen if j not in texts]
        is_open = self.classes is None and self.options.classes is None
        headed = [j for j in chosen if naming.CLASS.fullmatch(self.headings[j] or "")]
        likely = [j for j in texts + headed if is_open and self._may_be_classes(j)]
        asked = numbers if self.options.labels is not False else []
        if len(numbers) == 1:
            asked = [j for j in asked if self.width == 1 and naming.KEY.fullmatch(self.name(j))]
        doubtful = [j for j in asked if j not in likely and self.may_be_names(j)]
        may_be_labels = doubtful and self.label is None and self._is_distinct(doubtful[0])
        sure = [j for j in numbers if j not in doubtful]
        choices: list[Any] = [{"columns": self.names(way)} for way in (sure, numbers)]
        if likely and (texts or doubtful):
            rest = {"columns": self.names([j for j in sure if j != likely[-1]])}
            is_all = len(rest["columns"]) == len(chosen) - 1
            choices.insert(0, {"classes": self.name(likely[-1]), **({} if is_all else rest)})
        if texts and numbers and not may_be_labels:
            cell = max(self.samples[texts[0]][:5], key=is_word)
            raise fault("text-columns", *choices, columns=self.names(texts), cell=cell)
        if doubtful:
            j, start = doubtful[0], [*self.samples[doubtful[0]][:3]]
            if may_be_labels:
                choices = [{"labels": self.headings[j] or j + 1}, {"labels": False}]
            raise fault("names-or-variable", *choices, column=self.name(j), start=start)
