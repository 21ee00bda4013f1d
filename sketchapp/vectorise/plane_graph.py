"""The view of an opaque solid: its lines do not cross, and they border its faces."""

import math
from collections.abc import Iterator
from functools import cached_property
from itertools import combinations
from operator import methodcaller
from typing import Self

from sketchapp.geometry.arrays import Loop, sides
from sketchapp.vectorise.graph import (
    CORNER,
    TEE,
    Change,
    InkGraph,
    Link,
    links_of,
    price_of_sliver,
    saved_by_parallel,
    straightness,
)

# Prices, in nats:
SEAM, OCCLUSION = 3.5, 1.5  # a tee at the outline: its stem comes from within, or it goes behind
REFLEX = 2.0  # a face's corner of over 180°
INNER_BEND = 4.0  # only two lines meet, and not on the outline


class PlaneGraph(InkGraph):
    @cached_property
    def loops(self) -> list[tuple[float, Loop]]:
        """Twice the area of each face, and its corners. Outlines run clockwise, so their areas are negative."""
        around, corners, loops = self.around, self.corners, []
        following = {(a, b): others[place - 1] for b, others in around.items() for place, a in enumerate(others)}
        while following:
            (a, b), loop, area = next(iter(following)), [], 0.0
            while (c := following.pop((a, b), None)) is not None:
                loop.append(a)
                area += (corners[a].conjugate() * corners[b]).imag
                a, b = b, c
            loops.append((area, loop))
        return sorted(loops)

    @property
    def outline(self) -> Loop:
        return self.loops[0][1]

    def figure(self) -> Self:
        """Without loose lines, and without all that is not joined to the largest outline by two lines or more."""
        if not self.links:
            return self
        loose = set()
        for _, loop in self.loops:
            if len(set(loop)) < len(loop) or len(loop) == 2:
                runs = set(sides(loop))
                loose |= {(a, b) for a, b in runs if (b, a) in runs}
        if loose:
            return self._with(self.links - loose).figure()
        if self.loops[1:] and self.loops[1][0] < 0:
            reached, waiting = set(), [self.loops[0][1][0]]
            while waiting:
                reached.add(corner := waiting.pop())
                waiting += [other for other in self.around[corner] if other not in reached]
            return self._with(frozenset(link for link in self.links if link[0] in reached))
        return self

    def price(self, detail: float = 1.0) -> float:
        if len(self.loops) < 3 or len(self.around) - len(self.links) + len(self.loops) != 2:  # Euler's formula
            return math.inf
        around, outline, total = self.around, set(self.outline), self._price_of_corners(detail)
        total += INNER_BEND * sum(len(others) == 2 and corner not in outline for corner, others in around.items())
        for area, loop in self.loops:
            ways = [self.way(a, b) for a, b in sides(loop)]
            turns = [math.remainder(way - ways[index - 1], math.tau) for index, way in enumerate(ways)]
            if abs(sum(turns) - math.copysign(math.tau, area)) > 1 or len(set(loop)) < len(loop):
                total += 3 * CORNER  # it crosses or touches itself
            for corner, turn in zip(loop, turns, strict=True):
                straight = straightness(turn)
                if len(around[corner]) < 4:
                    at_outline = corner in outline and len(around[corner]) == 3
                    total += straight * (TEE if not at_outline else SEAM if area < 0 else OCCLUSION)
                total += price_of_sliver(turn)
                total += REFLEX * (1 - straight) if turn < 0 < area else 0.0
            for index, way in enumerate(ways if area > 0 else ()):
                total -= saved_by_parallel(way, [ways[index - step] for step in range(2, len(ways) - 1)])
        return total

    def removals(self) -> Iterator[Change]:
        """Each way to make one face of two."""
        face_of = {side: index for index, (_, loop) in enumerate(self.loops) for side in sides(loop)}
        borders = {frozenset((face_of[a, b], face_of[b, a])): (a, b) for a, b in sorted(self.links)}
        return (methodcaller("without", link) for link in borders.values())

    def chords(self) -> list[Link]:
        """The lines that could be added across a face, or outside the figure."""
        return sorted(links_of(pair for _, loop in self.loops for pair in combinations(loop, 2)) - self.links)
