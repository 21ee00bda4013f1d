"""Whether a drawing leaves it open which of two mirror images was meant."""

from itertools import permutations, product

import numpy as np

from sketchapp.cad.part import Part
from sketchapp.geometry.arrays import diagonal
from sketchapp.geometry.drawing import Drawing

ALIKE = 2e-4  # of the diagonal: two images of a curved face may be cut into different triangles


def is_a_guess(drawing: Drawing, part: Part) -> bool:
    """Returns whether its mirror image differs, and no dash, curve, missing line or perspective rules that out."""
    solid = part.source
    told = drawing.hidden.any() or solid.inferred or solid.camera.convergence or solid.curved
    return not told and not _is_its_own_mirror_image(part)


def _is_its_own_mirror_image(part: Part) -> bool:
    """Returns whether a reflection along its axes keeps it, going by the centroid and area of each face."""
    from scipy.spatial import KDTree

    mesh = part.mesh
    areas = np.linalg.norm(mesh.area_vectors, axis=1)
    totals = np.bincount(mesh.patches, areas)
    centres = np.array([np.bincount(mesh.patches, areas * axis) for axis in mesh.corners.mean(axis=1).T]).T
    points = np.column_stack([centres / totals[:, None] - centres.sum(axis=0) / totals.sum(), np.sqrt(totals)])
    tree, slack = KDTree(points), ALIKE * diagonal(mesh.vertices)
    for order, signs in product(permutations(range(3)), product((1, -1), repeat=3)):
        image = points[:, [*order, 3]] * [*signs, 1]
        if np.linalg.det(np.eye(3)[list(order)] * signs) < 0 and tree.query(image)[0].max() < slack:
            return True
    return False
