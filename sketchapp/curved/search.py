"""A beam search for the sweeps that redraw the ink: each step adds or cuts one that the unexplained ink suggests."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from sketchapp.curved.amendments import moves, reshapings
from sketchapp.curved.conditions import numbers_of
from sketchapp.curved.csg import packed
from sketchapp.curved.edges import SMOOTH, wireframe_of
from sketchapp.curved.ink import matched
from sketchapp.curved.mitres import mitres
from sketchapp.curved.outlines import LooseSweep, is_simple
from sketchapp.curved.pieces import pieces_of
from sketchapp.curved.planes import Plane
from sketchapp.curved.profiles import Chains
from sketchapp.curved.readings import Redrawing, redrawn
from sketchapp.curved.refinement import refined
from sketchapp.curved.seating import seatings, snapped
from sketchapp.curved.tracing import Tracing
from sketchapp.curved.turnings import turnings
from sketchapp.curved.views import ParallelView
from sketchapp.geometry.sweeps import Sweep
from sketchapp.jobs.cancel import Checkpoint

MOST_SWEEPS, MOST_AMENDMENTS = 30, 12
FITTED, REGROWTHS = 3, 2
BUDGET, PROPOSING, FITTING = 900.0, 0.2, 3.0
DISCOURAGED = 0.6  # a proposal's merit, each time that it is tried in vain
ONE_MORE = 0.008  # the least that a sweep adds to a price
MOST_PROPOSALS = 1500
cost_of = attrgetter("cost")


class WorkBudget:
    """Counts the work done, in redrawings. Once it is spent, a search only finishes what it has begun."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self._checkpoint, self.left = checkpoint, BUDGET

    def spend(self, work: float) -> None:
        self._checkpoint()
        self.left -= work


class Breadth(NamedTuple):
    chains: bool  # whether open chains are proposed, beside loops and rims
    beam: int
    proposals: int  # tried at each step
    seatings: int  # of each
    depth: int = MOST_SWEEPS


