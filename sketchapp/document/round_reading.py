"""Choosing between two readings of some ink: as lines alone, or as lines and arcs."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cache

from sketchapp.cad.drawn_holes import UNSEEN
from sketchapp.document.document import Document
from sketchapp.document.methods import reconstruct
from sketchapp.geometry.arrays import diagonal
from sketchapp.geometry.facts import Hints
from sketchapp.geometry.problem import Status
from sketchapp.geometry.solid import Solid
from sketchapp.jobs.cancel import Checkpoint
from sketchapp.vectorise.curves import CurvedReading
from sketchapp.vectorise.ink import Ink, InkStroke
from sketchapp.vectorise.roundness import Roundness

LOOSEST = 2.0  # times the ink's own error: a round solid that fits only more loosely is a coincidence
NEAT = 0.002  # of the drawing's size: the error that is allowed however neat the ink is

Outcome = tuple[Document | None, Solid | None]  # the solid, if one was sought; a flat one only if it is closed


def round_or_flat(
    curved: Document | None, roundness: Roundness, flat: Callable[[], Outcome], checkpoint: Checkpoint
) -> Outcome:
    """Only as much is solved as it takes to decide. Arcs that fit no solid are kept if lines fit none either."""
    if curved is None or roundness is Roundness.NONE:
        return flat()
    if roundness is Roundness.PLAIN:
        return curved, None
    flat = cache(flat)
    if roundness < Roundness.POSSIBLE and flat()[1] and not _could_be_a_can(flat()[0]):
        return flat()
    if roundness is Roundness.UNLIKELY and not flat()[1]:
        return curved, None
    solid = reconstruct(curved.drawing(), "auto", hints=curved.all_hints, checkpoint=checkpoint)
    is_sure = roundness is Roundness.POSSIBLE and (solid.status is Status.EXACT or _is_telling(curved))
    if _is_close(solid, curved) and (is_sure or not flat()[1] or (_could_be_a_can(flat()[0]) and _is_can(solid))):
        return curved, solid
    return flat() if flat()[1] or (flat()[0] and roundness is Roundness.SLIGHT) else (curved, solid)


def round_document(reading: CurvedReading, strokes: tuple[InkStroke, ...]) -> Document:
    """The strokes are the ink that it was read from."""
    ink = Ink(strokes or reading.markings, reading.markings)
    return replace(Document.from_drawing(reading.drawing), hints=Hints(least_error=reading.error), ink=ink)


def _could_be_a_can(flat: Document | None) -> bool:
    """Whether its lines enclose just two regions, as a lid and a side would. A tent has fewer corners."""
    return flat is not None and len(flat.lines) - 1 == len(flat.vertices) > 5


def _is_can(solid: Solid) -> bool:
    return [step.noun for step in solid.drawn] in (["cylinder"], ["cone"])


def _is_telling(document: Document) -> bool:
    """Whether it has a loop, which no flat reading explains, or dashes, whose drawer means its rounded corners too."""
    return any(arc.sweep > 1.5 * math.pi for arc in document.arcs.values()) or bool(document.drawing().hidden.any())


def _is_close(solid: Solid, document: Document) -> bool:
    """Whether it has a curved face and explains every stroke, about as closely as they were drawn."""
    allowed = LOOSEST * max(document.hints.least_error, NEAT / LOOSEST * diagonal(document.drawing().extent))
    marked = any(problem.edges or problem.arcs for problem in solid.problems if problem.message != UNSEEN)
    is_round = not all(solid.curved.flat) if solid.curved else bool(solid.drawn)
    return solid.status.solved and is_round and not marked and solid.precision <= allowed
