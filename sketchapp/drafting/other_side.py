"""Turning the solid to another side, and drawing it from there.

Corners keep their ids, and so whatever was said of them.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from sketchapp.cad.hidden_edges import hidden_edges
from sketchapp.document import edits
from sketchapp.document.document import Document
from sketchapp.drafting.base_body import BaseBody
from sketchapp.geometry.arrays import Floats, diagonal, unit
from sketchapp.geometry.camera import Camera
from sketchapp.geometry.design import Base, Thickness
from sketchapp.geometry.facets import solid_of
from sketchapp.geometry.facts import Hints, Kind
from sketchapp.geometry.solid import Solid, area_vector
from sketchapp.jobs.cancel import Checkpoint, keep_going

CLEAR = 0.035  # of the diagonal: the gap between corners at which each can be picked without care
FACING = 0.25  # the cosine at which a face is open enough to draw on
NUDGES = range(-32, 33, 4)  # degrees
NUDGE_COST = 0.012  # in clarity, for each degree; twice that for looking from lower down
OF_THE_VIEW = (Kind.NEARER, Kind.BACK, Kind.UPRIGHT)
UPRIGHT = np.cos(np.radians(35))  # a solid whose up is this near the page's is still read as standing the same way


def turn(base_body: BaseBody, rotation: Floats, *, checkpoint: Checkpoint = keep_going) -> tuple[Document, BaseBody]:
    """The solid as seen from about the direction whose right, up and out are the rows of `rotation`, pinned there."""
    solid, document = base_body.solid, base_body.document
    if document.arcs:
        raise ValueError("A drawing with curves cannot be turned. Draw on the solid's faces in the 3D view instead.")
    used = np.unique(solid.edges)
    body = solid_of(solid.vertices - solid.vertices[used].mean(axis=0), solid.faces)
    rotation = _clear_view(body, rotation, checkpoint)
    body = replace(body, vertices=body.vertices @ rotation.T + [*base_body.drawn[used].mean(axis=0), 0])
    known = [document.vertex_ids[vertex] if vertex < len(document.vertices) else None for vertex in used.tolist()]
    document, names = _drawn(document, body, known)
    said = (fact for fact in (document.hints | document.choice).required if fact.kind not in OF_THE_VIEW)
    for thickness in document.design.of_kind(Thickness):  # it is now drawn
        document = replace(document, design=document.design.replacing(thickness, None))
    hints = Hints(tuple(dict.fromkeys(said)), document.hints.vetoed)
    document = _pinned(replace(document, hints=hints, choice=Hints(), truth={}, underlay=None), names, body.vertices)
    document = _still_standing(document, base_body, rotation)
    axes = None if solid.axes is None else solid.axes @ rotation.T
    return document, _base_body(document, body, names, replace(solid, camera=Camera(), axes=axes))


def _clear_view(body: Solid, rotation: Floats, checkpoint: Checkpoint) -> Floats:
    """The nearest view in which no corner covers another and no large face is edge on, as they would be square on."""
    points, size = body.vertices, diagonal(body.vertices)
    vectors = np.array([area_vector(points, face) for face in body.faces])
    areas = np.linalg.norm(vectors, axis=1)
    normals = unit(vectors[areas > 0.2 * areas.max()])
    gaps = np.minimum(KDTree(points).query(points, [2])[0][:, 0] / 3, CLEAR * size)

    def clarity(view: Floats) -> float:
        checkpoint()
        page = points @ view[:2].T
        apart = (KDTree(page).query(page, [2])[0][:, 0] / gaps).min()
        return float(min(apart, np.abs(normals @ view[2]).min() / FACING, 1.0))

    nudges = np.array(list(product(NUDGES, repeat=2)), float)  # round, and up
    views = Rotation.from_euler("yx", nudges, degrees=True).as_matrix() @ rotation
    costs = NUDGE_COST * np.hypot(nudges[:, 0], np.maximum(nudges[:, 1], -2 * nudges[:, 1]))
    return views[np.argmax([clarity(view) for view in views] - costs)]


def _drawn(document: Document, body: Solid, known: Sequence[int | None]) -> tuple[Document, list[int]]:
    """The document with the body's edges in place of all lines, and the id of each of the body's vertices."""
    seen, names = body.vertices, []
    for name, (x, y) in zip(known, seen[:, :2].tolist(), strict=True):
        if name is None:
            document, name = edits.add_vertex(document, (x, y))
        names.append(name)
    places = {name: (x, y) for name, (x, y) in zip(names, seen[:, :2].tolist(), strict=True)}
    document, edges = replace(document, vertices={**document.vertices, **places}), body.edges
    for (start, end), hidden in zip(edges.tolist(), hidden_edges(seen, edges, body.faces).tolist(), strict=True):
        document = edits.add_line(document, names[start], names[end], hidden)
    wanted = {frozenset((names[start], names[end])) for start, end in edges.tolist()}
    spent = [key for key, line in document.lines.items() if line.ends not in wanted]
    return edits.erase(document, lines=spent), names


def _pinned(document: Document, names: list[int], points: Floats) -> Document:
    pins = tuple(zip(names, points[:, 2].tolist(), strict=True))
    return replace(document, hints=replace(document.hints, pinned=pins))


def _base_body(document: Document, body: Solid, names: list[int], like: Solid) -> BaseBody:
    indices = np.array([document.vertex_index[name] for name in names])
    vertices = np.insert(document.drawing().vertices, 2, 0.0, axis=1)
    vertices[indices] = body.vertices
    faces = [[indices[loop].tolist() for loop in face] for face in body.faces]
    return BaseBody(document, Solid(vertices, indices[body.edges], faces, camera=like.camera, axes=like.axes))


def _still_standing(document: Document, before: BaseBody, rotation: Floats) -> Document:
    """The document with its base named, or a part seen from below would be stood on another face."""
    solid, up = before.solid, before.solid.ground_axes[2]
    if document.design.of_kind(Base) or rotation[1] @ up > UPRIGHT:
        return document
    level = [face[0] for face in solid.faces if unit(area_vector(solid.vertices, face)) @ up < -0.999]
    ids = before.document.vertex_ids
    drawn = [[ids[vertex] for vertex in loop if vertex < len(ids)] for loop in level]
    lowest = drawn[int(np.argmin([solid.vertices[loop[0]] @ up for loop in level]))] if level else []
    return replace(document, design=document.design.adding(Base(tuple(lowest)))) if len(lowest) > 2 else document
