"""A scene as a picture that needs no kernel."""

import base64
from html import escape

from stepper.render.drawing import Drawing, draw
from stepper.render.phone import stacked_drawing
from stepper.render.svg import svg
from stepper.render.text import narration
from stepper.render.themes import ADAPTIVE, THEMES
from stepper.scene.scene import Scene

# Inside an image, this query asks for the colour scheme of the page that shows it.
COLOURS = (
    f"<style>svg{{{THEMES['light'].as_variables()}}}"
    f"@media(prefers-color-scheme:dark){{svg{{{THEMES['dark'].as_variables()}}}}}</style>"
)


def picture(scene: Scene) -> str:
    """An <img>, since an untrusted notebook turns inline SVG to junk."""
    source, alt = _address(draw(scene)), escape(narration(scene))
    return f'<img class="stepper-still" alt="{alt}" width="960" src="{source}">'


def responsive_picture(scene: Scene) -> str:
    """With the panels one above another on a narrow screen."""
    narrow = f'<source media="(max-width: 640px)" srcset="{_address(stacked_drawing(scene))}">'
    return f'<picture class="stepper-still">{narrow}{picture(scene)}</picture>'


def _address(drawing: Drawing) -> str:
    data = base64.b64encode(svg(drawing, ADAPTIVE, COLOURS).encode()).decode()
    return f"data:image/svg+xml;base64,{data}"
