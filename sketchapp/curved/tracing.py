"""A drawing's curves on a page of unit diagonal, and least-squares fits of lines and circles to their points."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from sketchapp.curved.ink import SPACING, InkSamples, sampled
from sketchapp.geometry.arcs import Arc
from sketchapp.geometry.arrays import Flags, Floats, Ints, diagonal, norms
from sketchapp.geometry.drawing import Drawing

# Shares of the diagonal:
RULED = 0.0003  # the least noise that is assumed
ROUGH = 0.002  # any more is a hand's
DOODLED = 0.008  # and any more than this is a careless hand's
WAVELENGTH, WAVELENGTHS = 0.15, 25  # a rougher hand also keeps its errors for longer
SCATTERED = 0.012  # the most noise that is assumed at first, however far off a corner may be
LOOSE = 3  # reaches: an end that is further from all other ink is loose
POINTS = 13  # that stand for a curve in a fit


@dataclass(frozen=True, eq=False)
class Tracing:
    lines: Floats  # (m, 2, 2)
    edges: Ints  # (m, 2): their vertices in the drawing
    arcs: tuple[Arc, ...]
    dashed: Flags  # of the lines, and then of the arcs
    noise: float  # the root mean square distance from the ink to the figure that was meant
    middle: Floats  # in the drawing's own units, as is its size
    size: float
    wavelength: float  # the length of ink that is worth one independent measurement
    see_through: bool = False  # its hidden lines are drawn like the rest

    @classmethod
    def of(cls, drawing: Drawing, error: float) -> Tracing:
        lines = drawing.vertices[drawing.edges]
        points = np.vstack([lines.reshape(-1, 2), *(arc.at(_angles(arc, 40)) for arc in drawing.arcs)])
        middle, size = (points.min(axis=0) + points.max(axis=0)) / 2, diagonal(points)
        arcs = tuple(arc.mapped(np.eye(2) / size, -middle / size) for arc in drawing.arcs)
        dashed = np.array([*drawing.hidden, *(arc.hidden for arc in arcs)], bool)
        noise = min(max(error / size, RULED), SCATTERED)
        return cls(
            (lines - middle) / size, drawing.edges, arcs, dashed, noise, middle, size, WAVELENGTH + WAVELENGTHS * noise
        )

    @property
    def is_rough(self) -> bool:
        return self.noise > ROUGH

    @property
    def is_doodled(self) -> bool:
        return self.noise > DOODLED

    @property
    def reach(self) -> float:
        """How far apart two things may be drawn that were meant to meet."""
        return 2.6 * self.noise + 0.001

    @cached_property
    def coarser(self) -> Tracing:
        return replace(self, noise=2 * self.noise)

    @cached_property
    def ink(self) -> InkSamples:
        paths = [np.linspace(start, end, int(norms(end - start) / SPACING) + 2) for start, end in self.lines]
        for arc in self.arcs:
            steps = arc.sweep * max(np.linalg.norm(arc.radii, 2) / SPACING, 6)
            paths.append(arc.at(_angles(arc, int(steps) + 3)))
        return sampled(paths, self.dashed, self.reach)

    @cached_property
    def shows_hidden(self) -> bool:
        """Whether lines that are out of sight should have been drawn."""
        return self.see_through or bool(self.ink.lengths @ self.ink.dashed > 0.04 * self.ink.lengths.sum())

    @cached_property
    def is_flat(self) -> bool:
        """Whether there are only outlines: no curve ends on the middle of another, or where two others meet."""
        ends, gaps = self._ends
        meeting = (norms(ends[:, None] - ends) < self.reach).sum(axis=1)
        return bool(((meeting == 2) | ((meeting == 1) & (gaps > LOOSE * self.reach))).all())

    @property
    def has_loose_end(self) -> bool:
        return bool((self._ends[1] > LOOSE * self.reach + SPACING).any())

    @cached_property
    def _ends(self) -> tuple[Floats, Floats]:
        """Each end of each open curve, and how far it is from any other curve."""
        curves = [*self.lines, *(() if arc.closed else arc.ends for arc in self.arcs)]
        owners = np.repeat(np.arange(len(curves)), [len(ends) for ends in curves])
        ends, ink = np.array([end for own in curves for end in own]).reshape(-1, 2), self.ink
        gaps = np.where(owners[:, None] == ink.curves, np.inf, cdist(ends, ink.points) - ink.lengths / 2)
        return ends, gaps.min(axis=1)

    @cached_property
    def line_points(self) -> Floats:
        return np.linspace(self.lines[:, 0], self.lines[:, 1], 4, axis=1)

    @cached_property
    def arc_points(self) -> Floats:
        return np.array([arc.at(_angles(arc, POINTS)) for arc in self.arcs]).reshape(-1, POINTS, 2)

    def slack(self, points: Floats) -> Floats:
        """The usual misfit of the right curve to each run of (..., n, 2) points. A short stroke wanders less."""
        extent = norms(np.ptp(points, axis=-2))
        return RULED + self.noise * np.minimum(1, 0.1 + 3 * extent)

    def credit(self, misfits: Floats, points: Floats) -> Floats:
        """How many of the runs of points fit, by a heavy-tailed measure. Each counts as the root of its length."""
        slack = self.slack(points) * (1 if self.noise > RULED else 0.2)
        return 1 / (1 + (misfits / slack) ** 2) @ np.sqrt(norms(np.diff(points, axis=1)).sum(axis=1))


class LineFit(NamedTuple):
    middle: Floats
    way: Floats
    misfit: Floats  # root mean square, on the page


class CircleFit(NamedTuple):
    centre: Floats  # in the circle's plane
    radius: Floats
    misfit: Floats


def lines_through(points: Floats, way: Floats | None = None) -> LineFit:
    """Through (..., n, 2) points, in a given unit direction or else in the best."""
    middle = points.mean(axis=-2)
    offsets = (points - middle[..., None, :]) @ [1, 1j]
    if way is None:
        angle = np.angle((offsets**2).sum(axis=-1)) / 2
        way = np.stack([np.cos(angle), np.sin(angle)], axis=-1)
    across = (offsets * (way @ [1, -1j])[..., None]).imag
    return LineFit(middle, way, np.sqrt((across**2).mean(axis=-1)))


def circles_through(points: Floats, inverse: Floats) -> CircleFit:
    """Kåsa's fit to (..., n, 2) points, in the plane that a (..., 2, 2) matrix takes the page to."""
    plane = points @ inverse.swapaxes(-1, -2)
    middle = plane.mean(axis=-2, keepdims=True)
    u, v = np.moveaxis(plane - middle, -1, 0)
    squares = u * u + v * v
    uu, uv, vv, us, vs = (np.vecdot(a, b) for a, b in ((u, u), (u, v), (v, v), (u, squares), (v, squares)))
    centre = np.stack([vv * us - uv * vs, uu * vs - uv * us], axis=-1) / (2 * (uu * vv - uv**2) + 1e-18)[..., None]
    spokes = plane - middle - centre[..., None, :]
    distances = norms(spokes)
    radius = distances.mean(axis=-1)
    on_page = (distances - radius[..., None]) * distances / (norms(spokes @ inverse) + 1e-18)
    return CircleFit(middle[..., 0, :] + centre, radius, np.sqrt((on_page**2).mean(axis=-1)))


def _angles(arc: Arc, count: int) -> Floats:
    return arc.start + np.linspace(0, arc.sweep, count)
