"""What the pen remembers between the dashes of a hidden line or curve. Lengths are pixels."""

from dataclasses import dataclass

import numpy as np

from sketchapp.document.document import Document
from sketchapp.geometry.arrays import unit
from sketchapp.gui.canvas.viewport import Viewport
from sketchapp.vectorise.freehand import LONGEST_DASH
from sketchapp.vectorise.stroke import Stroke, ends_of

ONWARD = np.cos(np.radians(60))  # a dash that turns further from the last starts afresh
BENT = np.radians(18)  # how far a curve's dashes turn, besides the two turns that a corner would make


@dataclass(frozen=True)
class DashRow:
    """Short strokes that may turn out to be one dashed line. Until then each is a line, and a step to undo."""

    dashes: list[Stroke]
    viewport: Viewport
    before: Document
    after: Document

    def leads_to(self, dash: Stroke) -> bool:
        """Whether a dash goes on from the last one, straight or round a bend."""
        last = self.dashes[-1]
        step = dash.ends.mean(axis=0) - last.ends.mean(axis=0)
        is_near = np.linalg.norm(dash.ends[0] - last.ends[1]) < LONGEST_DASH
        return bool(is_near and min(dash.direction @ last.direction, unit(step) @ last.direction) > ONWARD)

    @property
    def is_curved(self) -> bool:
        """Whether it bends by degrees, and not only at a corner."""
        steps = np.diff(ends_of(self.dashes).mean(axis=1) @ [1, 1j])
        turns = np.angle(steps[1:] * steps[:-1].conj())
        return bool(np.sort(turns * np.sign(turns.sum()))[:-2].sum() > BENT)
