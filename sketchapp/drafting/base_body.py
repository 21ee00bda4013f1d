"""The solid that the user is adding to. A half-drawn addition leaves the drawing unsolved, but not this."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import shapely

from sketchapp.document import edits
from sketchapp.document.document import Document
from sketchapp.document.inference import Direction
from sketchapp.faces.lacks import splits
from sketchapp.geometry.arrays import Floats, diagonal, sides, unit
from sketchapp.geometry.problem import Status
from sketchapp.geometry.segments import distances_to
from sketchapp.geometry.solid import Origin, Solid, area_vector
from sketchapp.jobs.cancel import Checkpoint, keep_going

AXIS_NAMES = ("Along the red axis", "Along the green axis", "Upright")
ON_LINE = 1e-6  # of the drawing's size


@dataclass(frozen=True, eq=False)
class BaseBody:
    document: Document
    solid: Solid  # closed, and of that document

    @classmethod
    def of(cls, document: Document, solid: Solid) -> BaseBody | None:
        """None unless the document's solid is whole."""
        whole = solid.status in (Status.EXACT, Status.UNDERDETERMINED) and solid.closed
        return cls(document, solid.as_drawn) if whole else None

    @classmethod
    def within(cls, document: Document, checkpoint: Checkpoint = keep_going) -> BaseBody | None:
        """Solves what is left without the unfinished lines, as when a file was saved with an outline on a face."""
        while len(loose := np.flatnonzero(np.isin(document.drawing().degrees, (1, 2)) & ~splits(document.drawing()))):
            document = edits.erase(document, [document.vertex_ids[index] for index in loose])
        if not document.lines:
            return None
        solid = document.solve(checkpoint=checkpoint)
        return cls.of(document, replace(solid, origin=Origin()))

    def underlies(self, document: Document) -> bool:
        """Whether `document` only adds to this one's lines, or splits them."""
        own = self.document
        return own.vertices.items() <= document.vertices.items() and own.lines.keys() <= document.lines.keys()

    def additions(self, document: Document) -> list[int]:
        """The ids of the lines that are not on the solid's edges."""
        edges = self.drawn[self.solid.edges]

        def on_an_edge(line: int) -> bool:
            start, end = (distances_to(edges, np.array(document.vertices[v])) for v in document.lines[line][:2])
            return bool(np.maximum(start, end).min() < ON_LINE * self.size)

        return [line for line in document.lines if line not in self.document.lines and not on_an_edge(line)]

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

    def face_at(self, point: Floats) -> Plane | None:
        """The nearest face that covers a point of the page."""
        covering = np.flatnonzero(shapely.intersects_xy(self._outlines, *point)).tolist()
        return max(map(self._plane, covering), key=lambda plane: plane.nearness(point), default=None)

    def axes_at(self, point: Floats) -> list[Direction]:
        """How the solid's own axes run on the page, up first."""
        if self.solid.axes is None:
            return []
        camera = self.solid.camera
        start = camera.lift(np.array([[*point, self.seen[:, 2].mean()]]))
        ways = camera.project(start + 1e-3 * self.size * self.solid.axes)[:, :2] - point
        seen = [axis for axis in (2, 0, 1) if np.linalg.norm(ways[axis]) > 1e-4 * self.size]
        return [Direction(unit(ways[axis]), AXIS_NAMES[axis], axis) for axis in seen]

    def _plane(self, face: int) -> Plane:
        if face not in self._planes:
            self._planes[face] = Plane(self, face)
        return self._planes[face]

    @cached_property
    def _planes(self) -> dict[int, Plane]:
        return {}

    @cached_property
    def _outlines(self) -> list[shapely.Polygon]:
        drawn = self.drawn
        return [shapely.Polygon(drawn[face[0]], [drawn[loop] for loop in face[1:]]) for face in self.solid.faces]


class Plane:
    """One face's own coordinates: x along its longest side, y across, and height outwards."""

    def __init__(self, base_body: BaseBody, face: int) -> None:
        self.base_body, self.loops, self.outline = base_body, base_body.solid.faces[face], base_body._outlines[face]
        self.sides = np.array([side for loop in self.loops for side in sides(loop)])
        vertices, corners = base_body.solid.vertices, self.sides[:, 0]
        runs = np.diff(vertices[self.sides], axis=1)[:, 0]
        normal, along = unit(area_vector(vertices, self.loops)), unit(runs[np.linalg.norm(runs, axis=1).argmax()])
        self.origin, self.frame = vertices[corners[0]], np.array([along, np.cross(normal, along), normal])
        self._to_exact = _affine(base_body.drawn[corners], base_body.seen[corners])
        self._to_drawn = np.linalg.pinv(np.column_stack([self._to_exact[:, :2], [0, 0, 1]]))[:, :2]

    def nearness(self, point: Floats) -> float:
        return float(_padded(point) @ self._to_exact[:, 2])

    def local(self, points: Floats) -> Floats:
        """(n, 3) points of the solid's space, in the face's coordinates."""
        return (points - self.origin) @ self.frame.T

    def from_page(self, points: Floats) -> Floats:
        """(n, 2) points of the page, taken to lie in the face."""
        return self.local(self.base_body.solid.camera.lift(_padded(points) @ self._to_exact))[:, :2]

    def in_space(self, points: Floats, height: float = 0.0) -> Floats:
        return self.origin + points @ self.frame[:2] + height * self.frame[2]

    def to_page(self, points: Floats, height: float = 0.0) -> Floats:
        return _padded(self.base_body.solid.camera.project(self.in_space(points, height))[:, :2]) @ self._to_drawn


def _padded(points: Floats) -> Floats:
    return np.insert(points, 2, 1.0, axis=-1)


def _affine(source: Floats, target: Floats) -> Floats:
    """The (3, d) matrix that best takes padded (n, 2) points to (n, d) ones."""
    middle = source.mean(axis=0)
    linear = np.linalg.lstsq(source - middle, target - target.mean(axis=0))[0]
    return np.vstack([linear, target.mean(axis=0) - middle @ linear])
