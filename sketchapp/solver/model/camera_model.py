"""The camera as part of the model.

The solver's *state* is an (n + 3, 3) array: n corners in the solid's own frame, z up, and then the camera's settings.
Keeping both in one array lets one fit adjust them together, and lets a condition such as "upright" name a setting.
"""

from __future__ import annotations

from dataclasses import dataclass
from math import cos, sin
from typing import Any

import numpy as np

from sketchapp.geometry.arrays import Floats, Ints
from sketchapp.geometry.camera import Camera, Projection
from sketchapp.geometry.triples import Vector
from sketchapp.kernels import kernel, kernel_part

AZIMUTH, ELEVATION, ROLL, SLANT, DEPTH_SCALE, CONVERGENCE, CENTRE_X, CENTRE_Y = range(8)
SETTINGS = 8
CAMERA_ROWS = 3


@dataclass(frozen=True)
class CameraFamily:
    """A family of cameras."""

    name: str
    projection: Projection
    spreads: tuple[float, ...]  # each setting's prior standard deviation; 0 where the family fixes it
    cost: float  # nats: how much rarer than orthographic
    centring: tuple[float, float] = (0.0, 0.0)  # 1 where the eye is expected over the drawing's middle


ORTHOGRAPHIC = CameraFamily("orthographic", Projection.ORTHOGRAPHIC, (0.5, 0.4, 0.4, 0, 0, 0, 0, 0), 0.0)
# People often put both level axes along one line, which leaves the height of the eye to be assumed.
EYE_LEVEL = CameraFamily("orthographic", Projection.ORTHOGRAPHIC, (0.2, 0, 0.4, 0, 0, 0, 0, 0), 2.0)
# No oblique or one-point drawing fixes its scale of depth, so that is chosen beforehand, and held.
OBLIQUE = CameraFamily("oblique", Projection.OBLIQUE, (0, 0, 0.4, 0.5, 0, 0, 0, 0), 1.5)
ONE_POINT = CameraFamily("one-point perspective", Projection.PERSPECTIVE, (0, 0, 0.4, 0, 0, 0, 0.7, 0.7), 2.0)
TWO_POINT = CameraFamily(
    "two-point perspective", Projection.PERSPECTIVE, (0.5, 0, 0.4, 0, 0, 0.3, 0.03, 0.7), 3.0, (1, 0)
)
THREE_POINT = CameraFamily(
    "three-point perspective", Projection.PERSPECTIVE, (0.5, 0.4, 0.4, 0, 0, 0.3, 0.04, 0.04), 3.0, (1, 1)
)


@dataclass(frozen=True)
class CameraGuess:
    """A guess at the camera."""

    family: CameraFamily
    settings: Floats  # (8,)


def settings_of(state: Floats) -> Floats:
    return state[-CAMERA_ROWS:].ravel()[:SETTINGS]


def corners_of(state: Floats) -> Floats:
    return state[:-CAMERA_ROWS]


def state_from(seen: Floats, settings: Floats) -> Floats:
    """The state whose corners are seen at (n, 3) page x, page y and nearness."""
    state = np.zeros((len(seen) + CAMERA_ROWS, 3))
    corners_of(state)[:], settings_of(state)[:] = camera_from(settings).lift(seen) @ rotation(settings), settings
    return state


def rows_of(state: Floats, vertices: Ints) -> tuple[Ints, Ints]:
    """The rows that make a smaller state, of some vertices and the camera, and each one's place in that."""
    rows = np.concatenate([vertices, np.arange(len(state) - CAMERA_ROWS, len(state))])
    places = np.zeros(len(state), np.int64)
    places[rows] = np.arange(len(rows))
    return rows, places


def seen_in(state: Floats) -> Floats:
    return see(state)[0]


