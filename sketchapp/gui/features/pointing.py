"""Sorts what the pointer and the keys do, in either pane, into clicks and gestures on the part.

Whatever is not for the part goes on to the pane, which draws on the page or turns the view.
"""

from collections import deque
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from sketchapp.drafting import face_outlines
from sketchapp.gui.canvas.canvas import Canvas
from sketchapp.gui.canvas.page import Pointer
from sketchapp.gui.canvas.tools.shapes import SIDE_KEYS, SIDES
from sketchapp.gui.canvas.tools.state import is_drag
from sketchapp.gui.commands import PART_TOOLS, Command
from sketchapp.gui.features import picks
from sketchapp.gui.features.panes import PartPane
from sketchapp.gui.features.pushing import Pushing
from sketchapp.gui.features.rebuild_controller import RebuildController
from sketchapp.gui.features.sketching import SNAP, DrawingPath, DrawingShape, Gesture, regular_polygon
from sketchapp.gui.pixels import pixel_of
from sketchapp.gui.viewer.solid_view import SolidView

C, Key, Type = Command, Qt.Key, QEvent.Type
SHAPES = {
    C.PARALLELOGRAM_TOOL: face_outlines.rectangle,
    C.CIRCLE_TOOL: face_outlines.circle,
    C.SLOT_TOOL: face_outlines.slot,
}
PATHS = {C.PEN_TOOL: "pen", C.LINE_TOOL: "line", C.ARC_TOOL: "arc"}
DRAGGED = (*SHAPES, *PATHS, C.POLYGON_TOOL, C.EXTRUDE_TOOL)
PRESSES = (Type.MouseButtonPress, Type.MouseButtonDblClick)
BEGINS_A_NUMBER = "0123456789.,-"
BEGINS_A_SIZE = BEGINS_A_NUMBER + "Mm"  # a screw's name too, or else M8 would be taken for 8
RETRY_MILLISECONDS = 10


