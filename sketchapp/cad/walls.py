"""How deep a hole or a cut must go to pass through the wall that it starts in, and no further."""

from collections.abc import Container, Iterator, Sequence
from functools import cached_property
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
import shapely
from OCP.gp import gp_Dir, gp_Lin, gp_Pnt
from OCP.IntCurvesFace import IntCurvesFace_ShapeIntersector
from OCP.IntCurveSurface import IntCurveSurface_In, IntCurveSurface_Out

from sketchapp.cad import kernel
from sketchapp.cad.frames import FaceFrame
from sketchapp.cad.named_shape import NamedShape
from sketchapp.cad.tessellation import tessellated
from sketchapp.geometry.arrays import Floats, diagonal, norms
from sketchapp.geometry.features import Hole
from sketchapp.geometry.naming import Made

NEAR = 1e-4  # mm
INSET = 1e-3  # mm: rays start this far within an outline, so that none grazes a side that it follows
RIM, ACROSS = 12, 3  # rays round an outline, and along each side of a grid within it
NO_WALL = "there is no wall there to cut"

Bore = tuple[FaceFrame, Hole]  # a hole, at its mouth


class Sounding(NamedTuple):
    """The depths at which a ray meets walls."""

    entry: float
    exit: float
    following: float  # it enters the next


class Sounder:
    def __init__(self, body: NamedShape, undrilled: NamedShape, recesses: Container[str]) -> None:
        """`undrilled` is the body before its latest holes. A cut may start in the floor of any of the `recesses`."""
        self._body, self._undrilled, self._recesses = body, undrilled, recesses
        self._beyond = 2 * diagonal(kernel.bounds(body.shape))
        self._depths: dict[Bore, float | None] = {}

    def cut_depth(self, frame: FaceFrame, points: Floats) -> float:
        """Returns a depth through the first wall, by rays from (k, 2) points of a frame against its normal."""
        soundings = list(filter(None, (self._sound(start, -frame.normal) for start in frame.at(points))))
        if not (walls := [each for each in soundings if each.entry < NEAR] or soundings):
            raise ValueError(NO_WALL)
        # A ray that runs on down another wall, as where a port dips into the floor, says nothing of this one.
        following = min(each.following for each in walls)
        exits = [each.exit for each in walls if each.exit <= following]
        if np.isfinite(following) and np.ptp(exits) < NEAR:
            return max(exits)
        return (max(exits) + min(following, self._beyond)) / 2

    def hole_depth(self, frame: FaceFrame, hole: Hole) -> float:
        """Returns a depth that takes the whole plug of material that the mouth touches.

        It ends where it breaks into an earlier hole, but may start in one, as it does under a counterbore.
        """
        if (frame, hole) not in self._depths:
            self.sound_holes([(frame, hole)])
        if (depth := self._depths[frame, hole]) is None:
            raise ValueError(NO_WALL)
        return depth

    def sound_holes(self, bores: Sequence[Bore]) -> None:
        """Works out the depths of holes that do not meet. Rays settle a plain wall, and one boolean all the rest."""
        self._depths |= {bore: self._by_rays(*bore) for bore in bores}
        for body in dict.fromkeys([self._body, self._undrilled]):
            if unsettled := [bore for bore in bores if not self._depths[bore]]:
                for bore, depth in zip(unsettled, _past_the_plugs(body.shape, unsettled, self._beyond), strict=True):
                    self._depths[bore] = depth and (bore[1].depth or depth)

    def _by_rays(self, frame: FaceFrame, hole: Hole) -> float | None:
        turns = np.linspace(0, 2 * np.pi, RIM, endpoint=False)
        rim = (hole.diameter / 2 - INSET) * np.column_stack([np.cos(turns), np.sin(turns)])
        soundings = [self._sound(start, -frame.normal) for start in frame.at(np.vstack([[0, 0], rim]))]
        depths = np.minimum([each or (np.inf,) * 3 for each in soundings], self._beyond)
        if depths[:, 0].max() < NEAR and (hole.depth or np.ptp(depths, axis=0).max() < NEAR):
            return hole.depth or float(depths[0, 1:].mean())
        return None

    @cached_property
    def _rays(self) -> Any:
        rays = IntCurvesFace_ShapeIntersector()
        rays.Load(self._body.shape, kernel.TOLERANCE)
        return rays

    def _sound(self, start: Floats, way: Floats) -> Sounding | None:
        rays = self._rays
        rays.Perform(gp_Lin(gp_Pnt(*start), gp_Dir(*way)), NEAR, np.inf)
        hits = sorted((rays.WParameter(k), k) for k in range(1, rays.NbPnt() + 1))
        exits = [depth for depth, k in hits if rays.Transition(k) == IntCurveSurface_Out]
        entries = [(depth, k) for depth, k in hits if rays.Transition(k) == IntCurveSurface_In]
        if not exits:
            return None
        entry = 0.0
        if entries and entries[0][0] < exits[0]:
            entry, floor = entries[0][0], kernel.index_of(self._body.shape).FindIndex(rays.Face(entries[0][1])) - 1
            if not any(isinstance(name, Made) and name.by in self._recesses for name in self._body.names[floor]):
                return None
        return Sounding(entry, exits[0], next((depth for depth, _ in entries if depth > exits[0]), np.inf))


def over_outline(ring: Floats) -> Floats:
    """Returns (k, 2) points spread round and within an outline."""
    region = shapely.Polygon(ring).buffer(-INSET, join_style="mitre")
    rim = shapely.line_interpolate_point(region.boundary, np.linspace(0, 1, RIM, endpoint=False), normalized=True)
    corners = shapely.get_coordinates(region)
    ticks = np.linspace(ring.min(axis=0), ring.max(axis=0), ACROSS + 2)[1:-1]
    grid = np.stack(np.meshgrid(*ticks.T), axis=-1).reshape(-1, 2)
    few = corners[:: 1 + len(corners) // RIM]
    return np.vstack([few, shapely.get_coordinates(rim), grid[shapely.contains_xy(region, *grid.T)]])


def _past_the_plugs(shape: kernel.Shape, bores: Sequence[Bore], beyond: float) -> Iterator[float | None]:
    """Yields, for each hole, a depth between the wall that it starts in and the next. None if it starts in none."""
    drills = [
        kernel.cylinder(frame.origin, -frame.normal, hole.diameter, hole.depth or beyond) for frame, hole in bores
    ]
    plugs = [tessellated(plug).vertices for plug in kernel.solids(kernel.common(shape, *drills))]
    middles = np.reshape([plug.mean(axis=0) for plug in plugs], (-1, 3))
    for frame, hole in bores:
        own = norms(frame.local(middles)[:, :2]) < hole.diameter / 2 + NEAR
        depths = [-frame.local(plug)[:, 2] for plug in compress(plugs, own)]
        if walls := [each.max() for each in depths if each.min() < NEAR]:
            following = (each.min() for each in depths if each.min() > max(walls))
            yield (max(walls) + min(following, default=hole.depth or beyond)) / 2
        else:
            yield None
