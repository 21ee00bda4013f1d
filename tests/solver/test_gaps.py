"""Drawings in sight that lack lines: short ones left out, and long ones forgotten. They are simulated."""

import numpy as np
import pytest

from sketchapp.document.suggestions import suggested_lines
from sketchapp.geometry.drawing import Drawing
from sketchapp.solver.solve import solve
from tests import known_solids as known
from tests.solver.test_conventions import in_sight
from tests.solver.test_sight import HOUSE, blocks, is_square, roughly, shaken, with_lines

STAIRS = known.extruded([[0, 0], [3, 0], [3, 0.7], [2, 0.7], [2, 1.4], [1, 1.4], [1, 2.1], [0, 2.1]], 2)


def keeping(drawing, kept):
    return Drawing(drawing.vertices, drawing.edges[kept], drawing.hidden[kept])


def without_short_lines(drawing):
    ends = drawing.vertices[drawing.edges]
    lengths = np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1)
    kept = lengths > 0.02 * np.linalg.norm(np.ptp(ends.reshape(-1, 2), axis=0))
    assert not kept.all()
    return keeping(drawing, kept)


def true_corners(drawing, part):
    return np.intersect1d(drawing.edges, np.arange(len(part.vertices)))


@pytest.mark.parametrize("seed", range(3))
def test_a_wall_between_shallow_pilasters_is_bridged_to_them(seed):
    wall = blocks([[0, 0, 0], [0.6, 0.7, 4]], [[0.6, 0.12, 0], [4.4, 0.58, 4]], [[4.4, 0, 0], [5, 0.7, 4]])
    solid = solve(shaken(without_short_lines(in_sight(wall, wall.seen(25, 30))), seed))
    assert (solid.closed, len(solid.faces), is_square(solid)) == (True, len(wall.faces), True)


def test_a_sliver_whose_end_goes_out_of_sight_keeps_its_corner():
    part = blocks([[0, 0, 0], [3, 2, 2]], [[0, 2, 0], [2, 3, 1.62]])
    drawing = without_short_lines(in_sight(part, part.seen(30, 20)))
    solid = solve(drawing)
    assert solid.closed and is_square(solid)
    assert np.isin(true_corners(drawing, part), solid.edges).all()


@pytest.mark.parametrize("part", [HOUSE, STAIRS], ids=["house", "stairs"])
@pytest.mark.parametrize("rough", [False, True])
def test_a_forgotten_line_is_suggested_and_the_solid_shown(part, rough):
    drawing = in_sight(part, part.seen(33, 28))
    drawing = roughly(drawing, 1, sway=0.03) if rough else drawing
    long_ways = np.ptp(part.vertices[drawing.edges], axis=1)[:, 1] > 1
    forgotten = np.flatnonzero(long_ways & (drawing.degrees[drawing.edges] == 3).all(axis=1))[0]
    rest = keeping(drawing, np.arange(len(drawing.edges)) != forgotten)
    solid = solve(rest)
    assert (solid.status, len(solid.faces)) == ("underdetermined", len(part.faces))
    assert np.sort(suggested_lines(rest, solid)).tolist() == [sorted(drawing.edges[forgotten])]


def test_both_diagonals_of_a_cross_lie_on_the_gable():
    view = (40, 20)
    cross = [[[0, 0, 0], [2, 0, 1]], [[2, 0, 0], [0, 0, 1]]]
    drawing = with_lines(in_sight(HOUSE, HOUSE.seen(*view)), HOUSE, view, cross)
    assert [len(solve(roughly(drawing, seed)).faces) for seed in range(4)] == [7] * 4


def test_a_back_that_leans_every_way_is_a_guess():
    page = [[1, 2.5], [0, 0], [2, 0], [2.4, 0.6]]
    solid = solve(Drawing.checked(page, [[0, 1], [0, 2], [0, 3], [1, 2], [2, 3]]))
    assert len(solid.faces) == 5 or (solid.status == "underdetermined" and solid.guessed)
