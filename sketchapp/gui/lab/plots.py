"""A run as it goes: its errors against the weights tried, and its population."""

import numpy as np
import pyqtgraph as pg

from sketchapp.geometry.arrays import Floats
from sketchapp.gui.plot import Plot, pen
from sketchapp.gui.theme import theme, translucent
from sketchapp.hillclimb.settings import PRESETS, Regularity
from sketchapp.learn.events import OPTIMISERS, Generation
from sketchapp.learn.plan import OptimiserName

ROWS = np.arange(len(Regularity))


def colour_of(optimiser: OptimiserName) -> str:
    return theme().accent if optimiser == "evolution" else theme().highlight


class FitnessPlot(Plot):
    def __init__(self) -> None:
        super().__init__("Training error")
        self.show_run(None, [])

    def show_run(self, baseline: float | None, generations: list[Generation]) -> None:
        self._baseline = baseline
        self.curves: dict[OptimiserName, Floats] = {  # rows: weights tried, best error and median error
            name: np.transpose(rows)
            for name in OPTIMISERS
            if (
                rows := [(g.evaluations, g.best_error, np.median(g.errors)) for g in generations if g.optimiser == name]
            )
        }
        heights = [] if baseline is None else [baseline]
        for _, best, median in self.curves.values():
            heights += [best[0], best[-1], median[-1]]  # the first medians would flatten all the rest
        self._most = max([40, *(generation.evaluations for generation in generations)])
        self.steered &= bool(generations)
        self.frame((0, 1.03 * self._most), (0.88 * min(heights), 1.08 * max(heights) + 1) if heights else (0, 1000))
        self.restyle()

    def restyle(self) -> None:
        self.plotItem.clear()
        if self._baseline is not None:
            label = {"position": 0, "anchors": [(0, 1)] * 2, "color": theme().muted}
            style = pen(theme().muted, dashed=True)
            self.addItem(pg.InfiniteLine(self._baseline, 0, style, label="Manual", labelOpts=label))
        lowest = min((best[-1] for _, best, _ in self.curves.values()), default=0)
        for name, (tried, best, median) in self.curves.items():
            colour = colour_of(name)
            self.addItem(pg.PlotCurveItem(tried, median, pen=pen(translucent(colour, 0.55))))
            self.addItem(pg.PlotCurveItem(tried, best, pen=pen(colour, 2.2)))
            self.addItem(pg.ScatterPlotItem(tried[-1:], best[-1:], size=7, pen=None, brush=colour))
            title = pg.TextItem(OPTIMISERS[name], colour, anchor=(tried[-1] > self._most / 5, best[-1] != lowest))
            title.setPos(tried[-1], best[-1])
            self.addItem(title)

    def describe(self, x: float, y: float) -> str:
        lines = []
        for name, curve in self.curves.items():
            tried, best, median = curve[:, np.abs(curve[0] - x).argmin()]
            lines.append(f"{OPTIMISERS[name]}, {tried:,.0f} tried: best {best:,.0f}, median {median:,.0f}")
        return "\n".join(lines)


class PopulationPlot(Plot):
    def __init__(self) -> None:
        super().__init__("Population")
        self.setMinimumSize(300, self.fontMetrics().height() * (len(Regularity) + 2))
        self.getAxis("left").setTicks([[(regularity.value, regularity.label) for regularity in Regularity]])
        self.getAxis("left").setStyle(textFillLimits=[])  # no name is ever left out for want of room
        self.box.invertY()
        self.box.setMouseEnabled(y=False)
        self.frame((-4, 104), (-0.6, len(Regularity) - 0.4))
        self.show_generation(None)

    def show_generation(self, generation: Generation | None) -> None:
        self.generation = generation
        self.restyle()

    def restyle(self) -> None:
        self.plotItem.clear()
        bars = np.repeat(PRESETS["manual"], 2), (ROWS[:, None] + [-0.36, 0.36]).ravel()
        self.addItem(pg.PlotCurveItem(*bars, connect="pairs", pen=pen(theme().muted, 2)))
        if generation := self.generation:
            colour, members = colour_of(generation.optimiser), generation.population
            rows = np.tile(ROWS, len(members))
            self.addItem(pg.ScatterPlotItem(members.ravel(), rows, size=7, pen=None, brush=translucent(colour, 0.25)))
            self.addItem(pg.ScatterPlotItem(np.array(generation.best), ROWS, size=12, pen=pen(colour, 1.5), brush=None))

    def describe(self, x: float, y: float) -> str:
        if (row := round(y)) not in ROWS:
            return ""
        best = f", best {self.generation.best[row]:.1f}" if self.generation else ""
        return f"{Regularity(row).label}: manual {PRESETS['manual'][row]:g}{best}"
