"""The slider that takes the prediction through WED's pre-registration."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QHBoxLayout, QSlider, QWidget

from sketchapp.gui.roofs.state import InspectorState, Metric
from sketchapp.gui.widgets import label
from sketchapp.roofs.explanation import STAGES


class Registration(QWidget):
    def __init__(self, state: InspectorState) -> None:
        super().__init__()
        self._state = state
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(STAGES)
        self.slider.setMinimumWidth(60)
        self.slider.setPageStep(STAGES // 4)
        self.slider.setAccessibleName("Pre-registration")
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.value = label()
        self.value.setMinimumWidth(self.fontMetrics().horizontalAdvance("WED 00.000"))
        self.setToolTip("Before matching, WED shifts and scales the prediction to the truth's mean and spread.")
        row = QHBoxLayout(self)
        row.setContentsMargins(12, 6, 8, 6)
        row.addWidget(label("As submitted", "muted"))
        row.addWidget(self.slider, 1)
        row.addWidget(label("Pre-registered", "muted"))
        row.addSpacing(8)
        row.addWidget(self.value)
        self.slider.valueChanged.connect(self._slide)
        state.changed.connect(self._show)
        self.hide()

    def _slide(self, stage: int) -> None:
        self._state.focus(Metric.WED, self._state.lit, stage=stage)

    def _show(self) -> None:
        state = self._state
        stages = state.explanation.stages if state.explanation and not state.preview else ()
        with QSignalBlocker(self.slider):
            self.slider.setValue(state.stage)
        self.setVisible(bool(stages) and state.metric is Metric.WED)
        self.value.setText(f"WED {stages[state.stage].total:.3f}" if stages else "")
