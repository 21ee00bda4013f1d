from collections import Counter

import numpy as np
import pytest

from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.facts import Fact, Hints, Kind
from sketchapp.solver.solve import solve
from tests import known_solids as known
from tests.known_solids import outlines


def length(solid, a, b):
    return np.linalg.norm(solid.vertices[a] - solid.vertices[b])


def test_a_boxs_assumptions_are_listed():
    kinds = Counter(fact.kind for fact in solve(known.box().drawn(wobble=0.002)).assumptions)
    assert kinds == {
        Kind.RIGHT_ANGLE: 24,
        Kind.PARALLEL: 3,
        Kind.EQUAL: 3,
        Kind.MIRROR: 3,
        Kind.ROTATION: 3,
        Kind.UPRIGHT: 1,
    }


def test_a_required_equality_holds():
    solid = solve(known.box(2, 1.85).drawn(wobble=0.002), Hints(required=(Fact(Kind.EQUAL, ((0, 1), (1, 2))),)))
    assert (solid.status, solid.problems) == ("exact", ())
    assert length(solid, 0, 1) == pytest.approx(length(solid, 1, 2), rel=1e-8)


def test_a_vetoed_parallel_keeps_the_slight_taper_that_was_drawn():
    drawing = known.prism([[0, 0], [3, 0], [2.97, 2], [0, 2]], 0, 1.3).drawn(wobble=0.003)
    assert length(solid := solve(drawing), 0, 1) == pytest.approx(length(solid, 2, 3), rel=1e-8)
    solid = solve(drawing, Hints(vetoed=(Fact(Kind.PARALLEL, ((1, 2), (0, 3))),)))
    assert solid.closed
    assert length(solid, 0, 1) > 1.002 * length(solid, 2, 3)


def test_a_requirement_that_cannot_hold_is_set_aside_and_named():
    solid = solve(known.box().drawn(), Hints(required=(Fact(Kind.PARALLEL, ((0, 1), (1, 2))),)))
    assert known.shape_error(solid, known.box()) < 1e-6
    assert "parallel" in solid.problems[0].message


def test_a_pocket_flips_to_a_boss():
    drawing = known.with_pocket().drawn(elevation=60)
    (pocket,) = (fact for fact in solve(drawing).assumptions if fact.kind == Kind.POCKET)
    solid = solve(drawing, Hints(required=(Fact(Kind.BOSS, pocket.parts[:1]),)))
    assert solid.volume == pytest.approx(3 * 2 * 1.3 + 0.9 * 0.7 * 0.55)


def test_a_forbidden_lid_leaves_an_open_box():
    solid = solve(known.box().drawn(), Hints(vetoed=(Fact(Kind.FACE, ((4, 5, 6, 7),)),)))
    assert (len(solid.faces), solid.closed, solid.status) == (5, False, "underdetermined")


def test_a_forced_face_turns_a_notch_over():
    corners = np.vstack([known.box().vertices, [[1, 0, 1.3], [2, 0, 1.3], [1.5, 0.7, 1.3], [1.5, 0, 0.6]]])
    lines = [edge for edge in known.box().edges.tolist() if edge != [4, 5]]
    lines += [[4, 8], [9, 5], [8, 10], [10, 9], [8, 11], [11, 9], [10, 11]]
    page = known.Known(corners, []).seen()[:, :2]
    drawing = Drawing.checked(page, lines)
    for peak in (10, 11):
        top = (4, 8, peak, 9, 5, 6, 7)
        solid = solve(drawing, Hints(required=(Fact(Kind.FACE, (top,)),)))
        assert outlines([[list(top)]]) < outlines(solid.faces)


@pytest.mark.parametrize(
    "part", [known.with_pocket(), known.extruded([[0, 0], [2, 0], [1, 1.3]], 3), known.hip_house()]
)
def test_each_alternatives_choice_brings_it_back(part):
    drawing = part.drawn(wobble=0.002)
    alternatives = solve(drawing).alternatives
    assert alternatives
    for other in alternatives:
        again = solve(drawing, other.choice)
        assert outlines(again.faces) == outlines(other.faces)
        assert again.vertices == pytest.approx(other.vertices, abs=0.06)


@pytest.mark.parametrize("elevation", [35, -35])
def test_pinned_corners_stay_where_they_were_while_a_rough_boss_is_added(elevation):
    part = known.with_boss()
    seen = part.seen(azimuth=200, elevation=elevation) + np.array([0, 0, 7])
    page = seen[:, :2] + np.random.default_rng(0).normal(0, 0.01, (16, 2)) * (np.arange(16) >= 8)[:, None]
    pinned = tuple(enumerate(seen[:8, 2].tolist()))
    boss = Fact(Kind.BOSS, ((8, 9, 10, 11), (4, 5, 6, 7)))
    solid = solve(Drawing.checked(page, part.edges), Hints(required=(boss,), pinned=pinned))
    assert (solid.status, solid.problems) == ("exact", ())
    assert solid.vertices[:8] == pytest.approx(seen[:8], abs=1e-12)
    assert solid.vertices[8:] == pytest.approx(seen[8:], abs=0.06)


def test_exact_lines_do_not_vouch_for_one_placed_by_eye():
    drawing = known.prism([[0, 0], [3, 0], [2.96, 2], [0, 2]], 0, 1.3).drawn()
    assert length(solid := solve(drawing), 0, 1) > 1.01 * length(solid, 2, 3)
    assert length(solid := solve(drawing, Hints(least_error=0.02)), 0, 1) == pytest.approx(length(solid, 2, 3))
