"""Level regular polygons about one upright axis, as a pot, a spire or a pillar has. Each gives its corners' depths.

A *layout* is what the rings share: how much the camera squashes them, where on the page their axis is, and the bearing
of one corner. Two sides in a row suggest a layout. Under that, any line that is a side has only a radius left to fit,
and so passes two tests. Bearings are anticlockwise in plan, from the page's right.
"""

from __future__ import annotations

from dataclasses import dataclass
from itertools import permutations

import numpy as np

from sketchapp.constraints.conditions import Conditions, linear, square_to
from sketchapp.geometry.arrays import Floats, Ints
from sketchapp.solver.model import camera_model
from sketchapp.solver.model.camera_model import ORTHOGRAPHIC, CameraGuess
from sketchapp.solver.sight.arrangement import Arrangement
from sketchapp.solver.sight.labelling import KnownDepths

ORDERS = np.array([4, 5, 6, 8, 10, 12])
SQUASHES = 0.15, 0.85  # the least and greatest sine of the elevation
OFF_CENTRE = 0.2  # of the drawing's width: the furthest that the axis is from its middle
GATE = 3.0  # standard errors
LEAST_SHARE = 0.35  # of the corners
MOST_LAYOUTS, STEPS = 24, 3


@dataclass(frozen=True, eq=False)
class Rings(KnownDepths):
    order: int
    sides: Ints  # (k, 2) vertices, anticlockwise
    bearings: Floats  # (k, 2) of those
    tips: Ints  # vertices on the axis
    squash: float

    @property
    def views(self) -> list[CameraGuess]:
        """Each puts the solid's axes along mirrors of the rings."""
        count = self.order // np.gcd(self.order, 2)
        settings = np.zeros((count, camera_model.SETTINGS))
        settings[:, camera_model.AZIMUTH] = (np.arange(count) * np.pi / self.order - self.bearings[0, 0]) % (np.pi / 2)
        settings[:, camera_model.ELEVATION] = np.arcsin(self.squash)
        return [CameraGuess(ORTHOGRAPHIC, own) for own in settings]

    def ring(self, corner_at: Ints) -> tuple[int, int, int] | None:
        """The corners of the surest side that has them, and the order."""
        return next(((a, b, self.order) for a, b in corner_at[self.sides].tolist() if min(a, b) >= 0), None)

    def conditions(self, corner_at: Ints, view: CameraGuess) -> Conditions:
        """Each side is level, keeps its bearing, and has the same centre as the first. Each tip is over that."""
        kept = (corner_at[self.sides] >= 0).all(axis=1)
        if not len(sides := corner_at[self.sides[kept]]):
            return Conditions.joined([])
        outwards = np.exp(1j * (self.bearings[kept, 0] + np.pi / self.order + view.settings[camera_model.AZIMUTH]))
        normals = np.column_stack([outwards.real, outwards.imag, np.zeros(len(sides))])
        inwards = np.array([[0, -1, 0], [1, 0, 0]]) / (2 * np.tan(np.pi / self.order))
        centre = np.stack([np.eye(3)[:2] / 2 - inwards, np.eye(3)[:2] / 2 + inwards], axis=1)
        tips = corner_at[self.tips]
        others = np.vstack([sides[1:], tips[tips >= 0, None].repeat(2, axis=1)])
        members = np.hstack([others, np.broadcast_to(sides[0], others.shape)]).repeat(2, axis=0)
        centred = linear(members, np.tile(np.hstack([centre, -centre]), (len(others), 1, 1)))
        return Conditions.joined([square_to(sides, [0, 0, 1]), square_to(sides, normals), centred])


