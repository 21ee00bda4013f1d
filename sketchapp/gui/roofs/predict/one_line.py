"""WED against n for the one-line solution: in this scene, and over the scenes."""

import numpy as np
import pyqtgraph as pg

from sketchapp.geometry.arrays import Floats
from sketchapp.gui.jobs import Job
from sketchapp.gui.plot import pen
from sketchapp.gui.roofs.charts import SceneChart, span_of
from sketchapp.gui.roofs.messages import COUNTS
from sketchapp.gui.roofs.scene_table import SceneTable
from sketchapp.gui.roofs.state import InspectorState
from sketchapp.gui.theme import theme
from sketchapp.gui.widgets import counted, label


class OneLinePlot(SceneChart):
    def __init__(self, state: InspectorState, table: SceneTable) -> None:
        self.caption = label("", "muted", wrap=True)
        super().__init__("WED against n", state, table, self.caption)
        self.own: Floats | None = None
        self.mean: tuple[int, Floats] | None = None  # and of how many scenes
        self._curves: dict[str, Floats] = {}
        self._asked: tuple[int, str | None] = (0, None)
        self._own_line, self._mean_line, self._lowest = (
            pg.PlotCurveItem(),
            pg.PlotCurveItem(),
            pg.ScatterPlotItem(pen=None),
        )
        for item in self._mean_line, self._own_line, self._lowest:
            self.addItem(item)
        self.set_labels("Vertices, n", "WED")
        self._own_job, self._mean_job = (Job(self, worker=state.worker) for _ in range(2))
        self._own_job.finished.connect(self._take_own)
        self._mean_job.yielded.connect(self._take_means)
        state.opened.connect(self._forget)
        state.stepped.connect(self.refresh)

    def gather(self) -> None:
        self._ask()
        self._curves = {} if self.own is None else {"This scene": self.own}
        if self.mean and self.mean[0] > 1:
            self._curves[f"Mean of {counted(self.mean[0], 'scene')} (dashed)"] = self.mean[1]
        self._own_line.clear()
        self._mean_line.clear()
        for curve in (curves := list(self._curves.values())):
            if curve is self.own:
                self._own_line.setData(COUNTS, curve, pen=pen(theme().text, 2))
            else:
                self._mean_line.setData(COUNTS, curve, pen=pen(theme().muted, 2, dashed=True))
        self._lowest.setData([COUNTS[curve.argmin()] for curve in curves], list(map(min, curves)), brush=theme().text)
        self.frame((0, COUNTS[-1] + 1), span_of(np.array(curves)))
        notes = [f"{name}: {curve.min():.3f} at {COUNTS[curve.argmin()]}." for name, curve in self._curves.items()]
        waiting = self._own_job.busy or self._mean_job.busy
        self.caption.setText("  ".join(notes) or ("Working…" if waiting else "WED needs the true wireframes."))

    def describe(self, x: float, y: float) -> str:
        place = int(np.abs(COUNTS - x).argmin())
        return "\n".join(
            [f"n = {COUNTS[place]}", *(f"{name}: {curve[place]:.3f}" for name, curve in self._curves.items())]
        )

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
