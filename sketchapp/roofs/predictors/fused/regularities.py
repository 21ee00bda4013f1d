"""Fitting a roof to its measurements, under those of a builder's habits that they bear out."""

from dataclasses import replace

import numpy as np
from scipy.linalg import cholesky, solve_triangular

from sketchapp.constraints.conditions import Conditions, angles, flat_faces, linear, square_to
from sketchapp.constraints.evidence import ACCEPTED, Beliefs, Candidates, weigh
from sketchapp.constraints.fit import fit
from sketchapp.constraints.linear import normal_equations
from sketchapp.geometry.arrays import Floats, Ints, unit
from sketchapp.roofs.predictors.fused.edges import Roof, bearing_of
from sketchapp.roofs.predictors.fused.faces import faces_of, is_level

UP = np.array([0.0, 0, 1])
# In metres: a typical measurement's error, how far a corner may be from where it was put, and from anywhere at all.
_ERROR, _STRIDE, _CHANCE = 0.08, 0.7, 2.0
_SCALE = 6.0  # of a condition's residual by chance; too small, and a face that is already flat passes for news
_HOLD = 0.2  # keeps an inferred corner, which nothing measures, near where it was put
_ASKEW = np.radians(14)


def near_to(points: Floats, error: float) -> Conditions:
    """Returns conditions that take each coordinate as a measurement."""
    corners = np.arange(len(points)).repeat(3)[:, None]
    return linear(corners, np.tile(np.eye(3), (len(points), 1))[:, None] / error, points.ravel() / error)


def refined(roof: Roof, measured: Conditions, regularise: bool) -> Roof:
    if not len(roof.edges):
        return roof
    points, held = roof.points, Conditions.joined([])
    measured = Conditions.joined([measured, near_to(points, _HOLD)])
    if regularise:
        candidates = _candidates(roof)
        if len(candidates.sizes):
            verdict = weigh(candidates, points, _beliefs(measured, points), _ERROR, rough=True)
            held = candidates[verdict.states == ACCEPTED].conditions
    points = fit(points, measured.at, held, error=_ERROR, stride=10 * _STRIDE, tolerance=1e-4).points
    return replace(roof, corners=roof.corners.moved(points))


def _beliefs(measured: Conditions, points: Floats) -> Beliefs:
    normal, gradient = normal_equations([measured.at(points)], points.size)
    modes = solve_triangular(cholesky(normal, lower=True), np.eye(points.size), lower=True)
    shifts = np.stack([-modes.T @ (modes @ gradient), np.zeros(points.size)])
    return Beliefs(shifts, np.stack([modes, _CHANCE * np.eye(points.size)]))


def _candidates(roof: Roof) -> Candidates:
    points, edges = roof.points, roof.edges[np.argsort(-roof.scores)]
    spans = points[edges[:, 1]] - points[edges[:, 0]]
    runs, bearing = np.hypot(spans[:, 0], spans[:, 1]), bearing_of(roof.lines) or 0.0
    level = is_level(points[edges]) | (np.abs(spans[:, 2]) < 0.1 * runs)

    # The nearest of the house's axes and their diagonals.
    headings = np.arctan2(spans[:, 1], spans[:, 0]) - bearing
    eighths = np.round(headings / (np.pi / 4))
    aligned = np.abs(headings - eighths * np.pi / 4) < _ASKEW
    square, diagonal = aligned & (eighths % 2 == 0), aligned & (eighths % 2 == 1) & ~level
    wanted = bearing + eighths * np.pi / 4
    along = np.column_stack([np.cos(wanted), np.sin(wanted), np.zeros(len(edges))])
    across = np.cross(along, UP)

    parts = [
        Candidates.of(square_to(edges[level], UP), _SCALE, 1.5),
        Candidates.of(square_to(edges[square], across[square]), _SCALE, 1.0),
        Candidates.of(_right_angles(points, edges[~square & ~diagonal], level[~square & ~diagonal]), _SCALE, -0.5),
        Candidates.of(_equal_heights(points, edges[level]), _SCALE, -0.5),
        Candidates.of(square_to(edges[diagonal], across[diagonal]), _SCALE, -1.0),
        Candidates.of(_shared_pitches(points, edges[square & ~level], along[square & ~level]), _SCALE, -1.0),
    ]
    faces = [[face.corners.tolist()] for face in faces_of(roof) if len(face.corners) > 3]
    if faces:
        parts.insert(3, Candidates.of(flat_faces(faces, points), _SCALE, 0.5))
    return Candidates.joined(parts)


def _right_angles(points: Floats, edges: Ints, level: np.ndarray) -> Conditions:
    """Returns right angles between level edges that meet, in parts of the house that do not follow its axes."""
    spans = points[edges[:, 1]] - points[edges[:, 0]]
    meeting = (edges[:, None, :, None] == edges[None, :, None]).any(axis=(2, 3)) & (level[:, None] | level)
    pairs = np.argwhere(np.triu(meeting & (np.abs(unit(spans) @ unit(spans).T) < np.sin(_ASKEW))))
    return angles(edges[pairs].reshape(-1, 4), np.linalg.norm(spans, axis=1)[pairs].min(axis=1))


def _equal_heights(points: Floats, edges: Ints) -> Conditions:
    """Returns conditions that put each level edge at the height of the next higher."""
    edges = edges[np.argsort(points[edges, 2].mean(axis=1))]
    close = np.diff(points[edges, 2].mean(axis=1)) < 0.25
    return linear(np.hstack([edges[:-1], edges[1:]])[close], np.outer([0.5, 0.5, -0.5, -0.5], UP))


def _shared_pitches(points: Floats, edges: Ints, along: Floats) -> Conditions:
    """Returns conditions that give each edge down a slope the mean pitch of those that are about as steep."""
    spans = points[edges[:, 1]] - points[edges[:, 0]]
    runs = np.hypot(spans[:, 0], spans[:, 1])
    pitches, shared = np.abs(spans[:, 2]) / np.maximum(runs, 1e-9), np.full(len(edges), np.nan)
    for edge in np.argsort(-runs).tolist():
        alike = np.isnan(shared) & (np.abs(pitches - pitches[edge]) * runs < 0.3)
        if alike[edge] and np.count_nonzero(alike) > 1:
            shared[alike] = np.average(pitches[alike], weights=runs[alike] ** 2)
    known = np.isfinite(shared)
    return square_to(edges[known], unit(UP - (np.sign(spans[:, 2]) * shared)[known, None] * along[known]))
