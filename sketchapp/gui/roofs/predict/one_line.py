"""WED against n for the one-line solution: in this scene, and over the scenes."""

import numpy as np
from PySide6.QtGui import QPainter

from sketchapp.geometry.arrays import Floats
from sketchapp.gui.canvas.strokes import draw_dots, draw_path, pen
from sketchapp.gui.chart import Align, round_ticks, span_of
from sketchapp.gui.jobs import Job
from sketchapp.gui.roofs.charts import FINEST_TICK, SceneChart
from sketchapp.gui.roofs.colours import side_colour
from sketchapp.gui.roofs.messages import COUNTS
from sketchapp.gui.roofs.scene_table import SceneTable
from sketchapp.gui.roofs.state import InspectorState
from sketchapp.gui.theme import theme
from sketchapp.gui.widgets import counted, label


class OneLinePlot(SceneChart):
    def __init__(self, state: InspectorState, table: SceneTable) -> None:
        self.readout = label("", "muted", wrap=True)
        super().__init__("WED against n", state, table, self.readout)
        self.own: Floats | None = None
        self.mean: tuple[int, Floats] | None = None  # and of how many scenes
        self._curves: list[Floats] = []
        self._asked: tuple[int, str | None] = (0, None)
        self._count: int | None = None  # that was clicked
        self._own_job, self._mean_job = (Job(self, worker=state.worker) for _ in range(2))
        self._own_job.finished.connect(self._take_own)
        self._mean_job.yielded.connect(self._take_means)
        state.opened.connect(self._forget)
        state.stepped.connect(self.refresh)

    def gather(self) -> None:
        self._ask()
        curves = {} if self.own is None else {"This scene": self.own}
        if self.mean and self.mean[0] > 1:
            curves[f"Mean of {counted(self.mean[0], 'scene')} (dashed)"] = self.mean[1]
        self._curves = list(curves.values())
        up = span_of(np.array(self._curves))
        self.set_axes((0, COUNTS[-1] + 1), up, y_ticks=round_ticks(up, FINEST_TICK))
        notes = [
            f"{name}: {curve[(place := self._place(curve))]:.3f} at {place + 1}." for name, curve in curves.items()
        ]
        waiting = self._own_job.busy or self._mean_job.busy
        self.readout.setText("  ".join(notes) or ("Working…" if waiting else "WED needs the true wireframes."))

    def paint_data(self, painter: QPainter) -> None:
        for curve in self._curves:
            colour, pixels = side_colour(False) if curve is self.own else theme().text, self.pixels(COUNTS, curve)
            draw_path(painter, pixels, pen(colour, 2, dashed=curve is not self.own))
            draw_dots(painter, pixels[[self._place(curve)]], 8, colour)
        top = np.array([self.area.center().x(), self.area.top()])
        self.write(painter, top, "WED against the number of vertices, n", theme().muted, Align.AlignHCenter)

    def clicked(self, pixel: Floats) -> None:
        """Reads the curves at one n; outside them, at their lowest again."""
        count = round(self.x_at(pixel[0]))
        self._count = count if count in COUNTS and count != self._count else None
        self.refresh()

    def _place(self, curve: Floats) -> int:
        return int(curve.argmin()) if self._count is None else self._count - 1

    def _ask(self) -> None:
        key, name = wanted = self.state.contents.key, self.state.scene_id
        if wanted != self._asked and name is not None:
            if key != self._asked[0]:
                self._mean_job.start("sketchapp.gui.roofs.predict.tasks:mean_curves", key)
            self._own_job.start("sketchapp.gui.roofs.predict.tasks:one_line_curve", key, name)
            self._asked, self.own = wanted, None

    def _forget(self) -> None:
        self._own_job.cancel()
        self._mean_job.cancel()
        self.own = self.mean = None
        self._asked = (0, None)
        self.refresh()

    def _take_own(self, curve: Floats | None) -> None:
        self.own = curve
        self.refresh()

    def _take_means(self, means: list[tuple[int, Floats]]) -> None:
        self.mean = means[-1]
        self.refresh()