class Search:
    """Under one view. It keeps its proposals, and what it has redrawn, from one effort to the next."""

    def __init__(self, tracing: Tracing, view: ParallelView, budget: WorkBudget) -> None:
        self.tracing, self.view, self.budget = tracing, view, budget
        pieces = pieces_of(tracing, view)
        self._chains = [Chains(Plane(pieces, axis)) for axis in range(3)]
        self._proposals: list[LooseSweep] = []
        self._keys: set[tuple[object, ...]] = set()
        self._covers, self._spares = np.empty((0, len(tracing.ink.points)), np.float32), np.empty(0)
        self._children: dict[tuple[Redrawing | None, int, int], list[Redrawing]] = {}
        self._settled: dict[Redrawing, Redrawing] = {}
        self._has_chains, self._hopes = False, np.empty(0)
        self._propose(each for chains in self._chains for each in (*turnings(chains.plane), *chains.loops()))
        self._plain = len(self._proposals)

    def best(self, effort: Breadth) -> Redrawing | None:
        if effort.chains and not self._has_chains:
            self._has_chains = True
            self._propose(each for chains in self._chains for each in chains.closed_chains())
        best = self._grown_from(None, effort)
        for _ in range(REGROWTHS):
            if best is None or (amended := self.amended(best)).is_clean or self.budget.left < 0:
                return best and amended
            if (best := self._grown_from(amended, effort._replace(beam=1, depth=MOST_SWEEPS))) is amended:
                break
        return best

    def _grown_from(self, start: Redrawing | None, effort: Breadth) -> Redrawing | None:
        beam, best, self._hopes = [start], start, np.ones(len(self._proposals))
        for _ in range(effort.depth):
            effort = effort if self.budget.left > 0 else effort._replace(beam=1, proposals=4)
            chosen = self._distinct([child for parent in beam for child in self._grown(parent, effort)], effort.beam)
            best = min(filter(None, [best, *chosen]), key=cost_of, default=None)
            beam = [
                each
                for each in chosen
                if best and each.unexplained > self.tracing.reach and each.price < best.cost - ONE_MORE
            ]
            if not beam:
                break
        return best

    def _propose(self, proposals: Iterable[LooseSweep]) -> None:
        covers, spares = [], []
        for proposal in proposals:
            if (key := self._key(proposal.sweep)) in self._keys or len(self._proposals) >= MOST_PROPOSALS:
                continue
            self._keys.add(key)
            self.budget.spend(PROPOSING)
            samples = wireframe_of(packed([proposal.sweep]), tuple(self.view.eye))
            match = matched(self.tracing.ink, samples, self.view.matrix, self.view.shift, True)
            self._proposals.append(proposal)
            covers.append(1 - match.ink_misses)
            spare = match.line_lengths * (1 - samples[:, SMOOTH]) @ match.line_misses
            # With no other end, half of its lines are not even proposed yet.
            spares.append(spare + (proposal.rise == 0) * match.line_lengths.sum() * self.tracing.shows_hidden)
        self._covers = np.vstack([self._covers, *covers], dtype=np.float32)
        self._spares = np.concatenate([self._spares, spares])

    def _key(self, sweep: Sweep) -> tuple[object, ...]:
        """The same for sweeps that look alike on the page, wherever their ink is."""
        if sweep.turned:
            return sweep.axis, (numbers_of([sweep]) / self.tracing.reach * 2).round().tobytes()
        plane, along = self.view.plane(sweep.axis), self.view.matrix[:, sweep.axis]
        corners = (sweep.profile[:, :2] @ plane.T + sweep.place[0] * along) / self.tracing.reach
        rows = np.column_stack([corners, sweep.turns * 3]).round().astype(int).tolist()
        return sweep.axis, round((sweep.place[1] - sweep.place[0]) / self.tracing.reach), frozenset(map(tuple, rows))

    def _grown(self, parent: Redrawing | None, effort: Breadth) -> Iterator[Redrawing]:
        """The readings with one more sweep that cost less."""
        ink = self.tracing.ink
        wanted = ink.lengths * (parent.match.ink_misses**2 if parent else 1)
        gains = self._covers @ wanted.astype(np.float32)
        spare = self._spares * (0.5 if self.tracing.shows_hidden else 0.2)
        if parent is None:
            yield from self._seeds
        merits, tried = self._hopes * gains**2 / (gains + spare + 1e-9), 0
        merits[len(merits) if effort.chains else self._plain :] = 0
        for index in np.argsort(-merits)[: 4 * effort.proposals].tolist():
            if tried == effort.proposals or not merits[index] or gains[index] < self.tracing.reach:
                break
            key = parent, index, effort.seatings
            if key not in self._children:
                self._children[key] = list(self._with(parent, self._proposals[index], effort.seatings))
            tried += bool(self._children[key])
            better = [
                child
                for child in self._children[key]
                if not parent or (child.misfit < parent.misfit and child.cost < parent.cost)
            ]
            self._hopes[index] *= 1 if better else DISCOURAGED ** (1 / effort.beam)
            yield from (child for child in better if all(map(is_simple, child.sweeps)))

    @cached_property
    def _seeds(self) -> list[Redrawing]:
        found = [each for chains in self._chains for each in mitres(chains.plane)]
        return [self._redrawn(replace(view, side=side), sweeps) for view, sweeps in found for side in (1.0, -1.0)]

    def _with(self, parent: Redrawing | None, proposal: LooseSweep, count: int) -> Iterator[Redrawing]:
        if not is_simple(proposal.sweep):
            return
        if parent:
            for sweeps in seatings(proposal, self.view, parent, count):
                yield self._redrawn(parent.view, sweeps)
        elif proposal.rise != 0 and (sweep := snapped(proposal.sweep, None, self.tracing.reach)):
            for side in (1.0, -1.0):
                yield self._redrawn(replace(self.view, side=side), (sweep,))

    def _redrawn(self, view: ParallelView, sweeps: tuple[Sweep, ...]) -> Redrawing:
        self.budget.spend(1)
        return redrawn(self.tracing, view, sweeps)

    def _distinct(self, readings: list[Redrawing], count: int) -> list[Redrawing]:
        """A few that differ, fitted to the ink: by turns the cheapest, and the one that explains most for its price."""
        whole, chosen = self.tracing.ink.lengths.sum(), list[Redrawing]()
        orders = [sorted(readings, key=cost_of), sorted(readings, key=lambda each: (each.misfit - whole) / each.price)]
        for turn in range(count + self.tracing.is_rough):
            order = orders[turn % 2 if count > 1 else 0]
            chosen += islice((each for each in order if all(self._differ(each, other) for other in chosen)), 1)
        if self.tracing.is_rough:  # the first sweep is what corrects the view
            chosen = [
                min(each, self._drawn_in(each), key=cost_of) if len(each.sweeps) == 1 else each for each in chosen
            ]
        return sorted(map(self._fitted, chosen), key=cost_of)[: count + (count > 1)]

    def _differ(self, one: Redrawing, other: Redrawing) -> bool:
        apart = self.tracing.ink.lengths @ (np.abs(one.match.ink_misses - other.match.ink_misses) > 0.5)
        return bool(apart + abs(one.unexplained - other.unexplained) > self.tracing.reach)

    def _fitted(self, reading: Redrawing) -> Redrawing:
        if reading not in self._settled:
            self.budget.spend(FITTING)
            self._settled[reading] = min(refined(reading), reading, key=cost_of)
        return self._settled[reading]

    def _drawn_in(self, reading: Redrawing) -> Redrawing:
        """Fitted with a longer reach, so that lines which are well off their ink are still pulled to it."""
        self.budget.spend(FITTING + 1)
        loose = refined(redrawn(self.tracing.coarser, reading.view, reading.sweeps))
        return self._redrawn(loose.view, loose.sweeps)

    def amended(self, reading: Redrawing) -> Redrawing:
        """By steepest descent over small changes. The most promising new shapes are fitted before they are judged."""
        for _ in range(MOST_AMENDMENTS if self.budget.left > 0 else 1):
            tried = [self._redrawn(reading.view, sweeps) for sweeps in moves(reading)]
            if self.tracing.is_rough or not (reading.is_clean and self.tracing.shows_hidden):
                rough = sorted((self._redrawn(reading.view, sweeps) for sweeps in reshapings(reading)), key=cost_of)
                tried += [self._fitted(self._drawn_in(each)) for each in rough[:FITTED]]
            best = self._fitted(min([reading, *tried], key=cost_of))
            if best.cost > reading.cost - 0.1 * self.tracing.reach:
                break
            reading = best
        return reading
