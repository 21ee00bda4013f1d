"""Drawings, painted to fit: one on its own, and a wall of objects to choose from."""

import numpy as np
from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from sketchapp.cad.visibility import from_above
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.hidden_lines import NO_STRETCHES, Stretches
from sketchapp.gui.canvas import strokes
from sketchapp.gui.lab.messages import Specimen
from sketchapp.gui.pixels import fitted
from sketchapp.gui.theme import theme
from sketchapp.gui.widgets import capitalised, plain_tip, set_role

USUAL_VIEW = from_above(28, 22)
CELL = QSize(116, 116)


def paint_drawing(
    painter: QPainter, rect: QRect, drawing: Drawing, width: float, stretches: Stretches = NO_STRETCHES
) -> None:
    pixels = fitted(drawing.vertices, [rect.width(), rect.height()]) + np.array([rect.center().x(), rect.center().y()])
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    strokes.draw_ink(
        painter, *stretches.split(pixels[drawing.edges], drawing.hidden, np.ones(len(drawing.edges), bool)), width
    )


class DrawingPreview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Drawing")
        self.setMinimumSize(160, 160)
        self._drawing: Drawing | None = None
        self._stretches = NO_STRETCHES

    def show_drawing(self, drawing: Drawing, stretches: Stretches = NO_STRETCHES) -> None:
        self._drawing, self._stretches = drawing, stretches
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme().paper))
            if self._drawing:
                margin = min(self.width(), self.height()) // 7
                room = self.rect().adjusted(margin, margin, -margin, -margin)
                paint_drawing(painter, room, self._drawing, 1.8, self._stretches)


class Wall(QListWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Objects")
        set_role(self, "plain")
        self.setViewMode(QListWidget.ViewMode.IconMode)
        self.setMovement(QListWidget.Movement.Static)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setUniformItemSizes(True)
        self.setGridSize(CELL)
        self.setMinimumWidth(CELL.width() + 16)
        self._cards = _Cards(self)
        self.setItemDelegate(self._cards)

    def show_exhibits(self, exhibits: list[Specimen]) -> None:
        self.clear()
        self._cards.exhibits = exhibits
        for exhibit in exhibits:
            item = QListWidgetItem(capitalised(exhibit.name), self)
            item.setToolTip(plain_tip(item.text()))

    def search(self, text: str) -> None:
        for row, exhibit in enumerate(self._cards.exhibits):
            self.setRowHidden(row, text.strip().casefold() not in exhibit.name.casefold())


class _Cards(QStyledItemDelegate):
    exhibits: list[Specimen] = []  # noqa: RUF012 - replaced, never changed

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return CELL - QSize(4, 4)

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        solid, rect, state = self.exhibits[index.row()].model.solid, option.rect, QStyle.StateFlag
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & (state.State_Selected | state.State_MouseOver):
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme().accent_soft if option.state & state.State_Selected else theme().hover))
            painter.drawRoundedRect(rect, 8, 8)
        drawing = Drawing(solid.vertices @ USUAL_VIEW[:2].T, solid.edges, np.zeros(len(solid.edges), bool))
        paint_drawing(painter, rect.adjusted(16, 10, -16, -30), drawing, 1)
        painter.setPen(QColor(theme().muted))
        name = option.fontMetrics.elidedText(index.data(), Qt.TextElideMode.ElideRight, rect.width() - 6)
        painter.drawText(rect.adjusted(0, 0, 0, -6), Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignHCenter, name)
        painter.restore()
