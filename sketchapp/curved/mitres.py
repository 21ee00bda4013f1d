"""Cylinders that are cut off at a slant, which show an ellipse that is no circle across any axis."""

from __future__ import annotations

import cmath
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from sketchapp.curved.outlines import Corner, frustum, rows_of
from sketchapp.curved.planes import Plane
from sketchapp.curved.views import ParallelView
from sketchapp.geometry.sweeps import Sweep

LEAST_SLOPE = 0.08


def mitres(plane: Plane) -> Iterator[tuple[ParallelView, tuple[Sweep, ...]]]:
    """Each is a cylinder less a wedge, in the view turned about its axis so that the wedge lies along another."""
    way, view = plane.drift / abs(plane.drift), plane.pieces.view
    slanted = [arc for arc in plane.pieces.tracing.arcs if arc.sweep > 2.5]
    for rim, arc in product(plane.circles, slanted):
        # In this frame a rise adds to the real part alone.
        centre, first, second = (plane.from_page(np.array([arc.centre, *arc.radii])) - [rim.origin, 0, 0]) / way
        radius, height = np.hypot(first.imag, second.imag), centre.real / abs(plane.drift)
        if max(abs(centre.imag), abs(radius - rim.radius)) > 1.5 * plane.reach:
            continue
        widest = (first.real * first.imag + second.real * second.imag) / radius
        deepest = abs(first.real * second.imag - second.real * first.imag) / radius
        gradient = complex(deepest - radius, widest) * way / (radius * abs(plane.drift))
        step = abs(gradient) * rim.radius
        if abs(gradient) < LEAST_SLOPE or abs(height) < step + plane.reach:
            continue
        spin = cmath.phase(gradient**4) / 4
        turned = replace(view, shift=view.plane(plane.axis) @ [rim.origin.real, rim.origin.imag])
        turned = turned.moved(spin * np.eye(3)[plane.axis], np.zeros(2))
        yield turned, _mitred(plane.axis, rim.radius, height, gradient * cmath.rect(1, -spin))


def _mitred(axis: int, radius: float, height: float, gradient: complex) -> tuple[Sweep, ...]:
    """The flat end is at the origin, and the middle of the slanted one at `height`."""
    along_u, wide = abs(gradient.real) > abs(gradient.imag), 1.25 * radius
    rise = wide * (gradient.real if along_u else gradient.imag)
    end = height + np.sign(height) * abs(rise)
    low, high = sorted((0.0, end))
    cylinder = frustum(axis, (radius, low), (radius, high))
    points = np.array([[-wide, height - rise], [wide, height + rise], [-wide * np.sign(rise * height), end]])
    points = points @ ([1j, 1] if along_u else [1, 1j])
    points = points if ((points[1] - points[0]) / (points[2] - points[0])).imag < 0 else points[::-1]
    wedge = rows_of([Corner(point, 0) for point in points.tolist()])
    across = (axis + 1 + along_u) % 3
    return cylinder, Sweep(across, False, wedge, np.array([-wide, wide]), adds=False)
