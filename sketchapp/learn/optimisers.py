"""Two ways of proposing weights: the thesis's evolution (Algorithm 4), and CMA-ES."""

from typing import NamedTuple, Protocol

import numpy as np

from sketchapp.geometry.arrays import Floats, Ints
from sketchapp.hillclimb.settings import PRESETS, Regularity

HIGHEST, PINNED = 100.0, 80.0  # weights run from 0 to the first; a pinned one stays at the second
DECIMALS = 2  # so that weights as they are printed are the weights that were judged


class Recipe(NamedTuple):
    pinned: Regularity | None  # only ratios of weights matter, so one may be held still
    mutation: float  # pMut
    crossover: float = 0.6  # pCross
    mutation_per_weight: float = 0.01  # pMutPerBit
    population: int = 20

    @property
    def free(self) -> list[Regularity]:
        return [regularity for regularity in Regularity if regularity is not self.pinned]

    def weights(self, genes: Floats) -> Floats:
        """(k, 12) weights, from rows of the free ones."""
        weights = np.full((len(genes), len(Regularity)), PINNED)
        weights[:, self.free] = genes
        return weights.round(DECIMALS)


RECIPES = {  # Learning 1 to 3 of section 4.2
    1: Recipe(Regularity.MSDA, mutation=0.8),
    2: Recipe(Regularity.FACE_PLANARITY, mutation=0.9),
    3: Recipe(None, mutation=0.9),
}


class Optimiser(Protocol):
    def ask(self) -> Floats:
        """(k, 12) weights to judge."""

    def tell(self, errors: Floats) -> Ints:
        """Hear their (k,) errors. Returns the indices of those that make up the population now, best first."""


class Evolution:
    """A (μ + λ) genetic algorithm: the best of the parents and their changed offspring survive."""

    def __init__(self, recipe: Recipe, seed: int) -> None:
        self._recipe, self._rng = recipe, np.random.default_rng(seed)
        self._genes = self._rng.uniform(0, HIGHEST, (recipe.population, len(recipe.free)))

    def ask(self) -> Floats:
        return self._recipe.weights(self._genes)

    def tell(self, errors: Floats) -> Ints:
        survivors = np.argsort(errors, kind="stable")[: self._recipe.population]
        parents = self._genes[survivors]
        # A copy would add nothing, and copies of the best would soon be all there was to breed from.
        self._genes = np.unique(np.vstack([parents, self.mutated(self.crossed(parents))]), axis=0)
        return survivors

    def crossed(self, parents: Floats) -> Floats:
        """Offspring by uniform crossover: parents pair at random, and a crossing pair swaps each weight or not."""
        pairs = self._rng.permutation(parents).reshape(2, len(parents) // 2, -1)
        crossing = self._rng.random((pairs.shape[1], 1)) < self._recipe.crossover
        swapped = crossing & (self._rng.random(pairs.shape[1:]) < 0.5)
        return np.where(swapped, pairs[::-1], pairs).reshape(parents.shape)

    def mutated(self, genes: Floats) -> Floats:
        mutating = self._rng.random((len(genes), 1)) < self._recipe.mutation
        redrawn = mutating & (self._rng.random(genes.shape) < self._recipe.mutation_per_weight)
        return np.where(redrawn, self._rng.uniform(0, HIGHEST, genes.shape), genes)


class CovarianceAdaptation:
    """CMA-ES, in the same range, from the manual weights. It varies square roots: small weights need small steps."""

    def __init__(self, recipe: Recipe, seed: int) -> None:
        from cmaes import CMA

        count = len(recipe.free)
        self._recipe, self._roots = recipe, np.empty((0, count))
        manual = np.array(PRESETS["manual"])
        manual = manual * (0.5 if recipe.pinned is None else PINNED / manual[recipe.pinned])  # with room to grow
        self._strategy = CMA(np.sqrt(manual[recipe.free] / HIGHEST), 0.2, np.tile([0.0, 1.0], (count, 1)), seed=seed)

    def ask(self) -> Floats:
        self._roots = np.array([self._strategy.ask() for _ in range(self._strategy.population_size)])
        return self._recipe.weights(HIGHEST * self._roots**2)

    def tell(self, errors: Floats) -> Ints:
        if len(errors) == len(self._roots):  # the budget may cut the last generation short
            self._strategy.tell(list(zip(self._roots, errors, strict=True)))
        return np.argsort(errors, kind="stable")
