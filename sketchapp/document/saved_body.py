"""The solved drawing, kept with a part so that a later solver can never change it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from hashlib import sha256

import numpy as np

from sketchapp.document.methods import reconstruct
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.facts import Hints
from sketchapp.geometry.solid import Origin, Solid


@dataclass(frozen=True, eq=False)
class Recalled(Origin):
    """Only the other readings of a saved body need the solver."""

    drawing: Drawing
    hints: Hints

    def alternatives(self, solid: Solid) -> list[Solid]:
        return reconstruct(self.drawing, "auto", hints=self.hints).alternatives


@dataclass(frozen=True, eq=False)
class SavedBody:
    """It stands for as long as the drawing and the hints are those that it was solved from."""

    digest: str  # of that drawing
    hints: Hints  # by index
    solid: Solid  # before any dimension, with its assumptions as plain facts

    @classmethod
    def of(cls, solid: Solid, drawing: Drawing, hints: Hints) -> SavedBody | None:
        """None unless the solid is whole."""
        if not (solid.status.solved and solid.closed):
            return None
        return cls(digest_of(drawing), hints, replace(solid, origin=Origin(facts=tuple(solid.assumptions))))

    def fits(self, drawing: Drawing, hints: Hints) -> bool:
        return self.hints == hints and self.digest == digest_of(drawing)

    def recalled(self, drawing: Drawing) -> Solid:
        return replace(self.solid, origin=Recalled(drawing, self.hints, facts=self.solid.origin.facts))


def digest_of(drawing: Drawing) -> str:
    """Files hold this, so it must never change. The order and direction of the lines do not count."""
    lines = np.unique(np.column_stack([np.sort(drawing.edges, axis=1), drawing.hidden]), axis=0)
    return sha256((drawing.vertices + 0.0).astype("<f8").tobytes() + lines.astype("<i8").tobytes()).hexdigest()[:16]
