"""A reconstructed solid."""

from __future__ import annotations

import pkgutil
from collections import Counter
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from sketchapp.geometry import arrays, placement
from sketchapp.geometry.arrays import Face, Floats, Ints, enclosed_volume, sides
from sketchapp.geometry.camera import Camera
from sketchapp.geometry.curved import Curved
from sketchapp.geometry.design import Base, Design, Item
from sketchapp.geometry.drawn import Drawn
from sketchapp.geometry.facts import Fact, Hints
from sketchapp.geometry.lengths import MILLIMETRES, checked_unit
from sketchapp.geometry.naming import Made
from sketchapp.geometry.problem import Problem, Status

PART = "sketchapp.cad.part:Part"  # by name: only a solid with features needs the kernel for its volume


@dataclass(frozen=True, eq=False)
class Origin:
    """How a solid came about. The solver's subclass answers questions that are too slow to answer in advance."""

    facts: tuple[Fact, ...] = field(default=(), kw_only=True)

    def alternatives(self, solid: Solid) -> list[Solid]:
        return []

    def assumptions(self, solid: Solid) -> list[Fact]:
        return list(self.facts)


@dataclass(frozen=True, eq=False)
class Solid:
    vertices: Floats  # (k, 3) in the drawing's frame and scale, z towards the viewer; the drawing's own come first
    edges: Ints  # (m, 2)
    faces: list[Face]
    status: Status = Status.EXACT
    problems: tuple[Problem, ...] = ()
    camera: Camera = field(default_factory=Camera)
    origin: Origin = field(default_factory=Origin, repr=False)
    score: float = -np.inf  # a log posterior in nats, which ranks the solids of different graphs for the same ink
    guessed: tuple[int, ...] = ()  # indices of the faces that the drawing does not settle
    choice: Hints = field(default_factory=Hints, repr=False)  # of an alternative: add these hints to get it again
    axes: Floats | None = field(default=None, repr=False)  # (3, 3) rows: the solid's own x, y and z (up)
    inferred: tuple[tuple[int, int], ...] = ()  # lines that were not drawn, but had to be added at the back
    seams: tuple[tuple[int, int], ...] = ()  # lines that were drawn, but only lie on a face
    skeleton: Ints | None = field(default=None, repr=False)  # (m, 2): its edges before a thickness, if it has one
    precision: float = 0.0  # how far off a drawn corner typically was, in the drawing's units
    design: Design = field(default_factory=Design, repr=False)  # its dimensions hold; its features are not yet cut
    unmet: Mapping[Item, str] = field(default_factory=dict, repr=False)  # why each of those items could not be had
    undriven: Floats | None = field(default=None, repr=False)  # the vertices before dimensions moved them, if they did
    scale: float | None = None  # millimetres for each of the drawing's units, once a length has been typed
    unit: str | None = None  # set once it has been placed, and so has left the drawing's frame
    curved: Curved | None = field(default=None, repr=False)  # its true surfaces, if its faces only approximate them
    drawn: tuple[Drawn, ...] = field(default=(), repr=False)  # the holes, cylinders and so on that its drawing shows

    @cached_property
    def alternatives(self) -> list[Solid]:
        """Other plausible readings of the same drawing, best first."""
        return [] if self.unit else self.origin.alternatives(self)

    @cached_property
    def assumptions(self) -> list[Fact]:
        """The regularities and joints that were made to hold exactly."""
        return self.origin.assumptions(self)

    @cached_property
    def closed(self) -> bool:
        """Whether every side of a face is run once in each direction."""
        runs = Counter(side for face in self.faces for loop in face for side in sides(loop))
        return bool(runs) and all(count == runs[b, a] == 1 for (a, b), count in runs.items())

    @property
    def patches(self) -> Ints:
        """For each of `faces`, the true face, flat or round, that it is part of."""
        return self.curved.patches if self.curved else np.arange(len(self.faces))

    @cached_property
    def true_edges(self) -> Ints:
        """The (m, 2) `edges`, less those between the facets of one curved face."""
        if not self.curved:
            return self.edges
        faces = zip(self.faces, self.patches.tolist(), strict=True)
        patch_of = {side: patch for face, patch in faces for loop in face for side in sides(loop)}
        return self.edges[[patch_of[a, b] != patch_of[b, a] for a, b in self.edges.tolist()]]

    @cached_property
    def sticks(self) -> list[tuple[int, int]]:
        """The edges that bound no face."""
        held = {frozenset(side) for face in self.faces for loop in face for side in sides(loop)}
        return [(a, b) for a, b in self.edges.tolist() if frozenset((a, b)) not in held]

    @property
    def is_thin(self) -> bool:
        """Whether it has sticks or sheets, of which a thickness would make a solid."""
        readable = self.status in {Status.EXACT, Status.UNDERDETERMINED, Status.INCOMPLETE}
        return readable and bool(self.sticks or (self.faces and not self.closed))

    @property
    def volume(self) -> float:
        """The true part's volume, with its curves and features, in the units of `vertices`."""
        if not (self.design.active and self.status in {Status.EXACT, Status.UNDERDETERMINED} and self.closed):
            return self.body_volume
        part = pkgutil.resolve_name(PART).as_far_as_possible(self)
        return part.volume * self.body_volume / part.solid.body_volume

    @property
    def body_volume(self) -> float:
        """The volume before any feature. It is negative if the faces point inwards."""
        return self.curved.volume if self.curved else signed_volume(self.vertices, self.faces)

    @property
    def box(self) -> Floats:
        """The (2, 3) least and greatest corners of the body before any feature."""
        return self._box_along(np.eye(3))

    @property
    def as_drawn(self) -> Solid:
        """The solid in the proportions that its camera takes back to the drawing, whatever has been typed since."""
        return self if self.undriven is None else replace(self, vertices=self.undriven, undriven=None)

    def face_at(self, corners: Collection[int] | Made) -> int:
        """Returns the index of the one face that has the most of these corners, and at least three.

        A flat face of a curved solid may be given by its name instead.
        """
        if isinstance(corners, Made):
            curved = self.curved
            if not (curved and corners in curved.keys and curved.flat[patch := curved.keys.index(corners)]):
                raise ValueError(f"the drawing shows no flat face that is the {corners.role} of {corners.by}")
            return int(np.searchsorted(curved.patches, patch))
        wanted = set(corners)
        shared = [sum(corner in wanted for loop in face for corner in loop) for face in self.faces]
        if (most := max(shared, default=0)) < 3 or shared.count(most) > 1:
            raise ValueError(f"corners {', '.join(map(str, corners))} are not those of one face")
        return shared.index(most)

    @property
    def ground_axes(self) -> Floats:
        """Rows x, y and z of the ground's frame, in the drawing's."""
        base = None
        for chosen in reversed(self.design.of_kind(Base)):
            with suppress(ValueError):  # it is among the solid's problems
                base = self.face_at(chosen.face)
        if self.curved and self.axes is not None:  # the sides of its facets say nothing of where its front is
            up = self.axes[2] if base is None else -arrays.unit(area_vector(self.vertices, self.faces[base]))
            across = self.axes[(np.abs(self.axes @ up) < 0.9).argmax()]
            right = arrays.unit(across - up * (across @ up))
            return np.array([right, np.cross(up, right), up])
        return placement.ground_axes(self.vertices, self.edges, self.faces, self.axes, base)

    def placed(self, unit: str = "mm") -> Solid:
        """Returns the solid as it is exported: standing on the plane z = 0, with z up, at a real size in mm, cm, m or
        in.

        Its front is towards -y, and the least corner of its bounding box is at the origin.
        """
        checked_unit(unit)
        axes, least, scale = np.eye(3), np.zeros(3), MILLIMETRES[self.unit or "mm"]
        if len(self.edges) and not self.unit:
            least, greatest = self._box_along(axes := self.ground_axes)
            scale = self.scale or placement.DEFAULT_SIZE / (greatest - least).max()
        vertices, factor = (self.vertices @ axes.T - least) * scale / MILLIMETRES[unit], scale / MILLIMETRES[unit]
        curved = self.curved and self.curved.mapped(axes.T * factor, -least * factor)
        drawn = tuple(step.scaled(factor) for step in self.drawn)
        return replace(self, vertices=vertices, unit=unit, undriven=None, curved=curved, drawn=drawn)

    def mirrored(self) -> Solid:
        """The other reading of the same lines, with near and far swapped. It is the mirror image."""
        faces = [[loop[::-1] for loop in face] for face in self.faces]
        axes = None if self.axes is None else self.axes * [1, 1, -1] * [[1], [-1], [1]]
        origin = Origin(facts=tuple(self.assumptions))
        vertices, curved = self.vertices * [1, 1, -1], self.curved and self.curved.mapped(np.diag([1.0, 1, -1]))
        return replace(self, vertices=vertices, faces=faces, axes=axes, undriven=None, origin=origin, curved=curved)

    def _box_along(self, axes: Floats) -> Floats:
        """A curve bulges past its facets, so the true box is used if it is square to these axes."""
        is_square = self.curved and np.count_nonzero(np.abs(arrays.unit(self.curved.frame[:3]) @ axes.T) > 1e-9) == 3
        points = (self.curved.box_corners if self.curved and is_square else self.vertices) @ axes.T
        points = points if is_square else points[np.unique(self.edges)]
        return np.array([points.min(axis=0), points.max(axis=0)])


def area_vector(vertices: Floats, face: Face) -> Floats:
    """A face's normal, as long as the face's area less its holes."""
    ends = vertices[[side for loop in face for side in sides(loop)]] - vertices[face[0][0]]
    return np.cross(ends[:, 0], ends[:, 1]).sum(axis=0) / 2


def signed_volume(vertices: Floats, faces: list[Face]) -> float:
    if not faces:
        return 0.0
    fans = [(face[0][0], a, b) for face in faces for loop in face for a, b in sides(loop)]
    return enclosed_volume(vertices[fans])
