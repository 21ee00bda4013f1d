"""Edits that are made to the solid and then drawn: pushing or pulling a face, and turning to another side.

Each returns the new document with its base_body. Corners that stay keep their ids, and so whatever was said of them.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from sketchapp.cad.visibility import hidden_edges
from sketchapp.document import edits, hinting
from sketchapp.document.document import Document
from sketchapp.drafting import upkeep
from sketchapp.drafting.base_body import BaseBody
from sketchapp.drafting.boolean import SAME_CORNER, Polyhedron, combine, prism
from sketchapp.drafting.outlines import Outline
from sketchapp.geometry.arrays import Floats, diagonal, unit
from sketchapp.geometry.camera import Camera
from sketchapp.geometry.facts import Fact, Hints, Kind
from sketchapp.geometry.segments import closest_points, distances_to
from sketchapp.geometry.solid import Solid, area_vector
from sketchapp.jobs.cancel import Checkpoint, keep_going

CLEAR = 0.035  # of the diagonal: the gap between corners at which each can be picked without care
FACING = 0.25  # the cosine at which a face is open enough to draw on
NUDGES = range(-32, 33, 4)  # degrees
NUDGE_COST = 0.012  # in clarity, for each degree; twice that for looking from lower down


def push_or_pull(
    document: Document, outline: Outline, height: float, *, checkpoint: Checkpoint = keep_going
) -> tuple[Document, BaseBody]:
    """Raises ValueError if what is left would not be a solid."""
    plane = outline.plane
    assert plane
    base_body, solid = plane.base_body, plane.base_body.solid
    mouth, offset = [plane.in_space(ring) for ring in outline.in_plane], height * plane.frame[2]
    body = combine(Polyhedron(solid.vertices, solid.faces), prism(mouth, offset), add=height > 0, checkpoint=checkpoint)
    if not body.faces:
        raise ValueError("That would leave nothing of the solid.")
    if not Solid(body.vertices, body.edges, body.faces).closed:
        raise ValueError("That would leave parts that touch only along an edge.")
    corners = [vertex for vertex in np.unique(solid.edges).tolist() if vertex < len(base_body.document.vertices)]
    ids, places = [base_body.document.vertex_ids[vertex] for vertex in corners], solid.vertices[corners]
    known = _inherited(body.vertices, ids * 2, np.vstack([places, places + offset]), SAME_CORNER * base_body.size)
    design = document.design
    others = set(base_body.additions(document)) - set(outline.lines)
    document, names = _drawn(document, body, solid.camera, known, others)
    if document.hints.pinned:
        document = _pinned(document, names, body.vertices)
    if outline.lines:
        on_mouth = KDTree(mouth[0]).query(body.vertices)[0] < SAME_CORNER * base_body.size
        for face in body.faces:
            for hole in (hole for hole in face[1:] if on_mouth[hole].all()):
                joint = Fact(Kind.BOSS if height > 0 else Kind.POCKET, (tuple(hole), tuple(face[0])))
                document = hinting.require(document, joint.renamed(names.__getitem__))
    document = _without_spent_joints(document, body, names)
    result = _base_body(edits.erase(document, lines=others), body, names, solid)
    design = upkeep.resized(base_body, result, design)
    document, result = replace(document, design=design), BaseBody(replace(result.document, design=design), result.solid)
    return _reattached(document, base_body, others, result), result


def turn(base_body: BaseBody, rotation: Floats, *, checkpoint: Checkpoint = keep_going) -> tuple[Document, BaseBody]:
    """The solid as seen from about the direction whose right, up and out are the rows of `rotation`, pinned there."""
    solid, document = base_body.solid, base_body.document
    used = np.unique(solid.edges)
    compact = dict(zip(used.tolist(), range(len(used)), strict=True))
    faces = [[[compact[vertex] for vertex in loop] for loop in face] for face in solid.faces]
    points = solid.vertices[used] - solid.vertices[used].mean(axis=0)
    rotation = _clear_view(Polyhedron(points, faces), rotation, checkpoint)
    body = Polyhedron(points @ rotation.T + [*base_body.drawn[used].mean(axis=0), 0], faces)
    known = [document.vertex_ids[vertex] if vertex < len(document.vertices) else None for vertex in used.tolist()]
    document, names = _drawn(document, body, Camera(), known, set())
    said = (
        fact for fact in (document.hints | document.choice).required if fact.kind not in (Kind.NEARER, Kind.UPRIGHT)
    )
    hints = Hints(tuple(dict.fromkeys(said)), document.hints.vetoed)
    document = _pinned(replace(document, hints=hints, choice=Hints(), truth={}, underlay=None), names, body.vertices)
    document = upkeep.still_standing(document, base_body, rotation)
    axes = None if solid.axes is None else solid.axes @ rotation.T
    return document, _base_body(document, body, names, replace(solid, camera=Camera(), axes=axes))


def _clear_view(body: Polyhedron, rotation: Floats, checkpoint: Checkpoint) -> Floats:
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


def _inherited(points: Floats, ids: Sequence[int], places: Floats, tolerance: float) -> list[int | None]:
    """For each point, the first of the ids that was there and is still free."""
    names: list[int | None] = [None] * len(points)
    for name, distance, point in zip(ids, *KDTree(points).query(places), strict=True):
        if distance < tolerance and names[point] is None and name not in names:
            names[point] = name
    return names


def _drawn(
    document: Document, body: Polyhedron, camera: Camera, known: Sequence[int | None], others: set[int]
) -> tuple[Document, list[int]]:
    """With the body's edges in place of all lines but the `others`. Also returns the id of each of its vertices."""
    seen, names = camera.project(body.vertices), []
    for name, (x, y) in zip(known, seen[:, :2].tolist(), strict=True):
        if name is None:
            document, name = edits.add_vertex(document, (x, y))
        names.append(name)
    places = {name: (x, y) for name, (x, y) in zip(names, seen[:, :2].tolist(), strict=True)}
    document, edges = replace(document, vertices={**document.vertices, **places}), body.edges
    for (start, end), hidden in zip(edges.tolist(), hidden_edges(seen, edges, body.faces).tolist(), strict=True):
        document = edits.add_line(document, names[start], names[end], hidden)
    wanted = {frozenset((names[start], names[end])) for start, end in edges.tolist()}
    spent = [key for key, line in document.lines.items() if line.ends not in wanted and key not in others]
    return edits.erase(document, lines=spent), names


