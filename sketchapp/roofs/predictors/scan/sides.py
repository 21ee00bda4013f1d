"""Straight sides for a ring in plan, and their exact places at the edge of the points."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from sketchapp.geometry.arrays import Floats, Ints, unit
from sketchapp.kernels import kernel
from sketchapp.roofs.predictors.scan.plan import Rim

# What one more side costs, and a direction of its own, as a side's squared error along its length, in cubic grains.
_CORNER, _ASKEW = 5.0, 4.0
_LONGEST_SIDE = 400  # samples
_OUTERMOST = 0.3  # spacings: the width of the strip of points that places a side
_WALL = 0.75  # a wall is at its points' median, or at their end if the cloud was cut there


def outwards_of(side: Floats) -> Floats:
    """Returns the unit vector to a side's right."""
    return unit(side[1] - side[0])[::-1] * (1, -1)


def sides_of(ring: Floats, bearings: Floats, grain: float) -> Iterator[Floats]:
    """Yields the (2, 2) sides that explain a ring at the least cost, in its order."""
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
    """Returns where the sides break and the angle of each, by Bellman's segmented least squares."""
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


def at_edge(side: Floats, rim: Rim, turn: float) -> Floats:
    """Returns a side moved to where the points end. It is turned if that gains `turn` in log odds."""
    outwards, length, spacing = outwards_of(side), np.hypot(*(side[1] - side[0])), rim.spacing
    offsets, strip = rim.places - side.mean(axis=0), _OUTERMOST * spacing
    # The last points of a roof fall short of its edge, but those of a wall or a gutter lie on it.
    across = offsets @ outwards + strip / 2 * rim.on_planes
    along = offsets @ unit(side[1] - side[0])
    near = (np.abs(across) < 2 * spacing) & (np.abs(along) < (length - spacing) / 2)
    count = int(np.ceil(strip * length / spacing**2))
    if (top := near & ~rim.on_walls).sum() <= count:
        return side
    turns = np.linspace(-1, 1, 21) * min(1.5 * spacing / length, 0.1)
    edges = np.sort(across[top] - turns[:, None] * along[top], axis=1)[:, -count:].mean(axis=1)
    edges -= np.hypot(strip, rim.noise) - strip  # Noise carries the outermost points about this far out.
    if (wall := near & rim.on_walls & (across > -spacing)).sum() >= 3:
        edges = np.maximum(edges, np.quantile(across[wall] - turns[:, None] * along[wall], _WALL, axis=1))
    best = (edges * length / spacing**2 + turn * (turns != 0)).argmin()
    return side + np.outer(edges[best] + turns[best] * length * np.array([-0.5, 0.5]), outwards)
