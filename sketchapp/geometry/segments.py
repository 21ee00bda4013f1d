"""Points and straight segments in the plane."""

import numpy as np

from sketchapp.geometry.arrays import Flags, Floats, Ints, norms


def cross(u: Floats, v: Floats) -> Floats:
    return u[..., 0] * v[..., 1] - u[..., 1] * v[..., 0]


def closest_points(segments: Floats, at: Floats) -> Floats:
    """The point of each of (m, 2, 2) segments that is closest to `at`."""
    start, run = segments[:, 0], segments[:, 1] - segments[:, 0]
    along = ((at - start) * run).sum(axis=1) / np.maximum((run * run).sum(axis=1), 1e-300)
    return start + np.clip(along, 0, 1)[:, None] * run


def distances_to(segments: Floats, at: Floats) -> Floats:
    return np.linalg.norm(closest_points(segments, at) - at, axis=1)


def crossing(segments: Floats, start: Floats, end: Floats) -> Ints:
    """Which of (m, 2, 2) segments the stroke from `start` to `end` cuts."""
    a, b = segments[:, 0], segments[:, 1]
    parts_ends = cross(end - start, a - start) * cross(end - start, b - start) < 0
    return np.flatnonzero(parts_ends & (cross(b - a, start - a) * cross(b - a, end - a) <= 0))


def around(ring: Floats) -> Floats:
    """The (n, 2, d) sides of a closed outline of (n, d) points."""
    return np.stack([ring, np.roll(ring, -1, axis=0)], axis=1)


def feet(points: Floats, segments: Floats) -> tuple[Floats, Floats]:
    """Returns, for each of (n, d) points and (m, 2, d) segments: their distance, and how far along the segment is
    nearest.
    """
    offsets, runs = points[:, None] - segments[:, 0], segments[:, 1] - segments[:, 0]
    shares = np.clip(np.vecdot(offsets, runs) / np.maximum(np.vecdot(runs, runs), 1e-300), 0, 1)
    return norms(offsets - shares[..., None] * runs), shares


def crossings(first: Floats, second: Floats) -> Ints:
    """(k, 2) pairs, of one of (m, 2, 2) segments and one of (n, 2, 2), that cross."""

    def parted(cutters: Floats, others: Floats) -> Flags:
        start, run = cutters[:, None, 0], cutters[:, None, 1] - cutters[:, None, 0]
        return cross(run, others[:, 0] - start) * cross(run, others[:, 1] - start) < 0

    return np.argwhere(parted(first, second) & parted(second, first).T)
