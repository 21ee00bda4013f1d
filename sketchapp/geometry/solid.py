"""A reconstructed solid."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from sketchapp.geometry import placement
from sketchapp.geometry.arrays import Face, Floats, Ints, enclosed_volume, sides
from sketchapp.geometry.camera import Camera
from sketchapp.geometry.design import Base, Design, Item
from sketchapp.geometry.facts import Fact, Hints
from sketchapp.geometry.lengths import MILLIMETRES, checked_unit
from sketchapp.geometry.problem import Problem, Status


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
        """Of a closed solid; negative if its faces point inwards."""
        return signed_volume(self.vertices, self.faces)

    @property
    def as_drawn(self) -> Solid:
        """In the proportions that its camera takes back to the drawing, whatever has been typed since."""
        return self if self.undriven is None else replace(self, vertices=self.undriven, undriven=None)

    def face_at(self, corners: Collection[int]) -> int:
        """The index of the one face that has the most of these corners, and at least three."""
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
        return placement.ground_axes(self.vertices, self.edges, self.faces, self.axes, base)

    def placed(self, unit: str = "mm") -> Solid:
        """As it is exported: standing on the plane z = 0, with z up, at a real size in mm, cm, m or in.

        Its front is towards -y, and the least corner of its bounding box is at the origin.
        """
        checked_unit(unit)
        vertices, used = self.vertices, np.unique(self.edges)
        if self.unit:
            vertices = vertices * MILLIMETRES[self.unit]
        elif len(used):
            vertices = vertices @ self.ground_axes.T
            scale = self.scale or placement.DEFAULT_SIZE / np.ptp(vertices[used], axis=0).max()
            vertices = (vertices - vertices[used].min(axis=0)) * scale
        return replace(self, vertices=vertices / MILLIMETRES[unit], unit=unit, undriven=None)

    def mirrored(self) -> Solid:
        """The other reading of the same lines, with near and far swapped. It is the mirror image."""
        faces = [[loop[::-1] for loop in face] for face in self.faces]
        axes = None if self.axes is None else self.axes * [1, 1, -1] * [[1], [-1], [1]]
        origin = Origin(facts=tuple(self.assumptions))
        return replace(self, vertices=self.vertices * [1, 1, -1], faces=faces, axes=axes, undriven=None, origin=origin)


def area_vector(vertices: Floats, face: Face) -> Floats:
    """A face's normal, as long as the face's area less its holes."""
    ends = vertices[[side for loop in face for side in sides(loop)]] - vertices[face[0][0]]
    return np.cross(ends[:, 0], ends[:, 1]).sum(axis=0) / 2


def signed_volume(vertices: Floats, faces: list[Face]) -> float:
    if not faces:
        return 0.0
    fans = [(face[0][0], a, b) for face in faces for loop in face for a, b in sides(loop)]
    return enclosed_volume(vertices[fans])
