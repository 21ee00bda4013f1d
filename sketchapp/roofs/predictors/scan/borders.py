"""The straight lines in plan along which a roof may change plane or end: creases, steps and its outline."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from scipy import ndimage

from sketchapp.geometry.arrays import Floats, Ints, unit
from sketchapp.kernels import kernel
from sketchapp.roofs.facets import heights
from sketchapp.roofs.predictors.scan.plan import PIXELS, PlanView
from sketchapp.roofs.predictors.scan.planes import Patches

# What one more side costs, and a direction of its own, as a side's squared error along its length, in cubic grains.
_CORNER, _ASKEW = 5.0, 3.5
_STEP_GRAIN = 1.4  # a step is less well marked than the outline, which walls and gutters show too
_SHORTFALL = 0.15  # spacings, from the last points on a roof to its edge
_TURN = 1.0  # log odds against turning a side of the outline
_LEAST_FOLD = 0.08  # the change of slope across a crease
_SAME_WAY = np.radians(4)
_MOST_BEARINGS = 6
_LONGEST_SIDE = 400  # samples


def borders_of(patches: Patches, plan: PlanView, regularise: bool) -> Floats:
    """(m, 2, 2) segments. One that an earlier one already stands for only makes that one longer."""
    labels = np.where(plan.covered, patches.owners[plan.nearest], -1)
    rings = plan.outlines(plan.covered)
    free = np.array([side for ring in rings for side in _sides(ring, np.empty(0), plan.grain)]).reshape(-1, 2, 2)
    bearings = _bearings(patches, free, plan.spacing) if regularise else np.empty(0)
    outline = []
    for ring in rings:
        outline += _closed([_at_edge(side, plan) for side in _sides(ring, bearings, plan.grain)], plan.spacing)
    steps = []
    for label, box in enumerate(ndimage.find_objects(labels + 1)):
        for ring in plan.outlines(labels[box] == label, (box[0].start, box[1].start)) if box else ():
            sides = _sides(ring, bearings, _STEP_GRAIN * plan.grain)
            steps += _closed([side + _outwards(side) * plan.pixel / 2 for side in sides], plan.spacing)
    borders = np.empty((0, 2, 2))
    for kind, slack in (outline, 0.25), (list(_creases(patches, plan, labels)), 0.1), (steps, 0.8):
        for side in sorted(kind, key=lambda side: -np.hypot(*(side[1] - side[0]))):
            borders = _with_border(borders, side, slack * plan.spacing)
    return borders


def _outwards(side: Floats) -> Floats:
    """To its right."""
    return unit(side[1] - side[0])[::-1] * (1, -1)


def _closed(sides: list[Floats], spacing: float) -> list[Floats]:
    """With a short side across each jog, where two sides in a row would not meet nearby."""
    jogs = []
    for side, following in zip(sides, sides[1:] + sides[:1], strict=True):
        outwards, middle = _outwards(side), (side[1] + following[0]) / 2
        sine = abs(outwards @ unit(following[1] - following[0]))
        if abs(outwards @ (following[0] - side[1])) > 4 * spacing * sine:
            jogs.append(middle + np.outer([-1, 1], outwards) * spacing)
    return sides + jogs


def _with_border(borders: Floats, side: Floats, slack: float) -> Floats:
    """With the side added, or with a border that passes within `slack` of its ends lengthened to cover it."""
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
    """Where two planes meet, if their points meet there too."""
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


def _bearings(patches: Patches, sides: Floats, spacing: float) -> Floats:
    """The building's own directions, modulo a right angle: the modes of those of its outline and its slopes."""
    spans, slopes = sides[:, 1] - sides[:, 0], patches.planes[:, :2]
    widths = spacing * np.sqrt(np.bincount(patches.owners + 1)[1:])
    ways = np.concatenate([spans, slopes])
    lengths = np.concatenate([np.linalg.norm(spans, axis=1), widths * np.clip(4 * np.hypot(*slopes.T) - 0.4, 0, 1)])
    angles, weights, bearings = np.arctan2(ways[:, 1], ways[:, 0]), lengths**2, list[float]()
    while len(bearings) < _MOST_BEARINGS and weights.any():
        turns = (angles - angles[:, None] + np.pi / 4) % (np.pi / 2) - np.pi / 4
        votes = weights * (np.abs(turns) < _SAME_WAY)
        best = votes.sum(axis=1).argmax()
        if bearings and votes[best].sum() < (20 * spacing) ** 2:
            break
        bearings.append(angles[best] + np.average(turns[best], weights=votes[best]))
        weights = weights * (np.abs(turns[best]) > 2 * _SAME_WAY)
    return np.array(bearings)


