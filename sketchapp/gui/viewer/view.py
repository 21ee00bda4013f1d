"""A 3D view of named layers, with orbit, pan and zoom. It knows nothing of what they depict."""

from dataclasses import replace
from functools import cache

import numpy as np
from PySide6.QtCore import QEasingCurve, QEvent, QPointF, Qt, QVariantAnimation, Signal
from PySide6.QtGui import QGuiApplication, QMouseEvent, QOpenGLContext, QWheelEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from sketchapp.geometry.arrays import Floats
from sketchapp.gui.pixels import pixel_of
from sketchapp.gui.theme import themes
from sketchapp.gui.viewer.layers import Layer
from sketchapp.gui.viewer.orbit import Orbit, Standpoint
from sketchapp.gui.viewer.surface import GLSurface
from sketchapp.gui.widgets import label

Z_UP = np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])
DEGREES_PER_PIXEL = 0.45
ZOOM_PER_NOTCH = 1.18
ELBOW_ROOM = 1.25  # the view's reach, over the radius of what it frames


@cache
def opengl_problem() -> str | None:
    """Why this system cannot show 3D, if it cannot."""
    context = QOpenGLContext()
    if QGuiApplication.platformName() in {"offscreen", "minimal"} or not context.create():
        return "this display offers no OpenGL"
    if context.isOpenGLES() or (context.format().majorVersion(), context.format().minorVersion()) < (2, 1):
        return "the graphics driver does not offer desktop OpenGL 2.1"
    return None


class View3D(QWidget):
    orbit_changed = Signal(object)
    steered = Signal()  # the user moved the camera
    pointed = Signal(object)  # the pointer's pixel as an array, or None once it has left

    def __init__(self) -> None:
        super().__init__()
        self.orbit = Orbit().from_standpoint(Z_UP, Standpoint.ISOMETRIC)
        self.layers: dict[str, Layer] = {}
        self._centre, self._radius = np.zeros(3), 1.0
        self._grip: QPointF | None = None
        self._flight = (self.orbit, self.orbit)
        self._animation = QVariantAnimation(self)
        self._animation.setStartValue(0.0)
        self._animation.setEndValue(1.0)
        self._animation.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self._animation.valueChanged.connect(self._fly)
        self.surface = self._make_surface()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.surface)
        self.setMouseTracking(True)
        self.setMinimumSize(160, 160)
        themes.changed.connect(self.restyle)

    @property
    def level(self) -> Floats:
        """The scene's right, up and front as rows, which orbiting and the standard views go by."""
        return Z_UP

    def set_layer(self, name: str, layer: Layer | None) -> None:
        if layer is None:
            self.layers.pop(name, None)
        else:
            self.layers[name] = layer
        self.surface.update()

    def restyle(self) -> None:
        """The theme has changed. Subclasses set their layers again."""
        self.surface.update()

    def set_bounds(self, points: Floats) -> None:
        """Say what `fit` should frame. Anything far outside it is clipped."""
        if len(points):
            self._centre = (points.min(axis=0) + points.max(axis=0)) / 2
            self._radius = float(np.linalg.norm(points - self._centre, axis=1).max()) or 1.0

    def project(self, points: Floats) -> tuple[Floats, Floats]:
        """Each point's pixel and nearness. Points behind the eye are put far off the screen."""
        clip = np.c_[points, np.ones(len(points))] @ np.matmul(*self._matrices()).T
        device = clip[:, :3] / np.maximum(clip[:, 3:], 1e-9)
        return (device[:, :2] * [1, -1] + 1) * [self.width() / 2, self.height() / 2], -device[:, 2]

    # The camera

    @property
    def destination(self) -> Orbit:
        """Where the camera will be once it has stopped."""
        return self._flight[1] if self._animation.state() == QVariantAnimation.State.Running else self.orbit

    def set_orbit(self, orbit: Orbit) -> None:
        if orbit is not self.orbit:
            self._animation.stop()
            self._move(orbit)

    def fly_to(self, orbit: Orbit, milliseconds: int = 350) -> None:
        if np.allclose(orbit.matrix(1, 1, 1), self.destination.matrix(1, 1, 1), rtol=0, atol=1e-9):
            return
        self._animation.stop()
        self._flight = (self.orbit, orbit)
        self._animation.setDuration(milliseconds)
        self._animation.start()

    def framed(self, orbit: Orbit) -> Orbit:
        return replace(orbit, target=self._centre, reach=self._radius * ELBOW_ROOM)

    def fit(self) -> None:
        self.fly_to(self.framed(self.destination))

    def look_from(self, standpoint: Standpoint) -> None:
        self.fly_to(self.framed(self.orbit.from_standpoint(self.level, standpoint)))
        self.steered.emit()

    def set_perspective(self, perspective: bool) -> None:
        self._flight = (self._flight[0], replace(self._flight[1], perspective=perspective))
        self._move(replace(self.orbit, perspective=perspective))

    def _fly(self, fraction: float) -> None:
        if self._animation.state() == QVariantAnimation.State.Running:
            start, end = self._flight
            self._move(end if fraction == 1 else start.towards(end, fraction))

    def _move(self, orbit: Orbit) -> None:
        self.orbit = orbit
        self.surface.update()
        self.orbit_changed.emit(orbit)

    def _steer(self, orbit: Orbit) -> None:
        self.set_orbit(orbit)
        self.steered.emit()

    def _matrices(self) -> tuple[Floats, Floats]:
        depth = float(np.linalg.norm(self._centre - self.orbit.target)) + 4 * self._radius
        return self.orbit.projection(self.width(), self.height(), depth), self.orbit.view

    def _in_reaches(self, pixels: QPointF) -> Floats:
        return np.array([pixels.x(), -pixels.y()]) * 2 / min(self.width(), self.height())

    def _make_surface(self) -> QWidget:
        if problem := opengl_problem():
            advice = "Drawing, solving and saving still work."
            notice = label(f"The 3D view is off, because {problem}.\n{advice}", "muted", wrap=True)
            notice.setAlignment(Qt.AlignmentFlag.AlignCenter)
            notice.setMargin(24)
            return notice
        return GLSurface(self.layers, self._matrices)

    # The pointer

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is None or not event.buttons():
            self.pointed.emit(pixel_of(event))
            return
        moved, self._grip = event.position() - self._grip, event.position()
        if event.buttons() == Qt.MouseButton.LeftButton and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            moved *= DEGREES_PER_PIXEL
            self._steer(self.orbit.turned(self.level[1], -moved.x(), moved.y()))
        else:
            self._steer(self.orbit.panned(self._in_reaches(moved)))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._grip = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.fit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        reach = self.orbit.reach / ZOOM_PER_NOTCH ** (event.angleDelta().y() / 120)
        factor = self.orbit.reach / min(max(reach, self._radius / 200), self._radius * 50)
        middle = QPointF(self.width() / 2, self.height() / 2)
        self._steer(self.orbit.zoomed(factor, self._in_reaches(event.position() - middle)))

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(None)
