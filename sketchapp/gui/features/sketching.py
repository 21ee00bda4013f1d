"""Drawing an outline on a flat face of the part, in either pane. The part stays as it is meanwhile."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from itertools import pairwise

import numpy as np
import shapely

from sketchapp.drafting import face_outlines, shapes
from sketchapp.drafting.face_outlines import Drawn
from sketchapp.geometry.arrays import Floats, diagonal
from sketchapp.geometry.features import Marking
from sketchapp.geometry.naming import FaceName
from sketchapp.geometry.outlines import arc_points
from sketchapp.geometry.segments import around, closest_points, distances_to
from sketchapp.gui.canvas.page import Pointer
from sketchapp.gui.canvas.tools.state import is_drag
from sketchapp.gui.features import anchors, picks
from sketchapp.gui.features.drafts import with_offsets
from sketchapp.gui.features.panes import PartPane
from sketchapp.gui.features.questions import outline_sizes
from sketchapp.gui.features.tags import Tag
from sketchapp.vectorise import freehand

# Pixels:
SNAP = 7.0
INSIDE = 12.0  # along a stroke, which may begin on an edge, to where it says which face is meant
CLOSING = 22.0


class FacePad:
    """One face, as a place to draw."""

    def __init__(self, pane: PartPane, face: FaceName) -> None:
        self.pane, self.part, self.face, self.frame = pane, pane.part, face, pane.part.datums.frame(face)

    @classmethod
    def under(cls, pane: PartPane, start: Floats, towards: Floats) -> FacePad | None:
        """The flat face that a stroke between these pixels sets out across."""
        inside = start + (towards - start) * min(1.0, INSIDE / max(float(np.linalg.norm(towards - start)), 1))
        for pick in filter(None, (picks.face_at(pane, pixel) for pixel in (inside, start))):
            if pick.face and pane.part.frame_of(pick.face):
                return cls(pane, pick.face)
        return None

    def point(self, pointer: Pointer) -> Floats:
        """Returns the point under the pointer, snapped to the face's middle, its corners and its edges."""
        rim, pixel = self._rim, pointer.pixel
        if not pointer.free:
            ends = np.vstack([self.frame.origin, rim.reshape(-1, 3)])
            if (distances := np.linalg.norm(self.pane.pixels(ends) - pixel, axis=1)).min() < SNAP:
                return self.frame.local(ends[distances.argmin()])[:2]
            if (distances := distances_to(self.pane.pixels(rim), pixel)).min() < SNAP:
                line = self.frame.local(rim[[distances.argmin()]])[..., :2]
                return closest_points(line, self.pane.on_plane(self.frame, pixel))[0]
        return self.pane.on_plane(self.frame, pixel)

    def pixel(self, point: Floats) -> Floats:
        return self.pane.pixels(self.frame.at(point))

    def is_at_edge(self, point: Floats) -> bool:
        on_it = distances_to(self.pane.pixels(self._rim), self.pixel(point)).min() < SNAP
        return bool(on_it or not shapely.contains_xy(self.region, *point))

    def marking(self, drawn: Drawn) -> Marking:
        outline, centre = drawn
        guessed = tuple(size.name for size in outline_sizes(outline))
        marking = Marking(self.face, outline, name=self.part.design.fresh_name("marking"), guessed=guessed)
        return with_offsets(marking, anchors.offsets_to(self.part, self.face, self.frame.at(centre)))

    @cached_property
    def region(self) -> shapely.Geometry:
        return shapely.union_all(shapely.polygons(self.frame.local(self.part.triangles_of(self.face))[..., :2]))

    @cached_property
    def _rim(self) -> Floats:
        return self.part.rim(self.face)[0]


class Gesture:
    """Each handler returns the feature that the gesture has made, if it is over. It raises ValueError to give up."""

    hint = ""

    def __init__(self, pane: PartPane, pointer: Pointer) -> None:
        self.pane, self.start, self.pointer = pane, pointer, pointer
        self.old: Marking | None = None  # what its feature replaces
        self.is_held = True

    def press(self, pointer: Pointer) -> None:
        self.is_held = True

    def move(self, pointer: Pointer) -> None:
        self.pointer = pointer

    def release(self, pointer: Pointer) -> object:
        """Ends the outline at the release of a drag or, after a click, at the next one."""
        self.move(pointer)
        self.is_held = False
        return self.result() if is_drag(self.start.pixel, pointer.pixel) else None

    def result(self) -> object:
        raise NotImplementedError

    def tags(self) -> list[Tag]:
        return []


class DrawingShape(Gesture):
    hint = "Drag out the shape. It snaps to the face's edges and middle unless Ctrl is held. Esc cancels."

    def __init__(self, pane: PartPane, pointer: Pointer, shape: Callable[[Floats, Floats], Drawn]) -> None:
        super().__init__(pane, pointer)
        self._shape = shape

    def result(self) -> Marking:
        pad, drawn = self._drawn()
        return pad.marking(drawn)

    def tags(self) -> list[Tag]:
        with suppress(ValueError):
            pad, (outline, centre) = self._drawn()
            ring = pad.frame.at(outline.ring() + centre)
            return [Tag(outline.label(pad.part.unit), pad.frame.at(centre), tuple(around(ring)))]
        return []

    def _drawn(self) -> tuple[FacePad, Drawn]:
        if (pad := FacePad.under(self.pane, self.start.pixel, self.pointer.pixel)) is None:
            raise ValueError("Start on a flat face.")
        try:
            return pad, self._shape(pad.point(self.start), pad.point(self.pointer))
        except ValueError:
            raise ValueError("That shape has no width.") from None


