"""Finding the ink: whatever is narrow, and darker than what lies on both sides of it.

That leaves out shaded faces and uneven light. The picture is resampled so that the pen has about the same width in all.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from skimage.morphology import skeletonize

from sketchapp.geometry.arrays import Flags, Floats, Ints

Grey = NDArray[np.uint8]
Levels = NDArray[np.float32]

PEN = 4.0  # pixels, after resampling
SURVEY_SIDE = 1400  # pixels, for the first look
THICK_SIDE = 600  # pixels, at which thick lines are thinned
NARROW = 1 / 45  # of the picture's side: the widest that a line is
WORK_PIXELS = 3_000_000
FAINTEST = 0.06  # the least share of the light that ink takes away
GRAIN_STEPS = 1000  # to a unit of darkness, since the quick median filter takes bytes
RULINGS = 7  # this many faint lines across the picture belong to the paper
LETTER = 0.16  # of the largest mark's size, at most
RING_PENS = 6  # the radius of a ring on a corner, at most
DEVIATIONS = (3.6, 2.5)  # of the paper's noise: how far ink stands out, at the first look and the second
MARGIN = 8  # pixels of paper added all round, since figures are often cropped to the line


class InkMarks(NamedTuple):
    """The connected patches of ink. Mark 0 is the paper."""

    labels: NDArray[np.int32]  # of each pixel
    boxes: Ints  # (n, 5): left, top, width, height and inked area
    centres: Floats
    sizes: Floats  # the diagonal of each box

    @property
    def large(self) -> Flags:
        """Too large for a letter or a dash."""
        return self.sizes > LETTER * self.sizes.max()


@dataclass(frozen=True, eq=False)
class InkMask:
    mask: Flags
    darkness: Levels  # the share of the light that ink takes away
    pen: float  # the usual width of a line
    scale: Floats  # pixels of the mask to one of the picture, in x and y
    origin: Floats  # the mask's top left corner, in the picture

    @cached_property
    def marks(self) -> InkMarks:
        _, labels, boxes, centres = cv2.connectedComponentsWithStats(self.mask.astype(np.uint8))
        sizes = np.hypot(boxes[:, 2], boxes[:, 3]) * (np.arange(len(boxes)) > 0)
        return InkMarks(np.asarray(labels, np.int32), np.asarray(boxes, np.int64), np.asarray(centres, float), sizes)

    def covers(self, points: Floats) -> Flags:
        """Whether each of (..., 2) points is inked. The mask's border is blank, so nothing outside it is."""
        columns, rows = np.moveaxis(np.rint(points).astype(int), -1, 0)
        return self.mask[rows.clip(0, self.mask.shape[0] - 1), columns.clip(0, self.mask.shape[1] - 1)]

    def darkness_at(self, points: Floats) -> Floats:
        """Returns the darkness at each of (..., 2) points, by linear interpolation."""
        return ndimage.map_coordinates(self.darkness, np.moveaxis(points, -1, 0)[::-1], float, order=1)

    def to_picture(self, points: Floats) -> Floats:
        """Returns points taken from the centres of the mask's pixels to a frame with the picture's corner at zero."""
        return (points + 0.5) / self.scale + self.origin


def find_ink(grey: Grey) -> Iterator[InkMask]:
    """Nothing if the picture is blank. In a noisy one, a second look takes in fainter marks, and more specks."""
    shrink = min(1.0, SURVEY_SIDE / max(grey.shape))
    if (survey := _survey(_resized(grey, shrink))) is None:
        return
    pen, box = survey[0] / shrink, survey[1] / shrink
    first = np.maximum(box[0] - 8 * pen, 0).astype(int)
    last = np.ceil(box[1] + 8 * pen).astype(int)
    part = grey[first[1] : last[1], first[0] : last[0]]
    if pen < 2.5:  # the steps of a thin, jagged line would grow into bends and breaks
        part, pen = np.asarray(cv2.GaussianBlur(part, (0, 0), 0.6), np.uint8), float(np.hypot(pen, 1.35))
    zoom = min(PEN / pen, (WORK_PIXELS / part.size) ** 0.5)
    resized = _resized(part, zoom)
    scale = np.divide(resized.shape, part.shape)[::-1]
    pen = max(pen * zoom, 2.0)
    for mask, darkness in _separate(_framed(resized), pen):
        if mask.any():
            yield InkMask(mask, darkness, _width(mask), scale, first - MARGIN / scale)


