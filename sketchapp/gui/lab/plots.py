"""A run as it goes: its errors against the evaluations spent, and its population's weights."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from sketchapp.gui.theme import theme, themes, translucent
from sketchapp.inflate.settings import PRESETS, Regularity
from sketchapp.learn.events import OPTIMISERS, Generation
from sketchapp.learn.plan import OptimiserName


def colour_of(optimiser: OptimiserName) -> str:
    return theme().accent if optimiser == "evolution" else theme().highlight


class _Plot(pg.PlotWidget):
    def __init__(self, name: str) -> None:
        super().__init__(enableMenu=False)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumSize(220, 150)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        themes.changed.connect(self.redraw)

    def redraw(self) -> None:
        self.setBackground(theme().chrome)
        for side in ("left", "bottom"):
            self.getAxis(side).setPen(theme().border)
            self.getAxis(side).setTextPen(theme().muted)


class FitnessPlot(_Plot):
    def __init__(self) -> None:
        super().__init__("Training error")
        self.generations: list[Generation] = []
        self._baseline: float | None = None
        self._manual = pg.InfiniteLine(angle=0, label="Manual", labelOpts={"position": 0.94, "anchors": [(0.5, 1)] * 2})
        self.best = {name: pg.PlotCurveItem(antialias=True) for name in OPTIMISERS}
        self._medians = {name: pg.PlotCurveItem(antialias=True) for name in OPTIMISERS}
        self._names = {name: pg.TextItem(title, anchor=(1, 0)) for name, title in OPTIMISERS.items()}
        for item in (self._manual, *self._medians.values(), *self.best.values(), *self._names.values()):
            self.addItem(item, ignoreBounds=True)
        self.setLabel("bottom", "Weights tried")
        self.getAxis("left").setWidth(48)
        for side in ("left", "bottom"):
            self.getAxis(side).enableAutoSIPrefix(False)
            self.getAxis(side).setStyle(maxTickLevel=1)
        self.redraw()

    def show_run(self, baseline: float | None, generations: list[Generation]) -> None:
        self._baseline, self.generations = baseline, generations
        self.redraw()

    def redraw(self) -> None:
        super().redraw()
        heights = [] if self._baseline is None else [self._baseline]
        most = max([40, *(generation.evaluations for generation in self.generations)])
        for name in OPTIMISERS:
            rows = [(g.evaluations, g.best_error, np.median(g.errors)) for g in self.generations if g.optimiser == name]
            spent, best, median = np.reshape(rows, (-1, 3)).T
            self.best[name].setData(spent, best, pen=pg.mkPen(colour_of(name), width=2.2))
            self._medians[name].setData(spent, median, pen=pg.mkPen(translucent(colour_of(name), 0.55), width=1))
            self._names[name].setVisible(bool(rows))
            self._names[name].setColor(colour_of(name))
            if rows:
                self._names[name].setPos(max(spent[-1], most / 5), best[-1])
                heights += [best[-1], best[0], median[-1]]  # the first medians would flatten all the rest
        self._manual.setVisible(self._baseline is not None)
        self._manual.setValue(self._baseline or 0)
        self._manual.setPen(theme().muted, style=Qt.PenStyle.DashLine)
        self._manual.label.setColor(theme().muted)
        low, high = (0.88 * min(heights), 1.08 * max(heights)) if heights else (0, 1080)
        self.setRange(xRange=(0, 1.03 * most), yRange=(low, high), padding=0)


class PopulationPlot(_Plot):
    def __init__(self) -> None:
        super().__init__("Population")
        self._generation: Generation | None = None
        self.members, self._best = pg.ScatterPlotItem(size=7, pen=None), pg.ScatterPlotItem(size=11, brush=None)
        self._manual = pg.PlotCurveItem(connect="pairs")
        for item in (self._manual, self.members, self._best):
            self.addItem(item, ignoreBounds=True)
        self.getAxis("left").setTicks([[(int(regularity), regularity.label) for regularity in Regularity]])
        self.getAxis("left").setStyle(tickLength=0, hideOverlappingLabels=False)
        self.getAxis("bottom").setTicks([[(weight, str(weight)) for weight in range(0, 101, 25)]])
        self.getPlotItem().invertY()
        self.setRange(xRange=(-4, 105), yRange=(-0.6, len(Regularity) - 0.4), padding=0)
        self.redraw()

    def show_generation(self, generation: Generation | None) -> None:
        self._generation = generation
        self.redraw()

    def redraw(self) -> None:
        super().redraw()
        rows = np.arange(len(Regularity))
        ends = (rows[:, None] + [-0.36, 0.36]).ravel()
        self._manual.setData(np.repeat(PRESETS["manual"], 2), ends, pen=pg.mkPen(theme().muted, width=2))
        self.members.clear()
        self._best.clear()
        if generation := self._generation:
            tint = translucent(colour_of(generation.optimiser), 0.25)
            self.members.setData(generation.population.ravel(), np.tile(rows, len(generation.population)), brush=tint)
            self._best.setData(generation.best, rows, pen=pg.mkPen(colour_of(generation.optimiser), width=1.8))
