"""All that the views show, gathered into flat arrays: rays to corners, strokes, and what hides what."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from sketchapp.geometry.arrays import Flags, Floats, Ints
from sketchapp.roofs.predictors.fused.depth import CELL, FEWEST_ANCHORS, depth_of, grid_camera, resampled
from sketchapp.roofs.predictors.fused.marks import SIDE, Marks, marks_in
from sketchapp.roofs.predictors.inputs import CLASS, THING, Inputs, camera_for, located
from sketchapp.roofs.predictors.methods import Fused
from sketchapp.roofs.scene import Layer, Pinhole

_OCCLUDERS = np.isin(np.arange(256), [THING[name] for name in ("tree", "plant", "car", "person")])
_LOOSENESS = np.array([1, 1, 1, 1.3, 1.8])  # of each kind of corner, relative to a blob
_UNSCALED = 5  # how much worse a depth map is before it has been scaled
HIDDEN_BEYOND = 1.05  # times the depth of the surface in front


@dataclass(frozen=True, eq=False)
class Sighting:
    """One view."""

    camera: Pinhole  # for a picture of the standard size
    marks: Marks
    monocular: NDArray | None  # this and the next by cell, as in `Depth`
    covered: Flags | None
    observed: Ints
    on_roof: Ints  # those of the observed points that are labelled as roof


def sightings_of(inputs: Inputs) -> list[Sighting]:
    sightings = []
    for view in inputs.views:
        if (labels := inputs.image(view, Layer.GESTALT)) is None:
            continue
        camera, things = camera_for(view, labels), inputs.image(view, Layer.ADE)
        rows, columns, _, inside = located(camera, inputs.points[view.observed])
        on_roof = view.observed[inside[labels[rows, columns] == CLASS["roof"]]]
        standard = camera.resized(*(max(CELL, round(side * SIDE / max(camera.size))) for side in camera.size))
        cells, depth = grid_camera(standard).size, inputs.image(view, Layer.DEPTH)
        covered = None if things is None else _OCCLUDERS.take(resampled(things, cells))
        monocular = None if depth is None else resampled(depth, cells)
        sightings.append(Sighting(standard, marks_in(labels), monocular, covered, view.observed, on_roof))
    return sightings


@dataclass(frozen=True, eq=False)
class Rays:
    """One to each corner that each view shows."""

    views: Ints  # (r,)
    pixels: Floats  # (r, 2)
    kinds: Ints  # (r,) as in `Marks`
    arms: Ints  # (r,)
    origins: Floats  # (r, 3)
    directions: Floats  # (r, 3), scaled to a depth of 1
    depths: Floats  # (r,) as the depth map has it, or NaN
    errors: Floats  # (r,) standard, in pixels
    focals: Floats  # (r,)

    def __len__(self) -> int:
        return len(self.views)

    def at(self, rays: Ints, depths: Floats) -> Floats:
        return self.origins[rays] + depths[..., None] * self.directions[rays]


@dataclass(frozen=True, eq=False)
class Survey:
    projections: Floats  # (v, 3, 4)
    sizes: Floats  # (v, 2)
    far: Floats  # (v, SIDE / CELL, SIDE / CELL), as in `Depth`
    rays: Rays
    strokes: Floats  # (s, 2, 2)
    stroke_classes: Ints  # (s,)
    stroke_starts: Ints  # (v + 1,) where each view's begin
    pixel_error: float
    depth_error: float  # relative

    @staticmethod
    def of(sightings: Sequence[Sighting], anchors: Sequence[Floats], settings: Fused) -> Survey:
        """Returns the survey of some views. `anchors` are the points that fix each one's depth."""
        far, parts = np.zeros((len(sightings), SIDE // CELL, SIDE // CELL)), []
        for number, (sighting, points) in enumerate(zip(sightings, anchors, strict=True)):
            camera, marks = sighting.camera, sighting.marks
            depth = depth_of(
                camera, sighting.monocular, sighting.covered, points, are_corners=not len(sighting.observed)
            )
            ones = np.ones(len(marks.corners))
            far[number, : len(depth.far), : depth.far.shape[1]] = depth.far
            columns, rows = np.clip(marks.corners // CELL, 0, np.array(depth.near.shape[::-1]) - 1).astype(int).T
            seen = np.full(len(ones), number), marks.corners, marks.kinds, marks.arms
            lines = np.outer(ones, camera.centre), camera.lift(marks.corners, ones) - camera.centre
            errors = settings.pixel_error * _LOOSENESS[marks.kinds]
            parts.append((*seen, *lines, depth.near[rows, columns], errors, ones * camera.intrinsics[0, 0]))
        cameras, drawn = [each.camera for each in sightings], [each.marks for each in sightings]
        has_maps = all(each.monocular is not None for each in sightings)
        looseness = (1 if has_maps else 1.5) if np.median(list(map(len, anchors))) >= FEWEST_ANCHORS else _UNSCALED
        return Survey(
            np.array([each.intrinsics @ np.column_stack([each.rotation, each.translation]) for each in cameras]),
            np.array([each.size for each in cameras], float),
            far,
            Rays(*map(np.concatenate, zip(*parts, strict=True))),
            np.concatenate([marks.strokes for marks in drawn]),
            np.concatenate([marks.classes for marks in drawn]),
            np.cumsum([0, *(len(marks.strokes) for marks in drawn)]),
            settings.pixel_error,
            settings.depth_error / 100 * looseness,
        )

    def aimed_at(self, points: Floats, rays: Ints) -> Survey:
        """Returns the survey with each picture shifted towards its marks of some points, to undo errors of pose."""
        used = rays >= 0
        if not used.any():
            return self
        misses = np.clip(self.rays.pixels[rays] - self.project(points)[0], -2 * self.pixel_error, 2 * self.pixel_error)
        shifts = (misses * used[..., None]).sum(axis=0) / (used.sum(axis=0)[:, None] + 2)
        projections = self.projections.copy()
        projections[:, :2] += shifts[..., None] * projections[:, 2:]
        return replace(self, projections=projections)

    def project(self, points: Floats) -> tuple[Floats, Floats]:
        """Returns the (n, v, 2) pixels and (n, v) depths of (n, 3) points."""
        seen = (points @ self.projections[:, :, :3].reshape(-1, 3).T).reshape(len(points), len(self.sizes), 3)
        seen += self.projections[:, :, 3]
        return seen[..., :2] / np.maximum(seen[..., 2:], 1e-6), seen[..., 2]

    def in_sight(self, pixels: Floats, depths: Floats) -> Flags:
        """Returns, shaped (n, v), whether each view should show each projected point."""
        inside = (depths > 0) & (pixels >= 0).all(axis=-1) & (pixels < self.sizes).all(axis=-1)
        cells = (np.where(inside[..., None], pixels, 0) // CELL).astype(int)
        return inside & (depths < HIDDEN_BEYOND * self.far[np.arange(len(self.sizes)), cells[..., 1], cells[..., 0]])
