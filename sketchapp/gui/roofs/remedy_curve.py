"""What a remedy gains at each threshold, on each half of the scenes."""

import numpy as np
import pyqtgraph as pg

from sketchapp.geometry.arrays import Floats
from sketchapp.gui.plot import Plot, pen
from sketchapp.gui.roofs.charts import span_of
from sketchapp.gui.theme import theme
from sketchapp.roofs.remedies.trial import Half, RemedyTrial
from sketchapp.roofs.report import improvement

HALVES = Half.TUNING, Half.HELD_OUT


class RemedyCurve(Plot):
    def __init__(self) -> None:
        super().__init__("Gain against threshold", "Dashed: tuning half. Solid: held out.", "Gain")
        self._thresholds, self._gains = np.zeros(1), dict[Half, Floats]()
        self.zero, self.marker = pg.InfiniteLine(angle=0), pg.InfiniteLine()
        self.curves = {half: pg.PlotDataItem(symbol="o", symbolSize=5, symbolPen=None) for half in HALVES}
        for item in self.zero, self.marker, *self.curves.values():
            self.addItem(item)
        self.restyle()

    def show_trial(self, trial: RemedyTrial) -> None:
        self._thresholds = np.array(trial.thresholds, float)
        self._gains = {
            half: improvement(trial.outcomes[half][0].before, trial.curve(half), trial.ranking)
            for half in HALVES
            if trial.outcomes[half]
        }
        for half, curve in self.curves.items():
            curve.setData(*((self._thresholds, self._gains[half]) if half in self._gains else ([], [])))
        self.marker.setValue(self._thresholds[trial.chosen])
        gains = np.concatenate([[0], *self._gains.values()])
        # A threshold far too harsh would flatten the part of the curve that matters.
        self.frame(span_of(self._thresholds), span_of(gains.clip(-max(2 * gains.max(), 0.02))))

    def nearest(self, x: float) -> int:
        """Returns the index of the nearest threshold."""
        return int(np.abs(self._thresholds - x).argmin())

    def describe(self, x: float, y: float) -> str:
        level = self.nearest(x)
        gains = (f"{half.capitalize()}: {gains[level]:+z.4f}" for half, gains in self._gains.items())
        return "\n".join([f"At {self._thresholds[level]:g}", *gains])

    def restyle(self) -> None:
        self.zero.setPen(pen(theme().border))
        self.marker.setPen(pen(theme().text))
        for half, colour in (Half.TUNING, theme().muted), (Half.HELD_OUT, theme().good):
            self.curves[half].setPen(pen(colour, 2, dashed=half is Half.TUNING))
            self.curves[half].setSymbolBrush(colour)
