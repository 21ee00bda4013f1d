"""Whether a drawing leaves it open which of two mirror images was meant."""

from itertools import permutations, product

import numpy as np

from sketchapp.cad import measure
from sketchapp.cad.part import Part
from sketchapp.cad.references import site_of
from sketchapp.geometry.arrays import diagonal
from sketchapp.geometry.design import Hollow
from sketchapp.geometry.drawing import Drawing


def is_a_guess(drawing: Drawing, part: Part) -> bool:
    """Dashes, lines left out and perspective all tell near from far; and it matters only if the two parts differ."""
    told = drawing.hidden.any() or part.source.inferred or part.source.camera.convergence
    return not told and not _is_its_own_mirror_image(part)


def _is_its_own_mirror_image(part: Part) -> bool:
    """By a reflection that keeps to its axes. Each feature counts as a point, with its sizes as more coordinates."""
    from scipy.spatial import KDTree

    solid = part.solid
    corners = solid.vertices[np.unique(solid.edges)]
    marks = [[*corner, 0, 0] for corner in corners]
    marks += [[*site_of(item, solid).centre, item.diameter, item.depth or 0] for item in solid.design.rounds]
    marks += [[*measure.centroid(solid, solid.face_at(item.face)), -1, 0] for item in solid.design.of_kind(Hollow)]
    points = np.array(marks) - [*corners.mean(axis=0), 0, 0]
    tree = KDTree(points)
    for order, signs in product(permutations(range(3)), product((1, -1), repeat=3)):
        image = points[:, [*order, 3, 4]] * [*signs, 1, 1]
        if np.linalg.det(np.eye(3)[list(order)] * signs) < 0 and tree.query(image)[0].max() < 1e-6 * diagonal(corners):
            return True
    return False
