"""2.1.7, skewed facial symmetry: an outline that is a slanted view of a symmetric one is symmetric.

(2.10) picks the axis, and (2.11) holds each chord between mirrored corners square to it.
"""

from functools import lru_cache

import numpy as np

from sketchapp.geometry.arrays import Flags, Floats, Ints, unit
from sketchapp.geometry.segments import cross
from sketchapp.hillclimb.regularities.space import TINY, off_square
from sketchapp.hillclimb.sketch import Sketch, compliance, dot
from sketchapp.hillclimb.terms import VectorTerms


def find(sketch: Sketch) -> VectorTerms:
    found, factors, lines = [np.empty((0, 6), np.int64)], [np.empty(0)], [np.empty((0, 2), np.int64)]
    for loops in sketch.topology.loops:
        axes, chords, counted = _candidates(loops.shape[1])
        if not len(axes):
            continue
        weights = _axis_weights(sketch.points[loops[:, axes]], sketch.points[loops[:, chords]], counted)
        best, weight = weights.round(9).argmax(axis=1), weights.max(axis=1)  # rounding noise must not break ties
        loop, chord = np.nonzero(counted[best] & (weight > 0)[:, None])
        found.append(loops[loop[:, None], np.hstack([chords[best[loop], chord], axes[best[loop]]])])
        factors.append(weight[loop])
        lines.append(np.stack([loops, np.roll(loops, 1, axis=1)], axis=2)[weight > 0].reshape(-1, 2))
    left, right, start, next_to_start, end, next_to_end = np.concatenate(found).T
    axis = sketch.spans(start, end) + sketch.spans(next_to_start, next_to_end)
    return VectorTerms(sketch.spans(left, right), axis, np.concatenate(factors), np.concatenate(lines))


@lru_cache(maxsize=32)
def _candidates(size: int) -> tuple[Ints, Ints, Flags]:
    """The possible axes of an outline, by position along it.

    Gives (a, 4) corners whose two midpoints each axis joins, (a, c, 2) corners that it would mirror, and which
    (a, c) of those chords exist. An axis with one chord is left out: that chord cannot disagree with another.
    """
    twice = np.arange(size)[:, None]  # the thesis's 2k
    axes = np.hstack([twice, twice + 1, twice + size, twice + size + 1]) // 2
    ahead = twice // 2 + 1 + np.arange(size // 2)
    counted = 2 * ahead < twice + size
    telling = counted.sum(axis=1) > 1
    return axes[telling] % size, np.stack([ahead, twice - ahead], axis=2)[telling] % size, counted[telling]


def _axis_weights(axes: Floats, chords: Floats, counted: Flags) -> Floats:
    """The thesis's w_k, from (loops, a, 4, 2) points of the axes and (loops, a, c, 2, 2) ends of their chords."""
    start = (axes[:, :, None, 0] + axes[:, :, None, 1]) / 2
    along = unit((axes[:, :, None, 2] + axes[:, :, None, 3]) / 2 - start)
    left, right = chords[..., 0, :] - start, chords[..., 1, :] - start
    across = unit(left - right)
    skew = dot(along, across) * cross(along, across)
    distances = np.abs(cross(along, left)), np.abs(cross(along, right))
    asymmetry = np.maximum(*distances) / (np.minimum(*distances) + TINY) - 1
    share = counted / counted.sum(axis=1, keepdims=True)
    skew -= (share * skew).sum(axis=2, keepdims=True)
    return compliance(np.sqrt((share * skew**2).sum(axis=2)) + np.sqrt((share * asymmetry**2).sum(axis=2)), 0.2)


measure = off_square
