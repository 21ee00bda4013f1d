"""The ways of turning a drawing into a solid, by name. The window, the command line and Python all come here."""

from __future__ import annotations

import pkgutil

from sketchapp.geometry.camera import Projection
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.facts import Hints
from sketchapp.geometry.solid import Solid
from sketchapp.hillclimb.settings import Settings, WeightsLike
from sketchapp.jobs.cancel import Checkpoint, keep_going

METHODS = ("auto", "adaptive", "fixed")
# By name, since the window holds documents but solves none, and need not wait for SciPy and numba to load.
SOLVE = "sketchapp.solver.report.completion:solve_or_suggest"
SOLVE_CURVED = "sketchapp.cad.round_reading:solve_with_arcs"
INFLATE = "sketchapp.hillclimb.inflation:inflate_drawing"


def reconstruct(
    drawing: Drawing,
    method: str,
    *,
    weights: WeightsLike | None = None,
    hints: Hints | None = None,
    checkpoint: Checkpoint = keep_going,
) -> Solid:
    if method not in METHODS:
        raise ValueError(f"the method must be one of {', '.join(METHODS)}, not {method!r}")
    if method == "auto" and weights is None:
        return pkgutil.resolve_name(SOLVE_CURVED if drawing.arcs else SOLVE)(drawing, hints or Hints(), checkpoint)
    if hints and hints.camera not in ("auto", Projection.ORTHOGRAPHIC):
        raise ValueError("the hill climb reads orthographic drawings only")
    settings = Settings.checked("fixed" if method == "fixed" else "adaptive", weights)
    return pkgutil.resolve_name(INFLATE)(drawing, settings, checkpoint).solid
