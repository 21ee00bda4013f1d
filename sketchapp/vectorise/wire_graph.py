"""The view of a solid with its hidden edges drawn like the rest: lines may cross, and three meet at every corner."""

import math
from collections.abc import Iterator
from itertools import combinations
from operator import methodcaller
from typing import Self

import cv2
import numpy as np

from sketchapp.geometry.arrays import Floats
from sketchapp.vectorise.graph import (
    STRAIGHT,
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

LACKING = 8.0  # nats, for a corner of only two lines


class WireGraph(InkGraph):
    @property
    def outline(self) -> Floats:
        places = self.arrays[1]
        return places[cv2.convexHull(places.astype(np.float32), returnPoints=False).ravel().astype(int)]

    def figure(self) -> Self:
        loose = {link for link in self.links if min(len(self.around[end]) for end in link) < 2}
        return self._with(self.links - loose).figure() if loose else self

    def price(self, detail: float = 1.0) -> float:
        if len(self.links) < 6:
            return math.inf
        around, total = self.around, price_of_corners(*self.arrays[1:], detail)
        for corner, others in around.items():
            total += LACKING * (len(others) < 3)
            for before, after in combinations(others, 2):
                total += TEE * straightness(turn := self.turn(before, corner, after)) + price_of_sliver(turn)
        for a, b in self.links:
            # The far side of a four-sided face joins a neighbour of each end.
            opposite = [self.way(c, d) for c in around[a] for d in around[b] if c != b and d != a and d in around[c]]
            if opposite:
                total -= saved_by_parallel(min(abs(wrapped(way - self.way(a, b), math.pi)) for way in opposite), 1)
        return total

    def tidyings(self) -> Iterator[Change]:
        yield from super().tidyings()
        yield from (methodcaller("uncrossed", corner) for corner in crossings_of(self))

    def removals(self) -> Iterator[Change]:
        return (methodcaller("without", link) for link in sorted(self.links))

    def chords(self) -> list[Link]:
        return sorted(links_of(combinations(self.around, 2)) - self.links)

    def uncrossed(self, corner: int) -> Self:
        """With two lines that only cross, in place of the four that meet at a corner."""
        if len(others := self.around.get(corner, [])) != 4:
            return self
        spokes = links_of((corner, other) for other in others)
        return self._with(self.links - spokes | links_of([(others[0], others[2]), (others[1], others[3])]))


def crossings_of(graph: InkGraph) -> list[int]:
    """The corners at which two lines go nearly straight through."""
    return [
        corner
        for corner, others in sorted(graph.around.items())
        if len(others) == 4 and max(graph.turn(others[k], corner, others[k + 2]) for k in (0, 1)) < 2.5 * STRAIGHT
    ]
