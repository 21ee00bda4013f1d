"""The stretches of ink that are plainly one line, measured to a fraction of a pixel. Lengths are the mask's pixels."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sketchapp.geometry.arrays import Flags, Floats, Ints, norms, unit
from sketchapp.vectorise.cutting import Noise, spans_of
from sketchapp.vectorise.picture.mask import InkMask
from sketchapp.vectorise.picture.runs import middle_paths
from sketchapp.vectorise.stroke import weighted_median

ACROSS = np.linspace(-1.75, 1.75, 29)  # pens from a line's middle, at which its darkness is sampled
ARM = 4  # pixels each way along a line, over which its direction is taken
SWOLLEN = 1.22  # ink that is this many times as wide as a line holds a second one
FINEST = 0.045  # pens: the least noise
STRIDE = 3  # pixels between points whose errors are independent


class Fragment(NamedTuple):
    """It is one line or one arc."""

    points: Floats  # (n, 2), along its middle
    weight: float  # its width times its darkness
    darkness: float


class Fragments(NamedTuple):
    all: list[Fragment]
    noise: float  # the standard deviation of their points
    width: float  # of a solid line
    weight: float
    darkness: float


def fragments_of(ink: InkMask) -> Fragments | None:
    """Returns the ink's fragments, or None if no ink is a clear line."""
    paths = middle_paths(ink.mask & (ink.darkness > 0.02))
    if not paths:
        return None
    counts = np.array([len(path) for path in paths])
    owners = np.repeat(np.arange(len(paths)), counts)
    middles, widths, peaks = _measured(np.concatenate(paths), counts, ink)
    if not (found := np.isfinite(widths)).any():
        return None
    lengths = counts[owners][found]
    width, weight, darkness = (weighted_median(values[found], lengths) for values in (widths, widths * peaks, peaks))
    clear = found & (widths < SWOLLEN * _pens(widths, counts, width)[owners] + 0.2) & _is_even(widths * peaks, owners)
    edges = np.flatnonzero(np.diff(np.where(clear, owners, -1), prepend=-1, append=-1))
    runs = [slice(first, last) for first, last in pairwise(edges) if clear[first] and last - first > 2]
    noise = max(FINEST * width, 1.5 * _roughness([middles[run] for run in runs]))
    fragments = []
    for run in runs:
        for span in spans_of(points := _averaged(middles[run]), Noise(noise, STRIDE, STRIDE)):
            own = slice(run.start + STRIDE * span.start, min(run.start + STRIDE * span.stop, run.stop))
            fragments.append(Fragment(points[span], float((widths[own] * peaks[own]).mean()), float(peaks[own].mean())))
    return Fragments(fragments + _dots(ink, middles[clear]), noise, width, weight, darkness)


def _measured(pixels: Floats, counts: Ints, ink: InkMask) -> tuple[Floats, Floats, Floats]:
    """Returns, for each pixel of some paths: the ink's middle, its width at half its darkness, and that darkness.

    The width is infinite where the ink has no edge close by.
    """
    index, last = np.arange(len(pixels)), np.repeat(np.cumsum(counts) - 1, counts)
    ways = pixels[np.minimum(index + ARM, last)] - pixels[np.maximum(index - ARM, last + 1 - np.repeat(counts, counts))]
    normals, offsets, half = unit(ways)[:, ::-1] * (1, -1), ACROSS * ink.pen, len(ACROSS) // 2
    profiles = ink.darkness_at(pixels[:, None] + offsets[:, None] * normals[:, None])
    peaks, reaches = profiles[:, half - 2 : half + 3].max(axis=1), []
    for side in (profiles[:, half::-1], profiles[:, half:]):
        first = (side < peaks[:, None] / 2).argmax(axis=1)
        inner, outer = side[index, first - 1], side[index, first]
        reach = (first - (peaks / 2 - outer) / np.maximum(inner - outer, 1e-9)) * (offsets[1] - offsets[0])
        reaches.append(np.where(first > 0, reach, np.inf))
    widths = reaches[0] + reaches[1]
    shifts = np.subtract(reaches[1], reaches[0], out=np.zeros(len(widths)), where=np.isfinite(widths)) / 2
    return pixels + shifts[:, None] * normals, widths, peaks


def _pens(widths: Floats, counts: Ints, usual: float) -> Floats:
    """The width of each path's pen. A long path that keeps to a greater width was drawn with a broader one."""
    pens, starts = np.full(len(counts), usual), np.cumsum(counts) - counts
    for k in np.flatnonzero(counts > 20 * usual):
        low, middle, high = np.quantile(widths[starts[k] : starts[k] + counts[k]], [0.05, 0.5, 0.8], method="lower")
        pens[k] = max(usual, middle) if high < 1.15 * low and middle < 1.45 * usual else usual
    return pens


def _is_even(weights: Floats, owners: Ints) -> Flags:
    """Ink swells as another line joins it, so a point is clear only if those near it on its path are no lighter."""
    weights = np.where(np.isfinite(weights), weights, 1e6)
    usual, jitter = weights, float(np.median(np.abs(weights / np.roll(np.maximum(weights, 1e-6), STRIDE) - 1)))
    for shift in (-2 * STRIDE, -STRIDE, STRIDE, 2 * STRIDE):
        inner = np.roll(owners, 2 * shift) == owners  # a path's last points are light, where the ink stops
        usual = np.where(inner, np.minimum(usual, np.roll(weights, shift)), usual)
    return weights < (1.15 + 3 * jitter) * usual


def _roughness(paths: list[Floats]) -> float:
    """The usual noise across the paths, from third differences, which a steady bend does not affect."""
    jolts = [np.zeros(1)]
    for path in (path[::STRIDE] for path in paths if len(path) > 3 * STRIDE):
        ways, third = unit(path[3:] - path[:-3]), np.diff(path, 3, axis=0)
        jolts.append(np.abs(ways[:, 0] * third[:, 1] - ways[:, 1] * third[:, 0]))
    return float(1.48 * np.median(np.concatenate(jolts)) / np.sqrt(20))


def _averaged(points: Floats) -> Floats:
    starts = np.arange(0, len(points), STRIDE if len(points) >= 2 * STRIDE else 2)
    return np.add.reduceat(points, starts) / np.diff(starts, append=len(points))[:, None]


def _dots(ink: InkMask, known: Floats) -> list[Fragment]:
    """Marks that are too short to have a middle line."""
    labels, boxes, centres, sizes = ink.marks
    small = (sizes > 0) & (sizes < 3 * ink.pen)
    small[labels[*np.rint(known).astype(int).T[::-1]]] = False
    small &= np.bincount(labels[ink.mask], minlength=len(sizes)) > 0
    peaks = ink.darkness_at(centres[small])
    widths = boxes[small, 4] / np.maximum(norms(boxes[small, 2:4].astype(float)) - 1, 1)
    return [
        Fragment(at[None], width * peak, peak) for at, width, peak in zip(centres[small], widths, peaks, strict=True)
    ]
