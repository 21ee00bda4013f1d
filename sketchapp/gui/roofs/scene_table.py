"""The table of scenes: a row for each, and for each measure a column for each submission."""

import operator
import re
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QMenu, QTableView

from sketchapp.gui.icons import icon
from sketchapp.gui.roofs.state import InspectorState
from sketchapp.gui.theme import theme
from sketchapp.gui.widgets import plain_tip, set_role
from sketchapp.roofs.report import MEASURES, group_of, scene_notes
from sketchapp.roofs.results import Standing

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_ROOT = QModelIndex()
_LAST = len(Standing), 0.0  # the place of a scene that has no value
_COMPARISONS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt, "=": operator.eq}
_CONDITION = re.compile(rf"\b({'|'.join(MEASURES)})\s*({'|'.join(_COMPARISONS)})\s*(-?\d*\.?\d+(?:e-?\d+)?)")


class SceneColumn(NamedTuple):
    measure: str
    submission: int
    less: int | None = None  # the submission whose value is subtracted


class SceneModel(QAbstractTableModel):
    """The first column is the scene's id and the last its notes."""

    def __init__(self, state: InspectorState) -> None:
        super().__init__(state)
        self._state = state
        self.ids: list[str] = []
        self.columns: list[SceneColumn] = []
        self.measures: list[str] = []
        self._sorted_by = 0, False
        self._places: dict[str, tuple[int, float]] = {}  # in that order; kept, as it is sorted anew while scores arrive

    def choose_measures(self, measures: list[str]) -> None:
        count = len(self._state.contents.submissions)
        self.beginResetModel()
        self.measures, self.columns, self.ids, self._places = measures, [], [], {}
        for key in measures:
            self.columns += [SceneColumn(key, number) for number in range(count)] + [SceneColumn(key, 1, 0)] * (
                count == 2
            )
        self.endResetModel()

    def arrange(self, section: int, descending: bool, search: str) -> None:
        ids = list(filter(self._matcher(search), self._state.contents.ids))
        if 0 < section <= len(self.columns):
            if (section, descending) != self._sorted_by:
                self._places.clear()
            column, rows, sign = self.columns[section - 1], self._state.rows, -1 if descending else 1
            for name in rows.keys() - self._places.keys():
                value = self.value(name, column)
                self._places[name] = _LAST if value is None else (group_of(rows[name][column.submission]), sign * value)
            ids.sort(key=lambda name: self._places.get(name, _LAST))
        else:
            ids.sort(key=self._notes if section else lambda name: (len(name), name), reverse=descending)
        self.beginResetModel()
        self.ids, self._sorted_by = ids, (section, descending)
        self.endResetModel()

    def value(self, name: str, column: SceneColumn) -> float | None:
        rows = self._state.rows.get(name)
        if not rows or (value := rows[column.submission].values.get(column.measure)) is None:
            return None
        return value if column.less is None else value - rows[column.less].values.get(column.measure, 0)

    def group(self, name: str) -> int:
        """Of the submission that the table is sorted by."""
        section, rows = self._sorted_by[0], self._state.rows.get(name)
        return group_of(rows[self.columns[section - 1].submission]) if rows and 0 < section <= len(self.columns) else 0

    def _notes(self, name: str) -> str:
        return scene_notes(self._state.rows.get(name, []))

    def _brief_notes(self, name: str) -> str:
        return "; ".join(dict.fromkeys(row.notes for row in self._state.rows.get(name, []) if row.notes))

    def _matcher(self, search: str) -> Callable[[str], bool]:
        """Words must be in the id or the notes, and conditions such as hss < 0.3 hold for the submission on show."""
        shown = self._state.contents.submissions.index(self._state.submission)
        conditions = [
            (SceneColumn(key, shown), _COMPARISONS[sign], float(limit))
            for key, sign, limit in _CONDITION.findall(search.lower())
        ]
        words = _CONDITION.sub("", search.casefold()).split()

        def matches(name: str) -> bool:
            for column, holds, limit in conditions:
                if (value := self.value(name, column)) is None or not holds(value, limit):
                    return False
            return all(word in f"{name} {self._notes(name)}".casefold() for word in words)

        return matches if search else lambda name: True

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.ids)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.columns) + 2

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation is Qt.Orientation.Vertical:
            return None
        is_number = 0 < section <= len(self.columns)
        if role == Role.TextAlignmentRole:
            return _alignment(is_number)
        arrow = "▴▾"[self._sorted_by[1]] if section == self._sorted_by[0] else ""
        if not is_number:
            return ("  Notes" if section else "Scene") + arrow if role == Role.DisplayRole else None
        column, names = self.columns[section - 1], self._state.contents.submissions
        measure, owner = MEASURES[column.measure], "change" if column.less is not None else names[column.submission]
        if role == Role.DisplayRole:
            short = owner if len(owner) <= 11 else f"{owner[:5]}…{owner[-5:]}"
            *above, below = [short, measure.title] if len(names) > 1 else measure.title.rsplit(" ", 1)
            return "\n".join([*above, arrow + below])
        return plain_tip(f"{owner}: {measure.meaning}") if role == Role.ToolTipRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        name, section = self.ids[index.row()], index.column()
        if not 0 < section <= len(self.columns):
            if role == Role.DisplayRole:
                return f"  {self._brief_notes(name)}" if section else name
            if role == Role.ToolTipRole:
                return plain_tip(self._notes(name) or name)
            if role == Role.DecorationRole and not section:
                return self._badge(name)
            return None
        column = self.columns[section - 1]
        if role == Role.DisplayRole:
            if name not in self._state.rows:
                return "…"
            value = self.value(name, column)
            return ("+" if column.less is not None and value and value > 0 else "") + MEASURES[column.measure].text(
                value
            )
        if role == Role.BackgroundRole and column.less is not None and (value := self.value(name, column)):
            tint = QColor(
                theme().accent if (value > 0) == MEASURES[column.measure].higher_is_better else theme().highlight
            )
            tint.setAlphaF(min(abs(value), 0.35))
            return tint
        return _alignment(True) if role == Role.TextAlignmentRole else None

    def _badge(self, name: str) -> Any:
        rows = self._state.rows.get(name, [])
        if any(row.submission and row.standing in (Standing.MISSING, Standing.INVALID) for row in rows):
            return icon("ph.prohibit", "danger")
        return icon("ph.wrench", "warning") if any(row.mends for row in rows) else icon("ph.house-line", "faint")


