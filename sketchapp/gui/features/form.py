"""The form for one item. It has its own place in the side panel, so it never covers what is to be clicked next."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QComboBox, QFrame, QGridLayout, QHBoxLayout, QLineEdit, QPushButton, QVBoxLayout

from sketchapp.gui.features.questions import Question
from sketchapp.gui.widgets import capitalised, chooser, label, set_role

MOST_QUESTIONS = 7


class Form(QFrame):
    accepted = Signal()
    removed = Signal()
    cancelled = Signal()
    changed = Signal()
    chosen = Signal()  # one of the choices has changed
    opened = Signal()

    def __init__(self) -> None:
        super().__init__()
        set_role(self, "floating")
        self.fields: dict[str, QLineEdit | QComboBox] = {}
        self.title, self.problem = label("", "heading", wrap=True), label("", "danger", wrap=True)
        self._rows = [
            (label("", "muted"), QLineEdit(), chooser("", {}), label("", "muted")) for _ in range(MOST_QUESTIONS)
        ]
        self.remove, self.apply = QPushButton("Remove"), QPushButton("Apply")
        self._lay_out()
        self.remove.clicked.connect(self.removed)
        self.apply.clicked.connect(self.accepted)
        self.hide()

    @property
    def answers(self) -> dict[str, str]:
        fields = self.fields.items()
        return {name: field.text() if isinstance(field, QLineEdit) else field.currentText() for name, field in fields}

    def ask(self, title: str, questions: list[Question], *, removable: bool) -> None:
        self.title.setText(title)
        self.fields = {}
        for widget in (widget for row in self._rows[len(questions) :] for widget in row):
            widget.hide()
        for (name, line, box, suffix), question in zip(self._rows, questions, strict=False):
            name.setText(question.label)
            suffix.setText(question.suffix)
            line.setText(question.text)
            line.setPlaceholderText(question.placeholder)
            box.clear()
            box.addItems(question.choices)
            box.setCurrentText(question.text)
            field = self.fields[question.label] = box if question.choices else line
            field.setAccessibleName(question.label)
            for widget in (name, line, box, suffix):
                widget.setVisible(widget in (name, field) or (widget is suffix and field is line))
        self.remove.setVisible(removable)
        self.refuse("")
        self.show()
        self.opened.emit()

    def focus_on(self, name: str | None = None) -> QLineEdit | None:
        """Focuses a field and returns it: by default, the first that is typed in."""
        lines = {label: field for label, field in self.fields.items() if isinstance(field, QLineEdit)}
        field = lines.get(name or next(iter(lines), ""))
        (field or self.apply).setFocus()
        if field:
            field.selectAll()
        return field

    def begin_typing(self, text: str) -> None:
        if field := self.focus_on():
            field.insert(text)

    def refuse(self, message: str) -> None:
        self.problem.setText(capitalised(message))
        self.problem.setVisible(bool(message))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.cancelled.emit()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            (self.remove if self.remove.hasFocus() else self.apply).click()
        else:
            super().keyPressEvent(event)

    def _lay_out(self) -> None:
        column, grid, buttons = QVBoxLayout(self), QGridLayout(), QHBoxLayout()
        column.setContentsMargins(10, 10, 10, 10)
        column.addWidget(self.title)
        column.addLayout(grid)
        column.addWidget(self.problem)
        column.addLayout(buttons)
        grid.setVerticalSpacing(4)
        for row, (name, line, box, suffix) in enumerate(self._rows):
            set_role(line, "search")
            line.setMinimumWidth(56)
            line.textEdited.connect(self.changed)
            box.activated.connect(self.chosen)
            grid.addWidget(name, row, 0)
            grid.addWidget(line, row, 1)
            grid.addWidget(box, row, 1, 1, 2)
            grid.addWidget(suffix, row, 2)
        buttons.addWidget(self.remove)
        buttons.addStretch()
        buttons.addWidget(self.apply)
        set_role(self.apply, "primary")
