"""Unbroken straight runs of ink, followed through the junctions where its middle line bends or forks."""

from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from skimage.morphology import skeletonize

from sketchapp.geometry.arrays import Flags, Floats
from sketchapp.vectorise.picture.mask import InkMask
from sketchapp.vectorise.polylines import PathPiece, pieces_of
from sketchapp.vectorise.stroke import Stroke, fitted, weighted_median

MAX_BRANCHES = 3000
BY_HAND = 0.001  # ruled lines wobble less


class Runs(NamedTuple):
    strokes: list[Stroke]
    dots: Floats  # (n, 2) centres of marks too short to have a direction
    curves: list[Floats]
    wobble: float


def find_runs(ink: InkMask) -> Runs:
    dots, dashes, rest = _small_marks(ink)
    pieces = _pieces(rest, ink.pen)
    straight = [piece.points for piece in pieces if not piece.curved]
    wobble = _wobble(straight) if straight else 0.0
    curves = [piece.points for piece in pieces if piece.curved]
    return Runs(_follow(straight, ink, wobble) + dashes, dots, curves, wobble)


def _small_marks(ink: InkMask) -> tuple[Floats, list[Stroke], Flags]:
    """Dots and short dashes, which thinning would distort, and the mask without them."""
    labels, boxes, centres, sizes = ink.marks
    check_busyness(len(sizes))
    dots, dashes, taken = [], [], np.zeros(len(sizes), bool)
    for label in np.flatnonzero((sizes > 0) & (sizes < 8 * ink.pen)):
        left, top, width, height, area = boxes[label]
        points = np.argwhere(labels[top : top + height, left : left + width] == label)[:, ::-1] + [left, top]
        axis = fitted(points.astype(float))
        long, wide = np.sqrt(12 * axis.local(points).var(axis=0) + 1)
        taken[label] = area > 0.8 * long * wide and wide < 2.2 * ink.pen
        if taken[label] and long > 1.7 * wide and long > 1.2 * ink.pen:
            dashes.append(axis)
        elif taken[label] and area > 0.08 * ink.pen**2:
            dots.append(centres[label])
    return np.array(dots).reshape(-1, 2), dashes, ink.mask & ~taken[labels]


def check_busyness(marks: int, limit: int = MAX_BRANCHES) -> None:
    if marks > limit:
        raise ValueError(f"no line drawing was found: the picture is too busy, with over {limit:,} marks")


def is_tangle(ink: InkMask) -> bool:
    """Whether the large marks fork at every turn, as in a photograph of anything but a drawing."""
    _, _, boxes, _ = cv2.connectedComponentsWithStats(_branches(ink.marks.large[ink.marks.labels]))
    lengths = boxes[1:, 4]
    return len(lengths) > 100 and bool(lengths[lengths > 10 * ink.pen].sum() < 0.6 * lengths.sum())


def _branches(mask: Flags) -> NDArray[np.uint8]:
    """The middle line of the ink, broken where it forks."""
    middle = skeletonize(mask).astype(np.uint8)
    forks = (cv2.boxFilter(middle, -1, (3, 3), normalize=False) > 3) & (middle > 0)
    middle[cv2.dilate(forks.astype(np.uint8), np.ones((3, 3), np.uint8)) > 0] = 0
    return middle


