"""Facts about a solid, as conditions on its vertices."""

import numpy as np

from sketchapp.constraints import conditions
from sketchapp.constraints.conditions import Conditions
from sketchapp.geometry.arrays import Floats, Ints, unit
from sketchapp.geometry.facts import Fact, Kind


def conditions_for(fact: Fact, points: Floats) -> Conditions:
    """What a fact asks of points near the given ones, in any frame. Facts about faces, joints and up ask nothing."""
    match fact.kind:
        case Kind.RIGHT_ANGLE:
            arm = np.linalg.norm(np.diff(points[np.array(fact.parts)], axis=1), axis=2).min()
            return conditions.angles(each_with_first(np.array(fact.parts)), arm)
        case Kind.PARALLEL:
            return conditions.parallels(each_with_first(np.array(fact.parts)), points)
        case Kind.EQUAL:
            return conditions.equal_lengths(each_with_first(np.array(fact.parts)))
        case Kind.COPLANAR:
            return conditions.flat_faces([[list(dict.fromkeys(v for part in fact.parts for v in part))]], points)
        case Kind.REGULAR:
            return regular_polygons(np.array(fact.parts))
        case Kind.MIRROR | Kind.ROTATION:
            return _isometry(np.array(fact.parts), points, both_ways=fact.kind == Kind.MIRROR)
    return Conditions.joined([])


def each_with_first(lines: Ints) -> Ints:
    return np.hstack([lines[1:], np.broadcast_to(lines[0], lines[1:].shape)])


def regular_polygons(loops: Ints) -> Conditions:
    """Conditions on (f, k) loops: each side is as long as the next, and so is each shortest diagonal."""
    size = loops.shape[1]
    spans = [(k, k + 1, k + 1, k + 2) for k in range(size - 1)]
    spans += [(k, k + 2, k + 1, k + 3) for k in range(size - 1 if size > 4 else size - 3)]
    return conditions.equal_lengths(loops[:, np.mod(spans, size)].reshape(-1, 4))


def rigid(vertices: Ints, points: Floats) -> Conditions:
    """The vertices keep the shape that they have in `points`."""
    lines = _bracing(vertices, points)
    return conditions.lengths(lines, np.linalg.norm(np.diff(points[lines], axis=1)[:, 0], axis=1))


def _isometry(pairs: Ints, points: Floats, both_ways: bool) -> Conditions:
    images = np.arange(len(points))
    if both_ways:
        images[pairs[:, 1]] = pairs[:, 0]
    images[pairs[:, 0]] = pairs[:, 1]
    lines = _bracing(np.unique(pairs), points)
    return conditions.equal_lengths(np.hstack([lines, images[lines]]))


def _bracing(vertices: Ints, points: Floats) -> Ints:
    """Lines from each vertex to four well-spread ones. Their lengths fix the shape."""
    offsets, anchors = points[vertices] - points[vertices[0]], [vertices[0]]
    for _ in range(3):
        furthest = (offsets**2).sum(axis=1).argmax()
        anchors.append(vertices[furthest])
        along = unit(offsets[furthest])
        offsets = offsets - np.outer(offsets @ along, along)
    return np.array(
        [(v, anchor) for v in vertices for anchor in dict.fromkeys(anchors) if v != anchor], np.int64
    ).reshape(-1, 2)
