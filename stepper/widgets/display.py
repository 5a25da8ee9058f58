"""What a notebook shows for a trace, a film or a scene."""

from typing import Any

from stepper.render.stills import responsive_picture
from stepper.render.text import summary
from stepper.scene.scene import Scene


def bundle(shown: Any) -> Any:
    if isinstance(shown, Scene):
        return {"text/plain": summary(shown), "text/html": responsive_picture(shown)}
    from stepper.widgets.player import Player  # a still picture needs no ipywidgets

    return Player(shown)._repr_mimebundle_()
