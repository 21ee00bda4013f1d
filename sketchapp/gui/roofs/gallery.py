"""Every listed scene as a thumbnail, prediction over truth, in the table's order."""

import numpy as np
from PySide6.QtCore import QModelIndex, QRect, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPen, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QListView, QStyledItemDelegate, QStyleOptionViewItem

from sketchapp.gui.canvas.strokes import draw_dots, draw_lines, pen
from sketchapp.gui.jobs import Job
from sketchapp.gui.roofs.colours import side_colour
from sketchapp.gui.roofs.scene_model import Index, SceneColumn
from sketchapp.gui.roofs.scene_table import SceneTable
from sketchapp.gui.roofs.state import InspectorState
from sketchapp.gui.theme import theme
from sketchapp.gui.widgets import set_role
from sketchapp.roofs.report import MEASURES
from sketchapp.roofs.thumbnails import Thumbnail

LEAST_WIDTH, CAPTION, GAP = 160, 22, 4
CROWD = 100  # more edges are hairlines


class SceneGallery(QListView):
    """It shares the table's model. Thumbnails are fetched as they come into sight."""

    opened = Signal()  # the user wants the chosen scene in 3D

    def __init__(self, state: InspectorState, table: SceneTable) -> None:
        super().__init__()
        self._state, self._table = state, table
        self.thumbnails: dict[tuple[str, str], Thumbnail] = {}  # by submission and scene
        self._wanted: set[tuple[str, str]] = set()
        self._shown = "", ""  # the submission and the scene that were last painted as current
        self._scrolled = 0
        self._job = Job(self, worker=state.worker)
        self._asking = QTimer(self, singleShot=True)
        self.setModel(table.scenes)
        self.setItemDelegate(_TilePainter(self))
        self.setAccessibleName("Gallery")
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setUniformItemSizes(True)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setViewportMargins(6, 6, 0, 0)
        set_role(self, "plain")
        self._asking.timeout.connect(self._ask)
        self._job.finished.connect(self._take)
        self.pressed.connect(lambda index: table.choose(table.scenes.ids[index.row()]))
        self.doubleClicked.connect(self.opened)
        table.scenes.modelAboutToBeReset.connect(self._note_place)
        table.arranged.connect(self._keep_place)
        table.rewound.connect(self.scrollToTop)
        state.opened.connect(self._forget)
        state.stepped.connect(self._follow)
        state.changed.connect(self._follow)

    def paint_tile(self, painter: QPainter, cell: QRect, row: int) -> None:
        state, name, colours = self._state, self._table.scenes.ids[row], theme()
        card, is_current = cell.adjusted(GAP, GAP, -GAP, -GAP), name == state.scene_id
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(colours.text if is_current else colours.border), 2 if is_current else 1))
        painter.setBrush(QColor(colours.backdrop))
        painter.drawRoundedRect(card, 7, 7)

        ranking, strip = state.contents.conventions.ranking, card.adjusted(8, card.height() - CAPTION, -8, -2)
        value = self._table.scenes.value(name, SceneColumn(ranking, state.contents.submissions.index(state.submission)))
        score, metrics = "" if value is None else MEASURES[ranking].text(value), self.fontMetrics()
        room = strip.width() - metrics.horizontalAdvance(f" {score}")
        painter.setPen(QColor(colours.muted))
        painter.drawText(
            strip, Qt.AlignmentFlag.AlignVCenter, metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, room)
        )
        painter.setPen(QColor(colours.text))
        painter.drawText(strip, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, score)

        if (thumbnail := self.thumbnails.get((state.submission, name))) is None:
            self._wanted.add((state.submission, name))
            self._asking.start()
            return
        area = card.adjusted(2, 2, -2, -CAPTION)
        painter.setClipRect(area)
        painter.translate(area.topLeft())
        for predicted, segments in enumerate(thumbnail.placed(area.width(), area.height())):
            colour, is_loose = side_colour(bool(predicted)), np.all(segments[:, 0] == segments[:, 1], axis=1)
            draw_lines(
                painter, segments[~is_loose], pen(colour, 1 if len(segments) > CROWD else 1.3 if predicted else 2.6)
            )
            draw_dots(painter, segments[is_loose, 0], 3.5, colour)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        across, key = max(self.viewport().width() // self.gridSize().width(), 1), Qt.Key
        steps = {key.Key_Left: -1, key.Key_Right: 1, key.Key_Up: -across, key.Key_Down: across}
        if event.key() in steps:
            self._table.step(steps[key(event.key())])
        elif event.key() in (key.Key_Return, key.Key_Enter):
            self.opened.emit()
        else:
            self._table.keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        room = self.viewport().width() - 2
        width = room // max(room // LEAST_WIDTH, 1)
        self.setGridSize(QSize(width, width * 3 // 4 + CAPTION))
        self.verticalScrollBar().setSingleStep(20)
        super().resizeEvent(event)

    def showEvent(self, event: QShowEvent) -> None:
        self.scrollTo(self._current())

    def _current(self) -> QModelIndex:
        scenes, name = self._table.scenes, self._state.scene_id
        return scenes.index(scenes.ids.index(name), 0) if name in scenes.ids else QModelIndex()

    def _follow(self) -> None:
        if (shown := (self._state.submission, self._state.scene_id or "")) != self._shown and self.isVisible():
            if shown[1] != self._shown[1]:
                self.scrollTo(self._current())
            self.viewport().update()
        self._shown = shown

    def _note_place(self) -> None:
        self._scrolled = self.verticalScrollBar().value()

    def _keep_place(self) -> None:
        """The model is reset whenever more scores arrive."""
        if self.isVisible():
            self.doItemsLayout()
            self.verticalScrollBar().setValue(self._scrolled)

    def _ask(self) -> None:
        if not self._job.busy and (wanted := self._wanted - self.thumbnails.keys()):
            self._job.start("sketchapp.gui.roofs.whole_tasks:thumbnails", self._state.contents.key, wanted)
        self._wanted = set()

    def _take(self, thumbnails: dict[tuple[str, str], Thumbnail]) -> None:
        self.thumbnails |= thumbnails
        self.viewport().update()

    def _forget(self) -> None:
        self._job.cancel()
        self.thumbnails, self._wanted = {}, set()


class _TilePainter(QStyledItemDelegate):
    def __init__(self, gallery: SceneGallery) -> None:
        super().__init__(gallery)
        self._gallery = gallery

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._gallery.gridSize()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.save()
        self._gallery.paint_tile(painter, option.rect, index.row())
        painter.restore()