def _alignment(is_number: bool) -> Qt.AlignmentFlag:
    return (Qt.AlignmentFlag.AlignRight if is_number else Qt.AlignmentFlag.AlignLeft) | Qt.AlignmentFlag.AlignVCenter


class SceneTable(QTableView):
    arranged = Signal()

    def __init__(self, state: InspectorState) -> None:
        super().__init__()
        self._state, self._search = state, ""
        self._chosen: str | None = None  # until the user picks a scene, the worst is shown
        self.scenes = SceneModel(state)
        self.setModel(self.scenes)
        set_role(self, "dense")
        self.setAccessibleName("Scenes")
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setAutoScroll(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        header = self.horizontalHeader()
        header.setStretchLastSection(True)
        header.setHighlightSections(False)
        header.setMinimumSectionSize(24)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        header.sortIndicatorChanged.connect(self._sort)
        self.measure_menu = QMenu(self, toolTipsVisible=True)
        self.measure_menu.aboutToShow.connect(self._list_measures)
        self.pressed.connect(lambda index: self.choose(self.scenes.ids[index.row()], index.column()))
        state.opened.connect(self._reset)
        state.scored.connect(self.arrange)

    def search(self, text: str) -> None:
        self._search = text.strip()
        self.arrange()

    def choose(self, name: str, section: int = 0) -> None:
        """Show a scene, and the submission whose column `section` is."""
        self._chosen = name
        if 0 < section <= len(self.scenes.columns) and (column := self.scenes.columns[section - 1]).less is None:
            self._state.show_submission(self._state.contents.submissions[column.submission])
        self._state.step_to(name)
        self._mark(reveal=True)

    def step(self, rows: int) -> None:
        if ids := self.scenes.ids:
            here = ids.index(self._state.scene_id) if self._state.scene_id in ids else -1
            self.choose(ids[min(max(here + rows, 0), len(ids) - 1)])

    def arrange(self) -> None:
        header, scrolled = self.horizontalHeader(), self.verticalScrollBar().value()
        descending = header.sortIndicatorOrder() is Qt.SortOrder.DescendingOrder
        self.scenes.arrange(header.sortIndicatorSection(), descending, self._search)
        self.verticalScrollBar().setValue(scrolled)
        finished = len(self._state.rows) == len(self._state.contents.ids)
        if self.scenes.ids and not self._chosen and (finished or self._state.scene_id is None):
            self._state.step_to(self.scenes.ids[0])
        self._mark(reveal=False)
        self.arranged.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        page, everything = self.viewport().height() // self.verticalHeader().defaultSectionSize(), len(self.scenes.ids)
        key = Qt.Key
        steps = {key.Key_PageUp: -page, key.Key_PageDown: page, key.Key_Home: -everything, key.Key_End: everything}
        if event.key() in steps:
            self.step(steps[key(event.key())])
        else:
            event.ignore()  # the workspace takes the arrows, wherever the focus is

    def paintEvent(self, event: QPaintEvent) -> None:
        """Rules off the scenes that have no usable prediction, or no truth, from those that have both."""
        super().paintEvent(event)
        top, bottom = max(self.rowAt(0), 0), self.rowAt(self.viewport().height())
        groups = [self.scenes.group(name) for name in self.scenes.ids[top : bottom + 1 or None]]
        with QPainter(self.viewport()) as painter:
            painter.setPen(QColor(theme().muted))
            for row, (above, below) in enumerate(pairwise(groups), top + 1):
                if above != below:
                    painter.drawLine(0, y := self.rowViewportPosition(row), self.viewport().width(), y)

    def _mark(self, reveal: bool) -> None:
        if self._state.scene_id in self.scenes.ids:
            row = self.scenes.ids.index(self._state.scene_id)
            self.selectRow(row)
            if reveal:
                self.scrollTo(self.scenes.index(row, max(self.columnAt(0), 0)))

    def _sort(self) -> None:
        self.arrange()
        self.scrollToTop()

    def _reset(self) -> None:
        if self._chosen and self._chosen in self._state.contents.ids:
            self._state.step_to(self._chosen)
        else:
            self._chosen = None
        self._show_measures(list(self._state.contents.columns))

    def _show_measures(self, measures: list[str]) -> None:
        self.scenes.choose_measures(measures)
        contents, metrics, header = self._state.contents, self.fontMetrics(), self.horizontalHeader()
        widest = max(map(metrics.horizontalAdvance, ["Scene", *contents.ids[:50]]))
        header.resizeSection(0, min(widest + 32, 170))
        for section in range(1, len(self.scenes.columns) + 1):
            widest_value = "0.000" if self.scenes.columns[section - 1].less is None else "+0.000"
            lines = [f"{widest_value}  ", *self.scenes.headerData(section, Qt.Orientation.Horizontal).split("\n")]
            header.resizeSection(section, max(map(metrics.horizontalAdvance, lines)) + 10)
        header.resizeSection(len(self.scenes.columns) + 1, 60)
        worst_is_highest = bool(measures) and MEASURES[measures[0]].higher_is_better is False
        header.setSortIndicator(1, Qt.SortOrder.DescendingOrder if worst_is_highest else Qt.SortOrder.AscendingOrder)
        self.arrange()

    def _list_measures(self) -> None:
        self.measure_menu.clear()
        for key, measure in MEASURES.items():
            action = self.measure_menu.addAction(f"{measure.title}\t{key}", partial(self._toggle, key))
            action.setCheckable(True)
            action.setChecked(key in self.scenes.measures)
            action.setToolTip(measure.meaning)

    def _toggle(self, key: str) -> None:
        measures = self.scenes.measures
        self._show_measures([other for other in measures if other != key] if key in measures else [*measures, key])
