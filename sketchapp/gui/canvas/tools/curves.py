"""Drawing ellipses, arcs and slots on the page, as circles in one of the view's planes."""

from dataclasses import replace
from functools import reduce

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter

from sketchapp.document import edits
from sketchapp.drafting import curves
from sketchapp.drafting.extrude import with_lines
from sketchapp.drafting.planes import FACING, CirclePlane, plane_of
from sketchapp.geometry.arcs import FULL_TURN, Arc
from sketchapp.geometry.arrays import Floats, norms, unit
from sketchapp.gui.canvas import strokes
from sketchapp.gui.canvas.aim import REACH, Aim, CentreAim
from sketchapp.gui.canvas.page import Pointer, ScreenPage, Snap, place
from sketchapp.gui.canvas.tools.line import PointTool
from sketchapp.gui.canvas.tools.shapes import SIDE_KEYS, FirstSide, Shaping
from sketchapp.gui.canvas.tools.state import DRAG_PIXELS, State, is_drag
from sketchapp.gui.theme import theme, translucent


class EllipseTool(PointTool):
    hint = "Drag from the centre along its length. A click in line with another copies it there. Ctrl frees its shape."
    aim_type = CentreAim

    def start(self, snap: Snap, pointer: Pointer) -> State:
        return FreeRadius(self, snap, pointer) if pointer.free else Rounding(self, snap, pointer)

    def paint(self, painter: QPainter) -> None:
        if self._aim and self._aim.snap and (copy := _copy_at(self.page, self._aim.snap)):
            style = strokes.pen(translucent(theme().accent, 0.45), 2)
            strokes.draw_arcs(painter, self.page.viewport.on_screen([copy]), style)
        super().paint(painter)


class CircleTool(PointTool):
    hint = "Drag from the centre to the rim, on the page or on a flat face of the solid. Extrude then gives it depth."

    def start(self, snap: Snap, pointer: Pointer) -> State:
        return Rounding(self, snap, pointer, FACING)


class ArcTool(PointTool):
    hint = "Place the two ends of an arc, then a point on it. It is drawn to tangents; Ctrl places freely."

    def start(self, snap: Snap, pointer: Pointer) -> State:
        return Chord(self, snap, pointer)


class SlotTool(PointTool):
    hint = "Drag from one end of a slot to the other, on the page or on a flat face of the solid."

    def start(self, snap: Snap, pointer: Pointer) -> State:
        return SlotLength(self, snap, pointer)


class Curving(Shaping):
    """It shows an arc in one of several planes, and adds it at the end."""

    def __init__(self, tool: PointTool, start: Snap, pointer: Pointer | None) -> None:
        super().__init__(tool, start, pointer)
        self._arc: Arc | None = None
        self._planes: list[CirclePlane] = []
        self._plane: CirclePlane | None = None  # the one in use
        self._chosen: CirclePlane | None = None  # by the keys
        self._pixel, self._words = self.page.pixel_of(start.point), ""

    def key(self, key: int) -> bool:
        if key in SIDE_KEYS and self._planes:
            now = next((k for k, plane in enumerate(self._planes) if plane is self._plane), 0)
            self._chosen = self._planes[(now - SIDE_KEYS[key]) % len(self._planes)]
        return key in SIDE_KEYS

    def finish(self, *ends: Snap) -> State:
        if self._arc and self._arc.principal[1].any() and self._arc.size * self.page.viewport.scale >= DRAG_PIXELS:
            document = place(self.page.document, *(end for end in ends if end.line is not None))[0]
            self.page.draw(edits.add_arc(document, self._arc), self.label)
        return self._tool

    def paint(self, painter: QPainter) -> None:
        if self._arc:
            (arc,) = self.page.viewport.on_screen([self._arc])
            strokes.draw_arcs(painter, [arc], strokes.pen(theme().accent, 2))
            strokes.draw_centres(painter, np.array([arc.centre]), theme().accent)
        keys = f"{self._plane.name}  ↑ ↓" if self._plane and len(self._planes) > 1 else ""
        if self._arc and (words := " · ".join(filter(None, [self._words, keys]))):
            strokes.draw_tag(painter, self._pixel, words, theme().accent)


