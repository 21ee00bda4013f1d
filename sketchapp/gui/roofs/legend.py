"""What the lines and dots of the 3D view mean, in a strip of its own under it."""

from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QWidget

from sketchapp.gui.theme import theme

LINE_HEIGHT, SAMPLE_WIDTH, GAP = 19, 28, 12


class Key(NamedTuple):
    text: str
    colour: str
    unmatched: bool = False
    thin: bool = False


class Legend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.keys: list[Key] = []
        self._fit()

    def show_keys(self, keys: list[Key]) -> None:
        if keys != self.keys:
            self.keys = keys
            self._fit()
            self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme().backdrop))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for key, x, line in self._places():
                y, colour = (line + 0.5) * LINE_HEIGHT + 4, QColor(key.colour)
                style = Qt.PenStyle.DotLine if key.unmatched else Qt.PenStyle.SolidLine
                painter.setPen(QPen(colour, 1.2 if key.thin else 2.2, style))
                painter.drawLine(QPointF(x + 2, y), QPointF(x + SAMPLE_WIDTH - 6, y))
                if not key.thin:
                    radius = 3.8 if key.unmatched else 2.6
                    painter.setPen(QPen(colour, 1.6))
                    painter.setBrush(QColor(theme().backdrop) if key.unmatched else colour)
                    painter.drawEllipse(QPointF(x + 4, y), radius, radius)
                painter.setPen(QColor(theme().muted))
                painter.drawText(QPointF(x + SAMPLE_WIDTH, y + self.fontMetrics().capHeight() / 2), key.text)

    def _places(self) -> Iterator[tuple[Key, int, int]]:
        """Yields each key's left edge and line, wrapped as words are."""
        x, line = GAP, 0
        for key in self.keys:
            width = SAMPLE_WIDTH + self.fontMetrics().horizontalAdvance(key.text)
            if x > GAP and x + width > self.width():
                x, line = GAP, line + 1
            yield key, x, line
            x += width + GAP

    def _fit(self) -> None:
        self.setFixedHeight(LINE_HEIGHT * (1 + max((line for _, _, line in self._places()), default=0)) + 8)
