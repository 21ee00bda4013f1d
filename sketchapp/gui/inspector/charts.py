"""The scenes as a histogram and as a scatter plot."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QVBoxLayout, QWidget

from sketchapp.geometry.arrays import Floats
from sketchapp.gui.inspector.colours import submission_colour
from sketchapp.gui.inspector.scene_table import Column, SceneTable
from sketchapp.gui.inspector.state import Inspection
from sketchapp.gui.theme import theme, themes, translucent
from sketchapp.gui.widgets import chooser, label
from sketchapp.roofs.report import MEASURES

BINS = 20


class Chart(QWidget):
    """A plot under a row of choices. It is drawn only while it can be seen."""

    def __init__(self, state: Inspection, table: SceneTable, *controls: QWidget) -> None:
        super().__init__()
        self.state, self.table = state, table
        self.plot = pg.PlotWidget(enableMenu=False)
        self.plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.plot.setMouseEnabled(False, False)
        self.plot.hideButtons()
        self.plot.scene().sigMouseClicked.connect(self._click)
        self.row, column = QHBoxLayout(), QVBoxLayout(self)
        column.setContentsMargins(8, 6, 8, 2)
        column.addLayout(self.row)
        column.addWidget(self.plot, 1)
        for control in controls:
            self.row.addWidget(control, isinstance(control, QComboBox))
            if isinstance(control, QComboBox):
                control.activated.connect(self.refresh)
        table.arranged.connect(self.refresh)
        themes.changed.connect(self.refresh)

    def refresh(self) -> None:
        if self.isVisible():
            self.plot.clear()
            self.plot.setBackground(theme().chrome)
            for side in "left", "bottom":
                self.plot.getAxis(side).setPen(theme().faint)
                self.plot.getAxis(side).setTextPen(theme().muted)
                self.plot.getAxis(side).setStyle(maxTickLevel=1)
            self.draw()

    def values(self, column: Column) -> Floats:
        """One for each of the study's scenes; NaN where there is none."""
        return np.array([self.table.scenes.value(name, column) for name in self.state.contents.ids], np.float64)

    def draw(self) -> None:
        raise NotImplementedError

    def clicked(self, x: float, y: float) -> None:
        raise NotImplementedError

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def _click(self, event: Any) -> None:
        at = self.plot.getViewBox().mapSceneToView(event.scenePos())
        self.clicked(at.x(), at.y())


class Histogram(Chart):
    searched = Signal(str)

    def __init__(self, state: Inspection, table: SceneTable) -> None:
        self.measure = chooser("Measure", {measure.title: key for key, measure in MEASURES.items()})
        super().__init__(state, table, self.measure, label("Click a bar to filter", "muted"))
        self._edges = np.zeros(0)
        state.opened.connect(lambda: self.measure.setCurrentIndex(self.measure.findData(state.contents.columns[0])))

    def draw(self) -> None:
        key, count = self.measure.currentData(), len(self.state.contents.submissions)
        series = [values[~np.isnan(values)] for values in (self.values(Column(key, n)) for n in range(count))]
        top = 1.0 if MEASURES[key].higher_is_better else np.concatenate(series).max(initial=1e-3)
        self._edges = np.linspace(0, top, BINS + 1)
        width = 0.88 * top / BINS / count
        for number, values in enumerate(series):
            heights = np.histogram(values, self._edges)[0]
            starts, brush = self._edges[:-1] + number * width, submission_colour(number)
            self.plot.addItem(pg.BarGraphItem(x0=starts, width=width, height=heights, brush=brush, pen=pg.mkPen(None)))

    def clicked(self, x: float, y: float) -> None:
        key, after = self.measure.currentData(), int(np.searchsorted(self._edges, x))
        if not 0 < after < len(self._edges):
            self.searched.emit("")
            return
        upper = f" {key} < {self._edges[after]:.4g}" if after < BINS else ""
        self.searched.emit(f"{key} >= {self._edges[after - 1]:.4g}{upper}")


class Scatter(Chart):
    def __init__(self, state: Inspection, table: SceneTable) -> None:
        self.up, self.across = chooser("Vertical axis", {}), chooser("Horizontal axis", {})
        super().__init__(state, table, self.up, label("against", "muted"), self.across)
        self._columns: list[Column] = []
        self._points = np.empty((0, 2))
        self._ring = pg.ScatterPlotItem(size=14, brush=None)
        state.opened.connect(self._list_axes)
        state.stepped.connect(self._mark)

    def draw(self) -> None:
        if not self._columns:
            return
        across, up = (self._columns[box.currentIndex()] for box in (self.across, self.up))
        self._points = np.column_stack([self.values(across), self.values(up)])
        known = self._points[~np.isnan(self._points).any(axis=1)]
        if across.measure == up.measure:
            self.plot.addItem(pg.InfiniteLine(angle=45, pen=theme().faint), ignoreBounds=True)
        size, opacity = (7, 0.8) if len(known) < 300 else (4, 0.35)
        self.plot.addItem(
            pg.ScatterPlotItem(pos=known, size=size, pen=None, brush=translucent(theme().accent, opacity))
        )
        self.plot.addItem(self._ring, ignoreBounds=True)
        self._mark()

    def clicked(self, x: float, y: float) -> None:
        pixels = np.hypot(*((self._points - [x, y]) / self.plot.getViewBox().viewPixelSize()).T)
        if (pixels < 14).any():
            self.table.choose(self.state.contents.ids[int(np.nanargmin(pixels))])

    def _mark(self) -> None:
        ids = self.state.contents.ids
        if self.isVisible() and self.state.scene_id in ids and len(self._points) == len(ids):
            point = self._points[[ids.index(self.state.scene_id)]]
            self._ring.setData(pos=point[~np.isnan(point).any(axis=1)], pen=pg.mkPen(theme().text, width=2))

    def _list_axes(self) -> None:
        names, first = self.state.contents.submissions, self.state.contents.columns[0]
        self._columns = [Column(key, number) for key in MEASURES for number in range(len(names))]
        other = Column(first, 1) if len(names) > 1 else Column({"hss": "wed", "wed": "hss"}.get(first, "edges"), 0)
        for box, column in (self.across, Column(first, 0)), (self.up, other):
            box.clear()
            for key, number, _ in self._columns:
                box.addItem(MEASURES[key].title + (f", {names[number]}" if len(names) > 1 else ""))
            box.setCurrentIndex(self._columns.index(column))
        self.refresh()
