"""The table of scenes."""

from functools import partial
from itertools import pairwise

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QMenu,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from sketchapp.gui.roofs.scene_model import GAIN, Index, SceneModel
from sketchapp.gui.roofs.state import InspectorState
from sketchapp.gui.theme import theme
from sketchapp.gui.widgets import set_role
from sketchapp.roofs.report import MEASURES

WIDEST_IDS = 260  # pixels


class _IdPainter(QStyledItemDelegate):
    """Ids differ at their ends, so one that is too long loses its middle."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        option.textElideMode = Qt.TextElideMode.ElideMiddle


class SceneTable(QTableView):
    arranged = Signal()
    rewound = Signal()  # to the top of a new order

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
        self.setItemDelegateForColumn(0, _IdPainter(self))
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
        state.narrowed.connect(self._narrow)

    def search(self, text: str) -> None:
        self._search = text.strip()
        self.arrange()

    def choose(self, name: str, section: int = 0) -> None:
        """Shows a scene, and the submission whose column `section` is."""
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
        self.rewound.emit()

    def _narrow(self) -> None:
        self._chosen = self._chosen or self._state.scene_id
        self._show_measures(self.scenes.measures)
        self._sort()
        if self._state.loss and self.scenes.ids:
            self.choose(self.scenes.ids[0])

    def _reset(self) -> None:
        if self._chosen and self._chosen in self._state.contents.ids:
            self._state.step_to(self._chosen)
        else:
            self._chosen = None
        self._show_measures(list(self._state.contents.columns))

    def _show_measures(self, measures: list[str]) -> None:
        self.scenes.choose_measures(measures)
        contents, metrics, header = self._state.contents, self.fontMetrics(), self.horizontalHeader()
        # The style knows what the icon and the padding take.
        option, longest = QStyleOptionViewItem(), sorted(contents.ids, key=len)[-200:]
        self.initViewItemOption(option)
        option.features |= option.ViewItemFeature.HasDisplay | option.ViewItemFeature.HasDecoration
        option.text = max(["Scene", *longest], key=metrics.horizontalAdvance)
        needed = self.style().sizeFromContents(QStyle.ContentsType.CT_ItemViewItem, option, QSize(), self)
        header.resizeSection(0, min(needed.width() + 8, WIDEST_IDS))
        for section in range(1, len(self.scenes.columns) + 1):
            column = self.scenes.columns[section - 1]
            widest_value = "0.000" if column.less is None and column.measure != GAIN else "+0.000"
            *above, below = self.scenes.headerData(section, Qt.Orientation.Horizontal).split("\n")
            lines = [f"{widest_value}  ", *above, f"▾ {below.lstrip('▴▾ ')}"]  # Any column may come to be sorted.
            header.resizeSection(section, max(map(metrics.horizontalAdvance, lines)) + 10)
        header.resizeSection(len(self.scenes.columns) + 1, 60)
        worst_is_highest = self._state.loss or (measures and MEASURES[measures[0]].higher_is_better is False)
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
