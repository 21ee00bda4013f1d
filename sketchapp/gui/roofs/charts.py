"""The scenes as a histogram and as a scatter plot."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QShowEvent
from PySide6.QtWidgets import QComboBox, QWidget

from sketchapp.geometry.arrays import Floats
from sketchapp.gui.canvas.strokes import draw_dots, draw_path, pen
from sketchapp.gui.chart import Chart, round_ticks, span_of
from sketchapp.gui.layout import column, row
from sketchapp.gui.pixels import pixel_of
from sketchapp.gui.roofs.colours import submission_colour
from sketchapp.gui.roofs.messages import Contents
from sketchapp.gui.roofs.scene_table import SceneColumn, SceneTable
from sketchapp.gui.roofs.state import InspectorState
from sketchapp.gui.theme import theme, translucent
from sketchapp.gui.widgets import chooser, label
from sketchapp.roofs.report import MEASURES

BINS = 20
FINEST_TICK = 0.001
REACH = 14  # pixels


class SceneChart(Chart):
    """`page` has it under a row of its controls. It is brought up to date only while it can be seen."""

    def __init__(self, name: str, state: InspectorState, table: SceneTable, *controls: QWidget) -> None:
        super().__init__(name)
        self.state, self.table = state, table
        choices = row(*((control, isinstance(control, QComboBox)) for control in controls))
        self.page = column(choices, (self, 1), margin=6, spacing=4)
        for control in controls:
            if isinstance(control, QComboBox):
                control.activated.connect(self.refresh)
        table.arranged.connect(self.refresh)

    def refresh(self) -> None:
        if self.isVisible():
            self.gather()

    def values(self, column: SceneColumn) -> Floats:
        """One for each of the study's scenes; NaN where there is none."""
        return np.array([self.table.scenes.value(name, column) for name in self.state.contents.ids], np.float64)

    def gather(self) -> None:
        """Take the data from the state, and set the axes."""
        raise NotImplementedError

    def clicked(self, pixel: Floats) -> None:
        raise NotImplementedError

    def showEvent(self, event: QShowEvent) -> None:
        self.gather()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.clicked(pixel_of(event))


class Histogram(SceneChart):
    searched = Signal(str)

    def __init__(self, state: InspectorState, table: SceneTable) -> None:
        self.measure = chooser("Measure", {measure.title: key for key, measure in MEASURES.items()})
        super().__init__("Histogram", state, table, self.measure, label("Click a bar to filter", "muted"))
        self._edges, self._heights = np.zeros(BINS + 1), np.zeros((1, BINS))  # a row of heights for each submission
        state.opened.connect(self._choose_ranking)

    def gather(self) -> None:
        key, count = self.measure.currentData(), len(self.state.contents.submissions)
        series = [values[~np.isnan(values)] for values in (self.values(SceneColumn(key, n)) for n in range(count))]
        top = 1.0 if MEASURES[key].higher_is_better else np.concatenate(series).max(initial=FINEST_TICK)
        self._edges = np.linspace(0, top, BINS + 1)
        self._heights = np.array([np.histogram(values, self._edges)[0] for values in series])
        across = span_of(self._edges)
        self.set_axes(across, (0, 1.1 * self._heights.max(initial=1)), round_ticks(across, FINEST_TICK))

    def paint_data(self, painter: QPainter) -> None:
        width = 0.88 * self._edges[1] / len(self._heights)
        for number, heights in enumerate(self._heights):
            starts, colour = self._edges[:-1] + number * width, QColor(submission_colour(number))
            for first, last in zip(self.pixels(starts, heights), self.pixels(starts + width, 0), strict=True):
                painter.fillRect(QRectF(QPointF(*first), QPointF(*last)), colour)

    def clicked(self, pixel: Floats) -> None:
        key, after = self.measure.currentData(), int(np.searchsorted(self._edges, self.x_at(pixel[0])))
        if not 0 < after < len(self._edges):
            self.searched.emit("")
            return
        upper = f" {key} < {self._edges[after]:.4g}" if after < BINS else ""
        self.searched.emit(f"{key} >= {self._edges[after - 1]:.4g}{upper}")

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
        self._like_for_like = False
        state.stepped.connect(self.redraw)

    def gather(self) -> None:
        if not self.state.contents.ids:
            return
        if self._listed is not self.state.contents:
            self._list_axes()
        across, up = (self._columns[box.currentIndex()] for box in (self.across, self.up))
        points = np.column_stack([self.values(across), self.values(up)])
        known = np.flatnonzero(~np.isnan(points).any(axis=1))
        self._ids, self._points = [self.state.contents.ids[number] for number in known.tolist()], points[known]
        self._like_for_like = across.measure == up.measure
        x, y = [span_of(self._points)] * 2 if self._like_for_like else map(span_of, self._points.T)
        self.set_axes(x, y, round_ticks(x, FINEST_TICK), round_ticks(y, FINEST_TICK))

    def paint_data(self, painter: QPainter) -> None:
        if self._like_for_like:
            ends = span_of(self._points)
            draw_path(painter, self.pixels(ends, ends), pen(theme().faint, 1))
        pixels = self.pixels(*self._points.T)
        size, opacity = (7, 0.8) if len(pixels) < 300 else (4, 0.35)
        draw_dots(painter, pixels, size, translucent(theme().accent, opacity))
        if self.state.scene_id in self._ids:
            draw_dots(painter, pixels[[self._ids.index(self.state.scene_id)]], 14, "transparent", theme().text)

    def clicked(self, pixel: Floats) -> None:
        distances = np.hypot(*(self.pixels(*self._points.T) - pixel).T)
        if (distances < REACH).any():
            self.table.choose(self._ids[int(distances.argmin())])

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
