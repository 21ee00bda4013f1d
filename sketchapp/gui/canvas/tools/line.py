"""Drawing a line, by dragging or by clicking at each corner in turn."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter

from sketchapp.document import edits
from sketchapp.gui.canvas import strokes
from sketchapp.gui.canvas.aim import Aim
from sketchapp.gui.canvas.page import Pointer, Snap, place
from sketchapp.gui.canvas.tools.state import Idle, State, is_drag
from sketchapp.gui.picking import NOTHING


class PointTool(Idle):
    """Its gesture starts at a point, which snaps."""

    cursor = Qt.CursorShape.CrossCursor
    _aim: Aim | None = None

    def start(self, snap: Snap, pointer: Pointer) -> State:
        raise NotImplementedError

    def move(self, pointer: Pointer) -> State:
        self._aim = self._aim or Aim(self.page)
        self._aim.follow(pointer)
        return super().move(pointer)

    def press(self, pointer: Pointer) -> State:
        self._aim = None
        self.session.light(NOTHING)
        return self.start(Aim(self.page).follow(pointer), pointer)

    def paint(self, painter: QPainter) -> None:
        if self._aim:
            self._aim.paint(painter)


class LineTool(PointTool):
    hint = "Drag to draw a line, or click from corner to corner. Ends snap to what is drawn; Ctrl places freely."
    hidden = False

    def start(self, snap: Snap, pointer: Pointer) -> State:
        return Stretching(self, snap, pointer)

    def clicked(self, stretching: "Stretching") -> State:
        """The button came up where it went down."""
        return stretching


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
    hint = "Place the other end. Shift locks its direction, Ctrl turns guides off, and Esc cancels."
    cursor = Qt.CursorShape.CrossCursor

    def __init__(self, tool: LineTool, start: Snap, pointer: Pointer | None) -> None:
        super().__init__(tool.page)
        self._tool, self.start, self._end = tool, start, start
        self._first_press = pointer
        self._aim = Aim(self.page, start.point)

    def move(self, pointer: Pointer) -> State:
        self._end = self._aim.follow(pointer)
        return self

    def release(self, pointer: Pointer) -> State:
        press, self._first_press = self._first_press, None
        if press and not is_drag(press.pixel, pointer.pixel):
            return self._tool.clicked(self)
        end = self._aim.follow(pointer)
        if is_drag(self.page.pixel_of(self.start.point), self.page.pixel_of(end.point)):
            document, (first, last) = place(self.page.document, self.start, end)
            self.page.draw(edits.add_line(document, first, last, self._tool.hidden), "Draw Line")
            if press is None and not end.attached:
                return Chaining(self._tool, Snap(end.point, vertex=last), None)
        return self._tool

    def paint(self, painter: QPainter) -> None:
        ends = np.array([self.page.pixel_of(snap.point) for snap in (self.start, self._end)])
        strokes.draw_lines(painter, ends[None], strokes.pen(self._aim.colour, 2, dashed=self._tool.hidden))
        strokes.draw_snap(painter, ends[0], attached=False)
        self._aim.paint(painter)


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
