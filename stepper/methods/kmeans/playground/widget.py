"""k-means from starting centres that the reader drags about."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from stepper.core.errors import InputError, whole_number
from stepper.language.words import catalogue, words_for
from stepper.methods.kmeans.frames.lesson import Exchanging
from stepper.methods.kmeans.frames.moment import Moment
from stepper.methods.kmeans.playground.frames import reach_of, with_board
from stepper.methods.kmeans.starts import MOST_SEED
from stepper.methods.kmeans.trace import MOST_FOR_BEST_MOVE, KMeans, kmeans
from stepper.methods.kmeans.variants import VARIANTS
from stepper.render.axes import Axes
from stepper.render.player import SCRIPT
from stepper.scene.scene import Film, Scene
from stepper.widgets.notebook import in_notebook
from stepper.widgets.player import Player

HERE = Path(__file__).parent
MOST_CENTRES = 12
SNAP, SNAPPING = 9, 300  # a centre dropped so many pixels from one of so few objects lands on it


class Playground(Player):
    """Drag the starting centres, see where k-means ends, and replay how it got there.

    Parameters
    ----------
    data : table
        The objects, in any form that `kmeans` takes.
    k : int, optional
        The number of clusters, at most 12. It is 3 unless the start says otherwise.
    variant : str, default "lloyd"
        When the centres move; any variant of `kmeans`.
    centres, objects, start, seed : optional
        Where the centres stand at first, as in `kmeans`.
    scale : {None, "zscore", "range"}
        How to scale the variables.
    ddof : {1, 0}
        A variance is divided by n − ddof.
    coordinates : bool, default False
        Take a table that looks like a distance matrix as data all the same.
    language : {"en", "cs", "de", "pl", "zh"}, optional
        By default, the one given to `set_language`.
    decimals : int, optional
        How many decimals the frames show.

    Examples
    --------
    >>> playground = stepper.Playground([[0, 0], [0, 2], [6, 0], [6, 2]], centres=[[3, 0], [3, 2]])
    >>> float(playground.fit.within_ss)
    36.0
    >>> playground.centres = [[0, 1], [6, 1]]
    >>> float(playground.fit.within_ss)
    4.0
    """

    _esm = in_notebook(SCRIPT, (HERE / "playground.js").read_text("utf-8"))
    _style = Player._style + (HERE / "playground.css").read_text("utf-8")

    def __init__(
        self,
        data: Any,
        k: int | None = None,
        variant: str = "lloyd",
        *,
        centres: Any = None,
        objects: Any = None,
        start: str | None = None,
        seed: int | None = None,
        scale: str | None = None,
        ddof: int = 1,
        coordinates: bool = False,
        language: str | None = None,
        decimals: int | None = None,
    ) -> None:
        self._words, self._lowest = words_for(language, decimals), dict[int, float]()
        self._options: dict[str, Any] = {"scale": scale, "ddof": ddof, "coordinates": coordinates}
        self._seed, self._dragging = seed or 0, False
        k = 3 if k is None and centres is None and objects is None else k
        begin = {"centres": centres, "objects": objects, "start": start, "seed": seed}
        super().__init__(self._film(kmeans(data, k, variant, **begin, **self._options)))
        self.on_msg(self._obey)

    def _film(self, fit: KMeans) -> Film:
        whole_number("k", fit.k, 1, MOST_CENTRES)
        self.fit, self._lesson = fit, Exchanging(fit, self._words)
        lowest = min(self._lowest.get(fit.k, np.inf), fit.within_ss)
        if not self._dragging:  # a place that a drag only passes was not tried
            self._lowest[fit.k] = lowest
        return with_board(self._lesson, self._lowest.get(fit.k, lowest))

    def _rerun(self, variant: str, **start: Any) -> None:
        self.load(self._film(kmeans(self.fit.given, variant=variant, **start, **self._options)))

    @property
    def centres(self) -> pd.DataFrame:
        """The starting centres, on the scale of the clustering. Set them to run again."""
        return self.fit.initial_centres

    @centres.setter
    def centres(self, centres: Any) -> None:
        self._rerun(self.variant, centres=centres)

    @property
    def variant(self) -> str:
        return self.fit.variant

    @variant.setter
    def variant(self, variant: str) -> None:
        self._rerun(variant, k=self.fit.k, **self.fit.start.arguments)

    def restart(self, start: str = "random", k: int | None = None) -> None:
        """Let a rule choose the centres; a random one takes the next seed."""
        self._seed = (self._seed + 1) % MOST_SEED
        seed = None if start == "spss" else self._seed
        self._rerun(self.variant, k=self.fit.k if k is None else k, start=start, seed=seed)

    @property
    def _axes(self) -> Axes:
        axes = self.drawing(0).parts["objects"].fit
        assert isinstance(axes, Axes)
        return axes

    def _drop(self, cluster: int, pixel: Any, snap: bool) -> None:
        """Slide a centre within the plane of the plot, or put it on the object under it."""
        objects, values = self._lesson.plots.map, self.fit.data.values
        centres = self.centres.to_numpy(copy=True)
        place = np.clip(self._axes.data(pixel), *reach_of(objects))
        centres[cluster] += objects.directions @ (place - objects.project(centres[cluster]))
        if snap and len(values) <= SNAPPING:
            gaps = np.hypot(*(self._axes.pixels(objects.xy) - self._axes.pixels(place)).T)
            if gaps.min() <= SNAP:
                centres[cluster] = values[gaps.argmin()]
        try:
            self.centres = centres
        except InputError:  # so far out that scaled centres were taken for original units
            self.centres = centres.clip(values.min(axis=0), values.max(axis=0))

    def _obey(self, _: Any, message: dict[str, Any], __: Any) -> None:
        problem, self._dragging = "", message.get("dragging", False)
        try:
            if "drop" in message:
                self._drop(*message["drop"])
            elif "variant" in message:
                self.variant = message["variant"]
            elif "start" in message:
                self.restart(message["start"], message["k"])
            else:
                return
        except InputError as error:
            problem = str(error)
        finally:
            self._dragging = False
        self.send({"obeyed": True, "problem": problem})

    def _handles(self) -> dict[str, Any]:
        fit, plots, labels = self.fit, self._lesson.plots, catalogue(self._words.language)
        places = plots.places(Moment(fit, fit.set_up), reach_of(plots.map))
        offered = [v for v in VARIANTS if v != "best-move" or len(fit.data) <= MOST_FOR_BEST_MOVE]
        board = {
            "centres": self._axes.pixels(places).round(1).tolist(),
            "names": [self._words("playground.handle", number=c + 1) for c in range(fit.k)],
            "most": min(MOST_CENTRES, len(fit.data)),
            "variant": fit.variant,
            "variants": [(v, labels[f"kmeans.variant.{v}"]) for v in offered],
            "words": {k[11:]: text for k, text in labels.items() if k.startswith("playground.")},
        }
        return {"board": board, "fixed": True}  # the handles need the layout of a wide screen

    def _still(self) -> Scene:
        return self.scene
