"""The straight lines in plan along which a roof may change plane or end: creases, steps and its outline."""

from collections.abc import Iterator
from itertools import compress

import numpy as np

from sketchapp.geometry.arrays import Floats, Ints, norms, unit
from sketchapp.roofs.facets import heights
from sketchapp.roofs.predictors.scan.plan import PIXELS, PlanView
from sketchapp.roofs.predictors.scan.planes import Patches
from sketchapp.roofs.predictors.scan.sides import at_edge, outwards_of, sides_of

_STEP_GRAIN = 1.4  # a step is less well marked than the outline, which walls and gutters show too
_TURN, _STEP_TURN = 1.0, 2.0  # log odds against turning a side
_BEAM = 0.04  # metres: a pulse that only grazes a step is returned from its top
_LEAST_FOLD = 0.08  # the change of slope across a crease
_SAME_WAY = np.radians(4)
_MOST_BEARINGS = 6


def borders_of(patches: Patches, plan: PlanView, bearings: Floats) -> Floats:
    """Returns (m, 2, 2) segments. One that a better measured one already stands for only makes that one longer."""
    labels, outline = np.where(plan.covered, patches.owners[plan.nearest], -1), []
    for ring in plan.outlines(plan.covered):
        sides = [at_edge(side, plan.rim, _TURN) for side in sides_of(ring, bearings, plan.grain)]
        outline += [*sides, *_jogs(sides, [True] * len(sides), plan.spacing)]
    creases, (tops, rest) = list(_creases(patches, plan, labels)), _sides_of_faces(patches, plan, labels, bearings)
    borders = np.empty((0, 2, 2))
    for kind, slack in (outline, 0.25), (creases, 0.1), (tops, 0.8), (rest, 1.5):
        for side in sorted(kind, key=lambda side: -np.hypot(*(side[1] - side[0]))):
            borders = _with_border(borders, side, slack * plan.spacing)
    return borders


def _sides_of_faces(
    patches: Patches, plan: PlanView, labels: Ints, bearings: Floats
) -> tuple[list[Floats], list[Floats]]:
    """Returns the sides that are the tops of steps, and the rest. A step's foot may lie in its shadow."""
    tops, rest = [], []
    for label in range(len(patches.planes)):
        rim = plan.rim[plan.rim.hosts == label]
        surface = rim[~rim.on_walls]
        for ring in plan.rings_around(rim.places, patches.owners == label):
            sides = list(sides_of(ring, bearings, _STEP_GRAIN * plan.grain))
            are_tops = [_looks_down(side, label, labels, patches.planes, plan) for side in sides]
            for k in np.flatnonzero(are_tops):
                sides[k] = at_edge(sides[k], surface, _STEP_TURN) - _BEAM * outwards_of(sides[k])
            tops += [*compress(sides, are_tops), *_jogs(sides, are_tops, plan.spacing)]
            rest += [side for side, is_top in zip(sides, are_tops, strict=True) if not is_top]
    return tops, rest


def _looks_down(side: Floats, label: int, labels: Ints, planes: Floats, plan: PlanView) -> bool:
    """Returns whether a lower plane lies beyond much of a side, by more than a misplaced crease would explain."""
    along = np.linspace(side[0], side[1], 7)[1:-1]
    beyond = along + outwards_of(side) * plan.spacing * np.array([1, 2, 4])[:, None, None]
    pixels = np.clip(np.rint((beyond - plan.origin) / plan.pixel), 0, np.subtract(labels.shape, 1)).astype(int)
    others = labels[pixels[..., 0], pixels[..., 1]]
    folds = planes[label] - planes[others]
    lower = np.vecdot(folds[..., :2], along) + folds[..., 2] > norms(folds[..., :2]) * plan.pixel
    return bool((lower & (others >= 0)).any(axis=0).sum() >= 2)


def _jogs(sides: list[Floats], wanted: list[bool], spacing: float) -> Iterator[Floats]:
    """Yields a short side across each jog, where two wanted sides in a row would not meet nearby."""
    for k, following in enumerate(sides):
        side = sides[k - 1]
        outwards, middle = outwards_of(side), (side[1] + following[0]) / 2
        sine = abs(outwards @ unit(following[1] - following[0]))
        if wanted[k - 1] and wanted[k] and abs(outwards @ (following[0] - side[1])) > 4 * spacing * sine:
            yield middle + np.outer([-1, 1], outwards) * spacing


