"""Drawing an outline that has arcs out into a prism, with its silhouettes. This keeps up with a drag."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import shapely

from sketchapp.document import edits, transform, trimming
from sketchapp.document.document import Document
from sketchapp.drafting.extrude import TIPPED, PrismSight, with_lines
from sketchapp.drafting.outlines import FlatOutline
from sketchapp.drafting.shapes import is_regular
from sketchapp.geometry.arcs import Arc
from sketchapp.geometry.arrays import Floats, norms, unit

ARC_SLACK = 1e-4  # of an outline's length: more than its rings stray from its arcs


def with_curved_prism(document: Document, outline: FlatOutline, offset: Floats, *, as_drawn: bool = False) -> Document:
    """The document with an outline of lines and arcs extruded.

    A circle is tipped back, as it must be for a cylinder's side to show, unless it is to stay as drawn.

    On a face, it becomes a boss or a hole.
    """
    rings = outline.rings
    if outline.through is not None:
        return _on_face(document, outline, offset, rises=bool(offset @ outline.through < 0))
    if is_regular(rings[0]) and not as_drawn:
        tipping, centre = np.eye(2) - (1 - TIPPED) * np.outer(unit(offset), unit(offset)), rings[0].mean(axis=0)
        rings = [(ring - centre) @ tipping + centre for ring in rings]
        corners = edits.ends_of(document, outline.lines)
        document = transform.transformed(document, corners, tipping, centre, arcs=outline.arcs)
    return _swept(document, outline, offset, PrismSight(rings, offset, ARC_SLACK))


def _on_face(document: Document, outline: FlatOutline, offset: Floats, *, rises: bool) -> Document:
    """The document with a boss or a blind hole drawn on a face.

    What a boss covers is dashed or, if nothing else is, left out. A hole's depth shows only by its dashes.
    """
    (ring,), (key,), drawing = outline.rings, outline.arcs, document.drawing()
    if not rises:
        around = shapely.get_coordinates(shapely.Polygon(ring).buffer(2 * np.linalg.norm(offset), quad_segs=1).envelope)
        slack = ARC_SLACK * shapely.LinearRing(ring).length / shapely.LinearRing(around).length
        return _swept(document, outline, offset, PrismSight([around, ring], offset, slack, rises=False))
    base, shadow = document.arcs[key], shapely.multipoints([*ring, *(ring + offset)]).convex_hull
    starts = _rail_starts(np.empty((0, 2, 2)), [base], offset, 0)
    rails, rims = np.stack([starts, starts + offset], axis=1), [base, base.mapped(np.eye(2), offset)]
    behind = [piece for piece in trimming.covered(document, shadow, rails, rims) if piece[:2] != (True, key)]
    document = trimming.with_hidden(document, behind, True)
    document = _swept(document, outline, offset, PrismSight([ring], offset, ARC_SLACK, rises=True))
    if drawing.hidden.any() or any(arc.hidden for arc in drawing.arcs):
        return document
    lines, arcs = ([key for key, each in part.items() if each.hidden] for part in (document.lines, document.arcs))
    return edits.erase(document, lines=lines, arcs=arcs)


def _swept(document: Document, outline: FlatOutline, offset: Floats, sight: PrismSight) -> Document:
    sides, arcs = edits.segments_of(document, outline.lines), [document.arcs[key] for key in outline.arcs]
    copies, reach = [arc.mapped(np.eye(2), offset) for arc in arcs], edits.touching(document)
    starts = _rail_starts(sides, arcs, offset, reach)
    lines = np.concatenate([sides, sides + offset, np.stack([starts, starts + offset], axis=1)])
    hidden = sight.hidden(lines.mean(axis=1), np.repeat([0, 1, 0.5], [len(sides), len(sides), len(starts)]))
    document = with_lines(document, edits.ends_of(document, outline.lines), lines, hidden)[0]

    def in_pieces(arc: Arc, share: float) -> list[Arc]:
        """The arc, cut into pieces that are each wholly hidden or wholly in sight."""
        if share == sight.near_share:
            return [replace(arc, hidden=False)]
        stops = trimming.stops_on(arc, lines, copies if sight.near_share else arcs, reach)
        middles = arc.at(np.add(stops[:-1], stops[1:]) / 2)
        spans = zip(pairwise(stops), sight.hidden(middles, np.full(len(middles), share)).tolist(), strict=True)
        return trimming.joined(replace(arc.piece(*span), hidden=flag) for span, flag in spans)

    for key, arc, copy in zip(outline.arcs, arcs, copies, strict=True):
        document = trimming.with_arcs_for(document, [key], in_pieces(arc, 0) + in_pieces(copy, 1))
    return document


def _rail_starts(sides: Floats, arcs: list[Arc], offset: Floats, reach: float) -> Floats:
    """(k, 2): the outline's corners, and the points of its arcs where a silhouette starts."""
    ellipses = [(arc.centre, arc.radii) for arc in arcs]
    joints = [arc.ends for arc in arcs if not arc.closed and ellipses.count((arc.centre, arc.radii)) == 1]
    grazed = [arc.at(arc.within(arc.furthest(offset[::-1] * [-1, 1]))) for arc in arcs]
    starts = np.unique(sides.reshape(-1, 2), axis=0)
    for point in np.vstack([*joints, *grazed]):
        if norms(starts - point).min(initial=np.inf) > trimming.APART * reach:
            starts = np.vstack([starts, point])
    return starts
