"""Choosing the edges between corners, and following strokes out to corners that only one view marks."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from sketchapp.geometry.arrays import Flags, Floats, Ints, unit
from sketchapp.roofs.predictors.fused.corners import Corners, depth_fit
from sketchapp.roofs.predictors.fused.marks import LOOSE_END
from sketchapp.roofs.predictors.fused.support import SAMPLES, Support, no_claims, support_of
from sketchapp.roofs.predictors.fused.survey import Survey
from sketchapp.roofs.wireframe import Wireframe

_LONGEST, _SHORTEST = 40.0, 0.4  # metres
_SURE = 4.0  # the score of a corner that casts no doubt on its edges
_LEAST = -0.5  # log odds; a doubtful edge is still worth more than the gap that it fills
_SLIDING = 1.5  # log odds; the price of choosing a corner's depth to suit its edge
_MOST_CORNERS, _MOST_LINKS = 120, 800


@dataclass(frozen=True, eq=False)
class Roof:
    corners: Corners
    edges: Ints  # (m, 2)
    scores: Floats  # (m,) log odds

    @property
    def points(self) -> Floats:
        return self.corners.points

    @property
    def lines(self) -> Floats:
        return self.points[self.edges]

    @property
    def degrees(self) -> Ints:
        return np.bincount(self.edges.ravel(), minlength=len(self.corners))

    @property
    def wireframe(self) -> Wireframe:
        return Wireframe(self.points, self.edges)

    def keeping(self, kept: Flags) -> Roof:
        """Returns the roof with only these corners, and the edges between them."""
        whole = kept[self.edges].all(axis=1)
        return Roof(self.corners[kept], (np.cumsum(kept) - 1)[self.edges[whole]], self.scores[whole])

    def around(self, corner: int) -> Ints:
        """Returns the corners that it is joined to."""
        return self.edges[:, ::-1][self.edges == corner]

    def joined(self, a: int, b: int, score: float) -> Roof:
        if a == b or b in self.around(a):
            return self
        return Roof(self.corners, np.vstack([self.edges, [a, b]]), np.append(self.scores, score))

    def without_edge(self, edge: int) -> Roof:
        return Roof(self.corners, np.delete(self.edges, edge, axis=0), np.delete(self.scores, edge))

    def with_corner_at(self, point: Floats, snap: float = 0.5) -> tuple[Roof, int]:
        """Returns the roof and a corner: one within `snap`, or else a new one, which splits any edge that it is on."""
        distances = np.linalg.norm(self.points - point, axis=1)
        if distances.min(initial=np.inf) < snap:
            return self, int(distances.argmin())
        roof, new = Roof(self.corners.inferred(point[None]), self.edges, self.scores), len(distances)
        for edge in np.flatnonzero(passes_through(self.lines, point[None]))[::-1].tolist():
            (a, b), score = self.edges[edge], self.scores[edge]
            roof = roof.without_edge(edge).joined(a, new, score).joined(new, b, score)
        return roof, new


def bearing_of(lines: Floats) -> float | None:
    """Returns the direction in plan, up to quarter turns, that most of the lines' length follows."""
    spans = lines[:, 1] - lines[:, 0]
    runs, turns = np.hypot(spans[:, 0], spans[:, 1]), np.exp(4j * np.arctan2(spans[:, 1], spans[:, 0]))
    if not len(lines):
        return None
    weights = runs**2 * np.where(np.abs(spans[:, 2]) < 0.1 * runs, 1, 0.3)
    agreeing = np.abs(turns[:, None] - turns) < 0.25
    return float(np.angle((weights * turns)[agreeing[(agreeing @ weights).argmax()]].sum()) / 4)


