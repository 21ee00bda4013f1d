"""Removing what does not belong to the roof."""

import numpy as np
import shapely
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from sketchapp.geometry.arrays import Floats
from sketchapp.roofs.predictors.fused.edges import Roof, passes_through, points_along
from sketchapp.roofs.predictors.fused.faces import OVERHANG, depth_under, faces_of

CERTAIN = 9.0  # the score of a corner that stands even with no edge
_WEIGHTY = 3.0  # the summed score of edges that are worth keeping on their own
_SAMPLES = 60
_APART = 3.5  # metres in plan, between one building and the next


def without_strays(roof: Roof) -> Roof:
    return roof.keeping((roof.degrees > 0) | (roof.corners.scores > CERTAIN))


def straightened(roof: Roof) -> Roof:
    """Returns the roof without corners that only interrupt a straight edge."""
    for corner in np.argsort(roof.corners.scores).tolist():
        ends = roof.around(corner)
        if len(ends) == 2 and passes_through(roof.points[ends][None], roof.points[[corner]], 0.3)[0]:
            roof = roof.joined(ends[0], ends[1], roof.scores[(roof.edges == corner).any(axis=1)].max())
            return straightened(roof.keeping(np.arange(len(roof.corners)) != corner))
    return roof


def unburied(roof: Roof) -> Roof:
    """Returns the roof without stretches of edges that run through the attic, where no view could refute them."""
    faces, edges = faces_of(roof), roof.edges
    samples = points_along(roof.lines, _SAMPLES)
    deep = depth_under(faces, samples, inset=OVERHANG + 0.3) > 0.4
    for edge in np.flatnonzero(deep.sum(axis=1) > 1).tolist():
        (a, b), others = edges[edge], [face for face in faces if not np.isin(edges[edge], face.corners).all()]
        buried = np.flatnonzero(depth_under(others, samples[edge]) > 0)
        if len(buried) and len(place := np.flatnonzero((roof.edges == edges[edge]).all(axis=1))):
            score, roof = roof.scores[place[0]], roof.without_edge(place[0])
            for end, cut in (a, buried[0]), (b, buried[-1]):
                roof, stub = roof.with_corner_at(samples[edge, cut])
                roof = roof.joined(end, stub, score)
    return roof


def subject_of(roof: Roof, eyes: Floats) -> Roof:
    """Returns the building that the pictures are of. A neighbour stands apart, outside the ring of `eyes`."""
    if not len(roof.edges):
        return roof
    links = coo_array((np.ones(len(roof.edges)), tuple(roof.edges.T)), shape=(len(roof.corners),) * 2)
    count, pieces = connected_components(links, directed=False)
    plans = [shapely.MultiPoint(roof.points[pieces == piece, :2]).convex_hull for piece in range(count)]
    count, groups = connected_components(shapely.distance(np.array(plans)[:, None], plans) < _APART)
    weights = np.bincount(groups[pieces[roof.edges[:, 0]]], np.maximum(roof.scores, 0), count)
    surrounded = shapely.MultiPoint(eyes[:, :2]).convex_hull.buffer(-_APART).contains(plans)
    kept = (weights >= 0.7 * weights.max()) | ((np.bincount(groups, surrounded) > 0) & (weights > _WEIGHTY))
    return roof.keeping(kept[groups[pieces]])
