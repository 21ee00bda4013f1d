import numpy as np
import pytest

from sketchapp.roofs.metrics.reprojection import reprojected_score
from sketchapp.roofs.scene import Pinhole
from sketchapp.roofs.wireframe import Wireframe
from tests.roofs.houses import GABLE

K = np.array([[500.0, 0, 400], [0, 500, 300], [0, 0, 1]])
ABOVE = Pinhole(K, np.diag([1.0, -1, -1]), np.array([-5.0, 3, 25]), (800, 600))
AWAY = Pinhole(K, np.eye(3), np.array([-5.0, -3, -25]), (800, 600))


def test_an_error_along_the_rays_is_free_and_one_across_them_is_not():
    deeper = GABLE.moved(ABOVE.centre + 1.3 * (GABLE.vertices - ABOVE.centre))
    assert reprojected_score(deeper, GABLE, [ABOVE]) == 1
    assert reprojected_score(GABLE.moved(GABLE.vertices + 1), GABLE, [ABOVE]) == 0
    assert reprojected_score(Wireframe(), GABLE, [ABOVE]) == 0


def test_half_a_roof_scores_its_share():
    assert reprojected_score(GABLE.keeping_edges(np.arange(7) > 0), GABLE, [ABOVE]) == pytest.approx(0.94, abs=0.01)


def test_views_that_miss_the_house_do_not_count():
    assert reprojected_score(GABLE, GABLE, [AWAY]) is None
    assert reprojected_score(GABLE, GABLE, [AWAY, ABOVE]) == 1


def test_an_edge_that_passes_behind_the_camera_is_clipped_to_the_picture():
    corners, segments = ABOVE.frame(Wireframe.of([(6, 3, 5), (6, 3, 45)], [(0, 1)]))
    assert corners == pytest.approx(np.array([[425, 300]]))
    assert segments == pytest.approx(np.array([[[425, 300], [800, 300]]]))
