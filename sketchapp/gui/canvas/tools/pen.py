"""Drawing freehand. Each stroke is kept as ink, and becomes lines or an arc as the pen lifts."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter

from sketchapp.document import edits, inking
from sketchapp.document.document import Document
from sketchapp.geometry.arcs import Arc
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
from sketchapp.vectorise.stroke import Stroke, ends_of

# Pixels:
INK_DETAIL = 0.4  # a point that makes less of a difference to a stroke is not kept
CLICK_REACH = 6.0
OFF_LINE = 4.0  # ink that is this far from its line can be told from it

LOOP = 0.25  # of its diagonal: the gap between the ends of a stroke that closes


class PenTool(Idle):
    hint = (
        "Sketch freely. Dashes make a hidden line, and a scribble erases. Click ink or a line to mend how it was read."
    )
    cursor = Qt.CursorShape.CrossCursor
    follows_path = True  # already, since a whole stroke may be queued before its press is seen
    _pixel: Floats | None = None

    def move(self, pointer: Pointer) -> State:
        self._pixel = pointer.pixel
        return super().move(pointer)

    def press(self, pointer: Pointer) -> State:
        self.session.light(NOTHING)
        return Sketching(self, pointer)

    def paint(self, painter: QPainter) -> None:
        if self._pixel is not None and (offer := _offer_at(self.page, self._pixel)):
            strokes.draw_tag(painter, self._pixel, offer, theme().accent)


class Sketching(State):
    hint = "Lift the pen to make the stroke a line or a curve. Esc cancels."
    cursor = Qt.CursorShape.CrossCursor
    follows_path = True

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


def _inked(
    page: ScreenPage,
    document: Document,
    path: Floats,
    lines: list[Stroke],
    arcs: Sequence[Arc] = (),
    *,
    hidden: bool = False,
) -> Document:
    to_page, pixel = page.viewport.to_page, 1 / page.viewport.scale
    stroke = InkStroke(to_page(simplified(path, INK_DETAIL)), hidden)
    on_page = [replace(line, ends=to_page(line.ends)) for line in lines]
    curves = [arc.mapped(np.diag([pixel, -pixel]), to_page(np.zeros(2))) for arc in arcs]
    return inking.with_ink(document, stroke, on_page, pixel, curves)


def _add_stroke(page: ScreenPage, path: Floats) -> None:
    page.session.commit(_inked(page, page.document, path, *freehand.lines_and_arcs(path)), "Sketch")


def _scribble(page: ScreenPage, path: Floats) -> None:
    """It erases what is under it. Over nothing, it is shading or writing."""
    document = page.document
    doomed = freehand.scribbled_over(path, page.vertex_pixels()[document.drawing().edges])
    arcs = zip(document.arcs, page.viewport.on_screen(document.arcs.values()), strict=True)
    scribble = shapely.LineString(path)
    crossings = {key: shapely.get_num_geometries(scribble & shapely.LineString(arc.path(1))) for key, arc in arcs}
    curves = [key for key, count in crossings.items() if count >= max(3, max(crossings.values()) / 3)]
    erased = edits.erase(document, lines=[document.line_ids[line] for line in doomed], arcs=curves)
    if (erased := inking.without_markings_at(erased, page.viewport.to_page(path))) != document:
        page.session.commit(erased, "Scribble Out")
    else:
        page.session.commit(_inked(page, document, path, []), "Sketch")
        page.note = "A scribble makes no edges, so it is kept as ink."


def _add_dash(page: ScreenPage, path: Floats, dash: Stroke) -> None:
    """Dashes are followed both as a straight row and as a trail, which may bend."""
    start, fresh = page.document, DashRow([], page.viewport, page.document, page.document)
    row, trail = _unbroken(page, page.dash_row), _unbroken(page, page.dash_trail)
    alone = _inked(page, start, path, [replace(dash, reach=(freehand.TIP_REACH,) * 2)])
    joins_corners = len(alone.lines) > len(start.lines) and len(alone.vertices) == len(start.vertices)
    if row is None or (joins_corners and len(row.dashes) < freehand.FEWEST_DASHES):
        row = fresh
    row = row if row.dashes and freehand.continues(row.dashes, dash) else fresh
    trail = trail if trail and trail.leads_to(dash) else fresh
    row, trail = (replace(each, dashes=[*each.dashes, dash]) for each in (row, trail))
    if trail.is_curved:
        curve, row = ends_of(trail.dashes).reshape(-1, 2), trail
        arcs = [replace(arc, hidden=True) for arc in freehand.lines_and_arcs(curve)[1]]
        _take_back_to(page, trail.before)
        page.session.commit(_inked(page, trail.before, curve, [], arcs, hidden=True), "Sketch Hidden Curve")
    elif len(row.dashes) < freehand.FEWEST_DASHES:
        page.session.commit(alone, "Sketch")
    else:
        line = freehand.dashed_line(row.dashes)
        _take_back_to(page, row.before)
        page.session.commit(_inked(page, row.before, line.ends, [line], hidden=True), "Sketch Hidden Line")
    page.dash_row = None if row is trail else replace(row, after=page.document)
    page.dash_trail = replace(trail, after=page.document)


def _unbroken(page: ScreenPage, row: DashRow | None) -> DashRow | None:
    """The row, unless anything else has been drawn or the page has moved since its last dash."""
    is_latest = row and row.after.ink.strokes is page.document.ink.strokes and inking.run_of(page.document)
    return row if row and is_latest and row.viewport == page.viewport else None


def _take_back_to(page: ScreenPage, before: Document) -> None:
    """Each stroke since then was one step."""
    for _ in range(len(page.document.ink.strokes) - len(before.ink.strokes)):
        page.session.undo()


def _mend(page: ScreenPage, pixel: Floats) -> None:
    """A click turns a marking into an edge or an edge into a marking, and takes out or puts in a bend."""
    document, commit, item = page.document, page.session.commit, page.item_at(pixel)
    point, scale = page.viewport.to_page(pixel), page.viewport.scale
    if (marking := _marking_at(page, pixel)) is not None:
        try:
            commit(inking.marking_as_lines(document, marking), "Make Edge")
        except ValueError:
            page.note = "This is neither straight nor round, so it stays a marking."
    elif item.arcs:
        commit(inking.arc_as_marking(document, *item.arcs), "Make Marking")
    elif not document.ink.strokes:
        return
    elif item.vertices:
        commit(inking.without_bend(document, *item.vertices), "Remove Bend")
    elif (
        _is_off_lines(page, point)
        and document.lines
        and (ink := inking.nearest_stroke(document.ink.strokes, point, OFF_LINE / scale))
    ):
        commit(inking.with_bend(document, ink[1]), "Add Bend")
    elif item.lines:
        commit(inking.line_as_marking(document, *item.lines), "Make Marking")


def _marking_at(page: ScreenPage, pixel: Floats) -> int | None:
    """Returns the index of the marking under the pointer. A line comes first."""
    point = page.viewport.to_page(pixel)
    found = inking.nearest_stroke(page.document.ink.markings, point, CLICK_REACH / page.viewport.scale)
    return found[0] if found and _is_off_lines(page, point) else None


def _is_off_lines(page: ScreenPage, point: Floats) -> bool:
    drawing = page.document.drawing()
    return bool(
        distances_to(drawing.vertices[drawing.edges], point).min(initial=np.inf) * page.viewport.scale > OFF_LINE
    )


def _offer_at(page: ScreenPage, pixel: Floats) -> str:
    """What a click would make of a loop on a solid."""
    document, model = page.document, page.session.current_model
    if not (model and model.solid.status.solved):
        return ""
    if (marking := _marking_at(page, pixel)) is not None:
        path = document.ink.markings[marking].path
        return "A marking. Click to make it a hole" * bool(np.linalg.norm(path[0] - path[-1]) < LOOP * diagonal(path))
    arcs = [key for key in page.item_at(pixel).arcs if document.arcs[key].closed]
    return "Click to make it a marking" if arcs and not edits.corners_on(document, arcs) else ""
