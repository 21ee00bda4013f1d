"""The borders between a roof's faces as a plane graph, simplified while that costs less than a corner does."""

from __future__ import annotations

import heapq
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from sketchapp.geometry.arrays import Floats, Ints, norms
from sketchapp.geometry.segments import cross, crossings
from sketchapp.kernels import kernel, kernel_part
from sketchapp.roofs.predictors.scan.cells import Cells
from sketchapp.roofs.predictors.scan.evidence import Evidence, border_price, explained_in

Sides = tuple[int, int]  # the labels to the left and right of an edge

_ASKEW, _SQUARED = 0.8, 0.2  # corners: the price of turning a step off the building's directions, and gain if onto
_MOVED = 0.3  # the price of the area that a step sweeps, since it was placed more finely than pixels show
_MOST_SWEPT = 10  # corners' worth of area; a collapse that sweeps more is not tried


@dataclass(eq=False)
class BorderNetwork:
    places: Floats  # (n, 2)
    beside: dict[int, dict[int, Sides]]  # from one node to another

    @staticmethod
    def of(cells: Cells, labels: Ints) -> BorderNetwork:
        """Returns the edges between cells of different labels, with those that are in line joined."""
        network, pairs = BorderNetwork(cells.nodes.copy(), {}), labels[cells.beside]
        parts = pairs[:, 0] != pairs[:, 1]
        for edge, pair in zip(cells.edges[parts].tolist(), pairs[parts].tolist(), strict=True):
            network.join(*edge, *pair)
        for node in list(network.beside):
            if len(others := list(network.beside.get(node, ()))) == 2:
                before, after = network.places[others] - network.places[node]
                if abs(cross(before, after)) < 1e-3 * norms(after - before):
                    network.merge(others[0], node)
        return network

    @property
    def edges(self) -> list[tuple[int, int]]:
        return [(a, b) for a, others in self.beside.items() for b in others if a < b]

    def join(self, a: int, b: int, left: int, right: int) -> None:
        """Adds an edge. If there is one already, the sliver between the two goes."""
        if b in self.beside.get(a, ()):
            left, right = _overlaid(self.part(a, b), (left, right))
        if left != right:
            self.beside.setdefault(a, {})[b], self.beside.setdefault(b, {})[a] = (left, right), (right, left)

    def part(self, a: int, b: int) -> Sides:
        """Removes an edge and returns its labels."""
        pair, _ = self.beside[a].pop(b), self.beside[b].pop(a)
        for node in a, b:
            if not self.beside[node]:
                del self.beside[node]
        return pair

    def merge(self, a: int, b: int) -> None:
        """Contracts an edge into its node `a`."""
        self.part(a, b)
        for other in list(self.beside.get(b, ())):
            self.join(a, other, *self.part(b, other))


def _overlaid(first: Sides, second: Sides) -> Sides:
    """Returns the labels that are left beside two edges once the sliver between them has gone."""
    return (first[0], second[1]) if first[1] == second[0] else (second[0], first[1])


def simplify(network: BorderNetwork, evidence: Evidence, bearings: Floats) -> None:
    """Collapses edges greedily while that pays, the best first, as in Garland and Heckbert's mesh simplification."""
    waiting: list[tuple[float, int, int]] = []
    best: dict[tuple[int, int], tuple[float, Floats]] = {}

    def appraise(edges: Iterable[tuple[int, int]]) -> None:
        for a, b in {(min(edge), max(edge)) for edge in edges}:
            best[a, b] = _collapse(network, a, b, evidence, bearings)
            if best[a, b][0] < 0:
                heapq.heappush(waiting, (best[a, b][0], a, b))

    appraise(network.edges)
    while waiting:
        cost, a, b = heapq.heappop(waiting)
        if b not in network.beside.get(a, ()) or best[a, b][0] != cost:
            continue
        place, others = best[a, b][1], list({*network.beside[a], *network.beside[b]} - {a, b})
        if norms(network.places[a] - network.places[b]) < evidence.spacing or not _tangles(network, a, b, place):
            network.merge(a, b)
            network.places[a] = place
            appraise((node, other) for node in others for other in network.beside.get(node, ()))


def _tangles(network: BorderNetwork, a: int, b: int, place: Floats) -> bool:
    """Returns whether any edges would cross if one shrank to a place."""
    ends = network.places[list({*network.beside[a], *network.beside[b]} - {a, b})]
    moved = place + (ends - place)[:, None] * np.array([[0.001], [0.999]])  # clear of the nodes that they share
    rest = np.array([edge for edge in network.edges if a not in edge and b not in edge], int).reshape(-1, 2)
    return bool(len(crossings(moved, network.places[rest])))


