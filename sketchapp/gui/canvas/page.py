"""The document as it lies on the screen: what tools ask about the pointer, and where it snaps."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sketchapp.document import edits
from sketchapp.document.document import Document, Point
from sketchapp.document.inference import Inference
from sketchapp.document.inferred import accept_inferred
from sketchapp.document.inking import HAND_PIXELS
from sketchapp.document.suggestions import accept_suggested, on_page
from sketchapp.document.trimming import TrimPiece, arc_piece, line_piece
from sketchapp.drafting import curve_snaps
from sketchapp.geometry.arcs import Arc
from sketchapp.geometry.arrays import Floats
from sketchapp.geometry.segments import closest_points
from sketchapp.gui import picking
from sketchapp.gui.canvas.dash_row import DashRow
from sketchapp.gui.canvas.drafter import Drafter
from sketchapp.gui.canvas.guides import Guide
from sketchapp.gui.canvas.viewport import Viewport
from sketchapp.gui.picking import NOTHING, Highlight
from sketchapp.gui.session import Selection, Session

LANDMARK_REACH = 8.0  # pixels
MOST_ARCS = 24  # of the latest about a point, which are looked at closely


class Pointer(NamedTuple):
    pixel: Floats
    shift: bool = False
    free: bool = False  # snapping is turned off


class Snap(NamedTuple):
    """A place on the page, with the id of the vertex, line or arc that it is on, if any."""

    point: Point
    vertex: int | None = None
    line: int | None = None
    arc: int | None = None
    label: str = ""  # what it is of an arc, such as its centre
    axis_of: Arc | None = None

    @property
    def attached(self) -> bool:
        return (self.vertex, self.line, self.arc) != (None, None, None)


class ScreenPage:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.viewport = Viewport()
        self.guide: Guide | None = None
        self.shows_underlay = True
        self.drafter = Drafter(session)
        self.polygon_sides = 6
        self.dash_row: DashRow | None = None  # the pen's latest dashes, as far back as they are straight
        self.dash_trail: DashRow | None = None  # and as far as they lead on from each other
        self.note = ""  # why the last gesture did nothing; it shows until the next
        self.template: Floats | None = None  # an (n, 2) path for a beginner to follow

    @property
    def document(self) -> Document:
        return self.session.document

    def draw(self, document: Document, label: str) -> None:
        """Commit lines that were placed by eye. Guides make some of them exact, which must not vouch for the rest."""
        if self.document.is_blank and not document.is_blank:
            document = replace(document, hints=replace(document.hints, least_error=HAND_PIXELS / self.viewport.scale))
        self.session.commit(document, label)

    def pixel_of(self, point: Point) -> Floats:
        return self.viewport.to_pixels(np.array(point))

    def vertex_pixels(self) -> Floats:
        return self.viewport.to_pixels(self.document.drawing().vertices)

    def snap(
        self,
        pointer: Pointer,
        ignoring: Collection[int] = (),
        origin: Point | None = None,
        *,
        arcs: Collection[int] = (),
    ) -> Snap:
        """Returns a snap to the drawing first, and then to the guide.

        `origin` is the other end of a line that is being drawn. Some vertices may be ignored, and some `arcs`.
        """
        drawn = self._snap_to_drawing(pointer, ignoring, arcs)
        if drawn.vertex is None and not pointer.free and (landmark := self._landmark(pointer.pixel, origin, arcs)):
            return landmark
        if self.guide is None or pointer.free or drawn.vertex is not None:
            return drawn
        drawing, ignored = self.document.drawing(), [self.document.vertex_index[vertex] for vertex in ignoring]
        corners = drawing.vertices[np.setdiff1d(drawing.edges, ignored)]
        start = None if origin is None else np.array(origin)
        x, y = self.guide.nearest(self.viewport, self.viewport.to_page(pointer.pixel), start, corners).tolist()
        guided = self._snap_to_drawing(Pointer(self.pixel_of((x, y))), ignoring, arcs)
        if np.linalg.norm(self.pixel_of(guided.point) - self.pixel_of((x, y))) > 0.5:
            guided = Snap((x, y))
        return drawn if drawn.attached and guided == Snap(guided.point) else guided

    def exactly_at(self, point: Floats, pixels: float = 1.0) -> Snap:
        """A computed point, with whatever it falls on."""
        document, drawing = self.document, self.document.drawing()
        reach = pixels / self.viewport.scale
        if (index := picking.nearest_vertex(drawing.vertices, drawing.edges, point, 3 * reach)) is not None:
            return Snap(document.vertices[document.vertex_ids[index]], vertex=document.vertex_ids[index])
        line = picking.nearest_edge(drawing.vertices, drawing.edges, point, reach)
        if line is not None:
            point = closest_points(drawing.vertices[drawing.edges[[line]]], point)[0]
        return Snap((float(point[0]), float(point[1])), line=None if line is None else document.line_ids[line])

    def arcs_around(self, point: Floats, ignoring: Collection[int] = ()) -> dict[int, Arc]:
        """Returns by id the arcs that may be near a point, or hold it."""
        document, reach = self.document, LANDMARK_REACH / self.viewport.scale
        keys = [document.arc_ids[index] for index in document.drawing().arcs_around(point, reach)]
        return {key: document.arcs[key] for key in keys[-MOST_ARCS:] if key not in ignoring}

    def on_axis(
        self, point: Floats, ignoring: Collection[int] = (), *, in_rows: bool = False
    ) -> tuple[Inference, Arc] | None:
        """Or, for `in_rows`, in line with a centre along one of the solid's axes."""
        body = self.drafter.base_body
        rows = [axis.way for axis in body.axes_at(point)] if in_rows and body else []
        arcs = [arc for key, arc in self.document.arcs.items() if key not in ignoring][-MOST_ARCS:]
        reach = picking.LINE_REACH / self.viewport.scale
        return curve_snaps.on_axis(point, arcs, self.drafter.planes_at(point), reach, rows) if arcs else None

    def _landmark(self, pixel: Floats, origin: Point | None, ignoring: Collection[int]) -> Snap | None:
        point, start = self.viewport.to_page(pixel), None if origin is None else np.array(origin)
        reach, best = LANDMARK_REACH / self.viewport.scale, None
        for key, arc in self.arcs_around(point, ignoring).items():
            for (x, y), label in curve_snaps.landmarks(arc, start):
                if (gap := np.hypot(*(point - (x, y)))) < reach:
                    is_centre, reach = label == curve_snaps.CENTRE, gap / 2  # a later one must be much nearer
                    best = Snap((x, y), label=label, axis_of=arc) if is_centre else Snap((x, y), arc=key, label=label)
        return best

    def _snap_to_drawing(self, pointer: Pointer, ignoring: Collection[int] = (), arcs: Collection[int] = ()) -> Snap:
        """A near vertex, else the nearest line or arc, else the pointer. Ignored vertices take their lines along."""
        document, drawing, pixels = self.document, self.document.drawing(), self.vertex_pixels()
        point = self.viewport.to_page(pointer.pixel)
        if not pointer.free:
            ignored = np.isin(drawing.edges, [document.vertex_index[vertex] for vertex in ignoring])
            if (index := picking.nearest_vertex(pixels, drawing.edges[~ignored], pointer.pixel)) is not None:
                vertex = document.vertex_ids[index]
                return Snap(document.vertices[vertex], vertex=vertex)
            others = np.flatnonzero(~ignored.any(axis=1))
            near = []
            if (index := picking.nearest_edge(pixels, drawing.edges[others], pointer.pixel)) is not None:
                x, y = closest_points(drawing.vertices[drawing.edges[others[[index]]]], point)[0]
                near.append(Snap((x, y), line=document.line_ids[others[index]]))
            for key, arc in self.arcs_around(point, arcs).items():
                angles, gaps = arc.nearest(point[None])
                near += [
                    Snap((x, y), arc=key) for x, y in arc.at(angles[gaps * self.viewport.scale <= picking.LINE_REACH])
                ]
            if near:
                return min(near, key=lambda snap: np.hypot(*(point - snap.point)))
        return Snap((point[0], point[1]))

    def item_at(self, pixel: Floats) -> Selection:
        """The one vertex, line or arc under a pixel, or nothing."""
        snap = self._snap_to_drawing(Pointer(pixel))
        if snap.vertex is not None:
            return Selection(vertices=frozenset([snap.vertex]))
        if snap.arc is not None:
            return Selection(arcs=frozenset([snap.arc]))
        return Selection() if snap.line is None else Selection(lines=frozenset([snap.line]))

    def piece_at(self, pixel: Floats) -> TrimPiece | None:
        """Returns the piece of the line or arc under a pixel. None at a vertex."""
        snap = self._snap_to_drawing(Pointer(pixel))
        if snap.arc is not None:
            return arc_piece(self.document, snap.arc, np.array(snap.point))
        return None if snap.line is None else line_piece(self.document, snap.line, np.array(snap.point))

    def accept_inferred(self) -> None:
        if (model := self.session.current_model) and model.solid.inferred:
            self.session.commit(accept_inferred(self.document, model.solid), "Accept Inferred Lines")

    def suggested_pixels(self) -> Floats:
        """(m, 2, 2): the lines that the solver suggests drawing."""
        model = self.session.current_model
        if model is None or not len(model.suggested):
            return np.empty((0, 2, 2))
        return self.viewport.to_pixels(on_page(self.document.drawing(), model.solid))[model.suggested]

    def accept_suggested(self, which: int) -> None:
        if model := self.session.current_model:
            document = accept_suggested(self.document, model.solid, model.suggested[[which]])
            self.session.commit(document, "Draw Suggested Line")

    def suggestion_at(self, pointer: Pointer) -> int | None:
        """Clear of its ends and of what is drawn, where a line might be started instead."""
        ends = self.suggested_pixels().reshape(-1, 2)
        if pointer.free or not len(ends) or self.item_at(pointer.pixel):
            return None
        lines = np.arange(len(ends)).reshape(-1, 2)
        is_clear = picking.nearest_vertex(ends, lines, pointer.pixel) is None
        return picking.nearest_edge(ends, lines, pointer.pixel) if is_clear else None

    def take_hold(self, pixel: Floats) -> None:
        """Taking hold of an inferred line accepts them all, so that it can be edited like any other."""
        if (model := self.session.current_model) and model.solid.inferred and not self.item_at(pixel):
            pixels = self.viewport.to_pixels(model.solid.camera.project(model.solid.as_drawn.vertices)[:, :2])
            if picking.nearest_edge(pixels, np.array(model.solid.inferred), pixel) is not None:
                self.accept_inferred()

    def part_at(self, pixel: Floats) -> Highlight:
        """The vertex, line or frontmost face under a pixel."""
        if item := self.item_at(pixel):
            return item.highlight(self.document)
        if (model := self.session.model) is None or self.session.model_is_stale:
            return NOTHING
        seen = model.solid.camera.project(model.solid.as_drawn.vertices)
        cover = picking.front_triangle(self.viewport.to_pixels(seen[:, :2]), seen[:, 2], model.triangles, pixel)
        return picking.face_light(model.solid, model.owners[cover[0]]) if cover else NOTHING


def place(document: Document, *snaps: Snap) -> tuple[Document, list[int]]:
    """A vertex for each snap, splitting the lines that they are on."""
    vertices = []
    pieces: dict[int, list[int]] = {}  # of each line, since an earlier snap may have split it already
    for snap in snaps:
        if snap.vertex is not None:
            vertex = snap.vertex
        elif snap.line is None:
            document, vertex = edits.add_vertex(document, snap.point)
        else:
            lines = pieces.setdefault(snap.line, [snap.line])
            ends = np.array([document.vertices[end] for line in lines for end in document.lines[line][:2]])
            piece = picking.nearest_edge(ends, np.arange(len(ends)).reshape(-1, 2), np.array(snap.point), np.inf)
            document, vertex = edits.split_line(document, lines[piece or 0], snap.point)
            lines.append(document.line_ids[-1])
        vertices.append(vertex)
    return document, vertices
