"""Bodies of sweeps, as the solver of curves would give them, and drawings of round things."""

from collections import Counter
from dataclasses import replace

import numpy as np
from OCP.BRepAdaptor import BRepAdaptor_Surface
from scipy.spatial.transform import Rotation

from sketchapp import Arc, Document
from sketchapp.cad import kernel
from sketchapp.cad.measure import plane_axes
from sketchapp.geometry.camera import Camera
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.sweeps import Sweep, SweptBody
from tests.known_solids import dashed

VIEW = (Rotation.from_euler("zx", [-35, -62], degrees=True).as_matrix()).T
NO_LINES = Drawing(np.empty((0, 2)), np.empty((0, 2), np.int64), np.empty(0, bool))


def profile(*sides):
    """Each side is its corner and, for an arc, its centre and radius."""
    return np.array([[*side, 0, 0, 0][:5] for side in sides], float)


def turned(*sides, at=(0, 0), axis=2, adds=True):
    return Sweep(axis, True, profile(*sides), np.array(at, float), adds)


def extruded(*sides, between, axis=2, adds=True):
    return Sweep(axis, False, profile(*sides), np.array(between, float), adds)


def rod(radius, low, high, **rest):
    return turned((0, low), (radius, low), (radius, high), (0, high), **rest)


def block(width, depth, height):
    return extruded((0, 0), (width, 0), (width, depth), (0, depth), between=(0, height))


def body_of(*sweeps):
    return SweptBody(sweeps, VIEW, np.array([300.0, 200, 0]), Camera())


BODIES = {
    "cylinder": [rod(20, 0, 50)],
    "cone": [turned((0, 0), (20, 0), (0, 50))],
    "ball": [turned((0, -20, 0, 0, 20), (0, 20))],
    "shaft": [rod(20, 0, 10), rod(12, 10, 40), turned((0, 40), (12, 40), (9, 43), (0, 43)), rod(4, 0, 43, adds=False)],
    "dome": [rod(20, 0, 30), turned((0, 30), (20, 30, 0, 30, 20), (0, 50))],
    "puck": [rod(20, 0, 10), turned((0, 10), (20, 10, 15, 10, 5), (15, 15), (0, 15))],
    "knob": [rod(20, 0, 10), turned((0, 10), (20, 10, 5, 10, 15), (5, 25), (0, 25))],
    "ring": [turned((25, 0, 20, 0, 5), (15, 0, 20, 0, 5))],
    "plate": [
        block(80, 50, 10),
        extruded((80, 40), (80, 50), (70, 50, 70, 40, -10), between=(0, 10), adds=False),
        rod(4, 0, 10, at=(20, 25), adds=False),
        rod(4, 0, 10, at=(60, 25), adds=False),
        rod(7, 6, 10, at=(60, 25), adds=False),
    ],
    "bracket": [
        block(60, 40, 8),
        extruded((0, 8), (40, 8), (40, 30, 20, 30, 20), (0, 30), between=(0, 10), axis=0),
        rod(8, 0, 10, at=(20, 30), axis=0, adds=False),
        rod(3, 0, 8, at=(45, 20), adds=False),
        turned((0, 5), (3, 5), (6, 8), (0, 8), at=(45, 20), adds=False),
    ],
}


def census(shape):
    return Counter(BRepAdaptor_Surface(face).GetType().name.removeprefix("GeomAbs_") for face in kernel.faces(shape))


def circle(centre, radius, normal=(0, 0, 1), *, camera=None, hidden=False):
    """The ellipse that a circle of the body's frame makes on the page."""
    turns = np.linspace(0, 2 * np.pi, 60)
    points = centre + radius * np.column_stack([np.cos(turns), np.sin(turns)]) @ plane_axes(np.array(normal, float))
    x, y = (camera or Camera()).project(points @ VIEW)[:, :2].T
    x, y, mean = x - x.mean(), y - y.mean(), np.array([x.mean(), y.mean()])
    a, b, c, d, e = np.linalg.lstsq(np.column_stack([x * x, 2 * x * y, y * y, x, y]), np.ones(len(x)))[0]
    form = np.array([[a, b], [b, c]])
    middle = np.linalg.solve(form, [-d / 2, -e / 2])
    strengths, ways = np.linalg.eigh(form / (1 + middle @ form @ middle))
    return replace(Arc.of(mean + middle, (ways / np.sqrt(strengths)).T), hidden=hidden)


def cylinder_lines(radius, low, high, at=(0, 0)):
    """The two sides of an upright cylinder, its top, and the near and far halves of its foot."""
    top, foot = (np.array([*at, level]) @ VIEW[:, :2] for level in (high, low))
    radii = radius * np.array([[1, 0], [0, VIEW[2, 2]]])
    ends = [centre + side * radii[0] for side in (1, -1) for centre in (foot, top)]
    arcs = Arc.of(top, radii), Arc.of(foot, radii, np.pi, np.pi), replace(Arc.of(foot, radii, 0, np.pi), hidden=True)
    return Drawing.checked(ends, [(0, 1), (2, 3)], arcs=arcs)


def with_arcs(known, *arcs, camera=None):
    """A drawing of a flat-faced solid of the body's frame, with its hidden lines dashed."""
    seen = (camera or Camera()).project(known.vertices @ VIEW)
    return Document.from_drawing(replace(dashed(known, seen), arcs=arcs))