def _collapse(network: BorderNetwork, a: int, b: int, evidence: Evidence, bearings: Floats) -> tuple[float, Floats]:
    """Returns the least that collapsing an edge costs, and the place that it then shrinks to."""
    around = [(end, other, *pair) for end in (a, b) for other, pair in network.beside[end].items()]
    old = np.array([(a, b, *network.beside[a][b]), *(edge for edge in around if edge[1] not in (a, b))])
    pairs: dict[int, Sides] = {}
    for _, other, left, right in old[1:].tolist():
        pairs[other] = _overlaid(pairs[other], (left, right)) if other in pairs else (left, right)
    new = np.array([(other, *pair) for other, pair in pairs.items() if pair[0] != pair[1]], int).reshape(-1, 3)
    edges, ends = network.places[old[:, :2]], network.places[new[:, 0]]
    return _cheapest(edges, old[:, 2:].copy(), ends, new[:, 1:].copy(), evidence, bearings)


@kernel
def _cheapest(
    old: Floats, old_labels: Ints, ends: Floats, labels: Ints, evidence: Evidence, bearings: Floats
) -> tuple[float, Floats]:
    """Returns the cost and place for collapsing the first of (k, 2, 2) `old` edges. The rest will run to `ends`.

    By Green's theorem, only the triangles between that place and the old edges change their labels.
    """
    corner, steps = evidence.corner, np.empty(len(old))
    before, skew = 2 * corner, 0.0
    for k in range(len(old)):
        price, steps[k] = border_price(old[k, 0], old[k, 1], old_labels[k, 0], old_labels[k, 1], evidence)
        before, skew = before + price, skew + steps[k] * _skew(old[k, 0], old[k, 1], bearings, evidence.spacing)
    places = _places_for(old)
    least, best = np.inf, 0
    for option in range(len(places)):
        place, swept, moved = places[option], 0.0, 0.0
        for k in range(len(old)):
            area = abs(_area(place, old[k, 0], old[k, 1]))
            swept, moved = swept + area, moved + area * steps[k]
        if swept > _MOST_SWEPT * corner:
            continue
        after, turned = corner * (len(ends) > 0), -skew
        for k in range(len(ends)):
            price, step = border_price(place, ends[k], labels[k, 0], labels[k, 1], evidence)
            after, turned = after + price, turned + step * _skew(place, ends[k], bearings, evidence.spacing)
        after += corner * max(_ASKEW * turned, _SQUARED * turned)
        # If only two edges are left, the corner between them may go too.
        cut = abs(_area(place, ends[0], ends[1])) if len(ends) == 2 else np.inf
        if cut < _MOST_SWEPT * corner:
            price, step = border_price(ends[0], ends[1], labels[1, 0], labels[1, 1], evidence)
            turned = step * _skew(ends[0], ends[1], bearings, evidence.spacing) - skew
            price += explained_in(ends[0], place, ends[1], labels[1, 0], labels[1, 1], evidence) + _MOVED * cut * step
            after = min(after, price + corner * max(_ASKEW * turned, _SQUARED * turned))
        cost = after - before + _MOVED * moved
        for k in range(len(old)):
            cost += explained_in(place, old[k, 0], old[k, 1], old_labels[k, 0], old_labels[k, 1], evidence)
        if cost < least:
            least, best = cost, option
    return least, places[best]


@kernel
def _places_for(edges: Floats) -> Floats:
    """Returns the middle and ends of the first of (k, 2, 2) edges, and where each two of the others' lines cross."""
    places, count = np.empty((3 + len(edges) ** 2 // 2, 2)), 3
    for axis in range(2):
        start, end = edges[0, 0, axis], edges[0, 1, axis]
        places[0, axis], places[1, axis], places[2, axis] = (start + end) / 2, start, end
    for i in range(1, len(edges)):
        for j in range(1, i):
            near, far = _area(edges[j, 0], edges[j, 1], edges[i, 0]), _area(edges[j, 0], edges[j, 1], edges[i, 1])
            if abs(near - far) > 1e-6:
                for axis in range(2):
                    places[count, axis] = (far * edges[i, 0, axis] - near * edges[i, 1, axis]) / (far - near)
                count += 1
    return places[:count]


@kernel_part
def _area(a: Floats, b: Floats, c: Floats) -> float:
    return ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2


@kernel_part
def _skew(start: Floats, end: Floats, bearings: Floats, spacing: float) -> float:
    """Returns how far an edge runs off the nearest of the building's directions, in spacings and at most 1."""
    x, y = end[0] - start[0], end[1] - start[1]
    off = spacing if len(bearings) else 0.0
    for bearing in bearings:
        cosine, sine = np.cos(bearing), np.sin(bearing)
        off = min(off, abs(x * cosine + y * sine), abs(y * cosine - x * sine))
    return off / spacing
