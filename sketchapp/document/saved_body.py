"""The solved drawing, kept with a part so that a later solver can never change it."""

from __future__ import annotations

import pkgutil
from dataclasses import dataclass, field, replace
from hashlib import sha256

import numpy as np

from sketchapp.document.methods import reconstruct
from sketchapp.geometry.arrays import diagonal
from sketchapp.geometry.design import Dimension
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.facts import Hints
from sketchapp.geometry.solid import Origin, Solid

INHERITED = "sketchapp.cad.inheritance:inherited"  # by name, so that holding a document does not load SciPy


@dataclass(frozen=True, eq=False)
class Recalled(Origin):
    """Only the other readings of a saved body need the solver."""

    drawing: Drawing
    hints: Hints

    def alternatives(self, solid: Solid) -> list[Solid]:
        best = reconstruct(self.drawing, "auto", hints=self.hints)
        return [other for other in (best, *best.alternatives) if other.status.solved and not _alike(other, solid)]


@dataclass(frozen=True, eq=False)
class SavedBody:
    """It stands for as long as the drawing and the hints are those that it was solved from."""

    digest: str  # of that drawing
    hints: Hints  # by index
    solid: Solid  # before any dimension, with its assumptions as plain facts
    dimensions: list[Dimension] = field(default_factory=list)  # those that it was chosen to suit

    @classmethod
    def of(cls, solid: Solid, drawing: Drawing, hints: Hints, dimensions: list[Dimension]) -> SavedBody:
        return cls(digest_of(drawing), hints, replace(solid, origin=Origin(facts=tuple(solid.assumptions))), dimensions)

    def fits(self, drawing: Drawing, hints: Hints) -> bool:
        return self.hints == hints and self.digest == digest_of(drawing)

    def naming(self, solid: Solid) -> Solid:
        """Returns the solid of a later drawing, with this body's names for the round things that it still has."""
        return pkgutil.resolve_name(INHERITED)(solid, self.solid) if solid.drawn and self.solid.drawn else solid

    def recalled(self, drawing: Drawing) -> Solid:
        return replace(self.solid, origin=Recalled(drawing, self.hints, facts=self.solid.origin.facts))


def _alike(first: Solid, second: Solid) -> bool:
    reach = 1e-6 * diagonal(first.vertices)
    return first.vertices.shape == second.vertices.shape and np.allclose(first.vertices, second.vertices, 0, reach)


def digest_of(drawing: Drawing) -> str:
    """Files hold this, so it must never change. The order and direction of the lines do not count."""
    lines = np.unique(np.column_stack([np.sort(drawing.edges, axis=1), drawing.hidden]), axis=0)
    vertices, arcs = (np.add(rows, 0.0).astype("<f8") for rows in (drawing.vertices, [a.numbers for a in drawing.arcs]))
    return sha256(vertices.tobytes() + lines.astype("<i8").tobytes() + arcs.tobytes()).hexdigest()[:16]
