"""A list of closed outlines, each with a small picture. The one under the pointer is lit in 2D and 3D."""

from typing import Any, NamedTuple

import numpy as np
import shapely
from PySide6.QtCore import QAbstractListModel, QEvent, QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QContextMenuEvent, QIcon, QMouseEvent, QPainter
from PySide6.QtWidgets import QListView, QWidget

from sketchapp.geometry.arrays import Face, Floats, sides
from sketchapp.gui.canvas import strokes
from sketchapp.gui.hints.menu import pop_up_hints
from sketchapp.gui.picking import NOTHING, Highlight
from sketchapp.gui.pixels import blank, fitted, untinted
from sketchapp.gui.session import Session
from sketchapp.gui.theme import theme, translucent
from sketchapp.gui.widgets import set_role

Index = QModelIndex | QPersistentModelIndex
PICTURE = 26  # pixels


class OutlineRow(NamedTuple):
    text: str
    light: Highlight

    @property
    def face(self) -> Face:
        """The face or, for a curved one, its first facet."""
        return self.light.faces[0]


class OutlineList(QListView):
    def __init__(self, session: Session, *, uniform: bool) -> None:
        """Rows that are not `uniform` wrap their text."""
        super().__init__()
        self._session = session
        self._model = _Rows(self)
        self.setModel(self._model)
        set_role(self, "plain")
        self.setMouseTracking(True)
        self.setIconSize(QSize(PICTURE, PICTURE))
        self.setUniformItemSizes(uniform)
        self.setWordWrap(not uniform)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setLayoutMode(QListView.LayoutMode.Batched)
        self.setBatchSize(500 if uniform else 25)

    @property
    def rows(self) -> list[OutlineRow]:
        return self._model.rows

    def show_rows(self, rows: list[OutlineRow], points: Floats) -> None:
        """`points` are on the page."""
        self._model.beginResetModel()
        self._model.rows, self._model.points = rows, points
        self._model.endResetModel()

    def mark(self, face: Face | None) -> None:
        number = next((number for number, row in enumerate(self.rows) if row.face == face), -1)
        self.selectionModel().select(self._model.index(number), self.selectionModel().SelectionFlag.ClearAndSelect)

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        self._light(current)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._light(self.indexAt(event.position().toPoint()))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._light(self.indexAt(event.pos()))
        pop_up_hints(self, self._session, event.globalPos())

    def leaveEvent(self, event: QEvent) -> None:
        self._session.light(NOTHING)

    def _light(self, index: Index) -> None:
        usable = index.isValid() and not self._session.model_is_stale
        self._session.light(self.rows[index.row()].light if usable else NOTHING)


class _Rows(QAbstractListModel):
    def __init__(self, view: QWidget) -> None:
        super().__init__(view)
        self._view = view
        self.rows: list[OutlineRow] = []
        self.points = np.empty((0, 2))

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return self.rows[index.row()].text
        return self._picture(self.rows[index.row()]) if role == Qt.ItemDataRole.DecorationRole else None

    def _picture(self, row: OutlineRow) -> QIcon:
        rings = [self.points[loop] for loop in row.face]
        if row.light.is_smooth:
            rings = [shapely.get_coordinates(shapely.multipoints(self.points[np.unique(row.light.faces)]).convex_hull)]
        pixels = fitted(np.concatenate(rings), PICTURE - 4) + PICTURE / 2
        loops = np.split(pixels, np.cumsum([len(ring) for ring in rings[:-1]], dtype=int))
        pixmap = blank(QSize(PICTURE, PICTURE), self._view.devicePixelRatioF())
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            strokes.draw_region(painter, loops, translucent(theme().accent, 0.2))
            for loop in loops:
                strokes.draw_lines(painter, loop[sides(list(range(len(loop))))], strokes.pen(theme().accent, 1))
        return untinted(pixmap)
