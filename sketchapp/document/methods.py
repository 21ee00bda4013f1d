"""The ways of turning a drawing into a solid, by name. The window, the command line and Python all come here."""

from __future__ import annotations

from typing import TYPE_CHECKING

from sketchapp.geometry.camera import Projection
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.facts import Hints
from sketchapp.geometry.solid import Solid
from sketchapp.hillclimb.settings import Settings, WeightsLike
from sketchapp.jobs.cancel import Checkpoint, keep_going

if TYPE_CHECKING:
    from sketchapp.hillclimb.climb import Inflation

METHODS = ("auto", "adaptive", "fixed")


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
        from sketchapp.solver.solve import solve

        return solve(drawing, hints or Hints(), checkpoint)
    if hints and hints.camera not in ("auto", Projection.ORTHOGRAPHIC):
        raise ValueError("the hill climb reads orthographic drawings only")
    return inflate_drawing(
        drawing, Settings.checked("fixed" if method == "fixed" else "adaptive", weights), checkpoint
    ).solid


def inflate_drawing(drawing: Drawing, settings: Settings, checkpoint: Checkpoint = keep_going) -> Inflation:
    """The thesis's hill climb: its solid, and every step on the way."""
    from sketchapp.faces.identify import identify_faces
    from sketchapp.hillclimb.climb import inflate
    from sketchapp.hillclimb.sketch import check_size

    tidy = drawing.tidied()
    check_size(tidy)
    return inflate(tidy, identify_faces(tidy, checkpoint), settings, checkpoint)
