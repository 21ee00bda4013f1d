"""Round parts from wobbly pen strokes: a diameter is typed in the window, and read back from STEP."""

import numpy as np
import pytest
from pytest import approx

from tests.gui.maker import Maker
from tests.read_back import read_back

RIM, HOLE = np.diag([100, 45]), np.diag([42, 20])


@pytest.fixture
def maker(opengl, sketch):
    maker = Maker(sketch)
    maker.key("B")
    return maker


def draw_curve(maker, *where):
    maker.on_page.trace(maker.hand.curve(*where))


def click_curve(maker, index):
    page = maker.sketch.canvas.page
    maker.on_page.click(page.viewport.on_screen(page.document.arcs.values())[index].at(np.array([1.0]))[0])


def with_diameter(maker, text, folder):
    maker.key("K")
    click_curve(maker, 0)
    maker.catch_up()
    maker.enter(text)
    maker.export(folder / "part.step")
    found = read_back(folder / "part.step")
    assert found.closed
    return found


def test_a_cylinder(maker, solved, tmp_path):
    draw_curve(maker, (270, 230), RIM)
    maker.stroke((170, 230), (170, 470))
    maker.stroke((370, 230), (370, 470))
    draw_curve(maker, (270, 470), RIM, 0, np.pi)
    assert solved().status == "exact"
    found = with_diameter(maker, "31.7", tmp_path)
    assert found.surfaces == {"GeomAbs_Cylinder", "GeomAbs_Plane"}
    assert found.diameters == approx((31.7, 31.7), abs=1e-6)
    assert np.ptp(found.vertices[:, 2]) == approx(31.7 * 240 / 200 / np.sqrt(1 - 0.45**2), rel=0.05)


def test_a_cone(maker, solved, tmp_path):
    draw_curve(maker, (270, 470), RIM)
    maker.stroke((171, 463), (270, 200), (369, 463))
    assert solved().status == "exact"
    found = with_diameter(maker, "24.3", tmp_path)
    assert found.surfaces == {"GeomAbs_Cone", "GeomAbs_Plane"}
    assert found.diameters[-1] == approx(24.3, abs=1e-6)
    assert found.volume == approx(np.pi * 24.3**2 / 12 * np.ptp(found.vertices[:, 2]))


def test_a_plate_whose_loops_are_markings_until_they_are_clicked(maker, solved, tmp_path):
    (a, b, c, d), down = np.array([(50, 380), (350, 480), (510, 370), (210, 270)]), np.array([0, 45])
    for corners in ((a, b, c, d, a), (a, a + down, b + down, c + down, c), (b, b + down)):
        maker.stroke(*corners)
    for centre in ((205, 350), (355, 400)):
        draw_curve(maker, centre, HOLE)
    whole, page = solved().volume, maker.sketch.canvas.page
    assert (len(page.document.ink.markings), len(page.document.arcs)) == (2, 0)
    for marking in page.document.ink.markings:
        maker.on_page.click(page.viewport.to_pixels(marking.path[len(marking.path) // 2]))
    click_curve(maker, 1)
    assert (len(page.document.ink.markings), len(page.document.arcs)) == (1, 1)
    maker.key("Ctrl+Z")
    assert solved().status == "underdetermined"
    assert solved().volume < 0.95 * whole
    found = with_diameter(maker, "6.35", tmp_path)
    assert found.surfaces == {"GeomAbs_Cylinder", "GeomAbs_Plane"}
    assert found.diameters == approx((6.35,) * 4, abs=1e-6)
