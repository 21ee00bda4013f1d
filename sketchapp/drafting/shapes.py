"""Outlines made in one go, as (n, 2) corners. On a face they are true in its plane, and so foreshortened."""

import numpy as np

from sketchapp.drafting.base_body import Plane
from sketchapp.geometry.arrays import Floats, unit
from sketchapp.geometry.segments import cross

SQUARE_ON = np.radians(6)  # a polygon this nearly square to its face, or to the page, is made so


def parallelogram(first: Floats, second: Floats, third: Floats) -> Floats:
    return np.array([first, second, third, first + third - second])


def rectangle_on(plane: Plane, corner: Floats, opposite: Floats) -> Floats:
    """With its sides along and across the face."""
    (left, low), (right, high) = plane.from_page(np.array([corner, opposite]))
    second, fourth = plane.to_page(np.array([(right, low), (left, high)]))
    return np.array([corner, second, opposite, fourth])


def regular_polygon(centre: Floats, corner: Floats, count: int, plane: Plane | None, *, free: bool = False) -> Floats:
    if plane:
        centre, corner = plane.from_page(np.array([centre, corner]))
    x, y = corner - centre
    phase = np.arctan2(y, x)
    if not free and abs(off := (phase + np.pi / 4) % (np.pi / 2) - np.pi / 4) < SQUARE_ON:
        phase -= off
    angles = phase + 2 * np.pi * np.arange(count) / count
    ring = centre + np.hypot(x, y) * np.column_stack([np.cos(angles), np.sin(angles)])
    return plane.to_page(ring) if plane else ring


def is_regular(ring: Floats) -> bool:
    radii, lengths = (np.hypot(*(ring - other).T) for other in (ring.mean(axis=0), np.roll(ring, 1, axis=0)))
    return bool(max(np.ptp(radii), np.ptp(lengths)) < 1e-3 * radii.mean())


def narrowest(ring: Floats) -> float:
    """The least width of a convex outline."""
    ways = unit(np.roll(ring, -1, axis=0) - ring)
    return float(np.ptp(cross(ways[:, None], ring), axis=1).min())
