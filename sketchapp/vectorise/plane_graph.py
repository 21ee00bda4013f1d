"""The view of an opaque solid: its lines do not cross, and they border its faces.

Line `k` has two sides, as in a half-edge structure: `2k` runs from its first corner, and `2k + 1` from its second.
"""

import math
from collections.abc import Iterator
from functools import cached_property
from itertools import combinations, compress
from operator import methodcaller
from typing import NamedTuple, Self

import numpy as np

from sketchapp.geometry.arrays import Floats, Ints
from sketchapp.kernels import kernel
from sketchapp.vectorise.graph import (
    CORNER,
    TEE,
    Change,
    InkGraph,
    Link,
    links_of,
    price_of_corners,
    price_of_sliver,
    saved_by_parallel,
    straightness,
    wrapped,
)

# Prices, in nats:
SEAM, OCCLUSION = 3.5, 1.5  # a tee at the outline: its stem comes from within, or it goes behind
REFLEX = 2.0  # a face's corner of over 180°
INNER_BEND = 4.0  # only two lines meet, and not on the outline


class Loops(NamedTuple):
    """The closed walks that have a face on their left."""

    sides: Ints  # loop after loop
    bounds: Ints  # where each loop starts among those, and where the last one ends
    areas: Floats  # doubled; outlines run clockwise, so theirs are negative
    of_sides: Ints  # (m, 2): the loop on each side of each line
    ways: Floats  # the direction of each side, in radians


class PlaneGraph(InkGraph):
    @cached_property
    def loops(self) -> Loops:
        return Loops(*_walk(*self.arrays[1:]))

    @property
    def outline(self) -> Floats:
        return self.arrays[1][self._corners_of(int(self.loops.areas.argmin()))]

    @property
    def faces(self) -> list[Floats]:
        """The (n, 2) corners of each."""
        return [self.arrays[1][self._corners_of(loop)] for loop in self.loops.areas.argsort()[1:]]

    def figure(self) -> Self:
        """Without loose lines, and without all that is not joined to the largest outline by two lines or more."""
        if not self.links:
            return self
        areas, between = self.loops.areas, [left != right for left, right in self.loops.of_sides.tolist()]
        if not all(between):
            return self._with(frozenset(compress(sorted(self.links), between))).figure()
        if np.count_nonzero(areas < 0) > 1:
            reached, waiting = set(), [self.arrays[0][self._corners_of(int(areas.argmin()))[0]]]
            while waiting:
                reached.add(corner := waiting.pop())
                waiting += [other for other in self.around[corner] if other not in reached]
            return self._with(frozenset(link for link in self.links if link[0] in reached))
        return self

    def price(self, detail: float = 1.0) -> float:
        (_, corners, edges), (sides, bounds, areas, _, ways) = self.arrays, self.loops
        if len(areas) < 3 or len(corners) - len(edges) + len(areas) != 2:  # Euler's formula
            return math.inf
        return price_of_corners(corners, edges, detail) + _price_of_loops(edges.ravel(), sides, bounds, areas, ways)

    def removals(self) -> Iterator[Change]:
        """Each way to make one face of two."""
        borders = dict(zip(map(frozenset, self.loops.of_sides.tolist()), sorted(self.links), strict=True))
        return (methodcaller("without", link) for link in borders.values())

    def chords(self) -> list[Link]:
        """The lines that could be added across a face, or outside the figure."""
        loops = (np.take(self.arrays[0], self._corners_of(loop)).tolist() for loop in range(len(self.loops.areas)))
        return sorted(links_of(pair for loop in loops for pair in combinations(loop, 2)) - self.links)

    def _corners_of(self, loop: int) -> Ints:
        bounds = self.loops.bounds
        return self.arrays[2].ravel()[self.loops.sides[bounds[loop] : bounds[loop + 1]]]


@kernel
def _walk(corners: Floats, edges: Ints) -> tuple[Ints, Ints, Floats, Ints, Floats]:
    """The fields of `Loops`. At each corner, a walk leaves by the next line clockwise from the one that it came by."""
    count = 2 * len(edges)
    starts, ways = edges.reshape(count), np.empty(count)
    for side in range(count):
        a, b = starts[side], starts[side ^ 1]
        ways[side] = math.atan2(corners[b, 1] - corners[a, 1], corners[b, 0] - corners[a, 0])
    before = np.empty(count, np.int64)
    for side in range(count):  # a sort would take seconds to compile, while a new user's first doodle waits
        least = math.inf
        for other in range(count):
            if starts[other] == starts[side]:
                turn = ways[side] - ways[other]
                turn += 2 * math.pi * (turn < 0 or (turn == 0 and other >= side))
                if turn <= least:
                    least, before[side] = turn, other
    sides, bounds, areas = np.empty(count, np.int64), np.zeros(count + 1, np.int64), np.zeros(count)
    of_sides, loops, walked = np.full(count, -1), 0, 0
    for start in range(count):
        side = start
        while of_sides[side] < 0:
            a, b = starts[side], starts[side ^ 1]
            areas[loops] += corners[a, 0] * corners[b, 1] - corners[a, 1] * corners[b, 0]
            sides[walked], of_sides[side] = side, loops
            side, walked = before[side ^ 1], walked + 1
        if walked > bounds[loops]:
            loops += 1
            bounds[loops] = walked
    return sides, bounds[: loops + 1], areas[:loops], of_sides.reshape(-1, 2), ways


@kernel
def _price_of_loops(starts: Ints, sides: Ints, bounds: Ints, areas: Floats, ways: Floats) -> float:
    """What is rare at the faces' corners, less what their parallel sides save. `starts` is each side's first corner."""
    degrees, outer, last_in = np.zeros(len(starts), np.int64), np.zeros(len(starts), np.bool_), np.full(len(starts), -1)
    outline, total = np.argmin(areas), 0.0
    for place in range(len(sides)):
        degrees[starts[sides[place]]] += 1
        outer[starts[sides[place]]] |= bounds[outline] <= place < bounds[outline + 1]
    for corner in range(len(degrees)):
        total += INNER_BEND if degrees[corner] == 2 and not outer[corner] else 0.0
    for loop in range(len(areas)):
        own, area, turned, touches = sides[bounds[loop] : bounds[loop + 1]], areas[loop], 0.0, False
        for place in range(len(own)):
            corner, way = starts[own[place]], ways[own[place]]
            turn = wrapped(way - ways[own[place - 1]], math.tau)
            turned, touches, last_in[corner] = turned + turn, touches or last_in[corner] == loop, loop
            if degrees[corner] < 4:
                at_outline = outer[corner] and degrees[corner] == 3
                total += straightness(turn) * (TEE if not at_outline else SEAM if area < 0 else OCCLUSION)
            total += price_of_sliver(turn) + (REFLEX * (1 - straightness(turn)) if turn < 0 < area else 0.0)
            if area > 0 and len(own) > 3:
                least = math.pi
                for step in range(2, len(own) - 1):
                    least = min(least, abs(wrapped(ways[own[place - step]] - way, math.pi)))
                total -= saved_by_parallel(least, len(own) - 3)
        if touches or abs(turned - math.copysign(math.tau, area)) > 1:
            total += 3 * CORNER  # it crosses or touches itself
    return total
