"""Profiles that follow a hand's strokes from end to end.

A small rough arc does not tell which plane it is in, or where it touches its neighbours. The loop that it is in does.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

import numpy as np

from sketchapp.curved.outlines import Corner, fillet, middle_of, turn_through
from sketchapp.curved.planes import GRAZING, Plane, Track
from sketchapp.geometry.arrays import norms, unit
from sketchapp.geometry.segments import cross

WIDEST_GAP, TINY = 2.5, 5  # reaches
ASLANT = 0.08  # radians on the page: a long line that leans less from an axis follows it
MOST_DOUBT, MOST_STEPS, MOST_LOOPS = 3.0, 150, 2  # of the search from one arc


class Leg(NamedTuple):
    """A curve, as it is walked in the plane."""

    start: complex
    middle: complex
    end: complex
    line: Track | None  # if it is straight

    def reversed(self) -> Leg:
        return self._replace(start=self.end, end=self.start)


def circuits(plane: Plane) -> Iterator[list[Corner]]:
    """The closed loops that have an arc, by best-first search over the gaps between the curves' ends."""
    tracing = plane.pieces.tracing
    runs = _runs_in(plane)
    ends = np.array([plane.on_page(end) for run in runs for end in (run.start, run.end)])
    gaps = np.abs(ends[:, None] - ends) / tracing.reach
    gaps[np.equal.outer(*[np.arange(len(ends)) // 2] * 2)] = np.inf
    # Only a gap that is wider than it need be is a doubt, so that a long loop is found as soon as a short one.
    doubts = gaps**2 - gaps.min(axis=1, initial=WIDEST_GAP, keepdims=True) ** 2
    onward = [
        [(doubts[end, to], to) for to in np.flatnonzero(row < WIDEST_GAP).tolist()] for end, row in enumerate(gaps)
    ]
    found: set[frozenset[int]] = set()
    for first in (index for index, run in enumerate(runs) if run.line is None):
        for loop in _loops(2 * first, onward):
            if (key := frozenset(end // 2 for end in loop)) not in found:
                found.add(key)
                yield _corners([runs[end // 2].reversed() if end % 2 else runs[end // 2] for end in loop], plane)


def _runs_in(plane: Plane) -> list[Leg]:
    """The open arcs, and the lines that do not follow the plane's own axis."""
    tracing, ways = plane.pieces.tracing, unit(plane.pieces.view.matrix.T)
    points = tracing.arc_points[[not arc.closed for arc in tracing.arcs]]
    runs = [Leg(own[0], own[len(own) // 2], own[-1], None) for own in plane.from_page(points).tolist()]
    for ends in tracing.lines:
        leans = np.abs(cross(ways, unit(ends[1] - ends[0])))
        is_square = leans.min() < ASLANT + 0.5 * tracing.noise / norms(ends[1] - ends[0])
        if not (is_square and leans.argmin() == plane.axis):
            start, end = plane.from_page(ends).tolist()
            way = complex(plane.from_page(ways[leans.argmin()])) if is_square else end - start
            runs.append(Leg(start, (start + end) / 2, end, Track((start + end) / 2, way / abs(way), 0.0, [])))
    return runs


def _loops(start: int, onward: list[list[tuple[float, int]]]) -> Iterator[list[int]]:
    """Each as the ends by which its curves are entered. Curve `k` has ends `2k` and `2k + 1`."""
    order, left = count(), MOST_LOOPS
    heap = [(0.0, 0, [start])]
    for _ in range(MOST_STEPS):
        if not (heap and left):
            return
        doubt, _, chain = heappop(heap)
        if len(chain) > 1 and chain[-1] == start:
            left -= 1
            yield chain[:-1]
            continue
        for more, end in onward[chain[-1] ^ 1]:
            if doubt + more <= MOST_DOUBT and (end == start or (end not in chain and end ^ 1 not in chain)):
                heappush(heap, (doubt + more, -next(order), [*chain, end]))


def _corners(loop: list[Leg], plane: Plane) -> list[Corner]:
    loop = [_as_fillet(loop[k - 1], run, loop[(k + 1) % len(loop)], plane) or run for k, run in enumerate(loop)]
    points = [_joint(loop[k - 1], run, plane) for k, run in enumerate(loop)]
    sides = zip(points, loop, points[1:] + points[:1], strict=True)
    return [Corner(start, 0.0 if run.line else turn_through(start, run.middle, end)) for start, run, end in sides]


def _joint(before: Leg, after: Leg, plane: Plane) -> complex:
    between = (before.end + after.start) / 2
    if before.line and after.line:
        point = plane.meeting(before.line, after.line, between)
        is_near = point is not None and abs(plane.on_page(point - between)) < WIDEST_GAP * plane.reach
        return point if point is not None and is_near else between
    if line := before.line or after.line:
        return line.at(line.place_of(after.start if before.line else before.end))
    return between


def _as_fillet(before: Leg, run: Leg, after: Leg, plane: Plane) -> Leg | None:
    """The arc that is tangent to both its neighbours, if they are lines and it nearly is."""
    if run.line or not (before.line and after.line) or (apex := plane.meeting(before.line, after.line, 0)) is None:
        return None
    back, ahead = (
        line.way * math.copysign(1, line.place_of(far) - line.place_of(apex))
        for line, far in ((before.line, before.start), (after.line, after.end))
    )
    reach = (abs(run.start - apex) + abs(run.end - apex)) / 2
    (start, bend), end = fillet(apex, -back, ahead, reach)
    is_tiny = abs(plane.on_page(run.end - run.start)) < TINY * plane.reach
    turns_alike = abs(turn_through(run.start, run.middle, run.end) - bend) < GRAZING
    if reach > 2 * abs(run.end - run.start) or not (is_tiny or turns_alike):
        return None
    return Leg(start, middle_of(start, end, bend), end, None)
