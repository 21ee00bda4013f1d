"""Where a tool's next point goes, by snapping and inference, and the guides and label that say why."""

import numpy as np
from PySide6.QtGui import QPainter

from sketchapp.document.document import Point
from sketchapp.document.inference import PAGE_AXES, Direction, Inference, infer
from sketchapp.document.trimming import meetings
from sketchapp.drafting import curve_snaps
from sketchapp.geometry.arcs import Arc
from sketchapp.geometry.arrays import Floats, norms, unit
from sketchapp.geometry.segments import cross
from sketchapp.gui.canvas import strokes
from sketchapp.gui.canvas.page import Pointer, ScreenPage, Snap
from sketchapp.gui.theme import theme, translucent

REACH = 7.0  # pixels
GUIDE_LENGTH = 3000.0  # pixels, each way


class Aim:
    def __init__(
        self,
        page: ScreenPage,
        origin: Point | None = None,
        *,
        snaps: bool = True,
        guesses: bool = True,
        is_straight: bool = True,
    ) -> None:
        """`origin` is the other end of the line that is being drawn."""
        self._page, self._origin = page, origin
        self._snaps, self._guesses, self._is_straight = snaps, guesses, is_straight
        self._locked: Direction | None = None
        self._inference: Inference | None = None
        self.snap: Snap | None = None

    @property
    def colour(self) -> str:
        direction = self._inference.direction if self._inference else None
        if direction is None:
            return theme().accent
        axis_colours = (theme().danger, theme().good, theme().accent)
        return theme().inferred if direction.axis is None else axis_colours[direction.axis]

    def follow(self, pointer: Pointer) -> Snap:
        page = self._page
        self._locked = (self._locked or self._present_direction()) if pointer.shift else None
        self.snap, self._inference = self._snapped(pointer), None
        guided = page.guide is not None and self._snaps
        is_settled = (self.snap.vertex is not None or self.snap.label) and not self._locked
        if guided and not (pointer.free or is_settled) and (found := page.on_axis(np.array(self.snap.point))):
            is_on = np.linalg.norm(found[0].point - self.snap.point) * page.viewport.scale < 0.5
            self.snap = self.snap._replace(axis_of=found[1] if is_on and not self.snap.attached else None)
        if pointer.free or guided or is_settled or not self._guesses:
            return self.snap
        point, arc = page.viewport.to_page(pointer.pixel), self.snap.arc
        self._inference = self._infer(point, self.snap.line)
        if arc is not None and not self._locked:
            self._inference = self._on_arc(arc)
        if self._inference:
            self.snap = page.exactly_at(self._inference.point, float(self._snaps))
            self.snap = self.snap if self._locked or self.snap.attached else self.snap._replace(arc=arc)
        elif self._snaps and not self.snap.attached and (aligned := self._on_axis(point)):
            self._inference, (x, y) = aligned[0], aligned[0].point
            self.snap = Snap((x, y), axis_of=aligned[1])
        return self.snap

    def _on_axis(self, point: Floats) -> tuple[Inference, Arc | None] | None:
        return self._page.on_axis(point)

    def settle(self, snap: Snap) -> None:
        """Show another point than the one that was aimed at."""
        self.snap, self._inference = snap, None

    def paint(self, painter: QPainter) -> None:
        if self.snap is None:
            return
        pixel = self._page.pixel_of(self.snap.point)
        if self._inference:
            self._paint_evidence(painter, self._inference)
            strokes.draw_tag(painter, pixel, self._inference.label + " (locked)" * bool(self._locked), self.colour)
        elif self.snap.label:
            strokes.draw_tag(painter, pixel, self.snap.label, self.colour)
        if self._origin or self.snap.attached or self.snap.axis_of or self._page.guide:
            strokes.draw_snap(painter, pixel, attached=self.snap.attached)

    def _snapped(self, pointer: Pointer) -> Snap:
        page = self._page
        origin = self._origin if self._is_straight else None
        return page.snap(pointer, origin=origin) if self._snaps else page.snap(pointer._replace(free=True))

    def _infer(self, point: Floats, line: int | None) -> Inference | None:
        document, base_body = self._page.document, self._page.drafter.base_body
        origin = None if self._origin is None else np.array(self._origin)
        over = None if line is None else np.array([document.vertices[end] for end in document.lines[line][:2]])
        axes = (base_body and origin is not None and base_body.axes_at(origin)) or PAGE_AXES
        reach = REACH / self._page.viewport.scale
        if origin is not None and (arcs := list(self._page.arcs_around(origin).values())):
            axes = [*curve_snaps.ways_from(origin, arcs, self._page.drafter.planes_at(origin), reach / 4), *axes]
        return infer(document.drawing(), point, reach, origin, over=over, axes=axes, locked=self._locked)

    def _on_arc(self, key: int) -> Inference | None:
        """Where the inferred direction meets the arc under the pointer, if that is near."""
        if not (self._origin and self._inference and (direction := self._inference.direction)):
            return None
        arc, reach = self._page.document.arcs[key], REACH / self._page.viewport.scale
        line = self._inference.point + np.outer([-2 * reach, 2 * reach], direction.way)
        if not len(points := arc.at(meetings(arc, line[None], reach / 20))):
            return None
        nearest = points[norms(points - self._inference.point).argmin()]
        return Inference(nearest, f"{direction.label}, on the curve", direction)

    def _present_direction(self) -> Direction | None:
        if self._inference and self._inference.direction:
            return self._inference.direction
        if self.snap and self._origin and self.snap.point != self._origin:
            return Direction(unit(np.subtract(self.snap.point, self._origin)), "Straight on")
        return None

    def _paint_evidence(self, painter: QPainter, inference: Inference) -> None:
        to_pixels, colour = self._page.viewport.to_pixels, self.colour
        guides = [to_pixels(guide) for guide in inference.guides]
        if direction := inference.direction:
            guides.append(to_pixels(inference.point) + np.outer([-1, 1], direction.way * [1, -1] * GUIDE_LENGTH))
            if (model := direction.line if inference.equal is None else inference.equal) is not None:
                strokes.draw_lines(painter, to_pixels(model[None]), strokes.pen(translucent(colour, 0.35), 7))
        strokes.draw_lines(painter, np.array(guides), strokes.pen(translucent(colour, 0.7), 1, dashed=True))
        if inference.equal is not None and self._origin:
            for line in (inference.equal, np.array([self._origin, inference.point])):
                strokes.draw_lines(painter, _ticks(to_pixels(line)), strokes.pen(colour, 1.6))


class CentreAim(Aim):
    """For the centre of an ellipse, which is also drawn to the middle of a face and into rows with other centres."""

    def _on_axis(self, point: Floats) -> tuple[Inference, Arc | None] | None:
        page, body = self._page, self._page.drafter.base_body
        middle = body.middle_at(point) if body else None
        if middle is not None and np.linalg.norm(middle - point) * page.viewport.scale < REACH:
            return Inference(middle, "Middle of the face"), None
        return page.on_axis(point, in_rows=True)


def _ticks(line: Floats) -> Floats:
    """The two strokes by which a geometer marks equal lengths."""
    along = unit(line[1] - line[0])
    across = cross(along, np.eye(2))
    return line.mean(axis=0) + np.array([[side * along + tip * across for tip in (-7, 7)] for side in (-2.5, 2.5)])
