"""Round solids, from their drawings."""

from dataclasses import replace

import numpy as np
import pytest

import sketchapp
from sketchapp import Arc, Document, Part
from sketchapp.cad.curved_solid import MOST_CURVES, solve_swept
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.facts import Hints, Kind
from sketchapp.vectorise.ink import InkStroke
from tests.cad.round_bodies import VIEW, block, census, circle, cylinder_lines, extruded, rod, turned
from tests.curved.projections import ROUND, assert_is, by_hand, document_of, drilled_plate, strokes_of
from tests.hand import Hand
from tests.vectorise.round_figures import scanned


@pytest.mark.parametrize(
    "name",
    [
        "cylinder",
        "cone",
        "ball",
        "shaft",
        "dome",
        "tube",
        "arch",
        "link",
        "flange",
        "pulley",
        "plate",
        "bracket",
    ],
)
def test_a_precise_drawing_with_dashes_is_exact(name):
    solid = document_of(strokes_of(ROUND[name])).solve()
    assert solid.status == "exact"
    assert_is(solid, ROUND[name], 0.003)


@pytest.mark.parametrize("name", ["cylinder", "cone", "dome", "tube", "arch", "link", "flange"])
def test_the_lines_in_sight_are_enough(name):
    assert_is(document_of(strokes_of(ROUND[name], dashed=False)).solve(), ROUND[name], 0.003)


@pytest.mark.parametrize(("seed", "name"), list(enumerate(["cylinder", "cone", "tube", "arch", "link", "flange"])))
def test_a_wobbly_hand_gives_true_surfaces(seed, name):
    assert_is(document_of(by_hand(strokes_of(ROUND[name]), seed)).solve(), ROUND[name], 0.04)


@pytest.mark.parametrize("seed", range(3))
def test_a_hands_small_rounded_corners_take_their_plane_from_their_loop(seed):
    assert_is(document_of(by_hand(strokes_of(ROUND["hollow block"]), seed)).solve(), ROUND["hollow block"], 0.04)


def test_a_rival_with_a_face_fewer_denies_the_tick():
    bar = [extruded((0, 0), (60, 0), (60, 1.5, 52, 1.5, 8), (52, 9.5), (0, 9.5), between=(0, 30))]
    assert document_of(strokes_of(bar)).solve().status == "exact"
    problems = document_of(by_hand(strokes_of(bar), 0)).solve().problems
    assert [problem.message for problem in problems] == [
        "Some of its details are no larger than the wobble of the lines"
    ]


def test_rims_drawn_with_compasses_are_circles():
    def bow(height, side, hidden):
        start = -side * np.pi / 2 - 0.42
        return replace(Arc.of((0, height + side * 100 * np.cos(0.42)), 100 * np.eye(2), start, 0.84), hidden=hidden)

    half = 100 * np.sin(0.42)
    corners = [(-half, 0), (-half, 110), (0, 180), (half, 110), (half, 0)]
    arcs = [bow(height, side, side < 0) for height in (0, 110) for side in (1, -1)]
    solid = sketchapp.reconstruct(corners, [(0, 1), (1, 2), (2, 3), (3, 4)], arcs=arcs)
    assert census(Part.of(solid).shape) == {"Plane": 1, "Cylinder": 1, "Cone": 1}


def test_a_chamfer_on_the_far_end_is_no_step():
    stud = [rod(30, 0, 12, axis=1), replace(turned((0, 12), (20, 12), (20, 70), (15, 78), (0, 78)), axis=1)]
    assert_is(document_of(strokes_of(stud, dashed=False)).solve(), stud, 0.003)


def test_a_small_lone_ellipse_in_a_scan_is_a_hole(tmp_path):
    drilled = [block(80, 50, 30), rod(6, 0, 30, at=(25, 25), adds=False)]
    strokes = strokes_of(drilled, dashed=False)
    left, top = np.vstack([stroke.path * [1, -1] for stroke in strokes]).min(axis=0)
    strokes = [InkStroke(stroke.path * [1, -1] - [left - 30, top - 30]) for stroke in strokes]
    scanned(strokes, size=(700, 600)).save(tmp_path / "block.png")
    solid = sketchapp.load(tmp_path / "block.png").solve()
    assert solid.status == "underdetermined"
    assert_is(solid, drilled, 0.01)


def test_a_cross_hole_may_stop_at_the_bore():
    collar = [rod(30, -20, 20, axis=1), rod(13, -20, 20, axis=1, adds=False), rod(7, 0, 30, adds=False)]
    assert document_of(strokes_of(collar, dashed=False)).solve().status == "underdetermined"


def test_the_solid_lands_on_its_drawing():
    document = document_of(strokes_of(ROUND["bracket"]))
    solid, drawn = document.solve(), document.drawing().vertices
    assert np.abs(solid.camera.project(solid.vertices)[: len(drawn), :2] - drawn).max() < 1


def test_a_cylinder_may_be_cut_off_at_a_slant():
    drawing, rise = cylinder_lines(20, 0, 55), VIEW[2, :2]
    slant = np.array([[20, 0, 0], [0, 20, 0]]) @ VIEW[:, :2] + np.outer([0, 12], rise)
    ends = drawing.vertices.copy()
    ends[[1, 3]] = drawing.arcs[0].centre + np.outer([1, -1], slant[:, 0] @ slant / 20)
    drawing = replace(drawing, vertices=ends, arcs=(Arc.of(drawing.arcs[0].centre, slant), *drawing.arcs[1:]))
    assert_is(solve_swept(drawing, Hints()), ROUND["mitre"], 0.003)


