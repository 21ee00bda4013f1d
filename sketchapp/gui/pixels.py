"""Between arrays and Qt's points and pictures."""

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QBuffer, QSize, Qt
from PySide6.QtGui import QIcon, QImage, QPixmap, QSinglePointEvent

from sketchapp.geometry.arrays import Floats


def pixel_of(event: QSinglePointEvent) -> Floats:
    return np.array([event.position().x(), event.position().y()])


def fitted(points: Floats, room: ArrayLike) -> Floats:
    """Points of the page as pixels from the middle of a width and height, which they just fill."""
    low, high = points.min(axis=0), points.max(axis=0)
    return (points - (low + high) / 2) * [1, -1] * (room / np.maximum(high - low, 1e-9)).min()


def blank(size: QSize, ratio: float) -> QPixmap:
    """Transparent, with `ratio` of its own pixels to each of those that `size` counts."""
    pixmap = QPixmap(size * ratio)
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    return pixmap


def untinted(pixmap: QPixmap) -> QIcon:
    """Qt would tint it when its row is selected."""
    icon = QIcon(pixmap)
    icon.addPixmap(pixmap, QIcon.Mode.Selected)
    return icon


def image_of(pixels: np.ndarray) -> QImage:
    """Returns an image from (height, width, 3 or 4) bytes."""
    height, width, channels = pixels.shape
    layout = QImage.Format.Format_RGB888 if channels == 3 else QImage.Format.Format_RGBA8888
    return QImage(pixels.tobytes(), width, height, channels * width, layout).copy()


def png_of(image: QImage, *, quickly: bool = False) -> bytes:
    """A large picture takes a while, so this is not for the GUI thread."""
    buffer = QBuffer()
    image.save(buffer, "PNG", 80 if quickly else -1)  # type: ignore[call-overload]  # 80 is the lightest compression
    return bytes(buffer.data().data())