def rings(arrangement: Arrangement, noise: float) -> Rings | None:
    """The rings of the layout that explains most, or None if they hold too few of the drawing's corners."""
    sketch, lines = arrangement.sketch, np.unique(np.sort(arrangement.lines), axis=0)
    lines = lines[(np.bincount(lines.ravel())[lines] > 1).all(axis=1)]
    page, errors, darts = sketch.page, sketch.errors(noise) + 2e-5, np.vstack([lines, lines[:, ::-1]])
    orders, layouts = _suggested(page, errors, lines)
    if len(orders) < 2:
        return None
    ends, slacks = page[darts], np.hypot(*errors[darts].T) / np.sqrt(2)
    chance = np.log(np.hypot(*(ends[:, 1] - ends[:, 0]).T) * 0.05 / slacks**2 / orders[:, None])
    nudges = 1e-6 * np.eye(4, 3, -1)[:, None]
    for step in range(STEPS):  # robust Gauss-Newton, for every layout at once
        misses = _as_sides(ends, orders, layouts + nudges)[0] / slacks[:, None]
        weights = (1 + (misses[0] ** 2).sum(axis=-1, keepdims=True) / (GATE * (STEPS - step)) ** 2) ** -2
        slopes = np.clip((misses[1:] - misses[0]) / 1e-6, -1e7, 1e7) * weights
        slopes = slopes.reshape(3, len(orders), -1).transpose(1, 0, 2)
        pulls = slopes @ (misses[0] * weights).reshape(len(orders), -1, 1)
        layouts = layouts - np.linalg.solve(slopes @ slopes.mT + 100 * np.eye(3), pulls)[..., 0]
        layouts[:, 0] = np.clip(layouts[:, 0], *SQUASHES)
    misses, radii, bearings = _as_sides(ends, orders, layouts)
    squares = (misses**2).sum(axis=-1) / slacks**2
    gains = np.maximum(chance - squares / 2, 0) * (squares < 1.5 * GATE**2)
    best = int(gains.reshape(len(orders), 2, -1).max(axis=1).sum(axis=1).argmax())
    gains, radii, bearings, squash = gains[best], radii[best], bearings[best], float(layouts[best, 0])

    # Sides that carry on from one another go first, and one that contradicts an earlier one is none.
    fitting = np.flatnonzero(gains > 0)
    follows = (darts[fitting, 1, None] == darts[fitting, 0]) & (darts[fitting, 0, None] != darts[fitting, 1])
    follows &= np.cos(bearings[fitting, 1, None] - bearings[fitting, 0]) > 0.99
    support = gains[fitting] + (follows | follows.T) @ gains[fitting]
    own = (ends[..., 1] * squash - radii[:, None] * np.sin(bearings)) / np.sqrt(1 - squash**2)
    spreads = 1.2 * slacks * np.sqrt((1 + np.sin(bearings) ** 2).sum(axis=1) / (np.cos(bearings) ** 2).sum(axis=1))
    nearness, doubts, kept = np.full(len(page), np.nan), np.full(len(page), np.nan), []
    for dart in fitting[np.argsort(-support, kind="stable")].tolist():
        vertices = darts[dart]
        if not (np.abs(own[dart] - nearness[vertices]) > GATE * np.hypot(spreads[dart], doubts[vertices])).any():
            surer = ~(doubts[vertices] < spreads[dart])
            nearness[vertices[surer]], doubts[vertices[surer]] = own[dart, surer], spreads[dart]
            kept.append(dart)
    if np.isfinite(nearness).sum() < max(LEAST_SHARE * len(np.unique(lines)), 6):
        return None
    spokes = np.bincount(darts[:, 0], np.isfinite(nearness[darts[:, 1]]), len(page))
    tips = np.flatnonzero(np.isnan(nearness) & (spokes > 2) & (np.abs(page[:, 0] - layouts[best, 1]) < GATE * errors))
    nearness[tips], doubts[tips] = page[tips, 1] * squash / np.sqrt(1 - squash**2), errors[tips]
    return Rings(nearness, doubts, int(orders[best]), darts[kept], bearings[kept], tips, squash)


def _suggested(page: Floats, errors: Floats, lines: Ints) -> tuple[Ints, Floats]:
    """The order and the layout of the ring that each two lines in a row could be sides of, surest first."""
    around: list[list[int]] = [[] for _ in page]
    for a, b in lines.tolist():
        around[a].append(b)
        around[b].append(a)
    triples = np.array(
        [(a, corner, b) for corner, others in enumerate(around) for a, b in permutations(others[:6], 2)], np.int64
    ).reshape(-1, 3)
    (px, qx), (py, qy) = np.diff(page[triples], axis=1).T[..., None]
    cosines, sines = np.cos(2 * np.pi / ORDERS), np.sin(2 * np.pi / ORDERS)
    # In plan, the second side is the first one turned. That is two linear equations in the squash.
    rates, targets = np.array([qx - cosines * px, sines * px]), np.array([-sines * py, qy - cosines * py])
    sizes, error = np.hypot(*rates) + 1e-12, 2 * np.sqrt((errors[triples] ** 2).mean(axis=1, keepdims=True))
    squashes = np.clip((rates * targets).sum(axis=0) / sizes**2, *SQUASHES)
    # From the first corner to the third is a chord, whose bisector passes through the second.
    chords = px + qx + 1j * (py + qy) / squashes
    places = page[triples[:, 1], :1] - chords.imag / (2 * sines)
    fitting = (np.hypot(*(rates * squashes - targets)) < GATE * error) & (error < 0.12 * sizes)
    fitting &= np.abs(places - (page[:, 0].min() + page[:, 0].max()) / 2) < OFF_CENTRE * np.ptp(page[:, 0])
    surest = np.argsort((error / sizes)[fitting], kind="stable")[:MOST_LAYOUTS]
    layouts = np.stack([squashes, places, np.angle(chords) - np.pi / 2], axis=-1)
    return ORDERS[fitting.nonzero()[1][surest]], layouts[fitting][surest]


def _as_sides(ends: Floats, orders: Ints, layouts: Floats) -> tuple[Floats, Floats, Floats]:
    """For each of (..., k, 3) layouts and (d, 2, 2) lines, taken as the side whose heading is nearest: its three misses
    on the page, its ring's radius, and its ends' bearings."""
    squash, place, bearing = np.moveaxis(layouts[..., None], -2, 0)
    step, (run, rise) = 2 * np.pi / orders[:, None], (ends[:, 1] - ends[:, 0]).T
    first = bearing + step * np.round((np.arctan2(rise / squash, run) - np.pi / 2 - bearing) / step - 0.5)
    bearings = np.stack([first, first + step], axis=-1)
    drawn = np.stack(np.broadcast_arrays(ends[:, 0, 0] - place, ends[:, 1, 0] - place, rise / np.sqrt(2)), axis=-1)
    model = np.concatenate([np.cos(bearings), np.diff(np.sin(bearings)) * squash[..., None] / np.sqrt(2)], axis=-1)
    radii = np.maximum(np.vecdot(drawn, model) / np.vecdot(model, model), 0)
    return drawn - radii[..., None] * model, radii, bearings
