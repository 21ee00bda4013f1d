"""From the borders of ink's regions to the graphs that describe it most briefly, by local search.

A description's length is the graph's own price, plus its misfit to the ink. Lengths are shares of the ink's diagonal.
"""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import reduce
from itertools import compress, pairwise
from operator import attrgetter, itemgetter, methodcaller
from typing import NamedTuple

import cv2
import numpy as np

from sketchapp.geometry.arrays import norms
from sketchapp.geometry.segments import distances_to
from sketchapp.jobs.cancel import Checkpoint
from sketchapp.vectorise.fitting import laid_on, misses
from sketchapp.vectorise.graph import Change, InkGraph, links_of
from sketchapp.vectorise.misfit import REACH, InkPoints
from sketchapp.vectorise.plane_graph import PlaneGraph
from sketchapp.vectorise.regions import Regions
from sketchapp.vectorise.stroke import weighted_median
from sketchapp.vectorise.wire_graph import WireGraph, crossings_of

GAPS = (0.02, 0.05, 0.1, 0.2)  # the widest that are closed, in turn
BEND = 0.018  # a border that strays further from a line may have a corner
USUAL_LINE, USUAL_WOBBLE = 0.4, 0.0015  # of a simple solid, and of the steadiest hand
MOST_DETAIL = 4.0
MOST_BARE = 0.35  # of a line that is added between two corners
EXPANSIONS = 5  # of the best graphs, every change to which is tried at the end
MOST_LINES = 120
EFFORT = 14_000  # the lines of all the graphs that are tried, at most


class Trial(NamedTuple):
    total: float  # nats
    graph: InkGraph  # laid on the ink


NOTHING = Trial(math.inf, PlaneGraph({}, frozenset()))


class Simplifier:
    def __init__(self, ink: InkPoints, checkpoint: Checkpoint) -> None:
        self._ink, self._checkpoint = ink, checkpoint
        self._tried: dict[Hashable, Trial] = {}
        self._effort = 0
        regions = Regions(ink.points)
        starts = {graph.links: graph for graph in (self._cornered(regions.borders(gap)) for gap in GAPS)}
        self._starts = [graph for links, graph in starts.items() if 0 < len(links) <= MOST_LINES]
        self.detail = self._detail() if self._starts else 1.0

    def best(self, count: int) -> list[Trial]:
        """So many of the graphs that were met on the way down from each width of gap, best first."""
        for start in self._starts:
            tidied = self._descend(self.judged(start), methodcaller("tidyings"))
            self._descend(tidied, self._changes)
            if crossings_of(tidied.graph):
                self._see_through(tidied.graph)
        self._see_through(min(self._tried.values(), key=attrgetter("total"), default=NOTHING).graph)
        expanded: set[Hashable] = set()
        for _ in range(EXPANSIONS):
            waiting = (trial for trial in self._tried.values() if trial.graph.key not in expanded)
            graph = min(waiting, key=attrgetter("total"), default=NOTHING).graph
            expanded.add(graph.key)
            for change in self._changes(graph):
                self.judged(change(graph), optional=False)
        distinct = {trial.graph.key: trial for trial in self._tried.values()}
        return sorted(distinct.values(), key=attrgetter("total"))[:count]

    def _see_through(self, graph: InkGraph) -> None:
        """Try it as a wireframe, if lines cross in it, or if ink that it left out would cross them."""
        plain = WireGraph(graph.corners, graph.links)
        wires = self.judged(reduce(WireGraph.uncrossed, crossings_of(graph), plain))
        if (wires := self._descend(wires, self._additions)).graph.links != plain.links:
            self._descend(wires, self._changes)

    def _cornered(self, borders: list[list[int]]) -> PlaneGraph:
        """With more corners than were meant, by Douglas and Peucker's simplification. Corners are indices of points."""
        pairs: list[tuple[int, int]] = []
        for border in borders:
            path = self._ink.points[border].astype(np.float32)
            index = dict(zip(map(tuple, path.tolist()), border, strict=True))
            pairs += pairwise(index[x, y] for x, y in cv2.approxPolyDP(path, BEND, closed=False)[:, 0].tolist())
        corners = {point: complex(*self._ink.points[point]) for pair in pairs for point in pair}
        return PlaneGraph(corners, links_of(pairs)).figure()

    def _detail(self) -> float:
        """Short lines from a steady hand are small features. From a rough one, they are slips and markings."""
        _, corners, edges = max(self._starts[:2], key=lambda graph: len(graph.links)).arrays
        lengths = norms(corners[edges[:, 0]] - corners[edges[:, 1]])
        wobble = self._ink.wobble(laid_on(corners, edges, self._ink.points, REACH), edges)
        detail = min(USUAL_LINE / weighted_median(lengths, lengths), USUAL_WOBBLE / (wobble + 1e-9))
        return min(max(detail, 1.0), MOST_DETAIL)

    def _changes(self, graph: InkGraph) -> Iterator[Change]:
        """Those that simplify, and those that take up ink: a line along it, or a corner where it leaves a line."""
        if not graph.links:
            return
        yield from graph.tidyings()
        yield from graph.removals()
        yield from self._additions(graph)
        (_, corners, edges), points = graph.arrays, self._ink.points
        distances, owners, shares, _ = misses(corners, edges, points, REACH)
        alongside = np.flatnonzero((distances < 2 * REACH) & (shares > 0) & (shares < 1))
        strays = distances_to(corners[edges[owners[alongside]]], points[alongside])
        furthest = dict(zip(*(each[strays.argsort()].tolist() for each in (owners[alongside], alongside)), strict=True))
        links, bent = sorted(graph.links), set(owners[alongside[strays > BEND]].tolist())
        for line in sorted(bent):
            yield methodcaller("bent", links[line], furthest[line], complex(*points[furthest[line]]))

    def _additions(self, graph: InkGraph) -> Iterator[Change]:
        """A line between two corners, wherever ink runs along most of it."""
        if chords := graph.chords():
            used, corners, _ = graph.arrays
            ends = corners[np.searchsorted(used, chords)]
            inked = self._ink.bare(ends) < MOST_BARE * norms(ends[:, 1] - ends[:, 0])
            yield from (methodcaller("joined", *chord) for chord in compress(chords, inked))

    def _descend(self, best: Trial, changes_of: Callable[[InkGraph], Iterable[Change]]) -> Trial:
        """Rank every change, then make those that still pay, best first; and again until none does."""
        while True:
            self._checkpoint()
            before = best
            gains = [(best.total - self.judged(change(best.graph)).total, change) for change in changes_of(best.graph)]
            for gain, change in sorted((entry for entry in gains if entry[0] > 0), key=itemgetter(0), reverse=True):
                if best.total - (trial := self.judged(change(best.graph))).total >= gain / 2:
                    best = trial
            if best is before:
                return best

    def judged(self, graph: InkGraph, *, optional: bool = True) -> Trial:
        if graph.key not in self._tried:
            if not graph.links or self._effort > EFFORT * (1 if optional else 1.2):
                return NOTHING
            self._effort += len(graph.links)
            _, corners, edges = graph.arrays
            laid = graph.moved_to(corners := laid_on(corners, edges, self._ink.points, REACH / self.detail**0.5))
            if (figure := laid.figure()).links == laid.links:
                misfit = self._ink.misfit(corners, edges, laid.outline, self.detail)
                self._tried[graph.key] = Trial(misfit + laid.price(self.detail), laid)
            else:
                self._tried[graph.key] = self.judged(figure, optional=optional)
        return self._tried[graph.key]
