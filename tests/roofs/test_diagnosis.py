from dataclasses import replace

import numpy as np
import pytest

from sketchapp.roofs.conventions import YEARS
from sketchapp.roofs.diagnosis import diagnose
from sketchapp.roofs.metrics.hss import structure_score
from sketchapp.roofs.metrics.wed import one_line
from sketchapp.roofs.results import Blunder
from sketchapp.roofs.study import open_study
from sketchapp.roofs.wireframe import Wireframe
from tests.roofs.houses import SAMPLES

METRES = YEARS[2026]


@pytest.fixture(scope="module")
def truths():
    return {name: entry.wireframe for name, entry in open_study(None, SAMPLES / "scenes.parquet").scenes.items()}


def unwelded(wireframe):
    ends = wireframe.vertices[wireframe.edges].reshape(-1, 3)
    return Wireframe(ends, np.arange(len(ends)).reshape(-1, 2))


@pytest.mark.parametrize(
    ("spoil", "expected"),
    [
        (lambda w: w, []),
        (lambda w: w.moved(w.vertices * 100), [Blunder.UNIT]),
        (lambda w: w.moved(w.vertices / 0.3048), [Blunder.UNIT]),
        (lambda w: w.moved(w.vertices[:, [0, 2, 1]]), [Blunder.AXES]),
        (lambda w: w.moved(w.vertices * [1, -1, 1]), [Blunder.AXES]),
        (lambda w: w.moved(w.vertices + np.array([6.6e6, 0, -40])), [Blunder.OFFSET]),
        (lambda w: w.moved(w.vertices + np.array([0.6, 0.3, 0])), [Blunder.OFFSET]),
        (lambda w: replace(w, edges=w.edges + 1), [Blunder.ONE_BASED]),
        (lambda w: w.moved((w.vertices - (1, 4, 2)) / 16.3), [Blunder.NORMALISED]),
        (
            lambda w: w.moved((w.vertices - w.vertices.min(axis=0)) / np.ptp(w.vertices, axis=0).max()),
            [Blunder.NORMALISED],
        ),
        (lambda w: w.moved(w.vertices / 100), [Blunder.UNIT]),
        (unwelded, [Blunder.UNWELDED]),
        (
            lambda w: Wireframe(w.vertices[:, [2, 0, 1]] * 1000, w.edges + 1),
            [Blunder.UNIT, Blunder.AXES, Blunder.ONE_BASED],
        ),
    ],
)
def test_a_blunder_is_named_and_mending_it_restores_the_score(truths, spoil, expected):
    truth = truths["farmhouse"]
    good = truth.moved(np.random.default_rng(0).normal(truth.vertices, 0.1)).without_vertex(2)
    mends = diagnose(spoil(good), truth, METRES)
    assert [mend.blunder for mend in mends] == expected
    for last in mends[-1:]:
        assert last.hss == pytest.approx(structure_score(good, truth, 0.5).score, abs=0.04)


def test_a_merely_poor_prediction_is_accused_of_nothing(truths):
    random = np.random.default_rng(1)
    for truth in truths.values():
        for noise in 0.3, 0.6, 2:
            assert diagnose(truth.moved(random.normal(truth.vertices, noise)), truth, METRES) == []
        assert diagnose(one_line(25), truth, METRES) == []


def test_some_blunders_show_with_no_truth(truths):
    spoiled = unwelded(truths["hip"])
    mends = diagnose(replace(spoiled, edges=spoiled.edges + 1), None, METRES)
    assert [(mend.blunder, mend.hss) for mend in mends] == [(Blunder.ONE_BASED, None), (Blunder.UNWELDED, None)]


def test_a_normalised_roof_is_not_shifted_onto_a_cluster_of_true_corners():
    corners = np.array([[0, 0, 3], [7, 0, 3], [7, 5, 3], [0, 5, 3], [7, 0.4, 3], [6.7, 0.4, 3]], float) + 5000
    truth = Wireframe(corners, np.array([[0, 1], [1, 5], [5, 4], [4, 2], [2, 3], [3, 0]]))
    small = Wireframe((corners[:4] - corners[:4].mean(axis=0)) / 4.3, np.array([[0, 1], [1, 2], [2, 3], [3, 0]]))
    assert [mend.blunder for mend in diagnose(small, truth, METRES)] == [Blunder.NORMALISED]
