"""Pyramids, frustums and hipped roofs, from only the lines in sight. The drawings are simulated."""

import numpy as np
import pytest

from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.facts import Hints
from sketchapp.solver.solve import solve
from tests import known_solids as known
from tests.known_solids import level, rectangle
from tests.solver.test_conventions import in_sight
from tests.solver.test_sight import is_square, roughly, shaken

PARTS = {
    "frustum": known.loft(level(rectangle(-2, -1.5, 2, 1.5), 0), level(rectangle(-1, -0.75, 1, 0.75), 2)),
    "pyramid": known.pyramid(rectangle(-2, -1.5, 2, 1.5), [0, 0, 3]),
    "hipped roof": known.hip_house(),
}


def has_four_equal_hips(solid):
    runs = np.abs(np.diff(solid.vertices[solid.edges], axis=1)[:, 0] @ solid.axes.T)
    hips = runs[np.sort(runs, axis=1)[:, 1] > 1e-6]
    return len(hips) == 4 and np.ptp(hips, axis=0).max() < 1e-6 < hips.min()


@pytest.mark.parametrize("view", [(33, 24), (40, 28), (62, 18)])
@pytest.mark.parametrize("name", PARTS)
def test_a_steady_taper_has_equal_hips(name, view):
    part = PARTS[name]
    solid = solve(shaken(in_sight(part, part.seen(*view)), 0))
    assert len(solid.faces) == len(part.faces)
    assert has_four_equal_hips(solid)


@pytest.mark.parametrize("name", PARTS)
def test_rough_tapers_have_equal_hips(name):
    drawing = in_sight(PARTS[name], PARTS[name].seen(35, 22))
    solids = [solve(roughly(drawing, seed, 0.05)) for seed in range(8)]
    missed = [solid.status for solid in solids if not has_four_equal_hips(solid)]
    assert len(missed) <= 2
    assert "exact" not in missed


@pytest.mark.parametrize("seed", range(6))
def test_a_doodled_frustum_whose_near_hip_looks_upright_is_no_box(seed):
    page = np.array([[0, 80], [210, 0], [390, 100], [90, 250], [210, 210], [300, 260], [185, 295]])
    lines = [[0, 1], [1, 2], [0, 3], [1, 4], [2, 5], [3, 4], [4, 5], [5, 6], [6, 3]]
    drawing = Drawing.checked(page + np.random.default_rng(seed).normal(0, 5, page.shape), lines)
    assert has_four_equal_hips(solve(drawing, Hints(least_error=10)))


def test_a_wild_box_whose_uprights_lean_together_is_no_frustum():
    page = [[0, 0], [3, -1], [5, 0.6], [0.25, 2], [2.9, 1.2], [4.7, 2.5], [2.2, 3.2]]
    lines = [[0, 1], [1, 2], [0, 3], [1, 4], [2, 5], [3, 4], [4, 5], [5, 6], [6, 3]]
    assert is_square(solve(Drawing.checked(page, lines), Hints(least_error=0.25)))