def _without_spent_joints(document: Document, body: Polyhedron, names: list[int]) -> Document:
    """A boss or a pocket that now reaches an edge of its face is no longer a piece of its own."""
    holes = [{names[vertex] for vertex in hole} for face in body.faces for hole in face[1:]]
    for fact in document.hints.required:
        if fact.kind in hinting.JOINTS and not any(hole.issuperset(fact.parts[0]) for hole in holes):
            document = hinting.withdraw(document, fact)
    return document


def _pinned(document: Document, names: list[int], points: Floats) -> Document:
    pins = tuple(zip(names, points[:, 2].tolist(), strict=True))
    return replace(document, hints=replace(document.hints, pinned=pins))


def _base_body(document: Document, body: Polyhedron, names: list[int], like: Solid) -> BaseBody:
    indices = np.array([document.vertex_index[name] for name in names])
    vertices = np.insert(document.drawing().vertices, 2, 0.0, axis=1)
    vertices[indices] = body.vertices
    faces = [[indices[loop].tolist() for loop in face] for face in body.faces]
    return BaseBody(document, Solid(vertices, indices[body.edges], faces, camera=like.camera, axes=like.axes))


def _reattached(document: Document, before: BaseBody, others: set[int], after: BaseBody) -> Document:
    """Lines that are waiting their turn, and ended on the old solid's edges, end on the new one's."""
    for vertex in edits.ends_of(document, others) - after.document.vertices.keys():
        point = np.array(document.vertices[vertex])
        if distances_to(before.drawn[before.solid.edges], point).min() < SAME_CORNER * before.size:
            lines = [line for line in document.lines if line not in others]
            segments = np.array([[document.vertices[end] for end in document.lines[line][:2]] for line in lines])
            if (distances := distances_to(segments, point)).min() < CLEAR * before.size:
                x, y = closest_points(segments, point)[distances.argmin()].tolist()
                document, stop = edits.split_line(document, lines[distances.argmin()], (x, y))
                document = edits.merge_vertices(document, [vertex], stop)
    return document
