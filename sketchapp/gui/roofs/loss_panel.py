"""What the whole submission loses its score to, ranked by what each cause would give back."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QShowEvent
from PySide6.QtWidgets import (
    QPushButton,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from sketchapp.gui.jobs import Job
from sketchapp.gui.layout import column, fill
from sketchapp.gui.roofs.scene_model import Index
from sketchapp.gui.roofs.state import InspectorState
from sketchapp.gui.roofs.working import JobProgress
from sketchapp.gui.theme import theme
from sketchapp.gui.widgets import capitalised, label, plain_tip, set_role
from sketchapp.roofs.report import RANKING_TITLES
from sketchapp.roofs.results import Grouping, Loss

NUMBER, SHARE = Qt.ItemDataRole.UserRole, Qt.ItemDataRole.UserRole + 1  # a loss's place, and its bar's length
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
HEADINGS = {
    "": "",
    "Gain": "How much the score would improve with this alone put right. Gains overlap, so they do not add up.",
    "Cost": "Its share of the mean loss. Costs add up, within kinds of error and within terms.",
    "Scenes": "How many scenes have it",
}


class LossPanel(QWidget):
    """A submission's losses are worked out when they are first looked at."""

    def __init__(self, state: InspectorState) -> None:
        super().__init__()
        self._state = state
        self._found: dict[str, list[Loss]] = {}  # by submission
        self._subject: str | None = None  # the submission that is on show, or being worked on
        self.job = Job(self, refused=self._refuse, worker=state.worker)
        self.caption, self.progress = label("", "muted", wrap=True), JobProgress(self.job)
        self.again, self.tree = QPushButton("Find the Losses"), QTreeWidget()
        self._lay_out()
        self.job.finished.connect(self._take)
        self.progress.cancelled.connect(self._stop)
        self.again.clicked.connect(self._find)
        self.tree.itemClicked.connect(self._choose)
        self.tree.itemActivated.connect(self._choose)
        state.opened.connect(self._forget)
        state.changed.connect(self._follow)
        state.narrowed.connect(self._mark)

    @property
    def losses(self) -> list[Loss]:
        return self._found.get(self._subject or "", [])

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def _follow(self) -> None:
        if self.isVisible() and self._subject != self._state.submission and self._state.contents.ids:
            self._subject = self._state.submission
            self._find()

    def _find(self) -> None:
        state = self._state
        self.job.cancel()
        self.again.hide()
        self.tree.clear()
        if not state.submission:
            self.caption.setText("Open predictions to see what loses them the most.")
        elif state.submission in self._found:
            self._list()
        else:
            self.caption.setText("Mending each kind of error in each scene…")
            self.job.start("sketchapp.gui.roofs.whole_tasks:losses", state.contents.key, state.submission)

    def _take(self, losses: list[Loss]) -> None:
        self._found[self._subject or ""] = losses
        self._list()

    def _refuse(self, error: Exception) -> None:
        self.caption.setText(f"{capitalised(str(error))}.")

    def _stop(self) -> None:
        self.caption.setText("Cancelled.")
        self.again.show()

    def _forget(self) -> None:
        self.job.cancel()
        self._found, self._subject = {}, None

    def _choose(self, item: QTreeWidgetItem) -> None:
        if (number := item.data(0, NUMBER)) is not None:
            self._state.narrow_to(self.losses[number])

    def _mark(self) -> None:
        if self._state.loss is None:
            self.tree.clearSelection()

    def _list(self) -> None:
        title, losses = RANKING_TITLES[self._state.contents.conventions.ranking], self.losses
        self.caption.setText(
            f"The {title} that each would give back, if it alone were put right. Click one to list its scenes."
            if losses
            else "Nothing is lost."
        )
        most, bold, grouping = max((loss.gain for loss in losses), default=0), self.font(), None
        bold.setBold(True)
        for number, loss in enumerate(losses):
            if grouping is not (grouping := loss.grouping):
                self._add_heading(loss.grouping).setFont(0, bold)
            cells = [loss.name.capitalize(), f"{loss.gain:z.3f}", f"{loss.cost:z.3f}", f"{len(loss.scenes):,}"]
            item = QTreeWidgetItem(self.tree, cells)
            item.setData(0, NUMBER, number)
            item.setData(0, SHARE, loss.gain / most if loss.gain > 0 else 0.0)
            item.setToolTip(0, plain_tip(loss.meaning))
            item.setSelected(loss is self._state.loss)
            for section in 1, 2, 3:
                item.setTextAlignment(section, RIGHT)

    def _add_heading(self, grouping: Grouping) -> QTreeWidgetItem:
        item = QTreeWidgetItem(self.tree, [f"By {grouping}"])
        item.setFlags(Qt.ItemFlag.ItemIsEnabled)
        item.setFirstColumnSpanned(True)
        item.setTextAlignment(0, Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignBottom)
        return item

    def _lay_out(self) -> None:
        tree, header = self.tree, self.tree.header()
        set_role(tree, "dense")
        tree.setAccessibleName("Losses")
        tree.setHeaderLabels(list(HEADINGS))
        tree.setRootIsDecorated(False)
        tree.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        tree.setItemDelegateForColumn(0, _BarPainter(tree))
        header.setStretchLastSection(False)
        header.setMinimumSectionSize(self.fontMetrics().horizontalAdvance("−0.000"))
        header.setSectionResizeMode(header.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(0, header.ResizeMode.Stretch)
        header.setDefaultAlignment(RIGHT)
        for section, meaning in enumerate(HEADINGS.values()):
            tree.headerItem().setToolTip(section, meaning)
        self.again.hide()
        fill(self, column(self.caption, self.progress, self.again, (tree, 1), margin=10, spacing=6))


class _BarPainter(QStyledItemDelegate):
    """A bar under each name, as long as its gain."""

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return super().sizeHint(option, index) + QSize(0, 5)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        if share := index.data(SHARE):
            cell = option.rect
            painter.fillRect(
                QRectF(cell.left() + 3, cell.bottom() - 2, (cell.width() - 6) * share, 2), QColor(theme().good)
            )
