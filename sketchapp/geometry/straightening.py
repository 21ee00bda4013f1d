"""A drawing's arcs as a few straight lines, for methods that know no curves."""

from itertools import pairwise

import numpy as np

from sketchapp.geometry.arcs import FULL_TURN
from sketchapp.geometry.arrays import diagonal, norms
from sketchapp.geometry.drawing import Drawing

SMOOTH, COARSE = 48, 12  # sides to a circle: enough to look round, and few enough to be taken for corners
MEETING = 0.01  # of the diagonal: a corner this near an arc is on it


def straightened(drawing: Drawing, sides: int = SMOOTH) -> Drawing:
    """Each arc becomes chords, which pass through the corners that lie on it. New vertices follow the drawing's."""
    if not drawing.arcs:
        return drawing
    reach, used = MEETING * diagonal(drawing.extent), np.unique(drawing.edges).tolist()
    points, edges, hidden = drawing.vertices.tolist(), drawing.edges.tolist(), drawing.hidden.tolist()

    def added(point: list[float]) -> int:
        points.append(point)
        return len(points) - 1

    corners = drawing.vertices[used]
    for end in (end for arc in drawing.arcs if not arc.closed for end in arc.ends):
        if norms(corners - end).min(initial=np.inf) > reach:
            corners = np.vstack([corners, end])
            used.append(added(end.tolist()))
    for arc in drawing.arcs:
        angles, gaps = arc.nearest(corners)
        stops = sorted((angles[k], used[k]) for k in np.flatnonzero(gaps <= reach))
        if arc.closed:
            stops = stops or [(0.0, added(arc.at(np.zeros(1))[0].tolist()))]
            stops.append((stops[0][0] + FULL_TURN, stops[0][1]))
        for (first, start), (last, end) in pairwise(stops):
            between = arc.at(np.linspace(first, last, 1 + max(1, round((last - first) * sides / FULL_TURN)))[1:-1])
            chords = list(pairwise([start, *map(added, between.tolist()), end]))
            edges += chords
            hidden += [arc.hidden] * len(chords)
    return Drawing(np.array(points), np.array(edges, np.int64).reshape(-1, 2), np.array(hidden, bool))
