"""The solid that the user is adding to. A half-drawn addition leaves the drawing unsolved, but not this."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import compress

import numpy as np
import shapely
from numpy.typing import NDArray

from sketchapp.document import edits
from sketchapp.document.document import Document
from sketchapp.document.inference import Direction
from sketchapp.document.trimming import meetings
from sketchapp.drafting.planes import CirclePlane
from sketchapp.faces.lacks import splits
from sketchapp.geometry.arrays import Face, Floats, area_vectors, diagonal, norms, unit
from sketchapp.geometry.problem import Status
from sketchapp.geometry.segments import distances_to
from sketchapp.geometry.solid import Origin, Solid, area_vector
from sketchapp.geometry.straightening import COARSE, straightened
from sketchapp.jobs.cancel import Checkpoint, keep_going

AXIS_NAMES = ("Along the red axis", "Along the green axis", "Upright")
BESIDE = 1.1  # radii from a hole's centre, where its face is
MOST_CIRCLES = 50
ON_LINE = 1e-6  # of the drawing's size


@dataclass(frozen=True, eq=False)
class BaseBody:
    document: Document
    solid: Solid  # closed, and of that document

    @classmethod
    def of(cls, document: Document, solid: Solid) -> BaseBody | None:
        """The body of a document whose solid is whole, or else None. A bare outline is none, unless it is a ball."""
        if document.arcs and straightened(document.drawing(), COARSE).degrees.max() < 3:
            return None
        whole = solid.status in (Status.EXACT, Status.UNDERDETERMINED) and solid.closed
        return cls(document, solid.as_drawn) if whole else None

    @classmethod
    def within(cls, document: Document, checkpoint: Checkpoint = keep_going) -> BaseBody | None:
        """The body that is left without the unfinished lines, as when a file was saved with an outline on a face."""
        while len(loose := np.flatnonzero(np.isin(document.drawing().degrees, (1, 2)) & ~splits(document.drawing()))):
            document = edits.erase(document, [document.vertex_ids[index] for index in loose])
        if document.is_blank:
            return None
        solid = document.solve(checkpoint=checkpoint)
        return cls.of(document, replace(solid, origin=Origin()))

    def underlies(self, document: Document) -> bool:
        """Whether `document` only adds to this one's lines and arcs, or splits its lines."""
        own = self.document
        has_lines = own.vertices.items() <= document.vertices.items() and own.lines.keys() <= document.lines.keys()
        return has_lines and own.arcs.items() <= document.arcs.items()

    def additions(self, document: Document) -> list[int]:
        """The ids of the lines that are not on the solid's edges."""
        edges = self.drawn[self.solid.edges]

        def on_an_edge(line: int) -> bool:
            start, end = (distances_to(edges, np.array(document.vertices[v])) for v in document.lines[line][:2])
            return bool(np.maximum(start, end).min() < ON_LINE * self.size)

        return [line for line in document.lines if line not in self.document.lines and not on_an_edge(line)]

    def lone_circles(self, document: Document) -> dict[int, Floats]:
        """The whole ellipses on its faces that nothing meets, by id, each with the step that takes it right through."""
        drawing, reach = document.drawing(), edits.touching(document)
        lines = drawing.vertices[drawing.edges]
        ends = np.vstack([lines.reshape(-1, 2), *(arc.ends for arc in drawing.arcs if not arc.closed)])
        lone = {
            key: self._through(arc.centre + BESIDE * arc.principal[0])
            for key, arc in list(document.arcs.items())[-MOST_CIRCLES:]
            if arc.closed and not arc.hidden and not (arc.nearest(ends)[1] < reach).any()
            if not len(meetings(arc, lines[~drawing.hidden], reach))
        }
        return {key: step for key, step in lone.items() if step is not None}

    def _through(self, point: Floats) -> Floats | None:
        """The step on the page from a point of a face, straight in, to where that comes out of the solid."""
        if (face := self._face_at(point)) is None:
            return None
        solid, inwards = self.solid, -unit(area_vector(self.solid.vertices, face))
        start, normals = solid.camera.lift(np.array([[*point, self._nearness(point, face)]])), self._normals
        exits = np.flatnonzero(normals @ inwards > 1e-6 * norms(normals))
        corners = solid.vertices[[solid.faces[index][0][0] for index in exits]]
        depths = np.vecdot(corners - start, normals[exits]) / (normals[exits] @ inwards)
        flat = (solid.vertices - start) @ np.linalg.svd([inwards])[2][1:].T
        for depth, index in sorted(zip(depths[depths > 0].tolist(), exits[depths > 0].tolist(), strict=True)):
            outline, *holes = (flat[loop] for loop in solid.faces[index])
            if shapely.intersects_xy(shapely.Polygon(outline, holes), 0, 0):
                return solid.camera.project(start + depth * inwards)[0, :2] - point
        return None

    @cached_property
    def _normals(self) -> Floats:
        return area_vectors(self.solid.vertices, self.solid.faces)

    @cached_property
    def seen(self) -> Floats:
        """(k, 3) page x, page y and nearness of the exact corners."""
        return self.solid.camera.project(self.solid.vertices)

    @cached_property
    def drawn(self) -> Floats:
        """(k, 2) the same corners where the user put them, which is a little off."""
        return np.concatenate([self.document.drawing().vertices, self.seen[len(self.document.vertices) :, :2]])

    @cached_property
    def size(self) -> float:
        return diagonal(self.drawn[self.solid.edges.ravel()])

    def axes_at(self, point: Floats) -> list[Direction]:
        """How the solid's own axes run on the page, up first."""
        if self.solid.axes is None:
            return []
        ways = self.steps_at(point, self.solid.axes)
        seen = [axis for axis in (2, 0, 1) if np.linalg.norm(ways[axis]) > 0.1]
        return [Direction(unit(ways[axis]), AXIS_NAMES[axis], axis) for axis in seen]

    def steps_at(self, point: Floats, ways: Floats, nearness: float | None = None) -> Floats:
        """(n, 2): how (n, 3) unit vectors of the solid's frame look at a point of the page."""
        start = self.solid.camera.lift(np.array([[*point, self.seen[:, 2].mean() if nearness is None else nearness]]))
        step = 1e-3 * self.size
        return (self.solid.camera.project(start + step * ways)[:, :2] - point) / step

    def plane_at(self, point: Floats) -> CirclePlane | None:
        """The plane of the face that shows at a point of the page."""
        if (face := self._face_at(point)) is None:
            return None
        out = unit(area_vector(self.solid.vertices, face))
        normal, *within = self.steps_at(
            point, np.array([out, *np.linalg.svd([out])[2][1:]]), self._nearness(point, face)
        )
        plane = CirclePlane.spanned("On the face", np.array(within), normal)
        return plane if plane.is_open else None

    def middle_at(self, point: Floats) -> Floats | None:
        """The middle of the flat face that shows at a point of the page."""
        face = self._face_at(point)
        if face is None or (self.solid.curved and len(face[0]) == 3):  # a facet
            return None
        return shapely.get_coordinates(shapely.Polygon(self.drawn[face[0]]).centroid)[0]

    def _face_at(self, point: Floats) -> Face | None:
        faces, regions = self._fronts
        covering = [faces[index] for index in np.flatnonzero(shapely.intersects_xy(regions, *point))]
        return max(covering, key=partial(self._nearness, point), default=None)

    def _nearness(self, point: Floats, face: Face) -> float:
        slope, corner = area_vector(self.seen, face), self.seen[face[0][0]]
        return float(corner[2] - slope[:2] @ (point - corner[:2]) / slope[2])

    @cached_property
    def _fronts(self) -> tuple[list[Face], NDArray[np.object_]]:
        """The faces that are turned to the viewer, and what each covers of the page."""
        faces = list(compress(self.solid.faces, area_vectors(self.seen, self.solid.faces)[:, 2] > 0))
        regions = [shapely.Polygon(self.drawn[face[0]], [self.drawn[hole] for hole in face[1:]]) for face in faces]
        return faces, np.array(regions, object)
