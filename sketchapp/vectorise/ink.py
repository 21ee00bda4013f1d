"""Ink as it was drawn, before anything is made of it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely

from sketchapp.geometry.arrays import Floats, diagonal, norms

CURLY = 1.7  # a path that is this many times as long as its box's diagonal is no stretch of a line
ON_LINE = 0.008  # of the ink's size


@dataclass(frozen=True, eq=False)
class InkStroke:
    path: Floats  # (n, 2), on the page, with n at least 2
    hidden: bool = False  # it stands for a row of dashes

    def __eq__(self, other: object) -> bool:
        return isinstance(other, InkStroke) and self.hidden == other.hidden and np.array_equal(self.path, other.path)

    def __hash__(self) -> int:
        return hash((len(self.path), self.hidden))


@dataclass(frozen=True)
class Ink:
    strokes: tuple[InkStroke, ...] = ()  # in the order drawn
    markings: tuple[InkStroke, ...] = ()  # the parts of them that were not read as lines

    def mapped(self, matrix: Floats, shift: Floats) -> Ink:
        """With each point multiplied by a (2, 2) matrix on its right, and then shifted."""
        parts = (self.strokes, self.markings)
        return Ink(*(tuple(replace(each, path=each.path @ matrix + shift) for each in part) for part in parts))

    def outside(self, area: shapely.Geometry) -> Ink:
        return Ink(outside(self.strokes, area), outside(self.markings, area))


def resampled(path: Floats, step: float) -> Floats:
    """At even steps no longer than the one given, since a hand lingers at corners and a mouse skips between them."""
    travelled = np.concatenate([[0], np.cumsum(norms(np.diff(path, axis=0)))])
    stops = np.linspace(0, travelled[-1], int(travelled[-1] / step) + 2)
    return np.column_stack([np.interp(stops, travelled, coordinate) for coordinate in path.T])


def simplified(path: Floats, tolerance: float) -> Floats:
    """Without the points that make no difference to a path."""
    return shapely.get_coordinates(shapely.simplify(shapely.LineString(path), tolerance, preserve_topology=False))


def markings_among(strokes: Sequence[InkStroke], lines: Floats, error: float) -> tuple[InkStroke, ...]:
    """The parts of the strokes that leave the (m, 2, 2) lines by more than a bow or a rounded corner would.

    `error` is how far off a corner may be.
    """
    near = ON_LINE * size_of(strokes)
    lengths = norms(lines[:, 1] - lines[:, 0])
    parts = outside(strokes, beside(lines, near), near)
    room = beside(lines, 2 * near + np.minimum(error / 2 + 0.04 * lengths, 2 * error))
    shapely.prepare(room)
    paths = [shapely.LineString(part.path) for part in parts]
    return tuple(
        part
        for part, path in zip(parts, paths, strict=True)
        if not room.covers(path) or path.length > CURLY * diagonal(part.path)
    )


def size_of(strokes: Iterable[InkStroke]) -> float:
    """The diagonal of their bounding box."""
    return diagonal(np.concatenate([np.empty((0, 2)), *(stroke.path for stroke in strokes)]))


def gaps_at_ends(strokes: Sequence[InkStroke], reach: float) -> Floats:
    """How far each end of each stroke is from its own other end, or from a nearer stroke that is within reach."""
    paths = np.array([shapely.LineString(stroke.path) for stroke in strokes], object)
    ends = np.array([stroke.path[[0, -1]] for stroke in strokes]).reshape(-1, 2)
    gaps, tips = np.repeat(norms(ends[::2] - ends[1::2]), 2), shapely.points(ends)
    end, path = shapely.STRtree(paths).query(tips, "dwithin", reach)
    other = end // 2 != path
    np.minimum.at(gaps, end[other], shapely.distance(tips[end[other]], paths[path[other]]))
    return gaps


def beside(segments: Floats, reach: float | Floats) -> shapely.Geometry:
    """The area within reach of (m, 2, 2) segments."""
    return shapely.union_all(shapely.buffer(shapely.linestrings(segments), reach, quad_segs=2))


def outside(strokes: Sequence[InkStroke], area: shapely.Geometry, shortest: float = 0.0) -> tuple[InkStroke, ...]:
    """The parts of the strokes that lie outside an area. What is left of a cut stroke must be of some length."""
    shapely.prepare(area)
    kept = []
    for stroke in strokes:
        if not area.intersects(line := shapely.LineString(stroke.path)):
            kept.append(stroke)
        elif not area.covers(line):
            parts = shapely.get_parts(shapely.line_merge(line.difference(area)))
            kept += [replace(stroke, path=shapely.get_coordinates(part)) for part in parts if part.length > shortest]
    return tuple(kept)
