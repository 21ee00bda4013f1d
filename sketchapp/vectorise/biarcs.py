"""Following a free curve, such as a vase's profile, with circular arcs that are tangent to one another."""

import cmath
import math
from dataclasses import replace

import numpy as np
from scipy.interpolate import make_splprep

from sketchapp.geometry.arcs import Arc
from sketchapp.geometry.arrays import Floats, norms
from sketchapp.vectorise.stroke import Stroke

SAMPLES = 256  # along the curve, at which arcs may meet
PROBES = 12  # of a pair of arcs, at which its fit is judged
STRAIGHT = 1e-4  # radians


def tangent_arcs(points: Floats, noise: float, tolerance: float, hidden: bool = False) -> list[Stroke | Arc]:
    """From the first of (n, 2) points to the last, within the tolerance of a spline that smooths their noise away.

    Each biarc reaches as far as it can. It takes the spline's direction at both ends, so the next is tangent to it.
    """
    points = points[np.append(True, norms(np.diff(points, axis=0)) > 0)]
    weights = np.concatenate([[100], np.ones(len(points) - 2), [100]])  # the ends stay where they are
    spline = make_splprep(points.T, w=weights, s=len(points) * noise**2, k=min(3, len(points) - 1))[0]
    places, headings = ((1, 1j) @ spline(np.linspace(0, 1, SAMPLES), order) for order in (0, 1))
    pieces, start = list[Stroke | Arc](), 0
    while start < SAMPLES - 1:
        near, far = start + 1, SAMPLES
        while far - near > 1:  # bisection, which tries the very end first
            stop = SAMPLES - 1 if far == SAMPLES else (near + far) // 2
            probes = places[np.linspace(start, stop, PROBES).astype(int)]
            fits = _miss(_biarc(places[[start, stop]], headings[[start, stop]]), probes) <= tolerance
            near, far = (stop, far) if fits else (near, stop)
        pieces += _biarc(places[[start, near]], headings[[start, near]])
        start = near
    return [replace(piece, hidden=hidden) for piece in pieces]


def _biarc(ends: np.ndarray, headings: np.ndarray) -> list[Stroke | Arc]:
    """The two arcs with equal chords between two points and directions, which are complex numbers."""
    chord = complex(ends[1] - ends[0]) or 1e-12 * complex(headings[0])
    first, last = (cmath.phase(heading / chord) for heading in headings)
    joint = ends[0] + chord * (1 + 1j * math.tan((first - last) / 4)) / 2
    return [
        _arc(ends[0], joint, 2 * cmath.phase((joint - ends[0]) / headings[0])),
        _arc(joint, ends[1], 2 * cmath.phase(headings[1] / (ends[1] - joint))),
    ]


def _arc(start: complex, end: complex, turn: float) -> Stroke | Arc:
    if abs(turn) < STRAIGHT:
        return Stroke(np.array([(start.real, start.imag), (end.real, end.imag)]))
    spoke = (end - start) / (cmath.exp(1j * turn) - 1)
    centre = start - spoke
    return Arc.of(np.array([centre.real, centre.imag]), abs(spoke) * np.eye(2), cmath.phase(spoke), turn)


def _miss(pieces: list[Stroke | Arc], probes: np.ndarray) -> float:
    points = np.column_stack([probes.real, probes.imag])
    offsets = [
        np.abs(piece.local(points)[:, 1]) if isinstance(piece, Stroke) else piece.nearest(points)[1] for piece in pieces
    ]
    return float(np.min(offsets, axis=0).max())
