"""The pieces of arcs between whatever meets them, and of lines between arcs, for erasing or dashing one alone."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely

from sketchapp.document import edits
from sketchapp.document.document import Document
from sketchapp.geometry.arcs import FULL_TURN, Arc
from sketchapp.geometry.arrays import Floats, norms, unit
from sketchapp.geometry.segments import crossing, feet

APART = 3.0  # reaches: cuts that are nearer together are one
MOST_CUTTING = 200  # of the latest arcs, which may cut a line
EXACT = 1e-6  # of an arc's size: how far its chords stray, for finding where others cross it


class TrimPiece(NamedTuple):
    is_arc: bool
    key: int  # the id of its arc or line
    first: float  # an angle, or a share of the line
    last: float

    def path(self, document: Document) -> Floats:
        if self.is_arc:
            return document.arcs[self.key].piece(self.first, self.last).path()
        start, end = edits.segments_of(document, [self.key])[0]
        return start + np.outer([self.first, self.last], end - start)


def arc_piece(document: Document, key: int, point: Floats) -> TrimPiece:
    """The one that is nearest a point. What is hidden does not cut it."""
    arc, drawing = document.arcs[key], document.drawing()
    near = (drawing.arcs[index] for index in drawing.arcs_around(np.array(arc.centre), arc.size))
    lines, others = drawing.vertices[drawing.edges[~drawing.hidden]], [other for other in near if not other.hidden]
    stops, angle = stops_on(arc, lines, others, edits.touching(document)), arc.nearest(point[None])[0][0]
    return TrimPiece(True, key, *_around(stops, angle + FULL_TURN * (angle < stops[0])))


def line_piece(document: Document, key: int, point: Floats) -> TrimPiece:
    """Returns the piece of a line that the eraser would take.

    Only the outline of something round cuts a line: visible arcs, and the visible lines that end on them.
    """
    if not document.arcs:
        return TrimPiece(False, key, 0.0, 1.0)
    line, drawing = edits.segments_of(document, [key]), document.drawing()
    others = np.flatnonzero(~drawing.hidden)
    others = others[crossing(drawing.vertices[drawing.edges[others]], *line[0])]
    arcs, reach = [arc for arc in drawing.arcs if not arc.hidden][-MOST_CUTTING:], edits.touching(document)
    cutters = drawing.vertices[drawing.edges[others]]
    gaps = np.min([np.full(2 * len(cutters), np.inf), *(arc.nearest(cutters.reshape(-1, 2))[1] for arc in arcs)], 0)
    stops = stops_along(line[0], cutters[(gaps < reach).reshape(-1, 2).any(axis=1)], arcs, reach)
    return TrimPiece(False, key, *_around(stops, feet(point[None], line)[1].item()))


def stops_along(line: Floats, lines: Floats, arcs: Sequence[Arc], reach: float) -> list[float]:
    """The shares, from 0 to 1, that part a (2, 2) line where (m, 2, 2) lines and arcs meet it."""
    crossings = shapely.get_coordinates(shapely.intersection(shapely.LineString(line), shapely.linestrings(lines)))
    cuts = np.vstack([crossings, *(arc.at(meetings(arc, line[None], reach)) for arc in arcs)])
    least, stops = APART * reach / float(np.linalg.norm(line[1] - line[0])), [0.0]
    for share in np.sort(feet(cuts, line[None])[1][:, 0]).tolist():
        stops += [share] * (stops[-1] + least < share < 1 - least)
    return [*stops, 1.0]


def stops_on(arc: Arc, lines: Floats, others: Sequence[Arc], reach: float) -> list[float]:
    """The angles, in order, that part it where (m, 2, 2) lines and other arcs meet it. They take in its ends."""
    others = [other for other in others if other is not arc]
    ends = np.vstack([lines.reshape(-1, 2), *(other.ends for other in others if not other.closed)])
    angles, gaps = arc.nearest(ends)
    path = shapely.LineString(arc.path(EXACT * arc.size))
    crossings = (path.intersection(shapely.LineString(other.path(EXACT * other.size))) for other in others)
    points = [points for points in map(shapely.get_coordinates, crossings) if len(points) <= 4]  # or they overlap
    found = [*angles[gaps < reach], *meetings(arc, lines, reach), *arc.nearest(np.vstack([ends[:0], *points]))[0]]
    stops = [] if arc.closed else [arc.start, arc.start + arc.sweep]
    for angle in found:
        if norms(arc.at(np.array(stops)) - arc.at(np.array([angle]))).min(initial=np.inf) > APART * reach:
            stops.append(float(angle))
    stops = sorted(stops) or [arc.start]
    return [*stops, stops[0] + FULL_TURN] if arc.closed else stops


def meetings(arc: Arc, lines: Floats, reach: float) -> Floats:
    """The angles at which (m, 2, 2) lines cross it, or pass within reach of touching it."""
    normals = unit(lines[:, 1] - lines[:, 0])[:, ::-1] * [-1, 1]
    swings, heights = normals @ np.transpose(arc.radii) @ [1, 1j], np.vecdot(lines[:, 0] - arc.centre, normals)
    cosines = np.where(np.abs(heights) > np.abs(swings) - reach, np.sign(heights), heights / (np.abs(swings) + 1e-300))
    angles = np.angle(swings) + np.outer([-1, 1], np.arccos(cosines))
    met = shapely.dwithin(shapely.points(arc.at(angles.ravel())).reshape(2, -1), shapely.linestrings(lines), reach)
    return arc.within(angles[met])


def _around(stops: list[float], place: float) -> tuple[float, float]:
    after = int(np.clip(np.searchsorted(stops, place), 1, len(stops) - 1))
    return stops[after - 1], stops[after]


def erased(document: Document, pieces: Collection[TrimPiece]) -> Document:
    document, lines, arcs = _cut(document, pieces)
    return edits.erase(document, lines=lines, arcs=arcs)


def covered(document: Document, region: shapely.Geometry, lines: Floats, arcs: Sequence[Arc]) -> list[TrimPiece]:
    """The visible pieces within a region, which (m, 2, 2) lines and arcs bound."""
    reach, pieces = edits.touching(document), []
    for key, line in document.lines.items():
        if not line.hidden and region.intersects(shapely.LineString(ends := edits.segments_of(document, [key])[0])):
            pieces += [TrimPiece(False, key, *span) for span in pairwise(stops_along(ends, lines, arcs, reach))]
    for key, arc in document.arcs.items():
        if not arc.hidden and region.intersects(shapely.LineString(arc.path())):
            pieces += [TrimPiece(True, key, *span) for span in pairwise(stops_on(arc, lines, arcs, reach))]
    inside = region.buffer(-reach)
    return [
        piece
        for piece in pieces
        if inside.contains(shapely.LineString(piece.path(document)).interpolate(0.5, normalized=True))
    ]


def with_hidden(document: Document, pieces: Collection[TrimPiece], hidden: bool) -> Document:
    """A piece of an ellipse joins its neighbours again once they are alike."""
    document, lines, arcs = _cut(document, pieces)
    document = edits.set_hidden(document, lines, hidden, arcs)
    for ellipse in dict.fromkeys((document.arcs[key].centre, document.arcs[key].radii) for key in arcs):
        kin = {key: arc for key, arc in document.arcs.items() if (arc.centre, arc.radii) == ellipse}
        document = with_arcs_for(document, list(kin), joined(kin.values()))
    return document


def joined(pieces: Iterable[Arc]) -> list[Arc]:
    """Pieces of one ellipse, with one in place of any that run on from each other in the same style."""

    def runs_on(first: Arc, second: Arc) -> bool:
        gap = np.exp(1j * (first.start + first.sweep)) - np.exp(1j * second.start)
        return first.hidden == second.hidden and abs(gap) < EXACT

    def sum_of(first: Arc, second: Arc) -> Arc:
        sweep = first.sweep + second.sweep
        return replace(first, sweep=FULL_TURN if sweep > FULL_TURN - EXACT else sweep)

    arcs: list[Arc] = []
    for arc in sorted(pieces, key=lambda arc: arc.start % FULL_TURN):
        arcs.append(sum_of(arcs.pop(), arc) if arcs and runs_on(arcs[-1], arc) else arc)
    return [sum_of(arcs[-1], arcs[0]), *arcs[1:-1]] if len(arcs) > 1 and runs_on(arcs[-1], arcs[0]) else arcs


def with_arcs_for(document: Document, keys: Sequence[int], arcs: Sequence[Arc]) -> Document:
    """Returns the document with arcs in place of those with some ids, which they take for as long as those last."""
    document = replace(document, arcs={**document.arcs, **dict(zip(keys, arcs, strict=False))})
    for arc in arcs[len(keys) :]:
        document = edits.add_arc(document, arc)
    return edits.erase(document, arcs=keys[len(arcs) :])


def _cut(document: Document, pieces: Collection[TrimPiece]) -> tuple[Document, list[int], list[int]]:
    """Returns the document with each piece a line or an arc of its own, and their ids."""
    lines, arcs = [], []
    for is_arc, key in sorted({piece[:2] for piece in pieces}):
        spans = {piece[2:] for piece in pieces if piece[:2] == (is_arc, key)}
        stops, first_new = {stop for span in spans for stop in span}, document.next_id
        if is_arc:
            arc = document.arcs[key]
            ends = {min(stops) + FULL_TURN} if arc.closed else {arc.start, arc.start + arc.sweep}
            parts = [(first, last) for first, last in pairwise(sorted(stops | ends)) if last - first > EXACT]
            document = with_arcs_for(document, [key], [arc.piece(*part) for part in parts] if parts[1:] else [arc])
            keys = [key, *range(first_new, document.next_id)]
            arcs += [each for each, part in zip(keys, parts, strict=True) if part in spans]
        else:
            start, end = edits.segments_of(document, [key])[0]
            for part in pairwise(sorted(stops | {0.0, 1.0})):
                lines += [key] * (part in spans)
                if part[1] < 1:
                    document = edits.split_line(document, key, start + part[1] * (end - start))[0]
                    key = document.line_ids[-1]
    return document, lines, arcs
