"""A building's points as a picture from above: which pixels it covers, and which point stands for each."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
from scipy import ndimage

from sketchapp.geometry.arrays import Flags, Floats, Ints
from sketchapp.roofs.predictors.scan.planes import Patches
from sketchapp.roofs.predictors.scan.surface import spacing_of

PIXELS = 3  # to a spacing
_WIDEST_GAP = 2.5  # grains: the radius of the largest gap that chance leaves among points
_FRINGE = 5  # spacings
_COURTYARD = 8.0  # square metres: a smaller hole is a skylight or a shadow


@dataclass(frozen=True, eq=False)
class PlanView:
    """Arrays are indexed by x, then y."""

    spacing: float  # metres between points
    grain: float  # nine tenths of the roof is this near a point: less in a regular scan than in a random one
    origin: Floats  # (2,) the centre of the first pixel
    covered: Flags
    nearest: Ints  # the nearest point that lies on a plane
    points: Floats  # (n, 2) those that cover it
    on_planes: Flags  # (n,)

    @property
    def pixel(self) -> float:
        return self.spacing / PIXELS

    @staticmethod
    def of(patches: Patches) -> PlanView:
        plan, planar = patches.points[:, :2], np.flatnonzero(patches.owners >= 0)
        spacing = spacing_of(plan[planar])
        margin = 8 * spacing
        origin = plan.min(axis=0) - margin
        pixels = np.rint((plan - origin) * PIXELS / spacing).astype(np.int64)
        marks = np.full(pixels.max(axis=0) + int(margin * PIXELS / spacing) + 1, -1, np.int32)
        marks[*pixels[planar].T] = planar
        gaps, sources = ndimage.distance_transform_edt(marks < 0, return_indices=True)
        nearest, gaps = marks[*sources], gaps / PIXELS

        # Walls, gutters and parapets lie on no plane of the roof, but they show where it ends. A tree does not.
        rises = patches.points[:, 2] - patches.points[nearest[*pixels.T], 2]
        own = (gaps[*pixels.T] < _FRINGE) & (rises < 1)
        bare = np.ones(marks.shape, np.uint8)
        bare[*pixels[own].T] = 0
        away = _distances(bare)
        grain = float(np.quantile(away[_closing(away, 2 * PIXELS)], 0.9))
        covered = _closing(away, _WIDEST_GAP * grain)
        holes = ndimage.label(~covered)[0]
        areas = np.bincount(holes.ravel()) * (spacing / PIXELS) ** 2
        cluttered = np.bincount(holes[*pixels.T], minlength=len(areas)) > 0.5 * areas / spacing**2
        filled = (areas < _COURTYARD) | cluttered
        filled[holes[0, 0]] = False
        return PlanView(
            spacing,
            grain * spacing / PIXELS,
            origin,
            covered | filled[holes],
            nearest,
            plan[own],
            patches.owners[own] >= 0,
        )

    def outlines(self, region: Flags, corner: tuple[int, int] = (0, 0)) -> list[Floats]:
        """The (k, 2) rings around a part of the picture that starts at `corner`, with the region on their left."""
        rings = cv2.findContours(region.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
        return [(ring[:, 0, ::-1] + corner) * self.pixel + self.origin for ring in rings if len(ring) > 8 * PIXELS]


def _closing(away: np.ndarray, radius: float) -> Flags:
    """What a disc cannot reach, given each pixel's distance from the nearest point."""
    return _distances(away <= radius) > radius - 1


def _distances(region: np.ndarray) -> np.ndarray:
    """From each pixel to the nearest outside the region."""
    return cv2.distanceTransform(region.astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