def regular_polygon(sides: Callable[[], int], centre: Floats, corner: Floats) -> Drawn:
    return face_outlines.polygon(shapes.regular_polygon(centre, corner, sides()), [])


class DrawingPath(Gesture):
    """Lines, arcs and pen strokes, one after another, until they close or divide the face."""

    hint = "Go on with the pen, a line or an arc. Return to the start, or go from edge to edge. Esc cancels."

    def __init__(self, pane: PartPane, pointer: Pointer, means: Callable[[], str]) -> None:
        """`means` says whether the tool in hand is the "pen", the "line" or the "arc"."""
        super().__init__(pane, pointer)
        self._means, self._stroke = means, [pointer.pixel]
        self._pad: FacePad | None = None
        self._corners: list[Floats] = []
        self._bulges: list[float] = []  # of the step to each corner but the first
        self._is_bending = False  # the last step is an arc, whose middle is being placed

    def press(self, pointer: Pointer) -> None:
        super().press(pointer)
        self._stroke = [pointer.pixel]

    def move(self, pointer: Pointer) -> None:
        super().move(pointer)
        if self.is_held:
            self._stroke.append(pointer.pixel)
        if self._is_bending and self._pad:
            middle = self._pad.point(pointer._replace(free=True))
            self._bulges[-1] = face_outlines.bulge_through(self._corners[-2], middle, self._corners[-1])

    def release(self, pointer: Pointer) -> Marking | None:
        self.move(pointer)
        self.is_held = False
        if self._means() == "pen" and not self._is_bending:
            return self.add_stroke(np.array(self._stroke))
        if self._is_bending:
            self._is_bending = False
        elif is_drag(self._pad.pixel(self._corners[-1]) if self._pad else self.start.pixel, pointer.pixel):
            self._step(self._begun(pointer.pixel).point(pointer))
            self._is_bending = self._means() == "arc"
        return None if self._is_bending else self.result()

    def add_stroke(self, path: Floats) -> Marking | None:
        if not is_drag(np.zeros(2), np.ptp(path, axis=0)):
            raise ValueError("Draw a closed outline on a face, or a line from one of its edges to another.")
        pad = self._begun(path.mean(axis=0))
        if len(self._corners) > 1 and np.diff(np.linalg.norm(path[[0, -1]] - pad.pixel(self._corners[-1]), axis=1)) < 0:
            path = path[::-1]
        try:
            ends = _in_order(path, [line.ends for line in freehand.straight_lines(path)])
        except ValueError:
            points = np.array([pad.point(Pointer(pixel, free=True)) for pixel in path[:: 1 + len(path) // 48]])
            if np.linalg.norm(path[0] - path[-1]) < 0.35 * diagonal(path):
                return pad.marking(face_outlines.round_stroke(points))
            end = pad.point(Pointer(path[-1]))
            self._step(end, face_outlines.bulge_through(self._corners[-1], points[len(points) // 2], end))
        else:
            for pixel in ends:
                self._step(pad.point(Pointer(pixel)))
        return self.result()

    def add_lines(self, pixels: Floats) -> Marking | None:
        pad = self._begun(pixels.mean(axis=0))
        for pixel in pixels[1:]:
            self._step(pad.point(Pointer(pixel)))
        return self.result()

    def result(self) -> Marking | None:
        pad, corners = self._pad, np.array(self._corners)
        if pad is None or len(corners) < 2:
            return None
        pixels = pad.pixel(corners)
        reach = min(CLOSING, diagonal(pixels) / 3)
        if len(corners) > 3 - any(self._bulges) and np.linalg.norm(pixels[0] - pixels[-1]) < reach:
            return pad.marking(face_outlines.closed_path(corners[:-1], self._bulges))
        crosses = not all(map(pad.is_at_edge, (corners[1:] + corners[:-1]) / 2)) or any(self._bulges)
        if crosses and pad.is_at_edge(corners[0]) and pad.is_at_edge(corners[-1]):
            return pad.marking(face_outlines.cut_off(corners, self._bulges, pad.region))
        return None

    def tags(self) -> list[Tag]:
        if (pad := self._pad or FacePad.under(self.pane, self.start.pixel, self.pointer.pixel)) is None:
            return []
        corners = self._corners or [pad.point(self.start)]
        steps = zip(pairwise(corners), self._bulges, strict=True)
        points = [*(point for ends, bulge in steps for point in arc_points(*ends, bulge)), corners[-1]]
        if self._means() == "pen" and self.is_held:
            points += [pad.point(Pointer(pixel, free=True)) for pixel in self._stroke[:: 1 + len(self._stroke) // 40]]
        elif self._means() != "pen" and not self._is_bending:
            points.append(pad.point(self.pointer))
        return [Tag("", pad.frame.origin, tuple(pairwise(pad.frame.at(np.array(points)))))]

    def _begun(self, towards: Floats) -> FacePad:
        if self._pad is None:
            if (pad := FacePad.under(self.pane, self.start.pixel, towards)) is None:
                raise ValueError("Start on a flat face.")
            self._pad, self._corners = pad, [pad.point(self.start)]
        return self._pad

    def _step(self, corner: Floats, bulge: float = 0.0) -> None:
        self._corners.append(corner)
        self._bulges.append(bulge)


def _in_order(path: Floats, lines: list[Floats]) -> list[Floats]:
    """The far end of each of a stroke's (2, 2) lines, as the pen came to them."""
    stroke = shapely.LineString(path)
    reached = [shapely.line_locate_point(stroke, shapely.points(np.linspace(a, b, 5)[1:4])) for a, b in lines]
    order = sorted(range(len(lines)), key=lambda index: reached[index][1])
    return [lines[index][int(np.diff(reached[index]).sum() > 0)] for index in order]
