"""Finding what a feature's names refer to, on a solid that has been placed in millimetres. No kernel is needed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from sketchapp.cad import measure
from sketchapp.cad.frames import FaceFrame
from sketchapp.geometry.arrays import Floats, area_vectors, sides, unit
from sketchapp.geometry.naming import GONE, Between, Corners, Datum, EdgeName, FaceName, Made, Offsets, with_corners
from sketchapp.geometry.solid import Solid

NEAR = 1e-6  # mm


@dataclass(frozen=True, eq=False)
class DrawnBody:
    """The first body, whose faces and edges are named by their corners."""

    solid: Solid
    _found: dict[Corners, int] = field(default_factory=dict)
    _frames: dict[Corners, FaceFrame] = field(default_factory=dict)

    @cached_property
    def keys(self) -> list[Corners]:
        """One name for each face: its outline from its lowest-numbered corner, towards the lower of the next."""
        loops = ([*loop[(first := loop.index(min(loop))) :], *loop[:first]] for loop, *_ in self.solid.faces)
        return [tuple(loop if loop[1] < loop[-1] else [loop[0], *loop[:0:-1]]) for loop in loops]

    @cached_property
    def names(self) -> Sequence[FaceName]:
        """What each face is called in the built part. On a curved solid, that is by the sweep that made it."""
        curved = self.solid.curved
        return [curved.keys[patch] for patch in curved.patches] if curved else self.keys

    @cached_property
    def normals(self) -> Floats:
        return unit(area_vectors(self.solid.vertices, self.solid.faces))

    @cached_property
    def owners(self) -> dict[tuple[int, int], int]:
        return measure.owners(self.solid)

    @cached_property
    def corners(self) -> set[int]:
        return set(self.solid.edges.ravel().tolist())

    def face(self, corners: Corners) -> int:
        if not self._found:
            self._found.update((key, face) for face, key in enumerate(self.keys))
        if corners not in self._found:
            if len(self.corners.intersection(corners)) < 3 and GONE in corners:
                raise ValueError("a face that it needs is gone")
            self._found[corners] = self.solid.face_at([corner for corner in corners if corner != GONE])
        return self._found[corners]

    def ends(self, edge: Corners) -> Floats:
        if not self.corners.issuperset(edge):
            raise ValueError("an edge that it needs is gone")
        return self.solid.vertices[list(edge)]

    def beside(self, edge: Corners) -> list[FaceName]:
        """Returns the two faces that meet along an edge."""
        self.ends(edge)
        faces = [key for key, face in zip(self.names, self.solid.faces, strict=True) if {*edge} <= {*np.hstack(face)}]
        if len(faces) != 2:
            raise ValueError(f"corners {edge[0]} and {edge[1]} are not the ends of an edge")
        return faces

    def is_oriented(self, corners: Corners) -> bool:
        """Returns whether the two corners that give a face its width are still on it."""
        return {*corners[:2]} <= {*np.hstack(self.solid.faces[self.face(corners)])}

    def frame(self, corners: Corners) -> FaceFrame:
        """Returns a face's frame, about its middle. Its width runs from the first corner to the second."""
        if corners not in self._frames:
            self._frames[corners] = self._frame(corners)
        return self._frames[corners]

    def _frame(self, corners: Corners) -> FaceFrame:
        face = self.face(corners)
        corners = corners if self.is_oriented(corners) else self.keys[face]
        points = self.solid.vertices[[corner for corner in corners if corner in self.corners]]
        across, normal = unit(points[1] - points[0]), self.normals[face]
        aside = points[np.linalg.norm(np.cross(points - points[0], across), axis=1).argmax()]
        up = self.inwards(face, corners[:2], aside)
        return FaceFrame(measure.centroid(self.solid, face), np.array([across, up, normal]))

    def inwards(self, face: int, edge: Corners, near: Floats) -> Floats:
        """Returns the way across a face, square to an edge: inwards if that bounds it, or else towards a point."""
        start, end = self.ends(edge)
        way = unit(np.cross(self.normals[face], end - start))
        for side, sign in (((edge[0], edge[1]), 1), ((edge[1], edge[0]), -1)):
            if self.owners.get(side) == face:
                return sign * way
        return way if way @ (near - start) >= 0 else -way


