from math import pi

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication
from pytest import approx

from sketchapp import Angle, Base, Distance, Document, Hole, Length
from sketchapp.gui.features.export_dialog import ExportDialog
from sketchapp.gui.features.panel import PartPanel
from tests.known_solids import box, dashed
from tests.read_back import read_back

BOX = Document.from_drawing(dashed(box(), 100 * box().seen()))
SIZED = BOX.adding(Length((0, 1), 60), Length((1, 2), 40), Length((1, 5), 25))
TOP, FRONT = (4, 5, 6, 7), (0, 1, 5, 4)


class Maker:
    """Points at the 3D view by the solid's corners."""

    def __init__(self, sketch, user, qtbot):
        self.sketch, self.tools, self.qtbot, self.user = sketch, sketch.part, qtbot, user.on(sketch.stage.view)

    def open(self, document):
        self.sketch.session.open(document)
        self.wait()
        view = self.sketch.stage.view
        view.face_page()
        self.user.move((5, 5))

    def wait(self):
        self.qtbot.waitUntil(lambda: not self.tools.rebuilder.busy, timeout=180_000)

    def pixel(self, corners, weights=None):
        view = self.sketch.stage.view
        return view.project(np.average(view.model.points[list(corners)], 0, weights)[None])[0][0]

    def click(self, corners, weights=None):
        self.user.click(self.pixel(corners, weights))

    def enter(self, text):
        self.qtbot.keyClicks(QApplication.focusWidget(), text.split("\t")[0])
        for field in text.split("\t")[1:]:
            self.user.type("Tab")
            self.qtbot.keyClicks(QApplication.focusWidget(), field)
        self.user.type("Return")
        self.wait()

    @property
    def items(self):
        return self.sketch.session.document.design.items

    @property
    def labels(self):
        return [button.text() for button in self.tools.tags.buttons if button.isVisible()]


@pytest.fixture
def maker(opengl, sketch, user, qtbot):
    return Maker(sketch, user, qtbot)


def test_an_enclosure_from_a_box_and_back(maker, sketch, tmp_path, qtbot):
    maker.open(BOX)
    maker.user.type("K")
    for edge, text in (((0, 1), "6 cm"), ((1, 2), "40"), ((1, 5), "25,0")):
        maker.click(edge)
        maker.enter(text)
    assert maker.labels == ["60 mm", "40 mm", "25 mm"]
    maker.user.type("Y")
    maker.click(TOP)
    maker.enter("2")
    maker.user.type("O")
    maker.click(FRONT, (10, 1, 1, 4))
    maker.enter("3.2\t\t8\t9")
    maker.click(FRONT, (1, 10, 4, 1))
    maker.enter("")  # the same again, from its own corner
    first, second = maker.items[-2:]
    assert (second.diameter, second.depth) == (3.2, None)
    assert sorted(dict(first.offsets).values()) == sorted(dict(second.offsets).values()) == [8, 9]

    sketch.side.tabs.setCurrentIndex(sketch.side.tabs.count() - 1)
    assert sketch.findChild(PartPanel).extent.text() == "60 × 40 × 25 mm"
    sketch.files.export_to(path := tmp_path / "box.step")
    qtbot.waitUntil(path.exists, timeout=60_000)
    assert read_back(path).volume == approx(60 * 40 * 25 - 56 * 36 * 23 - 4 * pi * 1.6**2)
    for _ in range(6):
        maker.user.type("Ctrl+Z")
    assert sketch.session.document == BOX


def test_angles_distances_and_refusals(maker):
    maker.open(BOX.adding(Distance((0, 1, 2), TOP, 25)))
    before, form = maker.items, maker.tools.form
    maker.user.type("K")
    maker.click((1, 5))
    maker.enter("tall")
    assert "not a length" in form.problem.text()
    form.focus_on("Length")
    maker.enter("20")
    assert form.problem.text() == "Cannot make the 20 mm length: it conflicts with the 25 mm distance"
    assert maker.items == before
    maker.user.type("Esc")
    maker.click((4, 5))
    maker.click((5, 6))
    maker.enter("70")
    assert maker.items[1] == Angle((5, 4), (5, 6), 70)


def test_a_label_edits_its_item_and_an_impossible_change_is_refused(maker):
    maker.open(SIZED.adding(Hole(TOP, 5)))
    label = maker.tools.tags.buttons[3]
    maker.user.on(label).click((5, 5))
    maker.enter("50")
    assert "to pieces" in maker.tools.form.problem.text()
    maker.tools.form.focus_on("Diameter")
    maker.enter("8\t10")
    assert maker.items[3] == Hole(TOP, 8, 10)
    maker.user.on(label).click((5, 5))
    maker.tools.form.remove.click()
    assert maker.items == SIZED.design.items


def test_measuring_and_standing(maker):
    maker.open(SIZED)
    maker.user.type("J")
    maker.user.move(maker.pixel(TOP))
    assert maker.labels[-1] == "2,400 mm²"
    maker.click(TOP)
    maker.user.move(maker.pixel(FRONT))
    assert maker.labels[-1] == "90°"
    maker.user.move(maker.pixel([1]))
    assert maker.labels[-1] == "25 mm"
    maker.user.type("Z")
    maker.click(FRONT)
    maker.wait()
    assert isinstance(maker.items[-1], Base)
    assert maker.tools.rebuilder.pick_model.size == approx([60, 25, 40])


@pytest.mark.parametrize("dashes", [False, True])
def test_the_export_preview_shows_both_readings_only_of_a_guess(dashes, maker, sketch, qtbot):
    document = BOX if dashes else Document.from_drawing(box().drawn())
    maker.open(document.adding(Hole(TOP, 5, 10, {(4, 5): 10, (5, 6): 20})))
    maker.user.type("Ctrl+E")
    dialog = sketch.findChild(ExportDialog)
    qtbot.waitUntil(lambda: "so 100 mm long" in dialog.extent.text(), timeout=60_000)
    assert [button.isVisible() for button in dialog.readings] == [not dashes] * 2
    dialog.reject()