def _with_border(borders: Floats, side: Floats, slack: float) -> Floats:
    """Returns the borders and the side, or them with one that passes within `slack` of its ends made to cover it."""
    starts, spans = borders[:, 0], borders[:, 1] - borders[:, 0]
    ways, offsets = unit(spans), side - starts[:, None]
    along = (offsets * ways[:, None]).sum(axis=2)
    across = np.abs(offsets[..., 0] * ways[:, None, 1] - offsets[..., 1] * ways[:, None, 0]).max(axis=1)
    lengths, length = np.linalg.norm(spans, axis=1), np.hypot(*(side[1] - side[0]))
    same = (across < slack) & (along.max(axis=1) > -length) & (along.min(axis=1) < lengths + length)
    same &= np.ptp(along, axis=1) > 0.7 * length
    if not same.any():
        return np.concatenate([borders, side[None]])
    best = np.where(same, across, np.inf).argmin()
    borders[best] = starts[best] + np.outer([min(0, *along[best]), max(lengths[best], *along[best])], ways[best])
    return borders


def _creases(patches: Patches, plan: PlanView, labels: Ints) -> Iterator[Floats]:
    """Yields the segments in which two planes meet, if their points meet there too."""
    found = []
    for here, there in (labels[:-1], labels[1:]), (labels[:, :-1], labels[:, 1:]):
        x, y = np.nonzero((here != there) & (here >= 0) & (there >= 0))
        found.append(np.column_stack([np.sort([here[x, y], there[x, y]], axis=0).T, x, y]))
    rows = np.concatenate(found)
    rows = rows[np.lexsort(rows.T[:2])]
    for border in np.split(rows, 1 + np.flatnonzero(np.diff(rows[:, :2], axis=0).any(axis=1))) if len(rows) else ():
        fold = patches.planes[border[0, 0]] - patches.planes[border[0, 1]]
        if (steepness := np.hypot(*fold[:2])) > _LEAST_FOLD:
            line, places = fold / steepness, border[:, 2:] * plan.pixel + plan.origin
            places = places[np.abs(heights(line, places)) < 1.5 * plan.spacing + patches.tolerance / steepness]
            along = places @ (way := np.array([-line[1], line[0]]))
            if len(places) > 2 * PIXELS and np.ptp(along) > 2 * plan.spacing:
                yield np.outer([along.min(), along.max()], way) - line[2] * line[:2]


def bearings_of(patches: Patches, plan: PlanView) -> Floats:
    """Returns the building's own directions, modulo a right angle: the modes of those of its outline and slopes."""
    free = [side for ring in plan.outlines(plan.covered) for side in sides_of(ring, np.empty(0), plan.grain)]
    sides, spacing = np.reshape([at_edge(side, plan.rim, 0) for side in free], (-1, 2, 2)), plan.spacing
    spans, slopes = sides[:, 1] - sides[:, 0], patches.planes[:, :2]
    lengths, widths = norms(spans), spacing * np.sqrt(np.bincount(patches.owners + 1)[1:])
    ways = np.concatenate([spans, slopes])
    angles, bearings = np.arctan2(ways[:, 1], ways[:, 0]), list[float]()
    weights = np.concatenate([lengths, widths * np.clip(4 * norms(slopes) - 0.4, 0, 1)]) ** 2
    # A side's direction errs by the gaps between its last points, and a slope's by its sag over its rise.
    errors = np.append((2 * spacing**2 / lengths + 0.05) / lengths, 0.002 + 0.03 / (widths * norms(slopes) + 1e-9))
    turns = (angles - angles[:, None] + np.pi / 4) % (np.pi / 2) - np.pi / 4
    while len(bearings) < _MOST_BEARINGS and weights.any():
        votes = weights * (np.abs(turns) < _SAME_WAY)
        best = votes.sum(axis=1).argmax()
        if bearings and votes[best].sum() < (20 * spacing) ** 2:
            break
        bearings.append(angles[best] + np.average(turns[best], weights=(votes[best] > 0) / errors**2))
        weights = weights * (np.abs(turns[best]) > 2 * _SAME_WAY)
    return np.array(bearings)
