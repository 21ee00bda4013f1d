"""Corners joined by lines that do not cross, the ways to simplify them, and how unlike a view of a solid they are."""

from __future__ import annotations

import cmath
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import combinations
from operator import methodcaller

from sketchapp.geometry.arrays import Loop, sides

Link = tuple[int, int]  # the lower corner first
Change = Callable[["PlaneGraph"], "PlaneGraph"]

# Prices, in nats:
CORNER = 3.0
TEE = 2.5  # a line that ends on the side of another
SEAM, OCCLUSION = 3.5, 1.5  # such a line at the outline: it comes from within, or it goes behind
REFLEX = 2.0  # a face's corner of over 180°
INNER_BEND = 4.0  # only two lines meet, and not on the outline
SLIVER = 10.0  # a corner of no width
NARROW = math.radians(16)
CROWDED = 2.0  # each line past the third at a corner
STRAIGHT = math.radians(14)  # the spread of angles that a hand means to be 180°
PARALLEL = math.radians(10)  # and of those that it means to be 0°
PAIRED = 0.8  # the share of a face's sides that have a parallel in it
PARALLEL_WEIGHT = 0.75  # under 1, as both sides of a pair claim its saving
SHORT = 0.06  # of the diagonal: a shorter line is more often a slip than an edge
LONGEST_SLIP = 0.25


