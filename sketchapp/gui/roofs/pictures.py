"""The scene's views, with both wireframes projected onto their segmentation or depth."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QAction, QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QFrame, QHBoxLayout, QScrollArea, QVBoxLayout, QWidget

from sketchapp.gui.canvas.strokes import draw_dots, draw_lines, pen
from sketchapp.gui.icons import icon
from sketchapp.gui.jobs import Job
from sketchapp.gui.pixels import image_of
from sketchapp.gui.roofs.enlarged_picture import CROWD, EnlargedPicture
from sketchapp.gui.roofs.messages import Picture
from sketchapp.gui.roofs.state import InspectorState
from sketchapp.gui.theme import theme, translucent
from sketchapp.gui.widgets import button_bar, chooser, float_over, label
from sketchapp.roofs.explanation import PREDICTED_COLOUR, TRUE_COLOUR
from sketchapp.roofs.scene import Layer
from sketchapp.roofs.wireframe import Wireframe

THUMBNAIL = QSize(128, 96)
MOST_VIEWS = 48  # a general COLMAP model may have thousands
LAYERS = {"Gestalt": Layer.GESTALT, "ADE20K": Layer.ADE, "Depth": Layer.DEPTH}
MOST_PAINTED = 2000  # predicted points and edges; more, in every view, would stall the window


class ViewThumbnail(QWidget):
    clicked = Signal()

    def __init__(self, state: InspectorState) -> None:
        super().__init__()
        self._state = state
        self.picture: Picture | None = None
        self.marked = False
        self._image = QImage()
        self._drawn: object = None
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        state.changed.connect(self._follow)

    def show_picture(self, picture: Picture | None) -> None:
        self.picture, self._image = picture, QImage()
        if picture is not None and picture.pixels is not None:
            self._image = image_of(picture.pixels)
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            painter.fillRect(self.rect(), QColor(theme().backdrop))
            if self.picture is None:
                return
            view = self.picture.view
            native = QSize(*self.picture.size)
            area = QRectF(QPointF(), native.scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio).toSizeF())
            area.moveCenter(QRectF(self.rect()).center())
            painter.fillRect(area, QColor(theme().hover))
            painter.setOpacity(0.8)  # the organisers' colours would drown the lines
            painter.drawImage(area, self._image)
            painter.setOpacity(1)
            painter.translate(area.topLeft())
            self._paint_wireframes(painter, area.size().toSize())
            caption = self.picture.problem or view.id + ("" if view.camera else ", no pose")
            caption = self.fontMetrics().elidedText(caption, Qt.TextElideMode.ElideMiddle, int(area.width()) - 8)
            strip = QRectF(0, area.height() - 18, self.fontMetrics().horizontalAdvance(caption) + 8, 18)
            painter.fillRect(strip, translucent(theme().raised, 0.8))
            painter.setPen(QColor(theme().text))
            painter.drawText(strip, Qt.AlignmentFlag.AlignCenter, caption)
            if self.marked:
                painter.setPen(QPen(QColor(theme().accent), 3))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(QRectF(QPointF(), area.size()))

    def _paint_wireframes(self, painter: QPainter, size: QSize) -> None:
        if self.picture is None or self.picture.view.camera is None:
            return
        camera, (truth, predicted) = self.picture.view.camera.resized(size.width(), size.height()), self._state.roofs
        if len(predicted.vertices) + len(predicted.edges) > MOST_PAINTED:
            predicted = Wireframe()
        sides = (*camera.frame(truth), TRUE_COLOUR), (*camera.frame(predicted), PREDICTED_COLOUR)
        for _, segments, _ in sides:
            if len(segments) <= CROWD:
                draw_lines(painter, segments, pen(translucent("white", 0.85), 2))
        for corners, segments, colour in sides:
            draw_lines(painter, segments, pen(colour, 1 if len(segments) <= CROWD else 1 / self.devicePixelRatioF()))
            draw_dots(painter, corners, 3, colour)

    def _follow(self) -> None:
        if (shown := self._state.preview or self._state.explanation) is not self._drawn:
            self._drawn = shown
            self.update()


class PictureStrip(QWidget):
    """Thumbnails, of which a click enlarges one. Images are decoded only as they are shown."""

    enlarged = Signal(bool)

    def __init__(self, state: InspectorState) -> None:
        super().__init__()
        self._state = state
        self.chosen: int | None = None
        self.large = EnlargedPicture(state)
        self.back = QAction(icon("ph.x"), "Back to 3D", self)
        self.thumbnails: list[ViewThumbnail] = []
        self.layer = chooser("Image", LAYERS)
        self._small_job, self._large_job = Job(self, worker=state.worker), Job(self, worker=state.worker)
        self._lay_out()
        self._small_job.yielded.connect(self._take_thumbnails)
        self._large_job.yielded.connect(lambda pictures: self.large.show_picture(pictures[0][1]))
        self.layer.activated.connect(self._load)
        self.back.triggered.connect(lambda: self.enlarge(None))
        state.opened.connect(self._hide_if_empty)
        state.stepped.connect(self._clear)
        state.surrounded.connect(self._load)
        self.hide()

    def enlarge(self, number: int | None) -> None:
        if number != self.chosen:
            self.large.fit()
        self.chosen = number
        for place, thumbnail in enumerate(self.thumbnails):
            thumbnail.marked = place == number
            thumbnail.update()
        if number is not None and self._state.scene:
            self.large.show_picture(self.thumbnails[number].picture)
            self._request(self._large_job, [number], 1000)
        self.enlarged.emit(number is not None)

    def _clear(self) -> None:
        self._small_job.cancel()
        self._large_job.cancel()
        self.large.show_picture(None)
        self.large.fit()
        for view in self.thumbnails:
            view.show_picture(None)

    def _hide_if_empty(self) -> None:
        if not self._state.contents.ids:
            self.enlarge(None)
            self.hide()

    def _load(self) -> None:
        if self._state.scene is None:
            return
        views, explanation = self._state.scene.views, self._state.explanation
        has_lines = explanation is None or len(explanation.prediction.vertices) or len(explanation.truth.vertices)
        count = min(len(views), MOST_VIEWS) if has_lines or any(view.images for view in views) else 0
        while len(self.thumbnails) < count:
            thumbnail = ViewThumbnail(self._state)
            thumbnail.setFixedSize(THUMBNAIL)
            thumbnail.clicked.connect(partial(self._toggle, len(self.thumbnails)))
            self._row.insertWidget(len(self.thumbnails), thumbnail)
            self.thumbnails.append(thumbnail)
        for number, thumbnail in enumerate(self.thumbnails):
            thumbnail.setVisible(number < count)
        self.setVisible(count > 0)
        self._request(self._small_job, list(range(count)), round(1.5 * THUMBNAIL.height() * self.devicePixelRatioF()))
        self.enlarge(None if self.chosen is None or not count else min(self.chosen, count - 1))

    def _toggle(self, number: int) -> None:
        self.enlarge(None if number == self.chosen else number)

    def _request(self, job: Job, numbers: list[int], height: int) -> None:
        state = self._state
        job.start(
            "sketchapp.gui.roofs.scene_tasks:load_pictures",
            state.contents.key,
            state.scene_id,
            LAYERS[self.layer.currentText()],
            numbers,
            height,
        )

    def _take_thumbnails(self, pictures: list[tuple[int, Picture]]) -> None:
        for number, picture in pictures:
            self.thumbnails[number].show_picture(picture)

    def _lay_out(self) -> None:
        float_over(
            self.large, button_bar([self.back], text=True), Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignRight
        )
        film = QWidget()
        self._row = QHBoxLayout(film)
        self._row.setContentsMargins(0, 0, 0, 0)
        self._row.addStretch()
        scroller = QScrollArea(widgetResizable=True)
        scroller.setWidget(film)
        scroller.setFrameShape(QFrame.Shape.NoFrame)
        scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroller.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroller.setFixedHeight(THUMBNAIL.height() + 12)
        side, whole = QVBoxLayout(), QHBoxLayout(self)
        side.addWidget(label("Views", "heading"))
        side.addWidget(self.layer)
        side.addWidget(label("Click to enlarge", "muted"))
        side.addStretch()
        self.layer.setMinimumContentsLength(7)
        whole.setContentsMargins(12, 6, 8, 2)
        whole.addLayout(side)
        whole.addWidget(scroller, 1)
