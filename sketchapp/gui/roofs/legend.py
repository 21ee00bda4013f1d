"""What the lines and dots of the 3D view mean."""

from typing import NamedTuple

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from sketchapp.gui.theme import theme

LINE_HEIGHT = 19


class Key(NamedTuple):
    text: str
    colour: str
    unmatched: bool = False
    thin: bool = False


class Legend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.keys: list[Key] = []
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def show_keys(self, keys: list[Key]) -> None:
        self.keys = keys
        width = max((self.fontMetrics().horizontalAdvance(key.text) for key in keys), default=0)
        self.setFixedSize(width + 44, LINE_HEIGHT * len(keys))
        self.update()

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for number, key in enumerate(self.keys):
                y, colour = (number + 0.5) * LINE_HEIGHT, QColor(key.colour)
                style = Qt.PenStyle.DotLine if key.unmatched else Qt.PenStyle.SolidLine
                painter.setPen(QPen(colour, 1.2 if key.thin else 2.2, style))
                painter.drawLine(QPointF(4, y), QPointF(32, y))
                if not key.thin:
                    radius = 5 if key.unmatched else 3
                    painter.setPen(QPen(colour, 2))
                    painter.setBrush(QColor(theme().backdrop) if key.unmatched else colour)
                    painter.drawEllipse(QPointF(7, y), radius, radius)
                painter.setPen(QColor(theme().muted))
                painter.drawText(QPointF(40, y + self.fontMetrics().capHeight() / 2), key.text)
