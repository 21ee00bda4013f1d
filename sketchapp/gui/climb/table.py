"""The twelve regularities: each one's weight, to edit, and its weight in force and value at the step shown."""

from enum import IntEnum

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QIcon, QMouseEvent, QPixmap
from PySide6.QtWidgets import QDoubleSpinBox, QHeaderView, QTableWidget, QTableWidgetItem

from sketchapp.gui.climb.colours import colour_of
from sketchapp.gui.theme import themes
from sketchapp.gui.widgets import set_role
from sketchapp.hillclimb.settings import Regularity, Weights
from sketchapp.hillclimb.trace import Step

Align = Qt.AlignmentFlag
MEANINGS = {
    Regularity.MSDA: "All angles between lines that meet are alike",
    Regularity.FACE_PLANARITY: "Each face is flat",
    Regularity.LINE_PARALLELISM: "Lines drawn parallel are parallel",
    Regularity.ISOMETRY: "All lines are foreshortened alike",
    Regularity.CORNER_ORTHOGONALITY: "Three lines that could be the corner of a box are one",
    Regularity.SKEWED_FACIAL_ORTHOGONALITY: "An outline drawn in two directions has right angles",
    Regularity.SKEWED_FACIAL_SYMMETRY: "An outline that looks symmetric at a slant is symmetric",
    Regularity.LINE_ORTHOGONALITY: "Lines that meet are perpendicular",
    Regularity.FACE_PERPENDICULARITY: "Neighbouring faces are perpendicular",
    Regularity.WHOLE_SYMMETRY: "Each face is as round as it can be",
    Regularity.LINE_COLLINEARITY: "Lines drawn in line are in line",
    Regularity.LINE_VERTICALITY: "A line that runs up the page keeps one depth",
}
HEADINGS = {
    "Regularity": "Pick one to light the lines that it acts on",
    "Weight": "How much the regularity matters. Changing it restarts the climb",
    "In force": "The weight that chooses the next move",
    "Value": "How far the solid is from the regularity; 0 is perfect",
    "Fixed": "The value in the climb with fixed weights",
}


class Column(IntEnum):
    NAME, WEIGHT, IN_FORCE, VALUE, OTHER_VALUE = range(5)


class TermsTable(QTableWidget):
    picked = Signal(object)  # a Regularity, or None
    weights_edited = Signal()

    def __init__(self) -> None:
        super().__init__(len(Regularity), len(Column))
        self.setAccessibleName("Regularities")
        self.boxes = [self._weight_box(regularity) for regularity in Regularity]
        self._cells = [[self._cell(regularity, column) for column in Column] for regularity in Regularity]
        self._lay_out()
        self.itemSelectionChanged.connect(lambda: self.picked.emit(self.regularity))
        themes.changed.connect(self._restyle)
        self._restyle()

    @property
    def regularity(self) -> Regularity | None:
        return next((Regularity(item.row()) for item in self.selectedItems()), None)

    def weights(self) -> Weights:
        return tuple(box.value() for box in self.boxes)

    def set_weights(self, weights: Weights) -> None:
        for box, weight in zip(self.boxes, weights, strict=True):
            with QSignalBlocker(box):
                box.setValue(weight)

    def show_steps(self, steps: list[Step]) -> None:
        """Of no climb, one, or two side by side."""
        self.setColumnHidden(Column.OTHER_VALUE, len(steps) < 2)
        columns = [steps[0].weights, *(step.terms for step in steps)] if steps else []
        for regularity, cells in enumerate(self._cells):
            for index, cell in enumerate(cells[Column.IN_FORCE :]):
                cell.setText(_brief(columns[index][regularity]) if index < len(columns) else "")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A click on the picked row lets it go."""
        row = self.rowAt(round(event.position().y()))
        if row == self.regularity or row < 0:
            self.clearSelection()
        else:
            self.setCurrentCell(row, Column.NAME)
            self.selectRow(row)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """Dragging picks nothing."""

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """Qt would pick the row again."""

    def _weight_box(self, regularity: Regularity) -> QDoubleSpinBox:
        box = WeightBox(decimals=2, maximum=1000, singleStep=5)
        box.setKeyboardTracking(False)
        box.setFrame(False)
        box.setAlignment(Align.AlignRight)
        box.setAccessibleName(f"Weight of {regularity.label}")
        box.valueChanged.connect(self.weights_edited)
        self.setCellWidget(regularity, Column.WEIGHT, box)
        return box

    def _cell(self, regularity: Regularity, column: Column) -> QTableWidgetItem:
        cell = QTableWidgetItem(regularity.label if column is Column.NAME else "")
        cell.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable)
        cell.setTextAlignment(_alignment(column))
        cell.setToolTip(f"{regularity.label}\n{MEANINGS[regularity]}")
        self.setItem(regularity, column, cell)
        return cell

    def _lay_out(self) -> None:
        set_role(self, "dense")
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        rows, columns, metrics = self.verticalHeader(), self.horizontalHeader(), self.fontMetrics()
        rows.hide()
        rows.setMinimumSectionSize(metrics.height() + 3)
        rows.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.setMinimumWidth(metrics.horizontalAdvance("0") * 48)
        columns.setSectionsClickable(False)
        columns.setDefaultSectionSize(metrics.horizontalAdvance("In force") + 14)
        columns.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        columns.setSectionResizeMode(Column.NAME, QHeaderView.ResizeMode.Stretch)
        for column, (text, tip) in zip(Column, HEADINGS.items(), strict=True):
            heading = QTableWidgetItem(text)
            heading.setToolTip(tip)
            heading.setTextAlignment(_alignment(column))
            self.setHorizontalHeaderItem(column, heading)

    def _restyle(self) -> None:
        for regularity in Regularity:
            swatch = QPixmap(12, 4)
            swatch.fill(colour_of(regularity))
            self._cells[regularity][Column.NAME].setIcon(QIcon(swatch))


class WeightBox(QDoubleSpinBox):
    def textFromValue(self, value: float) -> str:
        return self.locale().toString(value, "g", 6)


def _alignment(column: Column) -> Align:
    return (Align.AlignLeft if column is Column.NAME else Align.AlignRight) | Align.AlignVCenter


def _brief(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 10 else f"{value:.3f}"
