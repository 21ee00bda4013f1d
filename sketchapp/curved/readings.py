"""A body of sweeps, redrawn and held against the ink. Its cost is a description length, in diagonals of ink."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from sketchapp.curved.conditions import CENTRE, EXTREME, FACE, Levels, levels_of
from sketchapp.curved.csg import NO_FACE, packed
from sketchapp.curved.edges import EITHER, FACES, FOLD, HIDDEN, KEPT, SMOOTH, TANGENT, lines_of
from sketchapp.curved.ink import Match, matched
from sketchapp.curved.tracing import Tracing
from sketchapp.curved.views import ParallelView
from sketchapp.geometry.arrays import Flags, Floats
from sketchapp.geometry.segments import cross
from sketchapp.geometry.sweeps import CORNER, RADIUS, Sweep

# What each length of line costs, where unexplained ink costs 1:
UNDRAWN, UNDASHED = 0.6, 0.4
MIXED = 0.15  # for tangent edges that are drawn where the rest are not, or the reverse
UNSEEN = 0.01  # for being out of sight, so that the plainest back is preferred
EXCUSED = 0.04  # for the far rim, in sight, of a hole that is only marked
ACCIDENTAL = 0.2  # for an edge that happens to lie just where a silhouette would
# What each costs, in reaches:
SWEEP, NUMBER, SURFACE = 0.7, 0.4, 0.6
UNSHOWN = 1.0  # more, for a face of which no line is drawn
SLOPE = 1.0  # for a straight side that follows no axis
TWINS = 15  # for two arcs in a row that are nearly one
ODD = 3  # for a sharp corner in a profile whose other corners are rounded alike
TIP = 5  # for a point or a dome that shows no silhouette, since a lone circle fits any
FROM_BELOW = 0.3
LENIENCE = 1.6  # a miss is raised to this power, since a hand's small errors say little
MISSED = 0.55  # a greater miss is a line or ink that is not explained
CARELESS = 0.02  # at this reach prices are doubled, since a careless hand means little by its details
LEAST_PRICE = 0.005  # the reach is taken to be no less
CHANCE = 0.35  # how far from a line ink would be by chance
NATS = 1.2  # for each reach of a price


@dataclass(frozen=True, eq=False)
class Redrawing:
    tracing: Tracing
    view: ParallelView
    sweeps: tuple[Sweep, ...]
    samples: Floats  # of its lines
    match: Match
    lead: float = np.inf  # in reaches: how much less it costs than its nearest rival, if that was sought

    @cached_property
    def levels(self) -> Levels:
        return levels_of(self.sweeps)

    @cached_property
    def stops(self) -> dict[tuple[int, int], list[float]]:
        """The distinct levels in order, by their group and by whether they are of a FACE or a CENTRE."""
        found = defaultdict[tuple[int, int], dict[float, float]](dict)
        for group, kind, value in zip(
            *(each.tolist() for each in (self.levels.groups, self.levels.kinds, self.levels.values)), strict=True
        ):
            found[group, CENTRE if kind == CENTRE else FACE][round(value, 9)] = value
        return {key: sorted(values.values()) for key, values in found.items()}

    @cached_property
    def owed(self) -> Floats:
        """The length of each sample that ought to have been drawn."""
        expected = self.tracing.shows_hidden | (self.samples[:, HIDDEN] == 0)
        return self.match.line_lengths * expected * (self.samples[:, SMOOTH] == 0) * ~self.excused

    @cached_property
    def _is_edge(self) -> Flags:
        """The samples that are of creases, and not of silhouettes or tangent edges."""
        return (self.samples[:, FACES + 3] != NO_FACE) & (self.samples[:, SMOOTH] == 0)

    @cached_property
    def excused(self) -> Flags:
        """The samples of holes of which one rim alone is drawn. People mark a hole so, whatever else they dash."""
        is_hole = np.array(
            [sweep.turned and not (sweep.adds or slopes_of(sweep) or sweep.turns.any()) for sweep in self.sweeps]
        )
        owners, lengths = self.samples[:, FACES].astype(np.int64), self.match.line_lengths
        if not is_hole.any():
            return is_hole[owners]
        is_drawn, is_rim = self.match.line_misses < MISSED, self._is_edge
        drawn, rims = (np.bincount(owners, lengths * each, len(is_hole)) for each in (is_drawn, is_rim))
        return (is_hole & (np.abs(2 * drawn - rims) < 0.15 * rims))[owners] & ~is_drawn

    @cached_property
    def cost(self) -> float:
        return self.misfit + self.price

    @cached_property
    def undrawn(self) -> float:
        """The cost of its lines that have no ink."""
        rates = np.where(self.samples[:, HIDDEN] == 1, UNDASHED, UNDRAWN)
        return float(self.owed * rates @ self.match.line_misses**LENIENCE)

    @cached_property
    def misfit(self) -> float:
        # Tangent edges are drawn throughout, or not at all.
        tangents = self.match.line_lengths * (self.samples[:, SMOOTH] > 0) * (self.samples[:, HIDDEN] == 0)
        mixed = min(tangents @ self.match.line_misses, tangents @ (1 - self.match.line_misses))
        return float(self.tracing.ink.lengths @ self.match.ink_misses**LENIENCE + self.undrawn + MIXED * mixed)

    @cached_property
    def evidence(self) -> float:
        """Nats by which it describes the ink more briefly than chance. Unlike `cost`, it holds from scale to scale."""
        explained = self.tracing.ink.lengths.sum() - self.misfit
        return float(
            explained / self.tracing.wavelength * np.log(CHANCE / self.tracing.reach) - NATS * self.price / self._unit
        )

    @property
    def _unit(self) -> float:
        return max(self.tracing.reach * (1 + self.tracing.reach / CARELESS), LEAST_PRICE)

    @cached_property
    def price(self) -> float:
        """What it costs for being intricate, or seen from an unlikely side."""
        samples, match = self.samples, self.match
        is_straight = np.abs(samples[:, TANGENT : TANGENT + 3]).max(axis=1) == 1
        rates = (
            UNSEEN * (self.owed == 0)
            + EXCUSED * (self.excused & (samples[:, HIDDEN] == 0))
            + ACCIDENTAL * (is_straight & (samples[:, HIDDEN] == EITHER))
        )
        return float(match.line_lengths @ (rates * self._is_edge) + self._unit * self._intricacy())

    @cached_property
    def faces(self) -> Floats:
        """For each of the sweeps' faces that is on the solid's surface, the share of its edges that is drawn."""
        kept, is_drawn = self.samples[:, KEPT:] > 0, (self.match.line_misses < MISSED) | (self.samples[:, SMOOTH] > 0)
        names = (self.samples[:, FACES : FACES + 4].reshape(-1, 2, 2) @ [10_000, 1])[kept]
        faces, rows = np.unique(names, return_inverse=True)[1], kept.nonzero()[0]
        return np.bincount(faces, is_drawn[rows]) / np.bincount(faces)

    def _intricacy(self) -> float:
        values, faces = (self.levels.values + 100 * self.levels.groups)[self.levels.kinds != EXTREME], self.faces
        price = SWEEP * len(self.sweeps) + NUMBER * len(set(values.round(7).tolist())) + SURFACE * len(faces)
        price += UNSHOWN * np.count_nonzero(faces == 0) + sum(
            SLOPE * slopes_of(each) + TWINS * _twins(each) + ODD * _odd_corners(each) for each in self.sweeps
        )
        if tips := {index for index, sweep in enumerate(self.sweeps) if _has_tip(sweep)}:
            outlined = self.samples[(self.samples[:, FACES + 3] == NO_FACE) & (self.match.line_misses < MISSED), FACES]
            price += TIP * len(tips - set(outlined.tolist()))
        return price + FROM_BELOW * (self.view.eye[2] < 0)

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


@lru_cache(maxsize=4096)
def slopes_of(sweep: Sweep) -> int:
    """How many of its straight sides follow no axis."""
    return int(((np.abs(sweep.chords).min(axis=1) > 1e-7) & (sweep.profile[:, RADIUS] == 0)).sum())


@lru_cache(maxsize=4096)
def _has_tip(sweep: Sweep) -> bool:
    """Whether it is a revolution that ends in a point or a dome."""
    ends, starts = np.roll(sweep.profile[:, CORNER], -1, axis=0), sweep.profile[:, CORNER]
    return sweep.turned and bool(
        ((np.abs(ends - starts).min(axis=1) > 1e-7) & (np.abs(starts * ends)[:, 0] < 1e-12)).any()
    )


@lru_cache(maxsize=4096)
def _twins(sweep: Sweep) -> int:
    circles = [(complex(u, v), radius) for _, _, u, v, radius in sweep.profile.tolist()]
    pairs = zip(circles, circles[1:] + circles[:1], strict=True)
    return sum(
        1e-9 < abs(centre - other) + abs(radius - size) < 0.4 * abs(radius) for (centre, radius), (other, size) in pairs
    )


@lru_cache(maxsize=4096)
def _odd_corners(sweep: Sweep) -> int:
    """How many of its corners between straight sides turn the same way as three or more arcs of one radius."""
    radii, counts = np.unique(sweep.profile[:, RADIUS].round(7), return_counts=True)
    if not len(common := radii[(counts > 2) & (radii != 0)]):
        return 0
    straight, chords = sweep.profile[:, RADIUS] == 0, sweep.chords
    return int((straight & np.roll(straight, 1) & (cross(np.roll(chords, 1, axis=0), chords) * common[0] > 0)).sum())


def redrawn(tracing: Tracing, view: ParallelView, sweeps: tuple[Sweep, ...]) -> Redrawing:
    samples = lines_of(packed(sweeps), tuple(view.eye), FOLD * (1 + 2 * tracing.is_rough))
    return Redrawing(
        tracing, view, sweeps, samples, matched(tracing.ink, samples, view.matrix, view.shift, tracing.see_through)
    )
