"""Outlines made in one go, as (n, 2) corners."""

import numpy as np

from sketchapp.geometry.arrays import Floats, unit
from sketchapp.geometry.segments import cross

SQUARE_ON = np.radians(6)  # a polygon this nearly square to its face, or to the page, is made so


def parallelogram(first: Floats, second: Floats, third: Floats) -> Floats:
    return np.array([first, second, third, first + third - second])


def regular_polygon(centre: Floats, corner: Floats, count: int, *, free: bool = False) -> Floats:
    x, y = corner - centre
    phase = np.arctan2(y, x)
    if not free and abs(off := (phase + np.pi / 4) % (np.pi / 2) - np.pi / 4) < SQUARE_ON:
        phase -= off
    angles = phase + 2 * np.pi * np.arange(count) / count
    return centre + np.hypot(x, y) * np.column_stack([np.cos(angles), np.sin(angles)])


def is_regular(ring: Floats) -> bool:
    radii, lengths = (np.hypot(*(ring - other).T) for other in (ring.mean(axis=0), np.roll(ring, 1, axis=0)))
    return bool(max(np.ptp(radii), np.ptp(lengths)) < 1e-3 * radii.mean())


def narrowest(ring: Floats) -> float:
    """The least width of a convex outline."""
    ways = unit(np.roll(ring, -1, axis=0) - ring)
    return float(np.ptp(cross(ways[:, None], ring), axis=1).min())
