from collections import Counter

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from sketchapp.geometry.arrays import sides
from sketchapp.geometry.solid import area_vector
from sketchapp.geometry.triangulate import triangulate
from tests.known_solids import ELL, level, rectangle

TWO_HOLES = [rectangle(0, 0, 7, 3), rectangle(1, 1, 2, 2)[::-1], rectangle(4, 1, 5, 2)[::-1]]
SPLIT_SIDES = [[[0, 0], [1, 0], [2, 0], [3, 0], [3, 1], [3, 2], [1, 2], [0, 2]]]
TURNS = [Rotation.identity(), Rotation.from_euler("x", 180, degrees=True), Rotation.from_rotvec([0.9, -2, 0.4])]


@pytest.mark.parametrize("loops", [[ELL], TWO_HOLES, SPLIT_SIDES], ids=["ell", "holes", "split"])
@pytest.mark.parametrize("turn", TURNS)
@pytest.mark.parametrize("bend", [0, 0.01])
def test_triangles_cover_the_face_once_and_leave_no_crack(loops, turn, bend):
    points = np.vstack([level(loop, 0) for loop in loops]).astype(float)
    points[::2, 2] += bend
    points, numbers = turn.apply(points), iter(range(len(points)))
    face = [[next(numbers) for _ in loop] for loop in loops]
    triangles, owners = triangulate(points, [face])
    areas, whole = np.array([area_vector(points, [each]) for each in triangles.tolist()]), area_vector(points, face)
    assert not owners.any()
    assert np.abs(areas @ whole).sum() == pytest.approx(whole @ whole)
    runs = Counter(side for triangle in triangles.tolist() for side in sides(triangle))
    assert {(a, b) for a, b in runs if not runs[b, a]} == {side for loop in face for side in sides(loop)}


def test_no_faces_and_a_face_with_no_area():
    assert triangulate(np.zeros((0, 3)), [])[0].shape == (0, 3)
    assert triangulate(np.zeros((4, 3)), [[[0, 1, 2, 3]]])[0].shape == (0, 3)