def plausibility(lines: Floats, bearing: float | None) -> Floats:
    """Returns the prior log odds of (..., 2, 3) edges.

    Most are level or sloping along the house's axes, or slope between them.
    """
    spans = lines[..., 1, :] - lines[..., 0, :]
    run, rise = np.hypot(spans[..., 0], spans[..., 1]), np.abs(spans[..., 2])

    def near(offsets: Floats, error: float) -> Floats:
        return np.exp(-((offsets / (error + 0.012 * run)) ** 2) / 2)

    square = diagonal = np.full(run.shape, 0.3)
    if bearing is not None:
        aside = np.abs((np.arctan2(spans[..., 1], spans[..., 0]) - bearing + np.pi / 4) % (np.pi / 2) - np.pi / 4)
        square, diagonal = near(run * np.sin(aside), 0.15), near(run * np.sin(np.pi / 4 - aside), 0.2)
    sloping = (rise > 0.12 * run) & (rise < 1.6 * run)
    odds = near(rise, 0.1) * (0.02 + 0.6 * square) + sloping * (0.025 + 0.3 * square + 0.2 * diagonal)
    return np.log(0.004 + odds) + 0.8


def claims_of(survey: Survey, roof: Roof) -> Flags:
    claimed = no_claims(survey)
    _claim(claimed, support_of(survey, roof.lines))
    return claimed


