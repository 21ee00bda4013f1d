"""The part's history as a list: click to edit, drag to reorder, click the dot to suppress, and Del to remove."""

from collections.abc import Sequence

from msgspec.structs import replace
from PySide6.QtCore import QEvent, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMenu

from sketchapp.geometry.design import Base, Design, Item, Size
from sketchapp.geometry.drawn import Drawn
from sketchapp.geometry.features import Feature
from sketchapp.gui.commands import Command
from sketchapp.gui.features.labels import with_guesses
from sketchapp.gui.features.rebuild_controller import RebuildController
from sketchapp.gui.icons import icon
from sketchapp.gui.theme import theme
from sketchapp.gui.widgets import plain_tip, set_role

COMMANDS = {
    **dict.fromkeys(("length", "angle", "distance", "size", "thickness"), Command.DIMENSION),
    **dict.fromkeys(("cut", "pad"), Command.EXTRUDE_TOOL),
    **dict.fromkeys(("row", "grid", "ring", "mirror"), Command.REPEAT),
    "marking": Command.PEN_TOOL,
    "base": Command.STAND,
}
DRAWN_ICONS = {
    **dict.fromkeys(("cylinder", "tube"), "mdi6.cylinder"),
    **dict.fromkeys(("ball", "dome", "dimple"), "mdi6.sphere"),
    **dict.fromkeys(("ring", "groove", "profile"), Command.REVOLVE.value.icon),
    "cone": "mdi6.cone",
    "block": "ph.cube",
    "round": Command.FILLET.value.icon,
}
Flag = Qt.ItemFlag
MOVES: dict[int, int] = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}
REMOVES = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)


class HistoryList(QListWidget):
    """The dimensions come first, then the round things that are drawn, then the features in the order of making."""

    chosen = Signal(object)  # an Item, to edit

    def __init__(self, rebuilder: RebuildController) -> None:
        super().__init__()
        self._rebuilder, self._design = rebuilder, Design()
        self.entries: list[Item | Drawn] = []
        self._untyped: list[Size] = []
        self._ticked = False
        set_role(self, "history")
        self.setAccessibleName("History")
        self.setIconSize(QSize(18, 18))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.itemChanged.connect(self._tick)
        self.itemClicked.connect(self._click)
        self.itemActivated.connect(lambda row: self.chosen.emit(self.entries[self.row(row)]))

    def show_design(self, design: Design, unmet: dict[Item, str], drawn: Sequence[Drawn], untyped: list[Size]) -> None:
        """`drawn` are the sweeps of a curved body, in millimetres, and `untyped` their sizes that are guesses."""
        self._untyped = untyped
        current = self.entries[self.currentRow()].subject if self.currentRow() >= 0 else None
        names = {step.name for step in drawn}  # their rows show their sizes
        sizes = {size for size in design.of_kind(Size) if size.of in names and size not in unmet}
        dimensions = [item for item in design.without_features.items if item not in sizes]
        self._design, self.entries = design, [*dimensions, *drawn, *design.features]
        active = {feature.name for feature in design.active}
        self.blockSignals(True)
        while self.count() > len(self.entries):
            self.takeItem(self.count() - 1)
        for place, item in enumerate(self.entries):
            row = self.item(place) or QListWidgetItem(self)
            problem = "" if isinstance(item, Drawn) else unmet.get(item, "")
            self._describe(row, item, problem, isinstance(item, Feature) and item.name not in active)
        self.setCurrentRow(next((place for place, item in enumerate(self.entries) if item.subject == current), -1))
        self.blockSignals(False)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and event.key() in REMOVES:
            event.accept()
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        place = self.currentRow()
        if place >= 0 and event.key() in REMOVES:
            self._remove(self.entries[place])
        elif place >= 0 and event.key() in MOVES and event.modifiers() & Qt.KeyboardModifier.AltModifier:
            self._move(place, place + MOVES[event.key()])
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if (place := self.indexAt(event.pos()).row()) < 0:
            return
        item, menu = self.entries[place], QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Edit", lambda: self.chosen.emit(item))
        if isinstance(item, Feature):
            menu.addAction("Restore" if item.suppressed else "Suppress", lambda: self._suppress(item))
            menu.addAction("Move Up\tAlt+Up", lambda: self._move(place, place - 1))
            menu.addAction("Move Down\tAlt+Down", lambda: self._move(place, place + 1))
        menu.addAction("Delete\tDel", lambda: self._remove(item))
        menu.popup(event.globalPos())

    def dropEvent(self, event: QDropEvent) -> None:
        """The rows follow the document, so they are not moved here."""
        place, over = self.currentRow(), self.indexAt(event.position().toPoint()).row()
        event.setDropAction(Qt.DropAction.IgnoreAction)
        event.accept()
        self.viewport().update()
        QTimer.singleShot(0, self, lambda: self._move(place, self.count() - 1 if over < 0 else over))

    def _describe(self, row: QListWidgetItem, item: Item | Drawn, problem: str, resting: bool) -> None:
        unit = self._design.unit
        command = COMMANDS.get(item.noun) or Command.__members__.get(item.noun.upper(), Command.EXTRUDE_TOOL)
        sign = DRAWN_ICONS.get(item.noun, command.value.icon) if isinstance(item, Drawn) else command.value.icon
        row.setIcon(icon(sign, "danger" if problem else "muted"))
        if isinstance(item, Feature):
            row.setText(f"{item.name}\n{with_guesses(item.label(unit), item.guessed)}")
            row.setFlags(Flag.ItemIsEnabled | Flag.ItemIsSelectable | Flag.ItemIsUserCheckable | Flag.ItemIsDragEnabled)
            row.setCheckState(Qt.CheckState.Unchecked if item.suppressed else Qt.CheckState.Checked)
        else:
            row.setText(self._words(item))
            row.setFlags(Flag.ItemIsEnabled | Flag.ItemIsSelectable)
            row.setData(Qt.ItemDataRole.CheckStateRole, None)
        row.setForeground(QColor(theme().danger if problem else theme().faint if resting else theme().text))
        row.setToolTip(plain_tip(problem or row.text()))

    def _words(self, item: Item | Drawn) -> str:
        if isinstance(item, Drawn):
            guessed = {size.name for size in self._untyped if size.of == item.name}
            return f"{item.name}\n{item.label(self._design.unit, guessed)}"
        label = item.label(self._design.unit)
        if isinstance(item, Size):
            return f"{item.of}: {label}"
        return label if isinstance(item, Base) else f"{item.noun.capitalize()} {label}"

    def _remove(self, item: Item | Drawn) -> None:
        if isinstance(item, Drawn):
            self._rebuilder.refused.emit(f"{item.name} is part of the drawing: erase it on the page")
        else:
            self._rebuilder.propose(item, None)

    def _tick(self, row: QListWidgetItem) -> None:
        self._ticked = self.underMouse()  # a click on the box is not one on the row
        if isinstance(item := self.entries[self.row(row)], Feature):
            self._suppress(item)

    def _click(self, row: QListWidgetItem) -> None:
        ticked, self._ticked = self._ticked, False
        if not ticked:
            self.chosen.emit(self.entries[self.row(row)])

    def _suppress(self, feature: Feature) -> None:
        design = self._design.replacing(feature, replace(feature, suppressed=not feature.suppressed))
        self._rebuilder.apply(design, f"{'Restore' if feature.suppressed else 'Suppress'} {feature.name}")

    def _move(self, place: int, to: int) -> None:
        if isinstance(feature := self.entries[place], Feature):
            self._rebuilder.move(feature, max(to - len(self.entries) + len(self._design.features), 0))
