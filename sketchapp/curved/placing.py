"""A reading as a body of sweeps, in the drawing's own frame and scale."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from sketchapp.curved.readings import Redrawing
from sketchapp.geometry.camera import Camera
from sketchapp.geometry.sweeps import Sweep, SweptBody


def body_of(reading: Redrawing) -> SweptBody:
    view, tracing = reading.view, reading.tracing
    axes, camera = np.vstack([view.matrix, view.eye]).T, Camera()
    if view.is_oblique:
        deep = np.abs(view.matrix).max(axis=0).argmin()
        axes[:, 2], axes[deep] = 0, [0, 0, np.sign(view.eye[deep])]
        x, y = (view.matrix[:, deep] * axes[deep, 2]).tolist()
        camera = Camera("oblique", (x, y))
    sweeps = [
        replace(each, profile=each.profile * tracing.size, place=each.place * tracing.size) for each in reading.sweeps
    ]
    if np.linalg.det(axes) < 0:
        sweeps, axes = list(map(_mirrored, sweeps)), axes * [[-1], [1], [1]]
    return SweptBody(tuple(sweeps), axes, np.append(tracing.middle + tracing.size * view.shift, 0), camera)


def _mirrored(sweep: Sweep) -> Sweep:
    """With x negated."""
    signs = np.where(np.equal(sweep.across, 0), -1, 1)
    if sweep.turned:
        place, signs = sweep.place * signs, np.array([1, 1 if sweep.axis else -1])
    else:
        place = sweep.place if sweep.axis else -sweep.place[::-1]
    profile = sweep.profile * [*signs, *signs, 1]
    if signs.prod() < 0:  # run it backwards, so that it is anticlockwise again
        profile = np.hstack([profile[::-1, :2], np.roll(profile, 1, axis=0)[::-1, 2:]])
    return replace(sweep, profile=profile + 0.0, place=place)