def see(state: Floats) -> tuple[Floats, Floats]:
    """Each corner's page x, page y and nearness, and their (n, 3, 3 + 8) slopes by that corner and by the settings."""
    count = len(state) - CAMERA_ROWS
    seen, slopes = np.empty((count, 3)), np.zeros((count, 3, 3 + SETTINGS))
    _see(state, settings_of(state), seen, slopes)
    return seen, slopes


def camera_from(settings: Floats, name: str = "") -> Camera:
    slant, scale, convergence, x, y = settings[SLANT:].tolist()
    return Camera(name, (-scale * cos(slant) or 0.0, -scale * sin(slant) or 0.0), (x, y), convergence)


def name_of(family: CameraFamily, settings: Floats) -> str:
    """What a draughtsman would call this camera."""
    if family == OBLIQUE:
        return {0.5: "cabinet oblique", 1.0: "cavalier oblique"}.get(round(settings[DEPTH_SCALE], 1), family.name)
    if family == ORTHOGRAPHIC and np.ptp(np.abs(rotation(settings)[2])) < 0.03:
        return "isometric"
    return family.name


def gaze(settings: Floats) -> float:
    """The radians by which the middle of the page is below the axis of a perspective camera."""
    return float(np.arctan(settings[CENTRE_Y] * settings[CONVERGENCE]))


def rotation(settings: Floats) -> Floats:
    """The rotation from the solid's frame to the drawing's: its rows are right, up and near."""
    return np.array(_rotation(*settings[: ROLL + 1].tolist()))


def facing(axes: Floats) -> Floats:
    """Orthographic settings from three perpendicular directions, the columns of `axes`, in the drawing's frame.

    The one that is most nearly up the page becomes z.
    """
    up = int(np.argmax(np.abs(axes[1]) / (np.hypot(axes[0], axes[1]) + 0.01)))
    z, x = axes[:, up] * np.copysign(1, axes[1, up]), axes[:, up - 1]
    settings = np.zeros(SETTINGS)
    settings[: ROLL + 1] = np.arctan2(x[2], z[1] * x[0] - z[0] * x[1]), np.arctan2(z[2], np.hypot(*z[:2])), 0
    settings[ROLL] = np.arctan2(-z[0], z[1])
    return settings


def reversed_in_depth(state: Floats) -> Floats:
    """The Necker reversal: the mirror image that makes the same drawing."""
    flipped = state * [1, -1, 1]
    flipped[-CAMERA_ROWS:] = state[-CAMERA_ROWS:]
    settings = flipped[-CAMERA_ROWS:].reshape(-1)
    settings[[AZIMUTH, ELEVATION, CONVERGENCE]] *= -1
    settings[SLANT] += np.pi * bool(settings[DEPTH_SCALE])
    return flipped


@kernel_part
def _rotation(azimuth: float, elevation: float, roll: float) -> tuple[Vector, Vector, Vector]:
    ca, sa, ce, se, cr, sr = (
        np.cos(azimuth),
        np.sin(azimuth),
        np.cos(elevation),
        np.sin(elevation),
        np.cos(roll),
        np.sin(roll),
    )
    return (
        (cr * ca + sr * sa * se, cr * sa - sr * ca * se, -sr * ce),
        (sr * ca - cr * sa * se, sr * sa + cr * ca * se, cr * ce),
        (sa * ce, -ca * ce, se),
    )


@kernel_part
def axis_directions(settings: Floats, x: Any, y: Any, nearness: Any) -> tuple[Vector, Vector, Vector]:
    """The way each of the solid's axes runs from a seen point (or arrays of them), in page x, page y and nearness."""
    right, up, near = _rotation(settings[AZIMUTH], settings[ELEVATION], settings[ROLL])
    scale, convergence = settings[DEPTH_SCALE], settings[CONVERGENCE]
    run = convergence * (x - settings[CENTRE_X]) - scale * np.cos(settings[SLANT])
    rise = convergence * (y - settings[CENTRE_Y]) - scale * np.sin(settings[SLANT])
    growth = 1 + convergence * nearness
    return (
        (right[0] + near[0] * run, up[0] + near[0] * rise, near[0] * growth),
        (right[1] + near[1] * run, up[1] + near[1] * rise, near[1] * growth),
        (right[2] + near[2] * run, up[2] + near[2] * rise, near[2] * growth),
    )


