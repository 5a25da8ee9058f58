"""Shapes as SVG."""

import base64
import io
from collections.abc import Iterator
from functools import lru_cache
from html import escape

import numpy as np
from PIL import Image, ImageColor

from stepper.render.drawing import Drawing
from stepper.render.shapes import Bitmap, Box, Path, Rect, Shape, Text
from stepper.render.themes import ADAPTIVE, THEMES, Theme

FONTS = "'DejaVu Sans',Verdana,'Noto Sans CJK SC','Microsoft YaHei','PingFang SC',sans-serif"
DASHES = ' stroke-dasharray="8 7"'


def svg(drawing: Drawing, theme: Theme = THEMES["light"], extra: str = "") -> str:
    """`extra` is more markup, to go in front."""
    return "".join([*svg_pieces(drawing, theme), extra, "</svg>"])


def svg_pieces(drawing: Drawing, theme: Theme) -> Iterator[str]:
    """All but the closing tag."""
    _, _, width, height = drawing.box
    yield opening_tag(drawing.box, theme)
    yield f'<rect width="{width}" height="{height}" fill="{theme("paper")}"/>'
    yield from (element(shape, theme) for shape in drawing.shapes)


def opening_tag(box: Box, theme: Theme, style: str = "") -> str:
    view = " ".join(f"{number:.0f}" for number in box)
    tag = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{view}" font-family="{FONTS}" '
        f'fill="{theme("ink")}" stroke-linecap="round" stroke-linejoin="round" '
        'text-rendering="geometricPrecision"'
    )
    return f'{tag} style="{style}">' if style else f"{tag}>"


def pick_spots(drawing: Drawing) -> str:
    """Where a player asks for a number's origin."""
    return "".join(
        f'<rect class="pick" {_box(box)} fill="transparent"/>' for box in drawing.pickable()
    )


def element(shape: Shape, theme: Theme) -> str:
    colour = theme(shape.colour)
    match shape:
        case Text():
            return _text(shape, colour)
        case Rect():
            return f'<rect {_box(shape.box)} rx="{shape.radius}"{_paint(shape, colour)}/>'
        case Path():
            return f'<path d="{_outline(shape)}"{_paint(shape, colour)}{_motion(shape)}/>'
    picture = base64.b64encode(png(shape, THEMES["light"] if theme is ADAPTIVE else theme)).decode()
    return (
        f'<image {_box(shape.box)} preserveAspectRatio="none" style="image-rendering:pixelated" '
        f'href="data:image/png;base64,{picture}"/>'
    )


def _outline(path: Path) -> str:
    """Each line as its start and its steps, since the steps repeat and so compress well."""
    lines, pair = np.round(path.lines, 1), "%g %g"
    if lines.size > 600:  # whole numbers are shorter, and far quicker to write
        lines, pair = lines.round().astype(int), "%d %d"
    lines[:, 1:] -= lines[:, :-1]
    line = f"M{pair}" + f"l{pair}" * (lines.shape[1] - 1) + ("Z" if path.opacity else "")
    if lines.shape[1] == 2 and not np.count_nonzero(lines[:, 1]):  # discs, as lines of no length
        lines, line = lines[:, 0], f"M{pair}h0"
    return (line * len(lines)) % tuple(lines.ravel().tolist())


@lru_cache(5_000)  # most of a frame's text was in an earlier one
def _text(run: Text, colour: str) -> str:
    along = (run.align or 0) * run.width
    across, up = (0, along) if run.upright else (along, 0)
    x, y = f"{run.x + across:.1f}", f"{run.y - up:.1f}"
    tag = f'<text x="{x}" y="{y}" font-size="{run.size:.3g}"'
    # The reader may lack the font that was measured. A set length keeps the pieces of a formula
    # together, but is slow to paint, so a run that stands alone is only anchored.
    if run.align:
        tag += ' text-anchor="end"' if run.align == 1 else ' text-anchor="middle"'
    elif run.align is None and len(run.text) > 2:
        tag += f' textLength="{run.width:.1f}"'
    if run.colour != "ink":
        tag += f' fill="{colour}"'
    if run.bold:
        tag += ' font-weight="bold"'
    if run.italic:
        tag += ' font-style="italic"'
    if run.upright:
        tag += f' transform="rotate(-90 {x} {y})"'
    return f"{tag}{_motion(run)}>{escape(run.text, quote=False)}</text>"


def _motion(shape: Text | Path) -> str:
    """What player.js looks for."""
    if shape.glides:
        return f' data-glides="{escape(shape.glides)}"'
    return ' data-grows="" pathLength="1"' if isinstance(shape, Path) and shape.grows else ""


def png(bitmap: Bitmap, theme: Theme) -> bytes:
    """One pixel a cell, in sixteen opacities so that it suits any paper."""
    image = Image.fromarray((np.nan_to_num(bitmap.shades).clip(0, 1) * 15).round().astype(np.uint8))
    image.putpalette(ImageColor.getrgb(theme(bitmap.colour)) * 16)
    image.save(file := io.BytesIO(), "png", transparency=bytes(range(0, 256, 17)), compress_level=3)
    return file.getvalue()


def _box(box: Box) -> str:
    return 'x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}"'.format(*box)


def _paint(shape: Rect | Path, colour: str) -> str:
    paint = f' fill="{colour if shape.opacity else "none"}"'
    if 0 < shape.opacity < 1:
        paint += f' fill-opacity="{shape.opacity:.2g}"'
    if shape.stroke:
        paint += f' stroke="{colour}" stroke-width="{shape.stroke:.2g}"'
    return paint + DASHES if shape.dashed else paint
