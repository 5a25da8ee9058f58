"""The player. Frames are sent ahead of the reader, so a step needs no trip to the kernel."""

from functools import cache, lru_cache
from typing import Any

import traitlets

from stepper.core.errors import whole_number
from stepper.lessons.story import film
from stepper.render.drawing import Drawing
from stepper.render.player import SCRIPT, STYLE, labels, markup, on_screen, pseudocode_of, remarks
from stepper.render.stills import picture
from stepper.render.text import summary
from stepper.render.themes import THEMES
from stepper.scene.scene import Film, Scene
from stepper.widgets.notebook import NotebookWidget, in_notebook

THEME_CSS = (
    f".stepper-player{{{THEMES['light'].as_variables()}}}"
    f"[data-jp-theme-light=false] .stepper-player,.vscode-dark .stepper-player"
    f"{{{THEMES['dark'].as_variables()}}}"
)


class Player(NotebookWidget):
    """Replay a trace, or `stepper.compare(...)`, frame by frame.

    Parameters
    ----------
    trace
        What a method returned, a comparison, or a film.
    index
        The frame to show first, counted from 0. Set `player.index` later to move the player.
    k, height
        End on the tree cut into `k` clusters, or cut at this height.
    opening
        Begin with the data, their scaling and the first distance.
    pseudocode
        Show the method's pseudocode from the start. A button shows and hides it at any time.
    language
        "en", "cs", "de", "pl" or "zh".
    decimals
        How many decimal places to show.
    **switches
        A method's own ways of showing its work, such as `lance_williams=True`.

    Examples
    --------
    >>> player = stepper.Player(stepper.agglomerate([0, 1, 5]), pseudocode=True)
    >>> player.index = 2
    >>> player.scene.title
    'Merge 1 of 2: join 1 and 2'
    """

    _esm = in_notebook(SCRIPT)
    _style = NotebookWidget._style + THEME_CSS + STYLE

    index = traitlets.Int(0).tag(sync=True)
    _reel = traitlets.Dict().tag(sync=True)  # all that the browser needs for a first frame

    def __init__(
        self,
        trace: Any,
        index: int = 0,
        *,
        k: int | None = None,
        height: float | None = None,
        opening: bool = False,
        pseudocode: bool = False,
        language: str | None = None,
        decimals: int | None = None,
        **switches: bool,
    ) -> None:
        self._take = 0
        scenes = film(
            trace, k=k, height=height, opening=opening, pseudocode=pseudocode,
            language=language, decimals=decimals, **switches,
        )  # fmt: skip
        reel = self._loaded(scenes, index)
        super().__init__(scenes.words, index=reel["index"], _reel=reel)
        self.on_msg(self._answer)

    def load(self, scenes: Film, index: int = 0) -> None:
        """Show another film in the same place."""
        reel = self._loaded(scenes, index)
        with self.hold_sync():
            self._reel, self.index = reel, reel["index"]

    def _loaded(self, scenes: Film, index: int) -> dict[str, Any]:
        index = _place_in(scenes, index)
        self.film, self._take = scenes, self._take + 1
        first = scenes[index]
        self.drawing = lru_cache(8)(lambda at: on_screen(scenes[at]))
        self._summary = cache(lambda: summary(scenes))
        return {
            "take": self._take,
            "length": len(scenes),
            "index": index,
            "frame": _frame(on_screen(first), narrow=False),
            "words": labels(scenes.words),
            "pseudocode": pseudocode_of([first]),
            **self._handles(),
        }

    def _handles(self) -> dict[str, Any]:
        """What may be dragged on the picture; see player.js."""
        return {}

    def __len__(self) -> int:
        return len(self.film)

    @property
    def scene(self) -> Scene:
        """The frame now shown, as a still picture."""
        return self.film[self.index]

    @traitlets.validate("index")
    def _in_range(self, proposal: Any) -> int:
        return _place_in(self.film, proposal.value)

    def _answer(self, _: Any, message: dict[str, Any], __: Any) -> None:
        if message["take"] != self._take:
            return
        narrow = message.get("narrow", False)
        reply: dict[str, Any] = {"take": self._take, "narrow": narrow}
        if "want" in message:
            reply["frames"] = [(at, _frame(self.drawing(at), narrow)) for at in message["want"]]
        elif "pick" in message:
            drawing = self.drawing(message["index"])
            cell = drawing.cell_at(*message["pick"])
            scene = cell and drawing.scene.explained(*cell)
            reply.update(index=message["index"], picked=scene and _frame(on_screen(scene), narrow))
        else:
            return
        self.send(reply)

    def __repr__(self) -> str:
        return self._summary()

    def _repr_mimebundle_(self, **_: Any) -> Any:
        """The widget, with a still frame for a reader who has no kernel."""
        data, metadata = super()._repr_mimebundle_() or ({}, {})
        return {**data, "text/plain": repr(self), "text/html": picture(self._still())}, metadata

    def _still(self) -> Scene:
        return self.film[self.index or -1]


def _place_in(scenes: Film, index: Any) -> int:
    return whole_number("index", index, -len(scenes), len(scenes) - 1) % len(scenes)


def _frame(drawing: Drawing, narrow: bool) -> dict[str, Any]:
    return {"svg": "".join(markup(drawing, narrow)), **remarks(drawing.scene)}
