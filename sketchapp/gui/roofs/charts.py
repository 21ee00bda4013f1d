"""The scenes as a histogram and as a scatter plot."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QWidget

from sketchapp.geometry.arrays import Floats
from sketchapp.gui.layout import column, row
from sketchapp.gui.plot import Plot, Span, pen
from sketchapp.gui.roofs.colours import submission_colour
from sketchapp.gui.roofs.messages import Contents
from sketchapp.gui.roofs.scene_model import SceneColumn
from sketchapp.gui.roofs.scene_table import SceneTable
from sketchapp.gui.roofs.state import InspectorState
from sketchapp.gui.theme import theme, translucent
from sketchapp.gui.widgets import chooser, counted, label
from sketchapp.roofs.report import MEASURES

BINS = 20
REACH = 14  # pixels


def span_of(values: Floats) -> Span:
    """Returns the values' range, with a little room at each end."""
    low, high = (float(values.min()), float(values.max())) if values.size else (0.0, 1.0)
    room = 0.06 * (high - low if high - low > 1e-6 else max(abs(high), 0.1))
    return low - room, high + room


class SceneChart(Plot):
    """`page` has it under a row of its controls. It is brought up to date only while it can be seen."""

    def __init__(self, name: str, state: InspectorState, table: SceneTable, *controls: QWidget) -> None:
        super().__init__(name)
        self.state, self.table = state, table
        choices = row(*((control, isinstance(control, QComboBox)) for control in controls))
        self.page = column(choices, (self, 1), margin=6, spacing=4)
        for control in controls:
            if isinstance(control, QComboBox):
                control.activated.connect(self._start_afresh)
        state.opened.connect(self.fit)
        table.arranged.connect(self.refresh)

    def refresh(self) -> None:
        if self.isVisible():
            self.gather()

    def restyle(self) -> None:
        self.refresh()

    def values(self, column: SceneColumn) -> Floats:
        """Returns a value for each of the study's scenes, or NaN where there is none."""
        return np.array([self.table.scenes.value(name, column) for name in self.state.contents.ids], np.float64)

    def gather(self) -> None:
        """Takes the data from the state and the colours from the theme, and frames the view."""
        raise NotImplementedError

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.gather()

    def _start_afresh(self) -> None:
        self.refresh()
        self.fit()


class Histogram(SceneChart):
    searched = Signal(str)

    def __init__(self, state: InspectorState, table: SceneTable) -> None:
        self.measure = chooser("Measure", {measure.title: key for key, measure in MEASURES.items()})
        super().__init__("Histogram", state, table, self.measure, label("Click a bar to filter", "muted"))
        self._edges, self._heights = np.zeros(BINS + 1), np.zeros((1, BINS))  # a row of heights for each submission
        self.bars = pg.BarGraphItem(x0=[], width=[], height=[])
        self.addItem(self.bars)
        self.set_labels("", "Scenes")
        self.clicked.connect(self._search)
        state.opened.connect(self._choose_ranking)

    def gather(self) -> None:
        key, count = self.measure.currentData(), len(self.state.contents.submissions)
        series = [values[~np.isnan(values)] for values in (self.values(SceneColumn(key, n)) for n in range(count))]
        top = 1.0 if MEASURES[key].higher_is_better else np.concatenate(series).max(initial=0) or 1.0
        self._edges = np.linspace(0, top, BINS + 1)
        self._heights = np.array([np.histogram(values, self._edges)[0] for values in series])
        width = 0.88 * self._edges[1] / count
        self.bars.setOpts(
            x0=(self._edges[:-1] + width * np.arange(count)[:, None]).ravel(),
            width=width,
            height=self._heights.ravel(),
            brushes=[submission_colour(number) for number in range(count) for _ in range(BINS)],
            pen=pg.mkPen(None),
        )
        tallest = self._heights.max(initial=1)
        self.getAxis("left").setTickSpacing(levels=[(1, 0)] if tallest < 6 else None)  # counts are whole numbers
        self.frame(span_of(self._edges), (0, 1.1 * tallest))

    def describe(self, x: float, y: float) -> str:
        if (bar := self._bar_at(x)) is None:
            return ""
        names, counts = self.state.contents.submissions, self._heights[:, bar].tolist()
        lines = (
            f"{name}: " * (len(names) > 1) + counted(count, "scene") for name, count in zip(names, counts, strict=False)
        )
        return "\n".join([f"{self.measure.currentText()} {self._edges[bar]:.3g} to {self._edges[bar + 1]:.3g}", *lines])

    def _bar_at(self, x: float) -> int | None:
        after = int(np.searchsorted(self._edges, x))
        return after - 1 if 0 < after <= BINS else None

    def _search(self, x: float, y: float) -> None:
        key, bar = self.measure.currentData(), self._bar_at(x)
        if bar is None:
            self.searched.emit("")
        else:
            upper = f" {key} < {self._edges[bar + 1]:.4g}" if bar + 1 < BINS else ""
            self.searched.emit(f"{key} >= {self._edges[bar]:.4g}{upper}")

    def _choose_ranking(self) -> None:
        self.measure.setCurrentIndex(self.measure.findData(self.state.contents.columns[0]))
        self.refresh()