class Rounding(Curving):
    hint = "Place the rim. ↑ and ↓ choose another plane. Esc cancels."
    label = "Draw Ellipse"

    def __init__(self, tool: PointTool, centre: Snap, pointer: Pointer, only: CirclePlane | None = None) -> None:
        super().__init__(tool, centre, pointer)
        self._centre, self._copy = np.array(centre.point), None if only else _copy_at(self.page, centre)
        self._view = self.page.drafter.planes_at(self._centre)
        self._chosen = only or _plane_under(self.page, centre, self._centre)
        self._planes = [only] if only else _distinct([self._chosen, *self._view, FACING])
        self.label = "Draw Circle" if only else self.label

    def move(self, pointer: Pointer) -> State:
        page, snap, self._pixel, self._arc = self.page, self.page.snap(pointer), pointer.pixel, None
        is_placed = snap.vertex is not None or page.guide is not None
        rim = np.array(snap.point) if is_placed else page.viewport.to_page(pointer.pixel)
        if is_drag(page.viewport.to_pixels(self._centre), page.viewport.to_pixels(rim)):
            self._plane = self._chosen or curves.lengthwise(self._view, rim - self._centre)
            reach = 0 if pointer.free or is_placed else REACH / page.viewport.scale
            self._arc, self._words = curves.circle_to(self._plane, self._centre, rim, page.document.drawing(), reach)
        return self

    def release(self, pointer: Pointer) -> State:
        if self._copy and self._press and not is_drag(self._press.pixel, pointer.pixel):
            self._arc, self.label = self._copy, "Copy Ellipse"
            return self.finish()
        return super().release(pointer)


class FreeRadius(FirstSide):
    hint = "Place one end of the ellipse's length. Esc cancels."

    def onward(self, second: Snap) -> State:
        return Widening(self._tool, self._start, second)


class Widening(Curving):
    hint = "Click to set the ellipse's width. Esc cancels."
    label = "Draw Ellipse"

    def __init__(self, tool: PointTool, centre: Snap, end: Snap) -> None:
        super().__init__(tool, centre, None)
        self._centre, self._radius = np.array(centre.point), np.subtract(end.point, centre.point)
        self._arc = curves.ellipse_to(self._centre, self._radius, self._centre)

    def move(self, pointer: Pointer) -> State:
        self._arc = curves.ellipse_to(self._centre, self._radius, np.array(self.page.snap(pointer).point))
        return self


class Chord(FirstSide):
    hint = "Place the arc's other end. Esc cancels."

    def __init__(self, tool: PointTool, start: Snap, pointer: Pointer) -> None:
        super().__init__(tool, start, pointer)
        self._aim = Aim(self.page, start.point, is_straight=False)

    def move(self, pointer: Pointer) -> State:
        super().move(pointer)
        page, first, second = self.page, self._start.line, self._aim.snap.line if self._aim.snap else None
        if first is not None and second is not None and first != second:
            start, planes = np.array(self._start.point), page.drafter.planes_at(np.array(self._start.point))
            ends = curves.rounding_ends([FACING, *planes], start, *edits.segments_of(page.document, [first, second]))
            if (gaps := norms(page.viewport.to_pixels(ends) - pointer.pixel)).min(initial=np.inf) < 2 * REACH:
                x, y = ends[gaps.argmin()].tolist()
                self._aim.settle(Snap((x, y), line=second, label="Tangent to both"))
                self._ring = np.array([start, (x, y)])
        return self

    def onward(self, second: Snap) -> State:
        return Bending(self._tool, self._start, second)


