"""A drawing that is one closed outline of lines and arcs, as corners with circular arcs between them."""

import math
from typing import NamedTuple

import numpy as np

from sketchapp.geometry.arcs import Arc
from sketchapp.geometry.arrays import Floats, diagonal, norms
from sketchapp.geometry.drawing import Drawing

REACH = 0.03  # of the diagonal: how far apart a hand leaves two ends that meet
CIRCULAR = 1.01  # the ratio of an ellipse's axes
PIECE = math.radians(30)  # of an ellipse, for which a circle's arc will stand
MOST_SIDES = 200


class Run(NamedTuple):
    """One side of the outline."""

    points: Floats  # (3, 2): its start, its middle and its end
    line: tuple[int, ...] = ()  # its two vertices, if it is straight

    def reversed(self) -> "Run":
        return Run(self.points[::-1], self.line[::-1])


def runs_round(drawing: Drawing) -> list[Run] | None:
    """Returns its sides in order, if they make one loop with an arc in it, and nothing else is drawn."""
    count = len(drawing.edges) + len(drawing.arcs)
    if not (drawing.arcs and 1 < count <= MOST_SIDES) or any(arc.closed for arc in drawing.arcs):
        return None
    strokes = [
        [Run(np.linspace(drawing.vertices[line[0]], drawing.vertices[line[1]], 3), line)]
        for line in map(tuple, drawing.edges.tolist())
    ]
    strokes += map(_circular, drawing.arcs)
    ends = np.array([point for runs in strokes for point in (runs[0].points[0], runs[-1].points[-1])])
    gaps, owners = norms(ends[:, None] - ends), np.arange(len(ends)) // 2
    gaps[owners[:, None] == owners] = np.inf
    partners = gaps.argmin(axis=1)
    if (partners[partners] != np.arange(len(ends))).any() or gaps.min(axis=1).max() > REACH * diagonal(drawing.extent):
        return None
    loop, end = list[Run](), 0
    for visited in range(count):
        if visited and end == 0:
            return None
        loop += [run.reversed() for run in strokes[end // 2][::-1]] if end % 2 else strokes[end // 2]
        end = partners[end ^ 1]
    return loop


def _circular(arc: Arc) -> list[Run]:
    pieces = 1 if np.linalg.cond(arc.radii) < CIRCULAR else math.ceil(arc.sweep / PIECE)
    points = arc.at(np.linspace(arc.start, arc.start + arc.sweep, 2 * pieces + 1))
    return [Run(points[2 * k : 2 * k + 3]) for k in range(pieces)]
