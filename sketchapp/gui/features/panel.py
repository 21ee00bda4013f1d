"""The side panel's tab for the part: the form in use, its size, volume and area, and its history."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QCheckBox, QFormLayout, QPushButton, QVBoxLayout, QWidget

from sketchapp.cad.guesses import guessed_dimensions, untyped_sizes
from sketchapp.geometry.lengths import MILLIMETRES, number_in, text_in
from sketchapp.geometry.placement import DEFAULT_SIZE
from sketchapp.gui.features.history_list import HistoryList
from sketchapp.gui.features.tools import PartTools
from sketchapp.gui.layout import column
from sketchapp.gui.theme import themes
from sketchapp.gui.widgets import chooser, counted, label, set_role

UNSIZED = f"No length is given yet, so it is {DEFAULT_SIZE:g} mm long. Press K, and click an edge or a round face."


class PartPanel(QWidget):
    def __init__(self, tools: PartTools, round_sizes: QAction) -> None:
        super().__init__()
        self._rebuilder, self._form = tools.rebuilder, tools.form
        self.extent, self.volume, self.area = label("", "heading", wrap=True), label(), label()
        self.note = label("", "muted", wrap=True)
        self.unit = chooser("Unit", {name: name for name in MILLIMETRES})
        self.lids, self.round = QCheckBox("Show the lid"), QPushButton()
        self.history = HistoryList(tools.rebuilder)
        self._figures = QWidget()
        figures = QFormLayout(self._figures)
        figures.setContentsMargins(0, 0, 0, 0)
        for name, figure in (("Volume", self.volume), ("Surface", self.area), ("Unit", self.unit)):
            figures.addRow(label(name, "muted"), figure)
        whole = QVBoxLayout(self)
        whole.setContentsMargins(0, 6, 0, 0)
        whole.addWidget(
            column(self.extent, self.note, self._figures, self.lids, self.round, (self.history, 1), tools.form)
        )
        set_role(self.round, "small")
        self.round.setToolTip(round_sizes.toolTip())
        for button in (self.round, self.lids):
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.round.clicked.connect(round_sizes.trigger)
        self.lids.clicked.connect(lambda lids: self._rebuilder.show(self._rebuilder.showing._replace(lids=lids)))
        self.unit.textActivated.connect(tools.rebuilder.set_unit)
        self.history.chosen.connect(lambda item: tools.edit(item, takes_focus=False))
        self.history.installEventFilter(tools.pointing)
        tools.rebuilder.changed.connect(self._refresh)
        themes.changed.connect(self._refresh)
        tools.rebuilder.refused.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        part, unit = self._rebuilder.part, self._rebuilder.design.unit
        drawn, untyped = (
            (part.solid.drawn, untyped_sizes(part.model.placed)) if part and part.solid.curved else ((), [])
        )
        self.history.show_design(self._rebuilder.design, self._rebuilder.unmet, drawn, untyped)
        self.note.setText(UNSIZED if part else "An exact, closed solid can be given sizes, holes and walls.")
        self.note.setVisible(not (part and part.solid.scale))
        guesses = len(guessed_dimensions(part.model.placed)) if part and part.design.items else 0
        guesses += sum(len(feature.guessed) for feature in part.design.features) if part else 0
        self.round.setText(f"Round {counted(guesses, 'Guess', 'Guesses')}")
        self.round.setVisible(guesses > 0)
        self.lids.setChecked(self._rebuilder.showing.lids)
        self.lids.setVisible(part is not None and part.finished.bodies > 1)
        for widget in (self.extent, self._figures):
            widget.setVisible(part is not None)
        if part:
            self.unit.setCurrentText(unit)
            self.extent.setText(f"{' × '.join(number_in(unit, side) for side in part.size)} {unit}")
            self.volume.setText(text_in(unit, part.finished.volume, 3))
            self.area.setText(text_in(unit, part.finished.area, 2))
