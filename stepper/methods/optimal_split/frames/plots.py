"""The series with its segments, the totals of a cell's candidates, and the loss curve."""

import numpy as np
import pandas as pd

from stepper.core.data import Data
from stepper.lessons.series import SeriesView, thinned
from stepper.methods.optimal_split.frames.words import SplitWords
from stepper.scene.panels import MOST_KEYED
from stepper.scene.plots import Axis, Layer, Lines, Plot, Points


class SplitPlots:
    def __init__(self, say: SplitWords) -> None:
        self.split, self.words, names = say.split, say.words, say.names
        shown, n = names.short, len(names.data)
        if n > MOST_KEYED and names.renames_objects:  # no key lists them all, so the axis helps
            both = map("{} ({})".format, names.data.names, names.objects)
            shown = Data(shown.values, pd.Index(both), shown.columns)
        self.view = SeriesView(shown, self.words)
        self.series = self.view.plot

    def totals(self, k: int, end: int) -> Plot:
        """Every candidate of a cell at once."""
        view = self.view
        cuts = self.split.cuts_for(k, end)
        totals, cut = np.add(*self.split.terms(k, end)), self.split.best_cuts(k, end)[0]
        best = Points(
            [(view.places[cut - 1], totals[cuts.index(cut)])], np.array([k - 1]), ringed=[0]
        )
        x = view.x if view.numbered else Axis(view.x.low, view.x.high, ticks="none")
        line = Lines(thinned(view.places[cuts.start - 1 : cuts.stop - 1], totals), "ink", 1.5)
        y = Axis.around(totals, ticks="none", pad=0.12)
        return Plot("curve", self.words("split.curve"), x, y, [line, best])

    def loss_curve(self, caption: str) -> Plot:
        k = self.split.k
        xy = np.column_stack([np.arange(1, k + 1), self.split.losses[:, -1]])
        top = self.split.total_ss or 1
        layers: list[Layer] = [Lines(xy, "ink"), Points(xy, kind="small", ringed=[k - 1])]
        x = Axis(0.5, k + 0.5, ticks="whole")
        return Plot(
            "curve",
            caption,
            x,
            Axis(-0.1 * top, 1.1 * top, power=2 * self.words.unit.power),
            layers,
        )
