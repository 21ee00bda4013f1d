"""Wireframes with few edges along any axis, whose depth comes from a mirror, level rings or the view."""

import numpy as np
import pytest

from sketchapp.solver.solve import solve
from tests import known_solids as known
from tests.known_solids import dashed, level, outlines, polygon, rectangle, shaken, shape_error

VIEWS = [(20, 18), (33, 24), (57, 33), (122, 42), (200, 28), (250, 20)]
DECK = np.array([[0, -1], [3, -0.7], [4.2, 0], [3, 0.7], [0, 1], [-1, 0]])
RING = polygon(7) * np.random.default_rng(1).uniform(0.8, 1.2, (7, 1))


@pytest.mark.parametrize("view", [(33, 24), (57, 33), (200, 28), (250, 20)])
def test_a_boat_gets_its_depth_from_its_mirror(view):
    boat = known.loft(level(DECK, 0), level(DECK * 1.3 - [0.3, 0], 1.2))
    assert shape_error(solve(shaken(boat, view, 0.002)), boat) < 0.015


@pytest.mark.parametrize("view", VIEWS)
def test_a_rock_of_level_rings_is_a_solid_and_a_guess(view):
    rings = [(1, 0, 0), (1.3, 0.1, 0.7), (0.9, 0.25, 1.5), (0.4, 0.1, 2)]
    rock = known.loft(*(level(RING * size + shift, height) for size, shift, height in rings))
    solid = solve(shaken(rock, view, 0.002))
    assert outlines(solid.faces) == outlines(rock.faces)
    assert solid.status == "underdetermined"


@pytest.mark.parametrize("azimuth", [25, 35, 120, 140])
def test_a_taper_that_perspective_cancels_is_no_box(azimuth):
    part = known.loft(level(rectangle(-2, -1.5, 2, 1.5), -1.8), level(rectangle(-1.5, -1.125, 1.5, 1.125), 1.8))
    seen = part.seen(azimuth, 36)
    seen /= 1 - seen[:, 2:] / 16
    seen[:, :2] += np.random.default_rng(azimuth).normal(0, 0.01, (8, 2))
    solid = solve(dashed(part, seen))
    assert shape_error(solid, part) < 0.015 or solid.status == "underdetermined"
    assert min(shape_error(each, part) for each in [solid, *solid.alternatives[:2]]) < 0.015


@pytest.mark.parametrize("azimuth", [17, 66, 111])
def test_an_isometric_view_says_which_corner_of_a_plan_is_square(azimuth):
    part = known.prism([[0, 0], [6.13, 0], [5.21, 4.37], [0, 3.41]], 0, 2.93)
    solid = solve(shaken(part, (azimuth, np.degrees(np.arctan(np.sqrt(0.5)))), 0))
    assert shape_error(solid, part) < 1e-6


def test_a_shaky_frustum_that_passes_for_a_rough_box_is_a_guess():
    part = known.loft(level(rectangle(-2, -1.5, 2, 1.5), 0), level(rectangle(-1.5, -1.125, 1.5, 1.125), 5))
    assert solve(shaken(part, (20, 18), 0.007)).status == "underdetermined"
