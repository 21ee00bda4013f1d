"""Where a curved body's diameters and radii can be pointed at, for a sheet to state them."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from sketchapp.cad.measure import axis_of
from sketchapp.geometry.arrays import Floats
from sketchapp.geometry.curved import Curved
from sketchapp.geometry.drawn import DrawnSize, kind_of, worded
from sketchapp.geometry.lengths import number_in
from sketchapp.geometry.solid import Solid
from sketchapp.geometry.sweeps import CENTRE, CORNER, RADIUS

SHARES = np.linspace(0, 1, 49)


class Circled(NamedTuple):
    """Something round on a part, in millimetres."""

    ring: Floats  # (k, 3) points of its circle or its arc
    centre: Floats | None = None  # if it is a whole circle


Circles = dict[tuple[tuple[str, ...], int | None], list[Circled]]  # by the lines of their note, and the axis they face


def circles_of(solid: Solid) -> Circles:
    """Returns the round faces of a placed solid's drawn body, with those that are alike together."""
    found: Circles = defaultdict(list)
    for step in solid.drawn if solid.curved else ():
        assert solid.curved
        words = {size: worded(size.name, number_in(solid.design.unit, size.value)) for size in step.measures}
        sizes = [size for size in step.measures if size.faces and kind_of(size.name) != "distance"]
        if step.noun == "hole" and sizes:
            lines = list(words.values())
            lines[0] += " through" * all(size.name != "depth" for size in step.measures)
            axis, (circle, *_) = _circles(solid.curved, max(sizes, key=lambda size: size.value))
            found[tuple(lines), axis].append(circle)
        for size in sizes if step.noun != "hole" else ():
            if step.noun != "chamfer":
                axis, circles = _circles(solid.curved, size)
                found[(words[size],), axis] += circles
    return dict(found)


def _circles(curved: Curved, size: DrawnSize) -> tuple[int | None, list[Circled]]:
    """Returns the axis along which a size is seen true, and the circle or each of the arcs that have it."""
    circles = []
    for face in size.faces:
        index, side = curved.sources[curved.keys.index(face)]
        sweep = curved.body.sweeps[index]
        (along, *across), row = np.eye(3)[[sweep.axis, *sweep.across]], sweep.profile[side]
        if sweep.turned and kind_of(size.name) != "radius":
            centre, radius = sweep.place @ across + row[1] * along, size.value / np.linalg.norm(curved.frame[0]) / 2
            ring = centre + radius * _plane(np.exp(2j * np.pi * SHARES)) @ across
            return axis_of(along @ curved.frame[:3]), [Circled(curved.in_solid(ring), curved.in_solid(centre))]
        middle, start = (complex(*row[columns]) for columns in (CENTRE, CORNER))
        arc = _plane(middle + (start - middle) * np.exp(1j * sweep.turns[side] * SHARES * bool(row[RADIUS])))
        ring = (
            sweep.place @ across + arc @ [across[0], along] if sweep.turned else arc @ across + sweep.place[0] * along
        )
        circles.append(Circled(curved.in_solid(ring)))
    return axis_of((across[1] if sweep.turned else along) @ curved.frame[:3]), circles


def _plane(points: np.ndarray) -> Floats:
    return np.column_stack([points.real, points.imag])
