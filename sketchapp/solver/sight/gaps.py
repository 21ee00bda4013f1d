"""Why each loose end stops where it does. It goes behind a line, or the line that came next was too short to draw.

Each such link has its log odds, and earns more for each loose end that it is the first to explain.
"""

from __future__ import annotations

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from sketchapp.faces.noise import USUAL, line_vectors, turn
from sketchapp.geometry.arrays import Floats, Ints, norms, unit
from sketchapp.geometry.segments import cross, crossings, feet
from sketchapp.solver.model.normalised_drawing import NormalisedDrawing
from sketchapp.solver.sight import priors

# Lengths are shares of the diagonal.
GAP = 0.027  # a line this short may have been left out
WIDE_GAP = 0.06  # so may several in a row, between two loose ends
FALLING_SHORT = 0.006  # how far a careless line stops from the one that it should meet
LEAST_ERROR, LEAST_STUB = 3e-4, 1.5e-3
DOUBLING_BACK = 0.98  # a cosine
PARALLEL = 0.15  # radians
MOST_HEADINGS = 4
CLOSE = 3.5  # nats
NONE = -1


@dataclass(frozen=True, eq=False)
class Link:
    """A *contact* puts a vertex on a `bar`. A *bridge* is a short line to an `other` vertex. A *stub* is a short line
    to a new `place`, where it goes behind a `bar`."""

    odds: float
    vertex: int
    other: int = NONE
    bar: int = NONE
    place: Floats | None = None

    @property
    def ends(self) -> list[int]:
        return [self.vertex] if self.other == NONE else [self.vertex, self.other]

    @property
    def is_contact(self) -> bool:
        return self.other == NONE and self.place is None


