"""A wall thinner than the drawing's error can come out inside out. This opens it up again."""

from dataclasses import replace

import numpy as np

from sketchapp.constraints.conditions import Conditions, flat_faces, on_planes
from sketchapp.geometry.arrays import Floats
from sketchapp.solver.fitting.regularise import regularise
from sketchapp.solver.fitting.regularities import Scope
from sketchapp.solver.model.body import Body
from sketchapp.solver.model.normalised_drawing import NormalisedDrawing
from sketchapp.solver.search.reading import Reading, appraise

WALL = 1.5e-3  # of the diagonal
MOST_CUTS, MOST_OPENINGS = 12, 2


def _clearance(body: Body, corners: Floats, furthest: float) -> Conditions | None:
    """The longest of the least moves that each free a line from the face that it cuts; None if one is out of reach.

    Several lines cut one thin wall, and moves that each made it exactly `WALL` thick would conflict.
    """
    facets = body.facets(corners)
    cut = facets.cuts(body.edges, 1e-6)
    if not 0 < (cut >= 0).sum() <= MOST_CUTS:
        return None
    owners, found = facets.owners, dict[float, Conditions]()
    for line, face in zip(body.edges[cut >= 0], cut[cut >= 0], strict=True):
        own = np.flatnonzero(owners == face)
        # An end may pull back through this face or one beside it, or the whole line slip past one of the face's sides.
        triangles = [_triangle(body, near, corners) for near in np.unique([face, *owners[body.twins[own]]])]
        ends = np.array([[(*triangle, end) for end in line] for triangle in triangles])
        heights = on_planes(ends.reshape(-1, 4)).at(corners).residuals.reshape(-1, 2)
        pulls = ends[(heights.prod(axis=1) < 0) & (np.abs(heights).min(axis=1) > 1e-6)].reshape(-1, 4)
        slips = np.array([(*line, *side) for side in body.sides[own] if set(side).isdisjoint(line)]).reshape(-1, 4)
        options = np.vstack([pulls, slips]).astype(np.int64)
        depths = on_planes(options).at(corners).residuals
        depths[np.abs(depths) < 1e-6] = np.inf
        if not len(depths) or abs(depths[best := np.abs(depths).argmin()]) > furthest:
            return None
        found[abs(depths[best])] = on_planes(options[[best]], -np.sign(depths[best]) * WALL)
    return found[max(found)]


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