def thinned(grey: Grey) -> tuple[Grey, float] | None:
    """A black and white picture whose lines are too thick to count as narrow, redrawn with a fine pen; else None.

    It comes with the width that the lines had.
    """
    small = _resized(grey, min(1.0, THICK_SIDE / max(grey.shape)))
    darkest, lightest = int(small.min()), int(small.max())
    dark = small < (darkest + lightest) / 2
    clear = np.minimum(small - darkest, lightest - small) < (lightest - darkest) / 5
    if clear.mean() < 0.9 or not 0.03 < dark.mean() < 0.6:
        return None
    dark = np.pad(dark, MARGIN)
    pen, side = _width(dark), max(small.shape)
    if (
        not 0.7 * NARROW * side < pen < side / 8
        or cv2.distanceTransform(dark.astype(np.uint8), cv2.DIST_L2, 3).max() > 1.2 * pen
    ):
        return None
    lines = cv2.dilate(skeletonize(dark).astype(np.uint8), np.ones((3, 3), np.uint8))[MARGIN:-MARGIN, MARGIN:-MARGIN]
    return np.where(lines > 0, 0, 255).astype(np.uint8), pen


def _resized(grey: Grey, zoom: float) -> Grey:
    size = [max(1, round(side * zoom)) for side in grey.shape[::-1]]
    return cv2.resize(grey, size, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC).astype(np.uint8)


def _framed(grey: Grey) -> Grey:
    """The margin takes the colour of the paper nearby."""
    paper = cv2.dilate(grey, np.ones((2 * MARGIN + 1,) * 2, np.uint8))
    framed = np.pad(paper, MARGIN, mode="edge").astype(np.uint8)
    framed[MARGIN:-MARGIN, MARGIN:-MARGIN] = grey
    return framed


def _darkness(grey: Grey, width: float) -> Levels:
    """How much darker than its surroundings each pixel is, among marks narrower than `width`."""
    shape = cv2.MORPH_ELLIPSE if width < 20 else cv2.MORPH_RECT  # a large disc is slow
    element = cv2.getStructuringElement(shape, (int(width) | 1,) * 2)
    paper = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, element).astype(np.float32)
    return np.asarray((paper - grey) / np.maximum(paper, 0.4 * paper.max() + 1), np.float32)


def _above_grain(darkness: Levels, pen: float) -> tuple[Levels, Levels]:
    """Darkness beyond the paper's own, and the paper's standard deviation, which is greater in shade."""
    step = max(1, round(pen))
    coarse = (GRAIN_STEPS * darkness[::step, ::step]).clip(0, 255).astype(np.uint8)
    usual = cv2.medianBlur(coarse, 21)
    spread = cv2.dilate(cv2.medianBlur(cv2.absdiff(coarse, usual), 21), np.ones((11, 11), np.uint8))
    usual, spread = (
        cv2.resize(cv2.blur(each.astype(np.float32), (9, 9)), darkness.shape[::-1]) / GRAIN_STEPS
        for each in (usual, spread)
    )
    return np.asarray(darkness - usual, np.float32), np.asarray(1.48 * spread, np.float32)


def _survey(grey: Grey) -> tuple[float, Floats] | None:
    """The pen's width, and two corners of the box that holds the long marks."""
    smooth = np.asarray(cv2.GaussianBlur(_framed(grey), (0, 0), 0.6), np.uint8)
    darkness, grain = _above_grain(_darkness(smooth, max(9, NARROW * max(grey.shape))), PEN)
    peaks = np.asarray(cv2.dilate(darkness, np.ones((9, 9), np.uint8)), np.float32)
    mask = darkness > np.maximum(0.55 * peaks, np.maximum(FAINTEST, 3.5 * grain))
    mask = _without_ruling(mask, peaks)
    count, labels, boxes, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8))
    spans = np.hypot(boxes[:, 2], boxes[:, 3]) * (np.arange(count) > 0)
    if spans.max() < 16:
        return None
    long = spans > 0.3 * spans.max()
    strong = long[labels] & (peaks > 0.6 * np.quantile(darkness[long[labels]], 0.95))
    marks = boxes[spans > 0.1 * spans.max()]
    box = np.array([marks[:, :2].min(axis=0), (marks[:, :2] + marks[:, 2:4]).max(axis=0)], float) - MARGIN
    room = 0.25 * np.ptp(box, axis=0).max()  # for dashed lines, whose marks are all short
    width = _width(strong)
    return max(width**2 - 1.0, 1.0) ** 0.5, box + np.array([[-room], [room]])  # less the blur's share