@dataclass(frozen=True, eq=False)
class Datums:
    """The plane of every flat face that the history has made so far.

    A plane outlives its face, so a distance from a wall holds after the wall's edge has been rounded or cut away.
    """

    drawn: DrawnBody
    made: Mapping[FaceName, FaceFrame] = field(default_factory=dict)
    wall: float | None = None  # the thickness of the hollow
    axis: Floats | None = None  # a point and a direction, if the drawn body has been turned about them

    def key(self, face: FaceName) -> FaceName:
        """Returns the one spelling of a name by which faces are looked up."""
        drawn = self.drawn
        return with_corners(face, lambda run: drawn.names[drawn.face(run)] if len(run) > 2 else tuple(sorted(run)))

    def frame(self, face: FaceName, *, inside: bool = False) -> FaceFrame:
        if not isinstance(face, Made):
            frame = self.drawn.frame(face)
            if (key := self.key(face)) in self.made:  # its true middle, rather than that of its facets
                frame = frame.about(self.made[key].origin)
        elif (key := self.key(face)) in self.made:
            frame = self.made[key]
        else:
            raise ValueError(f"it needs a flat face that {face.by} has not made")
        if not inside:
            return frame
        if self.wall is None:
            raise ValueError("it is inside a hollow that is gone")
        return FaceFrame(frame.raised(-self.wall).origin, frame.axes * [[1], [1], [-1]])

    def beside(self, edge: EdgeName) -> list[FaceName]:
        return (
            [self.key(edge.first), self.key(edge.second)] if isinstance(edge, Between) else [*self.drawn.beside(edge)]
        )

    def line(self, edge: EdgeName) -> tuple[Floats, Floats]:
        """Returns the middle of a straight edge, and its direction."""
        if not isinstance(edge, Between):
            start, end = self.drawn.ends(edge)
            return (start + end) / 2, unit(end - start)
        names = sorted(self.beside(edge), key=lambda name: not isinstance(name, Made))
        if not isinstance(names[0], Made):
            first, second = (self.drawn.face(name) for name in names if not isinstance(name, Made))
            rim = (side for loop in self.drawn.solid.faces[first] for side in sides(loop))
            if shared := [(a, b) for a, b in rim if self.drawn.owners[b, a] == second]:
                return self.line(tuple(sorted(min(shared, key=sorted))))
        near = self.frame(names[0])
        start, way = self.rule(names[0], near, names[1])
        along = np.cross(near.normal, way)
        return start, along * np.sign(near.axes @ along)[np.abs(near.axes @ along).argmax()]

    def rule(self, face: FaceName, frame: FaceFrame, reference: Datum) -> tuple[Floats, Floats]:
        """Returns where an offset from an edge or another face starts, and the way that it runs, in a face's plane."""
        if isinstance(reference, str):
            return self.frame(face).origin, frame.axes[int(reference == "height")]
        if isinstance(reference, Made) or len(reference) > 2:
            other = self.frame(reference)
            way = frame.normal * (frame.normal @ other.normal) - other.normal
            if np.linalg.norm(way) < 1e-3:
                raise ValueError("it is measured from a face that is parallel to its own")
            return frame.origin + way * other.local(frame.origin)[2] / (way @ way), unit(way)
        start, end = self.drawn.ends(reference)
        if not isinstance(face, Made):
            return start, self.drawn.inwards(self.drawn.face(face), reference, frame.origin)
        way = unit(np.cross(frame.normal, end - start))
        return start, way if way @ (frame.origin - start) >= 0 else -way

    def shifted(self, face: FaceName, frame: FaceFrame, offsets: Offsets) -> FaceFrame:
        """Returns the frame, moved as little as will put its origin at these offsets."""
        if not offsets:
            return frame
        starts, ways = np.array([self.rule(face, frame, name) for name, _ in offsets]).swapaxes(0, 1)
        misses = [mm for _, mm in offsets] - ((frame.origin - starts) * ways).sum(axis=1)
        move = np.linalg.lstsq(ways, misses, rcond=1e-6)[0]
        if np.abs(ways @ move - misses).max() > NEAR:
            raise ValueError("its distances from two parallel edges conflict")
        return frame.about(frame.origin + move)