def _sides(ring: Floats, bearings: Floats, grain: float) -> Iterator[Floats]:
    """The (2, 2) sides that explain a ring at the least cost, in its order."""
    ring = np.roll(ring, -np.linalg.norm(ring - ring.mean(axis=0), axis=1).argmax(), axis=0)  # to start at a corner
    ring = np.concatenate([ring[::2], ring[:1]])
    step = np.linalg.norm(np.diff(ring, axis=0), axis=1).mean()
    price = grain**3 / step
    breaks, angles = _segment(
        ring - ring[0], np.append(bearings, bearings + np.pi / 2), _CORNER * price, _ASKEW * price
    )
    for (start, end), angle in zip(pairwise(breaks), angles, strict=True):
        way, centre = np.array([np.cos(angle), np.sin(angle)]), ring[start : end + 1].mean(axis=0)
        along = (ring[[start, end]] - centre) @ way
        if abs(along[1] - along[0]) > 1.5 * grain:
            yield centre + np.outer(along, way)


@kernel
def _segment(path: Floats, bearings: Floats, corner: float, askew: float) -> tuple[Ints, Floats]:
    """Segmented least squares, by dynamic programming: where the sides break, and the angle of each."""
    costs, starts, angles = np.full(len(path), np.inf), np.zeros(len(path), np.int64), np.zeros(len(path))
    costs[0], sines, cosines = 0.0, np.sin(bearings), np.cos(bearings)
    for end in range(1, len(path)):
        x = y = xx = xy = yy = 0.0
        for start in range(end, max(-1, end - _LONGEST_SIDE), -1):
            u, v, count = path[start, 0], path[start, 1], end - start + 1
            x, y, xx, xy, yy = x + u, y + v, xx + u * u, xy + u * v, yy + v * v
            a, b, c = xx - x * x / count, xy - x * y / count, yy - y * y / count
            least, chosen = (a + c) / 2 - np.sqrt((a - c) ** 2 / 4 + b * b) + askew, -1
            for k in range(len(bearings)):
                error = a * sines[k] ** 2 - 2 * b * sines[k] * cosines[k] + c * cosines[k] ** 2
                if error < least:
                    least, chosen = error, k
            if start < end and costs[start] + least + corner < costs[end]:
                costs[end], starts[end] = costs[start] + least + corner, start
                angles[end] = bearings[chosen] if chosen >= 0 else np.arctan2(2 * b, a - c) / 2
    breaks = [len(path) - 1]
    while breaks[-1]:
        breaks.append(starts[breaks[-1]])
    ordered = np.array(breaks[::-1])
    return ordered, angles[ordered[1:]]


def _at_edge(side: Floats, plan: PlanView) -> Floats:
    """A side of the outline, moved to where the points end, and turned if it then encloses much less bare ground."""
    outwards, length = _outwards(side), np.hypot(*(side[1] - side[0]))
    offsets = plan.points - side.mean(axis=0)
    # The last points of a roof fall short of its edge, but those of a wall or a gutter lie on it.
    across = offsets @ outwards + _SHORTFALL * plan.spacing * plan.on_planes
    along = offsets @ unit(side[1] - side[0])
    near = (np.abs(across) < 2 * plan.spacing) & (np.abs(along) < (length - plan.spacing) / 2)
    count = int(np.ceil(0.3 * length / plan.spacing))  # of the outermost points
    if near.sum() < count + 3:
        return side
    turns = np.linspace(-1, 1, 21) * min(1.5 * plan.spacing / length, 0.1)
    edges = np.sort(across[near] - turns[:, None] * along[near], axis=1)[:, -count:].mean(axis=1)
    best = (edges * length / plan.spacing**2 + _TURN * (turns != 0)).argmin()
    return side + np.outer(edges[best] + turns[best] * length * np.array([-0.5, 0.5]), outwards)
