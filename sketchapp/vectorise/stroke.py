"""A straight mark, as a pen, a vector file or a picture gives it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sketchapp.geometry.arrays import Floats


@dataclass(frozen=True, eq=False)
class Stroke:
    """The corner at each end may lie up to `back` short of it, as under a blot, or `reach` beyond, as after a dash."""

    ends: Floats  # (2, 2)
    hidden: bool = False
    back: tuple[float, float] = (0.0, 0.0)
    reach: tuple[float, float] = (0.0, 0.0)
    arrow: bool = False
    curved: bool = False  # the chord of a curve: it holds its neighbours in place, and is then left out

    @cached_property
    def length(self) -> float:
        return float(np.hypot(*(self.ends[1] - self.ends[0])))

    @cached_property
    def direction(self) -> Floats:
        return (self.ends[1] - self.ends[0]) / max(self.length, 1e-300)

    @cached_property
    def frame(self) -> Floats:
        """Rows: along the stroke, and across it."""
        x, y = self.direction
        return np.array([(x, y), (-y, x)])

    def local(self, points: Floats) -> Floats:
        """How far along the stroke, and how far to its side, each of (..., 2) points lies."""
        return (points - self.ends[0]) @ self.frame.T

    def at(self, along: Floats | Sequence[float]) -> Floats:
        return self.ends[0] + np.multiply.outer(along, self.direction)


def ends_of(strokes: Sequence[Stroke]) -> Floats:
    """(m, 2, 2). Flattened, end 2i and end 2i + 1 belong to stroke i."""
    return np.array([stroke.ends for stroke in strokes]).reshape(-1, 2, 2)


def fitted(points: Floats, weights: Floats | None = None) -> Stroke:
    """The stroke that passes closest to (n, 2) points and spans them, pointing from the first towards the last."""
    weights = np.ones(len(points)) if weights is None else weights
    centre = weights @ points / weights.sum()
    offsets = points - centre
    (xx, xy), (_, yy) = (offsets.T * weights) @ offsets
    angle = np.arctan2(2 * xy, xx - yy) / 2
    direction = np.array([np.cos(angle), np.sin(angle)])
    along = offsets @ direction
    span = [along.min(), along.max()] if along[0] <= along[-1] else [along.max(), along.min()]
    return Stroke(centre + np.outer(span, direction))


def weighted_median(values: Floats | Sequence[float], weights: Floats | Sequence[float]) -> float:
    return float(np.quantile(values, 0.5, weights=weights, method="inverted_cdf"))
