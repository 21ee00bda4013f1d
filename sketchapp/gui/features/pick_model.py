"""The solid on show, in millimetres, and the parts of it that can be picked."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sketchapp.geometry.arrays import Floats, Ints
from sketchapp.geometry.design import Corners, Edge, Round
from sketchapp.geometry.solid import Solid
from sketchapp.gui.picking import Highlight
from sketchapp.gui.viewer.model import Model
from sketchapp.gui.viewer.tessellation import Tessellation


@dataclass(frozen=True, eq=False)
class Pick:
    """One of a corner, an edge, a face, or a hole or boss."""

    point: Floats  # mm: the corner, the edge's middle, the spot on the face, or the feature's centre
    corner: int | None = None
    edge: Edge | None = None
    face: int | None = None
    lining: bool = False  # the face was picked from inside a hollow
    feature: Round | None = None

    def is_same(self, other: Pick) -> bool:
        return all(
            getattr(self, name) == getattr(other, name) for name in ("corner", "edge", "face", "lining", "feature")
        )


class PickModel:
    """Items here name corners by index, as the solid does."""

    def __init__(self, model: Model, drawn: int) -> None:
        """`drawn` is how many of its vertices are the drawing's own."""
        self.model, self.drawn, self.design = model, drawn, model.solid.design
        self.unit = self.design.unit
        self.tessellation: Tessellation | None = None  # once its features have been cut

    @property
    def solid(self) -> Solid:
        return self.model.placed

    @property
    def area(self) -> float:
        """Without its features."""
        return area_of(self.solid.vertices, self.model.triangles)

    @cached_property
    def size(self) -> Floats:
        return np.ptp(self.solid.vertices[self.solid.edges.ravel()], axis=0)

    @cached_property
    def to_view(self) -> Callable[[Floats], Floats]:
        return mapping(self.solid, self.solid.vertices, self.model.points)

    @cached_property
    def from_view(self) -> Callable[[Floats], Floats]:
        return mapping(self.solid, self.model.points, self.solid.vertices)

    def corners_of(self, face: int) -> Corners:
        """Those that the document has ids for."""
        return tuple(corner for corner in self.solid.faces[face][0] if corner < self.drawn)

    def highlight(self, pick: Pick) -> Highlight:
        return Highlight(
            vertices=() if pick.corner is None else (pick.corner,),
            edges=() if pick.edge is None else (pick.edge,),
            faces=() if pick.face is None else (self.solid.faces[pick.face],),
        )


def area_of(points: Floats, triangles: Ints) -> float:
    a, b, c = points[triangles.T]
    return float(np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2)


def mapping(solid: Solid, source: Floats, target: Floats) -> Callable[[Floats], Floats]:
    """The affine map between two copies of a solid's vertices."""
    used = np.unique(solid.edges)
    start, end = source[used].mean(axis=0), target[used].mean(axis=0)
    matrix = np.linalg.lstsq(source[used] - start, target[used] - end)[0]
    return lambda points: (points - start) @ matrix + end
