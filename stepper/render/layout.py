"""Sharing a frame's room among its panels.

Parts with the share `FIT` get what their text needs, in the largest type that leaves enough for
the rest. Text is measured in the film's typical frames and never in the one at hand, so the panels
keep their places.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from stepper.language.maths import plain
from stepper.render.shapes import Box
from stepper.render.tables import Extent
from stepper.render.type import width_of, wrapped
from stepper.render.working import groups_height, least_groups_height, working_height
from stepper.scene.panels import Groups, Label, Table, Working
from stepper.scene.plots import Plot, Points
from stepper.scene.scene import FIT, Layout, Panel, Scene, Split, Typical, smallest

GAP_ACROSS, GAP_DOWN = 32, 12
CAPTION = 1.3  # ems: a line of a caption
PICTURE_WIDTHS, PICTURE_HEIGHTS = (200, 460), (110, 190)  # the least, and enough
CHOSEN_HEIGHT = 320  # enough for a picture that was chosen to fill the slide
BESIDE_NAMES = 250  # enough for a tree on its side
MOST_NAMES = 30  # on an axis that is given room for them
MOST_FOR_NUMBERS = 0.72  # of the width: beyond it, the pictures could not be followed
TABLE_WIDTH, TABLE_HEIGHT = 9, 7  # ems for a few cells round the one in focus
WORKING_WIDTHS = 15, 27  # in ems: the least, and enough
GROWN = 36  # the largest type of a working, and of a table that has lost most of its rows


class Place(NamedTuple):
    panel: Panel
    box: Box
    size: int  # the largest type for its numbers


def places(scene: Scene, box: Box) -> Iterator[Place]:
    ruler, layout = _Ruler(scene), scene.layout
    if scene.enlarged and isinstance(layout, Split):
        turned = Split(not layout.across, layout.parts)
        layout = max(layout, turned, key=lambda way: ruler.largest_type(way, box))
    return ruler.places(layout, box, scene.largest)


def height_of(panel: Panel, width: float, scene: Scene) -> float:
    """What one panel needs in the scene's type, when it has all the width."""
    return _Ruler(replace(scene, layout=panel, enlarged=False)).need(panel, width, scene.size)


def caption_lines(caption: str, width: float, size: int) -> tuple[list[str], int]:
    """With their type size: smaller if that keeps them on one line."""
    fits = int(width / max(width_of(caption, 1), 1))
    size = max(min(size, fits), min(size, smallest(size)))
    return wrapped(caption, size, width), size


