"""The projection tool: choose an object, turn it, and send that view to the canvas."""

from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QPushButton, QSizePolicy, QSlider, QWidget

from sketchapp.document.document import Document
from sketchapp.geometry.hidden_lines import Stretches
from sketchapp.gui.jobs import Job
from sketchapp.gui.lab.messages import Specimen
from sketchapp.gui.lab.pictures import USUAL_VIEW, DrawingPreview, Wall
from sketchapp.gui.layout import column, fill, row, split
from sketchapp.gui.viewer.orbit import Orbit
from sketchapp.gui.viewer.solid_view import SolidView
from sketchapp.gui.widgets import capitalised, chooser, counted, label, set_role

JITTER_NOTCH, JITTER_NOTCHES = 0.001, 15  # of the drawing's diagonal


class Projector(QWidget):
    sent = Signal(object, str)  # a Document, and its name

    def __init__(self) -> None:
        super().__init__()
        self._exhibits: list[Specimen] = []
        self._sending = False  # asked for, while the drawing is still being made
        self.document: Document | None = None
        self.wall, self.view, self.preview = Wall(), SolidView(), DrawingPreview()
        self.search = QLineEdit(placeholderText="Find an object", clearButtonEnabled=True)
        self.add, self.send = QPushButton("Add Folder…"), QPushButton("Send to Canvas")
        self.name, self.counts, self.amount = label("", "title"), label("", "muted"), label("", "muted")
        self.views = chooser("Training views", {})
        self.jitter = QSlider(Qt.Orientation.Horizontal)
        self.dashes = QCheckBox("Dash hidden lines")
        self.job = Job(self)
        self._lay_out()
        self.search.textChanged.connect(self.wall.search)
        self.wall.currentRowChanged.connect(self._show_object)
        self.views.activated.connect(self._turn_to)
        self.view.steered.connect(lambda: self.views.setCurrentIndex(-1))
        for signal in (self.view.orbit_changed, self.jitter.valueChanged, self.dashes.toggled):
            signal.connect(self._draw)
        self.job.finished.connect(self._show_drawing)
        self.send.clicked.connect(self._send)

    @property
    def exhibit(self) -> Specimen | None:
        return self._exhibits[self.wall.currentRow()] if self.wall.currentRow() >= 0 else None

    def show_exhibits(self, exhibits: list[Specimen]) -> None:
        """List the objects, and pick the first that is new."""
        first_new = len(self._exhibits) if len(exhibits) > len(self._exhibits) else 0
        self._exhibits = exhibits
        self.wall.show_exhibits(exhibits)
        self.search.clear()
        self.wall.setCurrentRow(first_new)

    def _show_object(self) -> None:
        if (exhibit := self.exhibit) is None:
            return
        solid = exhibit.model.solid
        sizes = (len(solid.vertices), "corner"), (len(solid.edges), "edge"), (len(solid.faces), "face")
        self.name.setText(capitalised(exhibit.name))
        self.counts.setText(", ".join(counted(*size) for size in sizes))
        self.views.clear()
        self.views.addItems([f"Training view {number + 1}" for number in range(len(exhibit.views))])
        self.views.setEnabled(len(exhibit.views) > 0)
        self.view.show_model(exhibit.model)
        self.view.set_orbit(self.view.framed(Orbit(USUAL_VIEW)))

    def _turn_to(self, number: int) -> None:
        if exhibit := self.exhibit:
            self.view.fly_to(replace(self.view.orbit, rotation=exhibit.views[number]))

    def _draw(self) -> None:
        jitter = self.jitter.value() * JITTER_NOTCH
        self.amount.setText(f"{jitter:.1%}")
        if exhibit := self.exhibit:
            rotation = self.view.orbit.rotation
            self.job.start_next(
                "sketchapp.gui.lab.tasks:draw", exhibit.model, rotation, jitter, self.dashes.isChecked()
            )

    def _show_drawing(self, result: tuple[Document, Stretches]) -> None:
        self.document, stretches = result
        self.preview.show_drawing(self.document.drawing(), stretches)
        if self._sending:
            self._send()

    def _send(self) -> None:
        self._sending = self.job.busy
        if self.document and not self._sending:
            self.sent.emit(self.document, self.name.text())

    def _lay_out(self) -> None:
        set_role(self.search, "search")
        set_role(self.send, "primary")
        self.add.setToolTip("Add a folder of OBJ, STL or OFF files. Learning will use them too")
        self.view.setAccessibleName("Object")
        self.views.setPlaceholderText("Training views")
        self.views.setMinimumContentsLength(11)
        self.views.setToolTip("Turn to one of the ten views that weights are learned from")
        self.jitter.setAccessibleName("Jitter")
        self.jitter.setToolTip("How far corners stray, as a share of the drawing's size")
        self.jitter.setMaximum(JITTER_NOTCHES)
        self.jitter.setPageStep(5)
        self.jitter.setFixedWidth(110)
        self.amount.setFixedWidth(self.fontMetrics().horizontalAdvance("00.0%"))
        for text in (self.name, self.counts):
            text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        shelf = column(row((self.search, 1), self.add), (self.wall, 1), margin=10)
        heading = row((column(self.name, self.counts, spacing=0), 1), self.views, margin=12)
        options = row(self.dashes, 10, label("Jitter"), self.jitter, self.amount, None, self.send, margin=12)
        pick_model = column(heading, (split({self.view: 1000, self.preview: 1000}), 1), options, spacing=0)
        fill(self, split({shelf: 390, pick_model: 970}))
