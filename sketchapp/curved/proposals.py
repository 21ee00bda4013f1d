"""The sweeps that one view suggests, each with the ink that it could explain."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from sketchapp.curved.budget import PROPOSING, WorkBudget
from sketchapp.curved.conditions import numbers_of
from sketchapp.curved.csg import packed
from sketchapp.curved.edges import SMOOTH, wireframe_of
from sketchapp.curved.ink import matched
from sketchapp.curved.outlines import LooseSweep
from sketchapp.curved.pieces import pieces_of
from sketchapp.curved.planes import Plane
from sketchapp.curved.profiles import Chains
from sketchapp.curved.tracing import Tracing
from sketchapp.curved.turnings import turnings
from sketchapp.curved.views import ParallelView
from sketchapp.geometry.arrays import Floats
from sketchapp.geometry.sweeps import Sweep

MOST_PROPOSALS = 1200


class SweepProposals:
    """Rims and loops are proposed at once. Open chains are many, and so wait until they are asked for."""

    def __init__(self, tracing: Tracing, view: ParallelView, budget: WorkBudget) -> None:
        self._tracing, self._view, self._budget = tracing, view, budget
        pieces = pieces_of(tracing, view)
        self.planes = [Plane(pieces, axis) for axis in range(3)]
        self.sweeps: list[LooseSweep] = []
        self._chains, self._keys = list(map(Chains, self.planes)), set[tuple[object, ...]]()
        self._covers, self._spares = np.empty((0, len(tracing.ink.points)), np.float32), np.empty(0)
        self._add(each for plane in self.planes for each in turnings(plane))
        self._add(each for chains in self._chains for each in chains.loops())
        self._closed, self._has_chains = len(self.sweeps), False

    def merits(self, wanted: Floats, *, chains: bool) -> Floats:
        """How promising each is, given the length that each ink sample still wants explained. 0 if it is not."""
        if chains and not self._has_chains:
            self._has_chains = True
            self._add(each for own in self._chains for each in own.closed_chains())
        gains = self._covers @ wanted.astype(np.float32)
        spares = self._spares * (0.5 if self._tracing.shows_hidden else 0.2)
        merits = gains**2 / (gains + spares + 1e-9) * (gains > self._tracing.reach)
        return merits if chains else merits[: self._closed]

    def _add(self, proposals: Iterable[LooseSweep]) -> None:
        covers, spares, view = [], [], self._view
        for proposal in proposals:
            if len(self.sweeps) >= MOST_PROPOSALS:
                break
            if (key := self._key(proposal.sweep)) in self._keys:
                continue
            self._keys.add(key)
            self._budget.spend(PROPOSING)
            samples = wireframe_of(packed([proposal.sweep]), tuple(view.eye))
            match = matched(self._tracing.ink, samples, view.matrix, view.shift, False)
            self.sweeps.append(proposal)
            covers.append(1 - match.ink_misses)
            spare = match.line_lengths * (1 - samples[:, SMOOTH]) @ match.line_misses
            # With no other end, half of its lines are not even proposed yet.
            spares.append(spare + (proposal.rise == 0) * match.line_lengths.sum() * self._tracing.shows_hidden)
        self._covers = np.vstack([self._covers, *covers], dtype=np.float32)
        self._spares = np.concatenate([self._spares, spares])

    def _key(self, sweep: Sweep) -> tuple[object, ...]:
        """The same for sweeps that look alike on the page, wherever their ink is."""
        reach, (low, high) = self._tracing.reach, sweep.place.tolist()
        if sweep.turned:
            return sweep.axis, (numbers_of([sweep]) / reach * 2).round().tobytes()
        plane = self.planes[sweep.axis]
        corners = (
            (plane.on_page(complex(u, v) + low * plane.drift) / reach, r) for u, v, _, _, r in sweep.profile.tolist()
        )
        marks = frozenset((round(at.real), round(at.imag), round(radius / reach / 2)) for at, radius in corners)
        return sweep.axis, round((high - low) / reach), marks