def _claim(claimed: Flags, support: Support) -> None:
    for slots in support.slots.reshape(-1, SAMPLES):
        slots = slots[slots >= 0]
        for stroke in set((slots // SAMPLES).tolist()):
            own = slots[slots // SAMPLES == stroke]
            claimed[own.min() : own.max() + 1] = True


def candidates(survey: Survey, corners: Corners, bearing: float | None) -> tuple[Ints, Floats, Support]:
    """Returns the pairs that some view bears out, their prior log odds and their support."""
    points = corners.points
    pairs = np.column_stack(np.triu_indices(len(points), 1))
    spans = points[pairs[:, 1]] - points[pairs[:, 0]]
    lengths = np.linalg.norm(spans, axis=1)
    pairs = pairs[(lengths > _SHORTEST) & (lengths < _LONGEST)]
    support = support_of(survey, points[pairs])
    shown = support.by_view().max(axis=1, initial=0) > 0.3
    pairs, support = pairs[shown], support[shown]
    direct = ~passes_through(points[pairs], points[corners.scores > _SURE])
    doubts = 0.25 * np.minimum(corners.scores - _SURE, 0)
    priors = plausibility(points[pairs], bearing) + doubts[pairs].sum(axis=1)
    # A sloping edge rises from an eave's end to an apex, and a level one joins two of a kind.
    votes = corners.votes(survey)
    peaks = np.clip(votes[:, 0] - votes[:, 1], -2, 2)[pairs] / 2
    rises = np.diff(points[pairs, 2])[:, 0]
    upper, lower = np.where(rises > 0, peaks.T[::-1], peaks.T)
    sloping_odds = np.minimum(upper, 0) - 0.5 * np.maximum(lower, 0)
    priors += 1.5 * np.where(np.abs(rises) > 0.3, sloping_odds, np.minimum(upper * lower, 0))
    return pairs[direct], priors[direct], support[direct]


def points_along(lines: Floats, count: int) -> Floats:
    """Returns (..., count, 3) points along (..., 2, 3) lines."""
    return np.linspace(lines[..., 0, :], lines[..., 1, :], count, axis=-2)


def passes_through(lines: Floats, points: Floats, radius: float = 0.25) -> Flags:
    """Returns whether each line has one of the points on it, clear of its ends."""
    spans = lines[:, 1] - lines[:, 0]
    lengths, offsets = np.linalg.norm(spans, axis=1, keepdims=True), points - lines[:, :1]
    along = np.einsum("epk,ek->ep", offsets, unit(spans))
    close = (offsets**2).sum(axis=-1) - along**2 < radius**2
    return (close & (along > 0.3) & (along < lengths - 0.3)).any(axis=1)


def connect(survey: Survey, corners: Corners, bearing: float | None) -> Roof:
    """Returns the corners joined greedily. An edge claims the strokes that it explains, so no other can use them."""
    corners = corners[np.argsort(-corners.scores)[:_MOST_CORNERS]]
    pairs, priors, support = candidates(survey, corners, bearing)
    directions = unit(corners.points[pairs[:, 1]] - corners.points[pairs[:, 0]])
    claimed, waiting, chosen, scores = no_claims(survey), np.arange(len(pairs)), [], []
    while len(waiting):
        odds = priors[waiting] + support[waiting].by_view(claimed).sum(axis=1)
        if odds.max() < _LEAST:
            break
        chosen.append(best := waiting[odds.argmax()])
        scores.append(odds.max())
        _claim(claimed, support[np.array([best])])
        # Two edges never leave a corner in the same direction.
        shared = pairs[waiting, :, None] == pairs[best]
        sense = (shared * [[1, -1], [-1, 1]]).sum(axis=(1, 2))
        waiting = waiting[(odds > _LEAST - 2) & (sense * (directions[waiting] @ directions[best]) < 0.96)]
    return Roof(corners, pairs[chosen].reshape(-1, 2), np.array(scores))


def follow_strokes(survey: Survey, roof: Roof, bearing: float | None) -> Corners:
    """Returns more corners, on rays that are still free.

    A stroke from a known corner to such a ray fixes a plane. The new corner slides along the ray until the line in
    that plane falls on strokes in the other views, and runs as roof edges do.
    """
    rays, claimed, points = survey.rays, claims_of(survey, roof), roof.points
    pixels, depths = survey.project(points)
    free = np.setdiff1d(np.flatnonzero(rays.arms > 0), roof.corners.rays)
    ray, corner = _linked(survey, free, pixels, claimed)
    # With no depth of its own, a corner is looked for about as far away as the one that it is joined to.
    expected = rays.depths.copy()
    unknown = np.isnan(expected[ray])
    expected[ray[unknown]] = depths[corner, rays.views[ray]][unknown]
    trials = expected[ray, None] * np.exp(np.linspace(-1, 1, 31) * np.where(unknown, 0.3, 0.14)[:, None])
    places = rays.at(ray[:, None], trials)
    lines = np.stack(np.broadcast_arrays(points[corner, None], places), axis=2)
    odds = support_of(survey, lines.reshape(-1, 2, 3)).by_view(claimed).sum(axis=1).reshape(trials.shape)
    odds += plausibility(lines, bearing) - _SLIDING

    found = []
    for each in np.unique(ray).tolist():
        own = np.flatnonzero(ray == each)
        totals = np.maximum(odds[own], 0).sum(axis=0) + depth_fit(trials[own[0]], rays.depths[each], survey.depth_error)
        if odds[own, best := totals.argmax()].max() > 0:
            found.append((totals[best] - 2 - 2 * (rays.kinds[each] == LOOSE_END), each, places[own[0], best]))
    corners = roof.corners
    for score, each, place in sorted(found, key=lambda proposal: -proposal[0]):
        if score > 0 and cdist([place], corners.points).min() > 0.6:
            own = np.where(np.arange(len(survey.sizes)) == rays.views[each], each, -1)
            corners += Corners(place[None], own[None], np.array([min(score / 2, _SURE - 1)]))
    return corners


def _linked(survey: Survey, free: Ints, pixels: Floats, claimed: Flags) -> tuple[Ints, Ints]:
    """Pairs of a free ray and a corner that an unclaimed stroke runs between, in the ray's view."""
    rays, found = survey.rays, [np.empty((2, 0), np.int64)]
    unclaimed = claimed[: len(survey.strokes) * SAMPLES].reshape(-1, SAMPLES).mean(axis=1) < 0.7
    for view in range(len(survey.sizes)):
        span = slice(*survey.stroke_starts[view : view + 2])
        strokes, own = survey.strokes[span][unclaimed[span]], free[rays.views[free] == view]
        starts, directions = rays.pixels[own, None], pixels[:, view] - rays.pixels[own, None]  # (r, n, 2)
        lengths, directions = np.linalg.norm(directions, axis=-1)[..., None], unit(directions)
        offsets = strokes - starts[:, None]  # (r, s, 2, 2)
        along = np.einsum("rnk,rsek->rnse", directions, offsets)
        aside = np.einsum("rnk,rsek->rnse", directions[..., ::-1] * [1, -1], offsets)
        covered = np.ptp(np.clip(along, 0, lengths[..., None]), axis=-1) * (np.abs(aside).max(axis=-1) < 7)
        ray, corner = np.nonzero(covered.sum(axis=-1) > 0.4 * lengths[..., 0])
        found.append(np.stack([own[ray], corner]))
    ray, corner = np.hstack(found)[:, :_MOST_LINKS]
    return ray, corner
