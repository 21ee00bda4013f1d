"""A body of sweeps, redrawn and held against the ink. Its cost is a description length, in diagonals of ink."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sketchapp.curved.conditions import EXTREME, Levels, levels_of
from sketchapp.curved.csg import NO_FACE, packed
from sketchapp.curved.edges import FACES, FOLD, HIDDEN, KEPT, SMOOTH, lines_of
from sketchapp.curved.ink import Match, matched
from sketchapp.curved.tracing import Tracing
from sketchapp.curved.views import View
from sketchapp.geometry.arrays import Floats
from sketchapp.geometry.sweeps import Sweep

# What each length of line costs, where unexplained ink costs 1:
UNDRAWN = 0.6
UNSEEN = 0.01  # for being out of sight, so that the plainest back is preferred
# What each costs, in reaches:
SWEEP, NUMBER, FACE = 0.7, 0.4, 0.6
MISSED = 0.55  # a greater miss is a line or ink that is not explained
LEAST_PRICE = 0.005  # the reach is taken to be no less


@dataclass(frozen=True, eq=False)
class Reading:
    tracing: Tracing
    view: View
    sweeps: tuple[Sweep, ...]
    samples: Floats  # of its lines
    match: Match

    @cached_property
    def levels(self) -> Levels:
        return levels_of(self.sweeps)

    @cached_property
    def owed(self) -> Floats:
        """The length of each sample that ought to have been drawn."""
        in_sight = self.tracing.shows_hidden | (self.samples[:, HIDDEN] == 0)
        return self.match.line_lengths * in_sight * (self.samples[:, SMOOTH] == 0)

    @cached_property
    def cost(self) -> float:
        misfit = self.tracing.ink.lengths @ self.match.ink_misses + UNDRAWN * self.owed @ self.match.line_misses
        is_unseen = (self.samples[:, HIDDEN] == 1) & (self.owed == 0) & (self.samples[:, FACES + 3] != NO_FACE)
        values = (self.levels.values + 100 * self.levels.groups)[self.levels.kinds != EXTREME]
        names = self.samples[:, FACES : FACES + 4].reshape(-1, 2) @ [10_000, 1]
        faces = len(np.unique(names[self.samples[:, KEPT:].ravel() > 0]))
        price = SWEEP * len(self.sweeps) + NUMBER * len(np.unique(values.round(7))) + FACE * faces
        unseen = UNSEEN * self.match.line_lengths @ is_unseen
        return float(misfit + unseen + max(self.tracing.reach, LEAST_PRICE) * price)

    @cached_property
    def unexplained(self) -> float:
        """The length of the ink that no line explains, and of the lines that have no ink."""
        return float(
            self.tracing.ink.lengths @ (self.match.ink_misses > MISSED) + self.owed @ (self.match.line_misses > MISSED)
        )

    @property
    def is_clean(self) -> bool:
        """Whether it misses no more than a stroke's ends would."""
        return self.unexplained < 0.01 + 8 * self.tracing.reach


def redrawn(tracing: Tracing, view: View, sweeps: tuple[Sweep, ...]) -> Reading:
    samples = lines_of(packed(sweeps), tuple(view.eye), FOLD * (1 + 2 * tracing.is_rough))
    return Reading(tracing, view, sweeps, samples, matched(tracing.ink, samples, view.matrix, view.shift, False))
