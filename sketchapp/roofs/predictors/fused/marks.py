"""The strokes and corners in one gestalt segmentation, in pixels of a picture whose longer side is `SIDE`."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage
from scipy.spatial.distance import cdist

from sketchapp.geometry.arrays import Flags, Floats, Ints, norms, unit
from sketchapp.kernels import kernel, kernel_part
from sketchapp.roofs.predictors.inputs import CLASS, Labels

SIDE = 768
CORNER_CLASSES = ("apex", "eave_end_point", "flashing_end_point")
LEVEL_CLASSES = ("eave", "ridge", "flashing", "transition_line")
STROKE_CLASSES = (*LEVEL_CLASSES, "rake", "hip", "valley", "step_flashing")
JUNCTION, LOOSE_END = len(CORNER_CLASSES), len(CORNER_CLASSES) + 1  # kinds of corner that have no blob

_GAP, _SHORTEST, _THINNEST = 7, 9.0, 4.0  # of a stroke; a thinner one wanders as widely
_WAVER = 2.5  # how far a stroke's side strays from straight
_TOUCHING = 13.0  # how far short of its corner a stroke may stop
END_GAP = 6.0  # a stroke that runs into a larger blob is taken to end this far from its centre
_MOST_PIXELS, _MOST_STROKES, _MOST_BLOBS = 20_000, 25, 40  # for each class; only noise has more
_MOST_CORNERS = 130


@dataclass(frozen=True, eq=False)
class Marks:
    strokes: Floats  # (s, 2, 2)
    classes: Ints  # (s,) places in STROKE_CLASSES
    corners: Floats  # (c, 2)
    kinds: Ints  # (c,) places in CORNER_CLASSES, JUNCTION or LOOSE_END
    arms: Ints  # (c,) how many strokes end there


def marks_in(labels: Labels) -> Marks:
    stride = max(1, round(max(labels.shape) / SIDE))
    scale, labels = stride * SIDE / max(labels.shape), labels[::stride, ::stride]
    wanted = np.zeros(256, bool)
    wanted[[CLASS[name] for name in (*CORNER_CLASSES, *STROKE_CLASSES)]] = True
    marked = np.flatnonzero(wanted.take(labels))
    found, places = labels.take(marked), np.column_stack(np.divmod(marked, labels.shape[1])[::-1])

    blobs = [_blobs(places[found == CLASS[name]]) * scale for name in CORNER_CLASSES]
    half_width = max(_stroke_width(labels) * scale, _THINNEST) / 2 + _WAVER
    runs = [_strokes((places[found == CLASS[name]] + 0.5) * scale, scale, half_width) for name in STROKE_CLASSES]
    strokes, corners = _run_into(np.concatenate(runs), np.vstack(blobs)), np.vstack(blobs)[:, :2]
    kinds = np.repeat(np.arange(len(blobs)), list(map(len, blobs)))
    ends = strokes.reshape(-1, 2)
    for kind, more, apart in (JUNCTION, _junctions(strokes), 9.0), (LOOSE_END, ends, _TOUCHING):
        for corner in more:
            if len(corners) < _MOST_CORNERS and np.hypot(*(corners - corner).T).min(initial=np.inf) > apart:
                corners, kinds = np.vstack([corners, corner]), np.append(kinds, kind)
    classes = np.repeat(np.arange(len(runs)), list(map(len, runs)))
    return Marks(strokes, classes, corners, kinds, (cdist(corners, ends) < _TOUCHING).sum(axis=1))


def _stroke_width(labels: Labels) -> float:
    """Returns the strokes' width in pixels: twice their area over their perimeter, which Crofton's formula gives."""
    drawn = np.isin(np.arange(256), [CLASS[name] for name in STROKE_CLASSES]).take(labels)
    crossings = sum(np.count_nonzero(np.diff(np.where(drawn, labels, 0), axis=axis)) for axis in (0, 1))
    return 2 * np.count_nonzero(drawn) / max(crossings * np.pi / 4, 1)


def _blobs(places: Ints) -> Floats:
    """Returns the (b, 3) centroids and radii of the connected pieces of some (n, 2) pixels, without specks."""
    if not len(places):
        return np.empty((0, 3))
    columns, rows = (places - places.min(axis=0)).T
    mask = np.zeros((rows.max() + 1, columns.max() + 1), bool)
    mask[rows, columns] = True
    pieces = ndimage.label(mask, np.ones((3, 3)))[0][rows, columns]
    areas = np.bincount(pieces)
    kept = np.argsort(-areas)[: min(_MOST_BLOBS, np.count_nonzero(areas >= 6))]
    centroids = [np.bincount(pieces, axis)[kept] / areas[kept] + 0.5 for axis in places.T]
    return np.column_stack([*centroids, np.sqrt(areas[kept] / np.pi)])


def _strokes(pixels: Floats, pixel_size: float, half_width: float) -> Floats:
    pixels = pixels[:: 1 + len(pixels) // _MOST_PIXELS].copy()
    strokes, free, filled = np.empty((_MOST_STROKES, 2, 2)), np.ones(len(pixels), bool), np.empty(4 * SIDE, bool)
    return strokes[: _trace(pixels, half_width, 0.8 / pixel_size, free, filled, strokes)]


def _run_into(strokes: Floats, blobs: Floats) -> Floats:
    """Returns the strokes, with each end that a large blob covers carried on towards that blob's centre."""
    ends, ways = strokes.reshape(-1, 1, 2), unit(strokes - strokes[:, ::-1]).reshape(-1, 1, 2)
    offsets = blobs[:, :2] - ends
    ahead = (offsets * ways).sum(axis=2)
    covered = (
        (norms(offsets) < blobs[:, 2] + _WAVER) & (ahead > 0.8 * norms(offsets)) & (blobs[:, 2] > END_GAP + _WAVER)
    )
    further = np.max((ahead - END_GAP) * covered, axis=1, initial=0)
    return strokes + (further[:, None] * ways[:, 0]).reshape(-1, 2, 2)


