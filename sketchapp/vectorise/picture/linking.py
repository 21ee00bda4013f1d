"""Linking fragments of ink into whole lines and ellipses, through crossings and over the gaps between dashes.

Each likely pair grows as far as it can, and the chains that shorten the description most have first claim.
"""

import heapq
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from sketchapp.geometry.arcs import Arc
from sketchapp.geometry.arrays import Flags, Floats, Ints, diagonal, norms, unit
from sketchapp.vectorise.conics import CIRCLE, LINE, PRICES, cheapest_piece
from sketchapp.vectorise.cutting import Piece
from sketchapp.vectorise.ellipses import angles_on, arc_through
from sketchapp.vectorise.picture.fragments import Fragment, Fragments
from sketchapp.vectorise.picture.mask import InkMask
from sketchapp.vectorise.stroke import fitted, weighted_median

NEIGHBOURS = 24  # of a fragment's end, which are tried as its continuation
FURTHEST = 40  # pens between two fragments of one curve
LONGEST_GAP = 0.05  # of the drawing's size
INKED = 0.45  # of a line's own darkness
VENTURE = 2.0  # nats that a chain may lose by one link, since the next may win them back
TURN_PRICE = 1.5  # nats for each radian that a link turns through
STRAIGHT = 0.4  # pens: a long line may seem to bow this much, where it runs beside others
MOST_POINTS = 40  # of a fragment, that are fitted


class Dashing(NamedTuple):
    """The longest dash and the longest gap. With no dashes, a gap is a flaw in a line."""

    dash: float
    gap: float


class Chain(NamedTuple):
    piece: Piece
    fragments: list[Fragment]


def dashing_of(found: Fragments, ink: InkMask) -> Dashing:
    """Returns the dashing, measured from the bare paper ahead of each mark that stands alone and is short."""
    labels, _, _, sizes = ink.marks
    own = [(each, sizes[labels[*np.rint(each.points[0]).astype(int)[::-1]]]) for each in found.all]
    size = diagonal(np.concatenate([each.points for each in found.all]))
    lone = [(each.points, span) for each, span in own if 0 < span < 2 * LONGEST_GAP * size]
    lone = [(points, span) for points, span in lone if span < diagonal(points) + 3.5 * ink.pen]
    if len(lone) < 3:
        return Dashing(0.0, ink.pen)
    centres = np.array([points.mean(axis=0) for points, _ in lone])
    ways = unit(np.array([points[-1] - points[0] for points, _ in lone]))
    ways = np.where(norms(ways)[:, None] > 0, ways, unit(centres[KDTree(centres).query(centres, 2)[1][:, 1]] - centres))
    steps = np.multiply.outer([-1, 1], np.arange(2 * LONGEST_GAP * size))
    inked = ink.covers(centres[:, None, None] + steps[..., None] * ways[:, None, None])
    leaves = inked.argmin(axis=2)
    gaps = (inked & (np.abs(steps) > leaves[..., None])).argmax(axis=2) - leaves
    dashes = leaves.sum(axis=1)  # the longer count for more, since dotted lines may be drawn as well
    if (spaced := (gaps > 0) & (gaps < LONGEST_GAP * size)).sum() < 3:
        return Dashing(0.0, ink.pen)
    dash = np.quantile(dashes, 0.75, weights=dashes + 1, method="inverted_cdf")
    gap = weighted_median(gaps[spaced], np.repeat(dashes + 1.0, 2)[spaced.ravel()] ** 2)
    return Dashing(1.25 * float(dash) + 1, 1.4 * gap + 0.6 * ink.pen)


def chains_of(found: Fragments, ink: InkMask, dashing: Dashing) -> list[Chain]:
    """Every fragment is in one. The best supported come first."""
    return _Linker(found, ink, dashing).chains()


