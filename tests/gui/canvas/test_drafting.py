"""The pen, inference, shapes, extrusion and arranging, through the window."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from tests.hand import Hand

A, B, C, D = (100, 400), (280, 460), (420, 390), (240, 330)


def pixels(sketch):
    return sketch.canvas.page.vertex_pixels()


def has_corner(sketch, pixel, within=0.01):
    return np.linalg.norm(pixels(sketch) - pixel, axis=1).min() < within


@pytest.fixture
def box(sketch, user, solved):
    """A, B, C and D are its top."""
    user.type("T")
    user.drag(A, B)
    user.click(C)
    user.type("Q")
    user.drag((260, 400), (262, 520))
    return solved()


def test_dashes_become_one_hidden_line_and_one_step(sketch, user):
    hand = Hand(1)
    user.type("B")
    user.trace(hand.stroke(A, B, C))
    before = sketch.session.document
    for dash in hand.dashes(A, C):
        user.trace(dash)
    drawing = sketch.session.document.drawing()
    assert (len(drawing.vertices), drawing.hidden.tolist()) == (3, [False, False, True])
    user.type("Ctrl+Z")
    assert sketch.session.document == before


def test_a_scribble_erases_and_a_loop_is_an_ellipse_at_once(sketch, user):
    hand = Hand(2)
    user.type("B")
    user.trace(hand.stroke(A, B, C, D, A))
    user.trace(hand.scribble(np.mean([A, B], axis=0)))
    assert len(sketch.session.document.lines) == 3
    angles = np.linspace(0, 6.2, 50)
    user.trace(np.c_[250 + 60 * np.cos(angles), 200 + 45 * np.sin(angles)])
    assert len(sketch.session.document.lines) == 3
    assert [arc.closed for arc in sketch.session.document.arcs.values()] == [True]


def test_a_line_closes_a_parallelogram_unless_ctrl_is_held(sketch, user):
    user.drag(A, B)
    user.drag(B, C)
    user.drag(C, np.add(D, (5, -4)))
    assert has_corner(sketch, D)
    user.type("Ctrl+Z")
    user.held = Qt.KeyboardModifier.ControlModifier
    user.drag(sketch.canvas.page.vertex_pixels()[2], np.add(D, (5, -4)))
    assert has_corner(sketch, np.add(D, (5, -4)))


def test_shift_keeps_the_direction(sketch, user):
    user.press(A)
    user.move((102, 300))
    QTest.keyPress(user.window, Qt.Key.Key_Shift)
    aside = sketch.canvas.mapTo(sketch.window(), QPoint(220, 200))
    QTest.mouseRelease(user.window, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier, aside)
    QTest.keyRelease(user.window, Qt.Key.Key_Shift)
    assert has_corner(sketch, (100, 200))


def test_a_mirrored_copy_joins_its_original(sketch, user):
    user.drag((200, 200), (120, 260))
    user.drag((120, 260), (200, 400))
    for keys in ("Ctrl+A", "Ctrl+C", "Ctrl+V", "Shift+H"):
        user.type(keys)
    top = pixels(sketch)[3]
    user.drag(top, (203, 202))
    assert (len(pixels(sketch)), len(sketch.session.document.lines)) == (4, 4)
    assert has_corner(sketch, (280, 260))


def test_the_frames_handles_scale_and_turn(sketch, user):
    user.drag((200, 300), (300, 300))
    user.drag((300, 300), (300, 400))
    user.type("Ctrl+A")
    user.drag((316, 416), (416, 516))
    assert pixels(sketch) == pytest.approx(np.array([(200, 300), (400, 300), (400, 500)]))
    user.drag((300, 260), (480, 400))
    assert pixels(sketch) == pytest.approx(np.array([(400, 300), (400, 500), (200, 500)]))


def test_moving_a_corner_after_a_turn_frees_the_pins(sketch, user, box, edited, opengl):
    user.type("2")
    assert edited(lambda: user.type("S")).volume == pytest.approx(box.volume)
    assert len(sketch.session.document.hints.pinned) == 8
    user.type("V")
    user.drag(pixels(sketch)[0], pixels(sketch)[0] + (8, 0))
    assert not sketch.session.document.hints.pinned
