"""A solid made ready to show. There is no Qt here, so that it can be built in the background."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from sketchapp.document.saved_body import SavedBody
from sketchapp.document.suggestions import suggested_lines
from sketchapp.geometry.arrays import Floats, Ints, diagonal, unit
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.hidden_lines import NO_STRETCHES, Stretches, partly_hidden
from sketchapp.geometry.mesh import Mesh
from sketchapp.geometry.problem import Status
from sketchapp.geometry.solid import Origin, Solid
from sketchapp.geometry.triangulate import triangulate
from sketchapp.gui.hints.assumed import Assumed
from sketchapp.gui.viewer.shapes import name_by_sides, name_of

SEEN_FROM_ABOVE = np.array([[1, 0, 0], [0, 12 / 13, 5 / 13], [0, -5 / 13, 12 / 13]])  # by about 23 degrees


@dataclass(frozen=True, eq=False)
class Model:
    solid: Solid
    triangles: Ints  # (t, 3)
    owners: Ints  # (t,), the face of each triangle
    exactly_read: bool = False  # by the exact solver, which takes hints, rather than the hill climb
    assumed: Assumed | None = None  # left out during a drag
    stretches: Stretches = NO_STRETCHES  # of the drawing's lines; none during a drag, or if it uses no dashes
    stands_as: Model | None = None  # see `posed`
    markings: Floats | None = None  # (m, 2, 3) pieces of ink that lie on its faces
    body: SavedBody | None = None  # to save with the document; none during a drag
    suggested: Ints = field(default_factory=lambda: np.empty((0, 2), np.int64))  # lines to draw; none during a drag

    @classmethod
    def of(cls, solid: Solid) -> Model:
        return cls(_light(solid), *triangulate(solid.vertices, solid.faces))._prepared()

    @staticmethod
    def read_exactly(
        solid: Solid, marked_on: Drawing | None, markings: Floats | None = None, body: SavedBody | None = None
    ) -> Model:
        """Returns a model of the exact solver's result, with its assumptions if there is a drawing to mark them on."""
        triangles, owners = triangulate(solid.vertices, solid.faces)
        assumed = Assumed.of(solid, triangles, marked_on) if marked_on else None
        stretches = NO_STRETCHES
        if marked_on and marked_on.hidden.any() and not solid.curved and solid.status.solved and solid.closed:
            stretches = partly_hidden(solid.camera.project(solid.as_drawn.vertices), marked_on.edges, triangles)
        model = Model(_light(solid), triangles, owners, True, assumed, stretches, markings=markings, body=body)
        return (replace(model, suggested=suggested_lines(marked_on, solid)) if marked_on else model)._prepared()

    def _prepared(self) -> Model:
        """What is worked out now travels with the pickle, and spares the window."""
        _ = (
            self.level,
            self.shapes,
            self.face_vectors,
            self.normals,
            self.folds,
            self.solid.closed,
            self.solid.true_edges,
        )
        return self

    def moved_to(self, vertices: Floats) -> Model:
        """The same faces on other vertices. This is cheap."""
        return replace(self, solid=replace(self.solid, vertices=vertices))

    def posed(self, vertices: Floats) -> Model:
        """Moved, but centred, scaled and levelled as this one is, so that nothing shifts but what has moved."""
        return replace(self.moved_to(vertices), stands_as=self)

    @cached_property
    def flipped(self) -> Model:
        """The Necker reversal: what was near is far. It is for the hill climb, whose camera is orthographic."""
        faces = [[loop[::-1] for loop in face] for face in self.solid.faces]
        solid = replace(self.solid, vertices=self.solid.vertices * [1, 1, -1], faces=faces)
        return Model(solid, self.triangles[:, ::-1], self.owners, stands_as=self.stands_as and self.stands_as.flipped)

    @cached_property
    def points(self) -> Floats:
        """The vertices, centred and scaled to fit in the unit ball."""
        return self.shrunk(self.solid.vertices)

    def shrunk(self, points: Floats) -> Floats:
        """Returns points taken from the solid's frame to that of `points`."""
        centre, radius = self._ball
        return (points - centre) / radius

    @property
    def lens(self) -> tuple[Floats, float]:
        """The shear and convergence that make `points` look as they were drawn, from an eye over their centre."""
        camera, (centre, radius) = self.solid.camera, self._ball
        convergence = camera.convergence / (1 - camera.convergence * centre[2])
        off_axis = centre[:2] + centre[2] * np.array(camera.shear) - camera.centre
        return camera.shear + convergence * off_axis, float(convergence and convergence * radius)

    def aside(self, degrees: float) -> Floats:
        """Right, up and out, as rows, for an eye that has left the drawing's direction, away from the front."""
        out, up = unit(np.append(-self.lens[0], 1)), self.level[1]
        right = unit(np.cross([0, 1, 0], out))
        rows = np.array([right, np.cross(out, right), out])
        angle, along_up = np.radians(degrees if self.level[0] @ out >= 0 else -degrees), np.outer(rows @ up, up)
        return along_up + np.cos(angle) * (rows - along_up) + np.sin(angle) * np.cross(up, rows)

    @cached_property
    def _ball(self) -> tuple[Floats, float]:
        used = (self.stands_as or self).solid.vertices[self.solid.edges.ravel()]
        if not diagonal(used):
            return np.zeros(3), np.inf
        centre = (used.min(axis=0) + used.max(axis=0)) / 2
        return centre, float(np.linalg.norm(used - centre, axis=1).max())

    @property
    def is_whole(self) -> bool:
        """Whether its faces are exactly flat and agree with the drawing, be it the only such solid or not."""
        return self.solid.status in (Status.EXACT, Status.UNDERDETERMINED)

    @property
    def has_base(self) -> bool:
        """A half-drawn solid has none yet, nor has an open surface."""
        return self.solid.status.solved and (self.solid.closed or not self.exactly_read)

    @property
    def flat(self) -> bool:
        return bool(np.abs(self.points[self.solid.edges, 2]).max(initial=0) < 1e-6)

    @cached_property
    def face_vectors(self) -> Floats:
        """(f, 3) normals, each as long as its face's area."""
        a, b, c = self.points[self.triangles.T]
        vectors = np.zeros((len(self.solid.faces), 3))
        np.add.at(vectors, self.owners, np.cross(b - a, c - a) / 2)
        return vectors

    @cached_property
    def normals(self) -> Floats:
        """What to shade each triangle by: its (t, 3) normal or, on a curved solid, those at its (t, 3, 3) corners."""
        return self._mesh.corner_normals if self.solid.curved else self.face_vectors[self.owners]

    @cached_property
    def folds(self) -> tuple[Ints, Ints]:
        """See `Mesh.folds`."""
        return self._mesh.folds if self.solid.curved else (self.solid.edges[:0], self.solid.edges[:0])

    @property
    def _mesh(self) -> Mesh:
        return Mesh(self.points, self.triangles, self.solid.patches[self.owners])

    @cached_property
    def shapes(self) -> list[str]:
        """The name of each face's outline. Angles and lengths count only once the solid is made exact."""
        solid = self.solid
        if solid.curved:
            return [f"{key.by}, {key.role}" for key in map(solid.curved.keys.__getitem__, solid.patches.tolist())]
        if self.is_whole:
            return [name_of(solid.vertices[face[0]]) for face in solid.faces]
        return [name_by_sides(len(face[0])) for face in solid.faces]

    @cached_property
    def placed(self) -> Solid:
        """The solid as it is exported, in millimetres."""
        return self.solid.placed()

    @cached_property
    def level(self) -> Floats:
        """The solid's own right, up and front as rows, for it to stand as it does when exported."""
        if self.stands_as:
            return self.stands_as.level
        if self.flat:
            return np.eye(3)
        if not self.has_base:  # a guess at one would change with each line
            return SEEN_FROM_ABOVE
        used = np.unique(self.solid.edges)
        placed = self.placed.vertices[used]
        left, _, right = np.linalg.svd((placed - placed.mean(axis=0)).T @ self.points[used])
        x, _, z = left @ right
        return np.array([x, z, np.cross(x, z)])


def _light(solid: Solid) -> Solid:
    """Unpickling its searches would import the solver into the window's process."""
    return replace(solid, origin=Origin())
