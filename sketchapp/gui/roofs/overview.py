"""The left of the workspace: what is open and assumed, the table of scenes, and the totals."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QHBoxLayout,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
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
from sketchapp.gui.widgets import chooser, label, plain_tip, set_role, swatch, tool_button
from sketchapp.roofs.conventions import METRES, UPS, YEARS
from sketchapp.roofs.report import Summary, headline, remarks


class Assumptions(QWidget):
    """The year, unit and up direction that the files suggest, any of which can be overruled."""

    def __init__(self, state: InspectorState) -> None:
        super().__init__()
        self._state = state
        self.boxes = {
            "year": chooser("Year", {"none": None} | {str(year): year for year in YEARS}),
            "unit": chooser("Unit", {unit: unit for unit in METRES}),
            "up": chooser("Up", {up.upper(): up for up in UPS}),
        }
        self.setToolTip(
            "Assumed from the files. The unit sets HSS's threshold, and the year the ranking and class ids."
        )
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for name, box in self.boxes.items():
            row.addWidget(label(box.accessibleName(), "muted"))
            row.addWidget(box, 1)
            box.activated.connect(lambda _, name=name: self._overrule(name))
        state.opened.connect(self._show)
        state.opening.busy_changed.connect(self._show)  # a change may be refused

    def _show(self) -> None:
        if self._state.opening.busy:
            return
        for name, box in self.boxes.items():
            box.setCurrentIndex(max(box.findData(getattr(self._state.contents.conventions, name)), 0))

    def _overrule(self, name: str) -> None:
        changes: dict[str, Any] = {"unit": None, "up": None} if name == "year" else {}
        self._state.open(replace(self._state.contents.request, **changes, **{name: self.boxes[name].currentData()}))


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

    def show_totals(self, totals: dict[str, Summary], ranking: str) -> None:
        lines = [headline(summary, ranking) for summary in totals.values()]
        self.setRowCount(min(map(len, lines), default=0))
        self.setColumnCount(len(totals) + 1 if self.rowCount() else 0)
        if not self.rowCount():
            return
        self.setHorizontalHeaderItem(0, QTableWidgetItem(f"{next(iter(totals.values())).scenes:,} scenes"))
        for number, name in enumerate(totals):
            self.setHorizontalHeaderItem(number + 1, item := QTableWidgetItem(swatch(submission_colour(number)), name))
            item.setToolTip(plain_tip(name))
        bold = self.font()
        bold.setBold(True)
        for row, cells in enumerate(zip(*lines, strict=True)):
            for column, text in enumerate([cells[0][0], *(value for _, value in cells)]):
                self.setItem(row, column, item := QTableWidgetItem(text))
                item.setFont(self.font() if row else bold)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)


class Overview(QSplitter):
    def __init__(self, state: InspectorState, sources: QWidget) -> None:
        super().__init__(Qt.Orientation.Vertical, handleWidth=1, childrenCollapsible=False)
        self._state, self._summarised = state, state.totals
        self.assumptions, self.table, self.totals = Assumptions(state), SceneTable(state), Totals()
        self.search = QLineEdit(placeholderText="Filter: a name, a note, or hss < 0.3", clearButtonEnabled=True)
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
        self.histogram.searched.connect(self.search.setText)
        state.opened.connect(self.search.clear)
        state.opened.connect(self._summarise)
        state.scored.connect(self._summarise)

    def _summarise(self) -> None:
        state = self._state
        if state.totals is self._summarised:
            return
        self._summarised = state.totals
        self.totals.show_totals(state.totals, state.contents.conventions.ranking)
        notices = [*state.contents.notices, *(line for item in state.totals.items() for line in remarks(*item))]
        self.notices.setPlainText("\n\n".join(notices[:500]))
        self.tabs.setTabText(self.tabs.indexOf(self.notices), f"Notices ({len(notices)})" if notices else "Notices")
        if state.totals and not self.totals.rowCount():
            self.tabs.setCurrentWidget(self.notices)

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
