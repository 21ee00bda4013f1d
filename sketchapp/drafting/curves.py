"""Ellipses and arcs as they are dragged out, each with a word on what it was drawn to."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from sketchapp.drafting.curve_snaps import TANGENT
from sketchapp.drafting.planes import CirclePlane
from sketchapp.geometry.arcs import FULL_TURN, Arc
from sketchapp.geometry.arrays import Floats, norms, unit
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.segments import cross, distances_to, feet

SMOOTH = np.radians(14)  # of sweep: an arc may miss its tangents by a quarter of this each
SMOOTH_PULL = 4.0  # reaches: an arc that is tangent at both ends draws the pointer from this far
FLATTEST = np.radians(4)
SQUARE = np.sin(np.radians(3))


def lengthwise(planes: Sequence[CirclePlane], run: Floats) -> CirclePlane:
    """The plane whose ellipses lie most nearly along a drag."""
    return min(planes, key=lambda plane: abs(cross(plane.circle(run, 1).principal[0], run)))


def circle_to(plane: CirclePlane, centre: Floats, rim: Floats, drawing: Drawing, reach: float) -> tuple[Arc, str]:
    """A circle through the rim, and its label. Within reach it snaps to another's radius, or to touch a line."""
    radius = abs(plane.flat(rim - centre))
    options = [(arc.size, "Equal radius") for arc in drawing.arcs if np.linalg.norm(centre - arc.centre) > reach]
    lines = drawing.vertices[drawing.edges]
    for start, end in lines[distances_to(lines, centre) < radius + reach]:
        along = plane.flat(end - start)
        if 0 <= (place := plane.flat(centre - start) / along).real <= 1:
            options.append((abs(place.imag * along), TANGENT))
    slack = reach * radius / float(np.linalg.norm(rim - centre))
    near = [option for option in options if abs(option[0] - radius) < min(slack, radius / 4)]
    radius, label = min(near, key=lambda option: abs(option[0] - radius), default=(radius, ""))
    return plane.circle(centre, radius), label


def ellipse_to(centre: Floats, radius: Floats, point: Floats) -> Arc:
    """An ellipse with one principal radius given, and as wide as the point is far from that axis."""
    way = unit(radius)
    return Arc.of(centre, np.array([radius, way[::-1] * [-1, 1] * abs(cross(way, point - centre))]))


def tangents_at(drawing: Drawing, point: Floats, reach: float) -> list[Floats]:
    """The directions, both ways, of each line and arc that passes through a point."""
    lines = drawing.vertices[drawing.edges]
    runs = list(np.diff(lines[feet(point[None], lines)[0][0] < reach], axis=1)[:, 0])
    for arc in (drawing.arcs[index] for index in drawing.arcs_around(point, reach)):
        angles, gaps = arc.nearest(point[None])
        runs += list(arc.headings(angles[gaps < reach]))
    return [sign * run for run in runs for sign in (1, -1)]


def arc_through(
    planes: Sequence[CirclePlane], ends: Floats, point: Floats, tangents: Sequence[list[Floats]], reach: float
) -> tuple[Arc, str] | None:
    """The arc between (2, 2) ends and through a point, and its label. None if it would be straight.

    It is in the first plane, unless it is tangent at both ends in another. `tangents` are those at each end.
    """
    options, smooth = [], []
    for plane in planes:
        chord = plane.flat(ends[1] - ends[0])
        leaving = [2 * float(np.angle(chord / plane.flat(way))) for way in tangents[0]]
        arriving = [2 * float(np.angle(plane.flat(way) / chord)) for way in tangents[1]]
        both = [(first + last) / 2 for first, last in product(leaving, arriving) if abs(first - last) < SMOOTH]
        smooth += [(plane, sweep, SMOOTH_PULL, "Tangent at both ends") for sweep in both]
        options += [(plane, sweep, 1.0, TANGENT) for sweep in [*leaving, *arriving] if plane is planes[0]]
    options += [
        option for option in smooth if abs(np.sin(2 * option[1])) < 2 * SQUARE
    ] or smooth  # most corners are square
    options += [(planes[0], sweep, 0.7, "Half circle") for sweep in (np.pi, -np.pi)]
    arcs = [(plane.arc(ends, sweep), pull, label) for plane, sweep, pull, label in options if _is_bent(sweep)]
    misses = np.array([arc.nearest(point[None])[1][0] / pull for arc, pull, _ in arcs])
    if misses.min() < reach:
        arc, _, label = arcs[int(misses.argmin())]
        return arc, label
    if not norms(ends - point).all():
        return None
    sweep = 2 * float(np.angle(planes[0].flat(ends[1] - point) / planes[0].flat(point - ends[0])))
    return (planes[0].arc(ends, sweep), "") if _is_bent(sweep) else None


def rounding_ends(planes: Sequence[CirclePlane], start: Floats, first: Floats, second: Floats) -> Floats:
    """(k, 2) points of the second of two (2, 2) lines that an arc from a point of the first can reach, tangent to both.

    Lines that are square to each other in one of the planes are taken to be in it.
    """
    turns = [plane.flat(second[1] - second[0]) / plane.flat(first[1] - first[0]) for plane in planes]
    square = [plane for plane, turn in zip(planes, turns, strict=True) if abs(turn.real) < SQUARE * abs(turn)]
    shares = []
    for plane in square or planes:
        along = plane.flat(second[1] - second[0])
        place, way = plane.flat(start - second[0]) / along, plane.flat(first[1] - first[0]) / along
        if abs(way.imag) < SQUARE * abs(way):
            shares.append(place.real)
        else:
            corner = place.real - place.imag * way.real / way.imag
            shares += [corner - abs(place - corner), corner + abs(place - corner)]
    return second[0] + np.outer([share for share in shares if 0 <= share <= 1], second[1] - second[0])


def slot(plane: CirclePlane, centres: Floats, rim: Floats) -> tuple[Floats, list[Arc]]:
    """Returns a slot's (2, 2, 2) sides and its two ends, about (2, 2) centres and as wide as a point is far from their
    line.
    """
    along = plane.flat(centres[1] - centres[0])
    across = 1j * along * abs((plane.flat(rim - centres[0]) / along).imag)
    across = across or 1e-9j * along
    sides = centres + np.multiply.outer([1, -1], [across.real, across.imag] @ plane.radii)[:, None]
    return sides, [plane.arc(sides[:, 0], np.pi), plane.arc(sides[:, 1], -np.pi)]


def _is_bent(sweep: float) -> bool:
    return FLATTEST < abs(sweep) < FULL_TURN - FLATTEST
