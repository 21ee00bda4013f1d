"""Reading ink: from the pen, from vectors and from pictures."""

from itertools import pairwise

import numpy as np
import pytest
import shapely
from PIL import Image, ImageDraw

import sketchapp
from sketchapp.document import edits, inking, transform
from sketchapp.document.document import Document
from sketchapp.document.ink_reading import read_ink
from sketchapp.document.markings import on_faces
from sketchapp.formats.svg import decode_svg
from sketchapp.formats.tracing import document_of_picture
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.solid import area_vector
from sketchapp.vectorise import freehand
from sketchapp.vectorise.ink import InkStroke
from tests.hand import BOX, DOODLES, DOOR, Hand, QuickHand

UP = np.array([1, -1])
CORNERS = np.array([(60, 180), (300, 180), (300, 380), (60, 380), (160, 90), (400, 90), (400, 290)]) * UP
LINES = [(0, 1), (1, 2), (2, 3), (3, 0), (0, 4), (4, 5), (5, 6), (6, 2), (1, 5)]
FACES = [(0, 1, 2, 3), (0, 4, 5, 1), (1, 5, 6, 2)]


def ruled_box():
    return Document.from_drawing(Drawing.checked(CORNERS, LINES))


def penned(paths, document=None):
    document = document or Document()
    for path in paths:
        document = inking.with_ink(document, InkStroke(path * UP), freehand.straight_lines(path * UP), 1)
    return read_ink(document)[0]


