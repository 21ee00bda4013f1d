"""Choosing between straight and curved readings of ink, from files and from the pen."""

from itertools import pairwise

import numpy as np
import pytest
import shapely
from PIL import ImageDraw

from sketchapp.cad.arc_outline import runs_round
from sketchapp.document import inking, round_reading
from sketchapp.document.document import Document
from sketchapp.document.ink_reading import read_ink
from sketchapp.formats.svg import decode_svg
from sketchapp.formats.tracing import document_of_picture
from sketchapp.vectorise import freehand
from sketchapp.vectorise.curves import curved_drawing
from sketchapp.vectorise.ink import InkStroke
from sketchapp.vectorise.roundness import Roundness, roundness_of
from tests.hand import BOX, Hand, QuickHand
from tests.vectorise.round_figures import apart, as_svg, by_hand, cylinder, line, paths_of, rim, scanned, vase

RULED_BOX = [line(*corners) for corners in BOX]
WINDOW = rim((180, 280), (50, 50))


def penned(strokes, document=None):
    document = document or Document()
    for stroke in strokes:
        lines, arcs = freehand.lines_and_arcs(stroke.path)
        document = inking.with_ink(document, stroke, lines, 1, arcs)
    return read_ink(document)[0]


def rough_box(seed=0):
    return [InkStroke(Hand(seed + k).stroke(*corners)) for k, corners in enumerate(BOX)]


@pytest.mark.parametrize("seed", range(3))
def test_the_pen_draws_a_cylinder(seed):
    document = penned(by_hand(cylinder(dashed=False), seed))
    assert (len(document.lines), [arc.closed for arc in document.arcs.values()]) == (2, [True, False])
    assert not document.ink.markings


@pytest.mark.parametrize("seed", range(3))
def test_a_box_with_one_bowed_edge_needs_no_search_for_a_round_solid(seed, monkeypatch):
    monkeypatch.delattr(round_reading, "reconstruct")
    front = InkStroke(Hand(seed).stroke((60, 380), (60, 180), (300, 180), (300, 380)))
    strokes = [front, *by_hand([rim((180, 346), (138, 68), 30, 150)], seed), *rough_box(seed)[1:]]
    assert roundness_of(curved_drawing(strokes, rough=True)) is not Roundness.NONE
    document = penned(strokes)
    assert (len(document.lines), len(document.arcs)) == (9, 0)


@pytest.mark.parametrize("seed", range(4))
def test_a_quick_cup_with_an_angular_rim_is_round(seed):
    mouth = [(60, 120), (110, 82), (200, 72), (290, 84), (340, 120), (285, 158), (195, 168), (105, 156), (60, 120)]
    wall = [(60, 120), (100, 400), (150, 428), (250, 428), (300, 400), (340, 120)]
    solid = penned([InkStroke(path * [1, -1]) for path in QuickHand(seed).doodle([mouth, wall])]).solve()
    assert solid.closed
    assert not all(solid.curved.flat)


@pytest.mark.parametrize("seed", range(3, 6))
def test_a_cup_from_a_mouse_that_reports_few_points_is_round(seed):
    random, around, under = np.random.default_rng(seed), np.linspace(0.2, 0.2 + 2 * np.pi, 14), np.linspace(np.pi, 0, 5)
    mouth = np.c_[200 + 140 * np.cos(around), 120 + 50 * np.sin(around)]
    base = np.c_[200 + 105 * np.cos(under), 390 + 35 * np.sin(under)]
    wall = np.vstack([[60, 120], [78, 260], base, [325, 250], [340, 120]])
    solid = penned(
        [InkStroke((path + random.normal(0, 4, path.shape)).round() * [1, -1]) for path in (mouth, wall)]
    ).solve()
    assert solid.closed
    assert not all(solid.curved.flat)


def hook():
    angles = np.linspace(3.6, -0.5, 60)
    bend = np.c_[250 + 80 * np.cos(angles), 470 + 80 * np.sin(angles)]
    body = shapely.LineString([*bend, (315, 410), (290, 230)]).buffer(55).buffer(-30)
    return [InkStroke(shapely.get_coordinates(body.exterior))]


