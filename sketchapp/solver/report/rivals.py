"""The faces of a wireframe's solid that some other solid, nearly as likely, has otherwise."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from sketchapp.faces.noise import line_vectors
from sketchapp.geometry.arrays import Flags, Floats, diagonal, norms
from sketchapp.geometry.facts import Hints, Kind
from sketchapp.solver import priors
from sketchapp.solver.model import camera_model
from sketchapp.solver.model.body import Body
from sketchapp.solver.model.shape import Shape
from sketchapp.solver.search.reading import Reading, is_rival, is_upright

# Two solids are one if their corners are nearer than these: times the noise, and as a share of the diagonal.
DIFFERENT, LEAST_DIFFERENCE = 3.0, 2e-3
SQUARE = 1e-6


def disputed_faces(reading: Reading, others: Sequence[Reading], hints: Hints) -> Flags:
    shape = reading.shape
    faces = [frozenset(chain(*face)) for face in shape.body.faces]
    disputed = np.zeros(len(faces), bool)
    turned = () if hints.required or hints.pinned else _with_other_right_angles(shape)
    rivals = [replace(shape, state=state) for state in turned]
    for other in others:
        # Pockets alone are taken for granted.
        if is_rival(other, reading) and (_has_bosses(reading) or not _has_bosses(other)):
            theirs = {frozenset(chain(*face)) for face in other.shape.body.faces}
            disputed |= [face not in theirs for face in faces]
            rivals.append(other.shape)
    for rival in rivals:
        moved = _moved(shape, rival)
        disputed |= [moved[list(face)].any() for face in faces]
    return disputed


def _has_bosses(reading: Reading) -> bool:
    return any(joint.kind == Kind.BOSS for joint in reading.joints)


def _moved(shape: Shape, rival: Shape) -> Flags:
    """The vertices that the rival has far elsewhere, once it is turned, mirrored and scaled to suit."""
    vertices, moved = shape.body.vertices, np.zeros(len(rival.state), bool)
    ours, theirs = (points[vertices] - points[vertices].mean(axis=0) for points in (shape.state, rival.state))
    left, stretches, right = np.linalg.svd(theirs.T @ ours)
    misses = norms(theirs @ left @ right * stretches.sum() / np.vdot(theirs, theirs) - ours) / diagonal(ours)
    allowed = max(DIFFERENT * min(shape.noise, rival.noise), LEAST_DIFFERENCE)
    moved[vertices] = misses > allowed if np.sqrt(np.mean(misses**2)) > allowed else False
    return moved


def _with_other_right_angles(shape: Shape) -> Iterator[Floats]:
    """An upright view does not say how high the eye is. One right angle in the plan settles that, and cannot be
    refuted; so a long level edge that is nearly square to an axis might as well be the one that is."""
    if shape.family != camera_model.ORTHOGRAPHIC or not is_upright(shape):
        return
    runs = line_vectors(shape.state, shape.body.edges)
    plan = runs[np.abs(runs[:, 2]) < SQUARE, :2]
    lengths = norms(plan)
    skews, axes = np.abs(plan).min(axis=1) / (lengths + 1e-12), np.abs(plan).argmax(axis=1)
    odd = np.flatnonzero((skews > SQUARE) & (skews < priors.NEARLY_SQUARE))
    if not len(odd) or np.diff(np.sort(np.ptp(shape.state[shape.body.vertices], axis=0))).min() < 2 * shape.noise:
        return  # a part cut from square stock vouches for its own depth
    azimuth, elevation = camera_model.settings_of(shape.state)[: camera_model.ROLL]
    right, away = np.array([np.cos(azimuth), np.sin(azimuth)]), np.array([-np.sin(azimuth), np.cos(azimuth)])
    for line in odd[np.unique(skews[odd].round(6), return_index=True)[1]].tolist():
        alike = np.abs(plan @ plan[line]) > (1 - SQUARE) * lengths * lengths[line]
        displaced, kept = (skews <= SQUARE) & (axes == axes[line]), 1 - axes[line]
        squared = -(plan[line] @ right) * right[kept] / ((plan[line] @ away) * away[kept] + 1e-300)
        if lengths[alike].sum() > priors.RIVAL_LENGTH * lengths[displaced].sum() and squared > np.sin(elevation) ** 2:
            rise = np.sqrt((1 - np.sin(elevation) ** 2) / (1 - np.sin(elevation) ** 2 / squared))
            matrix = np.diag([0.0, 0.0, rise])
            matrix[:2, :2] = np.outer(right, right) + np.sqrt(squared) * np.outer(away, away)
            # Sizes that are equal as it is, but would not be, vouch for the right angle in hand.
            if _sizes(shape.body, shape.state @ matrix) <= _sizes(shape.body, shape.state):
                yield shape.state @ matrix


def _sizes(body: Body, points: Floats) -> int:
    """How many different lengths its edges have."""
    return int(np.count_nonzero(np.diff(np.sort(norms(line_vectors(points, body.edges)))) > SQUARE))
