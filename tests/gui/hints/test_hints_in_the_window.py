import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication

import sketchapp
from sketchapp.document.document import Document
from sketchapp.geometry.arrays import diagonal, unit
from sketchapp.geometry.camera import Camera
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.facts import Hints, Kind
from sketchapp.gui.commands import Command
from sketchapp.gui.hints.fact_list import BUTTON, TEXT
from sketchapp.gui.session import HOVER
from sketchapp.gui.theme import theme
from tests import known_solids as known

BOX = known.box()
PAGES = {
    "Orthographic": BOX.seen()[:, :2],
    "Cabinet oblique": BOX.vertices[:, [0, 2]] + BOX.vertices[:, 1:2] * [0.4, 0.3],
    "Three-point perspective": Camera(convergence=0.12).project(BOX.seen() - BOX.seen().mean(axis=0))[:, :2],
}


@pytest.fixture
def show(sketch, solved):
    def show(drawing):
        sketch.session.open(drawing if isinstance(drawing, Document) else Document.from_drawing(drawing))
        return solved()

    return show


@pytest.fixture
def pick(qtbot, user):
    """Right-clicks the canvas, and chooses from the menu."""

    def pick(pixel, text):
        user.press(pixel, Qt.MouseButton.RightButton)
        qtbot.waitUntil(lambda: QApplication.activePopupWidget() is not None)
        menu = QApplication.activePopupWidget()
        action = {action.text(): action for action in menu.actions()}[text]
        menu.close()
        action.trigger()
        user.release(pixel, Qt.MouseButton.RightButton)

    return pick


@pytest.fixture
def row(sketch, user):
    """Opens a heading of the list of assumptions, and gives the pixel of a column of its first row."""
    facts = sketch.side.facts
    sketch.side.tabs.setCurrentIndex(1)

    def row(heading, column):
        (item,) = facts.findItems(heading, Qt.MatchFlag.MatchExactly)
        if not item.isExpanded():
            user.on(facts.viewport()).click(facts.visualItemRect(item).center().toTuple())
        return facts.visualRect(facts.indexFromItem(item.child(0), column)).center().toTuple()

    return row


def nearness(solid):
    return solid.camera.project(solid.vertices)[:, 2]


def length(solid, a, b):
    return np.linalg.norm(solid.vertices[a] - solid.vertices[b])


@pytest.mark.parametrize("camera", PAGES)
def test_each_camera_is_named_seen_as_drawn_and_flipped(sketch, user, show, solved, camera):
    page, view = PAGES[camera], sketch.stage.view
    before = show(Drawing.checked(page, BOX.edges))
    assert sketch.side.camera.camera.currentText() == f"{camera} (auto)"
    assert sketch.side.camera.scale.isVisible() == ("oblique" in camera)
    user.type("N")
    after = solved()
    assert nearness(after) == pytest.approx(-nearness(before), abs=1e-3)
    assert after.closed and after.volume > 0
    for flipped in (True, False):
        assert sketch.shell.actions[Command.FLIP].isChecked() == flipped
        view.face_page()
        pixels, near = view.project(sketch.session.model.points)
        shapes = [(points - points.mean(axis=0)) / diagonal(points) for points in (pixels * [1, -1], page)]
        assert shapes[0] == pytest.approx(shapes[1], abs=1e-3)
        assert np.corrcoef(near, nearness(solved()))[0, 1] > 0.999
        user.type("Ctrl+Z")
        solved()


def test_the_camera_and_the_depth_scale_can_be_overruled(sketch, user, show, solved):
    control = sketch.side.camera
    cabinet = show(Drawing.checked(PAGES["Cabinet oblique"], BOX.edges))
    middle = control.scale.height() / 2
    grip = 8 + (control.scale.width() - 16) * (0.5 - 0.2) / 1.3
    user.on(control.scale).drag((grip, middle), (control.scale.width() - 1, middle))
    assert solved().volume == pytest.approx(cabinet.volume / 3, rel=0.01)
    user.type("Ctrl+Z")
    assert sketch.session.document.hints == Hints()
    control.camera.setCurrentIndex(1)
    control.camera.activated.emit(1)
    assert solved().camera.projection == "orthographic"
    assert not control.scale.isVisible()


def test_one_key_cycles_the_readings_and_the_choice_is_saved(qtbot, sketch, user, show, solved, example, tmp_path):
    first, strip = show(example["Wedge"]), sketch.stage.alternatives
    qtbot.waitUntil(strip.isVisible, timeout=60_000)
    options = strip.options
    user.type("R")
    second = solved()
    assert strip.buttons.checkedId() == 1
    assert options[1].distance(second) < 0.01 < options[1].distance(first)
    sketch.files.save_to(tmp_path / "wedge.json")
    assert sketch.files.may_discard()
    assert sketchapp.load(tmp_path / "wedge.json").solve().vertices == pytest.approx(second.vertices)
    user.on(strip.buttons.button(len(options) - 1)).click((20, 20))
    user.type("R")
    assert sketch.session.document == example["Wedge"]
    assert strip.options is options


