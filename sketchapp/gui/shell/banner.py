"""A message across the top of the window, which interrupts nothing."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton

from sketchapp.gui.icons import icon
from sketchapp.gui.widgets import IconLabel, ProgressBar, label, set_role, tool_button


class Banner(QFrame):
    def __init__(self) -> None:
        super().__init__()
        set_role(self, "banner")
        self.message = label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.buttons: list[QPushButton] = []
        self._sign = IconLabel(icon("ph.info-fill", "accent"))
        self.progress = ProgressBar()
        self.progress.setRange(0, 0)  # it moves to and fro, since the end is not known
        self.progress.setFixedWidth(160)
        dismiss = QAction(icon("ph.x"), "Dismiss", self)
        dismiss.triggered.connect(self.hide)
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(14, 5, 8, 5)
        self._row.addWidget(self._sign)
        self._row.addWidget(self.message, 1)
        self._row.addWidget(self.progress)
        self._row.addWidget(tool_button(dismiss))
        self.hide()

    def tell(self, text: str, choices: Mapping[str, Callable[[], object]] | None = None) -> None:
        """Each choice is a button, which also dismisses the message."""
        self._sign.set_icon(icon("ph.info-fill", "accent"))
        self.message.setText(text)
        self.progress.hide()
        while self.buttons:
            self.buttons[-1].hide()
            self.buttons.pop().deleteLater()
        for name, act in (choices or {}).items():
            button = QPushButton(name)
            button.clicked.connect(partial(self._choose, act))
            self._row.insertWidget(self._row.count() - 1, button)
            self.buttons.append(button)
        self.show()

    def show_work(self, text: str, cancel: Callable[[], object]) -> None:
        self.tell(text, {"Cancel": cancel})
        self.progress.show()

    def refuse(self, what_failed: str, error: Exception) -> None:
        """Say why, as in `refuse("Could not save", error)`."""
        cause = f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and error.filename else error
        self.tell(f"{what_failed}. {cause}")
        self._sign.set_icon(icon("ph.warning-circle-fill", "danger"))

    def withdraw(self, opening: str) -> None:
        """Hide a message that is no longer true, unless another has taken its place."""
        if self.message.text().startswith(opening):
            self.hide()

    def _choose(self, act: Callable[[], object], _checked: bool = False) -> None:
        self.hide()
        act()
