"""Selecting by click or by box, and moving what is selected."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from sketchapp.document import edits, transform
from sketchapp.document.document import Document
from sketchapp.geometry.arrays import Floats
from sketchapp.gui.canvas import strokes
from sketchapp.gui.canvas.page import Pointer, Snap, place
from sketchapp.gui.canvas.tools.frame import SelectionFrame
from sketchapp.gui.canvas.tools.state import Idle, State, is_drag
from sketchapp.gui.picking import NOTHING
from sketchapp.gui.session import Selection
from sketchapp.gui.theme import theme, translucent

WELD_PIXELS = 3.0  # a moved corner that lands this near another joins it


class SelectTool(Idle):
    hint = "Click or drag a box to select; Shift adds. Drag to move, and drop a corner on another to merge them."

    def press(self, pointer: Pointer) -> State:
        self.session.light(NOTHING)
        self.page.take_hold(pointer.pixel)
        item, frame = self.page.item_at(pointer.pixel), SelectionFrame.of(self.page)
        if frame and (transforming := frame.grab(self, pointer.pixel)):
            return transforming
        if item or (frame and frame.holds(pointer.pixel) and not pointer.shift):
            return Pointing(self, item, pointer.pixel)
        return Boxing(self, pointer.pixel)

    def paint(self, painter: QPainter) -> None:
        if frame := SelectionFrame.of(self.page):
            frame.paint(painter)


class Pointing(State):
    hint = SelectTool.hint

    def __init__(self, tool: SelectTool, item: Selection, pixel: Floats) -> None:
        super().__init__(tool.page)
        self._tool, self._item, self._pixel = tool, item, pixel

    def move(self, pointer: Pointer) -> State:
        if not is_drag(self._pixel, pointer.pixel):
            return self
        selection = self.session.selection
        if selection | self._item != selection:
            self.session.select(selection | self._item if pointer.shift else self._item)
        return Dragging(self._tool, self.page.viewport.to_page(self._pixel)).move(pointer)

    def release(self, pointer: Pointer) -> State:
        self.session.select(self.session.selection ^ self._item if pointer.shift else self._item)
        return self._tool


class Dragging(State):
    hint = "Release to place. Esc puts it back."
    cursor = Qt.CursorShape.SizeAllCursor

    def __init__(self, tool: SelectTool, grip: Floats) -> None:
        super().__init__(tool.page)
        self._tool, self._grip = tool, grip
        self._vertices = list(self.session.selection.corners(self.page.document))
        self._places = np.array([self.page.document.vertices[vertex] for vertex in self._vertices])
        self._target: Snap | None = None  # what a lone corner would join

    def move(self, pointer: Pointer) -> State:
        self.session.preview(self._moved(pointer))
        return self

    def release(self, pointer: Pointer) -> State:
        document = self._moved(pointer)
        if self._target:
            document, (target,) = place(document, self._target)
            self.session.commit(edits.merge_vertices(document, self._vertices, target), "Merge")
        else:
            reach = 0.0 if pointer.free else WELD_PIXELS / self.page.viewport.scale
            self.session.commit(transform.welded(document, self._vertices, reach), "Move")
        return self._tool

    def paint(self, painter: QPainter) -> None:
        if self._target:
            strokes.draw_snap(painter, self.page.pixel_of(self._target.point), attached=True)

    def _moved(self, pointer: Pointer) -> Document:
        shift = self.page.viewport.to_page(pointer.pixel) - self._grip
        held = self._places[np.hypot(*(self._places - self._grip).T).argmin()]  # the corner that snaps
        snap = self.page.snap(pointer._replace(pixel=self.page.viewport.to_pixels(held + shift)), self._vertices)
        if len(self._vertices) == 1:
            self._target = snap if snap.attached else None
            return edits.move_vertices(self.page.document, {self._vertices[0]: snap.point})
        if snap.line is None:
            shift = snap.point - held
        return transform.transformed(self.page.document, self._vertices, np.eye(2), np.zeros(2), shift)


class Boxing(State):
    hint = "Release to select what is inside the box. Esc cancels."

    def __init__(self, tool: SelectTool, pixel: Floats) -> None:
        super().__init__(tool.page)
        self._tool, self._start, self._end = tool, self.page.viewport.to_page(pixel), pixel

    def move(self, pointer: Pointer) -> State:
        self._end = pointer.pixel
        return self

    def release(self, pointer: Pointer) -> State:
        document, edges, pixels = self.page.document, self.page.document.drawing().edges, self.page.vertex_pixels()
        low, high = np.sort([self.page.viewport.to_pixels(self._start), pointer.pixel], axis=0)
        inside = ((pixels >= low) & (pixels <= high)).all(axis=1)[edges]
        boxed = Selection(
            frozenset(document.vertex_ids[index] for index in edges[inside].tolist()),
            frozenset(document.line_ids[index] for index in np.flatnonzero(inside.all(axis=1))),
        )
        self.session.select(self.session.selection | boxed if pointer.shift else boxed)
        return self._tool

    def paint(self, painter: QPainter) -> None:
        painter.setPen(strokes.pen(theme().accent, 1))
        painter.setBrush(translucent(theme().accent, 0.08))
        painter.drawRect(QRectF(QPointF(*self.page.viewport.to_pixels(self._start)), QPointF(*self._end)).normalized())
