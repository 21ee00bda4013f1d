"""Completing a drawing by parallels: corners that lack a line send one back, until they meet in hidden corners."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
import shapely

from sketchapp.jobs.cancel import Checkpoint
from sketchapp.solver.hypotheses.outline import Completion, VisibleLines
from sketchapp.solver.initialisation.camera_estimation import find_bundles

MOST_NEEDS = 14
MOST_CORNERS = 6
BEAM, MOST_CHILDREN = 24, 96
SHORTEST = 0.02

# Rough nats.
NEW_CORNER = 2.0
PARALLEL_JOIN = -1.5  # two ends that line up with a direction in the drawing: a coincidence, so evidence
FREE_JOIN = 2.0
FOURTH_LINE = 3.0  # to a corner that lacks nothing
SAME_LENGTH = -1.0  # as a drawn line of its direction
UNMET = 0.8  # what meeting a need usually adds

Way = tuple[complex, float, float]  # a unit direction, its standard error, and its cost


@dataclass(frozen=True)
class Need:
    """A line that must leave a vertex."""

    vertex: int
    point: complex
    error: float
    ways: tuple[Way, ...]
    stems: tuple[int, ...] = ()  # on the part of the line that was drawn
    least: float = SHORTEST  # it is at least this long


@dataclass(frozen=True)
class Partial:
    needs: tuple[Need, ...]
    completion: Completion


class Caster:
    def __init__(self, outline: VisibleLines) -> None:
        self.outline, self.error = outline, outline.error
        edges = outline.sketch.drawing.edges
        bundles = find_bundles(outline.sketch, edges)
        costs = np.log((bundles.support.max() + 1) / (bundles.support + 1))
        errors = np.hypot(bundles.errors * self.error / outline.sketch.noise, 0.008)
        headings = np.exp(1j * bundles.headings)
        self.ways: list[Way] = [
            (sign * heading, error, cost)
            for heading, error, cost in zip(headings.tolist(), errors.tolist(), costs.tolist(), strict=True)
            for sign in (1, -1)
        ]
        self.vectors = sorted((outline.points[b] - outline.points[a] for a, b in edges.tolist()), key=abs)
        self._ways_beside = cache(self._find_ways_beside)

    def completions(self, checkpoint: Checkpoint) -> list[Completion]:
        needs = tuple(self._first_needs())
        beam, done = [Partial(needs, Completion(0.0, (), (), ()))] if 0 < len(needs) <= MOST_NEEDS else [], []
        while beam:
            checkpoint()
            children: list[Partial] = []
            for partial in beam:
                bar = _promise(children[-1]) if len(children) == MOST_CHILDREN else np.inf
                children = sorted([*children, *self._moves(partial, bar)], key=_promise)[:MOST_CHILDREN]
            children = [child for child, hidden in zip(children, self._out_of_sight(children), strict=True) if hidden]
            done += [child.completion for child in children if not child.needs]
            beam = [child for child in children if child.needs][:BEAM]
        return sorted(done, key=lambda completion: completion.cost)

    def _first_needs(self) -> Iterator[Need]:
        outline, points = self.outline, self.outline.points
        for stem, corner in outline.stems.items():
            line = points[stem] - points[corner]
            way, slack = line / abs(line), min(1.4 * self.error / abs(line), 0.06)
            like = [known for known in self.ways if abs(known[0] - way) < 3 * slack + 0.01]
            way, slack, _ = min(like, key=lambda known: known[1] + abs(known[0] - way), default=(way, slack, 0))
            if corner not in outline.stems:
                yield Need(
                    corner, points[corner], self.error, ((way, slack, 0.0),), (stem,), abs(line) - 3 * self.error
                )
        for corner, degree in outline.graph.degree:
            if degree == 2:
                taken = (points[other] - points[corner] for other in outline.graph[corner])
                yield Need(corner, points[corner], self.error, self._ways_beside(*taken))

    def _find_ways_beside(self, *taken: complex) -> tuple[Way, ...]:
        """Those left for a corner's third line."""
        return tuple(way for way in self.ways if all(abs((line / way[0]).imag) > 0.1 * abs(line) for line in taken))

    def _moves(self, partial: Partial, bar: float) -> Iterator[Partial]:
        """The ways of meeting the first need. Those that promise no better than `bar` may be left out."""
        (need, *others), so_far = partial.needs, partial.completion
        linked = {
            *self.outline.graph.adj.get(need.vertex, ()),
            *(sum(edge) - need.vertex for edge in so_far.edges if need.vertex in edge),
        }
        rarest = bar - (_promise(partial) - UNMET + NEW_CORNER + SAME_LENGTH)
        for index, other in enumerate(others):
            rest = (*others[:index], *others[index + 1 :])
            if other.vertex == need.vertex:
                continue
            if other.vertex not in linked:
                cost = max(
                    self._reaching(need, other.point, other.error), self._reaching(other, need.point, need.error)
                )
                if cost < np.inf:
                    yield Partial(rest, _with(so_far, cost, [(need.vertex, other.vertex, need.stems + other.stems)]))
            if len(so_far.corners) < MOST_CORNERS:
                yield from self._meetings(need, other, rest, so_far, rarest)
        if len(others) < 2:
            for vertex, point in enumerate(self.outline.points):
                if vertex not in linked and vertex != need.vertex and self.outline.graph.degree[vertex] > 2:
                    cost = FOURTH_LINE + max(self._reaching(need, point, self.error), 0)
                    if cost < np.inf:
                        yield Partial(tuple(others), _with(so_far, cost, [(need.vertex, vertex, need.stems)]))

    def _reaching(self, need: Need, point: complex, error: float) -> float:
        """The cost of the need's line ending in a given point."""
        line = point - need.point
        cost = np.inf if need.stems else FREE_JOIN
        for way, slack, rarity in need.ways:
            local = line / way
            if local.real > need.least:
                miss = local.imag**2 / (need.error**2 + error**2 + (slack * local.real) ** 2)
                if miss < 12:
                    cost = min(cost, PARALLEL_JOIN + miss / 4 + rarity / 2)
        return cost if abs(line) > SHORTEST / 2 else np.inf

    def _meetings(
        self, need: Need, other: Need, rest: tuple[Need, ...], so_far: Completion, rarest: float
    ) -> Iterator[Partial]:
        """In a new corner, along two ways that together cost no more than `rarest`."""
        gap, vertex = other.point - need.point, len(self.outline.points) + len(so_far.corners)
        for way, slack, rarity in need.ways:
            for its_way, its_slack, its_rarity in other.ways:
                if rarity + its_rarity > rarest or abs(sine := (its_way / way).imag) < 0.15:
                    continue
                run, its_run = -(gap / its_way).imag / sine, -(gap / way).imag / sine
                if not (need.least < run < 1 and other.least < its_run < 1):
                    continue
                point = need.point + run * way
                variance = need.error**2 + other.error**2 + (slack * run) ** 2 + (its_slack * its_run) ** 2
                error = (variance / abs(sine)) ** 0.5
                copies = self._is_drawn(run * way, error) + self._is_drawn(its_run * its_way, error)
                lines = [(need.vertex, vertex, need.stems), (other.vertex, vertex, other.stems)]
                grown = _with(so_far, NEW_CORNER + rarity + its_rarity + SAME_LENGTH * copies / 2, lines, point)
                yield Partial((Need(vertex, point, error, self._ways_beside(way, its_way)), *rest), grown)

    def _is_drawn(self, line: complex, error: float) -> bool:
        reach = 2.5 * error
        first, last = (bisect(self.vectors, abs(line) + margin, key=abs) for margin in (-reach, reach))
        return any(abs(drawn - line) < reach or abs(drawn + line) < reach for drawn in self.vectors[first:last])

    def _out_of_sight(self, partials: list[Partial]) -> list[bool]:
        """Whether the latest lines stay within the silhouette."""
        if not partials:
            return []
        ends = []
        for partial in partials:
            points = [*self.outline.points, *partial.completion.corners]
            ends.append([[points[a], points[b]] for a, b in (partial.completion.edges * 2)[-2:]])
        samples = np.array(ends) @ np.array([[0.8, 0.5, 0.2, 0], [0.2, 0.5, 0.8, 1]])
        return shapely.contains_xy(self.outline.silhouette, samples.real, samples.imag).all(axis=(1, 2)).tolist()


def _with(
    completion: Completion, cost: float, lines: list[tuple[int, int, tuple[int, ...]]], *corners: complex
) -> Completion:
    first = len(completion.edges)
    absorbed = [(stem, first + k) for k, (*_, stems) in enumerate(lines) for stem in stems]
    edges = (*completion.edges, *((a, b) for a, b, _ in lines))
    return Completion(completion.cost + cost, completion.corners + corners, edges, (*completion.absorbed, *absorbed))


def _promise(partial: Partial) -> float:
    """Its cost so far, and a guess at what meeting its other needs will add."""
    return partial.completion.cost + UNMET * len(partial.needs)
