"""The side panel's tab for the part: its size, volume and area, and a list of its dimensions and features."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFormLayout, QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from sketchapp.geometry.lengths import MILLIMETRES, number_in, text_in
from sketchapp.geometry.placement import DEFAULT_SIZE
from sketchapp.gui.commands import Command
from sketchapp.gui.features.tools import PartTools
from sketchapp.gui.icons import icon
from sketchapp.gui.widgets import chooser, label, plain_tip, set_role

COMMANDS = {"hole": Command.HOLE, "boss": Command.BOSS, "hollow": Command.HOLLOW, "base": Command.STAND}
UNSIZED = f"No length is given yet, so it is {DEFAULT_SIZE:g} mm long. Press K, and click an edge of the solid."


class PartPanel(QWidget):
    def __init__(self, tools: PartTools) -> None:
        super().__init__()
        self._tools = tools
        self.extent, self.volume, self.area = label("", "heading", wrap=True), label(), label()
        self.note, self.problems = label("", "muted", wrap=True), label("", "danger", wrap=True)
        self.unit = chooser("Unit", {name: name for name in MILLIMETRES})
        self.items = QListWidget()
        self.items.setAccessibleName("Dimensions and features")
        self.items.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.items.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        set_role(self.items, "plain")
        column, figures = QVBoxLayout(self), QFormLayout()
        column.setContentsMargins(0, 6, 0, 0)
        for name, figure in (("Volume", self.volume), ("Surface", self.area), ("Unit", self.unit)):
            figures.addRow(label(name, "muted"), figure)
        column.addWidget(self.extent)
        column.addWidget(self.note)
        column.addLayout(figures)
        column.addWidget(self.problems)
        column.addWidget(self.items, 1)
        self.unit.textActivated.connect(tools.rebuilder.set_unit)
        self.items.itemClicked.connect(self._edit)
        self.items.itemActivated.connect(self._edit)
        tools.rebuilder.changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _edit(self, row: QListWidgetItem) -> None:
        if pick_model := self._tools.rebuilder.pick_model:
            self._tools.edit(pick_model.design.items[self.items.row(row)])

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        rebuilder = self._tools.rebuilder
        pick_model, finished, unmet = rebuilder.pick_model, rebuilder.finished, rebuilder.unmet
        self.items.clear()
        self.unit.setEnabled(pick_model is not None)
        self.problems.setText("\n".join(list(dict.fromkeys(unmet.values()))[:3]))
        self.problems.setVisible(bool(unmet))
        self.note.setText(UNSIZED if pick_model else "An exact, closed solid can be given sizes, holes and walls.")
        self.note.setVisible(not (pick_model and pick_model.solid.scale))
        self.extent.setVisible(pick_model is not None)
        for figure in (self.volume, self.area):
            figure.setText("–")
        if pick_model is None:
            return
        solid, unit = pick_model.solid, pick_model.unit
        self.unit.setCurrentText(unit)
        self.extent.setText(f"{' × '.join(number_in(unit, side) for side in (finished or pick_model).size)} {unit}")
        if finished or not pick_model.design.features:
            self.volume.setText(text_in(unit, (finished or solid).volume, 3))
            self.area.setText(text_in(unit, (finished or pick_model).area, 2))
        for item in pick_model.design.items:
            sign = icon(COMMANDS.get(item.noun, Command.DIMENSION).value.icon, "danger" if item in unmet else "muted")
            row = QListWidgetItem(sign, " ".join(dict.fromkeys([item.noun.capitalize(), item.label(unit)])), self.items)
            row.setToolTip(plain_tip(unmet.get(item, "")))
