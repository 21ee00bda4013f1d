import numpy as np
import pytest

import sketchapp
from sketchapp.roofs.metrics.wed import edit_distance, one_line
from tests.roofs.houses import GABLE, GUESS, arrays, case_arrays, official_cases

TERMS = ("vertex_translation", "vertex_deletion", "vertex_insertion", "edge_deletion", "edge_insertion", "total")


def terms(result):
    return [getattr(result, name) for name in TERMS]


def test_every_official_term_is_reproduced(shared):
    for case in official_cases(shared):
        for key, preregister in ("wed", True), ("wed_unregistered", False):
            result = sketchapp.wed(*case_arrays(case), preregister=preregister)
            assert terms(result) == pytest.approx([case[key][name] for name in TERMS], abs=1e-9), case["name"]


@pytest.mark.parametrize(
    ("prediction", "preregister", "expected"),
    [
        (GUESS, True, [6.159843, 0, 5.830952, 12.179921, 13.605551, 0.850392]),
        (GUESS, False, [2.023996, 0, 5.830952, 11.928118, 13.605551, 0.751620]),
        (one_line(6), True, [33.825206, 0, 0, 0, 0, 0.761448]),
        (one_line(8), True, [33.825206, 5.830952, 0, 0, 0, 0.892710]),
    ],
)
def test_known_values(prediction, preregister, expected):
    assert terms(edit_distance(prediction, GABLE, preregister)) == pytest.approx(expected, abs=1e-6)


def test_a_reversed_edge_costs_only_in_the_official_number():
    points = [(i, i * i / 8, 0) for i in range(9)]
    assert sketchapp.wed(points, [(8, 0)], points, [(0, 8)]).total == pytest.approx(2)
    assert sketchapp.wed(points, [(7, 0)], points, [(0, 7)]).total == pytest.approx(0)
    assert sketchapp.wed(points, [(8, 0)], points, [(0, 8)], corrected=True).total == pytest.approx(0)


def test_an_unmatched_vertex_listed_first_costs_more_only_in_the_official_number():
    given = np.vstack([[30, 30, 0], GABLE.vertices]), np.vstack([GABLE.edges, [0, 2]]) + 1, *arrays(GABLE), False
    assert sketchapp.wed(*given).total == pytest.approx(0.880091, abs=1e-6)
    assert sketchapp.wed(*given, corrected=True).total == pytest.approx(0.328155, abs=1e-6)


def test_costs_land_on_the_geometry_to_blame():
    _, _, inserted, cut, added = edit_distance(GUESS, GABLE).terms
    assert np.flatnonzero(inserted.costs).tolist() == [3]
    assert np.flatnonzero(cut.costs).tolist() == [5]
    assert added.costs == pytest.approx([0, 10, 0, 0, 13**0.5, 0, 0])


def test_empty_and_stray_predictions_have_a_score():
    assert sketchapp.wed([], [], *arrays(GABLE)).total == pytest.approx(1 + 3 * 11.661904 / 44.422205)
    assert sketchapp.wed(GABLE.vertices, [*GABLE.edges, (0, 99), (-1, 2), (3, 3)], *arrays(GABLE)).total < 1e-12


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (([[0, 0, np.nan]], [], *arrays(GABLE)), "prediction: vertex 0 is NaN"),
        (([[0, 0]], [], *arrays(GABLE)), "rows of 3"),
        ((GABLE.vertices, [[0, 0.5]], *arrays(GABLE)), "whole-number"),
        ((np.zeros((6000, 3)), [], *arrays(GABLE)), "over the limit"),
        ((*arrays(GABLE), GABLE.vertices, []), "no edges"),
        ((*arrays(GABLE), GABLE.vertices, [[0, 6]]), "does not exist"),
    ],
)
def test_malformed_input_is_named(given, message):
    with pytest.raises(ValueError, match=message):
        sketchapp.wed(*given)
