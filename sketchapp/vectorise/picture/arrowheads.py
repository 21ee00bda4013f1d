"""Recognising a filled arrowhead from the width of the ink along a stroke."""

import numpy as np

from sketchapp.vectorise.picture.mask import InkMask
from sketchapp.vectorise.stroke import Stroke

LONGEST, WIDEST = 14, 6  # of a head, in pens; the width is from its axis


def has_arrowhead(stroke: Stroke, ink: InkMask) -> bool:
    return stroke.length > 8 * ink.pen and any(_is_head(Stroke(ends), ink) for ends in (stroke.ends, stroke.ends[::-1]))


def _is_head(shaft: Stroke, ink: InkMask) -> bool:
    """Ink that widens steadily from the tip on both sides, and then stops. At a corner it goes on as other lines."""
    along = np.arange(min(LONGEST * ink.pen + 6, 0.6 * shaft.length))
    across = np.multiply.outer([-1, 1], np.arange(int(WIDEST * ink.pen)))
    inked = ink.covers(shaft.at(along)[:, None, None] + across[..., None] * shaft.frame[1])  # (along, side, across)
    half = inked.cumprod(axis=2).sum(axis=2).min(axis=1)
    thin = np.median(half[-int(ink.pen) :])
    for base in np.flatnonzero((half[:-1] > half[1:]) & (half[:-1] >= max(2 * thin, thin + 2.5))):
        wide = half[base]
        behind = base + int(1.2 * wide) + 1
        if not max(1.5 * wide, 2.5 * ink.pen) <= base <= 9 * wide or behind >= len(half):
            continue
        tapers = np.quantile(np.abs(half[: base + 1] - np.linspace(1, wide, base + 1)), 0.75) < 0.2 * wide + 0.5
        beside = inked[base // 2 : behind, :, wide + 3 : 2 * wide + 3].any()
        if tapers and not beside and not inked[behind, :, int(thin) + 2 : 2 * wide].any():
            return True
    return False