class _Ruler:
    """Measures a scene. A `width` of None asks for a width, and any other for the height at it."""

    def __init__(self, scene: Scene) -> None:
        self.scene, self.floor = scene, min(scene.size, smallest(scene.size))
        self.own = Typical(scene.panels.values)  # for a still picture, which has no film
        self.typical = scene.typical or self.own
        if not (self.typical.always or _has_fit(scene.layout)):
            self.typical = Typical(list)
        self.extents: dict[int, Extent] = {}  # by the table's identity

    def places(self, layout: Layout, box: Box, largest: int) -> Iterator[Place]:
        if not isinstance(layout, Split):
            yield from [Place(layout, box, self._type_of(layout, largest))] if layout else []
            return
        x, y, width, height = box
        if layout.across:
            lengths, size = self._shared(layout, width, None, largest)
        else:
            layout = self._thinned(layout, box)
            lengths, size = self._shared(layout, height, width, largest)
        for (part, _), length in zip(layout.parts, lengths, strict=True):
            own = Box(x, y, length, height) if layout.across else Box(x, y, width, length)
            # A column has its own height to go by, whatever size its width was chosen for.
            is_column = layout.across and isinstance(part, Split)
            yield from self.places(part, own, largest if is_column else size)
            x, y = (own.right + GAP_ACROSS, y) if layout.across else (x, own.bottom + GAP_DOWN)

    def largest_type(self, layout: Layout, box: Box) -> int:
        """In which all of it shows; 0 if there is none."""
        for size in self._sizes(self.scene.largest):
            wide = self.need(layout, None, size) > box.width
            if not wide and self.need(layout, box.width, size) <= box.height:
                return size
        return 0

    def _sizes(self, largest: int) -> list[int]:
        return [*range(largest, self.floor, -2), self.floor]

    def _type_of(self, panel: Panel, size: int) -> int:
        if isinstance(panel, Table):
            return max(self.scene.largest, GROWN) if panel.grows else size
        return min(size, GROWN)

    def _thinned(self, column: Split, box: Box) -> Split:
        """A partition gives way to the rows of a table. Pseudocode also displaces a lesser plot."""
        if self.scene.enlarged:
            return column
        parts, width, floor = [*column.parts], box.width, self.floor
        rest = Split(False, tuple(part for part in parts if not isinstance(part[0], Groups)))
        groups = [
            self._least(part, width) + GAP_DOWN for part, _ in parts if isinstance(part, Groups)
        ]
        if groups and (self.scene.shows_listing or isinstance(parts[0][0], Table)):
            is_full = self.need(rest, width, floor) + sum(groups) > box.height
            parts = [*rest.parts] if is_full else parts
        plots = [part for part in parts if isinstance(part[0], Plot)]
        if self.scene.shows_listing and len(plots) > 1 and self._least(column, width) > box.height:
            parts.remove(min(plots, key=lambda part: self._least(part[0], width)))
        return Split(False, tuple(parts))

    def _shared(
        self, split: Split, length: float, width: float | None, largest: int
    ) -> tuple[list[float], int]:
        """Each part's length, and the type size of those that are measured."""
        length -= _gaps(split)
        parts, shares = zip(*split.parts, strict=True)
        least = [self._least(part, width) for part in parts]
        needs, size = [0.0] * len(parts), largest
        if FIT in shares:
            for size in self._sizes(largest):
                needs = [self.need(part, width, size) for part in parts]
                if sum(needs) <= length:
                    break
            else:
                needs = _cut_back(split, needs, least, length)
        spare = length - sum(n for n, share in zip(needs, shares, strict=True) if share == FIT)
        if not any(shares):
            wanted = [need * max(length / (sum(needs) or 1), 1) for need in needs]
        else:
            unit = max(spare, 0) / sum(shares)
            wanted = [need if s == FIT else s * unit for need, s in zip(needs, shares, strict=True)]
        return _at_least(wanted, least, length), size

    def need(self, layout: Layout, width: float | None, size: int) -> float:
        """The room in which all of it shows."""
        if isinstance(layout, Split):
            if width is None and layout.across and not _has_fit(layout):
                return 0  # fixed shares make do with the width that they are given
            parts = self._parts(layout, width, size)
            return _together(layout, width, [self.need(p, own, size) for p, own in parts])
        if isinstance(layout, Table | Working | Groups):
            return self._text_need(layout, width, size)
        enough: float = (PICTURE_WIDTHS if width is None else PICTURE_HEIGHTS)[1]
        if self.scene.enlarged and width is not None:
            enough = CHOSEN_HEIGHT
        if isinstance(layout, Plot) and width is None and 0 < len(layout.y.names) <= MOST_NAMES:
            enough = max(enough, _widest(layout.y.names) * self.floor + BESIDE_NAMES)
        return max(enough, self._least(layout, width)) if layout else 0

    def _least(self, layout: Layout, width: float | None) -> float:
        """The room without which its type would be too small."""
        floor = self.floor
        if isinstance(layout, Split):
            parts = self._parts(layout, width, floor)
            return _together(layout, width, [self._least(p, own) for p, own in parts])
        if isinstance(layout, Table | Working | Groups):
            return self._least_width(layout) if width is None else self._least_height(layout, width)
        least = (PICTURE_WIDTHS if width is None else PICTURE_HEIGHTS)[0] if layout else 0
        if isinstance(layout, Plot) and width is None:
            return max(least, floor * _plot_ems(layout)[0])
        if isinstance(layout, Plot):
            return max(least, floor * self._measured(layout, "ems", lambda p: _plot_ems(p)[1])[-1])
        return least

    def _least_width(self, panel: Panel) -> float:
        if not isinstance(panel, Table):
            return WORKING_WIDTHS[0] * self.floor
        if not self.typical.like(panel):
            return TABLE_WIDTH * self.floor
        return self._measured(panel, "least", lambda t: self._extent(t).least_width(self.floor))[-1]

    def _least_height(self, panel: Panel, width: float) -> float:
        if isinstance(panel, Table) or not self.typical.like(panel):
            return TABLE_HEIGHT * self.floor if isinstance(panel, Table) else 0
        measure = working_height if isinstance(panel, Working) else least_groups_height
        return self._measured(panel, ("least", width), lambda p: measure(p, width, self.floor))[-1]

    def _parts(
        self, split: Split, width: float | None, size: int
    ) -> Iterator[tuple[Layout, float | None]]:
        """Each with the width at which it is measured."""
        side_by_side = split.across and width is not None
        widths = self._shared(split, width or 0, None, size)[0] if side_by_side else None
        for at, (part, _) in enumerate(split.parts):
            yield part, widths[at] if widths else width

    def _text_need(self, panel: Panel, width: float | None, size: int) -> float:
        if width is None:
            if not isinstance(panel, Table):
                return WORKING_WIDTHS[1] * min(size, 25)
            tight = size <= self.floor
            return self._measured(panel, size, lambda t: self._extent(t).width(size, tight))[-1]
        needs = self._measured(panel, (width, size), lambda p: self._height(p, width, size))
        if isinstance(panel, Working) and len(needs) > 3 and size > self.scene.size:
            # One long working may be set smaller, rather than make every frame so.
            return max(needs[-2], self._text_need(panel, width, self.scene.size))
        return needs[-1]

    def _measured(
        self, panel: Panel, what: Hashable, measure: Callable[[Any], float]
    ) -> list[float]:
        """In each typical frame, from the least to the most."""
        typical = self.typical if self.typical.like(panel) else self.own
        if (key := (type(panel).__name__, panel.name, what)) not in typical.measured:
            typical.measured[key] = sorted(map(measure, typical.like(panel)))
        return typical.measured[key]

    def _height(self, panel: Table | Working | Groups, width: float, size: int) -> float:
        if isinstance(panel, Working):
            return working_height(panel, width, min(size, GROWN))
        if isinstance(panel, Groups):
            return groups_height(panel, width, min(size, self.scene.size))
        lines, own = caption_lines(panel.caption, width, self.scene.size)
        return CAPTION * own * len(lines) + self._extent(panel).height(width, size, self.floor)

    def _extent(self, table: Table) -> Extent:
        if id(table) not in self.extents:
            self.extents[id(table)] = Extent.of(table)
        return self.extents[id(table)]


