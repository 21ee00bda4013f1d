"""The points of curves that a pointer is drawn to: ends, quadrants, centres, tangents and axes."""

from collections.abc import Iterator, Sequence

import numpy as np

from sketchapp.document.inference import Direction, Inference
from sketchapp.drafting.planes import CirclePlane, plane_of
from sketchapp.geometry.arcs import Arc
from sketchapp.geometry.arrays import Floats, norms, unit
from sketchapp.geometry.segments import cross

END, CENTRE, TANGENT, ON_AXIS = "End", "Centre", "Tangent", "On the axis"
GRAZING = 0.7  # of the reach: a line that cuts no deeper into a curve was meant to touch it
SLIDE = 6.0  # reaches: how far an end may slide along a curve to make it so
SETTLING_STEPS = 8
ASLANT = np.sin(np.radians(15))


def landmarks(arc: Arc, origin: Floats | None) -> Iterator[tuple[Floats, str]]:
    """An arc's points to snap to, with their names, likeliest first. A line is being drawn from `origin`."""
    quadrants = np.concatenate([arc.furthest(way) for way in arc.principal])
    tangents = np.empty(0) if origin is None else tangent_angles(arc, origin)
    yield from ((end, END) for end in arc.ends if not arc.closed)
    yield from ((point, TANGENT) for point in arc.at(tangents))
    yield from ((point, "Quadrant") for point in arc.at(arc.within(quadrants)))
    yield np.array(arc.centre), CENTRE


def tangent_angles(arc: Arc, point: Floats) -> Floats:
    """The angles at which lines from a point touch an arc: none if the point is inside its ellipse, or on it."""
    seen = complex(*np.linalg.lstsq(np.transpose(arc.radii), point - arc.centre)[0])
    if abs(seen) < 1 + 1e-3:
        return np.empty(0)
    return arc.within(np.angle(seen) + np.arccos(1 / abs(seen)) * np.array([-1, 1]))


def made_tangent(ends: Floats, arcs: Sequence[Arc | None], reach: float) -> Floats | None:
    """A line's (2, 2) ends, slid along the arcs that they are on until it touches them. None unless it nearly does."""
    sliding = {end: arc for end, arc in enumerate(arcs) if arc and _grazes(arc, ends[end], ends[1 - end], reach)}
    slid = ends.copy()
    for end, arc in [*sliding.items()] * SETTLING_STEPS:
        if len(points := arc.at(tangent_angles(arc, slid[1 - end]))):
            slid[end] = points[norms(points - ends[end]).argmin()]
    return slid if sliding else None


def _grazes(arc: Arc, end: Floats, other: Floats, reach: float) -> bool:
    points = arc.at(tangent_angles(arc, other))
    depths = np.abs(cross(points - end, unit(other - end)))
    return bool(((depths < GRAZING * reach) & (norms(points - end) < SLIDE * reach)).any())


def ways_from(point: Floats, arcs: Sequence[Arc], planes: list[CirclePlane], reach: float) -> list[Direction]:
    """The axis of each ellipse that the point is on or within, and the tangent of each that it is on."""
    ways = []
    for arc in arcs:
        if (normal := plane_of(arc, planes).normal).any():
            ways.append(Direction(normal, "Along the axis"))
        angles, gaps = arc.nearest(point[None])
        if gaps[0] < reach:
            ways.append(Direction(unit(arc.headings(angles)[0]), TANGENT))
    return ways


def on_axis(
    point: Floats, arcs: Sequence[Arc], planes: list[CirclePlane], reach: float, rows: Sequence[Floats] = ()
) -> tuple[Inference, Arc] | None:
    """The nearest point on the axis of the latest arc whose axis is within reach, and that arc.

    `rows` are more unit directions in which the point may be in line with a centre, or with two centres at once.
    """
    rays = [(arc, plane_of(arc, planes).normal, ON_AXIS) for arc in reversed(arcs)]
    rays += [(arc, way, "In line with a centre") for arc in reversed(arcs) for way in rows]
    rays = [(arc, way, label) for arc, way, label in rays if way.any() and abs(cross(way, point - arc.centre)) < reach]
    if not rays:
        return None
    arc, way, label = rays[0]
    foot, centres = arc.centre + way * ((point - arc.centre) @ way), [arc.centre]
    for other, across, _ in rays[1:] if label != ON_AXIS else ():
        if abs(sine := cross(way, across)) > ASLANT and other.centre != arc.centre:
            foot = arc.centre + way * cross(np.subtract(other.centre, arc.centre), across) / sine
            label, centres = "In line with two centres", [arc.centre, other.centre]
            break
    return Inference(foot, label, guides=[np.array([centre, foot]) for centre in centres]), arc
