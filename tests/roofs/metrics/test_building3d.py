import numpy as np
import pytest
from scipy.spatial.distance import cdist

from sketchapp.roofs.metrics.building3d import _farthest_samples, corner_first, edge_first
from sketchapp.roofs.report import summaries
from sketchapp.roofs.review import Review
from sketchapp.roofs.study import open_study
from sketchapp.roofs.wireframe import Wireframe
from tests.roofs.houses import GABLE, GUESS


def test_the_evaluators_own_counts():
    assert corner_first(GUESS, GABLE, 0.5) == pytest.approx((4, 5, 6, 1.123996, 4, 6, 7), abs=1e-6)
    assert edge_first(GUESS, GABLE, 0.5) == pytest.approx((4, 5, 6, 1.123996, 4, 6, 7), abs=1e-6)


def test_only_the_later_evaluator_credits_a_corner_with_no_edge():
    corners = Wireframe(GABLE.vertices, GABLE.edges[:1])
    assert corner_first(corners, GABLE, 1) == (2, 2, 6, 0, 1, 1, 7)
    assert edge_first(corners, GABLE, 1) == (6, 6, 6, 0, 1, 1, 7)
    assert corner_first(Wireframe(), GABLE, 1) == edge_first(Wireframe(), GABLE, 1) == (0, 0, 6, 0, 0, 0, 7)


def test_the_distance_between_edges_is_that_between_their_samples():
    these, those = np.random.default_rng(0).normal(6.6e6, 3, (2, 6, 2, 3))
    those[0, 1] = those[0, 0]
    expected = [[cdist(np.linspace(*a, 20), np.linspace(*b, 20)).min(axis=1).max() for b in those] for a in these]
    assert _farthest_samples(these, those) == pytest.approx(np.array(expected), abs=1e-6)


def test_counts_are_pooled_before_any_ratio_is_formed():
    study = open_study({"a": GUESS, "b": GABLE}, dict.fromkeys("abc", GABLE), threshold=0.5)
    scores = summaries(Review(study).scenes)["prediction"].building3d["edge-first"]
    assert (scores["corner_precision"], scores["corner_recall"], scores["edge_f1"]) == (10 / 11, 10 / 18, 22 / 34)
    assert scores["corner_offset"] == pytest.approx(0.1123996)
