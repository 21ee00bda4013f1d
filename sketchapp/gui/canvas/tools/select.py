"""Selecting by click or by box, and moving what is selected."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from sketchapp.document import edits, transform
from sketchapp.document.document import Document
from sketchapp.drafting.curve_snaps import END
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
    _framed: tuple[Document, Selection, SelectionFrame | None] | None = None

    @property
    def frame(self) -> SelectionFrame | None:
        """The selection's frame. It is kept, since finding what lies on many arcs is too slow for each paint."""
        document, selection = self.page.document, self.session.selection
        if not (self._framed and self._framed[0] is document and self._framed[1] is selection):
            self._framed = document, selection, SelectionFrame.of(self.page)
        return self._framed[2]

    def press(self, pointer: Pointer) -> State:
        self.session.light(NOTHING)
        self.page.take_hold(pointer.pixel)
        item, frame = self.page.item_at(pointer.pixel), self.frame
        if frame and (transforming := frame.grab(self, pointer.pixel)):
            return transforming
        end = self.page.snap(pointer._replace(free=False))
        if end.arc is not None and end.label == END and len(self.session.selection.arcs) < 2:
            return Pointing(self, item, pointer.pixel, end)
        if item or (frame and frame.holds(pointer.pixel) and not pointer.shift):
            return Pointing(self, item, pointer.pixel)
        return Boxing(self, pointer.pixel)

    def paint(self, painter: QPainter) -> None:
        if self.frame:
            self.frame.paint(painter)


class Pointing(State):
    hint = SelectTool.hint

    def __init__(self, tool: SelectTool, item: Selection, pixel: Floats, end: Snap | None = None) -> None:
        """`end` is that of an arc, if the press was on one."""
        super().__init__(tool.page)
        self._tool, self._item, self._pixel, self._end = tool, item, pixel, end

    def move(self, pointer: Pointer) -> State:
        if not is_drag(self._pixel, pointer.pixel):
            return self
        if self._end and self._end.arc is not None:
            return DraggingEnd(self._tool, self._end.arc, np.array(self._end.point)).move(pointer)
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
        document, self._arcs = self.page.document, self.session.selection.arcs
        arcs = [document.arcs[key] for key in self._arcs]
        places = [document.vertices[vertex] for vertex in self._vertices]
        places += [end for arc in arcs if not arc.closed for end in arc.ends]
        self._by_centre = len({arc.centre for arc in arcs}) == 1 and not self.session.selection.lines and arcs[0].closed
        points = np.array([arcs[0].centre] if self._by_centre or not places else places)
        self._held = points[np.hypot(*(points - grip).T).argmin()]  # the point that snaps
        self._moving = _changed(document, self._shifted(np.ones(2) / self.page.viewport.scale))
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
        aimed = pointer._replace(pixel=self.page.viewport.to_pixels(self._held + shift))
        snap = self.page.snap(aimed, self._vertices, arcs=self._moving)
        if len(self._vertices) == 1 and not self._arcs:
            self._target = snap if snap.attached and snap.arc is None else None
            return edits.move_vertices(self.page.document, {self._vertices[0]: snap.point})
        if snap.label or (snap.line is None and snap.arc is None):
            shift = snap.point - self._held
        is_loose = self._by_centre and not (pointer.free or snap.label or snap.vertex is not None)
        if is_loose and (found := self.page.on_axis(self._held + shift, self._moving, in_rows=True)):
            shift = found[0].point - self._held
        return self._shifted(shift)

    def _shifted(self, shift: Floats) -> Document:
        return transform.transformed(self.page.document, self._vertices, np.eye(2), np.zeros(2), shift, self._arcs)


class DraggingEnd(State):
    """Of an arc, where no line ends. Any other arc that ends there follows."""

    hint, cursor = Dragging.hint, Dragging.cursor

    def __init__(self, tool: SelectTool, arc: int, point: Floats) -> None:
        super().__init__(tool.page)
        self._tool, self._key, self._arc = tool, arc, self.page.document.arcs[arc]
        self._end = int(np.hypot(*(self._arc.ends - point).T).argmin())
        self._moving = _changed(self.page.document, self._placed(point + 1 / self.page.viewport.scale))

    def move(self, pointer: Pointer) -> State:
        self.session.preview(self._placed(np.array(self.page.snap(pointer, arcs=self._moving).point)))
        return self

    def release(self, pointer: Pointer) -> State:
        self.move(pointer)
        self.session.commit(self.session.shown, "Move")
        return self._tool

    def _placed(self, point: Floats) -> Document:
        ends = self._arc.ends
        ends[self._end] = point
        return edits.move_vertices(self.page.document, {}, {self._key: self._arc.between(ends)})


def _changed(before: Document, after: Document) -> set[int]:
    """The ids of the arcs that differ."""
    return {key for key, arc in before.arcs.items() if after.arcs[key] != arc}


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
        boxes = {key: self.page.viewport.to_pixels(arc.box) for key, arc in document.arcs.items()}
        boxed = Selection(
            frozenset(document.vertex_ids[index] for index in edges[inside].tolist()),
            frozenset(document.line_ids[index] for index in np.flatnonzero(inside.all(axis=1))),
            frozenset(key for key, box in boxes.items() if ((box >= low) & (box <= high)).all()),
        )
        self.session.select(self.session.selection | boxed if pointer.shift else boxed)
        return self._tool

    def paint(self, painter: QPainter) -> None:
        painter.setPen(strokes.pen(theme().accent, 1))
        painter.setBrush(translucent(theme().accent, 0.08))
        painter.drawRect(QRectF(QPointF(*self.page.viewport.to_pixels(self._start)), QPointF(*self._end)).normalized())
