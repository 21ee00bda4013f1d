"""Choosing what to export, with a picture of it. Where the handedness was a guess, both readings are offered."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from sketchapp.document.document import Document
from sketchapp.geometry.solid import Solid
from sketchapp.gui.features.results import Preview
from sketchapp.gui.jobs import Job, Worker
from sketchapp.gui.pixels import image_of
from sketchapp.gui.widgets import capitalised, label, set_role


class Choice(NamedTuple):
    group: str
    suffix: str
    about: str

    @property
    def key(self) -> str:
        return f"{self.group}{self.suffix}"


SOLID, SHEET, TIDIED, OTHER = "Solid", "Three-view sheet", "Tidied drawing", "Other"
USUAL = {
    "Print": Choice(SOLID, ".3mf", "For slicers. Millimetres, z up, with the bodies side by side."),
    "CAD": Choice(SOLID, ".step", "For CAD programs, with the true surfaces. Millimetres, z up."),
    "Sheet": Choice(SHEET, ".pdf", "Dimensioned, to scale on A4."),
}
MORE = [
    Choice(SOLID, ".stl", "For any slicer. Millimetres, z up."),
    Choice(SOLID, ".obj", "For modelling programs. Millimetres, y up."),
    Choice(SOLID, ".glb", "For the web and game engines. Metres, y up."),
    Choice(SOLID, ".ply", "For mesh programs. Millimetres, z up."),
    Choice(SHEET, ".svg", "Dimensioned, to scale on A4."),
    Choice(SHEET, ".dxf", "Dimensioned, at true size in millimetres."),
    *(Choice(TIDIED, suffix, "Your drawing made exact, hidden lines dashed.") for suffix in (".pdf", ".svg", ".dxf")),
    Choice(OTHER, ".png", "A shaded picture, 1600 × 1200."),
    Choice(OTHER, ".gif", "An animation: the drawing inflates, then turns once round."),
    Choice(OTHER, ".json", "Corners, edges and faces in the drawing's frame, without the features."),
]
PICTURE = QSize(560, 400)
GUESS = "With no dashed lines, the drawing fits both of these mirror images. Click the one that you mean."


class ExportDialog(QDialog):
    chosen = Signal(object, bool, int)  # the Choice, whether the mirror image is wanted, and how many files

    def __init__(
        self, parent: QWidget, worker: Worker, document: Document, solid: Solid, title: str, last: str
    ) -> None:
        """`last` is the key of the choice to start from."""
        super().__init__(parent)
        self.setWindowTitle("Export")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._subject, self._title = (document, solid), title
        self._part: Preview | None = None
        self._part_problem = ""
        self.formats, self.readings = QListWidget(), [QToolButton(), QToolButton()]
        self.picture, self.extent, self.about = label("", "muted", wrap=True), label("", "heading"), label("", "muted")
        self.guess = label(GUESS, "warning", wrap=True)
        self.apart, self.more = QCheckBox("A file for each body"), QListWidgetItem("More…")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel, self)
        self.export = buttons.addButton("Export…", QDialogButtonBox.ButtonRole.AcceptRole)
        self.export.setDefault(True)
        self._rows = self._list_choices()
        self._lay_out(buttons)
        self._part_job = Job(self, refused=self._refuse_part, worker=worker)
        self._page_job = Job(self, refused=self._refuse, worker=worker)
        self._part_job.finished.connect(self._take_part)
        self._page_job.finished.connect(self._show_picture)
        self.finished.connect(self._part_job.cancel)
        self.finished.connect(self._page_job.cancel)
        self.accepted.connect(lambda: self.chosen.emit(self.choice, self.mirror, self._files))
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.formats.currentRowChanged.connect(self._show_more)
        self.formats.currentRowChanged.connect(self._refresh)
        self.formats.itemSelectionChanged.connect(self._keep_choice_lit)
        self.formats.itemDoubleClicked.connect(self.export.click)
        self._part_job.start("sketchapp.gui.features.tasks:preview_part", document, solid, self._pixels)
        self.choose(last)

    @property
    def choice(self) -> Choice:
        return self._rows.get(self.formats.currentRow(), USUAL["Print"])

    @property
    def mirror(self) -> bool:
        return self.readings[1].isChecked()

    def choose(self, key: str) -> None:
        self.formats.setCurrentRow(next((row for row, each in self._rows.items() if each.key == key), min(self._rows)))

    @property
    def _files(self) -> int:
        return self._part.bodies if self._part and self.apart.isChecked() and self.choice.group == SOLID else 1

    def _show_more(self, row: int) -> None:
        first = self.formats.row(self.more)
        if row >= first and not self.more.isHidden():
            for each in range(first, self.formats.count()):
                self.formats.setRowHidden(each, each == first)
            self.formats.setCurrentRow(min(each for each in self._rows if each >= row))

    def _keep_choice_lit(self) -> None:
        """A click on More… ends on the heading that takes its place, which would leave no row selected."""
        if not self.formats.selectedItems():
            self.formats.currentItem().setSelected(True)

    @property
    def _pixels(self) -> tuple[int, int]:
        size = PICTURE * self.devicePixelRatioF()
        return size.width(), size.height()

    def _take_part(self, preview: Preview) -> None:
        self._part = preview
        for button, picture in zip(self.readings, preview.pictures, strict=False):
            button.setIcon(QIcon(self._pixmap(picture)))
        self._refresh()

    def _refuse_part(self, error: Exception) -> None:
        self._part_problem = str(error)
        self._refresh()

    def _refresh(self) -> None:
        choice, part = self.choice, self._part
        both = part is not None and len(part.pictures) == 2 and choice.group in (SOLID, OTHER)
        self.about.setText(choice.about)
        self.extent.setText(part.size_statement if part and choice.group != TIDIED else "")
        self.guess.setVisible(both)
        self.apart.setVisible(part is not None and part.bodies > 1 and choice.group == SOLID)
        self.picture.setVisible(not both)
        for button in self.readings:
            button.setVisible(both)
        self._page_job.cancel()
        self.export.setEnabled(True)
        self.picture.setText("Drawing the preview…")
        set_role(self.picture, "muted")
        if self._part_problem and choice.group != TIDIED and choice.suffix != ".json":
            self._refuse(ValueError(self._part_problem))
        elif choice.group in (SHEET, TIDIED):
            title = self._title if choice.group == SHEET else None
            self._page_job.start(
                "sketchapp.gui.features.tasks:preview_page", *self._subject, title, self.mirror, self._pixels
            )
            if part and len(part.pictures) == 2 and title is not None:
                self.about.setText(f"{choice.about} Choose between the two mirror images under CAD.")
        elif part:
            self._show_picture(part.pictures[0])
        elif self._part_problem:
            self.picture.setText("")

    def _refuse(self, error: Exception) -> None:
        self.picture.setText(capitalised(str(error)))
        set_role(self.picture, "danger")
        self.export.setEnabled(False)

    def _show_picture(self, picture: np.ndarray) -> None:
        self.picture.setPixmap(self._pixmap(picture))

    def _pixmap(self, picture: np.ndarray) -> QPixmap:
        pixmap = QPixmap.fromImage(image_of(picture))
        pixmap.setDevicePixelRatio(self.devicePixelRatioF())
        return pixmap

    def _list_choices(self) -> dict[int, Choice]:
        rows = dict(enumerate(USUAL.values()))
        self.formats.addItems([f"{name}: {choice.suffix[1:].upper()}" for name, choice in USUAL.items()])
        self.formats.addItem(self.more)
        for group in dict.fromkeys(choice.group for choice in MORE):
            heading, font = QListWidgetItem(group, self.formats), self.font()
            font.setBold(True)
            heading.setFont(font)
            heading.setFlags(Qt.ItemFlag.NoItemFlags)
            for choice in (choice for choice in MORE if choice.group == group):
                rows[self.formats.count()] = choice
                self.formats.addItem(f"    {choice.suffix[1:].upper()}")
        for row in range(len(USUAL) + 1, self.formats.count()):
            self.formats.setRowHidden(row, True)
        return rows

    def _lay_out(self, buttons: QDialogButtonBox) -> None:
        self.formats.setAccessibleName("Format")
        self.formats.setFixedWidth(170)
        set_role(self.formats, "plain")
        self.formats.setMinimumHeight((self.formats.count() - 1) * (self.fontMetrics().height() + 11) + 4)
        self.picture.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.picture.setMinimumSize(PICTURE + QSize(40, 0))
        whole, beside, pictures = QHBoxLayout(self), QVBoxLayout(), QHBoxLayout()
        whole.setContentsMargins(12, 14, 18, 16)
        pictures.addWidget(self.picture)
        for button, text in zip(self.readings, ("As shown", "Mirror image"), strict=True):
            button.setText(text)
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            button.setIconSize(QSize(PICTURE.width() // 2, PICTURE.height()))
            button.setCheckable(True)
            button.setAutoExclusive(True)
            pictures.addWidget(button)
        self.readings[0].setChecked(True)
        beside.addLayout(pictures, 1)
        for widget in (self.guess, self.extent, self.about, self.apart, buttons):
            beside.addWidget(widget)
        whole.addWidget(self.formats)
        whole.addLayout(beside, 1)
