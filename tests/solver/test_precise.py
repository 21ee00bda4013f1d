"""Slight detail survives in a precise drawing, and `exact` is withheld where another solid is as likely."""

import numpy as np
import pytest

from sketchapp.solver.solve import solve
from tests import known_solids as known
from tests.known_solids import dashed, level, outlines, rectangle, shape_error

ISOMETRIC = (45, np.degrees(np.arctan(np.sqrt(0.5))))
VIEWS = [(20, 15), (57, 33), (122, 42), ISOMETRIC]


def tray(floor):
    return known.box(60, 40, 30).holding(known.prism(rectangle(2, 2, 58, 38), floor, 30), {1: 1})


def drafted(outline, inset):
    return known.loft(level(outline, 0), level(inset, 30))


ELL = [[0, 0], [60, 0], [60, 16], [22, 16], [22, 42], [0, 42]]
PARTS = {
    "thin floor": tray(1),
    "foil floor": tray(0.2),
    "top that slopes by 2 degrees": known.extruded([[0, 0], [60, 0], [60, 28], [0, 30]], 40),
    "even draft": drafted(rectangle(0, 0, 60, 40), rectangle(1, 1, 59, 39)),
    "drafted ell": drafted(ELL, [[1, 1], [59, 1], [59, 15], [21, 15], [21, 41], [1, 41]]),
    "long bar": known.box(1000, 10, 10),
    "wire": known.box(1000, 2, 3),
    "trapezium in plan": known.prism([[0, 0], [60, 0], [50, 25], [10, 25]], 0, 20),
}


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("name", PARTS)
def test_slight_detail_is_kept(name, view):
    part = PARTS[name]
    solid = solve(dashed(part, part.seen(*view)))
    assert outlines(solid.faces) == outlines(part.faces)
    assert shape_error(solid, part) < 1e-4


@pytest.mark.parametrize("view", [(20, 15), (38, 34), (57, 33), (122, 42)])
def test_a_roof_that_barely_slopes_does_not_tip_the_base(view):
    plan = np.array([[0, 0], [41.3, 0], [41.3, 19.7], [23.9, 19.7], [23.9, 46.1], [0, 46.1]])
    part = known.loft(level(plan, 0), np.column_stack([plan, 50.3 + plan @ [0.004, 0.019]]))
    assert shape_error(solve(part.drawn(*view)), part) < 1e-4


def test_sizes_that_are_round_by_chance_do_not_make_a_rhombic_pyramid():
    rng = np.random.default_rng(3)
    for _ in range(60):
        width, depth, height = rng.uniform(1, 1.5, 3)
        part = known.pyramid(rectangle(-width, -depth, width, depth), [0, 0, 2 * height])
        assert shape_error(solve(part.drawn(rng.uniform(15, 75), rng.uniform(15, 45))), part) < 1e-3


def test_a_plan_with_two_corners_that_might_be_square_is_a_guess():
    part = known.prism([[0, 0], [6.1, 0], [5.2, 4.3], [0, 3.4]], 0, 2.9)
    solid = solve(part.drawn(wobble=0.001))
    assert solid.status == "underdetermined"
    assert solid.guessed
    assert "Another solid fits" in solid.problems[0].message


@pytest.mark.parametrize("part", [known.box(), known.hip_house(), known.with_pocket(), known.notched_box()])
def test_a_plain_solid_is_no_guess(part):
    solid = solve(part.drawn(wobble=0.001))
    assert (solid.status, solid.guessed) == ("exact", ())


@pytest.mark.parametrize("azimuth", [25, 60, 115, 205])
def test_a_slot_across_a_slanted_side_does_not_turn_the_axes_its_way(azimuth):
    plan = [[0, 0], [5.3, 0], [4.9, 1], [3.7, 1], [3.7, 1.7], [4.62, 1.7], [4.02, 3.2], [0, 3.2]]
    part = known.prism(plan, 0, 1.37)
    assert known.shape_error(solve(part.drawn(azimuth=azimuth)), part) < 1e-6
