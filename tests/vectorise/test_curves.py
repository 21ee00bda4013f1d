"""Cutting ink into lines and arcs."""

from itertools import pairwise

import numpy as np
import pytest

from sketchapp.geometry.arcs import Arc
from sketchapp.vectorise import freehand
from sketchapp.vectorise.curves import curved_drawing
from sketchapp.vectorise.ink import InkStroke, resampled
from sketchapp.vectorise.picture.tracer import TracedPicture
from sketchapp.vectorise.roundness import Roundness, roundness_of
from sketchapp.vectorise.splicing import with_dashes_joined
from tests.hand import DOODLES, Hand, QuickHand
from tests.vectorise.round_figures import apart, by_hand, cylinder, line, paths_of, rim, scanned, tube, vase


def counts(drawing):
    return len(drawing.edges), sorted((arc.closed, arc.hidden) for arc in drawing.arcs)


def true_paths(strokes, hidden):
    return [stroke.path for stroke in strokes if stroke.hidden == hidden]


@pytest.mark.parametrize("seed", range(20))
def test_an_exact_arc_is_recovered_at_any_scale_and_place(seed):
    random = np.random.default_rng(seed)
    scale = 10 ** random.uniform(-3, 5)
    tilt = np.linalg.qr(random.normal(size=(2, 2)))[0] * scale * [[1], [random.uniform(0.15, 1)]]
    truth = Arc.of(scale * random.normal(0, 50, 2), tilt, random.uniform(-7, 7), random.uniform(1.6, 8))
    drawing, error, *_ = curved_drawing([InkStroke(truth.path())])
    (arc,) = drawing.arcs
    assert (error, len(drawing.edges), arc.closed) == (0, 0, truth.closed)
    assert arc.centre == pytest.approx(truth.centre, abs=1e-6 * scale)
    assert arc.ends[0] == pytest.approx(truth.ends[0], abs=1e-6 * scale)


def test_one_path_round_a_slot_is_cut_where_its_lines_are_tangent():
    ends = [rim((300, 0), (60, 30), -90, 90).path, rim((0, 0), (60, 30), 90, 270).path]
    ring = np.roll(np.vstack(ends), 20, axis=0)
    drawing = curved_drawing([InkStroke(np.vstack([ring, ring[:1]])), line((0, 30), (0, 90))]).drawing
    assert [arc.sweep for arc in drawing.arcs] == pytest.approx([np.pi] * 2, abs=0.06)
    assert {(0, 30), (300, 30), (0, -30), (300, -30)} <= set(map(tuple, drawing.vertices.round(6).tolist()))


def test_a_circle_written_as_many_lines_is_one_arc_unless_its_facets_are_drawn():
    top = rim((0, 0), (100, 40)).path[::4]
    sides = [line(*ends) for ends in pairwise(rim((0, 0), (100, 40)).path)]
    assert counts(curved_drawing(sides).drawing) == (0, [(True, False)])
    facets = [line(corner, np.add(corner, (0, 150))) for corner in top[:16]]
    assert not curved_drawing([InkStroke(top), *facets]).drawing.arcs


