"""Tracing a picture's lines and arcs, solid and dashed."""

from dataclasses import replace

import numpy as np
import shapely
from scipy import ndimage
from scipy.spatial import KDTree

from sketchapp.geometry.arcs import Arc
from sketchapp.geometry.arrays import Flags, Floats, diagonal, norms
from sketchapp.vectorise.curves import CurvedReading, curved_drawing, neat_reading
from sketchapp.vectorise.cutting import Noise, Piece, cut
from sketchapp.vectorise.figure import path_of
from sketchapp.vectorise.ink import InkStroke, resampled, simplified
from sketchapp.vectorise.picture.arrowheads import has_arrowhead
from sketchapp.vectorise.picture.extents import pieces_along
from sketchapp.vectorise.picture.fragments import fragments_of
from sketchapp.vectorise.picture.linking import Chain, chains_of, dashing_of, runs_of
from sketchapp.vectorise.picture.mask import InkMask
from sketchapp.vectorise.picture.runs import middle_paths
from sketchapp.vectorise.splicing import spliced

ERROR = 3.0  # times the noise of a fragment's points: how far a whole curve may be off
# Shares of the drawing's size:
ROUGH = 0.003  # the noise that a hand is allowed
RULED = 0.0001  # how far ruled ink usually is from its rough cut

WAVERING = 0.8  # a hand's rough cut has less than this share of the pieces that follow it exactly
SPUR = 5  # pens: a shorter stretch at the end of a middle line may be a blot's or a letter's
WORD = 1.2  # of a letter's size: a mark this near it belongs to its word


def trace_curves(ink: InkMask, thinned_from: float = 0.0) -> CurvedReading | None:
    """Returns the lines and arcs in the mask's pixels.

    None if it has no clear lines. Lines that were once much broader say how broad.
    """
    middles = middle_paths(ink.marks.large[ink.marks.labels] & (ink.darkness > 0.02))
    if not middles:
        return None
    strokes = spliced([InkStroke(simplified(path, ink.pen / 3)) for path in middles], 3 * ink.pen)
    if thinned_from:
        return curved_drawing(strokes, rough=True, pen=thinned_from)
    if (found := fragments_of(ink)) is None or not found.all:
        return None
    dashing = dashing_of(found, ink)
    if not (pieces := pieces_along(_without_letters(chains_of(found, ink, dashing), ink), found, ink, dashing)):
        return None
    if _wavers(middles, pieces, ink.pen):
        apart = [piece for piece in pieces if piece.hidden or not _is_large(piece, ink)]
        return curved_drawing([*strokes, *(InkStroke(path_of(each), each.hidden) for each in apart)], rough=True)
    pieces += _missed(middles, pieces, ink.pen)
    return neat_reading([_with_arrow(piece, ink) for piece in pieces], ERROR * found.noise, 4 * ink.pen)


def _wavers(middles: list[Floats], pieces: list[Piece], pen: float) -> bool:
    """Whether most of the ink strays from its own rough cut, which has fewer pieces than it takes to follow it."""
    size = diagonal(np.concatenate(middles))
    long = [path for path in middles if len(path) > 3 * SPUR * pen]
    rough = [path_of(piece) for path in long for piece in cut(path, Noise(ROUGH * size, pen, 15 * pen)).pieces]
    if not rough or len(rough) > WAVERING * sum(not piece.hidden for piece in pieces):
        return False
    strays = shapely.distance(shapely.MultiLineString(rough), shapely.points(np.concatenate(long)[:: int(2 * pen)]))
    return bool(np.median(strays) > pen / 16 + RULED * size)


def _is_large(piece: Piece, ink: InkMask) -> bool:
    """Whether it lies on a large mark."""
    columns, rows = np.rint(resampled(path_of(piece), ink.pen)).astype(int).T
    return bool(ink.marks.large[ink.marks.labels[rows % len(ink.mask), columns % ink.mask.shape[1]]].mean() > 0.3)


def _missed(middles: list[Floats], pieces: list[Piece], pen: float) -> list[Piece]:
    """Returns pieces along the middle of any stretch of ink that no piece covers, as where a line was drawn twice."""
    traced = KDTree(np.concatenate([resampled(path_of(piece), pen / 2) for piece in pieces]))
    missed = list[Piece]()
    for path in middles:
        for start, stop in runs_of(np.isinf(traced.query(path, distance_upper_bound=pen)[0])):
            if stop - start > (1 if start and stop < len(path) else SPUR) * pen:
                missed += cut(path[max(start - int(pen), 0) : stop + int(pen)], Noise(pen / 4, pen, 4 * pen)).pieces
    return missed


def _with_arrow(piece: Piece, ink: InkMask) -> Piece:
    return piece if isinstance(piece, Arc) or piece.hidden else replace(piece, arrow=has_arrowhead(piece, ink))


def _without_letters(chains: list[Chain], ink: InkMask) -> list[Chain]:
    """A small mark is a dash if it is one plain stroke, and a detail of the figure if it has no loose ends.

    Any other is a letter, or else where dashed lines cross: only chains that also have dashes pass through it.
    """
    (labels, _, centres, sizes), large = ink.marks, ink.marks.large
    marks = [
        np.unique([labels[*np.rint(each.points[0]).astype(int)[::-1]] for each in chain.fragments]) for chain in chains
    ]
    small = ~large & (sizes > 0)
    plain, in_row = small & _is_plain(ink), np.zeros(len(sizes), bool)
    for own in marks:
        in_row[own] |= plain[own].sum() > 2 or (plain[own].any() and large[own].any())
    letters = small & ~plain & ~in_row
    letters[letters] = [not _is_closed(ink, mark) for mark in np.flatnonzero(letters).tolist()]
    for _ in range(2):  # a 0 or a 1 is known by its neighbours
        beside = (norms(centres[:, None] - centres[letters]) < WORD * sizes[letters]) & (
            sizes[:, None] < 2 * sizes[letters]
        )
        letters |= small & ~in_row & beside.any(axis=1)
    return [chain for chain, own in zip(chains, marks, strict=True) if ((large | small) & ~letters)[own].any()]


def _is_plain(ink: InkMask) -> Flags:
    """Which marks are no broader than one stroke that is nearly straight."""
    rows, columns = np.nonzero(ink.mask)
    labels, count = ink.marks.labels[rows, columns], len(ink.marks.sizes)
    x, y = columns - ink.marks.centres[labels, 0], rows - ink.marks.centres[labels, 1]
    xx, xy, yy = (np.bincount(labels, each, count) / ink.marks.boxes[:, 4] for each in (x * x, x * y, y * y))
    breadths = np.sqrt(12 * np.maximum((xx + yy) / 2 - np.hypot((xx - yy) / 2, xy), 0))
    return np.asarray(breadths < 1.4 * ink.pen + 0.08 * ink.marks.sizes)


def _is_closed(ink: InkMask, mark: int) -> bool:
    """Whether most of its ink lies round some space."""
    left, top, width, height, _ = ink.marks.boxes[mark]
    own = np.pad(ink.marks.labels[top : top + height, left : left + width] == mark, 1)
    spaces = ndimage.binary_fill_holes(own) & ~(
        own & (np.pad(ink.darkness[top : top + height, left : left + width], 1) > 0.02)
    )
    return bool(spaces.any() and (ndimage.distance_transform_edt(~spaces)[own] < 1.5 * ink.pen).mean() > 0.75)