def svg(paths, shape='<polyline points="{}" fill="none" stroke="black"/>', before=""):
    shapes = "".join(shape.format(" ".join(map(str, np.ravel(path)))) for path in paths)
    return decode_svg(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 500 500">{before}{shapes}</svg>'.encode())


def picture(paths, width=3):
    image = Image.new("RGB", (520, 480), "white")
    for path in paths:
        ImageDraw.Draw(image).line(np.ravel(path).tolist(), "black", width, "curve")
    return document_of_picture(image)


def shape(document):
    solid = document.solve()
    assert solid.status.solved
    return len(solid.faces), len(np.unique(solid.edges))


def is_square(solid):
    normals = np.array([area_vector(solid.vertices, face) for face in solid.faces])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    cosines = np.abs(normals @ normals.T)
    return bool((np.minimum(cosines, 1 - cosines) < 1e-5).all())


@pytest.mark.parametrize("read", [penned, svg, picture])
@pytest.mark.parametrize("name", DOODLES)
def test_a_doodle_gives_its_solid(read, name):
    strokes, *expected = DOODLES[name]
    assert shape(read(QuickHand(1).doodle(strokes))) == tuple(expected)


def test_a_doodled_box_is_square_whatever_the_order_of_its_strokes():
    paths = QuickHand(2).doodle(BOX)
    assert is_square(penned(paths).solve())
    assert is_square(penned([path[::-1] for path in paths[::-1]] + QuickHand(3).doodle(BOX[2:])).solve())


def test_a_door_lies_on_its_face_and_leaves_the_solid_as_it_was():
    box = ruled_box()
    marked = penned([Hand(1).stroke(*DOOR[0])], box)
    assert (marked.vertices, marked.lines) == (box.vertices, box.lines)
    solid = marked.solve()
    points = on_faces(marked.ink.markings, marked.drawing().vertices, solid).reshape(-1, 3)
    normal = area_vector(solid.vertices, solid.faces[solid.face_at(FACES[0])])
    assert len(points) > 20
    assert (points - solid.vertices[0]) @ normal / np.linalg.norm(normal) == pytest.approx(0, abs=1e-6)
    assert np.ptp(solid.camera.project(points)[:, 0]) == pytest.approx(70, abs=12)


def test_a_line_that_is_yet_to_be_drawn_is_not_invented():
    hand, sides = Hand(3, 1.5, 2.0), [*pairwise(BOX[0]), BOX[1][:2]]
    assert len(penned([hand.stroke(*side) for side in sides]).lines) == 5


def test_the_pen_never_moves_a_corner_that_was_there():
    begun = Document.from_drawing(Drawing.checked(CORNERS[:5], LINES[:5]))
    finished = penned(QuickHand(4).doodle([BOX[1][1:], BOX[2]]), begun)
    assert begun.vertices.items() < finished.vertices.items()
    assert shape(finished) == (6, 8)


def test_a_corner_that_a_dimension_names_is_not_read_again():
    doodled = penned(QuickHand(1).doodle(BOX))
    sized = doodled.adding(sketchapp.Length(next(iter(doodled.lines.values()))[:2], 40))
    later = penned(QuickHand(5).doodle(BOX[:1]), sized)
    assert sized.vertices.items() <= later.vertices.items()
    assert later.design == sized.design


def test_ink_is_saved_and_goes_with_the_drawing(tmp_path):
    document = penned(QuickHand(1).doodle(BOX + DOOR))
    sketchapp.save(document, tmp_path / "box.json")
    assert sketchapp.load(tmp_path / "box.json").ink == document.ink
    assert (len(document.ink.strokes), len(document.ink.markings)) == (4, 1)
    doubled = transform.transformed(document, document.vertex_ids, 2 * np.eye(2), np.zeros(2))
    assert doubled.ink.markings[0].path == pytest.approx(2 * document.ink.markings[0].path)
    assert not edits.erase(document, lines=document.line_ids).ink.strokes


def test_mending_turns_a_line_into_a_marking_and_back():
    document = penned(QuickHand(1).doodle(BOX))
    marked = inking.line_as_marking(document, document.line_ids[0])
    assert (len(marked.lines), len(marked.ink.markings)) == (8, 1)
    assert shape(inking.marking_as_lines(marked, 0)) == (6, 8)


def test_ruled_vectors_keep_their_corners_whatever_is_drawn_on_them():
    window, diagonal = [(220, 220), (270, 220), (270, 260), (220, 260), (220, 220)], [(60, 180), (400, 90)]
    document = svg([*BOX, *DOOR, window, diagonal], before='<rect width="500" height="500" fill="none" stroke="red"/>')
    assert shape(document) == (6, 8)
    assert sorted(document.vertices.values()) == pytest.approx(np.array(sorted(CORNERS.tolist())), abs=1e-9)


def test_faces_drawn_as_separate_polygons_meet():
    faces = [shapely.Polygon(CORNERS[list(face)] * UP).buffer(-6, join_style="mitre") for face in FACES]
    document = svg(
        map(shapely.get_coordinates, faces), '<polygon points="{}" fill="white"/>', '<path d="M0 0h500v500H0z"/>'
    )
    assert sorted(np.round(list(document.vertices.values())).tolist()) == sorted(CORNERS.tolist())


def test_a_thick_pen_in_a_picture():
    assert shape(picture(BOX, width=24)) == (6, 8)


def test_rings_on_corners_and_faint_edges_inside_a_dark_outline():
    ringed, faint = (Image.new("RGB", (520, 480), "white") for _ in range(2))
    for line in LINES:
        ends = (CORNERS[list(line)] * UP).ravel().tolist()
        ImageDraw.Draw(ringed).line(ends, "black", 2)
        ImageDraw.Draw(faint).line(ends, *(("#bbb", 2) if 1 in line else ("black", 4)))
    for corner in CORNERS * UP:
        ImageDraw.Draw(ringed).circle(corner.tolist(), 8, "white", "black", 2)
    assert shape(document_of_picture(ringed)) == shape(document_of_picture(faint)) == (6, 8)


@pytest.mark.parametrize("seed", range(4))
def test_a_tangle_is_no_solid(seed):
    hand = QuickHand(seed)
    document = penned([hand.stroke(*hand.random.uniform(50, 450, (9, 2))) for _ in range(2)])
    assert not (solid := document.solve()).status.solved
    assert solid.problems


def test_a_round_doodle_is_no_polyhedron():
    angles = np.linspace(0, 2 * np.pi, 60)
    rim = np.c_[250 + 130 * np.cos(angles), 120 + 50 * np.sin(angles)]
    wall = np.vstack([rim[:1], rim[:30] + np.array([0, 220]), rim[29:30]])
    document = svg([rim, wall])
    assert (len(document.lines), [arc.closed for arc in document.arcs.values()]) == (2, [True, False])