def runs_of(flags: Flags) -> Ints:
    """(n, 2): where each run of true flags starts and stops."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)


class _Linker:
    """A chain is a list of entries. Fragment k is entered at its first point as 2k, and at its last as 2k + 1."""

    def __init__(self, found: Fragments, ink: InkMask, dashing: Dashing) -> None:
        self._fragments, self._noise, self._ink, self._dashing = found.all, found.noise, ink, dashing
        thinned = [
            each.points[np.unique(np.linspace(0, len(each.points) - 1, MOST_POINTS).astype(int))] for each in found.all
        ]
        self._points = [points[::way] for points in thinned for way in (1, -1)]
        self._alone = [cheapest_piece(points, self._noise)[1] for points in thinned]
        self._free = [True] * len(thinned)
        self._next = self._continuations()
        self._bridges: dict[tuple[int, int], bool] = {}

    def chains(self) -> list[Chain]:
        heap, chains_with = list[tuple[float, list[int]]](), [set[int]() for _ in self._free]
        for seed in sorted(range(len(self._free)), key=lambda k: -len(self._points[2 * k])):
            for entry in (2 * seed, 2 * seed + 1):
                for _, other in self._extensions([entry], self._alone[seed])[:2]:
                    if chains_with[seed].isdisjoint(chains_with[other // 2]) and self._is_bridged([entry, other]):
                        chain = self._grown([entry, other])
                        for member in chain:
                            chains_with[member // 2].add(len(heap))
                        heap.append((-self._saving(chain), chain))
        heapq.heapify(heap)
        chains = []
        while heap and heap[0][0] < 0:
            _, chain = heapq.heappop(heap)
            if all(self._free[entry // 2] for entry in chain):
                chains.append(chain)
                for entry in chain:
                    self._free[entry // 2] = False
                continue
            taken = [k for k, entry in enumerate(chain) if not self._free[entry // 2]]
            for first, last in zip([-1, *taken], [*taken, len(chain)], strict=True):
                if last - first > 1 and len(rest := self._grown(chain[first + 1 : last])) > 1:
                    heapq.heappush(heap, (-self._saving(rest), rest))
        chains += [[2 * k] for k, free in enumerate(self._free) if free and len(self._points[2 * k]) > 1]
        chains.sort(key=lambda chain: -sum(len(self._fragments[entry // 2].points) for entry in chain))
        return [Chain(self._piece(chain), [self._fragments[entry // 2] for entry in chain]) for chain in chains]

    def _continuations(self) -> list[list[tuple[float, int]]]:
        """Returns, for each entry, those that may follow it, with the price of the turn.

        An arc leaves and arrives alike.
        """
        starts = np.array([points[0] for points in self._points])
        inwards = unit(np.array([points[min(3, len(points) - 1)] - points[0] for points in self._points]))
        leaving = np.arange(len(starts)) ^ 1
        distances, others = KDTree(starts).query(starts[leaving], list(range(1, min(NEIGHBOURS, len(starts)) + 1)))
        before, after = -inwards[leaving, None] @ (1, 1j), inwards[others] @ (1, 1j)
        chords = (starts[others] - starts[leaving, None]) @ (1, 1j)
        chords = np.where(distances > 1, chords, before + after)
        first, second = np.angle(chords * before.conj() + 0j), np.angle(after * chords.conj() + 0j)
        turns = np.abs(first + second)
        smooth = np.abs(first - second) < 0.35 + 0.6 * turns
        likely = (smooth | (before * after == 0)) & (np.maximum(np.abs(first), np.abs(second)) < 1.9)
        likely &= (distances < FURTHEST * self._ink.pen) & (others // 2 != leaving[:, None] // 2)
        likely &= turns * distances < 6 * (self._dashing.gap + self._dashing.dash) + 20 * self._ink.pen
        prices = TURN_PRICE * turns + 0.15 * distances / self._ink.pen
        return [
            list(zip(price[keep].tolist(), other[keep].tolist(), strict=True))
            for price, other, keep in zip(prices, others, likely, strict=True)
        ]

    def _joined(self, chain: list[int]) -> Floats:
        return np.concatenate([self._points[entry] for entry in chain])

    def _price(self, chain: list[int]) -> float:
        return cheapest_piece(self._joined(chain), self._noise)[1]

    def _saving(self, chain: list[int]) -> float:
        return sum(self._alone[entry // 2] for entry in chain) - self._price(chain)

    def _extensions(self, chain: list[int], price: float) -> list[tuple[float, int]]:
        """The entries that fit on at its end, the likeliest first."""
        points, members, fitting = self._joined(chain), {entry // 2 for entry in chain}, []
        for link, other in self._next[chain[-1]]:
            if self._free[other // 2] and other // 2 not in members:
                both = np.concatenate([points, self._points[other]])
                loss = cheapest_piece(both, self._noise)[1] - price - self._alone[other // 2]
                if loss < VENTURE * (len(chain) < 3) + 0.1 * len(self._points[other]):
                    fitting.append((link + max(loss, -PRICES[LINE]), other))
        return sorted(fitting)

    def _grown(self, chain: list[int]) -> list[int]:
        stuck = 0
        while stuck < 2:
            longer = ([*chain, other] for _, other in self._extensions(chain, self._price(chain)))
            if following := next(filter(self._is_bridged, longer), None):
                chain, stuck = following, 0
            else:
                chain, stuck = [entry ^ 1 for entry in chain[::-1]], stuck + 1
        return chain

    def _is_bridged(self, chain: list[int]) -> bool:
        """Whether the ink between its last two fragments has no gap that is longer than those between dashes."""
        if (link := (chain[-2], chain[-1])) not in self._bridges:
            start, end = self._points[link[0]][-1], self._points[link[1]][0]
            path = np.linspace(start, end, int(norms(end - start)) + 2)
            if len(path) > self._dashing.gap and (arc := self._arc(chain)):
                first, last = angles_on(arc, path[[0, -1]])
                path = arc.at(first + np.linspace(0, (last - first + 0.1) % (2 * np.pi) - 0.1, len(path)))
            level = INKED * min(self._fragments[entry // 2].darkness for entry in link)
            bare = np.diff(runs_of(self._ink.darkness_at(path) < level)).max(initial=0) * _length(path) / len(path)
            self._bridges[link] = self._bridges[link[1] ^ 1, link[0] ^ 1] = bool(bare <= self._dashing.gap)
        return self._bridges[link]

    def _piece(self, chain: list[int]) -> Piece:
        return self._arc(chain) or fitted(self._joined(chain))

    def _arc(self, chain: list[int]) -> Arc | None:
        """Returns the arc through a chain, or None if it is straight."""
        if (kind := cheapest_piece(points := self._joined(chain), self._noise)[0]) == LINE:
            return None
        line, pen = fitted(points), self._ink.pen
        if np.ptp(line.local(points)[:, 1]) < STRAIGHT * min(line.length / 30, pen):
            return None
        arc = arc_through(points, self._noise**2, circular=kind == CIRCLE)
        return arc if arc and _length(arc.path()) < 1.5 * _length(points) else None  # a needle may overrun its points


def _length(path: Floats) -> float:
    return float(norms(np.diff(path, axis=0)).sum())
