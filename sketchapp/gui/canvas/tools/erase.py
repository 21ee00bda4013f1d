"""Erasing by click, or by sweeping across lines and curves."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter

from sketchapp.document import inking, trimming
from sketchapp.document.trimming import TrimPiece
from sketchapp.geometry.arrays import Floats
from sketchapp.geometry.segments import cross, crossing
from sketchapp.gui import picking
from sketchapp.gui.canvas import strokes
from sketchapp.gui.canvas.page import Pointer, ScreenPage
from sketchapp.gui.canvas.tools.state import DRAG_PIXELS, Idle, State
from sketchapp.gui.theme import theme


class EraseTool(Idle):
    hint = "Click a line, a corner or a marking to erase it, or sweep across several. A curve goes between crossings."
    cursor = Qt.CursorShape.PointingHandCursor
    _pieces: frozenset[TrimPiece] = frozenset()

    def move(self, pointer: Pointer) -> State:
        self._pieces = _pieces_at(self.page, pointer.pixel)
        return self

    def press(self, pointer: Pointer) -> State:
        self._pieces = frozenset()
        self.session.light(picking.NOTHING)
        self.page.take_hold(pointer.pixel)
        return Sweeping(self, pointer.pixel)

    def paint(self, painter: QPainter) -> None:
        _draw(painter, self.page, self._pieces)


class Sweeping(State):
    hint = "Release to erase the red lines. Esc keeps them."
    cursor = EraseTool.cursor

    def __init__(self, tool: EraseTool, pixel: Floats) -> None:
        super().__init__(tool.page)
        self._tool, self._path = tool, [self.page.viewport.to_page(pixel)]
        self._doomed = _pieces_at(self.page, pixel)
        self._on_item = bool(self._doomed)

    def move(self, pointer: Pointer) -> State:
        document, start, end = self.page.document, self._path[-1], self.page.viewport.to_page(pointer.pixel)
        self._path.append(end)
        drawing, run = document.drawing(), end - start
        for index in crossing(lines := drawing.vertices[drawing.edges], start, end):
            first, last = lines[index]
            point = start + run * cross(first - start, last - first) / cross(run, last - first)
            self._doomed |= {trimming.line_piece(document, document.line_ids[index], point)}
        for index in drawing.arcs_around(start, float(np.linalg.norm(run))) if run.any() else ():
            arc, hair = drawing.arcs[index], 0.01 / self.page.viewport.scale
            points = arc.at(trimming.meetings(arc, np.array([[start, end]]), hair))
            self._doomed |= {trimming.arc_piece(document, document.arc_ids[index], point) for point in points}
        return self

    def release(self, pointer: Pointer) -> State:
        self.move(pointer)
        reach = 0 if self._on_item else DRAG_PIXELS / self.page.viewport.scale
        document = inking.without_markings_at(self.page.document, np.array(self._path), reach)
        self.session.commit(trimming.erased(document, self._doomed), "Erase")
        return self._tool

    def paint(self, painter: QPainter) -> None:
        _draw(painter, self.page, self._doomed)


def _pieces_at(page: ScreenPage, pixel: Floats) -> frozenset[TrimPiece]:
    """A corner stands for all of its lines."""
    if piece := page.piece_at(pixel):
        return frozenset([piece])
    document = page.document
    corners = [document.vertex_index[vertex] for vertex in page.item_at(pixel).vertices]
    lines = np.flatnonzero(np.isin(document.drawing().edges, corners).any(axis=1))
    return frozenset(TrimPiece(False, document.line_ids[line], 0.0, 1.0) for line in lines)


def _draw(painter: QPainter, page: ScreenPage, pieces: frozenset[TrimPiece]) -> None:
    for piece in pieces:
        strokes.draw_path(painter, page.viewport.to_pixels(piece.path(page.document)), strokes.pen(theme().danger, 3))
