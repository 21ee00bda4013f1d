"""Closed outlines of lines and arcs, as corners with circular arcs between them."""

import math
from typing import NamedTuple

import numpy as np

from sketchapp.geometry.arcs import Arc
from sketchapp.geometry.arrays import Floats, diagonal, norms
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.outlines import arc_points

REACH = 0.03  # of the diagonal: how far apart a hand leaves two ends that meet
CIRCULAR = 1.01  # the ratio of an ellipse's axes
PIECE = math.radians(30)  # of an ellipse, for which a circle's arc will stand
MOST_SIDES = 200


class OutlineSide(NamedTuple):
    """One side of the outline."""

    points: Floats  # (3, 2): its start, its middle and its end
    line: tuple[int, ...] = ()  # its two vertices, if it is straight

    def reversed(self) -> "OutlineSide":
        return OutlineSide(self.points[::-1], self.line[::-1])


def runs_round(drawing: Drawing) -> list[OutlineSide] | None:
    """Returns its sides in order, if they make one loop with an arc in it, and nothing else is drawn."""
    is_open = drawing.arcs and not any(arc.closed for arc in drawing.arcs)
    return loops[0] if is_open and len(loops := loops_of(drawing)) == 1 else None


def loops_of(drawing: Drawing) -> list[list[OutlineSide]]:
    """Returns the sides of each loop in order, or no loop unless every end meets exactly one other."""
    if len(drawing.edges) + len(drawing.arcs) > MOST_SIDES:
        return []
    lines = [(a, b) for a, b in drawing.edges.tolist()]
    strokes = [[OutlineSide(np.linspace(drawing.vertices[a], drawing.vertices[b], 3), (a, b))] for a, b in lines]
    strokes += [_circular(arc) for arc in drawing.arcs if not arc.closed]
    loops = [_circular(arc) for arc in drawing.arcs if arc.closed]
    if not strokes:
        return loops
    ends = np.array([point for runs in strokes for point in (runs[0].points[0], runs[-1].points[-1])])
    gaps, owners = norms(ends[:, None] - ends), np.arange(len(ends)) // 2
    gaps[owners[:, None] == owners] = np.inf
    partners, free = gaps.argmin(axis=1), set(owners.tolist())
    if (partners[partners] != np.arange(len(ends))).any() or gaps.min(axis=1).max() > REACH * diagonal(drawing.extent):
        return []
    while free:
        loop, end = list[OutlineSide](), 2 * min(free)
        while end // 2 in free:
            free.remove(end // 2)
            loop += [run.reversed() for run in strokes[end // 2][::-1]] if end % 2 else strokes[end // 2]
            end = int(partners[end ^ 1])
        loops.append(loop)
    return loops


def path_through(run: OutlineSide) -> Floats:
    """Returns (k, 2) points that follow a side closely."""
    first, middle, last = run.points @ [1, 1j]
    bulge = 0.0 if run.line else float(np.tan(np.angle((last - middle) / (middle - first)) / 2))
    return np.vstack([arc_points(run.points[0], run.points[2], bulge), run.points[2]])


def is_circular(arc: Arc) -> bool:
    return bool(np.linalg.cond(arc.radii) < CIRCULAR)


def _circular(arc: Arc) -> list[OutlineSide]:
    pieces = 1 + arc.closed if is_circular(arc) else math.ceil(arc.sweep / PIECE)
    points = arc.at(np.linspace(arc.start, arc.start + arc.sweep, 2 * pieces + 1))
    return [OutlineSide(points[2 * k : 2 * k + 3]) for k in range(pieces)]
