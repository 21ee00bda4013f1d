"""Completing a drawing as a sweep: the back is a copy of a face in sight, moved along and perhaps scaled."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

import networkx as nx
import numpy as np
import shapely

from sketchapp.geometry.arrays import Face, Loop, sides
from sketchapp.solver.hypotheses.outline import Completion, VisibleLines

MOST_FACES = 12
Line = tuple[int, int]


def swept(outline: VisibleLines) -> Iterator[Completion]:
    """Each prism or frustum, over a face in sight and through its holes, that accounts for every drawn line."""
    rings = [cycle for cycle in nx.cycle_basis(outline.graph) if _stands_alone(outline, cycle)]
    for boundary, chords in _caps(outline):
        region = shapely.Polygon(outline.sketch.page[boundary])
        holes = [ring for ring in rings if shapely.contains_xy(region, *outline.sketch.page[ring].T).all()]
        face = [vertex for loop in (boundary, *holes) for vertex in loop]
        if all(len(outline.graph[vertex].keys() - face) <= 1 for vertex in face):
            leaving = {v: other for v in face for other in outline.graph[v] if other not in face}
            partners = {vertex: other for vertex, other in leaving.items() if other not in outline.stems}
            if partners and len(set(partners.values())) == len(partners):
                attempts = (_sweep(outline, [boundary, *holes], chords, partners, taper) for taper in (False, True))
                yield from next(filter(None, attempts), [])


def _caps(outline: VisibleLines) -> Iterator[tuple[Loop, list[Line]]]:
    """Each face in sight, and each two together with the line between them, as a gable is drawn on its wall."""
    yield from ((face, []) for face in outline.whole_faces)
    for first, second in combinations(outline.whole_faces[:MOST_FACES], 2):
        if len(shared := [(a, b) for a, b in sides(first) if (b, a) in sides(second)]) == 1:
            (a, b), merged = shared[0], []
            for face, start in ((first, b), (second, a)):
                merged += (face * 2)[face.index(start) :][: len(face) - 1]
            if len(set(merged)) == len(merged):
                yield merged, shared


def _stands_alone(outline: VisibleLines, cycle: Loop) -> bool:
    """As the mouth of a hole does, when only stems show of its walls."""
    return all(other in cycle or other in outline.stems for vertex in cycle for other in outline.graph[vertex])


def _sweep(
    outline: VisibleLines, loops: Face, chords: list[Line], partners: dict[int, int], taper: bool
) -> list[Completion]:
    face = [vertex for loop in loops for vertex in loop]
    points, count = np.array(outline.points), len(outline.points)
    near, far = points[list(partners)], points[list(partners.values())]
    if taper and len(near) < 2:
        return []
    spread = near - near.mean()
    scale = ((far - far.mean()) * spread.conj()).real.sum() / (np.abs(spread) ** 2).sum() if taper else 1.0
    copies = far.mean() + scale * (points[face] - near.mean())
    reach = (6 + 2 * taper) * outline.error
    if scale < 0.05 or np.abs(far.mean() + scale * spread - far).max() > reach:
        return []

    ring = [partners.get(vertex, -1) for vertex in face]
    for corner in set(outline.graph) - {*face, *ring, *outline.stems}:
        gaps = np.where(np.array(ring) < 0, np.abs(copies - points[corner]), np.inf)
        if gaps.min() > reach:
            return []
        ring[gaps.argmin()] = corner
    new = [place for place, vertex in enumerate(ring) if vertex < 0]
    for number, place in enumerate(new):
        ring[place] = count + number
    copy = dict(zip(face, ring, strict=True))
    front = [side for loop in loops for side in sides(loop)]
    wanted = [*front, *chords, *copy.items(), *((copy[a], copy[b]) for a, b in front)]
    found = outline.completed_by(copies[new].tolist(), wanted, reach, 0.5 * taper + len(chords))
    return [replace(completion, markings=tuple(chords)) for completion in found]
