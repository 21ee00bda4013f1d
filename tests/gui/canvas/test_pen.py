"""Doodling with the pen, through the window."""

import numpy as np
import pytest

from tests.hand import BOX, DOOR, TENT, QuickHand


@pytest.fixture
def doodle(user, solved):
    def doodle(strokes, scale=1.0, seed=1):
        user.type("B")
        for path in QuickHand(seed).doodle(strokes, scale):
            user.trace(path)
        return solved()

    return doodle


@pytest.mark.parametrize(("strokes", "scale", "faces"), [(BOX, 0.5, 6), (BOX, 1.1, 6), (TENT, 0.8, 5)])
def test_a_doodle_becomes_a_solid(sketch, doodle, strokes, scale, faces):
    solid = doodle(strokes, scale)
    assert (solid.status.solved, len(solid.faces)) == (True, faces)
    assert len(sketch.session.document.ink.strokes) == len(strokes)


def test_one_undo_takes_back_a_stroke_and_its_reading(sketch, user, doodle, solved):
    doodle(BOX)
    read = sketch.session.document
    user.type("Ctrl+Z")
    assert len(sketch.session.document.ink.strokes) == 2
    solved()
    user.type("Ctrl+Shift+Z")
    assert sketch.session.document == read


def test_a_reading_does_not_cut_the_next_stroke_short(qtbot, sketch, user, solved):
    first, second, third = QuickHand(1).doodle(BOX)
    user.type("B")
    user.trace(first)
    with qtbot.waitSignal(sketch.ink_reader.job.finished, timeout=120_000):
        user.press(second[0])
    for pixel in second[1:]:
        user.move(pixel)
    user.release(second[-1])
    user.trace(third)
    assert len(solved().faces) == 6


def test_a_door_shows_in_3d_and_a_click_mends_a_reading(sketch, user, doodle, solved):
    doodle(BOX + DOOR)
    assert len(sketch.session.model.markings) > 10
    drawing = sketch.session.document.drawing()
    middle = sketch.canvas.page.vertex_pixels()[drawing.edges[0]].mean(axis=0)
    user.click(middle)
    assert (len(sketch.session.document.lines), len(sketch.session.document.ink.markings)) == (8, 2)
    user.click(middle)
    assert (len(sketch.session.document.lines), len(solved().faces)) == (9, 6)
    user.type("E")
    user.drag((240, 330), (175, 330))
    assert (len(sketch.session.document.lines), sketch.session.document.ink.markings) == (9, ())


def test_a_scribble_is_no_solid_and_says_so(sketch, user):
    user.type("B")
    user.trace(np.array([(100 + 12 * step, 200 + 90 * (step % 2)) for step in range(14)]))
    assert "scribble" in sketch.canvas.page.note
    assert not sketch.session.document.lines