def _junctions(strokes: Floats) -> Floats:
    """Returns the places where two strokes would meet, close to an end of each. The squarest come first."""
    first, second = np.triu_indices(len(strokes), 1)
    ends = np.insert(strokes, 2, 1, axis=2)
    lines = np.cross(ends[:, 0], ends[:, 1])
    lines /= np.linalg.norm(lines[:, :2], axis=1, keepdims=True)
    crossings = np.cross(lines[first], lines[second])
    sines = np.abs(crossings[:, 2])
    pairs = np.argsort(-sines)[: np.count_nonzero(sines > 0.25)]
    places = crossings[pairs, :2] / crossings[pairs, 2:]
    gaps = np.linalg.norm(strokes[np.stack([first, second])[:, pairs]] - places[:, None], axis=-1)
    return places[gaps.min(axis=-1).max(axis=0) < _TOUCHING]


Run = tuple[float, float, float, float, float, float, int]  # centre, direction, extent along it, and pixel count


@kernel
def _trace(pixels: Floats, half_width: float, least_density: float, free: Flags, filled: Flags, strokes: Floats) -> int:
    """Takes the largest straight run from a few seeds, again and again. Returns how many strokes it found."""
    found, left = 0, len(pixels)
    for _ in range(3 * len(strokes)):
        if left < 12 or found == len(strokes):
            break
        best, passed, spacing = (0.0, 0.0, 1.0, 0.0, 0.0, 0.0, -1), 0, left // 4 + 1
        for seed in range(len(pixels)):
            passed += free[seed]
            if free[seed] and passed % spacing == spacing // 2:
                run = _grown(pixels, free, filled, pixels[seed, 0], pixels[seed, 1], half_width)
                if run[6] > best[6]:
                    best = run
        x, y, dx, dy, low, high, count = best
        for k in range(len(pixels)):
            along, across = _offsets(pixels, k, x, y, dx, dy)
            if free[k] and low - 1 <= along <= high + 1 and abs(across) <= half_width + 1:
                free[k], left = False, left - 1
        if high - low >= _SHORTEST and count >= least_density * (high - low):
            strokes[found, 0, 0], strokes[found, 0, 1] = x + low * dx, y + low * dy
            strokes[found, 1, 0], strokes[found, 1, 1] = x + high * dx, y + high * dy
            found += 1
    return found


@kernel_part
def _offsets(pixels: Floats, k: int, x: float, y: float, dx: float, dy: float) -> tuple[float, float]:
    u, v = pixels[k, 0] - x, pixels[k, 1] - y
    return u * dx + v * dy, v * dx - u * dy


@kernel_part
def _grown(pixels: Floats, free: Flags, filled: Flags, x: float, y: float, own_half_width: float) -> Run:
    """Fits a line to the pixels about a seed, follows it until they run out, and fits again."""
    reach = 2 * own_half_width
    dx, dy, low, high, half_width, count, middle = 1.0, 0.0, -reach, reach, reach, 0, len(filled) // 2
    for _ in range(7):
        before, count, su, sv, suu, suv, svv = count, 0, 0.0, 0.0, 0.0, 0.0, 0.0
        for k in range(len(pixels)):
            along, across = _offsets(pixels, k, x, y, dx, dy)
            if free[k] and abs(across) <= half_width and low <= along <= high:
                u, v = pixels[k, 0] - x, pixels[k, 1] - y
                count, su, sv, suu, suv, svv = count + 1, su + u, sv + v, suu + u * u, suv + u * v, svv + v * v
        if count == 0:
            break
        angle = 0.5 * np.arctan2(2 * (suv - su * sv / count), suu - svv - (su * su - sv * sv) / count)
        x, y, dx, dy, half_width = x + su / count, y + sv / count, np.cos(angle), np.sin(angle), own_half_width
        for place in range(len(filled)):
            filled[place] = False
        for k in range(len(pixels)):
            along, across = _offsets(pixels, k, x, y, dx, dy)
            if free[k] and abs(across) <= half_width - 1.5:
                filled[int(middle + along + 0.5)] = True
        low, high = -_extent(filled, middle, -1) - 0.5, _extent(filled, middle, 1) + 0.5
        if abs(count - before) <= 0.02 * count:
            break
    return x, y, dx, dy, low, high, count


@kernel_part
def _extent(filled: Flags, middle: int, step: int) -> int:
    reached = tried = 0
    while tried - reached <= _GAP:
        tried += 1
        if filled[middle + step * tried]:
            reached = tried
    return reached
