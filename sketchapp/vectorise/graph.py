"""Corners joined by straight lines, as a search changes them step by step, and the prices that all such graphs share.

Lengths are shares of the ink's diagonal, and prices are in nats.
"""

from __future__ import annotations

import cmath
import math
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import chain
from operator import methodcaller
from typing import Self

import numpy as np

from sketchapp.geometry.arrays import Floats, Ints
from sketchapp.kernels import kernel, kernel_part

Link = tuple[int, int]  # the lower corner first
Change = Callable[["InkGraph"], "InkGraph"]

CORNER = 3.0
CROWDED = 2.0  # each line past the third at a corner
TEE = 2.5  # a line that ends on the side of another
SLIVER = 10.0  # a corner of no width
NARROW = math.radians(16)
STRAIGHT = math.radians(14)  # the spread of angles that a hand means to be 180°
PARALLEL = math.radians(10)  # and of those that it means to be 0°
PAIRED = 0.8  # the share of a face's sides that have a parallel in it
PARALLEL_WEIGHT = 0.75  # under 1, as both lines of a pair claim its saving
SHORT = 0.06  # a shorter line is more often a slip than an edge
LONGEST_SLIP = 0.25


class InkGraph(ABC):
    """Corners are complex numbers, and keep their indices when others fall out of use.

    Each change returns the graph itself if it no longer applies.
    """

    def __init__(self, corners: dict[int, complex], links: frozenset[Link]) -> None:
        self.corners, self.links = corners, links
        self.key = (type(self), links)

    @property
    @abstractmethod
    def outline(self) -> Floats:
        """The (n, 2) corners of a polygon that covers its faces."""

    @abstractmethod
    def figure(self) -> Self:
        """Without the lines that can be no edges of it."""

    @abstractmethod
    def price(self, detail: float = 1.0) -> float:
        """Its corners, less what parallel lines save, plus what is rare in a view of a solid."""

    @abstractmethod
    def removals(self) -> Iterator[Change]:
        """Each way to do without a line."""

    @abstractmethod
    def chords(self) -> list[Link]:
        """The lines that could be added."""

    @cached_property
    def arrays(self) -> tuple[list[int], Floats, Ints]:
        """The corners in use, their (n, 2) places, and the sorted lines by index into those."""
        ends = list(chain.from_iterable(sorted(self.links)))
        index = {corner: place for place, corner in enumerate(sorted(set(ends)))}
        places = np.array([self.corners[corner] for corner in index], complex).view(float).reshape(-1, 2)
        return list(index), places, np.array([index[end] for end in ends], np.int64).reshape(-1, 2)

    def moved_to(self, places: Floats) -> Self:
        """With the corners in use at new places."""
        used, _, edges = self.arrays
        moved = type(self)(dict(zip(used, places.view(complex)[:, 0].tolist(), strict=True)), self.links)
        moved.arrays = used, places, edges
        return moved

    @cached_property
    def around(self) -> dict[int, list[int]]:
        """Each corner's neighbours, anticlockwise."""
        around = defaultdict(list)
        for a, b in self.links:
            around[a].append(b)
            around[b].append(a)
        return {
            corner: [other for _, other in sorted([(self.way(corner, other), other) for other in others])]
            if len(others) > 2
            else others
            for corner, others in around.items()
        }

    def way(self, start: int, end: int) -> float:
        """The direction from one corner to another, in radians."""
        return cmath.phase(self.corners[end] - self.corners[start])

    def turn(self, before: int, corner: int, after: int) -> float:
        """From 0, for going straight on, to π."""
        return abs(wrapped(self.way(corner, after) - self.way(before, corner), math.tau))

    def tidyings(self) -> Iterator[Change]:
        """Each way to have one corner fewer."""
        for a, b in sorted(self.links):
            if abs(self.corners[a] - self.corners[b]) < LONGEST_SLIP:
                yield methodcaller("shrunk", a, b)
        for corner, others in sorted(self.around.items()):
            if len(others) == 2:
                yield methodcaller("straightened", corner)

    def shrunk(self, a: int, b: int) -> Self:
        """With a line's ends as one corner, which lies where the other lines are turned least."""
        if (a, b) not in self.links:
            return self
        way = self.way(a, b)
        holds = [sum(math.sin(self.way(end, other) - way) ** 2 + 1e-9 for other in self.around[end]) for end in (a, b)]
        corners = self.corners | {a: (holds[0] * self.corners[a] + holds[1] * self.corners[b]) / sum(holds)}
        return type(self)(corners, links_of((a if c == b else c, a if d == b else d) for c, d in self.links))

    def straightened(self, *bends: int) -> Self:
        """With one line in place of the two that meet at each bend."""
        links = self.links
        for bend in bends:
            if len(pair := [link for link in links if bend in link]) == 2:
                links = links.difference(pair) | links_of([(sum(pair[0]) - bend, sum(pair[1]) - bend)])
        return self._with(links)

    def without(self, link: Link) -> Self:
        """Nor the corners that were only where it ended on other lines."""
        rest = self._with(self.links - {link}).figure()
        freed = {
            corner: others for corner, others in rest.around.items() if len(others) == 2 < len(self.around[corner])
        }
        return rest.straightened(
            *(corner for corner, (a, b) in freed.items() if rest.turn(a, corner, b) < 2 * STRAIGHT)
        )

    def joined(self, a: int, b: int) -> Self:
        return self._with(self.links | {(a, b)}) if a in self.around and b in self.around else self

    def bent(self, link: Link, corner: int, place: complex) -> Self:
        """With a new corner in a line."""
        if link not in self.links or corner in self.around:
            return self
        return type(self)(self.corners | {corner: place}, self.links - {link} | links_of((end, corner) for end in link))

    def _with(self, links: frozenset[Link]) -> Self:
        return self if links == self.links else type(self)(self.corners, links)


def links_of(pairs: Iterable[tuple[int, int]]) -> frozenset[Link]:
    return frozenset((a, b) if a < b else (b, a) for a, b in pairs if a != b)


@kernel
def price_of_corners(corners: Floats, edges: Ints, detail: float) -> float:
    """For each corner, for each line past the third at one, and for lines so short that they are likely slips."""
    total, degrees = CORNER * len(corners), np.zeros(len(corners), np.int64)
    for line in range(len(edges)):
        a, b = edges[line, 0], edges[line, 1]
        degrees[a] += 1
        degrees[b] += 1
        length = math.hypot(corners[a, 0] - corners[b, 0], corners[a, 1] - corners[b, 1])
        total += CORNER * max(1 - length * detail / SHORT, 0.0) + CROWDED * (int(degrees[a] > 3) + int(degrees[b] > 3))
    return total


@kernel_part
def wrapped(angle: float, period: float) -> float:
    """The angle, less the nearest whole number of periods."""
    return angle - period * math.floor(angle / period + 0.5)


@kernel_part
def straightness(turn: float) -> float:
    """From 1, where a line goes straight on, to 0 at a clear corner."""
    return math.exp(-((turn / STRAIGHT) ** 2) / 2)


@kernel_part
def price_of_sliver(turn: float) -> float:
    return SLIVER * math.exp(-(math.pi - abs(turn)) / NARROW)


@kernel_part
def saved_by_parallel(least_angle: float, others: int) -> float:
    """A line may take its direction from the nearest of so many others, with a heavy-tailed error."""
    falloff = 1 / (1 + (least_angle / PARALLEL) ** 2)
    odds = (falloff**2 + falloff / 2) / PARALLEL  # against a direction that is drawn evenly from half a turn
    return PARALLEL_WEIGHT * math.log(1 - PAIRED + PAIRED * odds / others)
