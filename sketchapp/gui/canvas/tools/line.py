"""Drawing a line, by dragging or by clicking at each corner in turn."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter

from sketchapp.document import edits
from sketchapp.gui.canvas import strokes
from sketchapp.gui.canvas.page import Pointer, Snap, place
from sketchapp.gui.canvas.tools.state import Idle, State, is_drag
from sketchapp.gui.picking import NOTHING
from sketchapp.gui.theme import theme


class LineTool(Idle):
    hint = "Drag to draw a line, or click from corner to corner. Ends snap to what is drawn; Ctrl places freely."
    cursor = Qt.CursorShape.CrossCursor
    hidden = False
    _snap: Snap | None = None

    def move(self, pointer: Pointer) -> State:
        self._snap = self.page.snap(pointer)
        return super().move(pointer)

    def press(self, pointer: Pointer) -> State:
        self._snap = None
        self.session.light(NOTHING)
        return Stretching(self, self.page.snap(pointer), pointer)

    def clicked(self, stretching: "Stretching") -> State:
        """The button came up where it went down."""
        return stretching

    def paint(self, painter: QPainter) -> None:
        if self._snap and (_attached(self._snap) or self.page.guide):
            strokes.draw_snap(painter, self.page.pixel_of(self._snap.point), attached=_attached(self._snap))


class HiddenLineTool(LineTool):
    hint = "Draw an edge that is hidden behind the solid, or click a line to switch it between hidden and visible."
    hidden = True

    def clicked(self, stretching: "Stretching") -> State:
        if (line := stretching.start.line) is None:
            return stretching
        document = self.page.document
        self.session.commit(edits.set_hidden(document, [line], not document.lines[line].hidden), "Mark Line")
        return self


class Stretching(State):
    hint = "Place the other end. Esc cancels."
    cursor = Qt.CursorShape.CrossCursor

    def __init__(self, tool: LineTool, start: Snap, pointer: Pointer | None) -> None:
        super().__init__(tool.page)
        self._tool, self.start, self._end = tool, start, start
        self._first_press = pointer

    def move(self, pointer: Pointer) -> State:
        self._end = self.page.snap(pointer, origin=self.start.point)
        return self

    def release(self, pointer: Pointer) -> State:
        press, self._first_press = self._first_press, None
        if press and not is_drag(press.pixel, pointer.pixel):
            return self._tool.clicked(self)
        end = self.page.snap(pointer, origin=self.start.point)
        if is_drag(self.page.pixel_of(self.start.point), self.page.pixel_of(end.point)):
            document, (first, last) = place(self.page.document, self.start, end)
            self.session.commit(edits.add_line(document, first, last, self._tool.hidden), "Draw Line")
            if press is None and not _attached(end):
                return Chaining(self._tool, Snap(end.point, vertex=last), None)
        return self._tool

    def paint(self, painter: QPainter) -> None:
        ends = np.array([self.page.pixel_of(snap.point) for snap in (self.start, self._end)])
        strokes.draw_lines(painter, ends[None], strokes.pen(theme().accent, 2, dashed=self._tool.hidden))
        strokes.draw_snap(painter, ends[0], attached=False)
        strokes.draw_snap(painter, ends[1], attached=_attached(self._end))


class Chaining(Stretching):
    """A line from where the last click ended one. Reaching something already drawn ends the chain."""

    hint = "Click the next corner. To stop, click the same place again, or press Esc."
    _press: Pointer | None = None

    def press(self, pointer: Pointer) -> State:
        self._press = pointer
        return self

    def move(self, pointer: Pointer) -> State:
        if self._press and is_drag(self._press.pixel, pointer.pixel):  # a drag is a line of its own
            return self._tool.press(self._press).move(pointer)
        return super().move(pointer)


def _attached(snap: Snap) -> bool:
    return snap.vertex is not None or snap.line is not None
