"""A building's points as a picture from above: which pixels it covers, and which point stands for each."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from sketchapp.geometry.arrays import Flags, Floats, Ints
from sketchapp.roofs.predictors.scan.foliage import surround
from sketchapp.roofs.predictors.scan.planes import Patches
from sketchapp.roofs.predictors.scan.surface import spacing_of

PIXELS = 3  # to a spacing
_WIDEST_GAP = 2.5  # grains: the radius of the largest gap that chance leaves among points
_PARAPET, _TREE = 0.5, 1.0  # metres above a plane; as far below it as a parapet is above, a point is on a wall
_HOSTS = 8  # points tried for each loose one; a face has more
_FRINGE = 5  # spacings
_STOREY, _SLANT = 2.0, 0.25  # the least drop that casts a shadow, in metres, and its width for each
_ACROSS = 1.8  # radii: a disc that touches two roofs this far apart is between them
_COURTYARD = 8.0  # square metres: a smaller hole is a skylight or a shadow


@dataclass(frozen=True, eq=False)
class Rim:
    """Points that show how far planes reach: their own, and those of their gutters, parapets and walls."""

    places: Floats  # (n, 2)
    hosts: Ints  # (n,) the plane that each belongs to
    on_planes: Flags
    on_walls: Flags
    spacing: float
    noise: float

    def __getitem__(self, which: Flags) -> Rim:
        arrays = self.places[which], self.hosts[which], self.on_planes[which], self.on_walls[which]
        return Rim(*arrays, self.spacing, self.noise)

    @staticmethod
    def of(patches: Patches, spacing: float) -> Rim:
        """Gives each loose point to the nearest plane that is not much lower, and leaves out those of trees."""
        points, hosts = patches.points, patches.owners.copy()
        planar, loose = np.flatnonzero(hosts >= 0), np.flatnonzero(hosts < 0)
        gaps, near = KDTree(points[planar, :2]).query(points[loose, :2], _HOSTS)
        options = hosts[planar[near]]
        planes = patches.planes[options]
        rises = points[loose, 2:] - np.vecdot(planes[..., :2], points[loose, None, :2]) - planes[..., 2]
        fits = (rises < _PARAPET) & (gaps < 2 * spacing)
        best = np.arange(len(loose)), fits.argmax(axis=1)
        kept, on_walls = np.ones(len(points), bool), np.zeros(len(points), bool)
        hosts[loose], on_walls[loose] = options[best], rises[best] < -_PARAPET
        # A crown beside the roof reaches past its fringe, and takes with it the loose points near it.
        beyond = KDTree(points[loose[gaps[:, 0] > _FRINGE * spacing], :2])
        leafy = beyond.query(points[:, :2], 4, distance_upper_bound=(_FRINGE + 3) * spacing)[0][:, -1] < np.inf
        kept[loose] = (rises[best] < _TREE) & (gaps[:, 0] < _FRINGE * spacing) & ~leafy[loose]
        # Some leaves lie in the roof's plane by chance. They are among other leaves, where an eave is beside them.
        around = KDTree(points[:, :2]).query(points[leafy, :2], range(2, 2 * _HOSTS + 2))[1]
        offsets, on_planes = points[around] - points[leafy, None], patches.owners[around] >= 0
        kept[leafy] &= surround(offsets, on_planes) | ~surround(offsets, ~on_planes)
        return Rim(points[:, :2], hosts, patches.owners >= 0, on_walls, spacing, patches.noise)[kept]


@dataclass(frozen=True, eq=False)
class PlanView:
    """Arrays are indexed by x, then y."""

    spacing: float  # metres between points
    grain: float  # nine tenths of the roof is this near a point: less in a regular scan than in a random one
    origin: Floats  # (2,) the centre of the first pixel
    covered: Flags
    nearest: Ints  # the nearest point that lies on a plane
    away: np.ndarray  # metres to the nearest point
    rim: Rim  # the points that cover it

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
        sources = ndimage.distance_transform_edt(marks < 0, return_distances=False, return_indices=True)
        nearest, rim = marks[*sources], Rim.of(patches, spacing)
        away = _away_from((rim.places - origin) * PIXELS / spacing, marks.shape)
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
            away * spacing / PIXELS,
            rim,
        )

    def near_walls(self) -> np.ndarray:
        """Returns how near each pixel is to a point on a wall: 1 within a pixel, and 0 from a spacing on."""
        away = _away_from((self.rim.places[self.rim.on_walls] - self.origin) / self.pixel, self.covered.shape)
        return np.clip(1.5 - away / 2, 0, 1)

    def shadows(self, points: Floats) -> Flags:
        """Returns the gaps between a roof and a lower one that slanting pulses may have missed.

        They are the discs that fit between the two, and that are narrow for the drop.
        """
        jumps = cv2.morphologyEx(points[self.nearest], cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
        widths, drops, shaded = (
            np.hypot(jumps[..., 0], jumps[..., 1]),
            jumps[..., 2],
            np.zeros(self.covered.shape, np.uint8),
        )
        is_between = ~self.covered & (widths > _ACROSS * self.away)  # and not in the angle where two walls meet
        middles = is_between & (drops > _STOREY) & (widths < _SLANT * drops + 2 * self.grain)
        for x, y in np.argwhere(middles).tolist():
            cv2.circle(shaded, (y, x), round(self.away[x, y] / self.pixel), (1,), cv2.FILLED)
        return (shaded > 0) & ~self.covered

    def rings_around(self, places: Floats, own: Flags) -> list[Floats]:
        """Returns the rings around what some (n, 2) places cover, where the nearest point is one of their `own`."""
        radius = _WIDEST_GAP * self.grain / self.pixel
        pixels = (places - self.origin) / self.pixel
        corner = np.maximum(pixels.min(axis=0) - radius - 2, 0).astype(int)
        nearest = self.nearest[tuple(map(slice, corner, (pixels.max(axis=0) + radius + 3).astype(int)))]
        covered = _closing(_away_from(pixels - corner, nearest.shape), radius)
        return self.outlines(ndimage.binary_fill_holes(covered & own[nearest]), tuple(corner))

    def outlines(self, region: Flags, corner: tuple[int, int] = (0, 0)) -> list[Floats]:
        """Returns the (k, 2) rings around a part of the picture that starts at `corner`, with it on their left."""
        rings = cv2.findContours(region.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
        return [(ring[:, 0, ::-1] + corner) * self.pixel + self.origin for ring in rings if len(ring) > 8 * PIXELS]


def _away_from(pixels: Floats, shape: tuple[int, ...]) -> np.ndarray:
    """Returns each pixel's distance from the nearest of some (n, 2) places."""
    bare = np.ones(shape, np.uint8)
    bare[*np.rint(pixels).astype(np.int64).T] = 0
    return _distances(bare)


def _closing(away: np.ndarray, radius: float) -> Flags:
    """Returns the morphological closing by a disc, given each pixel's distance from the nearest point."""
    return _distances(away <= radius) > radius - 1


def _distances(region: np.ndarray) -> np.ndarray:
    """Returns the distance from each pixel to the nearest outside the region."""
    return cv2.distanceTransform(region.astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
