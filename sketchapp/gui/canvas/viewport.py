"""Which part of the page the canvas shows."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from sketchapp.geometry.arcs import Arc, mapped_arcs
from sketchapp.geometry.arrays import Floats

FIT_MARGIN = 80  # pixels, which leaves room for the floating bars
ZOOM_RANGE = (0.02, 200.0)


@dataclass(frozen=True)
class Viewport:
    """Page coordinates have y up; pixels are logical, with y down."""

    size: tuple[int, int] = (1, 1)
    centre: tuple[float, float] = (0.0, 0.0)  # the point of the page in the middle
    scale: float = 1.0  # pixels to a unit of the page
    natural_scale: float = 1.0  # what counts as 100%, since a file may be at any scale

    @property
    def zoom(self) -> float:
        return self.scale / self.natural_scale

    @property
    def middle(self) -> Floats:
        return np.array(self.size) / 2

    def to_pixels(self, points: Floats) -> Floats:
        return (points - self.centre) * [self.scale, -self.scale] + self.middle

    def to_page(self, pixels: Floats) -> Floats:
        return (pixels - self.middle) / [self.scale, -self.scale] + self.centre

    def on_screen(self, arcs: Iterable[Arc]) -> list[Arc]:
        """The same arcs in pixels."""
        return mapped_arcs(arcs, np.diag([self.scale, -self.scale]), self.to_pixels(np.zeros(2)))

    def shows(self, points: Floats) -> bool:
        return bool((np.abs(self.to_pixels(points) - self.middle) <= self.middle).all())

    def panned(self, pixels: Floats) -> Viewport:
        x, y = self.to_page(self.middle - pixels).tolist()
        return replace(self, centre=(x, y))

    def zoomed(self, factor: float, about: Floats) -> Viewport:
        """Keeps still the point under the pixel `about`."""
        zoomed = replace(self, scale=self.natural_scale * float(np.clip(self.zoom * factor, *ZOOM_RANGE)))
        return zoomed.panned(about - zoomed.to_pixels(self.to_page(about)))

    def fitted(self, points: Floats, margin: float = FIT_MARGIN) -> Viewport:
        if not len(points) or not np.ptp(points, axis=0).any():
            return Viewport(self.size)
        room = np.maximum(np.array(self.size) - 2 * margin, self.middle)
        scale = 1 / float((np.ptp(points, axis=0) / room).max())
        x, y = ((points.min(axis=0) + points.max(axis=0)) / 2).tolist()
        return Viewport(self.size, (x, y), scale, 1.0 if 0.2 < scale < 5 else scale)
