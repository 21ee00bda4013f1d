"""Everything that was measured of a roof's corners, as linear conditions whose residuals are in standard errors."""

import numpy as np

from sketchapp.constraints.conditions import Conditions, linear
from sketchapp.geometry.arrays import Floats, unit
from sketchapp.roofs.predictors.fused.corners import ray_equations
from sketchapp.roofs.predictors.fused.edges import Roof
from sketchapp.roofs.predictors.fused.faces import faces_of, plane_in_cloud
from sketchapp.roofs.predictors.fused.support import SAMPLES, support_of
from sketchapp.roofs.predictors.fused.survey import Survey

_PLANE_ERROR = 0.08  # metres, at a face's corner


def measurements(survey: Survey, roof: Roof, cloud: Floats) -> Conditions:
    """Returns what the views and the cloud say of the corners. `cloud` holds the points that lie on roofs."""
    parts = [_rays(survey, roof), _strokes(survey, roof)]
    for face in faces_of(roof):
        if (plane := plane_in_cloud(face, cloud)) is not None:
            normal = np.array([-plane[0], -plane[1], 1])
            scale = 1 / (np.linalg.norm(normal) * _PLANE_ERROR)
            parts.append(linear(face.corners[:, None], normal * scale, plane[2] * scale))
    return Conditions.joined(parts)


def _rays(survey: Survey, roof: Roof) -> Conditions:
    corner, view = np.nonzero(roof.corners.rays >= 0)
    depths = survey.project(roof.points)[1][corner, view]
    factors, targets = ray_equations(survey, roof.corners.rays[corner, view], depths)
    return linear(corner.repeat(3)[:, None], factors.reshape(-1, 1, 3), targets.ravel())


def _strokes(survey: Survey, roof: Roof) -> Conditions:
    """Returns conditions that keep the stretch of an edge that a stroke covers in the plane of stroke and camera."""
    support = support_of(survey, roof.lines)
    strokes = np.where(support.slots >= 0, support.slots // SAMPLES, -1)
    same = (strokes[..., None] == strokes[..., None, :]) & (strokes[..., None] >= 0)
    first = same.argmax(axis=-1) == np.arange(SAMPLES)
    edge, view, sample = np.nonzero(first & (same.sum(axis=-1) >= SAMPLES / 3))
    last = SAMPLES - 1 - same[edge, view, sample, ::-1].argmax(axis=-1)

    ends = survey.strokes[strokes[edge, view, sample]]
    across = unit(ends[:, 1] - ends[:, 0])[:, ::-1] * [1, -1]
    lines = np.column_stack([across, -(across * ends[:, 0]).sum(axis=1)])
    planes = np.einsum("si,sij->sj", lines, survey.projections[view])

    # A share of the way along in the picture is a different share in space.
    depths = survey.project(roof.points)[1][roof.edges[edge], view[:, None]]
    shares = (np.column_stack([sample, last]) + 0.5) / SAMPLES
    weights = np.stack([1 - shares, shares], axis=-1) / depths[:, None] / survey.pixel_error  # (s, 2, 2)
    factors = (weights[..., None] * planes[:, None, None, :3]).reshape(-1, 2, 3)
    return linear(roof.edges[edge].repeat(2, axis=0), factors, -(weights.sum(axis=-1) * planes[:, 3:]).ravel())
