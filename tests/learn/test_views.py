from itertools import product

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from sketchapp.hillclimb.settings import Settings
from sketchapp.learn import views
from sketchapp.learn.fitness import view_errors
from sketchapp.learn.objects import read_objects
from sketchapp.learn.samples import Sample


@pytest.fixture
def objects(small_objects, monkeypatch):
    monkeypatch.setattr(views, "STEPS", range(0, 180, 40))
    return read_objects([small_objects]).objects


def test_angles_turn_about_x_then_y_then_z(objects):
    expected = Rotation.from_euler("xyz", [10, 50, 120], degrees=True).as_matrix()
    assert Sample.at_angles(objects[0], [(10, 50, 120)]).rotations[0] == pytest.approx(expected)


def test_mirrored_and_edge_on_views_are_left_out(objects, monkeypatch):
    monkeypatch.setattr(views, "STEPS", [0, 20, 70, 110, 160])
    assert views.directions(objects[0]) == [(20, 20, 0), (20, 70, 0)]  # on a cube, 70° about x also mirrors 20°


def test_the_full_search_keeps_the_best_ten_directions_each_at_its_best_turn(objects):
    grid = [(x, y, z) for (x, y, _), z in product(views.directions(objects[1]), views.STEPS)]
    errors = view_errors(Sample.at_angles(objects[1], grid), [Settings()])[:, 0]
    expected = np.sort(errors.reshape(-1, len(views.STEPS)).min(axis=1))[:10]
    kept = views.select_views(objects[1], "adaptive", "full").angles
    assert [errors[grid.index(view)] for view in kept] == pytest.approx(expected, abs=1e-5)


def test_a_selection_carries_on_where_it_stopped(objects, tmp_path, monkeypatch):
    monkeypatch.setattr(views, "SHIPPED", tmp_path / "nothing")
    first = views.selected_samples(objects[2:], "fixed", "full", tmp_path, workers=1)
    assert [next(first), next(first)] == [0, 0.5]
    first.close()
    assert list(views.selected_samples(objects[2:], "fixed", "full", tmp_path, workers=1)) == [0, 1]
    assert list(views.selected_samples(objects[2:], "fixed", "full", tmp_path, workers=1)) == []
