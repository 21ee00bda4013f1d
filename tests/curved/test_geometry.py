"""The solver's own geometry, against OpenCASCADE's and against finite differences."""

import numpy as np
import pytest
from scipy.spatial import KDTree

from sketchapp.cad import kernel
from sketchapp.cad.page import Style
from sketchapp.cad.swept_body import shape_of
from sketchapp.curved.conditions import holding, numbers_of, obeying, structure_of
from sketchapp.curved.csg import bounds, contains, packed
from sketchapp.curved.edges import FOLD, HIDDEN, SMOOTH, lines_of
from sketchapp.geometry.sweeps import Sweep
from tests.cad.round_bodies import VIEW
from tests.curved.projections import ROUND, curves_of


def scaled(name):
    return tuple(Sweep(s.axis, s.turned, s.profile / 100, s.place / 100, s.adds) for s in ROUND[name])


@pytest.mark.parametrize("name", ROUND)
def test_the_points_inside_give_the_true_volume(name):
    low, high = np.array([bounds(sweep) for sweep in ROUND[name]]).swapaxes(0, 1)
    points = np.random.default_rng(0).uniform(low.min(axis=0), high.max(axis=0), (100_000, 3))
    volume = contains(packed(ROUND[name]), points).mean() * np.prod(high.max(axis=0) - low.min(axis=0))
    assert volume == pytest.approx(kernel.volume(shape_of(tuple(ROUND[name]))), rel=0.02)


@pytest.mark.parametrize("name", ["cone", "dome", "arch", "link", "mitre", "pulley", "plate", "bracket"])
def test_the_lines_in_sight_are_those_of_hidden_line_removal(name):
    samples = lines_of(packed(scaled(name)), tuple(VIEW[:, 2]), FOLD)
    ours = 100 * samples[(samples[:, HIDDEN] < 1) & (samples[:, SMOOTH] == 0), :3] @ VIEW[:, :2]
    curves = curves_of(ROUND[name])
    theirs = [
        curve.Value(t).Coord()[:2]
        for curve, style in curves
        if style is Style.VISIBLE
        for t in np.linspace(curve.FirstParameter(), curve.LastParameter(), 400)
    ]
    assert np.percentile(KDTree(theirs).query(ours)[0], 99) < 0.4
    assert np.percentile(KDTree(ours).query(theirs)[0], 97) < 1.2


def test_the_slopes_of_conditions_are_their_derivatives():
    sweeps, rng = [*ROUND["link"], *ROUND["ring"]], np.random.default_rng(1)
    numbers = numbers_of(sweeps) + rng.normal(0, 0.5, len(numbers_of(sweeps)))
    step = rng.normal(0, 1e-6, len(numbers))
    for relations in structure_of(sweeps):
        assert np.allclose(
            relations.at(numbers).after(step), relations.at(numbers + step).residuals, rtol=0, atol=1e-10
        )


def test_shaken_sweeps_come_back_to_what_held():
    relations, numbers = holding(ROUND["bracket"]), numbers_of(ROUND["bracket"])
    mended = obeying(numbers + np.random.default_rng(2).normal(0, 0.2, len(numbers)) * (numbers != 0), relations)
    assert np.abs(relations.at(mended).residuals).max() < 1e-9
    assert np.abs(mended - numbers).max() < 1
