"""The objective and its twelve terms against the step, on a logarithmic scale."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal

from sketchapp.geometry.arrays import Floats
from sketchapp.gui.climb.colours import colour_of
from sketchapp.gui.climb.runs import Climbs
from sketchapp.gui.theme import theme, themes, translucent
from sketchapp.inflate.settings import Regularity

LOWEST_POWER = -3  # of ten; smaller values run along the bottom
MOST_POINTS = 400  # on a curve: about one to a pixel


class TermsPlot(pg.PlotWidget):
    scrubbed = Signal(int)

    def __init__(self) -> None:
        super().__init__(enableMenu=False)
        self.setAccessibleName("Objective and terms")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumSize(200, 90)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self._picked: Regularity | None = None
        self.terms = [pg.PlotCurveItem(antialias=True) for _ in Regularity]
        self.objectives = [pg.PlotCurveItem(antialias=True) for _ in range(2)]
        self._title = pg.TextItem(anchor=(0, 1))
        self._veil = pg.LinearRegionItem(movable=False, pen=pg.mkPen(None))  # over the steps still to come
        self._cursor = pg.InfiniteLine(movable=True)
        for curve in (*self.terms, *self.objectives):
            curve.setCacheMode(curve.CacheMode.DeviceCoordinateCache)  # playing moves only the veil and the cursor
        for item in (*self.terms, *self.objectives, self._veil, self._cursor, self._title):
            self.addItem(item, ignoreBounds=True)
        self.getAxis("left").setWidth(48)
        self.getAxis("bottom").setStyle(maxTickLevel=0)
        self._cursor.sigDragged.connect(lambda cursor: self.scrubbed.emit(round(cursor.value())))
        themes.changed.connect(self._restyle)
        self._restyle()
        self.show_climbs(None)

    def show_climbs(self, climbs: Climbs | None) -> None:
        for curve in (*self.terms, *self.objectives):
            curve.setData([], [])
        runs, last = (climbs.runs, max(climbs.last_step, 1)) if climbs else ([], 100)
        for curve, run in zip(self.objectives, runs, strict=False):
            _draw(curve, run.trace.objectives)
        for curve, values in zip(self.terms, runs[0].trace.terms.T if runs else [], strict=False):
            _draw(curve, values)
        top = max((max(run.trace.objectives.max(), run.trace.terms.max(), 1) for run in runs), default=1e4)
        powers = range(LOWEST_POWER + 1, int(np.log10(top)) + 2, 2)
        self.getAxis("left").setTicks([[(power, f"{10.0**power:g}") for power in powers]])
        self.setRange(xRange=(0, last), yRange=(LOWEST_POWER, np.log10(top) + 1.1), padding=0.015)
        self._title.setText("Objective (fixed: dashed)" if len(runs) > 1 else "Objective" if runs else "")
        self._title.setPos(0, np.log10(top))
        self._cursor.setBounds((0, last))

    def show_step(self, step: int) -> None:
        self._cursor.setValue(step)
        self._veil.setRegion((step, self.viewRange()[0][1]))

    def pick(self, regularity: Regularity | None) -> None:
        self._picked = regularity
        self._restyle()

    def _restyle(self) -> None:
        colours = theme()
        self.setBackground(colours.chrome)
        for side in ("left", "bottom"):
            self.getAxis(side).setPen(colours.border)
            self.getAxis(side).setTextPen(colours.muted)
        for regularity, curve in zip(Regularity, self.terms, strict=True):
            colour = colour_of(regularity)
            colour.setAlphaF(1 if self._picked in (None, regularity) else 0.2)
            curve.setPen(colour, width=2.5 if regularity is self._picked else 1)
        self.objectives[0].setPen(colours.text, width=2)
        self.objectives[1].setPen(colours.muted, width=1, style=Qt.PenStyle.DashLine)
        self._title.setColor(colours.text)
        self._veil.setBrush(translucent(colours.chrome, 0.82))
        self._cursor.setPen(colours.accent)
        self._cursor.setHoverPen(colours.accent, width=3)


def _draw(curve: pg.PlotCurveItem, values: Floats) -> None:
    if values.any():  # a regularity that the drawing does not show has no curve
        steps = np.linspace(0, len(values) - 1, min(len(values), MOST_POINTS)).round().astype(int)
        curve.setData(steps, np.log10(np.maximum(values[steps], 10.0**LOWEST_POWER)))
