import numpy as np
import pytest
from scipy.spatial import KDTree

from sketchapp.document.document import Document
from sketchapp.document.joining import with_strokes
from sketchapp.vectorise import freehand
from tests import known_solids as known
from tests.hand import Hand

ELL = [(0, 0), (0, 200), (160, 260), (160, 220), (40, 175), (40, 15), (0, 0)]


def sketched(*strokes, seed=0, document=None):
    hand, document = Hand(seed), document or Document()
    for corners in strokes:
        path = hand.stroke(*corners)
        assert not freehand.is_scribble(path)
        document = with_strokes(document, freehand.straight_lines(path), 1)
    return document


def counts(document):
    return len(document.vertices), len(document.lines)


@pytest.mark.parametrize("seed", range(8))
def test_one_stroke_keeps_its_corners(seed):
    document = sketched(ELL, seed=seed)
    assert counts(document) == (6, 6)
    assert KDTree(document.drawing().vertices).query(ELL)[0].max() < 12


@pytest.mark.parametrize("seed", range(4))
def test_a_box_sketched_line_by_line_solves(seed):
    drawing = known.box().drawn()
    solid = sketched(*(110 * drawing.vertices[drawing.edges]), seed=seed).solve()
    assert (len(solid.vertices), len(solid.faces), solid.status) == (8, 6, "exact")


def test_going_over_a_line_leaves_one():
    line = [(0, 0), (200, 50)]
    assert counts(sketched([*line, *line])) == counts(sketched(line, line[::-1], line)) == (2, 1)


def test_a_line_drawn_in_overlapping_parts_is_whole():
    document = sketched([(0, 0), (160, 40)], [(80, 20), (300, 75)])
    assert document.drawing().vertices == pytest.approx(np.array([(0, 0), (300, 75)]), abs=8)


def test_an_overshoot_is_trimmed_and_a_tee_splits_its_bar():
    assert counts(sketched([(0, 0), (210, 0)], [(200, -8), (200, 150)])) == (3, 2)
    assert counts(sketched([(0, 0), (200, 0)], [(100, 0), (100, 150)])) == (4, 3)


def test_finished_corners_stay_put():
    before = sketched(ELL)
    after = sketched([(5, 203), (-90, 250)], document=before)
    assert before.vertices.items() < after.vertices.items()
    assert counts(after) == (7, 7)