@pytest.mark.parametrize("outline", [vase, hook])
@pytest.mark.parametrize("seed", range(3))
def test_a_smooth_outline_never_becomes_facets(outline, seed):
    drawing = penned(by_hand(outline(), seed, wobble=1.0)).drawing()
    assert len(drawing.edges) <= 4 < len(drawing.arcs)
    assert runs_round(drawing)
    assert apart(paths_of(drawing, False), [stroke.path for stroke in outline()]) < 9


@pytest.mark.parametrize("seed", range(5))
def test_a_smooth_wall_stays_smooth_among_shaky_lines(seed):
    wall, sides = vase()
    shaky = [InkStroke(Hand(seed).stroke(*ends)) for ends in pairwise(sides.path)]
    assert len(penned([*shaky, *by_hand([wall], seed, wobble=0.5)]).arcs) > 3


def test_a_first_loop_is_an_ellipse_at_once():
    (arc,) = penned(by_hand([WINDOW], 0)).arcs.values()
    assert arc.closed


def test_a_rough_loop_on_a_face_is_a_marking_until_it_is_clicked():
    document = penned([*rough_box(), *by_hand([WINDOW], 0)])
    assert (len(document.lines), len(document.arcs), len(document.ink.markings)) == (9, 0, 1)
    assert [arc.closed for arc in inking.marking_as_lines(document, 0).arcs.values()] == [True]


def test_a_rough_loop_whose_far_rim_shows_is_a_hole():
    plate = [
        line((60, 180), (300, 180), (300, 380), (60, 380), (60, 180)),
        line((60, 180), (100, 150), (340, 150), (340, 350), (300, 380)),
        line((300, 180), (340, 150)),
    ]
    far = rim((220, 250), (50, 50), 83, 203)
    assert len(penned(by_hand([*plate, WINDOW, far], 0, wobble=1.0)).arcs) == 2


def test_a_precise_circle_on_a_face_is_an_arc():
    document = decode_svg(as_svg([*RULED_BOX, WINDOW]))
    assert (len(document.lines), len(document.arcs), document.hints.least_error) == (9, 1, 0)


def test_rings_on_corners_are_no_arcs():
    rings = "".join(f'<circle cx="{x}" cy="{y}" r="5"/>' for x, y in BOX[0][:4])
    document = decode_svg(as_svg(RULED_BOX, more=rings))
    assert (len(document.lines), len(document.arcs)) == (9, 0)


@pytest.mark.parametrize(("width", "arcs"), [(1, 1), (30, 0)])
def test_a_rounded_corner_is_an_arc_unless_the_pen_is_as_broad(width, arcs):
    front = line((60, 180), (300, 180), (300, 380), (72, 380), *rim((72, 368), (12, 12), 93, 180).path, (60, 180))
    assert len(decode_svg(as_svg([front, *RULED_BOX[1:]], width)).arcs) == arcs


def test_lettering_is_left_out_of_a_round_picture():
    picture = scanned(cylinder())
    ImageDraw.Draw(picture).text((150, 200), "h = 60 cm", "black", font_size=24)
    document = document_of_picture(picture)
    assert (len(document.lines), sorted(arc.hidden for arc in document.arcs.values())) == (2, [False, False, True])
    assert np.abs(document.drawing().vertices[:, 0] - 200) == pytest.approx(130, abs=0.5)


def test_an_exact_box_outweighs_a_cylinder_that_saves_little(shared):
    strokes = decode_svg((shared / "real" / "quickdraw_eraser_0131.svg").read_bytes()).ink.strokes
    everything = np.concatenate([stroke.path for stroke in strokes])
    corner, scale = [everything[:, 0].min(), everything[:, 1].max()], 480 / np.ptp(everything, axis=0).max()
    assert not penned([InkStroke(((stroke.path - corner) * scale).round()) for stroke in strokes]).arcs
