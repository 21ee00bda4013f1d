"""Icons that take their colour from the theme each time they are painted."""

from functools import cache
from importlib.resources import files

import qtawesome
from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QIconEngine, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from sketchapp.gui.theme import theme


@cache
def icon(name: str, role: str = "text") -> QIcon:
    """A qtawesome name such as "ph.play", or a file of `resources/icons`. `role` is a field of `Theme`."""
    return QIcon(_ThemedIcon(name, role))


class _ThemedIcon(QIconEngine):
    def __init__(self, name: str, role: str) -> None:
        super().__init__()
        self._name, self._role = name, role

    def clone(self) -> QIconEngine:
        return _ThemedIcon(self._name, self._role)

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        size = rect.size() * painter.device().devicePixelRatioF()
        painter.drawPixmap(rect, self.pixmap(size, mode, state))

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        role = "faint" if mode == QIcon.Mode.Disabled else "accent" if state == QIcon.State.On else self._role
        return QPixmap(_render(self._name, getattr(theme(), role), min(size.width(), size.height())))


@cache
def _render(name: str, colour: str, side: int) -> QPixmap:
    pixmap = QPixmap(side, side)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        if "." in name:
            qtawesome.icon(name, color=colour, scale_factor=1.1).paint(painter, pixmap.rect())
        else:
            source = files("sketchapp.resources").joinpath(f"icons/{name}.svg").read_bytes()
            QSvgRenderer(source.replace(b"currentColor", colour.encode())).render(painter, QRectF(pixmap.rect()))
    return pixmap
