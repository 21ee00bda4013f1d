"""A beam search for the sweeps that redraw the ink: each step adds or cuts one that the unexplained ink suggests."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, cached_property
from itertools import islice
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from sketchapp.curved.amendments import moves, reshapings
from sketchapp.curved.budget import FITTING, WorkBudget
from sketchapp.curved.conditions import levels_of
from sketchapp.curved.csg import bounds
from sketchapp.curved.edges import FACES, HIDDEN
from sketchapp.curved.mitres import mitres
from sketchapp.curved.outlines import LooseSweep, is_simple
from sketchapp.curved.proposals import SweepProposals
from sketchapp.curved.readings import Redrawing, redrawn
from sketchapp.curved.refinement import refined
from sketchapp.curved.seating import seatings, snapped
from sketchapp.curved.tracing import Tracing
from sketchapp.curved.views import ParallelView
from sketchapp.geometry.sweeps import Sweep

MOST_SWEEPS, MOST_AMENDMENTS, REGROWTHS = 64, 12, 2
FITTED = 3  # of the new shapes that are tried at each amendment
DISCOURAGED = 0.6  # a proposal's merit, each time that it is tried in vain
WARY = 10.0  # how much more an undrawn line counts, to a wary search
# In diagonals of ink:
ONE_MORE = 0.008  # the least that a sweep adds to a price
HOPELESS = 1.0  # a new shape that costs this much more is not fitted
AMENDABLE = 0.3  # of the ink: a reading that misses more needs other sweeps, not amendments
cost_of = attrgetter("cost")


class Breadth(NamedTuple):
    chains: bool  # whether open chains are proposed, beside loops and rims
    beam: int
    proposals: int  # tried at each step
    seatings: int  # of each
    depth: int = MOST_SWEEPS
    wary: bool = False  # it prefers sweeps that no later one need correct


class Search:
    """Under one view. It keeps its proposals, and what it has redrawn, from one breadth to the next."""

    def __init__(self, tracing: Tracing, view: ParallelView, budget: WorkBudget) -> None:
        self._tracing, self._view, self._budget = tracing, view, budget
        self._proposals = SweepProposals(tracing, view, budget)
        self._children, self._fitted, self._amended = cache(self._with), cache(self._fit), cache(self._amend)

    def best(self, breadth: Breadth) -> Redrawing | None:
        """Grown, and then amended and grown again for as long as that helps."""
        if (best := self._grown_from(None, breadth)) is None:
            return None
        if not breadth.chains and breadth.depth > 1 and best.unexplained > AMENDABLE * self._tracing.ink.lengths.sum():
            return best
        for _ in range(REGROWTHS):
            if (amended := self._amended(best)) is best or amended.is_clean or self._budget.left < 0:
                return amended
            if (best := self._grown_from(amended, breadth._replace(beam=1, depth=MOST_SWEEPS)) or amended) is amended:
                break
        return best

    def _grown_from(self, start: Redrawing | None, breadth: Breadth) -> Redrawing | None:
        beam, best, failures = [start], start, Counter[int]()
        for _ in range(breadth.depth):
            breadth = breadth if self._budget.left > 0 else breadth._replace(beam=1, proposals=3)
            chosen = self._chosen([each for parent in beam for each in self._grown(parent, breadth, failures)], breadth)
            if not chosen:
                break
            best = min([*chosen, best or chosen[0]], key=cost_of)
            beam = [
                each for each in chosen if each.unexplained > self._tracing.reach and each.price < best.cost - ONE_MORE
            ]
        return best

    def _grown(self, parent: Redrawing | None, breadth: Breadth, failures: Counter[int]) -> Iterator[Redrawing]:
        """The readings with one more sweep that cost less."""
        if parent is None:
            yield from self._seeds
        wanted = self._tracing.ink.lengths * (parent.match.ink_misses**2 if parent else 1)
        merits, tried = self._proposals.merits(wanted, chains=breadth.chains), 0
        merits[list(failures)] *= DISCOURAGED ** (np.array(list(failures.values())) / breadth.beam)
        for index in np.argsort(-merits)[: 4 * breadth.proposals].tolist():
            if tried == breadth.proposals or not merits[index]:
                break
            tried += bool(children := self._children(parent, index, breadth.seatings))
            better = [
                each for each in children if not parent or (each.misfit < parent.misfit and each.cost < parent.cost)
            ]
            failures[index] += not better
            yield from better

    @cached_property
    def _seeds(self) -> list[Redrawing]:
        found = [each for plane in self._proposals.planes for each in mitres(plane)]
        seeds = (self._redrawn(replace(view, side=side), sweeps) for view, sweeps in found for side in (1.0, -1.0))
        return [seed for seed in seeds if seed.undrawn < 0.1 * seed.owed.sum()]

    def _with(self, parent: Redrawing | None, index: int, count: int) -> list[Redrawing]:
        proposal = self._proposals.sweeps[index]
        if not is_simple(proposal.sweep):
            return []
        if parent:
            return [self._redrawn(parent.view, sweeps) for sweeps in seatings(proposal, self._view, parent, count)]
        sweep = snapped(proposal.sweep, None, self._tracing.reach)
        if sweep is None or proposal.rise == 0:
            return []
        return [self._redrawn(replace(self._view, side=side), (sweep,)) for side in (1.0, -1.0)]

    def _chosen(self, readings: list[Redrawing], breadth: Breadth) -> list[Redrawing]:
        """A few that differ, fitted to the ink: by turns the cheapest, and the one that explains most for its price."""
        whole, chosen = self._tracing.ink.lengths.sum(), list[Redrawing]()

        def rank(each: Redrawing) -> float:
            return each.cost + WARY * each.undrawn * (breadth.wary and len(each.sweeps) > 1)

        orders = [sorted(readings, key=rank), sorted(readings, key=lambda each: (each.misfit - whole) / each.price)]
        for turn in range(breadth.beam + self._tracing.is_rough):
            fresh = (
                each for each in orders[turn % 2 * (breadth.beam > 1)] if all(_differ(each, old) for old in chosen)
            )
            chosen += islice((each for each in fresh if all(map(is_simple, each.sweeps))), 1)
        if self._tracing.is_rough and chosen and len(chosen[0].sweeps) == 1:  # the first sweep corrects the view
            chosen = [min(each, self._drawn_in(each), key=cost_of) for each in chosen]
        return sorted(map(self._fitted, chosen), key=rank)[: breadth.beam + (breadth.beam > 1)]

    def _amend(self, reading: Redrawing) -> Redrawing:
        """By steepest descent over small changes. The most promising new shapes are fitted before they are judged."""
        for _ in range(MOST_AMENDMENTS):
            tried = [self._redrawn(reading.view, sweeps) for sweeps in (*moves(reading), *self._reseated(reading))]
            rough = sorted(
                (self._redrawn(reading.view, sweeps) for sweeps in reshapings(reading)),
                key=cost_of,
            )
            tried += [
                self._fitted(self._drawn_in(each)) for each in rough[:FITTED] if each.cost < reading.cost + HOPELESS
            ]
            if (best := min([reading, *tried], key=cost_of)).cost > reading.cost - 0.1 * self._tracing.reach:
                break
            reading = self._fitted(best)
            if self._budget.left < 0:
                break
        return reading

    def _reseated(self, reading: Redrawing) -> Iterator[tuple[Sweep, ...]]:
        """With a sweep that is out of sight put at another depth, since what it stands on may have come later."""
        owners, in_sight = reading.samples[:, FACES], reading.samples[:, HIDDEN] < 1
        for index, sweep in enumerate(reading.sweeps):
            if (
                index
                and (sweep.adds or is_adrift(sweep, reading.sweeps))
                and in_sight[owners == index].sum() < 0.2 * (owners == index).sum()
            ):
                rest = self._redrawn(reading.view, (*reading.sweeps[:index], *reading.sweeps[index + 1 :]))
                yield from seatings(LooseSweep(sweep, None), reading.view, rest, FITTED)

    def _redrawn(self, view: ParallelView, sweeps: tuple[Sweep, ...]) -> Redrawing:
        self._budget.spend(1)
        return redrawn(self._tracing, view, sweeps)

    def _fit(self, reading: Redrawing) -> Redrawing:
        self._budget.spend(FITTING)
        return min(refined(reading), reading, key=cost_of)

    def _drawn_in(self, reading: Redrawing) -> Redrawing:
        """Fitted with a longer reach, so that lines which are well off their ink are still pulled to it."""
        self._budget.spend(FITTING + 1)
        loose = refined(redrawn(self._tracing.coarser, reading.view, reading.sweeps))
        return self._redrawn(loose.view, loose.sweeps)


def is_adrift(sweep: Sweep, body: tuple[Sweep, ...]) -> bool:
    """Whether it is a revolution with neither end level with another sweep's face."""
    levels = levels_of([each for each in body if each is not sweep])
    ends = bounds(sweep)[:, sweep.axis, None]
    return sweep.turned and not np.isclose(ends, levels.values[levels.groups == sweep.axis]).any()


def _differ(one: Redrawing, other: Redrawing) -> bool:
    apart = one.tracing.ink.lengths @ (np.abs(one.match.ink_misses - other.match.ink_misses) > 0.5)
    return bool(apart + abs(one.unexplained - other.unexplained) > one.tracing.reach)
