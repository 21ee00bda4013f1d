import numpy as np
import pytest

from sketchapp.solver.model import camera_model

SETTINGS = np.array([0.6, 0.4, 0.1, 0.7, 0.5, 0.3, 0.1, -0.2])
SEEN = np.random.default_rng(0).uniform(-0.5, 0.5, (5, 3))


def test_a_state_is_seen_where_it_was_lifted_from():
    assert camera_model.seen_in(camera_model.state_from(SEEN, SETTINGS)) == pytest.approx(SEEN)


def test_slopes_match_finite_differences():
    state = camera_model.state_from(SEEN, SETTINGS)
    step = np.random.default_rng(1).normal(0, 1e-6, state.shape)
    slopes = camera_model.see(state)[1]
    predicted = (slopes[:, :, :3] @ step[:5, :, None])[:, :, 0] + slopes[:, :, 3:] @ camera_model.settings_of(step)
    assert camera_model.seen_in(state + step) - SEEN == pytest.approx(predicted, abs=1e-10)


def test_the_necker_reversal_makes_the_same_drawing():
    assert camera_model.seen_in(
        camera_model.reversed_in_depth(camera_model.state_from(SEEN, SETTINGS))
    ) == pytest.approx(SEEN * [1, 1, -1])


def test_facing_recovers_the_axes():
    axes = camera_model.rotation(SETTINGS)
    assert np.abs(camera_model.rotation(camera_model.facing(axes[:, [1, 2, 0]])).T @ axes).max(axis=1) == pytest.approx(
        1
    )
