"""Erasing by click, or by sweeping across lines."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter

from sketchapp.document import edits, inking
from sketchapp.geometry.arrays import Floats
from sketchapp.geometry.segments import crossing
from sketchapp.gui import picking
from sketchapp.gui.canvas import strokes
from sketchapp.gui.canvas.page import Pointer
from sketchapp.gui.canvas.tools.state import DRAG_PIXELS, Idle, State
from sketchapp.gui.theme import theme


class EraseTool(Idle):
    hint = "Click a line or a corner to erase it, or sweep across several lines. Markings go likewise."
    cursor = Qt.CursorShape.PointingHandCursor

    def move(self, pointer: Pointer) -> State:
        self.session.light(self.page.item_at(pointer.pixel).highlight(self.page.document))
        return self

    def press(self, pointer: Pointer) -> State:
        self.session.light(picking.NOTHING)
        self.page.take_hold(pointer.pixel)
        return Sweeping(self, pointer.pixel)


class Sweeping(State):
    hint = "Release to erase the red lines. Esc keeps them."
    cursor = EraseTool.cursor

    def __init__(self, tool: EraseTool, pixel: Floats) -> None:
        super().__init__(tool.page)
        self._tool, self._last = tool, self.page.viewport.to_page(pixel)
        document, item = self.page.document, self.page.item_at(pixel)
        at_corner = np.isin(document.drawing().edges, [document.vertex_index[vertex] for vertex in item.vertices])
        self._doomed = at_corner.any(axis=1) | np.isin(document.line_ids, list(item.lines))
        self._path, self._on_item = [self._last], bool(item)

    def move(self, pointer: Pointer) -> State:
        last = self.page.viewport.to_pixels(self._last)
        self._doomed[crossing(self._segments(), last, pointer.pixel)] = True
        self._last = self.page.viewport.to_page(pointer.pixel)
        self._path.append(self._last)
        return self

    def release(self, pointer: Pointer) -> State:
        self.move(pointer)
        document = self.page.document
        lines = [document.line_ids[index] for index in np.flatnonzero(self._doomed)]
        reach = 0 if self._on_item else DRAG_PIXELS / self.page.viewport.scale
        document = inking.without_markings_at(document, np.array(self._path), reach)
        self.session.commit(edits.erase(document, lines=lines), "Erase")
        return self._tool

    def paint(self, painter: QPainter) -> None:
        strokes.draw_lines(painter, self._segments()[self._doomed], strokes.pen(theme().danger, 3))

    def _segments(self) -> Floats:
        return self.page.vertex_pixels()[self.page.document.drawing().edges]
