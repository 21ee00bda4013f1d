"""Choosing between two readings of some ink: as lines alone, or as lines and arcs."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cache

from sketchapp.cad.drawn_holes import unexplained
from sketchapp.document.document import Document
from sketchapp.document.methods import reconstruct
from sketchapp.geometry.arrays import diagonal
from sketchapp.geometry.facts import Hints
from sketchapp.geometry.problem import Status
from sketchapp.geometry.solid import Solid
from sketchapp.jobs.cancel import Checkpoint
from sketchapp.vectorise.curves import CurvedReading
from sketchapp.vectorise.ink import Ink, InkStroke
from sketchapp.vectorise.roundness import DECISIVE, Roundness

LOOSEST = 2.0  # times the ink's own error: a round solid that fits only more loosely may be a coincidence
NEAT = 0.002  # of the drawing's size: the error that is allowed however neat the ink is
# Nats:
PAR = 44.0  # is added to a flat-faced solid's score, so that 0 is as good as no solid
GUESSED = 24.0  # times the share of its edges that were not drawn
SETTLED = 4.0  # is added if it is exact, since its back is then no guess
UNEXPLAINED = 3.0  # for each stroke that a round solid leaves over
LOOSE = 10.0  # for each unit of the log of how much too loosely it fits

Outcome = tuple[Document | None, Solid | None]  # the solid, if one was sought; a flat one only if it is closed


def round_or_flat(
    curved: Document | None, roundness: Roundness, saving: float, flat: Callable[[], Outcome], checkpoint: Checkpoint
) -> Outcome:
    """The reading with more evidence. Arcs that fit no solid are kept if lines fit none either, unless they are slight.

    The arcs earn at most their `saving`, so the slow search for a round solid is made only if that would be enough.
    """
    if curved is None or roundness is Roundness.NONE:
        return flat()
    if roundness is Roundness.PLAIN:
        return curved, None
    solid = cache(lambda: reconstruct(curved.drawing(), "auto", hints=curved.all_hints, checkpoint=checkpoint))
    if roundness is Roundness.LIKELY and solid().status is Status.EXACT and _is_round(solid()):
        return curved, solid()
    lines, flat_solid = flat()
    if not (flat_solid or (lines and roundness is Roundness.SLIGHT)):
        return curved, solid() if roundness is Roundness.LIKELY else None
    if saving > (bar := _flat_evidence(flat_solid)) and _round_evidence(solid(), curved, saving) > bar:
        return curved, solid()
    return lines, flat_solid


def round_document(reading: CurvedReading, strokes: tuple[InkStroke, ...]) -> Document:
    """The strokes are the ink that it was read from."""
    ink = Ink(strokes or reading.markings, reading.markings)
    return replace(Document.from_drawing(reading.drawing), hints=Hints(least_error=reading.error), ink=ink)


def _is_round(solid: Solid) -> bool:
    return not all(solid.curved.flat) if solid.curved else bool(solid.drawn)


def _flat_evidence(solid: Solid | None) -> float:
    if solid is None:
        return 0.0
    guessed = GUESSED * len(solid.inferred) / len(solid.edges)
    return max(solid.score + PAR - guessed + SETTLED * (solid.status is Status.EXACT), 0.0)


def _round_evidence(solid: Solid, document: Document, saving: float) -> float:
    """What the arcs save, less what their solid fails to explain. With any flaw, even true arcs may be lettering."""
    if not (solid.status.solved and _is_round(solid)):
        return -math.inf
    allowed = max(LOOSEST * document.hints.least_error, NEAT * diagonal(document.drawing().extent))
    flaws = UNEXPLAINED * unexplained(solid) + LOOSE * math.log(max(solid.precision / allowed, 1.0))
    return min(saving, DECISIVE) - flaws if flaws else saving
