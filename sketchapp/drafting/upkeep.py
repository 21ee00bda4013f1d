"""Keeping a part's typed dimensions, and the face that it stands on, through an edit that redraws it."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
from msgspec.structs import replace as altered
from scipy.spatial import KDTree

from sketchapp.cad import measure
from sketchapp.document.document import Document
from sketchapp.drafting.base_body import BaseBody
from sketchapp.drafting.boolean import SAME_CORNER
from sketchapp.geometry.arrays import Floats, unit
from sketchapp.geometry.design import Base, Design, Distance, Item, Length, surviving
from sketchapp.geometry.placement import ground_axes
from sketchapp.geometry.solid import area_vector

UPRIGHT = np.cos(np.radians(35))  # a solid whose up is this near the page's is still read as standing the same way


def resized(before: BaseBody, after: BaseBody, design: Design) -> Design:
    """A dimension that was pulled longer grows to match, and a length whose corner is cut away moves to its like.

    Otherwise the one would undo the pull, and the part would lose the other's size.
    """
    lengths = [item for item in design.items if isinstance(item, Length | Distance)]
    names = {vertex: vertex for vertex in after.document.vertices}
    for item in lengths:
        with suppress(ValueError):  # it stays as it is, and the solid names it as unmet
            was = _measured(item, before)
            if isinstance(item, Length) and surviving(item, names) is None:
                design = design.replacing(item, _moved(item, before, after))
            elif abs((now := _measured(item, after)) - was) > SAME_CORNER * before.size:
                design = design.replacing(item, altered(item, value=float(f"{item.value * now / was:.3g}")))
    return design.renamed(names)


def still_standing(document: Document, before: BaseBody, rotation: Floats) -> Document:
    """Seen from below or on its side, a part would be stood on another face. So that face is now named."""
    solid, up = before.solid, ground_axes(before.solid)[2]
    if document.design.of_kind(Base) or rotation[1] @ up > UPRIGHT:
        return document
    level = [face[0] for face in solid.faces if unit(area_vector(solid.vertices, face)) @ up < -0.999]
    ids = before.document.vertex_ids
    drawn = [[ids[vertex] for vertex in loop if vertex < len(ids)] for loop in level]
    lowest = drawn[int(np.argmin([solid.vertices[loop[0]] @ up for loop in level]))] if level else []
    return replace(document, design=document.design.adding(Base(tuple(lowest)))) if len(lowest) > 2 else document


def _measured(item: Length | Distance, base_body: BaseBody) -> float:
    by_index = surviving(item, base_body.document.vertex_index)
    if not isinstance(by_index, Length | Distance):
        raise ValueError("its corners are gone")
    return measure.value_of(by_index, base_body.solid)


def _moved(item: Length, before: BaseBody, after: BaseBody) -> Item:
    """To two corners that are the same distance apart in the same direction or, failing that, to a part of it."""
    run = measure.vector(before.solid, item.renamed(before.document.vertex_index).edge)
    used = np.unique(after.solid.edges)
    points, ids = after.solid.vertices[used], np.array(after.document.vertex_ids)
    misses, others = KDTree(points).query(points + run)
    if misses.min() < SAME_CORNER * before.size:
        return Length(tuple(ids[used[[misses.argmin(), others[misses.argmin()]]]].tolist()), item.value)
    runs = np.diff(after.solid.vertices[after.solid.edges], axis=1)[:, 0]
    shares = np.abs(runs @ run) / (run @ run) * (np.abs(unit(runs) @ unit(run)) > 0.9999)
    return Length(tuple(ids[after.solid.edges[shares.argmax()]].tolist()), item.value * float(shares.max()))