class PlaneGraph:
    """Corners are complex numbers, and keep their indices when others fall out of use."""

    def __init__(self, corners: dict[int, complex], links: frozenset[Link]) -> None:
        self.corners, self.links = corners, links

    @cached_property
    def around(self) -> dict[int, list[int]]:
        """Each corner's neighbours, anticlockwise."""
        corners, around = self.corners, defaultdict(list)
        for a, b in self.links:
            around[a].append(b)
            around[b].append(a)
        for corner, others in around.items():
            if len(others) > 2:
                others.sort(key=lambda other, here=corners[corner]: cmath.phase(corners[other] - here))  # type: ignore[misc]
        return dict(around)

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

    def figure(self) -> PlaneGraph:
        """Without loose lines, and without all that is not joined to the largest outline by two lines or more."""
        if not self.links:
            return self
        loose = set()
        for _, loop in self.loops:
            if len(set(loop)) < len(loop) or len(loop) == 2:
                runs = set(sides(loop))
                loose |= {(a, b) for a, b in runs if (b, a) in runs}
        if loose:
            return PlaneGraph(self.corners, self.links - loose).figure()
        if self.loops[1:] and self.loops[1][0] < 0:
            reached, waiting = set(), [self.loops[0][1][0]]
            while waiting:
                reached.add(corner := waiting.pop())
                waiting += [other for other in self.around[corner] if other not in reached]
            return PlaneGraph(self.corners, frozenset(link for link in self.links if link[0] in reached))
        return self

    def price(self, detail: float = 1.0) -> float:
        """In nats: the corners, less what parallel sides save, plus what is rare in a view of a solid."""
        if len(self.loops) < 3 or len(self.around) - len(self.links) + len(self.loops) != 2:  # Euler's formula
            return math.inf
        corners, around, outline = self.corners, self.around, set(self.outline)
        total = sum(
            CORNER + (CROWDED * (len(others) - 3) if len(others) > 2 else INNER_BEND * (corner not in outline))
            for corner, others in around.items()
        )
        total += sum(3 * max(1 - abs(corners[a] - corners[b]) * detail / SHORT, 0) for a, b in self.links)
        for area, loop in self.loops:
            ways = [cmath.phase(corners[b] - corners[a]) for a, b in sides(loop)]
            turns = [(way - ways[index - 1] + math.pi) % math.tau - math.pi for index, way in enumerate(ways)]
            if abs(sum(turns) - math.copysign(math.tau, area)) > 1 or len(set(loop)) < len(loop):
                total += 3 * CORNER  # it crosses or touches itself
            for corner, turn in zip(loop, turns, strict=True):
                straight = math.exp(-((turn / STRAIGHT) ** 2) / 2)
                if len(around[corner]) < 4:
                    at_outline = corner in outline and len(around[corner]) == 3
                    total += straight * (TEE if not at_outline else SEAM if area < 0 else OCCLUSION)
                total += SLIVER * math.exp(-(math.pi - abs(turn)) / NARROW)
                total += REFLEX * (1 - straight) if turn < 0 < area else 0.0
            total -= _saved_by_parallels(ways) if area > 0 else 0.0
        return total

    def tidyings(self) -> Iterator[Change]:
        """Each way to have one corner fewer."""
        for a, b in sorted(self.links):
            if abs(self.corners[a] - self.corners[b]) < LONGEST_SLIP:
                yield methodcaller("shrunk", a, b)
        for corner, others in sorted(self.around.items()):
            if len(others) == 2:
                yield methodcaller("straightened", corner)

    def removals(self) -> Iterator[Change]:
        """Each way to make one face of two."""
        face_of = {side: index for index, (_, loop) in enumerate(self.loops) for side in sides(loop)}
        borders = {frozenset((face_of[a, b], face_of[b, a])): (a, b) for a, b in sorted(self.links)}
        return (methodcaller("without", link) for link in borders.values())

    def chords(self) -> list[Link]:
        """The lines that could be added across a face, or outside the figure."""
        return sorted(links_of(pair for _, loop in self.loops for pair in combinations(loop, 2)) - self.links)

    # Each change returns the graph itself if it no longer applies.

    def shrunk(self, a: int, b: int) -> PlaneGraph:
        """With a line's ends as one corner, which lies where the other lines are turned least."""
        if (a, b) not in self.links:
            return self
        way = self.corners[b] - self.corners[a]
        holds = [
            1e-9
            + sum(
                math.sin(cmath.phase((self.corners[other] - self.corners[end]) * way.conjugate())) ** 2
                for other in self.around[end]
            )
            for end in (a, b)
        ]
        corners = self.corners | {a: self.corners[a] + way * holds[1] / sum(holds)}
        return PlaneGraph(corners, links_of((a if c == b else c, a if d == b else d) for c, d in self.links))

    def straightened(self, corner: int) -> PlaneGraph:
        return self._without_bends([corner]) if len(self.around.get(corner, ())) == 2 else self

    def without(self, link: Link) -> PlaneGraph:
        """Nor the corners that were only where it ended on other lines."""
        if link not in self.links:
            return self
        rest = PlaneGraph(self.corners, self.links - {link}).figure()
        freed = [corner for corner, others in rest.around.items() if len(others) == 2 < len(self.around[corner])]
        return rest._without_bends(corner for corner in freed if rest._turn(corner) < 2 * STRAIGHT)

    def joined(self, a: int, b: int) -> PlaneGraph:
        return PlaneGraph(self.corners, self.links | {(a, b)}) if a in self.around and b in self.around else self

    def bent(self, link: Link, corner: int, place: complex) -> PlaneGraph:
        """With a new corner in a line."""
        if link not in self.links or corner in self.around:
            return self
        return PlaneGraph(self.corners | {corner: place}, self.links - {link} | links_of((end, corner) for end in link))

    def _turn(self, corner: int) -> float:
        before, after = (self.corners[other] - self.corners[corner] for other in self.around[corner])
        return abs(cmath.phase(-after * before.conjugate()))

    def _without_bends(self, bends: Iterable[int]) -> PlaneGraph:
        links = self.links
        for bend in bends:
            if len(pair := [link for link in links if bend in link]) == 2:
                links = links.difference(pair) | links_of([(sum(pair[0]) - bend, sum(pair[1]) - bend)])
        return PlaneGraph(self.corners, links) if links is not self.links else self


def links_of(pairs: Iterable[tuple[int, int]]) -> frozenset[Link]:
    return frozenset((a, b) if a < b else (b, a) for a, b in pairs if a != b)


def _saved_by_parallels(ways: list[float]) -> float:
    """Each side of a face may take its direction from one that it does not touch, with a heavy-tailed error."""
    saved, count = 0.0, len(ways)
    for index, way in enumerate(ways if count > 3 else ()):
        off = min([abs(math.remainder(ways[index - step] - way, math.pi)) for step in range(2, count - 1)])
        falloff = 1 / (1 + (off / PARALLEL) ** 2)
        odds = (falloff**2 + falloff / 2) / PARALLEL  # against a direction that is drawn evenly from half a turn
        saved += PARALLEL_WEIGHT * math.log(1 - PAIRED + PAIRED * odds / (count - 3))
    return saved
