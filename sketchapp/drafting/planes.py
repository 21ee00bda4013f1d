"""The planes that a circle may be drawn in, by how it then looks on the page."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from sketchapp.geometry.arcs import Arc
from sketchapp.geometry.arrays import Floats, norms, unit
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.segments import cross

ISOMETRIC = np.array([(0.75**0.5, -0.5), (0.75**0.5, 0.5), (0, 1)])
ONE_WAY = np.sin(np.radians(8))  # lines that differ by less are along one axis
ALIKE = 0.03  # of the major radius: ellipses that differ by less are in one plane
EDGE_ON = 0.05  # the least ratio of an ellipse's radii
CABINET = 0.5  # how much an oblique drawing is taken to shorten depth


class CirclePlane(NamedTuple):
    name: str
    radii: Floats  # (2, 2): conjugate radii of a circle in it, scaled for a major radius of 1
    normal: Floats  # its unit direction on the page, or zero if that is unknown

    @classmethod
    def spanned(cls, name: str, radii: Floats, normal: Floats) -> "CirclePlane":
        return cls(name, radii / np.linalg.norm(radii, 2), unit(normal))

    @property
    def is_open(self) -> bool:
        return bool(abs(cross(*self.radii)) > EDGE_ON)

    def holds(self, radii: Floats) -> bool:
        """Whether an ellipse with these radii is a circle in it."""
        other = radii / np.linalg.norm(radii, 2)
        return bool(np.abs(self.radii.T @ self.radii - other.T @ other).max() < ALIKE)

    def flat(self, run: Floats) -> complex:
        """A vector on the page, as it is in the plane."""
        return complex(*np.linalg.solve(self.radii.T, run))

    def circle(self, centre: Floats, radius: float) -> Arc:
        return Arc.of(centre, radius * self.radii)

    def arc(self, ends: Floats, sweep: float) -> Arc:
        """The arc from the first of (2, 2) ends to the second, turning through a signed angle in the plane."""
        return Arc.of(ends[0], self.radii, 0, sweep).between(ends)


FACING = CirclePlane("Facing you", np.eye(2), np.zeros(2))


def planes_of(axes: Floats) -> list[CirclePlane]:
    """The three planes of a view, level first. `axes` are (3, 2): unit steps along x, y and up, on the page."""
    x, y, up = axes
    left, right = (x, y) if x[0] * x[1] < y[0] * y[1] else (y, x)
    spans = {"Level": (x, y, up), "Left": (left, up, right), "Right": (right, up, left)}
    planes = (CirclePlane.spanned(name, np.array(span[:2]), span[2]) for name, span in spans.items())
    return [plane for plane in planes if plane.is_open]


def plane_of(arc: Arc, known: list[CirclePlane]) -> CirclePlane:
    """The plane of an arc's circle: a known one or, failing that, one whose axis runs along the minor axis."""
    radii = np.array(arc.radii)
    own = FACING if FACING.holds(radii) else CirclePlane.spanned("Same plane", radii, arc.principal[1])
    return next((own._replace(normal=plane.normal) for plane in known if plane.holds(radii)), own)


def axes_in(drawing: Drawing) -> Floats:
    """The (3, 2) axes for `planes_of`, from the directions that most lines take, and otherwise isometric."""
    runs = np.diff(drawing.vertices[drawing.edges], axis=1)[:, 0]
    ways: list[Floats] = []
    while len(runs) and len(ways) < 4:
        group = np.abs(cross(unit(runs), unit(runs[norms(runs).argmax()]))) < ONE_WAY
        ways.append(unit((runs[group] @ runs[norms(runs).argmax()]) @ runs[group]))
        runs = runs[~group]
    up = next((way for way in ways if abs(way[0]) < ONE_WAY), ISOMETRIC[2])
    for pair in combinations([way for way in ways if way is not up], 2):
        axes = np.array([*sorted(pair, key=lambda way: abs(way[1])), up])
        if abs(axes[0, 1]) < ONE_WAY / 2:
            return axes * [[1], [CABINET], [1]]
        # Gauss's theorem of axonometry: as complex numbers, the three steps' squares sum to zero.
        doubled = (axes @ [1, 1j]) ** 2
        squares = np.cross(doubled.real, doubled.imag)
        if abs(np.sign(squares).sum()) == 3:
            return axes * np.sqrt(np.abs(squares))[:, None]
    return ISOMETRIC
