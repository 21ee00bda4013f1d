import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from sketchapp.gui.commands import Command
from tests.gui.conftest import PATIENCE
from tests.thin_drawings import BOX, CHAIR, POCKET, drawn


@pytest.fixture
def show(sketch, solved):
    def show(paths):
        sketch.session.open(drawn(paths))
        return solved()

    return show


def test_a_guess_is_calm_and_tinted_and_its_rival_is_a_click_away(qtbot, sketch, user, show, solved):
    guess, verdict, strip = show(POCKET), sketch.side.verdict, sketch.stage.alternatives
    assert (verdict.title.text(), verdict.problems.property("role")) == ("Likeliest solid", "muted")
    assert "guessed" in sketch.stage.view.layers and sketch.shell.actions[Command.EXPORT].isEnabled()
    qtbot.waitUntil(strip.isVisible, timeout=PATIENCE)
    first, second = (option.thumbnail.tint for option in strip.options[:2])
    assert np.abs(first - second).mean() > 0.005
    user.on(strip.buttons.button(1)).click((10, 10))
    assert len(solved().faces) != len(guess.faces)
    chosen = sketch.session.document
    sketch.shell.actions[Command.FLIP].trigger()
    assert sketch.session.document == chosen and "which side is near" in sketch.canvas.page.note


@pytest.mark.parametrize("tool", ["L", "B"])
def test_a_click_accepts_a_suggested_line_and_the_button_the_rest(sketch, user, show, solved, tool):
    show(BOX[:2])
    user.type(tool)
    user.click(sketch.canvas.page.suggested_pixels()[0].mean(axis=0))
    assert (solved().closed, len(sketch.session.document.lines), sketch.canvas.in_gesture) == (False, 8, False)
    user.on(sketch.side.verdict.complete).click((20, 10))
    assert (solved().status, solved().volume) == ("exact", pytest.approx(60 * 40 * 30))


def test_a_drag_from_a_suggested_line_draws_as_usual(sketch, user, show):
    show(BOX[:2])
    start = sketch.canvas.page.suggested_pixels()[0].mean(axis=0)
    user.drag(start, start - [0, 60])
    assert (len(sketch.session.document.vertices), len(sketch.session.document.lines)) == (8, 8)


def test_the_panel_offers_a_thickness_only_for_sticks_and_sheets(sketch, user, show, solved):
    thickness = sketch.side.verdict.thickness

    def enter(text):
        user.on(thickness.field).click((10, 10))
        thickness.field.selectAll()
        QTest.keyClicks(thickness.field, text)
        QTest.keyClick(thickness.field, Qt.Key.Key_Return)
        return solved()

    show(BOX)
    assert thickness.isHidden()
    show(CHAIR)
    assert not enter("thin").closed and "thin" in thickness.problem.text()
    assert not enter("9 m").closed and "too thick" in thickness.problem.text()
    chair = enter("4")
    assert (chair.status, thickness.problem.isHidden()) == ("exact", True)
    assert sketch.shell.actions[Command.EXPORT].isEnabled() and sketch.shell.actions[Command.HOLE].isEnabled()
    user.on(thickness.frame).click((8, 8))
    assert 0 < solved().volume < 0.7 * chair.volume
