"""Which sizes a sheet states: those that were typed, then just enough others to fix every level along each axis."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from sketchapp.cad import measure, references
from sketchapp.cad.part import Part
from sketchapp.geometry.arrays import Floats
from sketchapp.geometry.design import Angle

MOST_LEVELS = 12  # along one axis; with more, the steps between them would bury the view
SAME = 4  # decimals of a millimetre


@dataclass(frozen=True, eq=False)
class Span:
    axis: int
    low: float
    high: float
    facing: int | None = None  # the axis of a hole or boss that it places, along which it is best seen


def axis_of(vector: Floats) -> int | None:
    """The axis that a vector follows, if any."""
    axis = int(np.abs(vector).argmax())
    return axis if abs(vector[axis]) > (1 - 1e-9) * np.linalg.norm(vector) else None


def spans_of(part: Part) -> list[Span]:
    low, high = part.mesh.vertices.min(axis=0), part.mesh.vertices.max(axis=0)
    stated = [*_typed(part), *(Span(axis, low[axis], high[axis]) for axis in range(3))]
    fixed = DisjointSet()
    chosen: dict[object, Span] = {}
    for span in (*stated, *_steps(part)):
        ends = [(span.axis, round(level, SAME)) for level in (span.low, span.high)]
        for end in ends:
            fixed.add(end)
        if fixed.merge(*ends) or span in stated:
            chosen.setdefault(tuple(ends), span)
    return list(chosen.values())


def _typed(part: Part) -> Iterator[Span]:
    solid = part.solid
    pairs: list[tuple[Floats, Floats, int | None]] = [
        (*measure.ends_of(item, solid), None) for item in solid.design.dimensions if not isinstance(item, Angle)
    ]
    for item in solid.design.rounds:
        site = references.site_of(item, solid)
        for edge, offset in item.offsets:
            foot = site.centre - offset * references.inwards(solid, site.face, edge, site.centre)
            pairs.append((site.centre, foot, axis_of(site.outwards)))
    for start, end, facing in pairs:
        if (axis := axis_of(end - start)) is not None:
            yield Span(axis, min(start[axis], end[axis]), max(start[axis], end[axis]), facing)


def _steps(part: Part) -> Iterator[Span]:
    """From each level of corners to the next, shortest first; then to each centre from the nearest level."""
    solid = part.solid
    places = [references.site_of(item, solid) for item in solid.design.rounds]
    for axis in range(3):
        levels = np.unique(solid.vertices[solid.edges.ravel(), axis].round(SAME))
        if len(levels) <= MOST_LEVELS:
            yield from (Span(axis, *pair) for pair in sorted(pairwise(levels), key=lambda pair: pair[1] - pair[0]))
        for site in places:
            if (facing := axis_of(site.outwards)) != axis:
                ends = site.centre[axis], levels[np.abs(levels - site.centre[axis]).argmin()]
                yield Span(axis, min(ends), max(ends), facing)