def test_an_assumption_is_lit_vetoed_and_restored_from_the_list(sketch, user, show, solved, row):
    show(BOX.drawn(wobble=0.003))
    on_list = user.on(sketch.side.facts.viewport())
    on_list.move(row("Mirror planes", TEXT))
    assert len(sketch.stage.view.layers["lit sheets"].corners) == 2
    on_list.move(row("Parallel lines", TEXT))
    lines = np.array(sketch.session.lights[HOVER].edges)

    def spread():
        directions = unit(np.diff(solved().vertices[lines], axis=1)[:, 0])
        return np.abs(np.cross(directions, directions[0])).max()

    on_list.click(row("Parallel lines", BUTTON))
    assert spread() > 1e-4
    on_list.click(row("Your hints", BUTTON))
    assert spread() < 1e-8


def test_selected_lines_are_made_equal(sketch, user, show, solved, pick):
    solid = show(known.box(2, 1.85).drawn(wobble=0.002))
    assert length(solid, 0, 1) > 1.05 * length(solid, 1, 2)
    pixels = sketch.canvas.page.vertex_pixels()
    user.type("V")
    user.held = Qt.KeyboardModifier.ShiftModifier
    for line in ([0, 1], [1, 2]):
        user.click(pixels[line].mean(axis=0))
    pick(pixels[[0, 1]].mean(axis=0), "Make Equal")
    assert length(solved(), 0, 1) == pytest.approx(length(solved(), 1, 2))


def test_a_face_is_forbidden_and_forced_back(sketch, user, show, solved, pick):
    show(BOX.drawn())
    pixels = sketch.canvas.page.vertex_pixels()
    pick(pixels[4:].mean(axis=0), "Forbid Face")
    assert (len(solved().faces), sketch.side.verdict.title.text()) == (5, "Open surface")
    user.type("V")
    user.held = Qt.KeyboardModifier.ShiftModifier
    for line in ([4, 5], [5, 6], [6, 7], [7, 4]):
        user.click([0.4, 0.6] @ pixels[line])
    pick([0.4, 0.6] @ pixels[[4, 5]], "Force Face")
    assert solved().closed


def test_a_pocket_flips_to_a_boss_and_back(sketch, user, show, solved, row):
    block, pocket = 3 * 2 * 1.3, 0.9 * 0.7 * 0.55
    show(known.with_pocket().drawn(elevation=60))
    for heading, volume in (("Pockets", block + pocket), ("Bosses", block - pocket)):
        user.on(sketch.side.facts.viewport()).click(row(heading, BUTTON))
        assert solved().volume == pytest.approx(volume)
    assert [fact.kind for fact in sketch.session.document.hints.required] == [Kind.POCKET]


def test_a_box_has_few_marks_and_they_can_be_turned_off(sketch, user, show):
    show(BOX.drawn())
    assumed, marked = sketch.session.model.assumed, sketch.canvas.grab().toImage()
    assert (len(assumed.squares), len(assumed.parallels), len(assumed.equals)) == (3, 9, 0)
    user.type("Shift+M")
    assert sketch.canvas.grab().toImage() != marked
    assert "centre lines" not in sketch.stage.view.layers
    sketch.shell.actions[Command.SHOW_MIRRORS].trigger()
    assert "centre lines" in sketch.stage.view.layers


def test_an_impossible_drawing_is_said_to_be_and_marked_in_red(sketch, show):
    frustum = known.loft(known.level(known.polygon(3, 2), 0), known.level(known.polygon(3, 1, phase=0.7), 1))
    solid = show(frustum.drawn(elevation=60))
    assert sketch.side.verdict.title.text() == "Impossible figure"
    assert sketch.side.verdict.problems.text() == solid.problems[0].message
    x, y = sketch.canvas.page.vertex_pixels()[solid.problems[0].vertices[0]].astype(int).tolist()
    ring, red = sketch.canvas.grab().toImage().copy(x - 10, y - 10, 21, 21), np.array(QColor(theme().danger).getRgb())
    assert min(np.abs(ring.pixelColor(i, j).getRgb() - red).max() for i, j in np.ndindex(21, 21)) < 20
    assert not sketch.shell.actions[Command.EXPORT].isEnabled()


@pytest.mark.parametrize("tool", ["L", "D"], ids=["split", "partly dashed"])
def test_lines_in_pieces_give_the_same_solid_with_no_warning(sketch, user, show, solved, tool):
    whole = show(known.prism(known.ELL).drawn())
    pixels = sketch.canvas.page.vertex_pixels()
    user.type(tool)
    for line in whole.edges[[0, 7]]:
        user.drag([0.85, 0.15] @ pixels[line], [0.55, 0.45] @ pixels[line])
    pieces = solved()
    assert len(sketch.session.document.lines) == len(whole.edges) + 4
    assert (pieces.status, pieces.problems, sketch.lacks.text()) == ("exact", (), "22 lines")
    assert known.outlines(pieces.faces) == known.outlines(whole.faces)
    assert pieces.volume == pytest.approx(whole.volume)


def test_a_finished_climb_offers_to_make_it_exact(qtbot, sketch, user, show, solved, example):
    show(example["Box"])
    user.type("C")
    qtbot.waitUntil(lambda: sketch.mode.player.playing, timeout=180_000)
    assert not sketch.stage.make_exact.isVisible()
    user.type("End")
    user.on(sketch.stage.make_exact).click((20, 10))
    qtbot.waitUntil(lambda: solved().status == "exact", timeout=60_000)
    assert not sketch.stage.make_exact.isVisible()
