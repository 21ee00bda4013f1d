"""The error of the solid on show, for a drawing that was projected from a known one."""

from collections.abc import Iterable

from PySide6.QtWidgets import QFrame, QHBoxLayout

from sketchapp.document.document import Document
from sketchapp.document.truth import truth_error
from sketchapp.gui.viewer.model import Model
from sketchapp.gui.widgets import label, set_role


class TruthBadge(QFrame):
    def __init__(self) -> None:
        super().__init__()
        set_role(self, "floating")
        self.setToolTip("How far the average corner is from its true depth, as a share of the solid's diagonal")
        self.figure = label("", "heading")
        row = QHBoxLayout(self)
        row.setContentsMargins(12, 10, 12, 10)
        row.addWidget(label("Error", "muted"))
        row.addWidget(self.figure)

    def show_errors(self, document: Document, models: Iterable[Model | None]) -> None:
        errors = [truth_error(document, model.solid) for model in models if model and document.truth]
        self.figure.setText("  |  ".join(f"{error:.2%}" for error in errors if error is not None))
        self.setVisible(bool(self.figure.text()))
