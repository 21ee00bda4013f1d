"""From an empty page to a file for the printer, with wobbly strokes; then an early size is changed, and all undone."""

from math import pi

import numpy as np
import pytest
from PySide6.QtCore import Qt
from pytest import approx

from sketchapp.document.document import Document
from sketchapp.geometry.solid import area_vector
from sketchapp.gui.features.history_list import HistoryList
from tests.gui import parts
from tests.gui.conftest import User
from tests.gui.maker import Maker
from tests.read_back import read_back

CORNER = 1 - pi / 4  # of a fillet's radius squared


@pytest.fixture
def maker(opengl, sketch):
    return Maker(sketch)


def make(maker, job):
    job(maker)
    assert maker.gestures <= 40
    assert not any(feature.guessed for feature in maker.features)
    return maker.features


def change(maker, words, text):
    """By its row in the history."""
    history = maker.sketch.findChild(HistoryList)
    (row,) = history.findItems(words, Qt.MatchFlag.MatchStartsWith)
    history.scrollToItem(row)
    User(history.viewport()).click(history.visualItemRect(row).center().toTuple())
    maker.enter(text)


def undo_all(maker):
    for _ in range(maker.gestures):
        maker.on_page.type("Ctrl+Z")
    assert maker.sketch.session.document == Document()


def test_a_case_with_posts_ports_and_a_lid(maker, tmp_path):
    def volume(length):
        outside, inside = length * 62 - 4 * CORNER * 9, (length - 4) * 58 - 4 * CORNER
        lip = 3 * ((length - 4.4) * 57.6 - 4 * CORNER * 0.8**2 - (length - 8.4) * 53.6)
        return outside * 28 - inside * 24 + lip + 4 * pi * (9 - 1.025**2) * 4 - 2 * 20 * 10 * 2

    typed = make(maker, parts.a_case)
    assert maker.volume == approx(volume(90))
    change(maker, "Length 90", "110")
    assert (maker.volume, maker.features) == (approx(volume(110)), typed)
    assert np.unique(maker.centres("Grid 1")[:, :2], axis=0).tolist() == [
        [6.5, 6.5],
        [6.5, 55.5],
        [64.5, 6.5],
        [64.5, 55.5],
    ]
    assert maker.centres("Grid 2").tolist() == [[25, 0, 12], [55, 0, 12]]
    maker.export(path := tmp_path / "case.3mf")
    found = read_back(path)
    assert (found.closed, found.volume) == (True, approx(volume(110), rel=1e-3))
    assert np.ptp(found.vertices, axis=0) == approx([225, 62, 26])  # the lid lies beside it
    undo_all(maker)


def test_a_bracket_with_a_rib_a_fillet_and_countersunk_holes(maker, tmp_path):
    def volume(width):
        hole = pi * 2.25**2 * 5 + pi * 2.45**2 * (2.25 + 2.45 / 3)
        return width * 5 * 105 + 4 * 25 * 25 / 2 + (width - 4) * 16 * CORNER - 2 * hole

    typed = make(maker, parts.a_bracket)
    assert maker.volume == approx(volume(45))
    change(maker, "Length 45", "70")
    assert (maker.volume, maker.features) == (approx(volume(70)), typed)
    assert [maker.centres(name).tolist() for name in ("Rib 1", "Hole 1", "Hole 2")] == [
        [[5, 35, 5]],
        [[50, 9, 5]],
        [[50, 61, 5]],
    ]
    maker.export(path := tmp_path / "bracket.step")
    found = read_back(path)
    assert (found.closed, found.volume) == (True, approx(volume(70)))
    assert found.surfaces == {"GeomAbs_Plane", "GeomAbs_Cylinder", "GeomAbs_Cone"}
    assert found.tolerance < 1e-3
    undo_all(maker)


def test_a_stepped_and_bored_knob(maker):
    def volume(radius):
        return pi * (radius**2 * 8 + 7**2 * 12 - 3**2 * 14 - (radius - 1 / 3))

    typed = make(maker, parts.a_knob)
    assert maker.volume == approx(volume(15))
    change(maker, "Length 15", "20")
    assert (maker.volume, maker.features) == (approx(volume(20)), typed)
    assert maker.centres("Hole 1")[0] == approx(maker.part.finished.box.mean(axis=0) * [1, 1, 0], abs=0.02)
    undo_all(maker)


def test_a_phone_stand_with_a_cable_slot_and_rounded_edges(maker):
    def volume(length):
        return 70 * (length * 12 + 68 * 6 + 5 * 10 - 4 * 4 * CORNER) - 12 * (12 * 8 + 16 * pi)

    parts.a_phone_stand(maker)
    typed = maker.features
    assert (maker.gestures <= 40, maker.volume) == (True, approx(volume(40)))
    change(maker, "Length 40", "55")
    assert (maker.volume, maker.features) == (approx(volume(55)), typed)
    assert (maker.centres("Pad 1").tolist(), maker.centres("Cut 1")[0, 0]) == ([[52.5, 35, 12]], 15 + 6)
    undo_all(maker)


def test_a_stepped_block_extended_from_behind(maker):
    parts.sketch_a_prism(
        maker, ((100, 330), (100, 500), (310, 568), (310, 488), (205, 454), (205, 364)), (160, 470), (150, -75)
    )
    before = maker.volume
    maker.key("2")
    maker.key("S")
    assert maker.volume == approx(before)
    mesh, view = maker.part.mesh, maker.solid.vertices
    facing = [area_vector(view, face)[2] for face in maker.solid.faces]
    triangles = mesh.corners[mesh.patches == np.argmax(facing)]
    middle = max(triangles, key=lambda each: np.linalg.norm(np.cross(*np.diff(each, axis=0)))).mean(axis=0)
    maker.key("Shift+C")
    maker.stroke_part(middle, 0.7 * middle + 0.3 * triangles.mean(axis=(0, 1)) + 5, on_page=True)
    maker.enter("8")
    maker.key("Q")
    maker.click_part(middle, on_page=True)
    maker.enter("20")
    assert maker.volume == approx(before + 16 * pi * 20)
    undo_all(maker)
