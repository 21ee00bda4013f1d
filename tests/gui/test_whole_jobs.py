"""From an empty page to a file for the printer, with wobbly strokes, and back again."""

from math import pi

import numpy as np
import pytest
import shapely
from pytest import approx
from shapely.ops import polylabel

from sketchapp.document.document import Document
from sketchapp.geometry.solid import area_vector
from tests.gui import maker as jobs
from tests.read_back import read_back


@pytest.fixture
def maker(opengl, sketch):
    return jobs.Maker(sketch)


def finish(maker, path):
    maker.export(path)
    assert maker.gestures <= 30
    for _ in range(maker.gestures):
        maker.on_page.type("Ctrl+Z")
    assert maker.sketch.session.document == Document()
    found = read_back(path)
    assert found.closed
    return found


def widest_place(corners):
    return shapely.get_coordinates(polylabel(shapely.Polygon(corners[:, :2])))


def test_a_bracket_with_a_slot_and_two_holes(maker, tmp_path):
    for step in (jobs.sketch_a_bracket, jobs.cut_its_slot, jobs.size_it, jobs.drill_it):
        step(maker)
    mouths = [maker.solid.placed().vertices[face[1]] for face in maker.solid.faces if len(face) > 1]
    found = finish(maker, tmp_path / "bracket.step")
    assert sorted(np.ptp(found.vertices, axis=0)) == approx([45, 50, 60], abs=1e-6)
    assert sorted(mouth[0, 2] for mouth in mouths) == approx([0, 10], abs=1e-6)
    slot = np.ptp(mouths[0], axis=0)[:2].prod() * 10
    assert found.volume == approx((60 + 40) * 10 * 45 - slot - 2 * pi * 3**2 * 10, rel=1e-6)
    assert found.surfaces == {"GeomAbs_Plane", "GeomAbs_Cylinder"}
    assert found.tolerance < 1e-5


def test_an_enclosure_with_walls_and_four_holes(maker, tmp_path):
    left, front, right, back, below = (90, 350), (320, 420), (460, 340), (230, 270), (320, 530)
    maker.key("B")
    maker.stroke(left, front, right, back, left)
    maker.key("Q")
    maker.stroke((275, 345), (275, 455))
    maker.key("K")
    for start, end, length in [(left, front, "60"), (front, right, "40"), (front, below, "25")]:
        maker.click_edge(start, end)
        maker.enter(length)
    maker.key("Y")
    maker.click_face((275, 345))
    maker.enter("2")
    maker.key("6")
    maker.key("O")
    width, depth, _ = maker.solid.placed().vertices.max(axis=0)
    for number, (x, y) in enumerate([(7, 7), (width - 7, 7), (width - 7, depth - 7), (7, depth - 7)]):
        maker.click_part((x, y, 0))
        maker.enter("" if number else "3.2\t\t7\t7")
    found = finish(maker, tmp_path / "enclosure.3mf")
    assert sorted(np.ptp(found.vertices, axis=0)) == approx([25, 40, 60], abs=1e-4)
    assert 60 * 40 * 25 - 56 * 36 * 23 - found.volume == approx(4 * pi * 1.6**2 * 2, rel=0.01)


def test_a_stepped_block_extended_from_behind(maker, tmp_path):
    maker.key("B")
    maker.stroke((100, 330), (100, 500), (310, 568), (310, 488), (205, 454), (205, 364), (100, 330))
    maker.key("Q")
    maker.stroke((160, 470), (310, 395))
    before = maker.solid
    maker.key("2")
    maker.key("S")
    turned, page = maker.solid, maker.sketch.canvas.page
    back = max(turned.faces, key=lambda face: area_vector(turned.vertices, face)[2])
    assert area_vector(before.vertices, back)[2] < 0
    plane = page.drafter.base_body.face_at(widest_place(turned.vertices[back[0]])[0])
    middle = widest_place(plane.local(turned.vertices[back[0]]))
    maker.key("T")
    maker.stroke(*page.viewport.to_pixels(plane.to_page(middle + np.array([(-35, -30), (35, 30)]))))
    maker.key("Q")
    maker.stroke(*(page.viewport.to_pixels(plane.to_page(middle, height))[0] for height in (0, 110)))
    after = maker.solid
    assert (after.status, after.problems, len(after.faces)) == ("exact", (), 13)
    assert after.vertices[:12] == approx(turned.vertices, abs=1e-6)
    assert turned.volume == approx(before.volume)
    assert after.volume > 1.02 * before.volume
    assert finish(maker, tmp_path / "block.stl").volume == approx(after.placed().volume, rel=1e-5)
