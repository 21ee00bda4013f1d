"""After a run: each object's error before and after, and its truth beside the two reconstructions."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from sketchapp.gui.jobs import Job
from sketchapp.gui.lab.messages import ReconstructionPair
from sketchapp.gui.lab.pictures import USUAL_VIEW
from sketchapp.gui.layout import column, fill, row, split
from sketchapp.gui.theme import theme, themes
from sketchapp.gui.viewer.orbit import Orbit
from sketchapp.gui.viewer.solid_view import SolidView
from sketchapp.gui.widgets import capitalised, chooser, label, set_role, swatch
from sketchapp.hillclimb.settings import Settings
from sketchapp.learn.events import Group, LearningResult

COLUMNS = ("Object", "Manual", "Learned", "Change")
PANES = ("Truth", "Manual", "Learned")
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class ObjectRow(QTreeWidgetItem):
    def __init__(self, index: int, name: str, manual: float, learned: float) -> None:
        super().__init__([capitalised(name), f"{manual:.1f}", f"{learned:.1f}", f"{learned - manual:+.1f}"])
        self.index, self.keys = index, (name.casefold(), manual, learned, learned - manual)
        for section in range(1, len(COLUMNS)):
            self.setTextAlignment(section, RIGHT)
        self.setIcon(0, swatch(theme().danger if learned > manual else theme().good))


class Results(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._outcome: LearningResult | None = None
        self._rows: list[ObjectRow] = []
        self.comparison: ReconstructionPair | None = None
        self.group, self.view_number = chooser("Drawings", {}), chooser("View", {})
        self.table, self.tally, self.name = QTreeWidget(), label("", "muted"), label("", "heading")
        self.views, self.captions = [SolidView() for _ in PANES], [label(pane, "heading") for pane in PANES]
        self.job = Job(self)
        self._lay_out()
        for view in self.views:
            for other in self.views:
                view.orbit_changed.connect(other.set_orbit)
        self.views[0].set_orbit(self.views[0].framed(Orbit(USUAL_VIEW)))
        self.group.activated.connect(self._list)
        self.table.header().sortIndicatorChanged.connect(self._sort)
        self.table.currentItemChanged.connect(self._compare)
        self.view_number.activated.connect(self._show_view)
        self.job.finished.connect(self._show_comparison)
        themes.changed.connect(self._list)

    def show_outcome(self, outcome: LearningResult) -> None:
        self._outcome = outcome
        self.group.clear()
        self.group.addItems([group.label for group in outcome.samples])
        self.group.setCurrentText(Group.TEST.label)
        self._list()

    def _chosen(self, outcome: LearningResult) -> Group:
        return list(outcome.samples)[self.group.currentIndex()]

    def _list(self) -> None:
        if (outcome := self._outcome) is None:
            return
        group = self._chosen(outcome)
        names = [sample.known.name for sample in outcome.samples[group]]
        manual, learned = outcome.manual[group], outcome.best.errors[group]
        self.tally.setText(f"{(learned < manual).sum()} better, {(learned > manual).sum()} worse")
        self.table.clear()
        self._rows = list(map(ObjectRow, range(len(names)), names, manual.tolist(), learned.tolist()))
        self._sort()
        self.table.setCurrentItem(self._rows[0])

    def _sort(self) -> None:
        header, current = self.table.header(), self.table.currentItem()
        descending = header.sortIndicatorOrder() is Qt.SortOrder.DescendingOrder
        self._rows.sort(key=lambda item: item.keys[header.sortIndicatorSection()], reverse=descending)
        arrows = {header.sortIndicatorSection(): "▴▾"[descending]}
        self.table.setHeaderLabels([arrows.get(section, "") + title for section, title in enumerate(COLUMNS)])
        with QSignalBlocker(self.table):
            self.table.invisibleRootItem().takeChildren()
            self.table.addTopLevelItems(self._rows)
            if current:
                self.table.setCurrentItem(current)
        self.table.scrollToTop()

    def _compare(self, item: ObjectRow | None) -> None:
        if item and (outcome := self._outcome):
            manual = Settings(adaptive=outcome.plan.adaptive)
            sample = outcome.samples[self._chosen(outcome)][item.index]
            self.job.start(
                "sketchapp.gui.lab.tasks:compare", sample, [manual, replace(manual, weights=outcome.best.last.best)]
            )

    def _show_comparison(self, comparison: ReconstructionPair) -> None:
        self.comparison = comparison
        self.name.setText(capitalised(comparison.sample.known.name))
        self.view_number.clear()
        if comparison.sample.selected:
            self.view_number.addItem("Best view of each", None)
        for number in range(len(comparison.errors)):
            self.view_number.addItem(f"View {number + 1}", number)
        self._show_view()

    def _show_view(self) -> None:
        if (comparison := self.comparison) is None:
            return
        self.views[0].show_model(comparison.truth)
        chosen = self.view_number.currentData()
        for side, errors in enumerate(comparison.errors.T):
            number = int(errors.argmin()) if chosen is None else chosen
            self.views[side + 1].show_model(comparison.models[number][side])
            self.captions[side + 1].setText(f"{PANES[side + 1]}: error {errors[number]:.1f}")

    def _lay_out(self) -> None:
        table, header = self.table, self.table.header()
        set_role(table, "dense")
        table.setAccessibleName("Errors by object")
        table.setHeaderLabels(COLUMNS)
        table.setIconSize(QSize(12, 12))
        table.setRootIsDecorated(False)
        table.setUniformRowHeights(True)
        header.setStretchLastSection(False)
        header.setSectionsMovable(False)
        header.setSectionsClickable(True)
        header.setSortIndicator(len(COLUMNS) - 1, Qt.SortOrder.AscendingOrder)
        header.setDefaultSectionSize(self.fontMetrics().horizontalAdvance("Learned") + 14)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for section in range(1, len(COLUMNS)):
            table.headerItem().setTextAlignment(section, RIGHT)
        for box in (self.group, self.view_number):
            box.setMinimumContentsLength(12)
        self.name.setMinimumWidth(1)
        for view, caption in zip(self.views, self.captions, strict=True):
            view.setAccessibleName(caption.text())
            view.setMinimumSize(100, 100)
            caption.setParent(view)
            caption.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
            caption.setGeometry(12, 8, 240, self.fontMetrics().height() + 4)
        listing = column(row(self.group, None, self.tally), (table, 1), margin=10)
        panes = row(*((view, 1) for view in self.views), spacing=2)
        solids = column(row(self.name, None, self.view_number, margin=10), (panes, 1), spacing=0)
        fill(self, split({listing: 380, solids: 720}))
