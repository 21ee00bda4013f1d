"""Triangulating corners: which rays, from different views, point at the same place."""

from __future__ import annotations

import heapq
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from sketchapp.geometry.arrays import Flags, Floats, Ints
from sketchapp.roofs.predictors.fused.marks import JUNCTION
from sketchapp.roofs.predictors.fused.survey import Survey

# Scores are log odds. A ray that fits perfectly earns this much, by its kind, against passing there by chance.
_EARNINGS = np.array([4.0, 4.0, 4.0, 3.2, 1.8])
_NO_ARMS, _WRONG_KIND, _NOT_MARKED = 1.0, 1.3, 0.6  # what is lost, for each view
_FREEDOM = 6.0  # the price of choosing three coordinates to suit
LIFTED = -1.0  # the score of a corner that one ray and a depth map place
_SAME_CORNER = 0.35  # metres
_MOST_SEEDS, _MOST_CANDIDATES = 900, 3000  # rays to pair, and crossings to follow up; eight views have about 200 rays


@dataclass(frozen=True, eq=False)
class Corners:
    points: Floats  # (n, 3)
    rays: Ints  # (n, v) each view's ray to it, or -1
    scores: Floats  # (n,)

    def __len__(self) -> int:
        return len(self.points)

    def __getitem__(self, which: Ints | Flags) -> Corners:
        return Corners(self.points[which], self.rays[which], self.scores[which])

    def __add__(self, more: Corners) -> Corners:
        return Corners(*map(np.concatenate, zip(vars(self).values(), vars(more).values(), strict=True)))

    def moved(self, points: Floats) -> Corners:
        return Corners(points, self.rays, self.scores)

    def votes(self, survey: Survey) -> Ints:
        """Returns, shaped (n, 3), how many views mark each with a blob of each of `CORNER_CLASSES`."""
        return ((survey.rays.kinds[self.rays, None] == np.arange(JUNCTION)) & (self.rays >= 0)[..., None]).sum(axis=1)

    def inferred(self, points: Floats) -> Corners:
        """Returns these corners and more, which no ray points at."""
        return self + Corners(points, np.full((len(points), self.rays.shape[1]), -1), np.zeros(len(points)))


def depth_fit(depths: Floats, expected: Floats, error: float) -> Floats:
    """Returns the log odds of depths by the depth map, which now and then describes another surface altogether."""
    misfit = np.log(np.maximum(depths, 1e-6) / expected) / error
    return np.nan_to_num(np.log(0.15 + 0.14 / error * np.exp(-(misfit**2) / 2)))


def triangulate(survey: Survey) -> Corners:
    """Returns corners, chosen greedily among pairs of rays that nearly meet. The best supported take rays first."""
    free = np.ones(len(survey.rays), bool)
    proposed = _gathered(survey, _gathered(survey, _crossings(survey), free).points, free)
    proposed = proposed[np.unique(proposed.rays, axis=0, return_index=True)[1]]
    queue = [(-score, number) for number, score in enumerate(proposed.scores.tolist()) if score > 0]
    heapq.heapify(queue)
    points, rays, scores = proposed.points.copy(), proposed.rays.copy(), proposed.scores.copy()
    chosen: list[int] = []
    while queue:
        _, number = heapq.heappop(queue)
        own = rays[number][rays[number] >= 0]
        if free[own].all():
            free[own] = False
            if np.linalg.norm(points[chosen] - points[number], axis=1).min(initial=np.inf) > _SAME_CORNER:
                chosen.append(number)
        elif np.count_nonzero(free[own]) >= 2:
            rest = np.where(free[rays[number]], rays[number], -1)[None]
            again = _solved(survey, points[[number]], rest)
            points[number], rays[number], scores[number] = again.points[0], again.rays[0], again.scores[0]
            if scores[number] > 0:
                heapq.heappush(queue, (-scores[number], number))
    return Corners(points, rays, scores)[np.array(chosen, np.int64)]


def lifted(survey: Survey, besides: Corners | None = None) -> Corners:
    """Returns a corner on each ray to a blob or junction, where its depth map puts it.

    Of any that crowd, the first stands.
    """
    rays = survey.rays
    usable = np.flatnonzero(np.isfinite(rays.depths) & (rays.kinds <= JUNCTION) & (rays.arms > 0))
    usable = usable[:_MOST_CANDIDATES] if besides is None else np.setdiff1d(usable[:_MOST_CANDIDATES], besides.rays)
    points = rays.at(usable, rays.depths[usable])
    own = np.where(rays.views[usable, None] == np.arange(len(survey.sizes)), usable[:, None], -1)
    crowded = np.tril(cdist(points, points) < 2 * _SAME_CORNER, -1).any(axis=1)
    if besides is not None:
        crowded |= (cdist(points, besides.points) < 3 * _SAME_CORNER).any(axis=1)
    return Corners(points, own, np.full(len(points), LIFTED))[~crowded]


