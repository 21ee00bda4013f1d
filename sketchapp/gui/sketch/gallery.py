"""The examples, as a wall of thumbnails."""

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPainter
from PySide6.QtWidgets import QDialog, QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from sketchapp.geometry.drawing import Drawing
from sketchapp.gui.canvas import strokes
from sketchapp.gui.canvas.viewport import Viewport
from sketchapp.gui.pixels import blank, untinted
from sketchapp.gui.sketch.examples import examples
from sketchapp.gui.theme import theme
from sketchapp.gui.widgets import label, set_role

THUMBNAIL = QSize(164, 128)
CELL = THUMBNAIL + QSize(18, 44)
COLUMNS, ROWS = 5, 4


class Gallery(QDialog):
    chosen = Signal(object)  # an Example

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Examples")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._examples = examples()
        self.wall = QListWidget()
        set_role(self.wall, "plain")
        self.wall.setViewMode(QListWidget.ViewMode.IconMode)
        self.wall.setMovement(QListWidget.Movement.Static)
        self.wall.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.wall.setIconSize(THUMBNAIL)
        self.wall.setGridSize(CELL)
        self.wall.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        for example in self._examples:
            item = QListWidgetItem(_thumbnail(example.document.drawing(), self.devicePixelRatioF()), example.title)
            item.setSizeHint(CELL - QSize(4, 6))
            self.wall.addItem(item)
        self.wall.itemClicked.connect(self._choose)
        self.wall.itemActivated.connect(self._choose)
        column = QVBoxLayout(self)
        column.setContentsMargins(22, 20, 8, 12)
        for heading in (label("Examples", "title"), label("Open one, then add to it or give it sizes.", "muted")):
            heading.setIndent(8)
            column.addWidget(heading)
        column.addSpacing(8)
        column.addWidget(self.wall)
        self.resize(QSize(COLUMNS * CELL.width() + 50, ROWS * CELL.height() + 112).boundedTo(parent.window().size()))

    def _choose(self, item: QListWidgetItem) -> None:
        if self.isVisible():  # where a click also activates, both signals arrive
            example = self._examples[self.wall.row(item)]
            self.hide()
            self.chosen.emit(example)
            self.accept()


def _thumbnail(drawing: Drawing, ratio: float) -> QIcon:
    size = np.array([THUMBNAIL.width(), THUMBNAIL.height()])
    pixmap, viewport = (
        blank(THUMBNAIL, ratio),
        Viewport((THUMBNAIL.width(), THUMBNAIL.height())).fitted(drawing.extent, margin=14),
    )
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(strokes.pen(theme().border, 1))
        painter.setBrush(QColor(theme().paper))
        painter.drawRoundedRect(QRectF(0.5, 0.5, *(size - 1)), 8, 8)
        strokes.draw_ink(painter, viewport.to_pixels(drawing.vertices[drawing.edges]), drawing.hidden, 1.3)
        strokes.draw_inked_arcs(painter, viewport.on_screen(drawing.arcs), 1.3)
    return untinted(pixmap)
