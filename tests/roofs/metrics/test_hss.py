import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from manifold3d import Manifold, OpType

import sketchapp
from sketchapp.roofs.metrics.hss import structure_score
from sketchapp.roofs.metrics.tubes import tube_axes, tube_corners
from sketchapp.roofs.wireframe import Wireframe
from tests.roofs.houses import GABLE, GUESS, GUESS_HSS, arrays, case_arrays, official_cases


def test_the_official_scores_are_reproduced_and_taken_apart(shared):
    for case in official_cases(shared):
        result = sketchapp.hss(*case_arrays(case))
        assert {name: getattr(result, name) for name in case["hss"]} == pytest.approx(case["hss"], abs=1e-6)
        assert sum(term.total for term in result.terms) == pytest.approx(1 - result.score), case["name"]


def test_known_values():
    result = sketchapp.hss(*arrays(GUESS, GABLE))
    assert (result.corner_f1, result.edge_iou, result.score) == pytest.approx((0.727273, 0.404653, GUESS_HSS), abs=1e-6)
    assert (result.corners.correct, result.edges.correct, result.edges.precision) == (4, 4, 4 / 6)
    assert sketchapp.hss(*arrays(GABLE, GABLE)).score == 1
    assert sketchapp.hss([], [], *arrays(GABLE)).score == 0


def test_units_and_map_coordinates_change_nothing():
    for scale, shift in (100, 0), (1, 6.6e6):
        moved = [side.moved(side.vertices * scale + shift) for side in (GUESS, GABLE)]
        assert sketchapp.hss(*arrays(*moved), threshold=scale / 2).score == pytest.approx(GUESS_HSS, abs=1e-6)
    assert sketchapp.hss(GABLE.vertices + 6.6e6, GABLE.edges, *arrays(GABLE)).edge_iou == 0


def test_wild_vertices_swamp_the_overlap():
    wild = GABLE.with_vertex([1e11, 3e10, -2e11]).with_vertex([-4e11, 1e11, 5e9]).with_edge(0, 6).with_edge(6, 7)
    result = structure_score(wild, GABLE, 0.5)
    assert 0 <= result.edge_iou < 1e-9
    assert sum(term.total for term in result.terms) == pytest.approx(1)


def solid(wireframe):
    axes = tube_axes(wireframe)[0]
    tubes = [Manifold.hull_points(corners) for corners in tube_corners(axes, 0.5) + axes[:, :1]]
    return Manifold.batch_boolean(tubes, OpType.Add)


@given(st.integers(0, 10**6), st.sampled_from([0, 1e-13, 1e-7, 1e-3, 0.3]))
def test_volumes_agree_with_mesh_booleans_where_tubes_share_planes(seed, noise):
    random = np.random.default_rng(seed)
    lattice = random.integers(0, 4, (8, 3)) / 2
    one, other = (Wireframe(random.normal(lattice, noise), random.integers(0, 8, (9, 2))) for _ in range(2))
    a, b = solid(one), solid(other)
    assert structure_score(one, other, 0.5).edge_iou == pytest.approx((a ^ b).volume() / (a + b).volume(), abs=2e-6)


def test_each_fault_is_blamed_on_its_own_geometry():
    prediction = GABLE.without_vertex(3).with_vertex([0.1, 0, 3]).with_vertex([5, 3, 9]).with_edge(3, 6)
    prediction = prediction.with_vertex([0, 6, 3.7])
    missed, spurious, duplicate, uncovered, excess = structure_score(prediction, GABLE, 0.5).terms
    assert np.flatnonzero(missed.costs).tolist() == [3]
    assert np.flatnonzero(spurious.costs).tolist() == [6, 7]
    assert np.flatnonzero(duplicate.costs).tolist() == [5]
    assert np.flatnonzero(uncovered.costs).tolist() == [1, 4]
    assert np.flatnonzero(excess.costs).tolist() == [5]


def test_negative_indices_wrap_and_others_out_of_range_are_skipped():
    assert sketchapp.hss(GABLE.vertices, [*(GABLE.edges - 6), (0, 6), (-7, 0)], *arrays(GABLE)).score == 1
