from math import pi

import numpy as np
import pytest
from PySide6.QtCore import Qt
from pytest import approx

import sketchapp
from sketchapp import Angle, Base, Boss, Distance, Document, Fillet, Hole, Hollow, Length, Made, Rectangle, Split
from sketchapp.document import edits
from sketchapp.gui.commands import Command
from sketchapp.gui.features import rebuild_controller
from sketchapp.gui.features.export_dialog import ExportDialog
from sketchapp.gui.features.panel import PartPanel
from sketchapp.gui.jobs import Worker
from tests.cad.round_bodies import circle, cylinder_lines, with_arcs
from tests.gui.conftest import User
from tests.gui.maker import Maker
from tests.known_solids import Known, box, dashed, level, rectangle

BOX = Document.from_drawing(dashed(box(), 100 * box().seen()))
SIZED = BOX.adding(Length((0, 1), 60), Length((1, 2), 40), Length((1, 5), 25))
TOP, FRONT = (4, 5, 6, 7), (0, 1, 5, 4)
BLOCK, SHELL = 60 * 40 * 25, 60 * 40 * 25 - 56 * 36 * 23


class Tester(Maker):
    __test__ = False

    def open(self, document):
        self.sketch.session.open(document)
        self.catch_up()
        self.sketch.stage.view.face_page()

    @property
    def form(self):
        return self.sketch.part.form

    @property
    def labels(self):
        return [button.text() for button in self.sketch.part.tags.buttons if button.isVisible()]

    @property
    def panel(self):
        return self.sketch.findChild(PartPanel)

    @property
    def rows(self):
        return [self.panel.history.item(place).text() for place in range(self.panel.history.count())]

    def click_row(self, place, *, on_dot=False):
        history = self.panel.history
        row = history.visualItemRect(history.item(place))
        User(history.viewport()).click((row.left() + 14 if on_dot else row.center().x(), row.center().y()))
        self.catch_up()


@pytest.fixture(scope="module")
def kernel_worker(qapp):
    """One for all of these windows, since loading OpenCASCADE takes longer than most of the tests."""
    worker = Worker()
    worker.stop = lambda: None
    yield worker
    Worker.stop(worker)


@pytest.fixture
def maker(opengl, kernel_worker, monkeypatch, open_window):
    monkeypatch.setattr(rebuild_controller, "Worker", lambda parent: kernel_worker)
    return Tester(open_window().workspace)


@pytest.fixture
def sketch(maker):
    return maker.sketch


def test_angles_distances_and_refusals(maker):
    maker.open(BOX.adding(Distance((0, 1, 2), TOP, 13)))
    before = maker.sketch.session.document
    maker.key("K")
    maker.click_part((30, 0, 6))
    maker.enter("tall")
    assert "not a length" in maker.form.problem.text()
    maker.form.focus_on()
    maker.enter("10")
    assert maker.form.problem.text() == "Cannot make the 10 mm length: it conflicts with the 13 mm distance"
    assert maker.sketch.session.document == before
    maker.key("Esc")
    maker.click_part((15, 0, 13))
    maker.click_part((30, 10, 13))
    maker.enter("70")
    assert maker.sketch.session.document.design.items[1] == Angle((5, 4), (5, 6), 70)


def test_measuring_and_standing(maker):
    maker.open(SIZED.adding(Hole(TOP, 10)))
    maker.key("J")
    for click, point, reading in [
        (None, (10, 20, 25), "2,322 mm²"),
        ((10, 20, 25), (30, 0, 10), "90°"),
        (None, (60, 0, 0), "25 mm"),
        ((60, 30, 10), (27, 24, 23), "30 mm"),
    ]:
        if click:
            maker.key("J")
            maker.click_part(click)
        maker.on_solid.move(maker.pixel(point))
        assert maker.labels[-1] == reading
    maker.key("Z")
    maker.click_part((30, 0, 10))
    assert isinstance(maker.sketch.session.document.design.items[-1], Base)
    assert maker.part.size == approx([60, 25, 40])


def test_what_cannot_be_made_is_refused_by_name_and_a_crash_costs_one_message(maker):
    maker.open(SIZED.adding(Hole(TOP, 5)))
    before, rebuilder = maker.sketch.session.document, maker.sketch.part.rebuilder
    maker.key("Shift+F")
    maker.click_part((30, 0, 25))
    maker.enter("30")
    assert maker.form.problem.text() == "Cannot make Fillet 1: it is too large for its edges"
    maker.form.fields["Radius"].setText("3")
    maker.form.apply.click()
    rebuilder.worker.process.kill()
    maker.catch_up()
    assert ("Nothing was lost" in maker.form.problem.text(), maker.sketch.session.document) == (True, before)
    maker.form.apply.click()
    maker.catch_up()
    assert maker.volume == approx(BLOCK - pi * 2.5**2 * 25 - 60 * 9 * (1 - pi / 4))


