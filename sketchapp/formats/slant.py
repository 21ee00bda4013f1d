"""Squaring up a sheet of paper that was photographed at a slant. Points are in pixels, with y down.

The sheet's proportions come from the perspective, the focal length that the camera recorded, and the usual paper sizes.
"""

from collections.abc import Iterator

import cv2
import numpy as np
import shapely
from PIL import Image, ImageOps
from scipy.ndimage import map_coordinates, maximum_filter

from sketchapp.geometry.arrays import Floats, unit

SEARCH_SIDE = 640  # pixels, of the copy in which the sheet is sought
MAX_SIDE = 2400
LEAST_SHARE = 0.12  # of the picture, that a sheet covers
DARKEST_PAPER = 70  # of 255, even in shadow
LEAST_STEP = 10  # of 255: how much darker the desk is, all along each side
TRIM = 0.012  # of the sheet, cut from each side so that no desk remains
SQUARE = np.radians(0.7)  # a sheet whose sides are this near to level and upright is left as it is
FILM_DIAGONAL, PHONE_LENS = 43.3, 28.0  # millimetres
PAPERS = np.array([2**0.5, 11 / 8.5])  # the A sizes and Letter: long side over short
UNIT_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)


def squared_up(image: Image.Image, focal_length: float | None = None) -> Image.Image | None:
    """The sheet alone, seen square on. None unless the RGB picture shows one at a slant, on something darker."""
    if min(image.size) < 100:
        return None
    small = ImageOps.contain(image, (SEARCH_SIDE,) * 2, Image.Resampling.BOX)
    corners = _find_sheet(np.asarray(small).min(axis=2))  # paper is light in every channel, and a coloured desk is not
    if corners is None:
        return None
    corners = (corners + 0.5) * np.divide(image.size, small.size) - 0.5
    sides = np.roll(corners, -1, axis=0) - corners
    if np.abs(unit(sides)).min(axis=1).max() < np.sin(SQUARE):
        return None
    aspect = _aspect((corners - np.divide(image.size, 2)) * FILM_DIAGONAL / np.hypot(*image.size), focal_length)
    size = np.array([aspect, 1]) * min(np.linalg.norm(sides, axis=1).max(), MAX_SIDE) / max(aspect, 1)
    target = (UNIT_SQUARE - TRIM) * size / (1 - 2 * TRIM)
    shrink = max(1, int(np.linalg.norm(sides, axis=1).max() / MAX_SIDE))  # warping does not average
    homography = cv2.getPerspectiveTransform((corners / shrink).astype(np.float32), target.astype(np.float32))
    pixels, (width, height) = np.asarray(image.reduce(shrink)), np.ceil(size).astype(int)
    return Image.fromarray(
        cv2.warpPerspective(pixels, homography, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    )


def _find_sheet(lightness: np.ndarray) -> Floats | None:
    """Returns the corners of the sheet of paper, clockwise from the top left."""
    paper = cv2.medianBlur(cv2.morphologyEx(lightness, cv2.MORPH_CLOSE, np.ones((7, 7), np.uint8)), 5)  # without ink
    for outline in _even_regions(paper):
        sides = [_edge_near(ends, paper) for ends in _long_sides(outline, paper.shape)]
        if len(lines := [line for line in sides if line is not None]) == 4:
            meetings = np.cross(np.roll(lines, 1, axis=0), lines)
            if (np.abs(meetings[:, 2]) > 0.3).all():  # the sine of each corner
                corners = meetings[:, :2] / meetings[:, 2:]
                corners = np.roll(corners, -unit(np.roll(corners, -1, axis=0) - corners)[:, 0].argmax(), axis=0)
                if _is_sheet(corners, outline, paper.astype(float) - lightness):
                    return corners
    return None


def _even_regions(paper: np.ndarray) -> Iterator[np.ndarray]:
    """Outlines of large regions with no sharp step. A shadow's edge is a step too, so several heights are tried."""
    steps = cv2.morphologyEx(paper, cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8))
    for height in LEAST_STEP * 2 ** np.arange(3, -1.5, -0.5):
        even = (steps < height) & (paper > DARKEST_PAPER)
        _, labels, stats, _ = cv2.connectedComponentsWithStats(even.astype(np.uint8), connectivity=4)
        for label in 1 + np.flatnonzero(stats[1:, cv2.CC_STAT_AREA] > LEAST_SHARE * paper.size):
            yield cv2.findContours((labels == label).astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0][0]