def middle_paths(mask: Flags) -> list[Floats]:
    """The (n, 2) paths along the middle of the ink, from one fork to the next."""
    outlines, nesting = cv2.findContours(_branches(mask), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
    check_busyness(len(outlines))
    outer = (outline for index, outline in enumerate(outlines) if len(outline) >= 6 and nesting[0, index, 3] < 0)
    return [_one_way(outline[:, 0].astype(float)) for outline in outer]


def _pieces(mask: Flags, pen: float) -> list[PathPiece]:
    """The middle line of the ink, away from junctions and blots, cut at its corners."""
    depth = cv2.distanceTransform(mask.astype(np.uint8), cv2.DIST_L2, 5)
    pieces = []
    for path in middle_paths(mask):
        for points, curved in pieces_of(path, max(1.3, 0.35 * pen)):
            depths = depth[points[:, 1].astype(int), points[:, 0].astype(int)]
            usual = min(np.quantile(depths, 0.4), pen if len(points) > 12 * pen else 0.6 * pen)  # else it is a blot's
            points = points if curved else points[depths < 1.2 * usual + 0.5]
            if len(points) > 3:
                pieces.append(PathPiece(points, curved))
    return pieces


def _one_way(outline: Floats) -> Floats:
    """The outline of a thin path goes there and back. That of a ring goes round once."""
    tips = np.flatnonzero((np.roll(outline, 1, axis=0) == np.roll(outline, -1, axis=0)).all(axis=1))
    if len(tips) > 1:
        return outline[tips[0] : tips[1] + 1]
    start = np.linalg.norm(outline - outline.mean(axis=0), axis=1).argmax()  # a corner, if it has any
    return np.roll(outline, -start, axis=0)


def _follow(pieces: list[Floats], ink: InkMask, wobble: float) -> list[Stroke]:
    """Returns whole lines. Longest first, each piece takes in those that continue it with no break in the ink."""
    if not pieces:
        return []
    pieces = sorted(pieces, key=len, reverse=True)
    chords = [fitted(points) for points in pieces]
    ends, lengths = np.array([chord.ends for chord in chords]), np.array([chord.length for chord in chords])
    free, strokes = np.ones(len(pieces), bool), []
    for seed, line in enumerate(chords):
        if not free[seed]:
            continue
        free[seed], points, untried = False, pieces[seed], free.copy()
        untried[seed] = False
        ahead = _in_line(line, ends, lengths, untried, ink.pen, wobble)
        while ahead:
            untried[other := ahead.pop(0)] = False
            both = np.concatenate([points, pieces[other]])
            longer = fitted(both)
            strays = np.abs(longer.local(np.concatenate([line.ends, ends[other]]))[:, 1]).max()
            if strays < 0.3 * ink.pen + 2 * wobble * longer.length and _is_inked(ink, points, pieces[other], longer):
                free[other], points, line = False, both, longer
                ahead = _in_line(line, ends, lengths, untried, ink.pen, wobble)
        if line.length > 0:
            strokes.append(_to_ends_of_ink(line, points, ink, by_hand=wobble > BY_HAND))
    return _without_shadows(strokes, ink.pen)


def _in_line(line: Stroke, ends: Floats, lengths: Floats, among: Flags, pen: float, wobble: float) -> list[int]:
    """Returns the indices of the (n, 2, 2) chords that may continue a line, nearest first."""
    (along, along_too), (across, across_too) = line.local(ends.reshape(-1, 2)).reshape(-1, 2, 2).T
    gaps = np.maximum(np.minimum(along, along_too) - line.length, -np.maximum(along, along_too))
    doubt = 0.5 * pen + (gaps.clip(0) + lengths) * (1.5 / (line.length + 1) + 5 * wobble) + wobble * line.length
    is_near = gaps < min(30 * pen, 2 * pen + 1.5 * line.length)
    found = np.flatnonzero(among & is_near & (np.maximum(np.abs(across), np.abs(across_too)) < doubt))
    return found[gaps[found].argsort(kind="stable")].tolist()


def _wobble(pieces: list[Floats]) -> float:
    """How far the lines stray, as a share of their length: nothing for a ruler, a hundredth or so by hand."""
    chords = [fitted(points) for points in pieces]
    strays = [np.abs(chord.local(points)[:, 1]).max() for points, chord in zip(pieces, chords, strict=True)]
    lengths = np.array([chord.length for chord in chords]) + 1
    return max(weighted_median((np.array(strays) - 1.1) / lengths, lengths**2), 0.0)


def _is_inked(ink: InkMask, first: Floats, second: Floats, line: Stroke) -> bool:
    """Whether ink joins two sets of points along a line."""
    first, second = sorted((first, second), key=lambda points: line.local(points)[:, 0].mean())
    start, stop = first[line.local(first)[:, 0].argmax()], second[line.local(second)[:, 0].argmin()]
    steps = int((stop - start) @ line.direction)
    path = np.linspace(start, stop, max(steps, 0) + 1)
    return bool(ink.covers(path[:, None] + np.outer([-1, 0, 1], line.frame[1])).any(axis=1).all())


def _to_ends_of_ink(line: Stroke, points: Floats, ink: InkMask, *, by_hand: bool) -> Stroke:
    """The corner lies somewhere between the last clear view of the line and the end of the ink."""
    along = line.local(points)[:, 0]
    steps, ends, back = np.arange(1, 30 * ink.pen + line.length), [], []
    for end, sign in ((0.0, -1), (line.length, 1)):
        drift = float(np.median(line.local(points[np.abs(along - end) < 6 * ink.pen])[:, 1]))
        drift = drift if by_hand and abs(drift) > 1 else 0.0
        inked = ink.covers(line.at(end + sign * steps) + drift * line.frame[1])
        run = max(float(np.append(inked, False).argmin()) - 0.4 * ink.pen, 0.0)
        ends.append(line.at([end + sign * run])[0] + drift * line.frame[1])
        back.append(run)
    return replace(line, ends=np.array(ends), back=(back[0], back[1]))


def _without_shadows(strokes: list[Stroke], pen: float) -> list[Stroke]:
    """Returns the strokes without the short ones that only go over the ink of longer ones, as where two lines close in
    on a corner.
    """
    strokes = sorted(strokes, key=lambda stroke: sum(stroke.back) - stroke.length)
    starts, frames = np.array([s.ends[0] for s in strokes]), np.array([s.frame for s in strokes])
    lengths, kept = np.array([stroke.length for stroke in strokes]), np.zeros(len(strokes), bool)
    for index, stroke in enumerate(strokes):
        samples = stroke.at(np.linspace(stroke.back[0], stroke.length - stroke.back[1], 5))
        along, across = np.einsum("kij,nkj->ink", frames[kept], samples[:, None] - starts[kept])
        covered = (np.abs(across) < 0.65 * pen) & (along > -0.5 * pen) & (along < lengths[kept] + 0.5 * pen)
        kept[index] = not covered.any(axis=1).all()
    return [stroke for stroke, keep in zip(strokes, kept, strict=True) if keep]
