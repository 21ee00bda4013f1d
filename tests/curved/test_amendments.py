"""The small changes that the search for round solids tries."""

import numpy as np
import pytest

from sketchapp.curved.amendments import moves, reshapings
from sketchapp.curved.csg import bounds
from sketchapp.curved.outlines import fillet, middle_of, turn_through
from sketchapp.curved.readings import redrawn
from sketchapp.curved.search import is_adrift
from sketchapp.curved.tracing import Tracing
from sketchapp.curved.views import ParallelView
from tests.cad.round_bodies import VIEW, block, extruded, rod
from tests.curved.projections import ROUND, document_of, strokes_of

SLAB = block(0.6, 0.4, 0.1)


def reading_of(*sweeps):
    """Held against a hand's drawing of something else, with no dashes, so that every amendment is open."""
    tracing = Tracing.of(document_of(strokes_of(ROUND["cylinder"], dashed=False)).drawing(), error=3.0)
    return redrawn(tracing, ParallelView(VIEW[:, :2].T, np.zeros(2)), sweeps)


@pytest.mark.parametrize("leaving", [1j, -1j, 0.6 + 0.8j])
def test_a_fillet_is_tangent_to_both_sides(leaving):
    (start, turn), end = fillet(2 + 1j, 1, leaving, 0.5)
    assert (start, end) == pytest.approx((1.5 + 1j, 2 + 1j + leaving / 2))
    assert np.angle(end - start) == pytest.approx(turn / 2)
    assert turn_through(start, middle_of(start, end, turn), end) == pytest.approx(np.angle(leaving))


def test_a_cut_with_an_arc_may_become_the_rectangle_about_it():
    cut = extruded((0.2, 0.1), (0.4, 0.1, 0.4, 0.2, 0.1), (0.4, 0.3), (0.2, 0.3), between=(0, 0.1), adds=False)
    (boxed,) = [sweeps[1] for sweeps in moves(reading_of(SLAB, cut)) if len(sweeps) > 1 and not sweeps[1].turns.any()]
    assert (len(boxed.profile), boxed.adds) == (4, False)
    assert bounds(boxed) == pytest.approx(np.array([[0.2, 0.1, 0], [0.5, 0.3, 0.1]]))


def test_an_arc_that_ends_in_a_corner_may_become_a_round_and_a_flat():
    toe = extruded((0, 0), (0.6, 0, 0.5, 0, 0.1), (0.5, 0.1), (0, 0.1), between=(0, 0.3))
    (squared,) = [
        sweep
        for (sweep,) in reshapings(reading_of(toe))
        if len(sweep.profile) == 5 and np.count_nonzero(sweep.turns) == 1
    ]
    assert squared.turns.sum() == pytest.approx(np.pi / 2)
    assert bounds(squared) == pytest.approx(bounds(toe))
    assert (np.abs(squared.chords[squared.turns == 0]).min(axis=1) < 1e-9).all()


@pytest.mark.parametrize(("low", "high", "adrift"), [(0.03, 0.1, False), (0, 0.06, False), (0.02, 0.07, True)])
def test_a_hole_is_adrift_unless_one_end_is_level_with_a_face(low, high, adrift):
    hole = rod(0.05, low, high, at=(0.3, 0.2), adds=False)
    assert is_adrift(hole, (SLAB, hole)) == adrift
