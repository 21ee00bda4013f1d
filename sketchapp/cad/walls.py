"""How deep a cut must go to pass through the wall that it starts in, and no further. Rays find out."""

from collections.abc import Container

import numpy as np
import shapely
from OCP.gp import gp_Dir, gp_Lin, gp_Pnt
from OCP.IntCurvesFace import IntCurvesFace_ShapeIntersector
from OCP.IntCurveSurface import IntCurveSurface_In, IntCurveSurface_Out

from sketchapp.cad import kernel
from sketchapp.cad.frames import FaceFrame
from sketchapp.cad.named_shape import NamedShape
from sketchapp.geometry.arrays import Floats, diagonal
from sketchapp.geometry.naming import Made

NEAR = 1e-5  # mm
INSET = 1e-3  # mm: rays start this far within an outline, so that none grazes a side that it follows
ROUND_RIM = 12  # rays round a hole
RIM, ACROSS = 16, 3  # rays round any other outline, and along each side of a grid within it


class Sounder:
    def __init__(self, body: NamedShape, recesses: Container[str]) -> None:
        """`recesses` are the names of the features in whose floors a cut may start, as under a counterbore."""
        self._body, self._recesses = body, recesses
        self._index = kernel.index_of(body.shape)
        self._rays = IntCurvesFace_ShapeIntersector()
        self._rays.Load(body.shape, kernel.TOLERANCE)
        self._beyond = diagonal(kernel.bounds(body.shape))

    def through(self, frame: FaceFrame, points: Floats) -> float:
        """From (k, 2) points of a frame, against its normal."""
        soundings = [found for start in frame.at(points) if (found := self._sound(start, -frame.normal))]
        walls = [each for each in soundings if each[0] < NEAR] or soundings
        if not walls:
            raise ValueError("there is no wall there to cut")
        # A ray that runs on down another wall, as where a port dips into the floor, says nothing of this one.
        following = min(each[2] for each in walls)
        exits = [each[1] for each in walls if each[1] <= following]
        if np.isfinite(following) and np.ptp(exits) < NEAR:
            return max(exits)
        return (max(exits) + min(following, max(exits) + self._beyond)) / 2

    def _sound(self, start: Floats, way: Floats) -> tuple[float, float, float] | None:
        """The depths at which a ray enters the first wall, leaves it, and enters the next."""
        rays = self._rays
        rays.Perform(gp_Lin(gp_Pnt(*start), gp_Dir(*way)), NEAR, np.inf)
        hits = sorted((rays.WParameter(k), k) for k in range(1, rays.NbPnt() + 1))
        exits = [depth for depth, k in hits if rays.Transition(k) == IntCurveSurface_Out]
        entries = [(depth, k) for depth, k in hits if rays.Transition(k) == IntCurveSurface_In]
        if not exits:
            return None
        entry = 0.0
        if entries and entries[0][0] < exits[0]:
            entry, names = entries[0][0], self._body.names[self._index.FindIndex(rays.Face(entries[0][1])) - 1]
            if not any(isinstance(name, Made) and name.by in self._recesses for name in names):
                return None
        return entry, exits[0], next((depth for depth, _ in entries if depth > exits[0]), np.inf)


def over_disc(diameter: float) -> Floats:
    turns = np.linspace(0, 2 * np.pi, ROUND_RIM, endpoint=False)
    return np.vstack([[0, 0], (diameter / 2 - INSET) * np.column_stack([np.cos(turns), np.sin(turns)])])


def over_outline(ring: Floats) -> Floats:
    region = shapely.Polygon(ring).buffer(-INSET, join_style="mitre")
    rim = shapely.line_interpolate_point(region.boundary, np.linspace(0, 1, RIM, endpoint=False), normalized=True)
    corners = shapely.get_coordinates(region)
    ticks = np.linspace(ring.min(axis=0), ring.max(axis=0), ACROSS + 2)[1:-1]
    grid = np.stack(np.meshgrid(*ticks.T), axis=-1).reshape(-1, 2)
    few = corners[:: 1 + len(corners) // RIM]
    return np.vstack([few, shapely.get_coordinates(rim), grid[shapely.contains_xy(region, *grid.T)]])