@kernel
def _see(state: Floats, settings: Floats, seen: Floats, slopes: Floats) -> None:
    turn = _rotation(settings[AZIMUTH], settings[ELEVATION], settings[ROLL])
    cos_roll, sin_roll, scale = np.cos(settings[ROLL]), np.sin(settings[ROLL]), settings[DEPTH_SCALE]
    slant = (-np.cos(settings[SLANT]), -np.sin(settings[SLANT]), 0.0)
    centre = (settings[CENTRE_X], settings[CENTRE_Y], 0.0)
    for corner in range(len(seen)):
        point, by = state[corner], slopes[corner]
        for k in range(3):  # first in the drawing's frame
            seen[corner, k] = turn[k][0] * point[0] + turn[k][1] * point[1] + turn[k][2] * point[2]
            by[k, 0], by[k, 1], by[k, 2] = turn[k]
            by[k, 3 + AZIMUTH] = turn[k][0] * point[1] - turn[k][1] * point[0]
        x, y, z = seen[corner, 0], seen[corner, 1], seen[corner, 2]
        by[0, 3 + ELEVATION], by[1, 3 + ELEVATION] = sin_roll * z, -cos_roll * z
        by[2, 3 + ELEVATION] = cos_roll * y - sin_roll * x
        by[0, 3 + ROLL], by[1, 3 + ROLL] = -y, x
        gain = 1 / (1 - settings[CONVERGENCE] * z)
        for k in range(3):  # then on the page; nearness comes last, as the others depend on its slopes
            offset = (seen[corner, k] - centre[k] + z * scale * slant[k]) * gain
            seen[corner, k] = centre[k] + offset
            for column in range(3 + ROLL + 1):
                by[k, column] = gain * (
                    by[k, column] + by[2, column] * (scale * slant[k] + settings[CONVERGENCE] * offset)
                )
            by[k, 3 + DEPTH_SCALE], by[k, 3 + CONVERGENCE] = gain * z * slant[k], gain * z * offset
        by[0, 3 + SLANT], by[1, 3 + SLANT] = -gain * z * scale * slant[1], gain * z * scale * slant[0]
        by[0, 3 + CENTRE_X] = by[1, 3 + CENTRE_Y] = 1 - gain


@kernel
def alignments(settings: Floats, lines: Floats, blur: float, scores: Floats) -> None:
    """Score each of (k, 8) cameras by how much likelier it makes the lines' headings than chance does.

    Each of the (m, 5) lines is its midpoint, its unit direction and its heading's standard error. `blur` widens that.
    """
    for camera in range(len(settings)):
        own = settings[camera]
        turn = _rotation(own[AZIMUTH], own[ELEVATION], own[ROLL])
        odds, scores[camera] = 1.0, 0.0
        for line in range(len(lines)):
            x, y = (
                own[CONVERGENCE] * (lines[line, 0] - own[CENTRE_X]),
                own[CONVERGENCE] * (lines[line, 1] - own[CENTRE_Y]),
            )
            nearest = 1.0
            for axis in range(3):
                run, rise = turn[0][axis] + turn[2][axis] * x, turn[1][axis] + turn[2][axis] * y
                nearest = min(nearest, (run * lines[line, 3] - rise * lines[line, 2]) ** 2 / (run * run + rise * rise))
            variance = lines[line, 4] ** 2 + blur**2
            odds *= 0.3 + 0.25 / np.sqrt(variance) / (1 + nearest / variance / 4) ** 2
            if line % 16 == 15:
                scores[camera], odds = scores[camera] + np.log(odds), 1.0
        scores[camera] += np.log(odds)
