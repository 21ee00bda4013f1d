"""Names the camera that the drawing was read with, and lets the user choose another, or an oblique one's depth."""

import math

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QSlider, QVBoxLayout, QWidget

from sketchapp.document import hinting
from sketchapp.geometry.camera import Camera, Projection
from sketchapp.geometry.facts import CAMERAS
from sketchapp.gui.icons import icon
from sketchapp.gui.session import Session
from sketchapp.gui.widgets import chooser, label, tool_button

STEPS = 20  # of the slider, to a depth scale of 1
SCALES = (0.2, 1.5)


class CameraControl(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.camera = chooser("Camera", {camera.capitalize(): camera for camera in CAMERAS})
        self.camera.setToolTip("How the drawing was projected. Choose one to overrule what was found")
        self._heading, self._figure = label("", "muted"), label("", "muted")
        self.scale = QSlider(Qt.Orientation.Horizontal)
        self.scale.setPageStep(2)
        self.scale.setRange(*(round(STEPS * scale) for scale in SCALES))
        self.scale.setAccessibleName("Depth scale")
        self.scale.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.reset = QAction(icon("ph.arrow-counter-clockwise"), "Guess the depth scale again", self)
        self._depth = QWidget()
        self._depth.setToolTip("Receding lines are drawn at this share of their length: 0.5 is cabinet, 1 cavalier")
        self._lay_out()
        self.camera.activated.connect(self._choose)
        self.scale.valueChanged.connect(self._rescale)
        self.scale.sliderReleased.connect(self._rescale)
        self.reset.triggered.connect(self._guess_scale)
        session.model_changed.connect(self._refresh)
        self._refresh()

    def _lay_out(self) -> None:
        depth, row, column = QVBoxLayout(self._depth), QHBoxLayout(), QVBoxLayout(self)
        for layout in (depth, column):
            layout.setContentsMargins(0, 6, 0, 0)
            layout.setSpacing(3)
        row.addWidget(self.scale, 1)
        row.addWidget(tool_button(self.reset))
        depth.addWidget(self._figure)
        depth.addLayout(row)
        for widget in (self._heading, self.camera, self._depth):
            column.addWidget(widget)

    def _choose(self) -> None:
        self._session.commit(hinting.with_camera(self._session.document, self.camera.currentData()), "Set Camera")

    def _rescale(self) -> None:
        document = hinting.with_depth_scale(self._session.document, self.scale.value() / STEPS)
        if self.scale.isSliderDown():
            self._session.preview(document)
        else:
            self._session.commit(document, "Set Depth Scale")

    def _guess_scale(self) -> None:
        self._session.commit(hinting.with_depth_scale(self._session.document, None), "Reset Depth Scale")

    def _refresh(self) -> None:
        model, hints = self._session.model, self._session.shown.hints
        self.setEnabled(model is None or model.exactly_read)
        camera = model.solid.camera if model else Camera()
        found = model is not None and model.solid.status.solved and hints.camera in ("auto", camera.projection)
        for index, choice in enumerate(CAMERAS):
            plain = "Automatic" if choice == "auto" else choice.capitalize()
            named = found and choice == hints.camera
            self.camera.setItemText(index, f"{_name(camera)}{' (auto)' * (choice == 'auto')}" if named else plain)
        self.camera.setCurrentIndex(CAMERAS.index(hints.camera))
        self._heading.setText("Camera" if hints.camera == "auto" else "Camera, as you set it")
        self._depth.setVisible(self.scale.isSliderDown() or (found and camera.projection == Projection.OBLIQUE))
        scale = hints.depth_scale or math.hypot(*camera.shear)
        self._figure.setText(f"Depth scale {scale:.2f}{'' if hints.depth_scale else ', guessed'}")
        self.reset.setEnabled(hints.depth_scale is not None)
        if not self.scale.isSliderDown():
            with QSignalBlocker(self.scale):
                self.scale.setValue(round(STEPS * scale))


def _name(camera: Camera) -> str:
    """Returns the camera's name. After a Necker flip, far things are drawn larger."""
    return "Reverse perspective" if camera.convergence < 0 else camera.name.capitalize()
