"""Drawing freehand. Each stroke is kept as ink, and straightened and joined to the drawing as the pen lifts."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter

from sketchapp.document import edits, inking
from sketchapp.document.document import Document
from sketchapp.geometry.arrays import Floats, diagonal
from sketchapp.geometry.segments import distances_to
from sketchapp.gui.canvas import strokes
from sketchapp.gui.canvas.dash_row import DashRow
from sketchapp.gui.canvas.page import Pointer, ScreenPage
from sketchapp.gui.canvas.tools.state import DRAG_PIXELS, Idle, State
from sketchapp.gui.picking import NOTHING
from sketchapp.gui.theme import theme
from sketchapp.vectorise import freehand
from sketchapp.vectorise.ink import InkStroke, simplified
from sketchapp.vectorise.stroke import Stroke

# Pixels:
INK_DETAIL = 0.4  # a point that makes less of a difference to a stroke is not kept
CLICK_REACH = 6.0
OFF_LINE = 4.0  # ink that is this far from its line can be told from it

CURVE = "Edges are straight, so this curve is kept as ink. For a round hole or boss, use the Part menu."


class PenTool(Idle):
    hint = (
        "Sketch freely. Dashes make a hidden line, and a scribble erases. Click ink or a line to mend how it was read."
    )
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
            _mend(page, path[0])
        elif freehand.is_scribble(path):
            _scribble(page, path)
        elif dash := freehand.as_dash(path):
            _add_dash(page, path, dash)
        else:
            _add_stroke(page, path)
        return self._tool

    def paint(self, painter: QPainter) -> None:
        strokes.draw_path(painter, self._path(), strokes.pen(theme().accent, 2))

    def _path(self) -> Floats:
        return self.page.viewport.to_pixels(np.array(self._points))


def _inked(page: ScreenPage, document: Document, path: Floats, lines: list[Stroke]) -> Document:
    to_page = page.viewport.to_page
    stroke = InkStroke(to_page(simplified(path, INK_DETAIL)), any(line.hidden for line in lines))
    on_page = [replace(line, ends=to_page(line.ends)) for line in lines]
    return inking.with_ink(document, stroke, on_page, 1 / page.viewport.scale)


def _add_stroke(page: ScreenPage, path: Floats) -> None:
    try:
        lines, note = freehand.straight_lines(path), ""
    except ValueError:
        lines, note = [], CURVE
    page.session.commit(_inked(page, page.document, path, lines), "Sketch")
    page.note = note


def _scribble(page: ScreenPage, path: Floats) -> None:
    """It erases what is under it. Over nothing, it is shading or writing."""
    document = page.document
    doomed = freehand.scribbled_over(path, page.vertex_pixels()[document.drawing().edges])
    erased = edits.erase(document, lines=[document.line_ids[line] for line in doomed])
    if (erased := inking.without_markings_at(erased, page.viewport.to_page(path))) != document:
        page.session.commit(erased, "Scribble Out")
    else:
        page.session.commit(_inked(page, document, path, []), "Sketch")
        page.note = "A scribble makes no edges, so it is kept as ink."


def _add_dash(page: ScreenPage, path: Floats, dash: Stroke) -> None:
    row, start = page.dash_row, page.document
    alone = _inked(page, start, path, [replace(dash, reach=(freehand.TIP_REACH,) * 2)])
    joins_corners = len(alone.lines) > len(start.lines) and len(alone.vertices) == len(start.vertices)
    unbroken = row and row.after.ink.strokes is start.ink.strokes and inking.run_of(start)
    ongoing = row and unbroken and row.viewport == page.viewport and freehand.continues(row.dashes, dash)
    if row is None or not ongoing or (joins_corners and len(row.dashes) < freehand.FEWEST_DASHES):
        row = DashRow([], page.viewport, start, start)
    if len(dashes := [*row.dashes, dash]) < freehand.FEWEST_DASHES:
        page.session.commit(alone, "Sketch")
    else:
        for _ in range(len(start.ink.strokes) - len(row.before.ink.strokes)):
            page.session.undo()
        line = freehand.dashed_line(dashes)
        page.session.commit(_inked(page, row.before, line.ends, [line]), "Sketch Hidden Line")
    page.dash_row = replace(row, dashes=dashes, after=page.document)


def _mend(page: ScreenPage, pixel: Floats) -> None:
    """A click turns a marking into a line or a line into a marking, and takes out or puts in a bend."""
    document, commit, item = page.document, page.session.commit, page.item_at(pixel)
    point, scale = page.viewport.to_page(pixel), page.viewport.scale
    if not document.ink.strokes:
        return
    off_lines = distances_to(edits.segments_of(document, document.lines), point).min(initial=np.inf) * scale > OFF_LINE
    if off_lines and (marking := inking.nearest_stroke(document.ink.markings, point, CLICK_REACH / scale)):
        try:
            commit(inking.marking_as_lines(document, marking[0]), "Make Edge")
        except ValueError:
            page.note = CURVE
    elif item.vertices:
        commit(inking.without_bend(document, *item.vertices), "Remove Bend")
    elif off_lines and document.lines and (ink := inking.nearest_stroke(document.ink.strokes, point, OFF_LINE / scale)):
        commit(inking.with_bend(document, ink[1]), "Add Bend")
    elif item.lines:
        commit(inking.line_as_marking(document, *item.lines), "Make Marking")
