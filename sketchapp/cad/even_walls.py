"""Keeping walls that were drawn equally thick so, where the typed dimensions leave them room."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from sketchapp.cad import measure
from sketchapp.geometry.arrays import Floats, Ints, diagonal
from sketchapp.geometry.design import CornerDimension, Distance
from sketchapp.geometry.solid import Solid

ALIKE = 0.12  # of the thicker wall: as closely as anyone draws two alike
THICKEST = 0.3  # of the solid's size across a wall
SAME = 1e-7  # of the diagonal


def evened(drawn: Solid, driven: Floats, dimensions: list[CornerDimension]) -> Floats:
    """Returns the `driven` vertices, with whole levels of them slid along the solid's axes.

    Only walls that face the same way are compared, and only those that the dimensions have made uneven.
    """
    axes, size = drawn.ground_axes, diagonal(drawn.vertices[drawn.edges.ravel()])
    before, after = drawn.vertices @ axes.T / size, driven @ axes.T / size
    normals = np.array([measure.normal(drawn, face) for face in range(len(drawn.faces))]) @ axes.T
    used, result = np.unique(drawn.edges), driven
    for axis in range(3):
        levels = after[:, axis]
        rank = _ranks(levels)
        spans = np.eye(rank.max() + 1)[rank]  # each vertex's row picks out its level
        ends = used[[levels[used].argmin(), levels[used].argmax()]]
        held = [*spans[ends], *(spans[a] - spans[b] for item in dimensions for a, b in _pairs(item, drawn))]
        misses = [0.0] * len(held)
        for (a, b), (c, d) in combinations(_walls(drawn, before, normals[:, axis], axis), 2):
            was, now = (points[[a, c], axis] - points[[b, d], axis] for points in (before, after))
            row = spans[a] - spans[b] - spans[c] + spans[d]
            uneven = np.ptp(was) < ALIKE * was.max() and np.ptp(now / was) > 1e-3
            if uneven and np.linalg.matrix_rank([*held, row]) > np.linalg.matrix_rank(held):
                held, misses = [*held, row], [*misses, now[1] - now[0]]
        if any(misses):
            result = result + size * np.outer(spans @ np.linalg.lstsq(np.array(held), misses)[0], axes[axis])
    return result


def _ranks(levels: Floats) -> Ints:
    order, ranks = levels.argsort(), np.zeros(len(levels), np.int64)
    ranks[order[1:]] = np.cumsum(np.diff(levels[order]) > SAME)
    return ranks


def _pairs(item: CornerDimension, solid: Solid) -> list[tuple[int, int]]:
    """Returns corners that it holds apart."""
    if isinstance(item, Distance):
        first, second = (solid.faces[solid.face_at(face)][0][0] for face in (item.first, item.second))
        return [(first, second)]
    return list(zip(item.corners[::2], item.corners[1::2], strict=True))


def _walls(solid: Solid, points: Floats, facing: Floats, axis: int) -> Iterator[tuple[int, int]]:
    """Yields a corner on each side of each thin wall across an axis."""
    boxes = np.array([[points[face[0]].min(axis=0), points[face[0]].max(axis=0)] for face in solid.faces])
    thickest = THICKEST * (boxes[:, 1, axis].max() - boxes[:, 0, axis].min())
    for face in np.flatnonzero(facing > 1 - SAME):
        shared = np.minimum(boxes[:, 1], boxes[face, 1]) - np.maximum(boxes[:, 0], boxes[face, 0])
        depths = boxes[face, 0, axis] - boxes[:, 0, axis]
        behind = (facing < SAME - 1) & (np.delete(shared, axis, 1) > SAME).all(axis=1) & (depths > SAME)
        if behind.any() and depths[other := np.where(behind, depths, np.inf).argmin()] < thickest:
            yield solid.faces[face][0][0], solid.faces[other][0][0]
