from dataclasses import astuple

import numpy as np
import pytest
from scipy.spatial import KDTree

from sketchapp.roofs.conventions import GESTALT, YEARS
from sketchapp.roofs.scene import Layer
from sketchapp.roofs.simulator.defects import Defects
from sketchapp.roofs.simulator.scenes import Simulation
from sketchapp.roofs.study import open_study
from tests.roofs.simulated import SMALL, scene_number


def test_the_calibration_is_frozen():
    """Any change needs the organisers' baseline run again, and every figure measured anew."""
    assert astuple(Defects()) == (
        *(1.5, 0.7, 0.06, 0.2, 0.08, 1.0, 0.15, 0.06, 2.5, 1.8, 0.45, 0.3, (0.77, 1.19), 0.04, 0.012),
        *(0.12, 0.03, 0.06, 0.4, 0.009, 0.03, 0.004, 0.1, 4.0, 0.8, (3, 6), (3.5, 7), 0, 0),
    )


@pytest.mark.parametrize("year", YEARS)
def test_each_years_file_reads_back(tmp_path, year):
    simulation = Simulation(seed=5, year=year, views=3, **SMALL)
    study = open_study(None, simulation.write(tmp_path / "née", 1))
    (entry,) = study.scenes.values()
    read, made = entry.load(), simulation.scene(0)
    assert (read.id, read.conventions, read.problems, study.unrecognised) == (made.id, YEARS[year], (), ())
    assert "simulated" in study.notices()[0]
    assert np.array_equal(read.truth.vertices, made.truth.vertices)
    assert np.array_equal(read.truth.edge_classes, made.truth.edge_classes)
    assert np.array_equal(read.cloud.points, made.cloud.points)
    for ours, theirs in zip(made.views, read.views, strict=True):
        assert ours.images == theirs.images
        assert np.array_equal(ours.observed, theirs.observed)
        assert ours.camera.centre == pytest.approx(theirs.camera.centre)
    heights = (read.truth.vertices @ YEARS[year].upright.T)[:, 2] / YEARS[year].metre
    assert 1.5 < heights.min() < heights.max() < 13


def test_records_repeat_and_some_poses_are_zeroed():
    record = Simulation(seed=5, **SMALL).record(1)
    assert record == Simulation(seed=5, **SMALL).record(1)
    assert [not np.any(matrix) for matrix in record["K"]] == record["pose_only_in_colmap"]
    assert 0 < sum(record["pose_only_in_colmap"]) < 8


def test_the_observations_agree_with_the_truth_but_not_exactly():
    scene = scene_number(2)
    view = scene.views[0]
    gestalt, depth = view.pixels(Layer.GESTALT), view.pixels(Layer.DEPTH)
    assert gestalt.shape == (576, 768, 3)
    misses = []
    for each in scene.views:
        blobs = np.argwhere((each.pixels(Layer.GESTALT) == GESTALT["eave_end_point"]).all(axis=2))[:, ::-1]
        misses += KDTree(each.camera.project(scene.truth.vertices)[0]).query(blobs)[0].tolist()
    assert np.median(misses) < 8 < 15 < max(misses)
    pixels, depths = view.camera.project(scene.cloud.points[view.observed])
    columns, rows = np.clip(pixels, 0, [767, 575]).astype(int).T
    low, middle, high = np.percentile(depth[rows, columns] / 1000 / depths, [15, 50, 85])
    assert 0.7 < middle < 1.3
    assert 1.02 < high / low < 1.3
    assert np.linalg.norm(scene.cloud.points, axis=1).max() > 80
