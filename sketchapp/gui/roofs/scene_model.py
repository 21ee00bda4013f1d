"""The listed scenes: a row for each, and for each measure a column for each submission."""

from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt

from sketchapp.gui.icons import icon
from sketchapp.gui.roofs.state import InspectorState
from sketchapp.gui.theme import theme, translucent
from sketchapp.gui.widgets import plain_tip
from sketchapp.roofs.filtering import scene_filter
from sketchapp.roofs.report import MEASURES, Measure, group_of, scene_notes
from sketchapp.roofs.results import Standing

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_ROOT = QModelIndex()
_LAST = len(Standing), 0.0  # the place of a scene that has no value
GAIN = "gain"  # the column that is added while only one loss's scenes are listed
_MEASURES = MEASURES | {GAIN: Measure("Gain", "What this scene would gain with the chosen loss put right", True)}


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
        names = self._state.contents.submissions
        count = len(names)
        self.beginResetModel()
        self.measures, self.ids, self._places = measures, [], {}
        self.columns = [SceneColumn(GAIN, names.index(self._state.loss_owner))] if self._state.loss else []
        for key in measures:
            self.columns += [SceneColumn(key, number) for number in range(count)]
            self.columns += [SceneColumn(key, 1, 0)] * (count == 2)
        self.endResetModel()

    def arrange(self, section: int, descending: bool, search: str) -> None:
        ids = list(self._state.loss.scenes if self._state.loss else self._state.contents.ids)
        if search:
            passes = scene_filter(search, self._state.contents.submissions.index(self._state.submission))
            ids = [name for name in ids if passes(name, self._state.rows.get(name, ()))]
        if 0 < section <= len(self.columns) and self.columns[section - 1].measure == GAIN:
            ids = ids if descending else ids[::-1]
        elif 0 < section <= len(self.columns):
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
        if column.measure == GAIN:
            return self._state.loss.scenes.get(name) if self._state.loss else None
        rows = self._state.rows.get(name)
        if not rows or (value := rows[column.submission].values.get(column.measure)) is None:
            return None
        return value if column.less is None else value - rows[column.less].values.get(column.measure, 0)

    def group(self, name: str) -> int:
        """Returns the scene's group in the submission that the table is sorted by."""
        section, rows = self._sorted_by[0], self._state.rows.get(name)
        if not rows or not 0 < section <= len(self.columns) or self.columns[section - 1].measure == GAIN:
            return 0
        return group_of(rows[self.columns[section - 1].submission])

    def _notes(self, name: str) -> str:
        return scene_notes(self._state.rows.get(name, []))

    def _brief_notes(self, name: str) -> str:
        return "; ".join(dict.fromkeys(row.notes for row in self._state.rows.get(name, []) if row.notes))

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
            return ("  Notes" if section else "Scene") + f" {arrow}".rstrip() if role == Role.DisplayRole else None
        column, names = self.columns[section - 1], self._state.contents.submissions
        measure, owner = _MEASURES[column.measure], "change" if column.less is not None else names[column.submission]
        if role == Role.DisplayRole:
            short = owner if len(owner) <= 11 else f"{owner[:5]}…{owner[-5:]}"
            *above, below = [short, measure.title] if len(names) > 1 else measure.title.rsplit(" ", 1)
            return "\n".join([*above, f"{arrow} {below}".lstrip()])
        return plain_tip(f"{owner}: {measure.meaning}") if role == Role.ToolTipRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        name, section = self.ids[index.row()], index.column()
        if not 0 < section <= len(self.columns):
            if role == Role.DisplayRole:
                return f"  {self._brief_notes(name)}" if section else name
            if role == Role.ToolTipRole:
                return plain_tip("\n".join(filter(None, [name, self._notes(name)])))
            if role == Role.DecorationRole and not section:
                return self._badge(name)
            return None
        column = self.columns[section - 1]
        if role == Role.DisplayRole:
            if name not in self._state.rows and column.measure != GAIN:
                return "…"
            value = self.value(name, column)
            sign = "+" if column.less is not None and value and value > 0 else ""
            return sign + _MEASURES[column.measure].text(value)
        if role == Role.BackgroundRole and column.less is not None and (value := self.value(name, column)):
            is_better = (value > 0) == MEASURES[column.measure].higher_is_better
            return translucent(theme().good if is_better else theme().danger, min(abs(value), 0.35))
        return _alignment(True) if role == Role.TextAlignmentRole else None

    def _badge(self, name: str) -> Any:
        rows = self._state.rows.get(name, [])
        if any(row.submission and row.standing in (Standing.MISSING, Standing.INVALID) for row in rows):
            return icon("ph.prohibit", "danger")
        return icon("ph.wrench", "text") if any(row.mends for row in rows) else icon("ph.house-line", "faint")


def _alignment(is_number: bool) -> Qt.AlignmentFlag:
    return (Qt.AlignmentFlag.AlignRight if is_number else Qt.AlignmentFlag.AlignLeft) | Qt.AlignmentFlag.AlignVCenter
