"""The canvas widget: it hands pointer events to the current tool's state, and paints."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QCoreApplication, QEvent, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import (
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QSinglePointEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from sketchapp.geometry.arrays import Floats
from sketchapp.gui.canvas import marks, strokes
from sketchapp.gui.canvas.guides import Guide
from sketchapp.gui.canvas.page import Pointer, ScreenPage
from sketchapp.gui.canvas.painting import PagePainter
from sketchapp.gui.canvas.tools.line import LineTool
from sketchapp.gui.canvas.tools.pan import Panning
from sketchapp.gui.canvas.tools.state import Idle, OnPart, State, is_drag
from sketchapp.gui.canvas.tools.vanishing import grab_vanishing_point
from sketchapp.gui.canvas.viewport import Viewport
from sketchapp.gui.picking import NOTHING
from sketchapp.gui.pixels import pixel_of
from sketchapp.gui.session import Selection, Session
from sketchapp.gui.theme import theme, themes, translucent

ZOOM_PER_NOTCH = 1.2
SETTLE_MILLISECONDS = 120
NOTE_PIXELS = 120  # a note goes once the pointer has moved on this far
MODIFIERS = (Qt.Key.Key_Shift, Qt.Key.Key_Control)


class Canvas(QWidget):
    state_changed = Signal()
    zoom_changed = Signal(float)
    menu_requested = Signal(QPoint)  # on the screen

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.page = ScreenPage(session)
        self._painter = PagePainter(self.page)
        self._tool: type[Idle] = LineTool
        self.state: State = LineTool(self.page)
        self._button = Qt.MouseButton.NoButton  # the one whose release the state is waiting for
        self._space_held = False
        self._fitted: Viewport | None = None  # while this is the viewport, the drawing stays fitted
        self._settling = QTimer(self, singleShot=True, interval=SETTLE_MILLISECONDS)
        self._settling.timeout.connect(self.update)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAccessibleName("Drawing")
        self.setMinimumSize(300, 240)
        self.setCursor(self.state.cursor)
        self.pointer = Pointer(np.zeros(2))  # the latest
        self._on_suggestion: Pointer | None = None  # a press that accepts one, unless it becomes a drag
        self._released = np.zeros(2)  # where the last gesture ended
        self.page.drafter.busy_changed.connect(self._on_busy)
        self.page.drafter.refused.connect(self.tell)
        session.replaced.connect(self.fit)
        session.edited.connect(self._on_edit)
        session.model_changed.connect(self._on_model)
        for signal in (
            session.selection_changed,
            session.marks_toggled,
            themes.changed,
            self._painter.underlay.decoded,
        ):
            signal.connect(self._repaint_all)
        for signal in (session.shown_changed, session.lights_changed):
            signal.connect(self.update)

    @property
    def in_gesture(self) -> bool:
        return not isinstance(self.state, Idle)

    @property
    def is_grabbing(self) -> bool:
        """Whether a drag would move the page, whichever tool is in hand."""
        return self._space_held

    def set_tool(self, tool: type[Idle]) -> None:
        self._tool, self.page.note = tool, ""
        self.cancel()

    def set_guide(self, guide: Guide | None) -> None:
        self.page.guide = guide
        self._repaint_all()

    def show_underlay(self, shown: bool) -> None:
        self.page.shows_underlay = shown
        self._repaint_all()

    def show_template(self, path: Floats | None) -> None:
        self.page.template = path
        self.state_changed.emit()
        self.update()

    def tell(self, note: str) -> None:
        """Say, beside the pointer, why nothing happened."""
        self.page.note = note
        self.update()

    def cancel(self) -> None:
        """Drop any gesture, leaving the document as it was."""
        self._button, self._on_suggestion = Qt.MouseButton.NoButton, None
        self._enter(self._tool(self.page))
        self.session.preview(None)

    def fit(self) -> None:
        self._fitted = self.page.viewport.fitted(self._corners())
        self._look(self._fitted)

    def zoom(self, notches: float) -> None:
        self._look(self.page.viewport.zoomed(ZOOM_PER_NOTCH**notches, self.page.viewport.middle))

    def _suggestion_at(self, pointer: Pointer) -> int | None:
        """A click on one accepts it, whichever drawing tool is in hand."""
        is_free = isinstance(self.state, Idle) and not isinstance(self.state, OnPart)
        return self.page.suggestion_at(pointer) if is_free else None

    def _corners(self) -> Floats:
        return self.session.document.drawing().extent

    def _look(self, viewport: Viewport) -> None:
        self.page.viewport = viewport
        self._settling.start()
        self.zoom_changed.emit(viewport.zoom)
        self.update()

    def _enter(self, state: State) -> None:
        # Qt would drop the moves that queue up while the window is busy, and so cut the corners off a stroke.
        keeps_moves = state.follows_path and self.underMouse()
        QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_CompressHighFrequencyEvents, not keeps_moves)
        if state is not self.state:
            self.state = state
            self._show_cursor()
            self.state_changed.emit()
        self.update()

    def _show_cursor(self) -> None:
        grabbing = self._space_held and not isinstance(self.state, Panning)
        cursor = Qt.CursorShape.BusyCursor if self.page.drafter.busy else self.state.cursor
        self.setCursor(Qt.CursorShape.OpenHandCursor if grabbing else cursor)

    def _on_busy(self) -> None:
        self._show_cursor()
        self.update()

    def _on_edit(self) -> None:
        if self.session.history.undo_label or self.session.document.is_blank:
            self._fitted = None  # the page must not move under someone who is drawing
        self._painter.invalidate()
        self.page.note = ""
        self.cancel()

    def _on_model(self) -> None:
        if not self.session.dragging:  # the picture has no marks meanwhile
            self._painter.invalidate()
        self.update()

    def _repaint_all(self) -> None:
        self._painter.invalidate()
        self.update()

    # Events

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._painter.paint(painter, hurry=self._settling.isActive())
            self._paint_passing(painter)

    def _paint_passing(self, painter: QPainter) -> None:
        page, to_pixels = self.page, self.page.viewport.to_pixels
        if page.template is not None:
            strokes.draw_path(painter, to_pixels(page.template), strokes.pen(translucent(theme().accent, 0.22), 9))
        if self.underMouse() and (line := self._suggestion_at(self.pointer)) is not None:
            marks.draw_suggested(painter, page.suggested_pixels()[[line]], pointed_at=True)
        else:
            self.state.paint(painter)
        if page.note:
            strokes.draw_tag(painter, self.pointer.pixel, page.note, theme().warning)

    def resizeEvent(self, event: QResizeEvent) -> None:
        before = self.page.viewport
        resized = replace(before, size=(self.width(), self.height()))
        self._look(resized.panned(before.middle - resized.middle))
        corners = self._corners()
        if before == self._fitted or (before.shows(corners) and not self.page.viewport.shows(corners)):
            self.fit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        button, pointer = event.button(), _pointer(event)
        self.pointer, self.page.note = pointer, ""
        if button == Qt.MouseButton.RightButton:
            self._right_click(event)
        elif not event.buttons() & self._button & ~button:
            if button == Qt.MouseButton.MiddleButton or self._space_held:
                self._button = button
                self._enter(Panning(self.state, pointer.pixel))
            elif button == Qt.MouseButton.LeftButton and not self.page.drafter.busy:
                self._on_suggestion = None if self._suggestion_at(pointer) is None else pointer
                self._enter(grab_vanishing_point(self.state, pointer, self.set_guide) or self.state.press(pointer))
                self._button = button  # only now, as a press that edits the document cancels the last gesture

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if isinstance(self.state, Panning):
            self._settling.start()
        self.pointer = _pointer(event)
        if np.hypot(*(self.pointer.pixel - self._released)) > NOTE_PIXELS and not event.buttons():
            self.page.note = ""
        if self._on_suggestion and is_drag(self._on_suggestion.pixel, self.pointer.pixel):
            self._on_suggestion = None
        self._enter(self.state.move(self.pointer))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == self._button:
            self._button, self._released = Qt.MouseButton.NoButton, _pointer(event).pixel
            press, self._on_suggestion = self._on_suggestion, None
            if press and (line := self.page.suggestion_at(press)) is not None:
                self.page.accept_suggested(line)
            else:
                self._enter(self.state.release(_pointer(event)))

    def wheelEvent(self, event: QWheelEvent) -> None:
        pointer = _pointer(event)
        self._look(self.page.viewport.zoomed(ZOOM_PER_NOTCH ** (event.angleDelta().y() / 120), pointer.pixel))
        self._enter(self.state.move(pointer))

    def leaveEvent(self, event: QEvent) -> None:
        self.session.light(NOTHING)
        self.page.note = ""
        if not self.in_gesture:
            self.cancel()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            if not self.in_gesture:
                self.session.select(Selection())
            self.cancel()
        elif event.key() == Qt.Key.Key_Space:
            self._hold_space(True)
        elif event.key() in MODIFIERS:
            self._hold_modifier(event.key(), True)
        elif self.state.key(event.key()):
            self._enter(self.state.move(self.pointer))
        else:
            event.ignore()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self._hold_space(False)
        elif event.key() in MODIFIERS:
            self._hold_modifier(event.key(), False)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._hold_space(False)
        self.cancel()

    def _hold_space(self, held: bool) -> None:
        self._space_held = held
        self._show_cursor()

    def _hold_modifier(self, key: int, held: bool) -> None:
        """It takes effect at once, not when the pointer next moves."""
        if self.in_gesture:
            pointer = self.pointer
            self.pointer = pointer._replace(shift=held) if key == Qt.Key.Key_Shift else pointer._replace(free=held)
            self._enter(self.state.move(self.pointer))

    def _right_click(self, event: QMouseEvent) -> None:
        if self.in_gesture:
            self.cancel()
            return
        item, selection = self.page.item_at(_pointer(event).pixel), self.session.selection
        if selection | item != selection:
            self.session.select(item)
        self.menu_requested.emit(event.globalPosition().toPoint())


def _pointer(event: QSinglePointEvent) -> Pointer:
    held = event.modifiers()
    return Pointer(
        pixel_of(event),
        bool(held & Qt.KeyboardModifier.ShiftModifier),
        bool(held & Qt.KeyboardModifier.ControlModifier),
    )
