import numpy as np
import pytest
from scipy.spatial.distance import cdist

from sketchapp.roofs.predictors.colmap import clusters, padded, supported
from sketchapp.roofs.predictors.methods import Colmap, OneLine, method_named
from sketchapp.roofs.predictors.run import predict
from sketchapp.roofs.wireframe import Wireframe
from tests.roofs.simulated import scene_number


def clumps(places, sizes):
    random = np.random.default_rng(0)
    return np.vstack([random.normal([x, 0, 0], 0.03, (size, 3)) for x, size in zip(places, sizes, strict=True)])


def test_a_point_needs_three_others_within_forty_centimetres():
    assert supported(clumps([0, 1], [4, 3]), Colmap()).tolist() == [0, 1, 2, 3]


def test_k_grows_until_two_clusters_would_come_within_two_metres():
    points = clumps([0, 1.5, 6, 9, 20], [10, 10, 10, 10, 2])
    assert sorted(map(len, clusters(points, Colmap()))) == [10, 10, 20]
    assert sorted(map(len, clusters(points, Colmap(cluster_distance=100, cluster_size=2)))) == [2, 10, 10, 10, 10]
    assert len(clusters(points, Colmap(most_clusters=1))) == 1
    assert clusters(points[:0], Colmap()) == []


@pytest.mark.parametrize("padding", ["zeros", "centre", "repeat"])
def test_nine_vertices_are_padded_to_the_papers_nineteen(padding):
    found = Wireframe.of(np.arange(27).reshape(9, 3), [[0, 1]])
    result = padded(found, np.array([[0.0, 0, 0], [2, 4, 6]]), Colmap(padding=padding))
    extra = {"zeros": [[0, 0, 0]] * 10, "centre": [[1, 2, 3]] * 10, "repeat": found.vertices[[*range(9), 0]].tolist()}
    assert result.vertices.tolist() == found.vertices.tolist() + extra[padding]
    assert result.edges.tolist() == [[0, 1]]


def test_it_finds_corners_whatever_the_unit_and_axes():
    metres, centimetres = scene_number(2), scene_number(2, 2024)
    prediction = predict(metres, Colmap())
    found, other = prediction.wireframe, predict(centimetres, Colmap()).wireframe
    assert np.mean(cdist(found.vertices, metres.truth.vertices).min(axis=0) < 0.5) > 0.25
    assert other.vertices / 100 == pytest.approx(found.vertices @ metres.conventions.upright.T, abs=0.02)
    selected, dense, _, candidates = (stage.found for stage in prediction.stages)
    assert len(selected.vertices) > len(dense.vertices) > len(found.vertices)
    assert len(candidates.edges) > len(found.edges) > 0
    assert not len(predict(metres, Colmap(eave_best=0, other_best=0)).wireframe.edges)
    assert not len(predict(metres, Colmap(eave_mean=0, other_mean=0)).wireframe.edges)


def test_one_line_takes_its_count_three_ways():
    scene = scene_number(2)
    found = len(predict(scene, Colmap()).wireframe.vertices)
    for n, count in (7, 7), ("predicted", int(2.2 * found)), ("true", len(scene.truth.vertices)):
        wireframe = predict(scene, OneLine(n)).wireframe
        assert (len(wireframe.vertices), len(wireframe.edges), wireframe.vertices.any()) == (count, count**2, False)
    assert "oracle" in str(OneLine("true"))


@pytest.mark.parametrize(
    ("name", "parameters"),
    [("one-line", {"n": 0}), ("one-line", {"n": 2.5}), ("colmap", {"padding": "ones"}), ("fused", {"n": 3})],
)
def test_bad_parameters_are_named(name, parameters):
    with pytest.raises(ValueError, match=next(iter(parameters))):
        method_named(name, parameters)
