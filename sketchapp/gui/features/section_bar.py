"""The bar that says where the section view cuts the part."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSlider

from sketchapp.gui.features.rebuild_controller import RebuildController
from sketchapp.gui.sketch.stage import BAR_HEIGHT, Stage
from sketchapp.gui.widgets import button_bar, chooser, float_over

AXES = {"Across": 0, "Along": 1, "Level": 2}
STEPS = 200


class SectionBar:
    """It takes away the side that is nearer the eye."""

    def __init__(self, stage: Stage, rebuilder: RebuildController, action: QAction) -> None:
        self._view, self._rebuilder, self._action = stage.view, rebuilder, action
        self.axis, self.slider = chooser("Section plane", AXES), QSlider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName("Section depth")
        self.slider.setRange(1, STEPS - 1)
        self.slider.setFixedWidth(160)
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.axis.setMinimumWidth(84)
        self._bar = button_bar([self.axis, self.slider])
        float_over(stage, self._bar, Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignRight, clear=BAR_HEIGHT)
        self._bar.hide()
        self.axis.activated.connect(self._cut)
        self.slider.valueChanged.connect(self._cut)
        rebuilder.changed.connect(self._follow)

    def toggle(self) -> None:
        if self._action.isChecked():
            self.axis.setCurrentIndex(int(np.abs(self._towards_eye()[:2]).argmax()))
            self.slider.setValue(STEPS // 2)
        self._cut()

    def _cut(self) -> None:
        axis = self.axis.currentIndex()
        section = axis, 1 if self._towards_eye()[axis] >= 0 else -1, self.slider.value() / STEPS
        self._rebuilder.show(self._rebuilder.showing._replace(section=section if self._action.isChecked() else None))
        self._follow()

    def _follow(self) -> None:
        is_cut = self._rebuilder.showing.section is not None
        self._action.setChecked(is_cut)
        self._bar.setVisible(is_cut and self._rebuilder.part is not None)

    def _towards_eye(self) -> np.ndarray:
        right, up, front = self._view.level @ self._view.destination.rotation[2]
        return np.array([right, -front, up])
