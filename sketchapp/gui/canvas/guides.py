"""Guides to draw along: square and isometric paper, and rays from vanishing points. All points are on the page."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from sketchapp.geometry.arrays import Floats, unit
from sketchapp.gui.canvas.viewport import Viewport

CELL_PIXELS = 24  # the least side of a cell; zooming out doubles the cells to keep it
PULL_PIXELS = 10  # a ray draws the pointer from this far
RAYS = 72  # shown through each vanishing point


@dataclass(frozen=True)
class GuideGrid:
    steps: tuple[tuple[float, float], ...]  # along each family of lines; the first two span a cell

    def nearest(self, viewport: Viewport, point: Floats, origin: Floats | None, corners: Floats) -> Floats:
        cell = self._cell(viewport)
        around = (np.floor(point @ np.linalg.inv(cell)) + np.array([(0, 0), (0, 1), (1, 0), (1, 1)])) @ cell
        return around[np.linalg.norm(around - point, axis=1).argmin()]

    def lines(self, viewport: Viewport) -> Floats:
        """(n, 2, 2) segments that cover the viewport."""
        cell, radius, families = self._cell(viewport), np.hypot(*viewport.size) / viewport.scale / 2, []
        for way in np.array(self.steps):
            normal = way[::-1] * [-1, 1]
            spacing, middle = np.abs(cell @ normal).max(), normal @ viewport.centre
            offsets = np.arange(np.ceil((middle - radius) / spacing), (middle + radius) / spacing) * spacing - middle
            families.append(viewport.centre + offsets[:, None, None] * normal + np.outer([-radius, radius], way))
        return np.concatenate(families)

    def _cell(self, viewport: Viewport) -> Floats:
        return np.array(self.steps[:2]) * CELL_PIXELS * 2 ** np.ceil(-np.log2(viewport.scale) - 1e-9)


SQUARE = GuideGrid(((1, 0), (0, 1)))
ISOMETRIC = GuideGrid(((0.75**0.5, 0.5), (0, 1), (0.75**0.5, -0.5)))


@dataclass(frozen=True)
class Perspective:
    vanishing: tuple[tuple[float, float], ...]  # one, two or three points; the first two lie on the horizon

    @classmethod
    def within(cls, viewport: Viewport, count: int) -> Perspective:
        """Returns a guide with every point in sight, and room below the horizon to draw a solid from above."""
        places = [(0.8, 0.3)] if count == 1 else [(0.03, 0.3), (0.97, 0.3), (0.5, 0.97)][:count]
        return cls(tuple((x, y) for x, y in viewport.to_page(np.multiply(places, viewport.size)).tolist()))

    def moved(self, index: int, point: Floats) -> Perspective:
        """The horizon stays level."""
        points = np.array(self.vanishing)
        points[index] = point
        if index < 2:
            points[:2, 1] = point[1]
        return replace(self, vanishing=tuple((x, y) for x, y in points.tolist()))

    def nearest(self, viewport: Viewport, point: Floats, origin: Floats | None, corners: Floats) -> Floats:
        """Returns the nearest point on a ray from the line's origin, and where a ray from another corner crosses it, so
        that faces close.
        """
        pull = PULL_PIXELS / viewport.scale
        others = self._rays_near(corners, point, pull)[:6]
        own = [] if origin is None else self._rays_near(origin[None], point, pull)[:1]
        pairs = [(own[0], other) for other in others] if own else combinations(others, 2)
        for (start, way), (other, other_way) in pairs:
            if abs(way @ other_way) < 0.995:
                crossing = start + way * np.linalg.solve(np.column_stack([way, -other_way]), other - start)[0]
                if np.linalg.norm(crossing - point) < 1.5 * pull:
                    return crossing
        return next((start + way * ((point - start) @ way) for start, way in own + others), point)

    def lines(self, viewport: Viewport) -> Floats:
        angles = np.linspace(0, 2 * np.pi, RAYS, endpoint=False)
        points = np.array(self.vanishing)[:, None]
        far = np.linalg.norm(points - viewport.centre, axis=2).max() + np.hypot(*viewport.size) / viewport.scale
        tips = points + far * np.column_stack([np.cos(angles), np.sin(angles)])
        return np.stack(np.broadcast_arrays(points, tips), axis=2).reshape(-1, 2, 2)

    def _rays_near(self, starts: Floats, point: Floats, pull: float) -> list[tuple[Floats, Floats]]:
        """Each as a start and a direction, nearest first. Axes with no vanishing point run along the page's."""
        parallel = np.array([(0.0, 1.0), (1.0, 0.0)])[: 3 - len(self.vanishing)]
        converging = unit(np.array(self.vanishing) - starts[:, None])
        ways = np.concatenate([converging, np.broadcast_to(parallel, (len(starts), *parallel.shape))], axis=1)
        misses = np.abs(((point - starts)[:, None, ::-1] * [1, -1] * ways).sum(axis=2))
        near = np.argwhere((misses < pull) & ways.any(axis=2))
        return [(starts[start], ways[start, axis]) for start, axis in near[misses[tuple(near.T)].argsort()]]


Guide = GuideGrid | Perspective
