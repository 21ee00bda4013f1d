"""A wall thinner than the drawing's error can come out inside out. This opens it up again."""

from collections.abc import Iterator
from dataclasses import replace
from operator import itemgetter

import numpy as np

from sketchapp.constraints.conditions import Conditions, flat_faces, on_planes
from sketchapp.geometry.arrays import Floats
from sketchapp.geometry.packed_faces import PackedFaces
from sketchapp.solver.fitting.regularise import regularise
from sketchapp.solver.fitting.regularities import Scope
from sketchapp.solver.model.body import Body
from sketchapp.solver.model.normalised_drawing import NormalisedDrawing
from sketchapp.solver.search.reading import TOUCHING, Reading, appraise

WALL = 1.5e-3  # of the diagonal
MOST_CUTS, MOST_OPENINGS = 12, 2


def _clearance(body: Body, corners: Floats, furthest: float) -> Conditions | None:
    """The longest of the least moves that each free a line from the face that it cuts; None if all are out of reach.

    Several lines cut one thin wall, and moves that each made it exactly `WALL` thick would conflict. A line with no
    move of its own is often freed by another's.
    """
    facets = body.facets(corners)
    cut = facets.cuts(body.edges, TOUCHING)
    least = [
        min(_moves(body, facets, line, face), key=itemgetter(0), default=(np.inf, None))
        for line, face in zip(body.edges[cut >= 0].tolist(), cut[cut >= 0].tolist(), strict=True)
    ]
    return max((move for move in least if move[0] <= furthest), key=itemgetter(0), default=(0, None))[1]


def _moves(body: Body, facets: PackedFaces, line: list[int], face: int) -> Iterator[tuple[float, Conditions]]:
    """With their lengths: an end may pull back through the face or one beside it, or the line slip past a side."""
    corners, own = facets.points, np.flatnonzero(facets.owners == face)
    for near in np.unique([face, *facets.owners[body.twins[own]]]).tolist():
        ends = np.array([(*_triangle(body, near, corners), end) for end in line])
        heights, (low, high) = on_planes(ends).at(corners).residuals, facets.boxes[near]
        for end, vertex in enumerate(line):
            height, other = heights[end], heights[1 - end]
            if abs(height) > TOUCHING:
                is_past = height * other < 0
            else:  # a coincidence has closed the wall
                within = (low - WALL < corners[vertex]) & (corners[vertex] < high + WALL)
                is_past = within.all() and not any(vertex in loop for loop in body.faces[near])
            if is_past and abs(other) > TOUCHING:
                yield abs(height), on_planes(ends[[end]], np.sign(other) * WALL)
    for side in body.sides[own].tolist():
        if set(side).isdisjoint(line) and abs(gap := on_planes([[*line, *side]]).at(corners).residuals[0]) > TOUCHING:
            yield abs(gap), on_planes([[*line, *side]], -np.sign(gap) * WALL)


def _triangle(body: Body, face: int, corners: Floats) -> list[int]:
    spanned = flat_faces([body.faces[face]], corners).corners
    return spanned[0, :3].tolist() if len(spanned) else body.faces[face][0]


def freed(sketch: NormalisedDrawing, reading: Reading) -> Reading:
    """If it only just cuts itself, try again without the coincidences that may close thin walls, then open those."""
    shape = reading.shape
    for attempt in range(1 + MOST_OPENINGS):
        if not 0 < len(reading.faults) <= MOST_CUTS or not np.isfinite(reading.score):
            break
        if attempt:
            if not (wanted := _clearance(shape.body, shape.state, 6 * shape.noise + 0.005)):
                break
            shape = replace(
                shape, extra_conditions=Conditions.joined([wanted, *filter(None, [shape.extra_conditions])])
            )
            shape = regularise(sketch, shape, Scope.FORM, rough=True)
        shape = regularise(sketch, shape, Scope.FORM)
        if (again := appraise(sketch, shape, reading.prior, reading.joints)).sound:
            return again
    return reading
