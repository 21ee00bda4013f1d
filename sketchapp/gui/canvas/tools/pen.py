"""Drawing freehand. Each stroke is straightened and joined to the drawing as the pen lifts."""

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter

from sketchapp.document import edits
from sketchapp.document.document import Document
from sketchapp.document.joining import with_strokes
from sketchapp.geometry.arrays import Floats, diagonal
from sketchapp.gui.canvas import strokes
from sketchapp.gui.canvas.page import Pointer, ScreenPage
from sketchapp.gui.canvas.tools.state import DRAG_PIXELS, Idle, State
from sketchapp.gui.canvas.viewport import Viewport
from sketchapp.gui.picking import NOTHING
from sketchapp.gui.theme import theme
from sketchapp.vectorise import freehand
from sketchapp.vectorise.stroke import Stroke


@dataclass(frozen=True)
class DashRow:
    """Short strokes that may turn out to be one dashed line. Until then each is a line, and a step to undo."""

    dashes: list[Stroke]  # in pixels
    viewport: Viewport
    before: Document
    after: Document
    steps: int


class PenTool(Idle):
    hint = "Sketch freely, one line or several at a stroke. Dashes make a hidden line, and a scribble erases."
    cursor = Qt.CursorShape.CrossCursor

    def press(self, pointer: Pointer) -> State:
        self.session.light(NOTHING)
        return Sketching(self, pointer)


class Sketching(State):
    hint = "Lift the pen to straighten the stroke. Esc cancels."
    cursor = Qt.CursorShape.CrossCursor

    def __init__(self, tool: PenTool, pointer: Pointer) -> None:
        super().__init__(tool.page)
        self._tool, self._points = tool, [self.page.viewport.to_page(pointer.pixel)]

    def move(self, pointer: Pointer) -> State:
        self._points.append(self.page.viewport.to_page(pointer.pixel))
        return self

    def release(self, pointer: Pointer) -> State:
        self.move(pointer)
        page, path = self.page, self._path()
        if diagonal(path) < DRAG_PIXELS:
            return self._tool
        if freehand.is_scribble(path):
            _erase_under(page, path)
        elif dash := freehand.as_dash(path):
            _add_dash(page, dash)
        else:
            try:
                lines = freehand.straight_lines(path)
            except ValueError as error:
                page.note = f"{error} For a round hole or boss, use the Part menu."
            else:
                page.draw(_joined(page, page.document, lines), "Sketch")
        return self._tool

    def paint(self, painter: QPainter) -> None:
        path = self._path()
        strokes.draw_path(painter, path, strokes.pen(theme().accent, 2))

    def _path(self) -> Floats:
        return self.page.viewport.to_pixels(np.array(self._points))


def _joined(page: ScreenPage, document: Document, lines: list[Stroke]) -> Document:
    on_page = [replace(line, ends=page.viewport.to_page(line.ends)) for line in lines]
    return with_strokes(document, on_page, 1 / page.viewport.scale)


def _erase_under(page: ScreenPage, path: Floats) -> None:
    document = page.document
    doomed = freehand.scribbled_over(path, page.vertex_pixels()[document.drawing().edges])
    page.session.commit(edits.erase(document, lines=[document.line_ids[line] for line in doomed]), "Scribble Out")


def _add_dash(page: ScreenPage, dash: Stroke) -> None:
    row, start = page.dash_row, page.document
    alone = _joined(page, start, [replace(dash, reach=(freehand.TIP_REACH,) * 2)])
    joins_corners = len(alone.lines) > len(start.lines) and len(alone.vertices) == len(start.vertices)
    ongoing = row and row.after is start and row.viewport == page.viewport and freehand.continues(row.dashes, dash)
    if row is None or not ongoing or (joins_corners and len(row.dashes) < freehand.FEWEST_DASHES):
        row = DashRow([], page.viewport, start, start, 0)
    dashes, steps = [*row.dashes, dash], row.steps
    if len(dashes) < freehand.FEWEST_DASHES:
        page.session.commit(alone, "Sketch")
        steps += alone != start
    else:
        for _ in range(steps):
            page.session.undo()
        dashed = _joined(page, row.before, [freehand.dashed_line(dashes)])
        page.session.commit(dashed, "Sketch Hidden Line")
        steps = int(dashed != row.before)
    page.dash_row = replace(row, dashes=dashes, after=page.document, steps=steps)
