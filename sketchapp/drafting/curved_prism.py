"""Drawing an outline that has arcs out into a prism, with its silhouettes. This keeps up with a drag."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from sketchapp.document import edits, transform, trimming
from sketchapp.document.document import Document
from sketchapp.drafting.extrude import TIPPED, PrismSight
from sketchapp.drafting.outlines import FlatOutline
from sketchapp.drafting.shapes import is_regular
from sketchapp.geometry.arcs import Arc
from sketchapp.geometry.arrays import Floats, norms, unit

ARC_SLACK = 1e-4  # of an outline's length: more than its rings stray from its arcs


def with_curved_prism(document: Document, outline: FlatOutline, offset: Floats, *, as_drawn: bool = False) -> Document:
    """A circle is tipped back, as it must be for a cylinder's side to show, unless it is to stay as drawn."""
    rings, corners = outline.rings, edits.ends_of(document, outline.lines)
    if is_regular(rings[0]) and not as_drawn:
        tipping, centre = np.eye(2) - (1 - TIPPED) * np.outer(unit(offset), unit(offset)), rings[0].mean(axis=0)
        rings = [(ring - centre) @ tipping + centre for ring in rings]
        document = transform.transformed(document, corners, tipping, centre, arcs=outline.arcs)
    sighting, reach = PrismSight(rings, offset, ARC_SLACK), edits.touching(document)
    sides, arcs = edits.segments_of(document, outline.lines), [document.arcs[key] for key in outline.arcs]
    starts = _rail_starts(sides, arcs, offset, reach)
    rails = np.stack([starts, starts + offset], axis=1)
    copies = [arc.mapped(np.eye(2), offset) for arc in arcs]
    lines = np.concatenate([sides, sides + offset, rails])
    hidden = sighting.hidden(lines.mean(axis=1), np.repeat([0, 1, 0.5], [len(sides), len(sides), len(rails)]))
    names = {document.vertices[vertex]: vertex for vertex in corners}
    for ends, dashed in zip(lines.tolist(), hidden.tolist(), strict=True):
        for x, y in ends:
            if (x, y) not in names:
                document, names[x, y] = edits.add_vertex(document, (x, y))
        start, end = (names[x, y] for x, y in ends)
        document = edits.add_line(document, start, end, dashed)

    def in_pieces(arc: Arc, share: float) -> list[Arc]:
        """Each is hidden or not, as a whole."""
        if share == sighting.near_share:
            return [replace(arc, hidden=False)]
        stops = trimming.stops_on(arc, lines, copies if sighting.near_share else arcs, reach)
        middles = arc.at(np.add(stops[:-1], stops[1:]) / 2)
        flags = sighting.hidden(middles, np.full(len(middles), share)).tolist()
        spans = zip(pairwise(stops), flags, strict=True)
        return trimming.joined(replace(arc.piece(*span), hidden=flag) for span, flag in spans)

    for key, arc, copy in zip(outline.arcs, arcs, copies, strict=True):
        document = trimming.with_arcs_for(document, [key], in_pieces(arc, 0) + in_pieces(copy, 1))
    return document


def _rail_starts(sides: Floats, arcs: list[Arc], offset: Floats, reach: float) -> Floats:
    """(k, 2): the outline's corners, and the points of its arcs where a silhouette starts."""
    across = offset[::-1] * [-1, 1]
    ellipses = [(arc.centre, arc.radii) for arc in arcs]
    ends = np.vstack(
        [sides[:0, 0], *(arc.ends for arc in arcs if ellipses.count((arc.centre, arc.radii)) == 1 and not arc.closed)]
    )
    starts = np.unique(sides.reshape(-1, 2), axis=0)
    for point in np.vstack([ends, *(arc.at(arc.within(arc.furthest(across))) for arc in arcs)]):
        if norms(starts - point).min(initial=np.inf) > trimming.APART * reach:
            starts = np.vstack([starts, point])
    return starts
