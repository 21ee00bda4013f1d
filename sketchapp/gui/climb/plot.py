"""The objective and its twelve terms against the step, on a logarithmic scale."""

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen

from sketchapp.geometry.arrays import Floats
from sketchapp.gui.canvas.strokes import draw_path, pen
from sketchapp.gui.chart import Align, Chart
from sketchapp.gui.climb.colours import colour_of
from sketchapp.gui.climb.runs import Climbs, Run
from sketchapp.gui.theme import theme, translucent
from sketchapp.hillclimb.settings import Regularity

LOWEST_POWER = -3  # of ten; smaller values run along the bottom
MOST_POINTS = 400  # on a curve: about one to a pixel


class TermsPlot(Chart):
    scrubbed = Signal(int)

    def __init__(self) -> None:
        super().__init__("Objective and terms")
        self.setCursor(Qt.CursorShape.SizeHorCursor)
        self._picked: Regularity | None = None
        self._runs: list[Run] = []
        self._step, self._top = 0, 0.0
        self.show_climbs(None)

    def show_climbs(self, climbs: Climbs | None) -> None:
        self._runs, last = (climbs.runs, max(climbs.last_step, 1)) if climbs else ([], 100)
        peaks = (max(run.trace.objectives.max(), run.trace.terms.max(), 1) for run in self._runs)
        self._top = np.log10(max(peaks, default=1e4))
        powers = {float(power): f"{10.0**power:g}" for power in range(LOWEST_POWER + 1, int(self._top) + 2, 2)}
        self.set_axes((-0.01 * last, 1.01 * last), (LOWEST_POWER - 0.1, self._top + 1.2), y_ticks=powers)

    def show_step(self, step: int) -> None:
        self._step = step
        self.update()

    def pick(self, regularity: Regularity | None) -> None:
        self._picked = regularity
        self.redraw()

    def paint_data(self, painter: QPainter) -> None:
        if not self._runs:
            return
        for regularity, values in zip(Regularity, self._runs[0].trace.terms.T, strict=True):
            colour = colour_of(regularity)
            colour.setAlphaF(1 if self._picked in (None, regularity) else 0.2)
            self._curve(painter, values, pen(colour, 2.5 if regularity is self._picked else 1))
        for run, style in zip(self._runs, (pen(theme().text, 2), pen(theme().muted, 1, dashed=True)), strict=False):
            self._curve(painter, run.trace.objectives, style)

    def paintEvent(self, event: QPaintEvent) -> None:
        """The steps still to come are veiled."""
        super().paintEvent(event)
        if self._runs:
            veil = self.area
            veil.setLeft(self.pixels(self._step, 0)[0])
            title = "Objective (fixed: dashed)" if len(self._runs) > 1 else "Objective"
            with QPainter(self) as painter:
                painter.fillRect(veil, translucent(theme().chrome, 0.82))
                painter.setPen(QColor(theme().accent))
                painter.drawLine(veil.topLeft(), veil.bottomLeft())
                self.write(
                    painter, self.pixels(0, self._top), f" {title}", theme().text, Align.AlignLeft | Align.AlignBottom
                )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.scrubbed.emit(round(self.x_at(event.position().x())))

    mousePressEvent = mouseMoveEvent

    def _curve(self, painter: QPainter, values: Floats, style: QPen) -> None:
        if values.any():  # a regularity that the drawing does not show has no curve
            steps = np.linspace(0, len(values) - 1, min(len(values), MOST_POINTS)).round().astype(int)
            draw_path(painter, self.pixels(steps, np.log10(np.maximum(values[steps], 10.0**LOWEST_POWER))), style)