class Bending(Curving):
    hint = "Click a point on the arc. ↑ and ↓ choose another plane. Ctrl ignores tangents, and Esc cancels."
    label = "Draw Arc"
    cursor = Qt.CursorShape.CrossCursor

    def __init__(self, tool: PointTool, first: Snap, second: Snap) -> None:
        super().__init__(tool, first, None)
        page, drawing = self.page, self.page.document.drawing()
        self._snaps, self._ends = (first, second), np.array([first.point, second.point])
        self._tangents = [curves.tangents_at(drawing, end, 1 / page.viewport.scale) for end in self._ends]
        view = page.drafter.planes_at(self._ends[0])
        under = _plane_under(page, first if first.arc is not None else second, self._ends.mean(axis=0))
        self._planes = _distinct([under, *(plane_of(arc, view) for arc in drawing.arcs[-1:]), FACING, *view])

    def move(self, pointer: Pointer) -> State:
        self._plane, self._pixel = self._chosen or self._planes[0], pointer.pixel
        point, reach = (
            self.page.viewport.to_page(pointer.pixel),
            0 if pointer.free else REACH / self.page.viewport.scale,
        )
        planes = [self._chosen] if self._chosen else self._planes
        self._arc, self._words = curves.arc_through(planes, self._ends, point, self._tangents, reach) or (None, "")
        if arc := self._arc:
            self._plane = next(plane for plane in planes if plane.holds(np.array(arc.radii)))
        return self

    def finish(self, *ends: Snap) -> State:
        return super().finish(*self._snaps)

    def paint(self, painter: QPainter) -> None:
        ends = self.page.viewport.to_pixels(self._ends)
        if not self._arc:
            strokes.draw_lines(painter, ends[None], strokes.pen(theme().accent, 2))
        strokes.draw_dots(painter, ends, strokes.CORNER_SIZE + 1, theme().accent)
        super().paint(painter)


class SlotLength(FirstSide):
    hint = "Place the centre of the slot's other end. Esc cancels."

    def onward(self, second: Snap) -> State:
        return SlotWidth(self._tool, self._start, second)


class SlotWidth(Curving):
    hint = "Click to set the slot's width. ↑ and ↓ choose another plane. Esc cancels."
    label = "Draw Slot"

    def __init__(self, tool: PointTool, first: Snap, second: Snap) -> None:
        super().__init__(tool, first, None)
        self._centres = np.array([first.point, second.point])
        view, run = self.page.drafter.planes_at(self._centres[0]), self._centres[1] - self._centres[0]
        is_square_on = np.abs(unit(run)).min() < curves.SQUARE
        self._planes = _distinct([FACING if is_square_on else None, *view, FACING])
        self._place(self._centres[0] + 0.2 * run[::-1] * [-1, 1])

    def move(self, pointer: Pointer) -> State:
        self._pixel = pointer.pixel
        self._place(np.array(self.page.snap(pointer).point))
        return self

    def finish(self, *ends: Snap) -> State:
        if self._ends[0].size * self.page.viewport.scale >= DRAG_PIXELS / 2:
            document = with_lines(self.page.document, [], self._sides, np.zeros(2, bool))[0]
            self.page.draw(reduce(edits.add_arc, self._ends, document), self.label)
        return self._tool

    def paint(self, painter: QPainter) -> None:
        style = strokes.pen(theme().accent, 2)
        strokes.draw_lines(painter, self.page.viewport.to_pixels(self._sides), style)
        strokes.draw_arcs(painter, self.page.viewport.on_screen(self._ends[1:]), style)
        super().paint(painter)

    def _place(self, rim: Floats) -> None:
        self._plane = self._chosen or self._planes[0]
        self._sides, self._ends = curves.slot(self._plane, self._centres, rim)
        self._arc = self._ends[0]


def _copy_at(page: ScreenPage, snap: Snap) -> Arc | None:
    """The whole of the ellipse that a point is in line with, moved there."""
    if snap.axis_of is None or not is_drag(page.pixel_of(snap.axis_of.centre), page.pixel_of(snap.point)):
        return None
    return replace(snap.axis_of, centre=snap.point, sweep=FULL_TURN, hidden=False)


def _plane_under(page: ScreenPage, snap: Snap, point: Floats) -> CirclePlane | None:
    """Returns the plane of the ellipse that the snap is on or in line with, or else of the face at the point."""
    if arc := snap.axis_of or (None if snap.arc is None else page.document.arcs[snap.arc]):
        return plane_of(arc, [])
    return page.drafter.base_body.plane_at(point) if page.drafter.base_body else None


def _distinct(planes: list[CirclePlane | None]) -> list[CirclePlane]:
    kept: list[CirclePlane] = []
    for plane in planes:
        if plane and plane.is_open and not any(other.holds(plane.radii) for other in kept):
            kept.append(plane)
    return kept
