"""A flat outline with arcs, drawn face on to be revolved, as a thin curved plate that takes dimensions."""

from dataclasses import replace

import numpy as np

from sketchapp.cad.arc_outline import OutlineSide
from sketchapp.cad.arc_profiles import face_on
from sketchapp.cad.swept_body import solid_of
from sketchapp.cad.turning_profile import PROFILE, THICKNESS, upright
from sketchapp.geometry.arrays import diagonal
from sketchapp.geometry.camera import Camera
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.naming import Corners, Made
from sketchapp.geometry.solid import Solid
from sketchapp.geometry.sweeps import SweptBody


def curved_plate(drawing: Drawing, runs: list[OutlineSide], axis: Corners) -> Solid | None:
    """Returns the plate, standing with the line between the `axis` corners upright. None if it crosses itself."""
    turn = upright(drawing, [end for end in axis if end in drawing.edges])
    first = next((k for k, run in enumerate(runs) if run.line and {*run.line} == {*axis}), 0)
    runs = runs[first:] + runs[:first]
    sweep = face_on(runs, turn, THICKNESS * diagonal(drawing.extent), is_turned=True)
    (x, y), (u, v) = turn
    body = SweptBody((sweep,), np.array([[x, y, 0], [0, 0, -1], [u, v, 0]]), np.zeros(3), Camera())
    try:
        return _as_profile(solid_of(body, replace(drawing, hidden=np.zeros_like(drawing.hidden))))
    except ValueError:
        return None


def _as_profile(solid: Solid) -> Solid:
    """Returns the plate under the name by which a revolve knows it, and without its thickness among its sizes."""
    assert solid.curved
    (step,) = solid.drawn

    def renamed(faces: tuple[Made, ...]) -> tuple[Made, ...]:
        return tuple(Made(PROFILE.by, face.role) for face in faces)

    sizes = tuple(size._replace(faces=renamed(size.faces)) for size in step.measures if size.name != "depth")
    step = replace(step, name=PROFILE.by, faces=renamed(step.faces), measures=sizes)
    return replace(solid, drawn=(step,), curved=replace(solid.curved, keys=renamed(solid.curved.keys)))
