"""What runs inside a notebook's kernel, so that its widgets come out with all that they need."""

from typing import Any

from stepper.core.stills import WIDGET_VIEW
from stepper.core.trace import Trace
from stepper.exports.deck import deck_of
from stepper.exports.web import reel_of
from stepper.language.words import set_language
from stepper.render.drawing import draw
from stepper.render.phone import stacked_markup
from stepper.render.stills import picture
from stepper.scene.scene import Film, Scene
from stepper.site.parts import PART, part_of
from stepper.site.tasks import exercise_data, practice_data
from stepper.widgets.exercise import Exercise
from stepper.widgets.player import Player
from stepper.widgets.practice import Practice

Bundle = dict[str, Any]


def install(shell: Any, language: str) -> None:
    """An output that still holds a widget afterwards is one that needs a kernel."""
    set_language(language)
    formats = {
        Trace: lambda trace: _player(Player(trace)),
        Film: lambda film: _player(Player(film)),
        Scene: _still,
        Player: _player,
        Practice: lambda practice: {PART: part_of(practice_data(practice))},
        Exercise: lambda exercise: {PART: part_of(exercise_data(exercise))},
    }
    for kind, bundle in formats.items():
        shell.display_formatter.mimebundle_formatter.for_type(kind, bundle)


def _player(player: Player) -> Bundle:
    ladder = player._reel.get("ladder")  # it counts frames, so none may be left out
    deck = deck_of(player.film, "all" if ladder else None)
    index = sum(slide.frame <= player.index for slide in deck.slides) - 1
    part = part_of({"kind": "player", "reel": reel_of(deck, index) | {"ladder": ladder}})
    is_whole = player._esm == Player._esm  # more controls would ask the kernel for new frames
    return {PART: part} if is_whole else {PART: part, WIDGET_VIEW: {}}


def _still(scene: Scene) -> Bundle:
    twin = "".join(stacked_markup(draw(scene)))
    return {"text/html": f'{picture(scene)}<div class="stepper-twin stepper-stacked">{twin}</div>'}
