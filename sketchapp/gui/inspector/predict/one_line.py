"""WED against n for the one-line solution: in this scene, and over the scenes."""

import pyqtgraph as pg
from PySide6.QtCore import Qt

from sketchapp.geometry.arrays import Floats
from sketchapp.gui.inspector.charts import Chart
from sketchapp.gui.inspector.colours import side_colour
from sketchapp.gui.inspector.predict import tasks
from sketchapp.gui.inspector.scene_table import SceneTable
from sketchapp.gui.inspector.state import Inspection
from sketchapp.gui.jobs import Job
from sketchapp.gui.theme import theme
from sketchapp.gui.widgets import counted, label


class OneLinePlot(Chart):
    def __init__(self, state: Inspection, table: SceneTable) -> None:
        self.readout = label("", "muted", wrap=True)
        super().__init__(state, table, self.readout)
        self.own: Floats | None = None
        self.mean: tuple[int, Floats] | None = None  # and of how many scenes
        self._asked: tuple[int, str | None] = (0, None)
        self._count: int | None = None  # that was clicked
        self._own_job, self._mean_job = (Job(self, worker=state.worker) for _ in range(2))
        self._own_job.finished.connect(self._take_own)
        self._mean_job.yielded.connect(self._take_means)
        state.opened.connect(self._forget)
        state.stepped.connect(self.refresh)

    def draw(self) -> None:
        self._ask()
        self.plot.setLabel("left", "WED", color=theme().muted)
        self.plot.setLabel("bottom", "vertices, n", color=theme().muted)
        curves = [("This scene", self.own, side_colour(False), Qt.PenStyle.SolidLine)]
        if self.mean and self.mean[0] > 1:
            curves.append(
                (f"Mean of {counted(self.mean[0], 'scene')}", self.mean[1], theme().text, Qt.PenStyle.DashLine)
            )
        self.plot.addLegend(offset=(0.01, 0.01), labelTextColor=theme().muted, colCount=2).anchor((0.5, 0), (0.5, 0))
        notes = []
        for name, curve, colour, style in curves:
            if curve is not None:
                place = int(curve.argmin()) if self._count is None else self._count - 1
                self.plot.plot(
                    tasks.COUNTS, curve, pen=pg.mkPen(colour, width=2, style=style), name=name, antialias=True
                )
                self.plot.addItem(pg.ScatterPlotItem([place + 1], [curve[place]], size=8, pen=None, brush=colour))
                notes.append(f"{name}: {curve[place]:.3f} at {place + 1}.")
        waiting = self._own_job.busy or self._mean_job.busy
        self.readout.setText("  ".join(notes) or ("Working…" if waiting else "WED needs the true wireframes."))

    def clicked(self, x: float, y: float) -> None:
        """Reads the curves at one n; outside them, at their lowest again."""
        self._count = round(x) if round(x) in tasks.COUNTS and round(x) != self._count else None
        self.refresh()

    def _ask(self) -> None:
        key, name = wanted = self.state.contents.key, self.state.scene_id
        if wanted != self._asked and name is not None:
            if key != self._asked[0]:
                self._mean_job.start(tasks.mean_curves, key)
            self._own_job.start(tasks.one_line_curve, key, name)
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
