"""Symmetry as it shows on the page, before any depth is known.

A symmetry makes the drawing a second view of the same solid. The four coordinates of two parallel views span only
three dimensions, which is both a test of the symmetry and, in the third dimension, a measure of depth.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from sketchapp.geometry.arrays import Floats, Ints
from sketchapp.solver.model.body import Body
from sketchapp.solver.model.normalised_drawing import NormalisedDrawing

MOST_SYMMETRIES = 24  # of a large group, enough to fix the shape
NOISE_RANGE = (1e-3, 1e-2)  # the test is no sharper, and no blunter, than these


@dataclass(frozen=True)
class DetectedSymmetry:
    images: Ints  # (a, n): the automorphisms that pass, by the piece's own vertex numbers
    highest_order: int = 1
    relief: Floats | None = None  # (n,) of unit length: the true nearness is this, scaled, plus some plane

    @staticmethod
    def of(sketch: NormalisedDrawing, piece: Body) -> DetectedSymmetry:
        page = sketch.page[piece.vertices] - sketch.page[piece.vertices].mean(axis=0)
        if not piece.closed:
            return DetectedSymmetry(np.empty((0, len(page)), np.int64))
        maps = piece.automorphisms
        images = maps.images
        variance = np.mean(sketch.errors(float(np.clip(sketch.noise, *NOISE_RANGE)))[piece.vertices] ** 2)
        views = np.concatenate([np.broadcast_to(page, (len(images), *page.shape)), page[images]], axis=2)
        scatter = np.linalg.eigvalsh(views.transpose(0, 2, 1) @ views)[:, 0] / max(len(page) - 4, 1)
        passed = scatter < 7 * variance
        images = images[passed][:: passed.sum() // MOST_SYMMETRIES + 1]
        if not len(images):
            return DetectedSymmetry(images)
        second_views = np.hstack(page[images])
        reliefs, strengths, _ = np.linalg.svd(second_views - page @ np.linalg.lstsq(page, second_views)[0], False)
        relief = reliefs[:, 0] if strengths[0] ** 2 > 20 * variance * len(page) else None
        return DetectedSymmetry(images, int(maps.orders[passed].max()), relief)
