"""Corners that mirror each other on the page. Under a parallel camera, each such pair gives both of their depths.

A corner and its image lie along the mirror's axis, and their middle is in the mirror. That tells a slanted line from
one that it happens to look parallel to, and places parts that no line joins in depth.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from sketchapp.constraints.conditions import Conditions
from sketchapp.geometry.arrays import Flags, Floats, Ints, norms, unit
from sketchapp.geometry.facts import Kind
from sketchapp.geometry.segments import cross
from sketchapp.solver.fitting.symmetries import MIRRORS, Symmetry
from sketchapp.solver.model.camera_model import CameraGuess, seen_in
from sketchapp.solver.sight.arrangement import Arrangement
from sketchapp.solver.sight.labelling import Labelling, axis_costs
from sketchapp.solver.sight.surface import VisibleSurface
from sketchapp.solver.sight.voting import Lift, lifts

LEAST_SHARE = 0.3  # of the corners: fewer are paired in any drawing with a box in it
GATE = 3.0  # standard errors
STRAY = 0.005  # radians: how far the camera may be off

Pair = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Twins:
    """What one mirror says of each of the sketch's vertices."""

    axis: int
    images: Ints  # -1 for one that has no image in sight
    nearness: Floats  # but for a shift that all share; NaN for such a one
    errors: Floats

    def belied_by(self, vertices: Ints, nearness: Floats) -> bool:
        misses = self.nearness[vertices] - nearness
        if np.isnan(misses).all():
            return False
        return bool((np.abs(misses - np.nanmedian(misses)) > GATE * self.errors[vertices]).any())


def mirror_twins(arrangement: Arrangement, view: CameraGuess, noise: float) -> list[Twins]:
    """For each upright mirror under which enough of the drawing pairs off."""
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
            found.append(Twins(axis, np.array([images.get(v, -1) for v in range(len(page))]), nearness, doubts))
    return found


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


def allowed_axes(arrangement: Arrangement, view: CameraGuess, noise: float, mirrors: list[Twins]) -> Flags:
    """(s, 4): a line cannot follow an axis along which it would climb more or less than its ends' images say."""
    axes, (starts, ends) = axis_costs(arrangement, view, noise)[1], arrangement.lines.T
    runs = arrangement.sketch.page[ends] - arrangement.sketch.page[starts]
    climbs = np.vecdot(runs[:, None], axes[..., :2]) / (norms(axes[..., :2]) ** 2 + 1e-12) * axes[..., 2]
    allowed = np.ones((len(runs), 4), bool)
    for twins in mirrors:
        misses = climbs - (twins.nearness[ends] - twins.nearness[starts])[:, None]
        allowed[:, :3] &= ~(np.abs(misses) > 2 * np.hypot(twins.errors[starts], twins.errors[ends])[:, None])
    return allowed


def mirrored(labelling: Labelling, mirrors: list[Twins]) -> Lift:
    """Its lift, in which the twins that the planes allow are to be exact images."""
    lift = lifts(_updated(labelling, mirrors))[0]
    surface, choices = lift.surface, []
    real = np.flatnonzero(~surface.stems)
    corner_at = np.full(len(surface.arrangement.page) + 1, -1)
    corner_at[surface.junctions[real]] = real
    for twins in mirrors:
        misses = twins.nearness[surface.junctions] - seen_in(lift.state)[:, 2]
        own = real[~np.isnan(misses[real]) & (corner_at[surface.junctions[real]] == real)]
        if len(own):
            own = own[np.abs(misses[own] - np.median(misses[own])) < twins.errors[surface.junctions[own]] + 2e-3]
        images = corner_at[twins.images[surface.junctions[own]]]
        if np.count_nonzero(paired := np.isin(images, own)) > 2:
            choices.append(Symmetry(Kind.MIRROR, MIRRORS[twins.axis], own[paired], images[paired]).conditions)
    return replace(lift, choices=Conditions.joined(choices or [lift.choices]))


def _updated(labelling: Labelling, mirrors: list[Twins]) -> Labelling:
    """With its planes updated by the twins' depths. Those that the planes refute count for little."""
    surface = VisibleSurface.of(labelling.arrangement, labelling.labels, labelling.axes)
    planes, covariance = labelling.planes, labelling.covariance
    for twins in mirrors:
        known = ~surface.stems & ~np.isnan(twins.nearness[surface.junctions])
        darts, vertices = surface.corners[known], surface.junctions[known]
        if len(darts) < 2:
            continue
        rows = np.zeros((len(darts), len(planes)))
        np.put_along_axis(rows, labelling.columns[darts], labelling.probes[darts], axis=1)
        misses, variances = twins.nearness[vertices] - rows @ planes, (twins.errors[vertices] + 5e-4) ** 2
        spread, doubts = rows @ covariance @ rows.T + 1.0, variances  # the mirror itself may be anywhere
        for _ in range(3):
            left = doubts * np.linalg.solve(spread + np.diag(doubts), misses)
            doubts = variances * (1 + left**2 / variances / 4) ** 2
        gain = np.linalg.solve(spread + np.diag(doubts), rows @ covariance).T
        planes, covariance = planes + gain @ misses, covariance - gain @ rows @ covariance
    return replace(labelling, planes=planes, covariance=covariance)
