"""Tracing a picture's lines and arcs, solid and dashed."""

from dataclasses import replace

import numpy as np
from scipy import ndimage

from sketchapp.geometry.arcs import Arc
from sketchapp.geometry.arrays import norms
from sketchapp.vectorise.curves import CurvedReading, curved_drawing, neat_reading
from sketchapp.vectorise.cutting import Piece
from sketchapp.vectorise.figure import path_of
from sketchapp.vectorise.ink import InkStroke
from sketchapp.vectorise.picture.arrowheads import has_arrowhead
from sketchapp.vectorise.picture.extents import pieces_along
from sketchapp.vectorise.picture.fragments import fragments_of
from sketchapp.vectorise.picture.linking import Chain, chains_of, dashing_of
from sketchapp.vectorise.picture.mask import InkMask
from sketchapp.vectorise.splicing import spliced

ERROR = 3.0  # times the noise of a fragment's points: how far a whole curve may be off
WAVERING = 0.55  # a hand's strokes need less than this share of the pieces that follow them exactly
PLAIN = 1.5  # the most ink in a mark of one stroke, in lines across its box


def trace_curves(ink: InkMask, *, rough: bool = False) -> CurvedReading | None:
    """In the mask's pixels. None if it has no clear lines. Unless it is said to be `rough`, the ink decides."""
    if (found := fragments_of(ink)) is None or not found.all:
        return None
    dashing = dashing_of(found, ink)
    pieces = pieces_along(_without_letters(chains_of(found, ink, dashing), ink), found, ink, dashing)
    if not pieces:
        return None
    strokes = spliced([InkStroke(path_of(piece), piece.hidden) for piece in pieces], 2 * ink.pen)
    if rough or len(strokes) < WAVERING * len(pieces):
        loose = curved_drawing(strokes, rough=True)
        if rough or len(loose.drawing.edges) + len(loose.drawing.arcs) < WAVERING * len(pieces):
            return loose
    return neat_reading([_with_arrow(piece, ink) for piece in pieces], ERROR * found.noise, 4 * ink.pen)


def _with_arrow(piece: Piece, ink: InkMask) -> Piece:
    return piece if isinstance(piece, Arc) or piece.hidden else replace(piece, arrow=has_arrowhead(piece, ink))


def _without_letters(chains: list[Chain], ink: InkMask) -> list[Chain]:
    """A small mark is a dash if it is one plain stroke, and a detail of the figure if it has no loose ends.

    Any other is a letter, or else where dashed lines cross: only chains that also have dashes pass through it.
    """
    labels, _, centres, sizes = ink.marks
    marks = [{int(labels[*np.rint(each.points[0]).astype(int)[::-1]]) for each in chain.fragments} for chain in chains]
    small = ~ink.marks.large & (sizes > 0)
    plain = small & (ink.marks.boxes[:, 4] < PLAIN * ink.pen * sizes)
    plain[
        [
            mark
            for chain, own in zip(chains, marks, strict=True)
            if len(own) == 1 and isinstance(chain.piece, Arc)
            for mark in own
        ]
    ] = False
    closed = np.zeros(len(sizes), bool)
    closed[small & ~plain] = [_is_closed(ink, mark) for mark in np.flatnonzero(small & ~plain)]
    loose = small & ~plain & ~closed
    crossed = {mark for own in marks if plain[list(own)].sum() > 1 for mark in own}
    letters = [mark for mark in np.flatnonzero(loose) if mark not in crossed]
    near = norms(centres[:, None] - centres[letters]) < np.minimum(
        sizes[letters], (sizes[:, None] + sizes[letters]) / 2
    )
    figure = ink.marks.large | ((closed | plain) & ~near.any(axis=1))
    return [chain for chain, own in zip(chains, marks, strict=True) if figure[list(own)].any()]


def _is_closed(ink: InkMask, mark: int) -> bool:
    """Whether most of its ink lies round some space."""
    left, top, width, height, _ = ink.marks.boxes[mark]
    own = np.pad(ink.marks.labels[top : top + height, left : left + width] == mark, 1)
    spaces = ndimage.binary_fill_holes(own) & ~(
        own & (np.pad(ink.darkness[top : top + height, left : left + width], 1) > 0.02)
    )
    return bool(spaces.any() and (ndimage.distance_transform_edt(~spaces)[own] < 1.5 * ink.pen).mean() > 0.75)
