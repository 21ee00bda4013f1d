import numpy as np
import pytest

from sketchapp.learn.optimisers import RECIPES, CovarianceAdaptation, Evolution


def test_crossover_swaps_weights_within_six_pairs_in_ten():
    evolution, parents = Evolution(RECIPES[1], 0), np.arange(20.0)[:, None] + np.zeros(11)
    broods = np.array([evolution.crossed(parents) for _ in range(300)])
    assert (np.sort(broods, axis=1) == parents).all()
    assert (np.ptp(broods, axis=2) > 0).mean() == pytest.approx(0.6, abs=0.03)


@pytest.mark.parametrize("setting, rate", [(1, 0.008), (2, 0.009)])
def test_mutation_redraws_weights_at_the_thesis_rate(setting, rate):
    mutants = Evolution(RECIPES[setting], 0).mutated(np.full((100_000, 11), -1.0))
    assert (mutants >= 0).mean() == pytest.approx(rate, rel=0.04)


@pytest.mark.parametrize("kind", [Evolution, CovarianceAdaptation])
@pytest.mark.parametrize("setting, pinned", [(1, [0]), (2, [1]), (3, [])])
def test_each_nears_a_known_best_and_keeps_its_pin(kind, setting, pinned):
    optimiser, goal, bests = kind(RECIPES[setting], 0), np.linspace(80, 10, 12), []
    for _ in range(60):
        weights = optimiser.ask()
        assert ((weights >= 0) & (weights <= 100)).all()
        assert np.flatnonzero((weights == 80).all(axis=0)).tolist() == pinned
        errors = np.abs(weights - goal).sum(axis=1)
        bests.append(errors[optimiser.tell(errors)[0]])
    assert bests[-1] < bests[0] / 3
    assert kind is not Evolution or bests == sorted(bests, reverse=True)