def test_the_history_edits_suppresses_reorders_and_deletes(maker):
    post, pin = Boss(TOP, 10, 5, name="post"), Hole(Made("post", "end"), 4, 2, name="pin")
    maker.open(SIZED.adding(post, pin, Fillet([(0, 4)], 3, name="round")))
    side, rounded = maker.sketch.side, BLOCK - 25 * 9 * (1 - pi / 4)
    assert (side.tabs.tabText(side.tabs.currentIndex()), side.tabs.currentIndex()) == ("Part", 2)
    assert maker.sketch.stage.alternatives.isHidden()
    maker.click_row(3)
    maker.enter("12")
    assert maker.volume == approx(rounded + 180 * pi - 8 * pi)
    maker.click_row(3, on_dot=True)
    assert maker.volume == approx(rounded)  # its hole rests with it
    maker.click_row(3, on_dot=True)
    maker.click_row(5)
    for keys in ("Alt+Up", "Alt+Up"):
        maker.key(keys)
    assert [feature.name for feature in maker.features] == ["round", "post", "pin"]
    maker.click_row(5)
    maker.key("Alt+Up")
    assert maker.form.problem.text() == "Pin is built on post, so it must come after that"
    maker.click_row(4)
    maker.key("Del")
    assert list(maker.part.finished.unmet) == [pin]
    assert side.verdict.title.text() == "Not all could be made"
    maker.click_row(4)
    maker.click_part((15, 15, 25))
    maker.key("Return")
    assert maker.volume == approx(rounded - 8 * pi)


def test_outlines_on_an_inside_wall_and_on_the_page_leave_the_part_as_it_is(maker):
    maker.open(SIZED.adding(Hollow(TOP, 2)))
    lines = maker.sketch.session.document.lines
    maker.key("B")
    maker.stroke_part((20, 38, 13), (40, 38, 13), (40, 38, 21), (20, 38, 21), (20, 38, 13))
    assert (maker.features[-1].outline.noun, maker.volume) == ("rectangle", approx(SHELL))
    maker.enter("20\t8")
    maker.key("Q")
    maker.on_solid.press(maker.pixel((30, 38, 17)))
    maker.on_solid.move(maker.pixel((30, 32, 17)))
    assert maker.labels[-1].startswith("Pad ")
    maker.enter("3")
    maker.on_solid.release(maker.pixel((30, 32, 17)))
    assert maker.volume == approx(SHELL + 480)
    maker.key("L")
    for point in ((20, 0, 8), (40, 0, 8)):
        maker.click_part(point, on_page=True)
    maker.key("Shift+B")
    for point in ((20, 0, 8), (30, 0, 18)):
        maker.click_part(point, on_page=True)
    maker.key("Q")
    maker.stroke_part((30, 0, 12), (30, 15, 12), on_page=True)
    assert SHELL + 480 - maker.volume == approx(2 * 50 * pi, rel=0.1)
    assert (maker.features[-1].depth, maker.sketch.session.document.lines) == (None, lines)


def test_a_line_across_a_face_makes_a_step_and_a_face_can_be_pulled(maker):
    maker.open(SIZED)
    for point in ((45, 0, 25), (45, 40, 25)):
        maker.click_part(point)
    assert maker.features[-1].outline.trimmed
    maker.key("Q")
    maker.click_part((52, 20, 25))
    maker.enter("5")
    assert maker.volume - BLOCK == approx(15 * 40 * 5, rel=0.05)
    before = maker.volume
    maker.click_part((60, 20, 10))
    maker.enter("-2")
    assert before - maker.volume == approx(40 * 30 * 2)


def test_an_outline_in_the_drawing_can_be_pushed_and_its_guesses_stretch_and_round(maker):
    document, corners = BOX, []
    for point in 100 * Known(np.array(level(rectangle(0.5, 0.4, 1.5, 1.4), 1.3)), []).seen()[:, :2]:
        document, corner = edits.add_vertex(document, point)
        corners.append(corner)
    for ends in zip(corners, np.roll(corners, 1).tolist(), strict=True):
        document = edits.add_line(document, *ends)
    maker.open(document)
    maker.key("Q")
    maker.stroke_part((33, 25, 43.3), (33, 25, 25), on_page=True)
    assert (maker.features[0].noun, type(maker.features[0].outline)) == ("cut", Rectangle)
    share = maker.volume / maker.part.size.prod()
    assert share < 0.98
    maker.key("K")
    maker.click_part((50, 0, 0))
    maker.enter("47")
    assert maker.volume / maker.part.size.prod() == approx(share)
    assert {"47 mm", "≈ 31.33 mm"} < set(maker.labels)
    maker.key("Shift+K")
    assert (maker.part.size, maker.features[0].depth % 0.5) == (approx([47, 31, 20]), 0)
    assert not any("≈" in label for label in maker.labels)


def test_a_door_sketched_on_a_plain_solid_can_be_pulled(maker):
    maker.open(BOX)
    maker.key("B")
    maker.stroke_part((30, 0, 10), (60, 0, 10), (60, 0, 32), (30, 0, 32), (30, 0, 10), on_page=True)
    before = maker.volume
    maker.key("Q")
    maker.click_part((45, 0, 21))
    maker.enter("5")
    assert maker.volume - before == approx(30 * 22 * 5, rel=0.15)