def test_an_oblique_front_keeps_its_true_circles():
    shear = 0.5 * np.array([np.cos(0.7), np.sin(0.7)])
    aside, far = 40 * np.array([-np.sin(0.7), np.cos(0.7)]), 120 * shear
    arcs = [Arc.of((0, 0), 40 * np.eye(2)), Arc.of(far, 40 * np.eye(2), 0.7 - np.pi / 2, np.pi)]
    drawing = Drawing.checked([aside, aside + far, -aside, far - aside], [(0, 1), (2, 3)], arcs=arcs)
    solid = solve_swept(drawing, Hints())
    assert solid.camera.projection == "oblique"
    assert_is(solid, [rod(40, 0, 120)], 0.003)


def test_a_cylinder_may_be_drawn_see_through():
    strokes = [replace(stroke, hidden=False) for stroke in strokes_of(ROUND["cylinder"])]
    solid = document_of(strokes).solve()
    assert solid.status == "exact"
    assert solid.axes[2, 2] > 0  # it is seen from above
    assert_is(solid, ROUND["cylinder"], 0.003)


def test_a_doodled_can_with_a_flat_foot_is_a_cylinder():
    hand = Hand(3, wobble=4, miss=8)
    paths = [
        hand.curve((0, 300), np.diag([130, 45])),
        hand.stroke((-130, 300), (-125, 0), (0, -20), (128, 0), (130, 300)),
    ]
    assert census(Part.of(document_of(list(map(InkStroke, paths))).solve()).shape)["Plane"] == 2


def test_a_lone_circle_on_a_boss_is_a_guessed_hole_through_all():
    plain = [rod(40, 0, 8), rod(20, 8, 35)]
    body = document_of(strokes_of(plain)).drawing()
    top = max(body.arcs, key=lambda arc: arc.centre[1])
    bore = Arc.of(top.centre, 0.55 * np.array(top.radii))
    solid = Document.from_drawing(replace(body, arcs=(*body.arcs, bore))).solve()
    assert solid.status == "underdetermined"
    assert_is(solid, [*plain, rod(11, 0, 35, adds=False)], 0.003)


def test_a_stray_curve_is_marked_and_denies_the_tick():
    drawing = cylinder_lines(20, 0, 50)
    solid = solve_swept(replace(drawing, arcs=(*drawing.arcs, Arc.of((35, 20), np.diag([3.0, 5.0]), 0, 4))), Hints())
    assert solid.status == "underdetermined"
    assert [problem.arcs for problem in solid.problems] == [(3,)]
    assert_is(solid, [rod(20, 0, 50)], 0.003)


def test_regularities_of_circles_are_listed_and_can_be_vetoed():
    document = document_of(by_hand(strokes_of([turned((0, 0), (20.3, 0), (19.7, 50), (0, 50))]), 1))
    solid = document.solve()
    assert {Kind.COAXIAL, Kind.EQUAL_RADIUS} <= {fact.kind for fact in solid.assumptions}
    assert census(Part.of(solid).shape) == {"Plane": 2, "Cylinder": 1}
    vetoed = tuple(fact for fact in solid.assumptions if fact.kind is Kind.EQUAL_RADIUS)
    freed = solve_swept(document.drawing(), replace(document.hints, vetoed=vetoed))
    assert census(Part.of(freed).shape) == {"Plane": 2, "Cone": 1}


def test_tangent_lines_are_listed():
    kinds = [fact.kind for fact in document_of(strokes_of(ROUND["link"], dashed=False)).solve().assumptions]
    assert kinds.count(Kind.TANGENT) >= 4


def test_many_holes_are_all_found():
    sweeps = drilled_plate(9)
    assert_is(solve_swept(document_of(strokes_of(sweeps)).drawing(), Hints()), sweeps, 0.003)


def test_outlines_alone_are_unfinished():
    solid = sketchapp.reconstruct([], [], arcs=[circle(np.zeros(3), 20), circle(np.array([0, 0, 60]), 20)])
    assert (solid.status, solid.faces) == ("incomplete", [])


@pytest.mark.parametrize("seed", range(4))
def test_random_curves_get_a_status_and_never_the_tick(seed):
    rng = np.random.default_rng(seed)
    arcs = [Arc.of(rng.uniform(0, 100, 2), rng.normal(0, 25, (2, 2)), 0, rng.uniform(1, 6)) for _ in range(5)]
    solid = sketchapp.reconstruct(rng.uniform(0, 100, (6, 2)), [(0, 1), (1, 2), (2, 0), (3, 4), (4, 5)], arcs=arcs)
    assert solid.status != "exact"
    assert solid.problems


def test_an_ellipse_that_is_seen_edge_on_is_only_a_stray():
    drawing = cylinder_lines(20, 0, 50)
    solid = solve_swept(replace(drawing, arcs=(*drawing.arcs, Arc((40, 20), ((5, 0), (10, 0))))), Hints())
    assert [problem.arcs for problem in solid.problems] == [(3,)]


def test_too_many_curves_are_refused():
    arcs = [Arc.of((3 * k, k % 7), np.diag([1, VIEW[2, 2]])) for k in range(MOST_CURVES + 1)]
    solid = solve_swept(Drawing.checked([], [], arcs=arcs), Hints())
    assert solid.status == "gave_up"
    assert str(MOST_CURVES) in solid.problems[0].message
