import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest

A, B, C, D = (100, 200), (400, 200), (400, 500), (100, 500)


def lines(sketch):
    """Each line as its two pixels in order, and whether it is hidden."""
    pixels, drawing = sketch.canvas.page.vertex_pixels().round().astype(int), sketch.session.document.drawing()
    return {
        tuple(sorted(map(tuple, pixels[edge].tolist()))): hidden
        for edge, hidden in zip(drawing.edges, drawing.hidden.tolist(), strict=True)
    }


@pytest.fixture
def corner(sketch, user):
    user.drag(A, B)
    user.drag(B, C)
    return sketch.session.document


def test_ends_snap_to_corners_and_split_lines_but_crossings_make_nothing(sketch, user, corner):
    user.drag((104, 196), (403, 350))
    user.drag((250, 150), (250, 450))
    middle = (400, 350)
    assert set(lines(sketch)) == {(A, B), (B, middle), (middle, C), (A, middle), ((250, 150), (250, 450))}
    assert len(sketch.session.document.vertices) == 6


def test_dashing_the_middle_of_a_line_leaves_three_pieces(sketch, user):
    user.drag(A, B)
    user.type("D")
    user.drag((200, 202), (300, 198))
    assert lines(sketch) == {(A, (200, 200)): False, ((200, 200), (300, 200)): True, ((300, 200), B): False}
    user.click((250, 200))
    assert not any(lines(sketch).values())


def test_two_clicks_in_one_place_draw_nothing(sketch, user):
    user.click(A)
    user.click(A)
    assert not sketch.session.modified


@pytest.mark.parametrize("cancel", ["Esc", "Ctrl+Z"])
def test_every_gesture_can_be_cancelled(sketch, user, corner, cancel):
    for tool, start, end in [("L", D, C), ("V", B, D), ("V", (60, 150), (450, 550)), ("E", (250, 150), (250, 250))]:
        user.type(tool)
        user.press(start)
        user.move(end)
        assert sketch.canvas.in_gesture
        user.type(cancel)
        user.release(end)
        assert sketch.session.shown is corner
        assert not sketch.session.selection.lines


def test_a_drag_is_solved_live_and_is_one_step_of_undo(qtbot, sketch, user, corner, solved):
    before = solved()
    user.type("V")
    user.press(C)
    user.move((300, 450))
    qtbot.waitUntil(lambda: sketch.session.model.solid is not before, timeout=20_000)
    assert sketch.session.document is corner
    user.release(D)
    assert set(lines(sketch)) == {(A, B), (D, B)}
    user.type("Ctrl+Z")
    assert sketch.session.document == corner
    user.type("Ctrl+Shift+Z")
    assert set(lines(sketch)) == {(A, B), (D, B)}


def test_dropping_a_corner_on_another_merges_them(sketch, user, corner):
    user.drag(C, D)
    user.type("V")
    user.drag(D, (103, 203))
    assert set(lines(sketch)) == {(A, B), (B, C), (A, C)}
    assert len(sketch.session.document.vertices) == 3


def test_a_box_selects_what_to_move_mark_merge_and_delete(sketch, user, corner):
    user.type("V")
    user.drag((60, 150), (450, 250))
    user.drag((250, 200), (250, 300))
    user.type("Shift+D")
    assert lines(sketch) == {((100, 300), (400, 300)): True, ((400, 300), C): False}
    user.type("M")
    assert lines(sketch) == {((250, 300), C): False}
    user.type("Ctrl+A")
    user.type("Del")
    assert not sketch.session.document.vertices


def test_shift_adds_to_the_selection_and_takes_away(sketch, user, corner):
    user.type("V")
    user.held = Qt.KeyboardModifier.ShiftModifier
    for pixel in (A, B, A):
        user.click(pixel)
    assert sketch.session.selection.vertices == {corner.vertex_ids[1]}


def test_the_eraser_takes_what_it_clicks_or_crosses(sketch, user, corner):
    user.drag(C, D)
    user.type("E")
    user.drag((250, 150), (250, 550))
    assert set(lines(sketch)) == {(B, C)}
    user.click(B)
    assert not lines(sketch)


def test_the_page_can_be_panned_and_zoomed_in_the_middle_of_a_line(sketch, user):
    page = sketch.canvas.page
    user.click(A)
    user.drag(D, C, Qt.MouseButton.MiddleButton)
    user.click(C)
    assert set(lines(sketch)) == {(B, C)}
    QTest.wheelEvent(user.window, QPointF(sketch.canvas.mapTo(sketch.window(), QPoint(*B))), QPoint(0, 240))
    assert page.vertex_pixels() == pytest.approx(np.array([B, (400, 200 + 300 * 1.44)]))


@pytest.mark.parametrize("scale", [1e-9, 1e12])
def test_a_drawing_of_any_scale_is_fitted(sketch, example, scale):
    box = example["Box"]
    vertices = {vertex: (x * scale, y * scale) for vertex, (x, y) in box.vertices.items()}
    sketch.session.open(type(box)(vertices, box.lines, box.next_id))
    pixels = sketch.canvas.page.vertex_pixels()
    assert pixels[:, 0].min() == pytest.approx(80)
    assert pixels[:, 0].max() == pytest.approx(sketch.canvas.width() - 80)


def test_the_drawing_stays_in_sight_when_the_canvas_shrinks(qtbot, window, sketch, user, corner):
    window.resize(900, 500)
    qtbot.waitUntil(lambda: sketch.canvas.height() < 500)
    assert (sketch.canvas.page.vertex_pixels() < [sketch.canvas.width(), sketch.canvas.height()]).all()


def test_clicks_chain_from_corner_to_corner_until_they_meet_the_drawing(sketch, user):
    for pixel in (A, B, C, A):
        user.click(pixel)
    assert set(lines(sketch)) == {(A, B), (B, C), (A, C)}
    assert not sketch.canvas.in_gesture


def test_a_chain_ends_at_a_second_click_or_gives_way_to_a_drag(sketch, user):
    for pixel in (A, B, B):
        user.click(pixel)
    assert not sketch.canvas.in_gesture
    user.click(B)
    user.click(C)
    user.drag(A, D)
    assert set(lines(sketch)) == {(A, B), (B, C), (A, D)}
