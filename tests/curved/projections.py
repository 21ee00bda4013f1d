"""Simulated drawings of round bodies, by OpenCASCADE's hidden line removal, which the solver does not use."""

from dataclasses import replace

import numpy as np
from OCP.BRepLib import BRepLib
from OCP.GeomAbs import GeomAbs_Line

from sketchapp import Document, Part
from sketchapp.cad import kernel
from sketchapp.cad.outlines import seen_curves
from sketchapp.cad.page import Style
from sketchapp.cad.swept_body import shape_of
from sketchapp.geometry.arrays import diagonal
from sketchapp.geometry.facts import Hints
from sketchapp.vectorise.curves import curved_drawing
from sketchapp.vectorise.ink import InkStroke
from tests.cad.round_bodies import BODIES, VIEW, block, census, extruded, rod, turned
from tests.hand import Hand

PAGE = 700


def drilled_plate(holes):
    side = int(np.ceil(np.sqrt(holes)))
    places = [(15 + 20 * (k % side), 15 + 20 * (k // side)) for k in range(holes)]
    return [block(10 + 20 * side, 10 + 20 * side, 5), *(rod(5, 0, 5, at=at, adds=False) for at in places)]


def rounded_pocket(left, front, width, depth, radius, height):
    corners = []
    for k, way in enumerate(1j ** np.arange(4)):
        centre = complex(left + width / 2, front + depth / 2) + complex(width / 2 - radius, 0) * (1, -1, -1, 1)[k]
        centre += 1j * (depth / 2 - radius) * (1, 1, -1, -1)[k]
        start, end = centre + radius * way, centre + 1j * radius * way
        corners += [(start.real, start.imag, centre.real, centre.imag, radius), (end.real, end.imag)]
    return extruded(*corners, between=(0, height), adds=False)


ROUND = BODIES | {
    "tube": [rod(20, 0, 50, axis=0), rod(14, 0, 50, axis=0, adds=False)],
    "arch": [
        block(60, 20, 40),
        extruded((0, 15), (15, 15, 15, 30, 15), (15, 45), (0, 45), between=(0, 20), axis=1, adds=False),
    ],
    "link": [
        extruded((0, 0), (60, 0, 60, 12, 12), (60, 24), (0, 24, 0, 12, 12), between=(0, 6)),
        *(rod(6, 0, 6, at=(x, 12), adds=False) for x in (0, 60)),
    ],
    "flange": [rod(40, 0, 8), rod(20, 8, 35), rod(11, 0, 35, adds=False)],
    "pulley": [rod(40, 0, 24), turned((40, 5), (40, 19), (30, 12), adds=False), rod(8, 0, 24, adds=False)],
    "hollow block": [block(78, 38, 30), *(rounded_pocket(left, 5, 31, 28, 3.5, 30) for left in (5, 42))],
    "mitre": [rod(20, 0, 70), extruded((-25, 40), (25, 70), (-25, 70), between=(-25, 25), axis=0, adds=False)],
}


def curves_of(body):
    """Of some sweeps, or of any shape."""
    shape = shape_of(tuple(body)) if isinstance(body, list | tuple) else body
    BRepLib.EncodeRegularity_s(shape, 0.01)  # or tangent edges would count as sharp
    return seen_curves(shape, VIEW[:, :2].T, smooth=False)


def strokes_of(body, *, dashed=True):
    strokes = []
    for curve, style in curves_of(body):
        steps = np.linspace(
            curve.FirstParameter(), curve.LastParameter(), 2 if curve.GetType() == GeomAbs_Line else 120
        )
        if dashed or style is Style.VISIBLE:
            strokes.append(InkStroke(np.array([curve.Value(t).Coord()[:2] for t in steps]), style is Style.HIDDEN))
    scale = PAGE / diagonal(np.vstack([stroke.path for stroke in strokes]))
    return [InkStroke(scale * stroke.path, stroke.hidden) for stroke in strokes]


def by_hand(strokes, seed):
    hand = Hand(seed)
    return [InkStroke(hand.along(stroke.path), stroke.hidden) for stroke in strokes]


def document_of(strokes):
    drawing, error, *_ = curved_drawing(strokes)
    return replace(Document.from_drawing(drawing), hints=Hints(least_error=error))


def measures(shape):
    """The kinds of its faces, and its proportions and volume, which do not depend on its scale or its stance."""
    sides = np.sort(np.ptp(kernel.bounds(shape), axis=0))
    return census(shape), [*sides[:2] / sides[2], kernel.volume(shape) / sides.prod()]


def assert_is(solid, sweeps, tolerance):
    (kinds, sizes), (true_kinds, true_sizes) = measures(Part.of(solid).shape), measures(shape_of(tuple(sweeps)))
    assert kinds == true_kinds
    assert np.allclose(sizes, true_sizes, rtol=0, atol=tolerance)