def _long_sides(outline: np.ndarray, shape: tuple[int, ...]) -> Floats:
    """Returns the sheet's sides: up to four, as (n, 2, 2), clockwise.

    A corner may be out of the picture, whose own border is no side.
    """
    hull = cv2.convexHull(outline)
    corners = cv2.approxPolyDP(hull, 0.008 * cv2.arcLength(hull, True), True)[:, 0].astype(float)
    sides = np.stack([corners, np.roll(corners, -1, axis=0)], axis=1)
    clearances = np.hstack([sides.max(axis=1), np.subtract(shape[::-1], 1) - sides.min(axis=1)])
    sides = sides[clearances.min(axis=1) >= 3]
    return sides[np.sort(np.argsort(np.linalg.norm(sides[:, 1] - sides[:, 0], axis=1))[-4:])]


def _edge_near(ends: Floats, paper: np.ndarray) -> Floats | None:
    """The line (a, b, c), with ax + by + c = 0, of the step from paper to desk along a side, if there is one."""
    outwards, offsets = unit(ends[1] - ends[0])[::-1] * (1, -1), np.arange(-10.0, 11.0)
    probes = np.linspace(ends[0], ends[1], 50)[5:-5, None] + offsets[:, None] * outwards
    profiles = map_coordinates(paper, probes.T[::-1], float, order=1, mode="nearest").T
    drops = np.maximum(-np.gradient(profiles, axis=1), 0)
    drops *= np.abs(offsets - offsets[drops.argmax(axis=1), None]) <= 2
    if (stepped := drops.sum(axis=1) > LEAST_STEP).mean() < 0.7:
        return None
    points = (probes * drops[..., None]).sum(axis=1)[stepped] / drops.sum(axis=1)[stepped, None]
    dx, dy, x, y = cv2.fitLine(points.astype(np.float32), cv2.DIST_HUBER, 0, 0.01, 0.01).ravel().astype(float)
    return np.array([dy, -dx, dx * y - dy * x])


def _is_sheet(corners: Floats, outline: np.ndarray, ink: Floats) -> bool:
    """A light face of a figure also has four sides, but it is outlined, or blank, or has lines to its corners."""
    sheet, seen = shapely.Polygon(corners), shapely.Polygon(outline[:, 0]).buffer(0)
    if not sheet.is_valid or seen.area < 0.8 * sheet.area or seen.difference(sheet).area > 0.05 * sheet.area:
        return False
    border = np.linspace(corners, np.roll(corners, -1, axis=0), 30)
    if np.median(map_coordinates(maximum_filter(ink, 11), border.T[::-1], order=0)) > 4 * LEAST_STEP:
        return False
    homography = cv2.getPerspectiveTransform(corners.astype(np.float32), 300 * UNIT_SQUARE)
    flat = cv2.warpPerspective(ink, homography, (300, 300))[6:-6, 6:-6]
    inked = flat > max(2 * LEAST_STEP, flat.max() / 2)
    at_corners = [inked[rows, columns].any() for rows in (np.s_[:9], np.s_[-9:]) for columns in (np.s_[:9], np.s_[-9:])]
    return bool(inked.sum() > 100 and sum(at_corners) < 2)


def _aspect(corners: Floats, focal_length: float | None) -> float:
    """The sheet's width over its height, from its corners in millimetres of film about the lens's axis.

    As in Zhang and He's whiteboard scanning, the focal length is that which makes the sides perpendicular. A tilt
    about one axis says nothing of it, so the stated or usual lens and the usual sizes of paper are weighed as well.
    """
    homography = cv2.getPerspectiveTransform(UNIT_SQUARE, corners.astype(np.float32))
    zooms = np.linspace(-1, 2, 601)  # natural logarithms
    lenses = (focal_length or PHONE_LENS) * np.exp(zooms)
    across, down = (
        np.column_stack([np.tile(axis[:2], (len(lenses), 1)), axis[2] * lenses]) for axis in homography.T[:2]
    )
    aspects = np.linalg.norm(across, axis=1) / np.linalg.norm(down, axis=1)
    skews = (unit(across) * unit(down)).sum(axis=1)
    off_paper = np.abs(np.abs(np.log(aspects))[:, None] - np.log(PAPERS)).min(axis=1)
    costs = (
        (skews / 0.004) ** 2 + (zooms / (0.05 if focal_length else 0.4)) ** 2 + np.minimum((off_paper / 0.005) ** 2, 3)
    )
    return float(aspects[costs.argmin()])
