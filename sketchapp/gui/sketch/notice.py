"""What an empty pane says."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QVBoxLayout, QWidget

from sketchapp.gui.icons import icon
from sketchapp.gui.widgets import IconLabel, label


class Notice(QWidget):
    """A picture and a few words, which the pointer passes through."""

    def __init__(self, picture: str, title: str, text: str) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.title, self.text = label(title, "title"), label(text, "muted")
        self.text.setAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
        self.text.setMinimumHeight(3 * self.text.fontMetrics().lineSpacing())
        column = QVBoxLayout(self)
        column.setSpacing(10)
        for widget in (IconLabel(icon(picture, "faint"), 120), self.title, self.text):
            column.addWidget(widget, alignment=Qt.AlignmentFlag.AlignHCenter)
