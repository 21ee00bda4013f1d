"""Whether a drawing's arcs are the edges of a round solid, or only a hand's slips and an icon's soft corners."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np
import shapely

from sketchapp.geometry.arcs import Arc
from sketchapp.geometry.arrays import Floats, diagonal, norms, unit
from sketchapp.geometry.drawing import Drawing
from sketchapp.vectorise.curves import CurvedReading, curved_drawing
from sketchapp.vectorise.ink import InkStroke, size_of
from sketchapp.vectorise.polylines import WOBBLE
from sketchapp.vectorise.stroke import fitted

# Shares of the drawing's size:
STEADY = 0.006  # the error of a careful hand
RULED = 0.0015  # the error of a scan
SPECK = 0.015  # a smaller arc may be a flaw in a picture
LETTERS = 0.2  # rims that measure less in all may be lettering, unless they are precise

WORTHWHILE = 10.0  # nats that a sloppy drawing's arcs must save; a steady one's need a third of it
DECISIVE = 28.0  # nats: no doodle's flat faces are that much briefer as arcs
FEW = 9  # pieces: a cup or a cone has no more, so weaker arcs are worth a try
FEWEST_EDGES = 5  # that a flat-faced solid shows
RIM = 2.2  # radians: a rounded corner turns through less
TANGENT = np.cos(np.radians(8))
# Shares of the ink that is in arcs, beyond which no flat-faced solid is meant:
ROUND_IF_STEADY, ROUND_IF_SLOPPY = 0.2, 0.41


class Roundness(IntEnum):
    NONE = 0
    SLIGHT = 1  # the arcs stand only if their solid outweighs that of the lines alone
    POSSIBLE = 2  # they also stand if lines alone show no solid
    LIKELY = 3  # so much of the ink is arcs that, if their solid is exact, lines need not be tried
    PLAIN = 4


def roundness_of(reading: CurvedReading, beside: Drawing | None = None) -> Roundness:
    """`beside` is what was on the page already."""
    drawing, error, arcs = reading.drawing, reading.error, reading.drawing.arcs
    if not arcs:
        return Roundness.NONE
    paths = [arc.at(arc.start + np.linspace(0, arc.sweep, 17)) for arc in arcs]
    size = diagonal(np.concatenate([drawing.vertices, *paths, *([beside.vertices] if beside else [])]))
    extents = np.array(list(map(diagonal, paths))) / size if error else np.ones(len(arcs))
    bent = (extents > SPECK) & [_is_bent(path, error) for path in paths]
    hidden, steady = np.array([arc.hidden for arc in arcs]), error < STEADY * size
    if not (bent & ~hidden if error else bent).any():  # stray dashes may line up by chance
        return Roundness.NONE
    if reading.outline:  # there is no solid to ask
        return Roundness.PLAIN if reading.saving > WORTHWHILE / 2 else Roundness.NONE
    if reading.saving < WORTHWHILE / (3 if steady else 1):
        return Roundness.SLIGHT if _pieces(reading) <= FEW else Roundness.NONE
    if not error and len(drawing.edges) < FEWEST_EDGES:
        return Roundness.PLAIN
    lengths = np.array([norms(np.diff(path, axis=0)).sum() for path in paths])
    share = lengths[bent].sum() / (lengths.sum() + norms(np.diff(drawing.vertices[drawing.edges], axis=1)).sum())
    doubtful = Roundness.LIKELY if share > (ROUND_IF_STEADY if steady else ROUND_IF_SLOPPY) else Roundness.POSSIBLE
    if not steady:
        return Roundness.PLAIN if doubtful is Roundness.LIKELY and reading.saving > DECISIVE else doubtful
    rims = extents[bent & [arc.sweep > RIM for arc in arcs]].sum() > LETTERS
    fillets = error < RULED * size and sum(_is_fillet(arcs[k], drawing, error) for k in np.flatnonzero(bent)) > bool(
        error
    )
    behind = (bent & hidden).any() and bent.sum() > 2
    plain = behind or (reading.saving > DECISIVE and (rims or fillets or doubtful is Roundness.LIKELY))
    return Roundness.PLAIN if plain else doubtful


def pen_curves(strokes: Sequence[InkStroke], beside: Drawing) -> CurvedReading:
    """The pen's strokes in full detail, unless that leaves a simple round thing in fragments.

    A quick mouse reports so few points that a curve comes as a polygon. That is read as a file's thinned strokes are.
    """
    fine = curved_drawing(strokes, rough=True, beside=beside)
    if _pieces(fine) <= FEW or fine.saving > DECISIVE:
        return fine
    if (faces := _faces_among(strokes)) > 2 or (faces < 2 and not fine.drawing.arcs):  # a lone polygon may be meant
        return fine
    coarse = curved_drawing(strokes, beside=beside)
    return coarse if coarse.error and coarse.drawing.arcs and _pieces(coarse) <= FEW else fine


def _faces_among(strokes: Sequence[InkStroke]) -> int:
    """How many patches of paper they enclose. A can or a cup shows two."""
    ink = shapely.MultiLineString([stroke.path for stroke in strokes]).buffer(SPECK * size_of(strokes), quad_segs=2)
    return int(shapely.get_num_interior_rings(shapely.get_parts(ink)).sum())


def _pieces(reading: CurvedReading) -> int:
    return len(reading.drawing.edges) + len(reading.drawing.arcs)


def _is_bent(path: Floats, error: float) -> bool:
    depth = np.ptp(fitted(path).local(path)[:, 1])
    return bool(depth > max(WOBBLE * diagonal(path), error / 2))


def _is_fillet(arc: Arc, drawing: Drawing, error: float) -> bool:
    """Whether a line carries on from one of its ends. The mark of an angle meets its lines squarely."""
    lines = drawing.vertices[drawing.edges]
    ways, headings = unit(lines[:, 1] - lines[:, 0]), unit(arc.headings(arc.start + np.array([0, arc.sweep])))
    near = norms(lines[:, :, None] - arc.ends).min(axis=1) < 0.01 * diagonal(arc.ends) + 20 * error
    return bool((near & (np.abs(ways @ headings.T) > TANGENT)).any())
