import numpy as np
import pytest

from sketchapp.constraints import conditions

POINTS = np.array([[0.0, 0, 0], [3, 0, 0], [0, 4, 0], [1, 1, 2]])
ALL = np.array([[0, 1, 2, 3]])


@pytest.mark.parametrize(
    ("rows", "residual"),
    [
        (conditions.square_to(np.array([[0, 3]]), [0, 0, 1], 0.5), 1.5),
        (conditions.angles([[0, 1, 1, 2]], 10), -6),
        (conditions.equal_lengths([[1, 2, 0, 1]]), 2),
        (conditions.lengths([[1, 2]], 4.5), 0.5),
        (conditions.on_planes(ALL), 2),
    ],
)
def test_residuals_are_distances(rows, residual):
    assert rows.at(POINTS).residuals == pytest.approx([residual])


@pytest.mark.parametrize(
    "rows",
    [
        conditions.square_to(np.array([[0, 3]]), [0.6, 0, 0.8]),
        conditions.angles(ALL, 2, 0.3),
        conditions.equal_lengths([[0, 1, 1, 3]]),
        conditions.lengths([[1, 3]], 1),
        conditions.parallels(ALL, POINTS),
        conditions.on_planes(ALL),
    ],
)
def test_slopes_match_finite_differences(rows):
    rng = np.random.default_rng(0)
    points, step = POINTS + rng.normal(0, 0.2, (4, 3)), rng.normal(0, 1e-6, 12)
    assert rows.at(points).after(step) == pytest.approx(rows.at(points + step.reshape(4, 3)).residuals, abs=1e-10)
