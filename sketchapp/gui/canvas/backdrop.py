"""What lies under the drawing: a picture and a guide."""

from functools import partial

import numpy as np
from PySide6.QtCore import QBuffer, QByteArray, QObject, QPointF, QRectF, Signal
from PySide6.QtGui import QImage, QImageReader, QPainter

from sketchapp.document.underlay import MAX_SIDE, Underlay
from sketchapp.gui.canvas import strokes
from sketchapp.gui.canvas.guides import Guide, Perspective
from sketchapp.gui.canvas.viewport import Viewport
from sketchapp.gui.io_thread import IoThread
from sketchapp.gui.session import Session
from sketchapp.gui.theme import theme, translucent

PICTURE_OPACITY = 0.4


class UnderlayImage(QObject):
    """The document's picture, which is decoded in the background."""

    decoded = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._io_thread = session, IoThread(self)
        self._underlay: Underlay | None = None
        self._image = QImage()
        session.edited.connect(self._follow)

    def draw(self, painter: QPainter, viewport: Viewport) -> None:
        if self._underlay:
            left, bottom, right, top = self._underlay.box
            first, last = viewport.to_pixels(np.array([(left, top), (right, bottom)])).tolist()
            painter.save()
            painter.setOpacity(PICTURE_OPACITY)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(QRectF(QPointF(*first), QPointF(*last)), self._image)
            painter.restore()

    def _follow(self) -> None:
        if (underlay := self._session.document.underlay) != self._underlay:
            self._underlay, self._image = underlay, QImage()
            if underlay:
                self._io_thread.run(partial(_image, underlay.picture), partial(self._take, underlay))

    def _take(self, underlay: Underlay, image: QImage) -> None:
        if underlay == self._underlay:
            self._image = image
            self.decoded.emit()


def draw_guide(painter: QPainter, viewport: Viewport, guide: Guide) -> None:
    hairline = 1 / painter.device().devicePixelRatioF()
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    style = strokes.pen(translucent(theme().faint, 0.4), hairline)
    strokes.draw_lines(painter, viewport.to_pixels(guide.lines(viewport)), style)
    if isinstance(guide, Perspective):
        points = viewport.to_pixels(np.array(guide.vanishing))
        horizon = np.array([[(0, points[0, 1]), (viewport.size[0], points[0, 1])]])
        strokes.draw_lines(painter, horizon, strokes.pen(translucent(theme().accent, 0.5), hairline))
        strokes.draw_dots(painter, points, 12, theme().paper, theme().accent)
    painter.restore()


def _image(picture: bytes) -> QImage:
    """Returns the picture, or an empty one if the bytes, which may come from anyone's file, are not a picture of the
    size that we store.
    """
    buffer = QBuffer()
    buffer.setData(QByteArray(picture))
    reader = QImageReader(buffer, b"png" if picture.startswith(b"\x89PNG") else b"jpeg")
    reader.setAutoDetectImageFormat(False)
    return reader.read() if max(reader.size().width(), reader.size().height()) <= MAX_SIDE else QImage()
