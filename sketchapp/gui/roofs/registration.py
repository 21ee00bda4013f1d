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

    def _slide(self, stage: int) -> None:
        state = self._state
        state.focus(Metric.WED, state.lit if state.metric is Metric.WED else None, stage=stage)

    def _show(self) -> None:
        state = self._state
        stages = state.explanation.stages if state.explanation and not state.preview else ()
        stage = state.stage if state.metric is Metric.WED else 0
        with QSignalBlocker(self.slider):
            self.slider.setValue(stage)
        self.slider.setEnabled(bool(stages))
        self.value.setText(f"WED {stages[stage].total:.3f}" if stages else "")
