"""How far the cost has fallen since the flat start, and each leading regularity's part in that."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGraphicsItem

from sketchapp.geometry.arrays import Floats
from sketchapp.gui.climb.colours import colour_of
from sketchapp.gui.climb.runs import Run
from sketchapp.gui.climb.story import brief
from sketchapp.gui.plot import Plot, pen
from sketchapp.gui.theme import theme, translucent
from sketchapp.hillclimb.settings import Regularity

FEWEST_STEPS = 5
MOST_POINTS = 400  # on a curve, among the steps in view: about one to a pixel
# Each upright line's label, with its height along the line and its anchor: on rows of their own, so that none collide.
MARKS = {"Changed": (1, (0, 0)), "Round 2": (0, (0, 1.7)), "Round 3": (0, (0, 1))}


class CostPlot(Plot):
    scrubbed = Signal(int)

    def __init__(self) -> None:
        super().__init__("Cost")
        self._runs: list[Run] = []
        self._changes: list[Floats] = []  # for each run, (steps, 12): each regularity's cost less its cost when flat
        self._shown: list[Regularity] = []
        self._picked: Regularity | None = None
        self._ends = [1]  # the steps at which rounds end
        self._furthest = 0  # of the steps that have been shown
        self.curves = [self._curve() for _ in Regularity]
        self.total, self.other_total = self._curve(), self._curve()
        self._veil = pg.LinearRegionItem(movable=False, pen=pg.mkPen(None))  # over the steps that are still to come
        self._marks = [
            pg.InfiniteLine(label=text, labelOpts={"position": height, "anchors": [anchor] * 2})
            for text, (height, anchor) in MARKS.items()
        ]
        self._title = pg.TextItem("All twelve", anchor=(1, 0))
        self.playhead = pg.InfiniteLine(movable=True)
        self.playhead.setCursor(Qt.CursorShape.SizeHorCursor)
        for place, item in enumerate([self._veil, *self._marks, self._title, self.playhead], 1):
            item.setZValue(place)
            self.addItem(item, ignoreBounds=True)
        self.playhead.sigDragged.connect(lambda line: self.scrubbed.emit(round(line.value())))
        self.clicked.connect(lambda x, _: self.scrubbed.emit(round(x)))
        self.box.sigXRangeChanged.connect(self._draw_curves)
        self.restyle()
        self.show_runs([])

    def show_runs(self, runs: list[Run], changed_at: int = 0) -> None:
        """Plot the climbs. `changed_at` is the step at which the weights or the drawing were last changed."""
        self._runs = runs
        self._changes = [np.pad(-run.trace.gains.cumsum(axis=0), ((1, 0), (0, 0))) for run in runs]
        self.steered &= bool(runs)
        self.set_labels(y_label="Cost (fixed: dashed)" if len(runs) > 1 else "Change in cost")
        rounds = runs[0].trace.rounds if runs else np.zeros(1, int)
        for mark, place in zip(self._marks, [changed_at, *(int(np.argmax(rounds == k)) for k in (1, 2))], strict=True):
            mark.setValue(place)
            mark.setVisible(place > 0)
        self._ends = [*(np.flatnonzero(np.diff(rounds)) + 1).tolist(), max([1, *(run.last for run in runs)])]
        self._furthest *= bool(runs)
        for item in (self._veil, self._title, self.playhead):
            item.setVisible(bool(runs))
        self._frame_all()

    def show_step(self, step: int) -> None:
        horizon, self._furthest = self._horizon, max(self._furthest, step)
        if self._horizon != horizon:
            self._frame_all()
        self.playhead.setValue(step)
        self._veil.setRegion((step, 2 * max(run.last for run in self._runs) + 1))

    def lead_with(self, regularities: list[Regularity]) -> None:
        self._shown = regularities
        self._frame_all()

    def pick(self, regularity: Regularity | None) -> None:
        self._picked = regularity
        self.restyle()
        self._frame_all()

    def describe(self, x: float, y: float) -> str:
        if not self._runs or not 0 <= (step := round(x)) <= self._runs[0].last:
            return ""
        changes = self._changes[0][step]
        nearest = min(self._drawn, key=lambda regularity: abs(changes[regularity] - y), default=None)
        totals = [each[min(step, len(each) - 1)].sum() for each in self._changes]
        lines = [f"Step {step:,}, round {self._runs[0].trace.rounds[step] + 1}", f"All twelve: {brief(totals[0])}"]
        lines += [f"{nearest.label}: {brief(changes[nearest])}"] if nearest is not None else []
        return "\n".join(lines + [f"Fixed, on its own scale: {brief(total)}" for total in totals[1:]])

    def restyle(self) -> None:
        colours = theme()
        for regularity, curve in zip(Regularity, self.curves, strict=True):
            colour = colour_of(regularity)
            colour.setAlphaF(1 if self._picked in (None, regularity) else 0.25)
            curve.setPen(pen(colour, 2.5 if regularity is self._picked else 1.4))
        self.total.setPen(pen(colours.text, 2.4))
        self.other_total.setPen(pen(colours.muted, 1.4, dashed=True))
        self._title.setColor(colours.text)
        self._veil.setBrush(translucent(colours.chrome, 0.72))
        self.playhead.setPen(pen(colours.accent, 1.5))
        self.playhead.setHoverPen(pen(colours.accent, 3))
        for mark in self._marks:
            mark.setPen(pen(colours.faint, dashed=True))
            mark.label.setColor(colours.muted)

    @property
    def _drawn(self) -> list[Regularity]:
        return [regularity for regularity in Regularity if regularity in (*self._shown, self._picked)]

    @property
    def _horizon(self) -> int:
        """The last step in view. It moves a round at a time, or the first round would be too small to see."""
        return next((end for end in self._ends if end > max(self._furthest, FEWEST_STEPS)), self._ends[-1])

    def _curve(self) -> pg.PlotCurveItem:
        curve = pg.PlotCurveItem(skipFiniteCheck=True)
        curve.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)  # so the playhead moves over it cheaply
        self.addItem(curve)
        return curve

    def _frame_all(self) -> None:
        last, horizon = self._ends[-1], self._horizon
        heights = np.c_[self._changes[0][:, self._drawn], self._changes[0].sum(axis=1)] if self._runs else np.zeros(1)
        low, high = float(heights[: horizon + 1].min()) or -1.0, float(heights[: horizon + 1].max())
        self.box.setLimits(xMin=-0.01 * last, xMax=1.01 * last, minXRange=1)
        self.frame((-0.01 * horizon, 1.01 * horizon), (low - 0.14 * (high - low), high + 0.08 * (high - low)))
        self._draw_curves()

    def _draw_curves(self) -> None:
        """Draw the costs. The fixed climb's is in other units, so it is scaled to fall as far as the other."""
        series = {}
        if self._runs:
            series = {self.curves[regularity]: self._changes[0][:, regularity] for regularity in self._drawn}
            series[self.total] = total = self._changes[0].sum(axis=1)
            end = min(self._horizon, len(total) - 1)
            self._title.setPos(end, total[end])
            for other in (changes.sum(axis=1) for changes in self._changes[1:]):
                series[self.other_total] = other * total[end] / (other[min(end, len(other) - 1)] or 1)
        left, right = self.box.viewRange()[0]
        for curve in [*self.curves, self.total, self.other_total]:
            curve.setVisible(curve in series)
            if (values := series.get(curve)) is not None:
                steps = np.unique(np.linspace(left - 1, right + 1, MOST_POINTS).round().clip(0, len(values) - 1))
                curve.setData(steps, values[steps.astype(int)])