class Scatter(SceneChart):
    def __init__(self, state: InspectorState, table: SceneTable) -> None:
        self.up, self.across = chooser("Vertical axis", {}), chooser("Horizontal axis", {})
        super().__init__("Scatter plot", state, table, self.up, label("against", "muted"), self.across)
        self._listed: Contents | None = None  # whose submissions the axes offer
        self._columns: list[SceneColumn] = []
        self._ids: list[str] = []  # of the scenes that have both values
        self._points = np.empty((0, 2))
        self.parity = pg.InfiniteLine(angle=45)
        self.dots, self.ring = pg.ScatterPlotItem(pen=None), pg.ScatterPlotItem(size=14, brush=None)
        for item in self.parity, self.dots, self.ring:
            self.addItem(item)
        self.clicked.connect(self._choose)
        state.stepped.connect(self._ring_the_scene)

    def gather(self) -> None:
        if not self.state.contents.ids:
            return
        if self._listed is not self.state.contents:
            self._list_axes()
        across, up = (self._columns[box.currentIndex()] for box in (self.across, self.up))
        points = np.column_stack([self.values(across), self.values(up)])
        known = np.flatnonzero(~np.isnan(points).any(axis=1))
        self._ids, self._points = [self.state.contents.ids[number] for number in known.tolist()], points[known]
        size, opacity = (7, 0.7) if len(known) < 300 else (4, 0.25)
        self.dots.setData(*self._points.T, size=size, brush=translucent(theme().text, opacity))
        self.parity.setPen(pen(theme().faint))
        self.parity.setVisible(like_for_like := across.measure == up.measure)
        self._ring_the_scene()
        self.frame(*([span_of(self._points)] * 2 if like_for_like else map(span_of, self._points.T)))

    def describe(self, x: float, y: float) -> str:
        if (nearest := self._nearest(x, y)) is None:
            return super().describe(x, y)
        values = zip((self.across, self.up), self._points[nearest], strict=True)
        return "\n".join([self._ids[nearest], *(f"{box.currentText()}: {value:.4g}" for box, value in values)])

    def _nearest(self, x: float, y: float) -> int | None:
        distances = np.hypot(*((self._points - [x, y]) / self.box.viewPixelSize()).T)
        return int(distances.argmin()) if (distances < REACH).any() else None

    def _choose(self, x: float, y: float) -> None:
        if (nearest := self._nearest(x, y)) is not None:
            self.table.choose(self._ids[nearest])

    def _ring_the_scene(self) -> None:
        shown = [self._ids.index(self.state.scene_id)] if self.state.scene_id in self._ids else []
        self.ring.setData(*self._points[shown].T, pen=pen(theme().text, 1.5))

    def _list_axes(self) -> None:
        names, first = self.state.contents.submissions, self.state.contents.columns[0]
        self._columns = [SceneColumn(key, number) for key in MEASURES for number in range(len(names))]
        other = (
            SceneColumn(first, 1)
            if len(names) > 1
            else SceneColumn({"hss": "wed", "wed": "hss"}.get(first, "edges"), 0)
        )
        for box, chosen in (self.across, SceneColumn(first, 0)), (self.up, other):
            box.clear()
            for key, number, _ in self._columns:
                box.addItem(MEASURES[key].title + (f", {names[number]}" if len(names) > 1 else ""))
            box.setCurrentIndex(self._columns.index(chosen))
        self._listed = self.state.contents
