import math
from dataclasses import replace

import numpy as np
import pytest

from sketchapp.cad import kernel
from sketchapp.cad.part import Part
from sketchapp.cad.swept_body import shape_of, solid_of
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.features import Hole
from sketchapp.geometry.mesh import Mesh
from tests.cad.round_bodies import BODIES, NO_LINES, block, body_of, census, rod


@pytest.mark.parametrize(
    ("name", "faces", "volume"),
    [
        ("cylinder", {"Plane": 2, "Cylinder": 1}, math.pi * 400 * 50),
        ("cone", {"Plane": 1, "Cone": 1}, math.pi * 400 * 50 / 3),
        ("ring", {"Torus": 1}, 2 * math.pi**2 * 20 * 25),
        ("dome", {"Plane": 1, "Cylinder": 1, "Sphere": 1}, math.pi * (400 * 30 + 8000 * 2 / 3)),
        ("shaft", {"Plane": 3, "Cylinder": 3, "Cone": 1}, math.pi * (4000 + 4320 + 333 - 688)),
        ("plate", {"Plane": 7, "Cylinder": 4}, 39000 + math.pi * (250 - 320 - 132)),
    ],
)
def test_sweeps_make_true_surfaces_and_a_closed_approximation(name, faces, volume):
    solid = solid_of(body_of(*BODIES[name]), NO_LINES)
    assert census(shape_of(BODIES[name])) == faces
    assert solid.closed
    assert solid.volume == pytest.approx(volume)
    assert Mesh.of(solid).volume == pytest.approx(volume, rel=0.02)
    for part in (Part.of(replace(solid, scale=2.0)), Part.of(replace(solid, scale=2.0).mirrored())):
        assert census(part.shape) == faces
        assert kernel.volume(part.shape) == pytest.approx(8 * volume)
        assert kernel.bounds(part.shape)[0] == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize(
    "sweeps", [[], [rod(5, 0, 10), rod(5, 20, 30)], [block(20, 20, 5), rod(10, 0, 5, at=(10, 10), adds=False)]]
)
def test_sweeps_that_make_no_single_solid_are_refused(sweeps):
    with pytest.raises(ValueError, match=r"nothing|one piece|thickness"):
        shape_of(sweeps)


def test_the_drawing_s_corners_come_first_and_can_name_a_face():
    body = body_of(*BODIES["plate"])
    corners = body.in_drawing(np.array([[0.0, 0, 10], [80, 0, 10], [0, 50, 10]]))
    solid = solid_of(body, Drawing.checked(corners[:, :2] + 0.2, [(0, 1), (0, 2)]))
    assert solid.vertices[:3] == pytest.approx(corners)
    drilled = replace(solid, scale=1.0, design=solid.design.adding(Hole((0, 1, 2), 6)))
    assert solid.volume - drilled.volume == pytest.approx(math.pi * 9 * 10)