@dataclass(frozen=True, eq=False)
class Gaps:
    """The gaps among a sketch's solid lines."""

    sketch: NormalisedDrawing
    reach: float = 1.0  # how many times the usual gap a loose end may span
    drift: float = 1.0  # the same for other corners

    def links(self, *first: Link) -> list[Link]:
        """A greedy choice of links, after those given. None crosses a line, or gives a corner more lines than it can
        have."""
        page, degrees, chosen, added = self.sketch.page, self._degrees.tolist(), list[Link](), np.empty((0, 2, 2))
        queue = [(-np.inf, rank, link) for rank, link in enumerate(first)]
        queue += [(-gain, rank, link) for rank, (link, gain) in enumerate(self._gains.items(), len(first)) if gain > 0]
        while queue:
            expected, rank, link = heapq.heappop(queue)
            own = [degrees[end] for end in link.ends]
            if link in chosen or np.inf in own or (min(own) > 1 and (link.bar != NONE or max(own) > 2)):
                continue
            if -np.inf < expected < -(gain := link.odds + priors.LOOSE_END * own.count(1)):
                if gain > 0:
                    heapq.heappush(queue, (-gain, rank, link))
                continue
            if not link.is_contact:
                short = np.array([page[link.vertex], page[link.other] if link.place is None else link.place])
                if not self._is_clear(short, link.bar, added):
                    continue
                added = np.vstack([added, [short]])
            for end in link.ends:
                degrees[end] += np.inf if link.is_contact else 1
            chosen.append(link)
        return chosen

    def odds(self, links: list[Link]) -> float:
        """The log odds of all these links together."""
        explained = {end for link in links for end in link.ends if self._degrees[end] == 1}
        return sum(link.odds for link in links) + priors.LOOSE_END * len(explained)

    def rivals(self, links: list[Link]) -> list[Link]:
        """The other links that are nearly as likely as what they would replace, closest first."""
        held = np.zeros(len(self._degrees))
        for link in links:
            held[link.ends] = np.maximum(held[link.ends], self._gains[link] / len(link.ends))
        touching = {link.vertex for link in links if link.is_contact}
        losses = {
            link: held[link.ends].sum() - gain
            for link, gain in self._gains.items()
            if link not in links and not (link.is_contact and link.vertex in touching)
        }
        return sorted((link for link in losses if losses[link] < CLOSE), key=losses.__getitem__)

    def omissions(self, links: list[Link]) -> Iterator[Link]:
        """Longer lines that may have been forgotten, between corners that still lack one. The likeliest is first."""
        page, degrees = self.sketch.page, self._degrees.copy()
        for link in links:
            degrees[link.ends] += 3 if link.is_contact else 1
        pairs = np.array(list(combinations(np.flatnonzero((degrees > 0) & (degrees < 3)), 2)), np.int64).reshape(-1, 2)
        pairs = pairs[norms(line_vectors(page, pairs)) > GAP]
        odds = self._by_heading(pairs) + priors.LOOSE_END * np.count_nonzero(degrees[pairs] == 1, axis=1)
        for k in np.argsort(-odds, kind="stable")[: np.count_nonzero(odds > 0)]:
            if self._is_clear(page[pairs[k]], NONE, np.empty((0, 2, 2))):
                yield Link(float(odds[k]), *pairs[k].tolist())

    @cached_property
    def _gains(self) -> dict[Link, float]:
        """What each link that is worth a thought would earn if it came first, greatest first."""
        links = *self._contacts(), *self._bridges(), *self._stubs()
        gains = [link.odds + priors.LOOSE_END * np.count_nonzero(self._degrees[link.ends] == 1) for link in links]
        return {links[k]: gains[k] for k in np.argsort(np.negative(gains), kind="stable") if gains[k] > -CLOSE}

    def _is_clear(self, short: Floats, bar: int, added: Floats) -> bool:
        """Whether a short line crosses no other, and lies along none that it meets."""
        others = np.vstack([np.delete(self.sketch.page[self._lines], [bar] * (bar != NONE), axis=0), added])
        line, own, end = np.nonzero((others[:, :, None] == short).all(axis=3))
        along = np.vecdot(unit(others[line, 1 - own] - others[line, own]), unit(short[1 - end] - short[end]))
        return not (along > DOUBLING_BACK).any() and not len(crossings(np.delete(others, line, axis=0), short[None]))

    def _contacts(self) -> Iterator[Link]:
        """Links that put a loose end on a line, which it misses only by their errors or because the hand stopped
        short."""
        end, bar = np.nonzero(self._feet[0] < GAP + USUAL)
        (own, vertices, starts), (gaps, shares) = self._loose[:, end], (each[end, bar] for each in self._feet)
        first, last = self._errors[self._lines[bar].T]
        errors = np.sqrt(self._errors[vertices] ** 2 + (first * (1 - shares)) ** 2 + (last * shares) ** 2)
        sines = np.abs(cross(self._ways[own], self._ways[bar]))
        spans = errors + FALLING_SHORT * sines * self._fineness
        density = np.exp(-((gaps / errors) ** 2) / 2) / errors + priors.CARELESS_END * np.exp(-gaps / spans) / spans
        odds = priors.CONTACT + priors.CLOSENESS * np.log(density * GAP + 1e-30)
        # A line is rarely hidden by one that it runs along or starts from.
        odds += priors.CROSSWISE * np.log(sines + 0.05)
        odds -= priors.OWN_NEIGHBOUR * (self._lines[bar] == starts[:, None]).any(axis=1)
        for own_odds, vertex, line in zip(odds.tolist(), vertices.tolist(), bar.tolist(), strict=True):
            yield Link(own_odds, vertex, bar=line)

    def _bridges(self) -> Iterator[Link]:
        """Short lines between two corners that lack one."""
        page, degrees, lines = self.sketch.page, self._degrees, self._lines
        gaps = norms(page[:, None] - page)
        gaps[lines[:, 0], lines[:, 1]] = gaps[lines[:, 1], lines[:, 0]] = np.inf
        fewer, more = np.minimum(degrees[:, None], degrees), np.maximum(degrees[:, None], degrees)
        spans = gaps / (GAP * np.where(fewer == 1, self.reach, self.drift) * self._fineness)
        wanted = (fewer > 0) & ((fewer == 1) | (more == 2)) & (spans < np.where(more == 1, WIDE_GAP / GAP, 1.2))
        pairs = np.argwhere(np.triu(wanted & (gaps > LEAST_STUB), 1))
        spans = spans[*pairs.T]
        odds = priors.BRIDGE + self._by_heading(pairs) - priors.FULL_CORNER * (more[*pairs.T] > 2)
        odds -= priors.LONGER * np.log(spans) + np.minimum(_excess(spans), priors.SEVERAL_SHORT)
        for own_odds, (a, b) in zip(odds.tolist(), pairs.tolist(), strict=True):
            yield Link(own_odds, a, b)

    def _by_heading(self, pairs: Ints) -> Floats:
        """Log odds of a line between each pair. It runs as drawn lines do, but seldom as one that it meets."""
        if not len(pairs):
            return np.empty(0)
        run, rise = line_vectors(self.sketch.page, pairs).T
        spreads = np.hypot((np.hypot(*self._errors[pairs].T) / np.hypot(run, rise))[:, None], self._slacks)
        likeness = np.exp(-((turn(np.arctan2(rise, run)[:, None], self._headings) / spreads) ** 2) / 2)
        meets = (pairs[:, :, None, None] == self._lines).any(axis=(1, 3))
        in_line = (likeness * meets * np.minimum(PARALLEL / spreads, 1)).max(axis=1)
        return _commonness(likeness, spreads) - priors.IN_LINE * in_line

    def _stubs(self) -> Iterator[Link]:
        """Short lines that leave a corner the way that many others run, and go behind a line."""
        end, bar = np.nonzero((self._feet[0] < GAP * self._fineness) & (self._feet[0] > LEAST_STUB))
        if not len(end):
            return
        page, (own, vertices, _), (headings, commonness) = self.sketch.page, self._loose[:, end], self._usual_headings()
        ways, runs = np.column_stack([np.cos(headings), np.sin(headings)]), line_vectors(page, self._lines[bar])
        offsets, sines = page[self._lines[bar, 0]] - page[vertices], cross(ways, runs[:, None]) + 1e-300
        lengths, shares = cross(offsets, runs)[:, None] / sines, cross(offsets[:, None], ways) / sines
        fresh = np.abs(cross(ways, self._ways[own, None])) > PARALLEL
        for k, way in np.argwhere((np.abs(lengths) < GAP * self._fineness) & (shares > 0) & (shares < 1) & fresh):
            odds = priors.STUB + commonness[way] - _excess(np.abs(lengths[k, way]) / GAP)
            yield Link(odds, int(vertices[k]), bar=int(bar[k]), place=page[vertices[k]] + lengths[k, way] * ways[way])

    def _usual_headings(self) -> tuple[Floats, Floats]:
        """The few headings that most lines follow, and the commonness of each."""
        turns, spreads = turn(self._headings[:, None], self._headings), np.hypot(PARALLEL / 2, self._slacks)
        commonness = _commonness(np.exp(-((turns / spreads) ** 2) / 2), spreads)
        merits, found = commonness - self._slacks, list[int]()
        while len(found) < MOST_HEADINGS and np.isfinite(merits.max()):
            found.append(int(merits.argmax()))
            merits[np.abs(turns[found[-1]]) < PARALLEL + self._slacks] = -np.inf
        return self._headings[found], commonness[found]

    @cached_property
    def _lines(self) -> Ints:
        return self.sketch.drawing.edges[~self.sketch.drawing.hidden]

    @cached_property
    def _degrees(self) -> Ints:
        return np.bincount(self._lines.ravel(), minlength=len(self.sketch.page))

    @cached_property
    def _loose(self) -> Ints:
        """(3, k), for each loose end: its line, its vertex, and the vertex at the line's other end."""
        own, end = np.nonzero(self._degrees[self._lines] == 1)
        return np.array([own, self._lines[own, end], self._lines[own, 1 - end]])

    @cached_property
    def _feet(self) -> tuple[Floats, Floats]:
        """The distance from each loose end to each line but its own, and how far along that line is nearest."""
        own, vertices, _ = self._loose
        gaps, shares = feet(self.sketch.page[vertices], self.sketch.page[self._lines])
        gaps[np.arange(len(own)), own] = np.inf
        return gaps, shares

    @cached_property
    def _errors(self) -> Floats:
        """Each vertex's standard error. Even a rough hand takes care where a line meets another."""
        return np.hypot(self.sketch.errors(min(self.sketch.noise, USUAL)), LEAST_ERROR)

    @cached_property
    def _ways(self) -> Floats:
        return unit(line_vectors(self.sketch.page, self._lines))

    @cached_property
    def _headings(self) -> Floats:
        return np.arctan2(self._ways[:, 1], self._ways[:, 0])

    @cached_property
    def _slacks(self) -> Floats:
        return np.hypot(self.sketch.slack(self._lines, self.sketch.noise), 0.02)

    @cached_property
    def _fineness(self) -> float:
        """A scale for gaps, at most 1. Whoever draws many very short lines has not left out any as long."""
        return min(1.0, float(np.percentile(self.sketch.drawn_lengths(self._lines), 25)) / (1.1 * GAP))


def _excess(spans: Floats) -> Floats:
    """The price of a line that is nearly `GAP` long, or longer, given as a share of that."""
    return priors.TOO_LONG * np.log(np.maximum(spans / 0.75, 1))


def _commonness(likeness: Floats, spreads: Floats) -> Floats:
    """The log of how much likelier than chance each heading is, given its likeness to each drawn line's."""
    return np.log(0.2 + np.sqrt(np.pi / 2) * (likeness / spreads).mean(axis=1))
