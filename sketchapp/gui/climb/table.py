"""The regularities: each one's weight, to edit, and its weight in force, value and gain at the step shown."""

from enum import IntEnum

import numpy as np
from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QMouseEvent, QPainter, QPixmap, QResizeEvent
from PySide6.QtWidgets import (
    QDoubleSpinBox,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
)

from sketchapp.gui.climb.colours import colour_of
from sketchapp.gui.climb.story import brief
from sketchapp.gui.theme import theme, themes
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
    "Weight": "How much the regularity matters. Change it, and the climb carries on from here",
    "In force": "The weight that chooses the next move",
    "Value": "How far the solid is from the regularity; 0 is perfect",
    "Fixed": "The value in the climb with fixed weights",
    "This move": "To the right, how far the regularity lowered the cost; to the left, how far it gave way",
}


class Column(IntEnum):
    NAME, WEIGHT, IN_FORCE, VALUE, OTHER_VALUE, GAIN = range(6)


OTHERS = len(Regularity)  # the last row, which stands for those that are hidden, and shows or hides them
SHARE = Qt.ItemDataRole.UserRole  # of a gain: from -1 to 1, against the largest of its move


class TermsTable(QTableWidget):
    picked = Signal(object)  # a Regularity, or None
    weights_edited = Signal()

    def __init__(self) -> None:
        super().__init__(OTHERS + 1, len(Column))
        self.setAccessibleName("Regularities")
        self.boxes = [self._weight_box(regularity) for regularity in Regularity]
        self._cells = [[self._cell(row, column) for column in Column] for row in range(OTHERS + 1)]
        self._leading, self._unfolded = list(Regularity), False
        self._steps: list[Step] = []
        self.setItemDelegateForColumn(Column.GAIN, GainBars(self))
        self._lay_out()
        self.itemSelectionChanged.connect(lambda: self.picked.emit(self.regularity))
        themes.changed.connect(self._restyle)
        self._restyle()
        self._fold()

    @property
    def regularity(self) -> Regularity | None:
        return next((Regularity(item.row()) for item in self.selectedItems()), None)

    def weights(self) -> Weights:
        return tuple(box.value() for box in self.boxes)

    def set_weights(self, weights: Weights) -> None:
        for box, weight in zip(self.boxes, weights, strict=True):
            with QSignalBlocker(box):
                box.setValue(weight)

    def lead_with(self, regularities: list[Regularity]) -> None:
        """Show these regularities, and fold the others away."""
        self._leading = regularities
        self._fold()

    def show_steps(self, steps: list[Step]) -> None:
        """Show the figures of no climb, one, or two side by side."""
        self._steps = steps
        self._fit_columns()
        columns = [steps[0].weights, *(step.terms for step in steps)] if steps else []
        for regularity in Regularity:
            for index, cell in enumerate(self._cells[regularity][Column.IN_FORCE : Column.GAIN]):
                cell.setText(brief(columns[index][regularity]) if index < len(columns) else "")
        gains = steps[0].gains if steps else np.zeros(OTHERS)
        gains = np.append(gains, gains @ [self.isRowHidden(regularity) for regularity in Regularity])
        for cells, share in zip(self._cells, (gains / (np.abs(gains).max() or 1)).tolist(), strict=True):
            cells[Column.GAIN].setData(SHARE, share if steps else None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A click on the picked row lets it go."""
        row = self.rowAt(round(event.position().y()))
        if row == OTHERS:
            self._unfolded = not self._unfolded
            self._fold()
        elif row == self.regularity or row < 0:
            self.clearSelection()
        else:
            self.setCurrentCell(row, Column.NAME)
            self.selectRow(row)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """Dragging picks nothing."""

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """Ignore the release, on which Qt would pick the row again."""

    def _weight_box(self, regularity: Regularity) -> QDoubleSpinBox:
        box = WeightBox(decimals=2, maximum=1000, singleStep=5)
        box.setKeyboardTracking(False)
        box.setFrame(False)
        box.setAlignment(Align.AlignRight)
        box.setAccessibleName(f"Weight of {regularity.label}")
        box.valueChanged.connect(self.weights_edited)
        self.setCellWidget(regularity, Column.WEIGHT, box)
        return box

    def _cell(self, row: int, column: Column) -> QTableWidgetItem:
        cell = QTableWidgetItem()
        cell.setFlags(Qt.ItemFlag.ItemIsEnabled)
        cell.setTextAlignment(_alignment(column))
        if row != OTHERS:
            regularity = Regularity(row)
            cell.setFlags(cell.flags() | Qt.ItemFlag.ItemIsSelectable)
            cell.setText(regularity.label if column is Column.NAME else "")
            cell.setToolTip(f"{regularity.label}\n{MEANINGS[regularity]}")
        self.setItem(row, column, cell)
        return cell

    def _fit_columns(self) -> None:
        """In a narrow table the figures give way to the names."""
        figures = [Column.VALUE, *[Column.OTHER_VALUE] * (len(self._steps) > 1), Column.IN_FORCE]
        each, names = self.horizontalHeader().defaultSectionSize(), self.fontMetrics().horizontalAdvance("0") * 21
        room = (self.viewport().width() - names - each - self.columnWidth(Column.GAIN)) // each
        for column in (Column.IN_FORCE, Column.VALUE, Column.OTHER_VALUE):
            self.setColumnHidden(column, column not in figures[: max(room, 0)])

    def _fold(self) -> None:
        for regularity in Regularity:
            self.setRowHidden(regularity, not (self._unfolded or regularity in (*self._leading, self.regularity)))
        hidden = sum(map(self.isRowHidden, Regularity))
        self.setRowHidden(OTHERS, len(self._leading) == OTHERS)
        self._cells[OTHERS][Column.NAME].setText(
            f"+  The other {hidden}" if hidden else "−  Only those that matter most"
        )
        for row in range(self.rowCount()):
            self.setRowHeight(row, self.fontMetrics().height() + (11 if hidden else 2))
        self.show_steps(self._steps)

    def _lay_out(self) -> None:
        set_role(self, "dense")
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        rows, columns, metrics = self.verticalHeader(), self.horizontalHeader(), self.fontMetrics()
        rows.hide()
        rows.setMinimumSectionSize(metrics.height() + 2)
        rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumWidth(metrics.horizontalAdvance("0") * 36)
        columns.setSectionsClickable(False)
        columns.setDefaultSectionSize(metrics.horizontalAdvance("In force") + 12)
        columns.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        columns.setSectionResizeMode(Column.NAME, QHeaderView.ResizeMode.Stretch)
        columns.resizeSection(Column.GAIN, metrics.horizontalAdvance("0") * 11)
        for column, (text, tip) in zip(Column, HEADINGS.items(), strict=True):
            heading = QTableWidgetItem(text)
            heading.setToolTip(tip)
            heading.setTextAlignment(_alignment(column))
            self.setHorizontalHeaderItem(column, heading)

    def _restyle(self) -> None:
        self._cells[OTHERS][Column.NAME].setForeground(QColor(theme().accent))
        for regularity in Regularity:
            swatch = QPixmap(12, 4)
            swatch.fill(colour_of(regularity))
            self._cells[regularity][Column.NAME].setIcon(QIcon(swatch))


class GainBars(QStyledItemDelegate):
    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().paint(painter, option, index)
        if (share := index.data(SHARE)) is not None:
            cell = QRectF(option.rect)
            middle, half = cell.center(), cell.width() / 2 - 6
            bar = QRectF(middle.x(), middle.y() - 5, share * half, 10).normalized()
            painter.fillRect(bar, QColor(theme().good if share > 0 else theme().danger))
            painter.fillRect(QRectF(middle.x(), cell.top(), 1, cell.height()), QColor(theme().faint))


class WeightBox(QDoubleSpinBox):
    def textFromValue(self, value: float) -> str:
        return self.locale().toString(value, "g", 6)


def _alignment(column: Column) -> Align:
    sides = {Column.NAME: Align.AlignLeft, Column.GAIN: Align.AlignHCenter}
    return sides.get(column, Align.AlignRight) | Align.AlignVCenter