def _cut_back(split: Split, needs: list[float], least: list[float], length: float) -> list[float]:
    """What the measured parts get, when even the smallest type does not fit."""
    cut = []
    for (part, share), need, low in zip(split.parts, needs, least, strict=True):
        if split.across and share == FIT and any(share for _, share in split.parts):
            need = min(need, MOST_FOR_NUMBERS * length)
        elif isinstance(part, Groups):  # its further lines matter less than the rows of a table
            need = max(low, need - (sum(needs) - length))
        cut.append(need)
    return cut


def _has_fit(layout: Layout) -> bool:
    return isinstance(layout, Split) and any(s == FIT or _has_fit(p) for p, s in layout.parts)


def _gaps(split: Split) -> float:
    return (GAP_ACROSS if split.across else GAP_DOWN) * (len(split.parts) - 1)


def _together(split: Split, width: float | None, lengths: Sequence[float]) -> float:
    in_a_row = split.across == (width is None)
    return sum(lengths) + _gaps(split) if in_a_row else max(lengths)


def _plot_ems(plot: Plot) -> tuple[float, float]:
    """The width and height in which each of a few objects can be named."""
    titles = CAPTION * sum(map(bool, [plot.caption, plot.x.title, plot.legend]))
    if 0 < len(plot.y.names) <= MOST_NAMES:  # one under another; a margin is for discs
        pitch = 1.36 if plot.margin else 1.08
        return _widest(plot.y.names) / 0.58, pitch * len(plot.y.names) + titles + 2.2
    if 0 < len(plot.x.names) <= MOST_NAMES / 2:
        return min(_widest(plot.x.names) + 0.35, 1.5) * len(plot.x.names) + 4, titles + 6
    for layer in plot.layers:
        if isinstance(layer, Points) and len(layer.labels) == len(layer.xy) > 5:
            on_leaders = max(len(plain(label)) for label in layer.labels.values()) > 2
            return 14, titles + (7 if plot.x.title else 6) + (2 if on_leaders else 0)
    return 0, 0


def _widest(names: Sequence[Label]) -> float:
    return max(width_of(plain(name.text), 1, True) for name in names)


def _at_least(wanted: Sequence[float], least: Sequence[float], total: float) -> list[float]:
    """Lengths that add up to `total`. What some lack is taken from what the others can spare."""
    spare = [max(want - low, 0) for want, low in zip(wanted, least, strict=True)]
    if sum(least) >= total or not any(spare):
        return [low * total / sum(least) for low in least]
    kept = (total - sum(least)) / sum(spare)
    return [round(low + kept * more, 3) for low, more in zip(least, spare, strict=True)]