def _crossings(survey: Survey) -> Floats:
    """Returns where pairs of rays pass close, at depths that the depth maps allow."""
    rays = survey.rays
    seeds = np.sort(np.argsort(-_EARNINGS[rays.kinds] - (rays.arms > 0), kind="stable")[:_MOST_SEEDS])
    a, b = seeds[np.array(np.nonzero(rays.views[seeds, None] < rays.views[seeds]))]
    u, v, offset = rays.directions[a], rays.directions[b], rays.origins[b] - rays.origins[a]
    uu, uv, vv, uo, vo = (np.einsum("ij,ij->i", *pair) for pair in ((u, u), (u, v), (v, v), (u, offset), (v, offset)))
    depths = np.stack([uo * vv - vo * uv, uo * uv - vo * uu]) / np.maximum(uu * vv - uv**2, 1e-9)
    pairs = np.stack([a, b])
    ends = rays.at(pairs, depths)
    slack = np.hypot(*(depths * (rays.errors / rays.focals)[pairs]))
    misfit = np.linalg.norm(ends[0] - ends[1], axis=1) / np.maximum(slack, 1e-9)
    close = np.flatnonzero((depths > 1).all(axis=0) & (misfit < 3))
    odds = depth_fit(depths[:, close], rays.depths[pairs[:, close]], survey.depth_error).sum(axis=0)
    odds += _EARNINGS[rays.kinds[pairs[:, close]]].sum(axis=0) - misfit[close] ** 2 / 2
    return ends.mean(axis=0)[close[np.argsort(-odds)[: min(_MOST_CANDIDATES, np.count_nonzero(odds > 4))]]]


def _earnings(survey: Survey, rays: Ints, pixels: Floats, depths: Floats) -> Floats:
    """Returns what rays earn for points that their views see at these pixels and depths."""
    known = survey.rays
    misfit = ((pixels - known.pixels[rays]) ** 2).sum(axis=-1) / known.errors[rays] ** 2
    earned = _EARNINGS[known.kinds[rays]] - _NO_ARMS * (known.arms[rays] == 0) - misfit / 2
    return earned + depth_fit(depths, known.depths[rays], survey.depth_error)


def _gathered(survey: Survey, points: Floats, free: Flags) -> Corners:
    """Returns the points as corners. Each takes the best free ray of each view, and moves to suit them."""
    pixels, depths = survey.project(points)
    rays = np.full(depths.shape, -1)
    for view in range(len(survey.sizes)):
        if len(options := np.flatnonzero(free & (survey.rays.views == view))):
            earned = _earnings(survey, options, pixels[:, view, None], depths[:, view, None])
            rays[:, view] = np.where(earned.max(axis=1) > 0, options[earned.argmax(axis=1)], -1)
    enough = (rays >= 0).sum(axis=1) >= 2
    return _solved(survey, points[enough], rays[enough])


def ray_equations(survey: Survey, rays: Ints, depths: Floats) -> tuple[Floats, Floats]:
    """Returns (..., 3, 3) factors and (..., 3) targets for a point's pixel and depth, in standard errors."""
    known, projections = survey.rays, survey.projections[survey.rays.views[rays]]
    depths = np.maximum(depths, 0.1)
    expected = np.nan_to_num(known.depths[rays])
    rows = projections.copy()
    rows[..., :2, :] -= known.pixels[rays][..., None] * projections[..., 2:, :]
    rows[..., :2, :] /= (known.errors[rays] * depths)[..., None, None]
    rows[..., 2, 3] -= expected
    misfit = (expected / depths - 1) / survey.depth_error
    rows[..., 2, :] /= (survey.depth_error * depths * (1 + (misfit / 2.5) ** 4))[..., None]
    return rows[..., :3], -rows[..., 3]


def _solved(survey: Survey, points: Floats, rays: Ints) -> Corners:
    used = rays >= 0
    factors, targets = ray_equations(survey, rays, survey.project(points)[1])
    factors = (factors * used[..., None, None]).reshape(len(points), 3 * rays.shape[1], 3)
    turned = factors.transpose(0, 2, 1)
    pull = turned @ targets.reshape(*factors.shape[:2], 1) + 0.01 * points[..., None]
    points = np.linalg.solve(turned @ factors + 0.01 * np.eye(3), pull)[..., 0].astype(np.float64)

    pixels, depths = survey.project(points)
    scores = (_earnings(survey, rays, pixels, depths) * used).sum(axis=1) - _FREEDOM
    votes = Corners(points, rays, scores).votes(survey)
    scores -= _WRONG_KIND * (votes.sum(axis=1) - votes.max(axis=1))
    scores -= _NOT_MARKED * (survey.in_sight(pixels, depths) & ~used).sum(axis=1)
    return Corners(points, rays, scores)
