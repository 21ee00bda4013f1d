"""The left of the workspace: what is open and assumed, the table of scenes, and the totals."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QDoubleSpinBox,
    QHBoxLayout,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QSplitter,
    QTableWidget,
    QTableWidgetItem,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from sketchapp.gui.icons import icon
from sketchapp.gui.roofs.charts import Histogram, Scatter
from sketchapp.gui.roofs.colours import submission_colour
from sketchapp.gui.roofs.predict.one_line import OneLinePlot
from sketchapp.gui.roofs.scene_table import SceneTable
from sketchapp.gui.roofs.state import InspectorState
from sketchapp.gui.widgets import chooser, counted, label, plain_tip, set_role, swatch, tool_button
from sketchapp.roofs.conventions import METRES, UPS, YEARS
from sketchapp.roofs.report import remarks
from sketchapp.roofs.totals import TotalsSection, totals_of


class Assumptions(QWidget):
    """The year, unit and up direction that the scenes suggest, and the threshold. Any of them can be overruled."""

    def __init__(self, state: InspectorState) -> None:
        super().__init__()
        self._state = state
        self.boxes = {
            "year": chooser("Year", {"none": None} | {str(year): year for year in YEARS}),
            "unit": chooser("Unit", {unit: unit for unit in METRES}),
            "up": chooser("Up", {up.upper(): up for up in UPS}),
        }
        self.threshold = QDoubleSpinBox(decimals=2, minimum=0.01, maximum=9999)
        self.threshold.setKeyboardTracking(False)
        self.threshold.setStepType(QDoubleSpinBox.StepType.AdaptiveDecimalStepType)
        self.threshold.setAccessibleName("Threshold")
        self.threshold.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        self.threshold.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.threshold.setToolTip("HSS's corner distance and tube radius. The leaderboards use 0.5 m.")
        self.threshold.valueChanged.connect(lambda value: self._reopen(threshold=value))
        self.setToolTip("Assumed from the scenes. The unit sets the threshold, and the year the ranking and class ids.")
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(4)
        for name, box in self.boxes.items():
            box.setSizeAdjustPolicy(box.SizeAdjustPolicy.AdjustToContents)
            box.activated.connect(lambda _, name=name: self._overrule(name))
        for control in *self.boxes.values(), self.threshold:
            row.addSpacing(4 * bool(row.count()))
            row.addWidget(label(control.accessibleName(), "muted"))
            control.setMinimumWidth(self.fontMetrics().horizontalAdvance("0") * (4 if control is self.threshold else 6))
            row.addWidget(control, 1)
        state.opened.connect(self._show)
        state.opening.busy_changed.connect(self._show)  # a change may be refused

    def _show(self) -> None:
        if self._state.opening.busy:
            return
        for name, box in self.boxes.items():
            box.setCurrentIndex(max(box.findData(getattr(self._state.contents.conventions, name)), 0))
        with QSignalBlocker(self.threshold):
            self.threshold.setValue(self._state.contents.conventions.threshold)

    def _overrule(self, name: str) -> None:
        following = {"year": ("unit", "up", "threshold"), "unit": ("threshold",), "up": ()}[name]
        self._reopen(**dict.fromkeys(following), **{name: self.boxes[name].currentData()})

    def _reopen(self, **changes: Any) -> None:
        self._state.open(replace(self._state.contents.request, **changes))


class Totals(QTableWidget):
    def __init__(self) -> None:
        super().__init__()
        set_role(self, "dense")
        self.setAccessibleName("Totals")
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)

    def show_totals(self, sections: list[TotalsSection]) -> None:
        self.setRowCount(0)
        self.setColumnCount(len(sections[0].submissions) + 1 if sections else 0)
        if not sections:
            return
        names = sections[0].submissions
        self.setHorizontalHeaderItem(0, QTableWidgetItem(sections[0].title))
        for number, name in enumerate(names):
            self.setHorizontalHeaderItem(number + 1, item := QTableWidgetItem(swatch(submission_colour(number)), name))
            item.setToolTip(plain_tip(name))
        for section in sections:
            if section is not sections[0]:
                self._add_line([section.title], bold=True)
                self.setSpan(self.rowCount() - 1, 0, 1, self.columnCount())
            for title, *values in section.lines:
                # A comparison has no column for the submission that the others are compared with.
                self._add_line([title, *[""] * (len(names) - len(values)), *values], bold=not self.rowCount())
        self.horizontalHeader().setStretchLastSection(True)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)

    def _add_line(self, cells: list[str], bold: bool) -> None:
        font, row = self.font(), self.rowCount()
        font.setBold(bold)
        self.insertRow(row)
        for column, text in enumerate(cells):
            self.setItem(row, column, item := QTableWidgetItem(text))
            item.setFont(font)


class Overview(QSplitter):
    def __init__(self, state: InspectorState, sources: QWidget) -> None:
        super().__init__(Qt.Orientation.Vertical, handleWidth=1, childrenCollapsible=False)
        self._state, self._summarised, self._had_totals = state, state.totals, True
        self.assumptions, self.table, self.totals = Assumptions(state), SceneTable(state), Totals()
        self.search = QLineEdit(placeholderText="Filter: a name, a note, or hss < 0.3", clearButtonEnabled=True)
        self.narrowing = QPushButton(icon("ph.x"), "")
        self.histogram, self.scatter = Histogram(state, self.table), Scatter(state, self.table)
        self.one_line = OneLinePlot(state, self.table)
        self.notices = QPlainTextEdit(readOnly=True, placeholderText="Nothing needs attention.")
        self.notices.setFrameShape(QPlainTextEdit.Shape.NoFrame)
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.tabBar().setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.tabs.tabBar().setDrawBase(False)
        self._lay_out(sources)
        self.search.textChanged.connect(self.table.search)
        self.search.returnPressed.connect(self.table.setFocus)
        self.assumptions.threshold.lineEdit().returnPressed.connect(self.table.setFocus)
        self.histogram.searched.connect(self.search.setText)
        state.opened.connect(self.search.clear)
        state.opened.connect(self._summarise)
        state.scored.connect(self._summarise)
        self.narrowing.clicked.connect(lambda: state.narrow_to(None))
        for signal in state.opened, state.narrowed:
            signal.connect(self._show_narrowing)

    def _show_narrowing(self) -> None:
        if loss := self._state.loss:
            self.narrowing.setText(f"{loss.name.capitalize()}: {counted(len(loss.scenes), 'scene')}")
        self.narrowing.setVisible(loss is not None)

    def _summarise(self) -> None:
        state = self._state
        if state.totals is self._summarised:
            return
        self._summarised = state.totals
        summaries, scrolled = state.totals.summaries, self.totals.verticalScrollBar().value()
        self.totals.show_totals(totals_of(summaries, state.totals.comparisons, state.contents.conventions))
        self.totals.verticalScrollBar().setValue(scrolled)
        notices = [*state.contents.notices, *(line for item in summaries.items() for line in remarks(*item))]
        self.notices.setPlainText("\n\n".join(notices[:500]))
        self.tabs.setTabText(self.tabs.indexOf(self.notices), f"Notices ({len(notices)})" if notices else "Notices")
        if summaries and self._had_totals != (has_totals := self.totals.rowCount() > 0):
            self._had_totals = has_totals
            self.tabs.setCurrentIndex(0 if has_totals else self.tabs.indexOf(self.notices))

    def _lay_out(self, sources: QWidget) -> None:
        measures = QAction(icon("ph.sliders-horizontal"), "Choose the columns", self)
        measures.setMenu(self.table.measure_menu)
        set_role(self.search, "search")
        finding = QHBoxLayout()
        finding.addWidget(self.search)
        finding.addWidget(tool_button(measures))
        upper = QWidget()
        column = QVBoxLayout(upper)
        column.setContentsMargins(10, 8, 6, 0)
        column.addWidget(sources)
        column.addWidget(self.assumptions)
        column.addLayout(finding)
        set_role(self.narrowing, "small")
        self.narrowing.setToolTip("List all the scenes again")
        self.narrowing.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.narrowing.hide()
        column.addWidget(self.narrowing, 0, Qt.AlignmentFlag.AlignLeft)
        column.addWidget(self.table, 1)
        totals = QWidget()
        inset = QVBoxLayout(totals)
        inset.setContentsMargins(8, 2, 0, 0)
        inset.addWidget(self.totals)
        pages = {"Totals": totals, "Histogram": self.histogram.page, "Scatter": self.scatter.page}
        pages |= {"One-line": self.one_line.page, "Notices": self.notices}
        for title, page in pages.items():
            self.tabs.addTab(page, title)
        self.addWidget(upper)
        self.addWidget(self.tabs)
        self.setSizes([480, 260])
