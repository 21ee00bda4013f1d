"""A method's parameters as a form, built from their descriptions."""

from dataclasses import Field, fields
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QGridLayout, QSpinBox, QWidget

from sketchapp.gui.widgets import chooser, label
from sketchapp.roofs.predictors.methods import Method

_WORDS = {"predicted": "predicted count", "true": "true count (oracle)"}


class MethodForm(QWidget):
    changed = Signal()

    def __init__(self, kind: type[Method]) -> None:
        super().__init__()
        self._kind = kind
        self.switches: dict[str, QCheckBox] = {}
        self.words: dict[str, QComboBox] = {}  # a word overrides the number of the same name
        self.numbers: dict[str, QSpinBox | QDoubleSpinBox] = {}
        self._for_views: list[QWidget] = []
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(3)
        grid.setColumnStretch(0, 1)
        grid.setColumnStretch(1, 1)
        for parameter in fields(kind):
            row, title = grid.rowCount(), label(parameter.metadata["title"], "muted")
            title.setToolTip(parameter.metadata["about"])
            grid.addWidget(title, row, 0)
            editors = self._editors(parameter)
            self._for_views += [title, *editors] if parameter.name in kind.for_views else []
            for offset, editor in enumerate(editors):
                editor.setAccessibleName(parameter.metadata["title"])
                editor.setToolTip(parameter.metadata["about"])
                grid.addWidget(editor, row + offset, 1)
        self.changed.connect(self._enable_numbers)
        self.reset()

    @property
    def method(self) -> Method:
        values: dict[str, Any] = {name: box.value() for name, box in self.numbers.items()}
        values |= {name: box.currentData() for name, box in self.words.items() if box.currentData()}
        return self._kind(**values, **{name: box.isChecked() for name, box in self.switches.items()})

    def suit(self, *, has_views: bool) -> None:
        """Hides the parameters that do nothing for a bare scan."""
        for widget in self._for_views:
            widget.setVisible(has_views)

    def reset(self) -> None:
        defaults = vars(self._kind())
        for name, switch in self.switches.items():
            switch.setChecked(defaults[name])
        for name, words in self.words.items():
            words.setCurrentIndex(max(words.findData(defaults[name]), 0))
        for name, number in self.numbers.items():
            number.setValue(defaults[name])

    def _enable_numbers(self) -> None:
        for name in self.numbers.keys() & self.words.keys():
            self.numbers[name].setEnabled(not self.words[name].currentData())

    def _editors(self, parameter: Field) -> list[QWidget]:
        name, limits, words = parameter.name, parameter.metadata["within"], parameter.metadata["of"]
        editors: list[QWidget] = []
        if isinstance(parameter.default, bool):
            switch = self.switches[name] = QCheckBox()
            switch.toggled.connect(self.changed)
            return [switch]
        if words:
            choices: dict[str, object] = {"a number": None} if limits else {}
            box = self.words[name] = chooser(name, choices | {_WORDS.get(word, word): word for word in words})
            box.currentIndexChanged.connect(self.changed)
            editors.append(box)
        if limits:
            number = self.numbers[name] = QSpinBox() if isinstance(parameter.default, int) else QDoubleSpinBox()
            if isinstance(number, QDoubleSpinBox):
                number.setDecimals(2 if limits[1] <= 1 else 1)
                number.setSingleStep(0.05 if limits[1] <= 1 else 0.5 if limits[1] <= 30 else 5)
            number.setRange(*limits)
            number.setSuffix(f" {parameter.metadata['unit']}".rstrip())
            number.setKeyboardTracking(False)
            number.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            number.valueChanged.connect(self.changed)
            editors.append(number)
        return editors