class PartPointer(QObject):
    clicked = Signal(object, object, bool)  # the PartPane if there is a part, the pixel, and whether it is the page
    hovered = Signal(object, object)
    began = Signal()  # a gesture
    changed = Signal()
    made = Signal(object, object)  # the feature to replace, and the new one
    failed = Signal(str)
    escaped = Signal()
    typed = Signal(str)  # the start of a size, for the form
    entered = Signal()

    def __init__(self, rebuilder: RebuildController, canvas: Canvas, view: SolidView) -> None:
        super().__init__(view)
        self._rebuilder, self._canvas, self._tool = rebuilder, canvas, C.LINE_TOOL
        self.widget: Canvas | SolidView = view  # the pane that was last used
        self.gesture: Gesture | None = None
        self.has_form = self._was_on_a_line = False
        self._pressed: Pointer | None = None
        self._waiting: deque[Callable[[], object]] = deque()  # what was done while the part was catching up
        self._retry = QTimer(self, singleShot=True, interval=RETRY_MILLISECONDS)
        self._retry.timeout.connect(self._catch_up)
        for widget in (canvas, view):
            widget.installEventFilter(self)
        canvas.session.edited.connect(self._end)

    @property
    def works_on_faces(self) -> bool:
        return self._tool in (*PART_TOOLS, *DRAGGED) and self._tool is not C.LINE_TOOL

    def take_up(self, tool: Command) -> None:
        """A path goes on through changes between the pen, the line and the arc."""
        if not (isinstance(self.gesture, DrawingPath) and tool in PATHS):
            self._end()
        self._tool = tool
        self._waiting.clear()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() != Type.KeyRelease:
            return self._key(event)
        if not isinstance(watched, Canvas | SolidView):  # the history, for its keys alone
            return False
        if event.type() == Type.Leave:
            self.hovered.emit(None, None)
        if not isinstance(event, QMouseEvent):
            return False
        held = event.modifiers()
        pointer = Pointer(pixel_of(event), free=bool(held & Qt.KeyboardModifier.ControlModifier))
        if event.type() == Type.MouseMove:
            return self._move(watched, pointer, event.buttons())
        if event.button() != Qt.MouseButton.LeftButton or held & Qt.KeyboardModifier.ShiftModifier:
            return False
        if event.type() in PRESSES:
            taken = self._press(watched, pointer)
            return taken or (event.type() == Type.MouseButtonDblClick and self._tool in PART_TOOLS)
        return self._release(watched, pointer)

    # The pointer

    def _press(self, widget: Canvas | SolidView, pointer: Pointer) -> bool:
        if self.gesture and widget is not self.widget:
            self._end()
        self.widget, self._pressed = widget, pointer
        self._was_on_a_line = widget is self._canvas and bool(self._canvas.page.item_at(pointer.pixel))
        widget.setFocus()
        if self._goes_by_clicks or not (self.gesture or self._is_for_a_face(pointer)):
            return False
        self._pressed = None
        self._do(partial(self._begin, pointer))
        return True

    def _move(self, widget: Canvas | SolidView, pointer: Pointer, buttons: Qt.MouseButton) -> bool:
        if self._pressed and buttons and self._tool is C.PAN_TOOL and isinstance(widget, SolidView):
            moved, self._pressed = pointer.pixel - self._pressed.pixel, pointer
            widget.set_orbit(widget.orbit.panned(moved * [2, -2] / min(widget.width(), widget.height())))
            return True
        if buttons & ~Qt.MouseButton.LeftButton or (self._pressed and buttons):
            return False
        if (self.gesture or (self._waiting and buttons)) and widget is self.widget:
            self._do(lambda: self._carry_on(lambda gesture: gesture.move(pointer)))
            return True
        self.hovered.emit(None if buttons else self._pane(widget), pointer.pixel)
        return False

    def _release(self, widget: Canvas | SolidView, pointer: Pointer) -> bool:
        pressed, self._pressed, on_page = self._pressed, None, widget is self._canvas
        release = partial(self._carry_on, lambda gesture: gesture.release(pointer))
        if pressed is None and (self.gesture or self._waiting):
            self._do(release)
            return True
        if pressed is None or is_drag(pressed.pixel, pointer.pixel):
            return False
        if self._goes_by_clicks and (self.gesture or (not self.has_form and self._is_for_a_face(pointer))):
            self._do(partial(self._begin, pointer))
            self._do(release)
        elif self._tool in PART_TOOLS or not (on_page and (self._tool in DRAGGED or self._was_on_a_line)):
            self._do(lambda: self.clicked.emit(self._pane(widget), pointer.pixel, on_page))
        return False

    @property
    def _goes_by_clicks(self) -> bool:
        """Whether the tool takes only clicks. The usual ones do in the 3D view, so that a drag still turns it."""
        return self._tool in (C.LINE_TOOL, C.ARC_TOOL) and self.widget is not self._canvas

    def _is_for_a_face(self, pointer: Pointer) -> bool:
        """Pen, line and arc are the drawing's until it is a part, and on the page still are from a corner."""
        pane, page, tool = self._pane(self.widget), self._canvas.page, self._tool
        if pane is None or tool not in DRAGGED:
            return False
        if not page.document.design.items and (tool is C.PEN_TOOL or (tool in PATHS and pane.is_page)):
            return False
        if pane.is_page:
            is_busy = self._canvas.in_gesture or self._canvas.is_grabbing
            if is_busy or page.drafter.has_outline_at(page.viewport.to_page(pointer.pixel)):
                return False
            if tool in PATHS and page.item_at(pointer.pixel).vertices:
                return False
            if pointer.free and tool in (*PATHS, C.PARALLELOGRAM_TOOL):
                return False
        steps = [(0, 0)] if tool is C.EXTRUDE_TOOL else [(0, 0), (SNAP, 0), (-SNAP, 0), (0, SNAP), (0, -SNAP)]
        near = (picks.face_at(pane, pointer.pixel + step) for step in steps)
        return any(pick and pane.part.frame_of(pick.face) for pick in near)

    def _begin(self, pointer: Pointer) -> None:
        tool, page, pane = self._tool, self._canvas.page, self._pane(self.widget)
        if self.gesture:
            self.gesture.press(pointer)
            return
        if pane and tool in PATHS:
            self.gesture = DrawingPath(pane, pointer, lambda: PATHS[self._tool])
        elif pane and tool is not C.EXTRUDE_TOOL:
            self.gesture = DrawingShape(
                pane, pointer, SHAPES.get(tool) or partial(regular_polygon, lambda: page.polygon_sides)
            )
        elif pane and (pick := picks.face_at(pane, pointer.pixel)) and pane.part.frame_of(pick.face):
            self.gesture = Pushing(pane, pointer, pick)
        self.began.emit()

    def _carry_on(self, act: Callable[[Gesture], object]) -> None:
        if (gesture := self.gesture) is None:
            return
        try:
            if made := act(gesture):
                self._end()
                self.made.emit(gesture.old, made)
        except ValueError as error:
            self._end()
            self.failed.emit(str(error))
        self.changed.emit()

    def _end(self) -> None:
        if self.gesture:
            self.gesture = None
            self.changed.emit()

    def _pane(self, widget: Canvas | SolidView) -> PartPane | None:
        return PartPane.of(part, widget) if (part := self._rebuilder.part) else None

    def _do(self, act: Callable[[], object]) -> None:
        self._waiting.append(act)
        self._catch_up()

    def _catch_up(self) -> None:
        while self._waiting and not self._rebuilder.busy:
            self._waiting.popleft()()
        if self._waiting:
            self._retry.start()

    # The keys

    def _key(self, event: QKeyEvent) -> bool:
        """A key that is wanted here is claimed first, or else a digit would choose a view."""
        if (act := self._use_of(event)) is None:
            return False
        event.accept()
        if event.type() == Type.KeyPress:
            act()
        return event.key() != Key.Key_Escape

    def _use_of(self, event: QKeyEvent) -> Callable[[], object] | None:
        gesture, key, text = self.gesture, event.key(), event.text()
        is_plain = text.isprintable() and bool(text) and not event.modifiers() & Qt.KeyboardModifier.ControlModifier
        enters = key in (Key.Key_Return, Key.Key_Enter)
        if key == Key.Key_Escape:
            return self._end if gesture else self.escaped.emit
        if isinstance(gesture, Pushing):
            if enters:
                return partial(self._carry_on, lambda pushing: pushing.result())
            if key == Key.Key_Backspace or (is_plain and (gesture.typed or text in BEGINS_A_NUMBER)):
                typed = gesture.typed + text if is_plain else gesture.typed[:-1]
                return partial(self._carry_on, lambda pushing: setattr(pushing, "typed", typed))
        elif gesture and self._tool is C.POLYGON_TOOL and key in SIDE_KEYS:
            return partial(self._change_sides, SIDE_KEYS[key])
        elif self.has_form and not gesture and (enters or (is_plain and text in BEGINS_A_SIZE)):
            return self.entered.emit if enters else partial(self.typed.emit, text)
        return None

    def _change_sides(self, step: int) -> None:
        if (count := self._canvas.page.polygon_sides + step) in SIDES:
            self._canvas.page.polygon_sides = count
        self.changed.emit()
