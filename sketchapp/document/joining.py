"""Fitting hand-drawn lines into the drawing. Only loose ends ever move: finished corners stay where they are."""

from collections.abc import Container, Sequence
from itertools import pairwise

import numpy as np

from sketchapp.document import edits
from sketchapp.document.document import Document, Point
from sketchapp.geometry.arrays import Floats, unit
from sketchapp.geometry.segments import closest_points, cross, distances_to
from sketchapp.vectorise.freehand import OVERTRACE
from sketchapp.vectorise.stroke import Stroke

ALONG = np.sin(np.radians(12))  # lines at less of an angle may be one line, drawn twice
LANDING = 7.0  # pixels: an end this near a line is on it
OVERSHOOT = 2.0  # a pen misses by this much more along its line than across it
CARE = 0.4  # no end misses by more than this share of its line


def with_strokes(document: Document, strokes: Sequence[Stroke], pixel: float, fixed: Container[int] = ()) -> Document:
    """`pixel` is a screen pixel's size on the page. The strokes' ends are on the page, and their reach in pixels.

    Even a loose end stays where it is if it is among the `fixed` vertices.
    """
    corners: dict[Point, int] = {}  # lines that one stroke joined stay joined
    for stroke in strokes:
        if (retraced := _retraced(document, stroke, pixel, fixed)) is not None:
            document = retraced
            continue
        ends: list[int] = []
        for (x, y), reach in zip(stroke.ends.tolist(), stroke.reach, strict=True):
            if corners.get((x, y)) not in document.vertices:
                near = min(reach * pixel, CARE * stroke.length)
                document, corners[x, y] = _corner(document, np.array([x, y]), stroke, near, pixel, ends, fixed)
            ends.append(corners[x, y])
        for start, end in _through_loose_ends(document, ends, pixel):
            document = edits.add_line(document, start, end, stroke.hidden)
    return document


def _corner(
    document: Document,
    point: Floats,
    stroke: Stroke,
    reach: float,
    pixel: float,
    taken: list[int],
    fixed: Container[int],
) -> tuple[Document, int]:
    drawing, way = document.drawing(), stroke.direction
    lines, degrees = drawing.vertices[drawing.edges], drawing.degrees
    free = (degrees > 0) & ~np.isin(document.vertex_ids, taken)
    gaps = np.where(free, np.hypot(*(drawing.vertices - point).T), np.inf)
    # A corner that still lacks lines is the likelier aim.
    if (near := gaps < reach).any():
        index = int(np.where(near, gaps * np.where(degrees < 3, 0.6, 1), np.inf).argmin())
        vertex = document.vertex_ids[index]
        if degrees[index] == 1 and vertex not in fixed:
            line = lines[(drawing.edges == index).any(axis=1)][0]
            joint = _joint(np.array([point, drawing.vertices[index]]), np.array([way, unit(line[1] - line[0])]))
            document = edits.move_vertices(document, {vertex: _point(joint)})
        return document, vertex
    # A hidden line and a visible one are at different depths, however near they pass.
    distances = np.where(drawing.hidden == stroke.hidden, distances_to(lines, point), np.inf)
    if len(lines) and distances.min() < min(LANDING * pixel, reach):
        index = int(distances.argmin())
        meeting = _meeting(point, way, lines[index], reach)
        landing = closest_points(lines[[index]], point if meeting is None else meeting)[0]
        if np.hypot(*(lines[index] - landing).T).min() > pixel:
            return edits.split_line(document, document.line_ids[index], _point(landing))
    return edits.add_vertex(document, _point(point))


def _retraced(document: Document, stroke: Stroke, pixel: float, fixed: Container[int]) -> Document | None:
    """Returns the lines that a stroke goes over, restyled by its dashes and drawn out to its ends.

    None if it goes over none.
    """
    drawing = document.drawing()
    lines = drawing.vertices[drawing.edges]
    along, across = np.moveaxis(stroke.local(lines), -1, 0)
    lengths = np.ptp(along, axis=1)
    overlaps = np.minimum(along.max(axis=1), stroke.length) - np.maximum(along.min(axis=1), 0)
    parallel = np.abs(np.diff(across, axis=1)[:, 0]) < ALONG * lengths
    middles = stroke.at((np.maximum(along.min(axis=1), 0) + overlaps / 2).clip(0, stroke.length))
    close = distances_to(lines, middles) < min(OVERTRACE * pixel, 0.15 * stroke.length)
    over = np.flatnonzero(parallel & close & (overlaps > 0.3 * np.minimum(lengths, stroke.length)))
    if not len(over):
        return None
    ends, reached = drawing.edges[over].ravel(), along[over].ravel()
    if stroke.hidden:
        document = edits.set_hidden(document, [document.line_ids[line] for line in over], True)
    for side, (index, beyond) in enumerate(
        [(ends[reached.argmin()], reached.min()), (ends[reached.argmax()], stroke.length - reached.max())]
    ):
        vertex = document.vertex_ids[index]
        loose = drawing.degrees[index] == 1 and vertex not in fixed
        if beyond > (OVERTRACE if loose else stroke.reach[side]) * pixel:
            reach = stroke.reach[side] * pixel
            document, tip = _corner(document, stroke.ends[side], stroke, reach, pixel, [vertex], fixed)
            if loose:
                document = edits.merge_vertices(document, [vertex], tip)
            else:
                document = edits.add_line(document, vertex, tip, stroke.hidden)
    return document


def _through_loose_ends(document: Document, ends: list[int], pixel: float) -> list[tuple[int, int]]:
    """The line in pieces, where the stem of a T was drawn before its bar."""
    drawing, line = document.drawing(), Stroke(np.array([document.vertices[end] for end in ends]))
    along, across = line.local(drawing.vertices).T
    inside = np.minimum(along, line.length - along) > 2 * LANDING * pixel
    stops = np.flatnonzero((drawing.degrees == 1) & inside & (np.abs(across) < LANDING * pixel / 2))
    path = [ends[0], *(document.vertex_ids[index] for index in stops[along[stops].argsort()]), ends[1]]
    return list(pairwise(path))


def _joint(ends: Floats, ways: Floats) -> Floats:
    """Near both of two ends, and nearer still to their lines. Where those cross may be far off, at a blunt corner."""
    weights = np.eye(2) - (1 - OVERSHOOT**-2) * ways[:, :, None] * ways[:, None]
    return np.linalg.solve(weights.sum(axis=0), np.einsum("kij,kj->i", weights, ends))


def _meeting(point: Floats, way: Floats, line: Floats, reach: float) -> Floats | None:
    other = unit(line[1] - line[0])
    if abs(sine := cross(way, other)) < ALONG:
        return None
    ahead = cross(line[0] - point, other) / sine
    return point + ahead * way if abs(ahead) < reach else None


def _point(point: Floats) -> Point:
    return float(point[0]), float(point[1])
