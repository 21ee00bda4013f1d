import numpy as np
import pytest

from sketchapp.geometry.camera import Camera


def test_a_point_halfway_to_the_eye_looks_twice_as_far_from_the_centre():
    camera = Camera(centre=(1, 1), convergence=0.25)
    assert camera.project(np.array([[2.0, 3.0, 2.0]]))[0, :2].tolist() == [3, 5]


@pytest.mark.parametrize("camera", [Camera(), Camera(shear=(-0.3, -0.4)), Camera(centre=(1, 2), convergence=0.2)])
def test_lifting_undoes_projecting(camera):
    points = np.random.default_rng(0).uniform(-1, 1, (10, 3))
    assert camera.lift(camera.project(points)) == pytest.approx(points)
