"""Sweeps as one of OpenCASCADE's solids, whose faces remember the sweep and the side that made them."""

from functools import lru_cache
from itertools import groupby

import numpy as np
from OCP.BRepPrimAPI import BRepPrimAPI_MakePrism, BRepPrimAPI_MakeRevol
from OCP.gp import gp_Ax1, gp_Dir, gp_Pnt, gp_Vec

from sketchapp.cad import kernel
from sketchapp.cad.named_shape import NamedShape
from sketchapp.geometry.arrays import Floats
from sketchapp.geometry.curved import Curved, Source
from sketchapp.geometry.naming import Made
from sketchapp.geometry.sweeps import CENTRE, CORNER, RADIUS, Sweep

SIZE = 100.0  # sweeps are joined at about this size, for which OpenCASCADE's tolerances are meant
NO_LENGTH = 1e-5  # at that size


def named_shape_of(curved: Curved) -> NamedShape:
    """Returns a curved solid's true shape, in that solid's frame."""
    joined, scale = joined_at_size(curved.body.sweeps)
    shape = kernel.moved(joined.shape, curved.frame[3], curved.frame[:3].T / scale)
    names = dict(zip(curved.sources, curved.keys, strict=True))
    unnamed = Made("the drawn body", "face")  # another version of the kernel may have split the faces of a saved one
    return NamedShape(shape, [(names.get(sources[0], unnamed),) for sources in sources_of(joined)])


def sources_of(joined: NamedShape) -> list[list[Source]]:
    """Returns the sweeps and sides that made each face of `joined_at_size`'s solid, earliest first."""
    return [sorted((int(name.by), int(name.role)) for name in own if isinstance(name, Made)) for own in joined.names]


@lru_cache(maxsize=8)
def joined_at_size(sweeps: tuple[Sweep, ...]) -> tuple[NamedShape, float]:
    """Returns the solid, enlarged about the origin, and by how much. Each run of additions or cuts is one boolean."""
    if not (sweeps and sweeps[0].adds and (extent := max(_extent(sweep) for sweep in sweeps if sweep.adds)) > 0):
        raise ValueError("there is nothing to make a solid of")
    scale = SIZE / extent
    with kernel.refusing():
        body, *tools = (_swept(sweep, index, scale) for index, sweep in enumerate(sweeps))
        for adds, run in groupby(zip(sweeps[1:], tools, strict=True), lambda pair: pair[0].adds):
            body = (body.fused if adds else body.cut)(*(tool for _, tool in run))
        if body.pieces != 1:
            raise ValueError("its parts do not make one piece")
        volume, merged = kernel.volume(body.shape), body.simplified()
        for shape in (merged, body):  # merging can break a sphere or a torus
            if kernel.is_valid(shape.shape) and abs(kernel.volume(shape.shape) - volume) < 1e-4 * volume:
                return shape, scale
    raise ValueError("its faces cut through each other, or leave a wall of no thickness")


def _extent(sweep: Sweep) -> float:
    points = np.vstack([sweep.profile[:, CORNER], _middles(sweep)])
    return float(max(*np.ptp(points, axis=0), 2 * points[:, 0].max() if sweep.turned else np.ptp(sweep.place)))


def _middles(sweep: Sweep) -> Floats:
    """Returns (n, 2) points: the middle of each arc, and the start of each straight side."""
    centres = sweep.profile[:, CENTRE] @ [1, 1j]
    middles = centres + (sweep.profile[:, CORNER] @ [1, 1j] - centres) * np.exp(0.5j * sweep.turns)
    return np.column_stack([middles.real, middles.imag])


def _swept(sweep: Sweep, index: int, scale: float) -> NamedShape:
    along, first, second = np.eye(3)[[sweep.axis, *sweep.across]]
    plane = np.array([first, along] if sweep.turned else [first, second])
    origin = scale * (sweep.place @ [first, second] if sweep.turned else sweep.place[0] * along)
    corners, middles = scale * sweep.profile[:, CORNER], scale * _middles(sweep)
    if sweep.turned:
        corners[np.abs(corners[:, 0]) < NO_LENGTH, 0] = 0
    sides = np.flatnonzero(np.linalg.norm(np.roll(corners, -1, axis=0) - corners, axis=1) > NO_LENGTH).tolist()
    bends = [origin + middles[side] @ plane if sweep.profile[side, RADIUS] else None for side in sides]
    circles = scale * sweep.profile[:, CENTRE.start :]
    if circles[0, 2] and np.ptp(circles, axis=0).max() < NO_LENGTH:  # a ring is one face, and not two halves
        profile, sides = kernel.disc(origin + circles[0, :2] @ plane, np.cross(*plane), first, 2 * circles[0, 2]), [0]
    else:
        profile = kernel.polygon(origin + corners[sides] @ plane, bends)
    if sweep.turned:
        shape = BRepPrimAPI_MakeRevol(profile, gp_Ax1(gp_Pnt(*origin), gp_Dir(*along)), True).Shape()
        reach = corners[:, 0] + np.roll(corners[:, 0], -1) + np.abs(sweep.profile[:, RADIUS])
        sides = [side for side in sides if reach[side]]  # a side along the axis sweeps out nothing
    else:
        shape = BRepPrimAPI_MakePrism(profile, gp_Vec(*scale * np.ptp(sweep.place) * along), True).Shape()
        sides += [len(corners), len(corners) + 1]
    if len(kernel.faces(shape)) != len(sides):
        raise ValueError("one of its profiles sweeps out no solid")
    return NamedShape(shape, [(Made(str(index), str(side)),) for side in sides])
