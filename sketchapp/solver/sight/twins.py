"""Corners that mirror each other on the page. Under a parallel camera, each such pair gives both of their depths.

A corner and its image lie along the mirror's axis, and their middle is in the mirror. That tells a slanted line from
one that it happens to look parallel to, and places parts that no line joins in depth.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from sketchapp.constraints.conditions import Conditions
from sketchapp.geometry.arrays import Floats, Ints, norms, unit
from sketchapp.geometry.facts import Kind
from sketchapp.geometry.segments import cross
from sketchapp.solver.fitting.symmetries import MIRRORS, Symmetry
from sketchapp.solver.model.camera_model import CameraGuess
from sketchapp.solver.sight.arrangement import Arrangement
from sketchapp.solver.sight.axes import axis_costs
from sketchapp.solver.sight.labelling import KnownDepths

LEAST_SHARE = 0.45  # of the corners: fewer are paired in any drawing with a box in it
GATE = 3.0  # standard errors
STRAY = 0.005  # radians: how far the camera may be off

Pair = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Twins(KnownDepths):
    mirrors: dict[int, Ints]  # by axis: each vertex's image, or -1 for one that has none in sight

    def conditions(self, corner_at: Ints, view: CameraGuess) -> Conditions:
        found = []
        for axis, images in self.mirrors.items():
            paired = (corner_at >= 0) & (images >= 0) & (corner_at[images] >= 0)
            if np.count_nonzero(paired) > 2:
                own, other = corner_at[paired], corner_at[images[paired]]
                found.append(Symmetry(Kind.MIRROR, MIRRORS[axis], own, other).conditions)
        return Conditions.joined(found)

    def joined(self, other: Twins) -> Twins | None:
        """Both mirrors at once, if they agree on most of the corners that they share."""
        misses, errors = self.nearness - other.nearness, np.hypot(self.errors, other.errors)
        if not (shared := ~np.isnan(misses)).any():
            return None
        shift = np.median(misses[shared])
        if np.mean(np.abs(misses - shift)[shared] < GATE * errors[shared]) < 0.6:
            return None
        surer = np.isnan(self.nearness) | (other.errors < self.errors)
        nearness = np.where(surer, other.nearness + shift, self.nearness)
        return Twins(nearness, np.fmin(self.errors, other.errors), self.mirrors | other.mirrors)


def mirror_twins(arrangement: Arrangement, view: CameraGuess, noise: float) -> list[Twins]:
    """The twins for each upright mirror under which enough of the drawing pairs off, or for both together."""
    page, errors, found = arrangement.sketch.page, arrangement.sketch.errors(noise) + 1e-5, []
    lines = np.unique(np.sort(arrangement.lines), axis=0)
    lines = lines[(np.bincount(lines.ravel())[lines] > 1).all(axis=1)]
    axes, stray = axis_costs(arrangement, view, noise)[1][0], min(STRAY, 3 * noise)
    for axis, (way, row) in enumerate(zip(axes[:2], np.linalg.inv(axes.T), strict=False)):
        if abs(row[2]) < 0.15 or norms(way[:2]) < 0.15:
            continue
        along, across = page @ unit(way[:2]), cross(page, unit(way[:2]))
        slack = np.hypot(errors[:, None], errors) + stray * np.abs(along[:, None] - along)
        images = _pairing(lines, along, np.abs(across[:, None] - across) / slack)
        if len(images) > max(LEAST_SHARE * len(np.unique(lines)), 4):
            own, other = np.array(list(images.items())).T
            nearness, doubts = np.full((2, len(page)), np.nan)
            climb = way[2] / norms(way[:2])
            nearness[own] = climb * (along[own] - along[other]) / 2 - (page[own] + page[other]) @ row[:2] / 2 / row[2]
            doubts[own] = slack[own, other] * np.hypot(climb, norms(row[:2]) / row[2])
            found.append(Twins(nearness, doubts, {axis: np.array([images.get(v, -1) for v in range(len(page))])}))
    return [both] if len(found) == 2 and (both := found[0].joined(found[1])) else found


def _pairing(lines: Ints, along: Floats, skews: Floats) -> dict[int, int]:
    """Each vertex's image, in the pairing that takes most lines to lines. It grows along them from each seed."""
    darts = np.vstack([lines, lines[:, ::-1]])
    starts, ends = darts.T
    misfits = np.maximum(skews[starts[:, None], starts], skews[ends[:, None], ends])
    uncrossed = (along[starts, None] - along[starts]) * (along[ends, None] - along[ends]) >= 0
    first, second = np.nonzero((misfits < GATE) & uncrossed & ~np.eye(len(darts), dtype=bool))
    order = np.argsort(misfits[first, second] + (ends[first] == ends[second]), kind="stable")
    onward: dict[Pair, list[Pair]] = defaultdict(list)
    for (a, b), (c, d) in zip(darts[first[order]].tolist(), darts[second[order]].tolist(), strict=True):
        onward[a, c].append((b, d))
    # The mirror cuts a line that runs along its axis, or passes through a corner.
    seeds = [(a, b) for a, b in lines[skews[*lines.T] < GATE].tolist()] + [(a, b) for a, b in onward if a == b]
    best, most, met = dict[int, int](), 0, set[Pair]()
    for seed in seeds:
        if seed not in met:
            images, reached = {seed[0]: seed[1], seed[1]: seed[0]}, [seed]
            for a, b in (step for pair in reached for step in onward.get(pair, ())):
                if a not in images and b not in images:
                    images[a], images[b] = b, a
                    reached.append((a, b))
            met.update(images.items())
            count = sum(images.get(a) == b for pair in reached for a, b in onward.get(pair, ()))
            if count > most:
                best, most = images, count
    return best