def _without_ruling(mask: Flags, peaks: Levels) -> Flags:
    """Ruled or squared paper has far more faint lines than a figure has, and they run from side to side."""
    if not mask.any():
        return mask
    darkest = np.quantile(peaks[mask], 0.97)
    faint = mask & (peaks < 0.65 * darkest)
    if faint.sum() < 0.3 * mask.sum():
        return mask
    side = min(mask.shape)
    thin = skeletonize(faint).astype(np.uint8)
    found = cv2.HoughLines(cv2.dilate(thin, np.ones((2, 2), np.uint8)), 2, np.radians(0.25), int(1.1 * side))
    if found is None or len(np.unique(found.reshape(-1, 2)[:, 0] // (side / 30))) < RULINGS:
        return mask
    return mask & (peaks > (np.median(peaks[faint]) + darkest) / 2)


def _width(mask: Flags) -> float:
    """The usual width of the marks: area over length, taken around each point of their middle lines."""
    middle = skeletonize(mask)
    depth = cv2.distanceTransform(mask.astype(np.uint8), cv2.DIST_L2, 5)[middle]
    window = (int(4 * np.median(depth)) + 5 | 1,) * 2
    area, length = (cv2.blur(image.astype(np.float32), window)[middle] for image in (mask, middle))
    return float(np.median(area / length)) / 1.08  # a slanting line is longer than its count of pixels


def _separate(grey: Grey, pen: float) -> Iterator[tuple[Flags, Levels]]:
    """Each mark is cut at half its own darkness, so that faint lines are as wide as they look."""
    smooth = np.asarray(cv2.GaussianBlur(grey, (0, 0), 0.2 * pen), np.uint8)
    darkness, grain = _above_grain(_darkness(smooth, 3 * pen), pen)
    wide = _darkness(smooth, 14 * pen) - 2 * grain
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (int(2 * pen) | 1,) * 2)
    peaks = np.asarray(cv2.dilate(darkness, disc), np.float32)
    for deviations in DEVIATIONS:
        floor = np.maximum(FAINTEST, deviations * grain)
        lines = _without_ruling((darkness > 0.55 * peaks) & (peaks > floor), peaks)
        if not lines.any():
            return
        full = float(np.quantile(darkness[lines], 0.9))
        lines &= peaks > 0.1 * full
        # Arrowheads, dots at corners and the wedges between lines are wider than the pen, but as dark.
        cores = cv2.erode((wide > 0.8 * full).astype(np.uint8), np.ones((int(1.4 * pen),) * 2, np.uint8))
        blots = cv2.dilate(cores, disc) > 0
        mask = lines | (blots & (wide > 0.55 * full))
        count, labels = cv2.connectedComponents(mask.astype(np.uint8))
        weights = np.bincount(labels[mask], (darkness[mask] / floor[mask]) ** 2, count)
        mask &= (weights > 3 * pen**2)[np.asarray(labels, np.int32)]  # a speck barely stands out, and is small too
        mask[[0, -1]] = mask[:, [0, -1]] = False
        yield _with_rings_filled(mask, pen), np.where(blots, wide, darkness)
        if np.median(floor[::8, ::8]) <= FAINTEST:
            return


def _with_rings_filled(mask: Flags, pen: float) -> Flags:
    """A small round hole in a large mark is a ring on a corner, and is easier to read as a dot."""
    outlines, nesting = cv2.findContours(mask.astype(np.uint8), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    filled = mask.astype(np.uint8)
    for outline, (*_, parent) in zip(outlines, nesting[0] if outlines else (), strict=True):
        radius = cv2.minEnclosingCircle(outline)[1] if parent >= 0 else np.inf
        is_round = radius < RING_PENS * pen and cv2.contourArea(outline) > 0.78 * np.pi * radius**2
        if is_round and radius < LETTER / 4 * math.hypot(*cv2.boundingRect(outlines[parent])[2:]):
            cv2.fillPoly(filled, [outline], (1,))
    return filled > 0
