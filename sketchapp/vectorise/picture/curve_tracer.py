"""Tracing a picture's lines and arcs, solid and dashed."""

from sketchapp.vectorise.curves import CurvedReading, drawing_of
from sketchapp.vectorise.picture.extents import pieces_along
from sketchapp.vectorise.picture.fragments import fragments_of
from sketchapp.vectorise.picture.linking import chains_of, dashing_of
from sketchapp.vectorise.picture.mask import InkMask


def trace_curves(ink: InkMask) -> CurvedReading | None:
    """In the mask's pixels."""
    if (found := fragments_of(ink)) is None or not found.all:
        return None
    dashing = dashing_of(found, ink)
    pieces = pieces_along(chains_of(found, ink, dashing), found, ink, dashing)
    return CurvedReading(drawing_of(pieces, 0.0), 3 * found.noise)
