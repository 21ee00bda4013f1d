"""A run as it goes: its errors against the weights tried, and its population."""

import numpy as np
from PySide6.QtGui import QPainter

from sketchapp.geometry.arrays import Floats
from sketchapp.gui.canvas.strokes import draw_dots, draw_lines, draw_path, pen
from sketchapp.gui.chart import Align, Chart
from sketchapp.gui.theme import theme, translucent
from sketchapp.hillclimb.settings import PRESETS, Regularity
from sketchapp.learn.events import OPTIMISERS, Generation
from sketchapp.learn.plan import OptimiserName


def colour_of(optimiser: OptimiserName) -> str:
    return theme().accent if optimiser == "evolution" else theme().highlight


class FitnessPlot(Chart):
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
        self.set_axes((0, 1.03 * self._most), (0.88 * min(heights), 1.08 * max(heights) + 1) if heights else (0, 1000))

    def paint_data(self, painter: QPainter) -> None:
        if self._baseline is not None:
            line = self.pixels([0, self._most], self._baseline)
            draw_path(painter, line, pen(theme().muted, 1, dashed=True))
            self.write(painter, line[-1], "Manual", theme().muted, Align.AlignRight | Align.AlignBottom)
        lowest = min((best[-1] for _, best, _ in self.curves.values()), default=0)
        for name, (tried, best, median) in self.curves.items():
            draw_path(painter, self.pixels(tried, median), pen(translucent(colour_of(name), 0.55), 1))
            draw_path(painter, self.pixels(tried, best), pen(colour_of(name), 2.2))
            end, leads = self.pixels(tried[-1], best[-1]), best[-1] == lowest
            draw_dots(painter, end[None], 7, colour_of(name))
            side = Align.AlignRight if tried[-1] > self._most / 5 else Align.AlignLeft
            side |= Align.AlignTop if leads else Align.AlignBottom
            self.write(painter, end + np.array([0, 5 if leads else -5]), OPTIMISERS[name], colour_of(name), side)


class PopulationPlot(Chart):
    def __init__(self) -> None:
        super().__init__("Population")
        self.generation: Generation | None = None
        self.setMinimumSize(300, self.fontMetrics().height() * (len(Regularity) + 1))
        names = {float(regularity): regularity.label for regularity in Regularity}
        self.set_axes((-4, 104), (len(Regularity) - 0.4, -0.6), y_ticks=names)

    def show_generation(self, generation: Generation | None) -> None:
        self.generation = generation
        self.redraw()

    def paint_data(self, painter: QPainter) -> None:
        rows = np.arange(len(Regularity))
        bars = self.pixels(np.array(PRESETS["manual"])[:, None], rows[:, None] + [-0.36, 0.36])
        draw_lines(painter, bars, pen(theme().muted, 2))
        if generation := self.generation:
            colour = colour_of(generation.optimiser)
            draw_dots(painter, self.pixels(generation.population, rows).reshape(-1, 2), 7, translucent(colour, 0.25))
            draw_dots(painter, self.pixels(generation.best, rows), 12, translucent(colour, 0), colour)