@pytest.mark.parametrize("sides", [5, 6, 8, 12])
def test_a_regular_polygon_is_no_circle(sides):
    corners = rim((0, 0), (100, 60)).path[:: 120 // sides]
    assert counts(curved_drawing([InkStroke(corners)]).drawing) == (sides, [])


@pytest.mark.parametrize("seed", range(8))
def test_a_wobbly_tube_keeps_its_loops_and_its_dashes(seed):
    reading = curved_drawing(by_hand(tube(), seed))
    assert counts(reading.drawing) == counts(curved_drawing(tube()).drawing)
    assert 1.5 < reading.error < 4
    assert roundness_of(reading) is Roundness.PLAIN
    assert all(apart(paths_of(reading.drawing, kind), true_paths(tube(), kind)) < 9 for kind in (False, True))


@pytest.mark.parametrize("seed", range(4))
def test_a_stroke_may_run_on_from_a_line_into_a_curve(seed):
    top, left, right, bottom = cylinder(dashed=False)
    wall = InkStroke(np.vstack([right.path, bottom.path, left.path[::-1]]))
    drawing = curved_drawing(by_hand([top, wall], seed, wobble=1.0)).drawing
    assert counts(drawing) == (2, [(False, False), (True, False)])


@pytest.mark.parametrize("hand", [Hand, QuickHand])
@pytest.mark.parametrize("seed", range(5))
def test_a_rough_straight_line_is_no_arc(hand, seed):
    stroke = hand(seed).stroke((20, 40), (330, 190))
    assert not curved_drawing([InkStroke(stroke)], rough=True).drawing.arcs
    lines, arcs = freehand.lines_and_arcs(stroke)
    assert lines
    assert not arcs


@pytest.mark.parametrize("name", DOODLES)
def test_a_doodle_with_flat_faces_is_never_plainly_round(name):
    for seed in range(5):
        strokes = list(map(InkStroke, QuickHand(seed).doodle(DOODLES[name][0])))
        assert roundness_of(curved_drawing(strokes, rough=True)) < Roundness.PLAIN


def test_dashes_drawn_one_by_one_are_a_hidden_arc():
    *solid, back = cylinder()
    points = resampled(back.path, 3.0)
    dashes = [InkStroke(points[k : k + 5]) for k in range(0, len(points) - 4, 8)]
    assert counts(curved_drawing([*solid, *dashes]).drawing) == counts(curved_drawing(cylinder()).drawing)


@pytest.mark.parametrize(("strokes", "within"), [(vase(), 0.4), (by_hand(vase(), 0), 8)], ids=["exact", "rough"])
def test_a_free_outline_is_followed_by_tangent_circular_arcs(strokes, within):
    drawing = curved_drawing(strokes).drawing
    assert len(drawing.edges) in (3, 4)  # the wall is nearly straight at its foot
    assert 3 < len(drawing.arcs) < 25
    assert [np.linalg.cond(arc.radii) for arc in drawing.arcs] == pytest.approx([1] * len(drawing.arcs))
    for before, after in pairwise(drawing.arcs):
        leaving, arriving = (
            before.headings(np.array([before.start + before.sweep])),
            after.headings(np.array([after.start])),
        )
        assert before.ends[1] == pytest.approx(after.ends[0])
        assert leaving / before.size == pytest.approx(arriving / after.size)
    assert apart(paths_of(drawing, False), true_paths(vase(), False)) < within


def test_dimensions_beside_a_round_figure_are_markings():
    dimension = [line((335, 90), (400, 90)), line((335, 330), (400, 330)), line((390, 90), (390, 330))]
    reading = curved_drawing([*cylinder(), *dimension, rim((420, 210), (8, 12))])
    assert counts(reading.drawing) == counts(curved_drawing(cylinder()).drawing)
    assert len(reading.markings) == 4


def test_a_radius_a_diameter_and_a_height_are_markings():
    measures = [line((200, 90), (330, 90)), line((70, 330), (330, 330), hidden=True), line((200, 90), (200, 330))]
    reading = curved_drawing([*cylinder(), *measures])
    assert (len(reading.drawing.edges), len(reading.markings)) == (2, 3)


@pytest.mark.parametrize("width", [1.6, 2.4, 3.2])
def test_a_scan_is_traced_to_a_fraction_of_a_pixel(width):
    reading = TracedPicture(np.asarray(scanned(tube(), width))).curves().mapped(np.array([1, -1]), np.array([0, 420]))
    assert 0.2 < reading.error < 0.7
    for hidden in (False, True):
        assert apart(paths_of(reading.drawing, hidden), true_paths(tube(), hidden), 0.9) < 0.35
        assert apart(paths_of(reading.drawing, hidden), true_paths(tube(), hidden), 0.98) < 2


def test_a_picture_of_a_rough_drawing_is_known_to_be_rough():
    reading = TracedPicture(np.asarray(scanned(by_hand(cylinder(dashed=False), 1, 2.5)))).curves()
    assert reading.error > 1.5
    assert roundness_of(reading) is Roundness.PLAIN


@pytest.mark.parametrize("hidden", [False, True])
def test_a_row_of_small_rims_or_of_dashed_strokes_is_no_dashed_line(hidden):
    turns = np.linspace(np.pi, 2 * np.pi, 12)
    piece = np.array([[-15.0, 0], [15, 0]]) if hidden else np.column_stack([15 * np.cos(turns), 9 * np.sin(turns)])
    row = [InkStroke(piece + np.array([50 * k, 25 * (k % 2) * (not hidden)]), hidden) for k in range(6)]
    assert len(with_dashes_joined([InkStroke(np.array([[0.0, 100], [500, 400]])), *row])) == 7
