"""Blocks that touch or overlap, as one solid."""

from dataclasses import replace

import networkx as nx
import numpy as np

from sketchapp.geometry.arrays import norms, sides
from sketchapp.geometry.union import union
from sketchapp.solver import priors
from sketchapp.solver.fitting.model_selection import LARGEST_WHOLE
from sketchapp.solver.model import camera_model
from sketchapp.solver.model.body import Body
from sketchapp.solver.model.shape import Shape
from sketchapp.solver.search.reading import Reading

SAME_CORNER = 1e-6


def has_loose_blocks(reading: Reading) -> bool:
    """Whether no coincidence holds some block in place. One that is held is spared part of its price, which tells."""
    blocks = len(reading.shape.body.solids) - 1
    return blocks > 0 and reading.prior < (priors.AS_ONE - priors.SEPARATE) * blocks - priors.AS_ONE / 2


def fused(reading: Reading) -> tuple[Shape, int]:
    """The union of the reading's blocks, with new corners after its own, and how many separate solids are left.

    The shape is the reading's own if none of them meet.
    """
    shape = reading.shape
    body, count = shape.body, len(shape.body.solids)
    if reading.joints and has_loose_blocks(reading):
        return shape, count  # more likely a pocket or a boss for which no seat was found
    if count < 2 or len(body.vertices) > LARGEST_WHOLE or not (found := union(body.facets(shape.state))):
        return shape, count
    (points, faces), corners = found, camera_model.corners_of(shape.state)
    graph = nx.Graph(side for face in faces for side in sides([vertex for loop in face for vertex in loop]))
    if (left := nx.number_connected_components(graph)) >= count:
        return shape, count
    gaps = norms(points[:, None] - corners[body.vertices])
    is_new = gaps.min(axis=1) > SAME_CORNER
    names = np.where(is_new, len(corners) + is_new.cumsum() - 1, body.vertices[gaps.argmin(axis=1)])
    faces = [[names[loop].tolist() for loop in face] for face in faces]
    whole = Body(faces, Body.of([loop for face in faces for loop in face]).edges)
    state = np.vstack([corners, points[is_new], shape.state[len(corners) :]])
    return replace(shape, body=whole, state=state, extra_conditions=None), left
