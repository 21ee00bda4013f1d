from dataclasses import replace

import numpy as np
import pytest

from sketchapp.geometry.arrays import diagonal
from sketchapp.geometry.drawing import Drawing
from sketchapp.vectorise.clean import MAX_STROKES, clean
from sketchapp.vectorise.polylines import pieces_of
from sketchapp.vectorise.stroke import Stroke
from tests.known_solids import ELL, box, extruded, polygon, prism, pyramid, rectangle
from tests.vectorise.figures import CABINET, clearest_view, same_graph, view_of

SOLIDS = [box(), extruded(ELL, 1.5), pyramid(polygon(5), [0, 0, 2]), prism(polygon(6, phase=0.2), 0, 1.6)]
OPAQUE = Drawing.checked(CABINET.vertices[:7], CABINET.edges[:9])


def strokes_of(drawing):
    return [Stroke(*line) for line in zip(drawing.vertices[drawing.edges], drawing.hidden.tolist(), strict=True)]


def path(*points, **style):
    return [Stroke(np.array(points[k : k + 2], float), **style) for k in range(len(points) - 1)]


@pytest.mark.parametrize("scale", [1e-4, 1, 1e6])
@pytest.mark.parametrize("solid", SOLIDS)
def test_an_exact_drawing_comes_back_exactly(solid, scale):
    truth = view_of(solid, solid.seen() * scale)
    assert same_graph(clean(strokes_of(truth)).drawing, truth, within=1e-9)


def test_a_whole_corner_is_not_joined_to_a_line_that_only_passes_close():
    square = np.array(rectangle(0, 0, 1, 1), float)
    truth = Drawing.checked([*square, *(square + np.array([0.4, 0.9998]))], box().edges)
    assert same_graph(clean(strokes_of(truth)).drawing, truth, within=1e-9)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("solid", SOLIDS)
def test_near_ends_overshoots_and_doubled_strokes(solid, seed):
    rng = np.random.default_rng(seed)
    truth = clearest_view(solid, rng)
    size, sloppy = diagonal(truth.vertices), []
    for stroke in strokes_of(truth):
        for _ in range(rng.integers(1, 3)):
            overshoot = rng.uniform(-0.012, 0.025, (2, 1)) * [-stroke.direction, stroke.direction]
            sloppy.append(replace(stroke, ends=stroke.ends + size * (overshoot + rng.normal(0, 0.003, (2, 2)))))
    assert same_graph(clean(sloppy).drawing, truth)


def test_one_stray_end_in_an_exact_drawing_goes_to_its_corner():
    first, *rest = strokes_of(CABINET)
    stray = replace(first, ends=first.ends + np.array([(0, 0), (-6, 3)]))
    assert same_graph(clean([stray, *rest]).drawing, CABINET, within=0.005)


def test_a_line_in_overlapping_parts_is_one_line():
    parts = [*path((0, 0), (120, 0)), *path((200, 0), (90, 1))]
    assert same_graph(clean([*parts, *strokes_of(CABINET)[1:]]).drawing, CABINET)


def test_a_solid_line_covers_a_dashed_one():
    dashed = [replace(stroke, hidden=True) for stroke in strokes_of(CABINET)]
    assert same_graph(clean(dashed + strokes_of(CABINET)[:9]).drawing, CABINET)


def test_a_line_that_passes_behind_makes_a_junction():
    drawing = clean(strokes_of(OPAQUE) + path((120, 165), (120, 220), (180, 220), (180, 165))).drawing
    assert (len(drawing.vertices), len(drawing.edges)) == (11, 14)


def test_a_half_dashed_line_does_not_split_the_line_that_hides_it():
    strokes = strokes_of(CABINET)
    halves = path((60, 45), (200, 45), hidden=True) + path((200, 45), (260, 45))
    drawing = clean(strokes[:10] + halves + strokes[11:]).drawing
    assert sorted(drawing.degrees) == [2, *[3] * 8]


@pytest.mark.parametrize("figure", [CABINET, OPAQUE], ids=["complete", "opaque"])
@pytest.mark.parametrize(
    "extra",
    [
        path((-60, 60), (40, 70)),
        path((180, 0), (180, 20), (200, 20)),
        path((80, 0), (80, 120)) + path((110, 0), (110, 120)),
        path((0, 30), (200, 30), (260, 75)),
        path((0, -3), (0, -30)) + path((200, -3), (200, -30)) + path((0, -26), (200, -26), arrow=True),
        path((0, 0), (0, -30), (200, -30), (200, 0))
        + path((12, -26), (0, -30), (12, -34))
        + path((188, -26), (200, -30), (188, -34)),
        path((0, -4), (0, -44)) + path((200, -4), (200, -44)) + path((0, -34), (200, -34)),
        path((300, 0), (290, 10), (300, 25), (310, 10), (300, 0)),
        path((-200, -200), (500, -200), (500, 400), (-200, 400), (-200, -200)),
    ],
    ids=["leader", "right angle", "door", "water", "dimension", "barbs", "no heads", "letter", "frame"],
)
def test_annotations_are_left_out(figure, extra):
    assert same_graph(clean(strokes_of(figure) + extra).drawing, figure, within=1e-3)


def test_an_unfinished_line_is_kept():
    assert len(clean(strokes_of(OPAQUE) + path((0, 0), (60, 45), (160, 45), hidden=True)).drawing.edges) == 11


def test_corners_on_a_straight_line_are_kept_if_they_were_drawn():
    ridge = path((0, 120), (100, 120), (200, 120)) + path((0, 0), (100, 0), (200, 0)) + path((100, 0), (100, 120))
    strokes = strokes_of(CABINET)
    assert len(clean([strokes[1], *strokes[3:], *ridge]).drawing.edges) == 15


def test_a_corner_whose_other_edges_are_in_line_is_no_mark():
    assert len(clean(strokes_of(CABINET) + path((0, 0), (100, 120), (200, 0))).drawing.edges) == 15


def test_a_pocket_is_not_an_annotation():
    solid = box().holding(prism(rectangle(1, 0.6, 2, 1.4), 0.9, 1.3), {1: 1})
    assert same_graph(clean(strokes_of(solid.drawn())).drawing, solid.drawn())


def test_the_middle_of_an_isometric_cube_is_a_corner():
    rim = polygon(6, 100, phase=np.pi / 6)
    drawing = clean(path(*rim, rim[0]) + [Stroke(rim[[k, k + 3]]) for k in range(3)]).drawing
    assert sorted(drawing.degrees) == [*[3] * 6, 6]


def test_a_curved_edge_is_counted_and_its_neighbours_stay():
    arch = np.column_stack([np.linspace(0, 200, 20), -30 * np.sin(np.linspace(0, np.pi, 20))])
    cleaned = clean(strokes_of(OPAQUE)[1:], [arch])
    assert (cleaned.curves, len(cleaned.drawing.edges)) == (1, 8)


def test_a_path_is_cut_into_lines_and_curves():
    t = np.linspace(0, 1, 60)[:, None]
    shaky = t * [200, 0] + 3 * np.sin(2 * np.pi * t) * [0, 1]
    arc = [120, 0] + 80 * np.hstack([np.cos(2 * t), np.sin(2 * t)])
    assert [piece.curved for piece in pieces_of(np.vstack([shaky, arc]), 1)] == [False, True]


def test_too_many_strokes_are_refused():
    with pytest.raises(ValueError, match="limit"):
        clean(path((0, 0), (1, 1)) * (MAX_STROKES + 1))
