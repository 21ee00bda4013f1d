"""A small form that opens over the 3D view, beside whatever was clicked."""

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QHBoxLayout, QLayout, QLineEdit, QPushButton, QVBoxLayout, QWidget

from sketchapp.gui.features.drafts import LETTERS, Question
from sketchapp.gui.widgets import MARGIN, capitalised, label, set_role

WIDTH = 200  # of its contents
CLEARANCE = 70  # pixels from the click, so that what is being changed stays in sight


class Form(QFrame):
    accepted = Signal()
    removed = Signal()
    cancelled = Signal()
    changed = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        set_role(self, "floating")
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self.fields: dict[str, QLineEdit] = {}
        self._title, self.problem = label("", "heading"), label("", "danger", wrap=True)
        self.problem.setFixedWidth(WIDTH)
        self._title.setFixedWidth(WIDTH)
        self._rows = [(label("", "muted"), QLineEdit(), label("", "muted")) for _ in range(2 + len(LETTERS))]
        self.remove, self.apply = QPushButton("Remove"), QPushButton("Apply")
        self._near = QPoint()
        self._lay_out()
        self.remove.clicked.connect(self.removed)
        self.apply.clicked.connect(self.accepted)
        self.hide()

    @property
    def answers(self) -> dict[str, str]:
        return {name: field.text() for name, field in self.fields.items()}

    def ask(self, title: str, questions: list[Question], near: QPoint, *, removable: bool) -> None:
        self._title.setText(title)
        self.fields, self._near = {}, near
        for row, widgets in enumerate(self._rows):
            for widget in widgets:
                widget.setVisible(row < len(questions))
        for (name, field, suffix), question in zip(self._rows, questions, strict=False):
            name.setText(question.label)
            suffix.setText(question.suffix)
            field.setAccessibleName(question.label)
            field.setText(question.text)
            field.setPlaceholderText(question.placeholder)
            self.fields[question.label] = field
        self.remove.setVisible(removable)
        self.apply.setVisible(bool(questions))
        self.show()
        self.raise_()
        self.refuse("")
        self.focus_on(next(iter(self.fields), ""))

    def focus_on(self, name: str) -> None:
        if field := self.fields.get(name):
            field.setFocus()
            field.selectAll()
        else:
            self.remove.setFocus()

    def refuse(self, message: str) -> None:
        self.problem.setText(capitalised(message))
        self.problem.setVisible(bool(message))
        self.problem.setFixedHeight(self.problem.heightForWidth(WIDTH) if message else 0)
        self.apply.setEnabled(True)
        self._place()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.cancelled.emit()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            (self.remove if self.remove.hasFocus() else self.apply).click()
        else:
            super().keyPressEvent(event)

    def _place(self) -> None:
        """Below the click if there is room, and otherwise above it."""
        self.adjustSize()
        room, near = self.parentWidget().rect(), self._near  # type: ignore[union-attr]
        below = near.y() + CLEARANCE + self.height() + MARGIN < room.height()
        y = near.y() + CLEARANCE if below else near.y() - CLEARANCE - self.height()
        x = min(near.x() - self.width() // 2, room.width() - self.width() - MARGIN)
        self.move(max(x, MARGIN), max(y, MARGIN))

    def _lay_out(self) -> None:
        column, grid, buttons = QVBoxLayout(self), QGridLayout(), QHBoxLayout()
        column.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        column.setContentsMargins(12, 10, 12, 12)
        column.addWidget(self._title)
        column.addLayout(grid)
        column.addWidget(self.problem)
        column.addLayout(buttons)
        for row, widgets in enumerate(self._rows):
            set_role(widgets[1], "search")
            widgets[1].setFixedWidth(96)
            widgets[1].textEdited.connect(self.changed)
            for place, widget in enumerate(widgets):
                grid.addWidget(widget, row, place)
        grid.setColumnStretch(0, 1)
        buttons.addWidget(self.remove)
        buttons.addStretch()
        buttons.addWidget(self.apply)
        set_role(self.apply, "primary")
