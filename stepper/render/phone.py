"""A frame for a narrow screen: the words first, then the panels one above another."""

from collections.abc import Iterator
from dataclasses import replace

from stepper.render.drawing import Drawing, Part, foot_of, heading_lines, part_of
from stepper.render.layout import height_of
from stepper.render.markup import math_html, working_html
from stepper.render.shapes import Box, Shape, Text
from stepper.render.svg import element, opening_tag, pick_spots
from stepper.render.tables import Grid
from stepper.render.themes import ADAPTIVE
from stepper.render.working import Fitted
from stepper.scene.panels import Groups, Heat, Key, Table, Working
from stepper.scene.plots import Plot
from stepper.scene.scene import Scene

SCREEN, READABLE = 340, 12  # the browser's pixels: across a phone's page, and of the least type
WIDTH, HEIGHT, SIZE = 440, 340, 18  # of a plot that is laid out again
EDGE = 8  # round the parts of an image
MOST_ACROSS = 8  # names; more of them run down the side


def stacked_markup(drawing: Drawing) -> Iterator[str]:
    """The HTML in small pieces, most of which the next frame shares."""
    scene = drawing.scene
    yield f"<header><p>{math_html(scene.context)}</p><p>{math_html(scene.title)}</p></header>"
    for part in sorted(drawing.parts.values(), key=lambda p: not isinstance(p.panel, Working)):
        match panel := part.panel:
            case Working() if isinstance(part.fit, Fitted):
                shown = replace(panel, formulas=[formula for formula, _ in part.fit.formulas])
                yield f'<div class="stepper-working">{working_html(shown)}</div>'
            case Groups():
                groups = (
                    f'<span style="color:{ADAPTIVE(group.colour)}">{math_html(group.text)}</span>'
                    for group in panel.groups
                )
                yield f"<p>{math_html(panel.caption)} {' '.join(groups)}</p>"
            case Key():
                entries = (
                    f"<span><b>{math_html(name)}</b> {math_html(label)}</span>"
                    for name, label in (*panel.variables, *panel.objects)
                )
                yield f"<p>{' '.join(entries)}</p>"
            case Table() | Heat() | Plot():
                yield from _picture(narrowed(part, scene), scene)


def narrowed(part: Part, scene: Scene) -> Part:
    """A plot that would shrink too far is laid out again. A table keeps its cells, and scrolls."""
    plot = part.panel
    if not isinstance(plot, Plot) or _least_width(part, part.box) <= SCREEN:
        return part
    return _plot(plot, 0, 0, replace(scene, size=SIZE))


def _plot(plot: Plot, x: float, y: float, scene: Scene) -> Part:
    if len(plot.x.names) > MOST_ACROSS:
        plot = plot.sideways()
    height = max(HEIGHT, 1.2 * SIZE * (len(plot.y.names) + 5))
    return part_of(plot, Box(x, y, WIDTH, height), scene)


def stacked_drawing(scene: Scene) -> Drawing:
    """For an image, in which nothing can scroll: a wide table shows the columns in focus."""
    scene, heading, parts = replace(scene, size=SIZE), list[Shape](), dict[str, Part]()
    box = Box(EDGE, EDGE, WIDTH, 0)
    for text, size, bold in [(scene.context, 16, False), (scene.title, 22, True)]:
        for run in heading_lines(text, box, size, size, bold):
            heading.append(run if bold else run._replace(colour="muted"))
            box = box._replace(y=run.box.bottom + EDGE)
    panels = sorted(scene.panels.values(), key=lambda panel: not isinstance(panel, Working))
    heights = [(panel, height_of(panel, WIDTH, scene)) for panel in panels]
    for panel, height in [*heights, *foot_of(scene, WIDTH)]:
        if isinstance(panel, Plot):
            part = _plot(panel, box.x, box.y, scene)
        else:
            part = part_of(panel, box._replace(height=height), scene, SIZE)
        parts[panel.name], box = part, box._replace(y=part.box.bottom + EDGE)
    return Drawing(scene, Box(0, 0, WIDTH + 2 * EDGE, round(box.y)), heading, parts=parts)


def _least_width(part: Part, box: Box) -> float:
    """On the screen, for its type to be read. Subscripts are few, so the median passes them by."""
    sizes = sorted(run.size for run in part.caption + part.shapes if isinstance(run, Text))
    return box.width * READABLE / sizes[len(sizes) // 2] if sizes else 0


def _picture(part: Part, scene: Scene) -> Iterator[str]:
    box = _filled(part).padded(4)
    style, kind = f"max-width:{0.85 * box.width:.0f}px", ""
    if isinstance(part.fit, Grid) and (least := _least_width(part, box)) > SCREEN:
        style, kind = f"{style};min-width:{least:.0f}px", "stepper-scrolls"
    yield f'<div class="{kind}" data-panel="{part.panel.name}">'
    yield opening_tag(box, ADAPTIVE, style)
    yield from (element(shape, ADAPTIVE) for shape in part.caption + part.shapes)
    yield pick_spots(Drawing(scene, box, parts={"": part})) + "</svg></div>"


def _filled(part: Part) -> Box:
    """A table may leave much of its box empty."""
    if not isinstance(part.fit, Grid):
        return part.box
    boxes = [part.fit.box, *(run.box for run in part.caption if isinstance(run, Text))]
    left, top = min(box.x for box in boxes), min(box.y for box in boxes)
    return Box(left, top, max(box.right for box in boxes) - left, part.fit.box.bottom - top)
