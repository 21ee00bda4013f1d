"""Drawing a line, by dragging or by clicking at each corner in turn."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter

from sketchapp.document import edits, trimming
from sketchapp.drafting.curve_snaps import END, TANGENT, made_tangent
from sketchapp.geometry.arrays import Floats
from sketchapp.gui.canvas import strokes
from sketchapp.gui.canvas.aim import REACH, Aim
from sketchapp.gui.canvas.page import MOST_ARCS, Pointer, Snap, place
from sketchapp.gui.canvas.tools.state import Idle, State, is_drag
from sketchapp.gui.picking import NOTHING
from sketchapp.gui.theme import theme


class PointTool(Idle):
    """Its gesture starts at a point, which snaps."""

    cursor = Qt.CursorShape.CrossCursor
    aim_type = Aim
    _aim: Aim | None = None

    def start(self, snap: Snap, pointer: Pointer) -> State:
        raise NotImplementedError

    def move(self, pointer: Pointer) -> State:
        self._aim = self._aim or self.aim_type(self.page)
        self._aim.follow(pointer)
        return super().move(pointer)

    def press(self, pointer: Pointer) -> State:
        self._aim = None
        self.session.light(NOTHING)
        return self.start(self.aim_type(self.page).follow(pointer), pointer)

    def paint(self, painter: QPainter) -> None:
        centres = np.reshape([arc.centre for arc in self.page.document.drawing().arcs[-MOST_ARCS:]], (-1, 2))
        strokes.draw_centres(painter, self.page.viewport.to_pixels(centres), theme().faint)
        if self._aim:
            self._aim.paint(painter)


class LineTool(PointTool):
    hint = "Drag to draw a line, or click from corner to corner. Ends snap to what is drawn; Ctrl places freely."
    hidden = False

    def start(self, snap: Snap, pointer: Pointer) -> State:
        return Stretching(self, snap, pointer)

    def clicked(self, stretching: "Stretching", pixel: Floats) -> State:
        """The button came up where it went down."""
        return stretching


class HiddenLineTool(LineTool):
    hint = "Draw an edge that the solid hides, or click a line or a curve to switch it between hidden and visible."
    hidden = True

    def clicked(self, stretching: "Stretching", pixel: Floats) -> State:
        if stretching.start.label == END or (piece := self.page.piece_at(pixel)) is None:
            return stretching
        document = self.page.document
        hidden = (document.arcs[piece.key] if piece.is_arc else document.lines[piece.key]).hidden
        self.session.commit(trimming.with_hidden(document, [piece], not hidden), "Mark Line")
        return self


class Stretching(State):
    hint = "Place the other end. Shift locks its direction, Ctrl turns guides off, and Esc cancels."
    cursor = Qt.CursorShape.CrossCursor

    def __init__(self, tool: LineTool, start: Snap, pointer: Pointer | None) -> None:
        super().__init__(tool.page)
        self._tool, self.start, self._snaps = tool, start, [start, start]
        self._first_press = pointer
        self._aim = Aim(self.page, start.point)

    def move(self, pointer: Pointer) -> State:
        self._snaps = [self.start, self._aim.follow(pointer)]
        arcs = [
            self.page.document.arcs.get(snap.arc) if snap.arc is not None and snap.label != END else None
            for snap in self._snaps
        ]
        ends, reach = np.array([snap.point for snap in self._snaps]), REACH / self.page.viewport.scale
        if not (pointer.free or pointer.shift) and (slid := made_tangent(ends, arcs, reach)) is not None:
            self._snaps = [snap._replace(point=(x, y)) for snap, (x, y) in zip(self._snaps, slid.tolist(), strict=True)]
            if np.abs(slid - ends).max() > reach / 20:
                self._aim.settle(self._snaps[1]._replace(label=TANGENT))
        return self

    def release(self, pointer: Pointer) -> State:
        press, self._first_press = self._first_press, None
        if press and not is_drag(press.pixel, pointer.pixel):
            return self._tool.clicked(self, press.pixel)
        Stretching.move(self, pointer)
        start, end = self._snaps
        if is_drag(self.page.pixel_of(start.point), self.page.pixel_of(end.point)):
            document, (first, last) = place(self.page.document, start, end)
            self.page.draw(edits.add_line(document, first, last, self._tool.hidden), "Draw Line")
            if press is None and not end.attached:
                return Chaining(self._tool, Snap(end.point, vertex=last), None)
        return self._tool

    def paint(self, painter: QPainter) -> None:
        ends = np.array([self.page.pixel_of(snap.point) for snap in self._snaps])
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
