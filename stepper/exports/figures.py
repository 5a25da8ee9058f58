"""One panel as a matplotlib figure."""

import io
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from stepper.core.errors import InputError, one_of, only_for, real_number, yes_or_no
from stepper.exports.export import film_of
from stepper.exports.selection import beats_of, check_step
from stepper.lessons.lesson import with_unit
from stepper.render.axes import Axes
from stepper.render.drawing import part_of
from stepper.render.figure import Page, figure_of
from stepper.render.shapes import Box
from stepper.render.themes import THEMES
from stepper.scene.panels import Heat, Table
from stepper.scene.plots import Plot

PIXELS, MARGIN = 144, 12  # to the inch, so that the usual type is 12 pt


def figure(
    trace: Any,
    panel: str | None = None,
    *,
    step: int | None = None,
    sideways: bool = False,
    size: tuple[float, float] | None = None,
    caption: bool = False,
    theme: str = "light",
    language: str | None = None,
    decimals: int | None = None,
) -> Figure:
    """One panel of a frame as a matplotlib figure. A plot's `axes[0]` has the data's coordinates.

    Parameters
    ----------
    trace
        What a method returned, a comparison, or a still chart.
    panel
        The panel's name. By default it is the tree, or else the main plot.
    step
        Show the panel as it is after this step. By default that is the last.
    sideways
        Lay a tree on its side, or swap another plot's axes.
    size
        The width and the height, in inches.
    caption
        Keep the panel's caption. A unit, such as millions, is always stated.
    theme
        "light", "dark" or "greyscale".
    language
        "en", "cs", "de", "pl" or "zh".
    decimals
        How many decimal places to show.

    Examples
    --------
    >>> tree = stepper.agglomerate(stepper.dataset("four_points"), "complete")
    >>> figure = stepper.figure(tree, sideways=True, size=(6, 3))
    >>> line = figure.axes[0].axvline(7, linestyle="--")
    >>> figure.savefig("tree.pdf")
    """
    film = film_of(trace, language, decimals, {})
    beats = beats_of(film)
    frames = beats[max(beats) if step is None else check_step(beats, "step", step)]
    scenes = {name: scene for at in frames[-12:] for scene in [film[at]] for name in scene.panels}
    if panel is None:
        plots = [name for name, scene in scenes.items() if isinstance(scene.panels[name], Plot)]
        panel = next(iter(sorted(plots, key=lambda name: name != "tree") or scenes))
    scene = scenes[one_of("panel", panel, scenes)]
    shown = scene.panels[panel]
    only_for("sideways", yes_or_no("sideways", sideways), isinstance(shown, Plot), "plots")
    is_kept = yes_or_no("caption", caption)
    if isinstance(shown, Plot | Table | Heat):
        shown = replace(shown, caption=with_unit(shown.caption if is_kept else "", scene.words))
    if isinstance(shown, Plot):
        shown = _turned(shown, sideways)
    width, height = _natural(shown, scene.size) if size is None else _inches(size)
    box = Box(0, 0, width * PIXELS, height * PIXELS)
    part = part_of(shown, box.padded(-MARGIN), scene)
    colours = THEMES[one_of("theme", theme, THEMES)]
    result = figure_of(Page(part.caption + part.shapes, box), colours, width, _SelfShowing)
    if isinstance(part.fit, Axes):
        inner, x, y = part.fit.box, part.fit.x, part.fit.y
        place = inner.x, box.height - inner.bottom, inner.width, inner.height
        axes = result.add_axes(tuple(np.divide(place, box[2:] * 2)), zorder=1)
        across, up = ((axis.tick_at(axis.low), axis.tick_at(axis.high)) for axis in (x, y))
        axes.set(xlim=across, ylim=up)
        axes.set_axis_off()
    return result


def _turned(plot: Plot, sideways: bool) -> Plot:
    """A tree stands as it is asked to, however it stood in the frame."""
    if plot.name != "tree" or not plot.y.names:
        return plot.sideways() if sideways else plot
    if sideways:
        return plot
    return replace(plot, y=replace(plot.y, low=plot.y.high, high=plot.y.low)).sideways()


def _natural(panel: Any, size: int) -> tuple[float, float]:
    """Large enough to name every leaf, within a poster's size."""
    counts = (len(panel.x.names), len(panel.y.names)) if isinstance(panel, Plot) else (0, 0)
    across, down = (min(1 + count * 1.25 * size / PIXELS, 40) for count in counts)
    return max(across, 6), max(down, 4 + (across > 6))


def _inches(size: Any) -> tuple[float, float]:
    if not isinstance(size, tuple | list) or len(size) != 2:
        raise InputError(f"size must be a width and a height in inches, not {size!r}.")
    return real_number("The width", size[0], 2, 50), real_number("The height", size[1], 2, 50)


class _SelfShowing(Figure):
    """A notebook shows a plain Figure only once pyplot is loaded."""

    def _repr_png_(self) -> bytes:
        self.savefig(file := io.BytesIO(), format="png", dpi=120)
        return file.getvalue()