def test_one_tool_at_a_time_like_labels_grouped_and_the_section(maker, sketch):
    holes = (Hole((0, 1, 2), 3, offsets={(0, 1): 8, (0, 3): x}) for x in (10, 30, 50))
    maker.open(SIZED.adding(Hollow(TOP, 2), *holes, Split(TOP, 2)))
    assert maker.labels.count("3× hole Ø3") == 1
    maker.key("O")
    assert [each for each in Command if each.value.group == "tool" and sketch.shell.actions[each].isChecked()] == [
        Command.HOLE
    ]
    maker.key("Shift+S")
    assert None in maker.part.finished.names
    assert maker.part.mesh.volume == approx(maker.volume / 2, rel=0.02)
    maker.key("Shift+S")
    maker.panel.lids.click()
    maker.catch_up()
    assert maker.part.mesh.size[2] == approx(23)


def test_a_saved_part_holds_its_body(maker, sketch, tmp_path):
    maker.open(SIZED)
    sketch.files.save_to(path := tmp_path / "box.json")
    maker.until(path.exists)
    assert sketchapp.load(path).standing_body


@pytest.mark.parametrize("dashes", [False, True])
def test_export_offers_three_formats_and_both_readings_only_of_a_guess(dashes, maker, sketch):
    document = BOX if dashes else Document.from_drawing(box().drawn())
    maker.open(document.adding(Hole(TOP, 5, 10, {(4, 5): 10, (5, 6): 20})))
    maker.key("Ctrl+E")
    dialog = sketch.findChild(ExportDialog)
    rows = [row.text() for row in dialog.formats.findItems("", Qt.MatchFlag.MatchContains) if not row.isHidden()]
    assert rows == ["Print: 3MF", "CAD: STEP", "Sheet: PDF", "More…"]
    maker.until(lambda: "so 100 mm long" in dialog.extent.text())
    assert [button.isVisible() for button in dialog.readings] == [not dashes] * 2
    User(dialog.formats.viewport()).click(dialog.formats.visualItemRect(dialog.more).center().toTuple())
    assert [row.text().strip() for row in dialog.formats.selectedItems()] == ["STL"]
    dialog.reject()


@pytest.mark.parametrize("screw", ["M8", "m8"])
def test_a_screw_typed_straight_after_a_click_on_a_row_keeps_its_letter(screw, maker):
    maker.open(SIZED.adding(Hole(TOP, 5)))
    maker.click_row(3)
    maker.enter(screw)
    assert maker.volume == approx(BLOCK - 25 * pi * 4.5**2)


def test_a_drawn_cylinder_is_sized_by_its_rim_and_its_side_and_takes_a_hole(maker):
    maker.open(Document.from_drawing(cylinder_lines(20, 0, 50)))
    maker.key("K")
    maker.click_part((40, 0, 100), on_page=True)
    maker.enter("30")
    assert maker.part.size == approx([30, 30, 37.5], rel=1e-4)
    assert maker.rows == ["Cylinder A\nØ30, ≈ 37.5 long"]
    maker.on_page.click(maker.sketch.canvas.page.vertex_pixels()[:2].mean(axis=0))
    maker.enter("20")
    maker.key("O")
    maker.click_part((15, 15, 20))
    maker.enter("10")
    assert maker.volume == approx(pi * 200 * 20)
    assert maker.rows == ["Length 20 mm", "Cylinder A\nØ30, 20 long", "Hole 1\nØ10 mm"]


def test_a_drawn_hole_takes_a_diameter_and_one_click_makes_it_a_marking(maker):
    maker.open(with_arcs(box(80, 50, 10), circle((20, 25, 10), 4), circle((60, 25, 10), 6)))
    maker.key("K")
    maker.click_part((30, 31.25, 12.5), on_page=True)
    maker.enter("4")
    assert maker.part.size == approx([40, 25, 5])
    assert maker.volume == approx(5000 - 5 * pi * (4 + 9))
    maker.click_row(2, on_dot=True)
    assert maker.volume == approx(5000 - 5 * pi * 4)
    maker.key("O")
    maker.click_part((30, 12.5, 5))
    assert maker.volume == approx(5000 - 5 * pi * (4 + 9))


def test_a_rough_loop_is_a_marking_until_the_hole_tool_clicks_it(maker):
    maker.open(SIZED)
    maker.key("B")
    turns = np.linspace(0, 2 * pi, 40)
    maker.on_page.trace(maker.pixel(np.c_[20 + 6 * np.cos(turns), 20 + 6 * np.sin(turns), 25 + 0 * turns], True))
    maker.key("O")
    assert maker.volume == approx(BLOCK)
    maker.click_part((20, 20, 25))
    assert maker.volume == approx(BLOCK - 25 * pi * 36, rel=0.01)
    assert [type(feature) for feature in maker.features] == [Hole]
