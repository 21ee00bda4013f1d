"""Drawing and editing ellipses and arcs, through the window."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from pytest import approx

from sketchapp.geometry.arcs import Arc
from sketchapp.geometry.arrays import unit
from sketchapp.geometry.facts import Kind
from sketchapp.geometry.segments import cross
from sketchapp.gui.hints import wording
from sketchapp.gui.hints.offers import offers
from tests.hand import Hand

TOP, BOTTOM, RADIUS = np.array([260, 240]), np.array([260, 460]), np.array([100, 0])
DIP = np.array([0, 100 / 3**0.5])  # the minor radius of an isometric circle


def arcs(sketch):
    return sketch.canvas.page.viewport.on_screen(sketch.session.document.arcs.values())


def lines(sketch):
    return sketch.canvas.page.vertex_pixels()[sketch.session.document.drawing().edges]


def is_tangent(line, arc):
    angles, gaps = arc.nearest(line)
    heading = unit(arc.headings(angles)[gaps.argmin()])
    return gaps.min() < 1e-6 and abs(cross(heading, unit(line[1] - line[0]))) < 1e-6


@pytest.fixture
def rim(sketch, user):
    user.type("Shift+G")
    user.drag(TOP, TOP + RADIUS)


@pytest.fixture
def walls(user, rim):
    user.type("L")
    for side in (-1, 1):
        user.drag(TOP + side * RADIUS + (3, -2), BOTTOM + side * RADIUS + (2, 1))


@pytest.fixture
def tube(user, rim):
    """Both rims are whole."""
    user.click(BOTTOM + np.array([4, 0]))
    user.type("L")
    for side in (-1, 1):
        user.drag(TOP + side * RADIUS + (3, -2), BOTTOM + side * RADIUS + (-2, 3))


def test_an_ellipse_is_an_isometric_circle_along_the_drag_unless_told_otherwise(sketch, user, rim):
    user.drag((120, 500), (145, 545))
    user.press((420, 500))
    user.move((490, 500))
    user.type("Up")
    user.release((490, 500))
    user.held = Qt.KeyboardModifier.ControlModifier
    user.drag((400, 640), (480, 640))
    user.click((400, 620))
    level, left, facing, free = (np.abs(arc.principal) for arc in arcs(sketch))
    assert level == approx(np.array([RADIUS, DIP]))
    assert unit(left) == approx(np.array([(0.5, 0.75**0.5), (0.75**0.5, 0.5)]))
    assert (facing, free) == (approx(np.diag([70, 70])), approx(np.diag([80, 20])))


def test_a_cylinder_is_an_ellipse_two_tangent_lines_and_an_arc(sketch, user, walls, solved):
    user.type("Shift+B")
    user.drag(BOTTOM - RADIUS, BOTTOM + RADIUS)
    user.click(BOTTOM + DIP + (12, 9))
    top, bottom = arcs(sketch)
    assert (bottom.sweep, bottom.size) == approx((np.pi, 100))
    assert all(is_tangent(line, arc) for line in lines(sketch) for arc in (top, bottom))
    assert solved().status == "exact"


def test_lines_slide_round_an_ellipse_to_make_a_cone(sketch, user, rim):
    user.type("L")
    for side in (-1, 1):
        user.drag(TOP + side * RADIUS, BOTTOM + np.array([3, 0]))
    assert lines(sketch)[:, 1] == approx(np.array([BOTTOM, BOTTOM]))
    assert all(is_tangent(line, arcs(sketch)[0]) for line in lines(sketch))


def test_a_line_between_unequal_ellipses_touches_both(sketch, user, rim):
    user.drag(BOTTOM + np.array([3, 0]), BOTTOM + 1.6 * RADIUS)
    user.type("L")
    user.drag(TOP + RADIUS, BOTTOM + 1.6 * RADIUS)
    assert arcs(sketch)[1].centre == approx(tuple(BOTTOM))
    assert all(is_tangent(lines(sketch)[0], arc) for arc in arcs(sketch))


def test_the_back_of_a_rim_is_dashed_undashed_and_erased_alone(sketch, user, tube):
    whole = arcs(sketch)
    user.type("D")
    user.click(BOTTOM - DIP)
    assert sorted((arc.hidden, round(arc.sweep / np.pi, 6)) for arc in arcs(sketch)) == [(0, 1), (0, 2), (1, 1)]
    user.click(BOTTOM - DIP)
    assert [(arc.closed, arc.hidden) for arc in arcs(sketch)] == [(True, False)] * 2
    user.type("E")
    user.drag(BOTTOM - 1.4 * DIP, BOTTOM - 0.6 * DIP)
    assert arcs(sketch)[1].box == approx(np.array([BOTTOM - RADIUS, BOTTOM + RADIUS + DIP]))
    for _ in range(3):
        user.type("Ctrl+Z")
    assert arcs(sketch) == whole


def test_a_line_is_erased_where_it_passes_behind_a_curve(sketch, user, rim):
    user.type("L")
    user.drag((100, 220), (450, 220))
    user.type("E")
    user.click((250, 220))
    assert len(lines(sketch)) == 2
    assert arcs(sketch)[0].nearest(lines(sketch).reshape(-1, 2)[1:3])[1] == approx(0, abs=1e-6)


def test_a_dragged_ellipse_keeps_to_the_axis_and_takes_its_lines(sketch, user, tube):
    user.type("V")
    user.drag(TOP - DIP, TOP - DIP + (4, -60))
    assert arcs(sketch)[0].centre == approx((260, 180))
    assert all(is_tangent(line, arc) for line in lines(sketch) for arc in arcs(sketch))


def test_arcs_are_boxed_turned_copied_dashed_and_deleted(sketch, user, rim):
    user.type("V")
    user.drag((120, 150), (400, 330))
    user.type("Shift+L")
    user.type("Ctrl+C")
    user.move(BOTTOM)
    user.type("Ctrl+V")
    user.type("Shift+D")
    assert [(arc.centre, arc.hidden) for arc in arcs(sketch)] == [(approx(TOP), False), (approx(BOTTOM), True)]
    assert np.diff(arcs(sketch)[1].box, axis=0)[0] == approx([2 * DIP[1], 200])
    user.type("Ctrl+A")
    user.type("Del")
    assert sketch.session.document.is_blank


def test_an_arc_passes_through_three_points_and_its_end_can_be_dragged(sketch, user):
    points = np.array([(100, 300), (300, 340), (200, 270)])
    user.type("Shift+B")
    for point in points:
        user.click(point)
    assert arcs(sketch)[0].nearest(points)[1] == approx(0, abs=1e-6)
    user.type("V")
    user.drag(points[1], (350, 400))
    assert arcs(sketch)[0].ends == approx(np.array([points[0], (350, 400)]))


def test_an_ellipse_on_a_face_is_a_circle_in_it(sketch, user, example, solved):
    sketch.files.replace(example["Box"])
    box = solved()
    top = max(box.faces, key=lambda face: box.vertices[face[0], 1].mean())[0]
    corners = sketch.canvas.page.vertex_pixels()[top]
    user.type("Shift+G")
    user.drag(corners.mean(axis=0), corners.mean(axis=0) + np.array([20, 15]))
    sides = np.diff(box.vertices[top], axis=0)[:2]
    radii = np.array(arcs(sketch)[0].radii) * [1, -1] @ np.linalg.inv(unit(sides)[:, :2])
    assert radii @ radii.T / (radii[0] @ radii[0]) == approx(np.eye(2), abs=1e-6)


def test_a_ring_is_extruded_into_a_tube_with_its_silhouettes(sketch, user, rim, solved):
    user.drag(TOP + np.array([2, 1]), TOP + RADIUS / 2)
    user.type("Q")
    user.drag(TOP + 0.75 * RADIUS, BOTTOM + 0.75 * RADIUS + (5, 0))
    drawing = sketch.session.document.drawing()
    silhouettes = sorted(zip(lines(sketch)[:, 1, 0].round(6).tolist(), drawing.hidden.tolist(), strict=True))
    assert silhouettes == [(160, False), (210, True), (310, True), (360, False)]
    rims = sorted((round(arc.size), round(arc.sweep / np.pi, 6), arc.hidden) for arc in arcs(sketch))
    assert rims == [(50, 2, False), (50, 2, True), (100, 1, False), (100, 1, True), (100, 2, False)]
    assert solved().status == "exact"


def test_circles_on_faces_are_extruded_into_a_boss_that_hides_what_is_behind_and_a_bore(sketch, user, solved):
    user.type("Shift+C")
    user.drag(BOTTOM, BOTTOM + 1.2 * RADIUS)
    user.type("Q")
    user.drag(BOTTOM, BOTTOM + np.array([2, 70]))
    disc = solved()
    user.type("Shift+G")
    user.drag(BOTTOM, BOTTOM + 0.6 * RADIUS)
    solved()
    user.type("Q")
    user.drag(BOTTOM, TOP + np.array([15, 0]))
    (behind,) = (arc for arc in arcs(sketch) if arc.hidden and arc.size > 100 and arc.centre == approx(tuple(BOTTOM)))
    assert sorted(behind.ends[:, 0]) == approx([200, 320])
    assert solved().status == "exact"
    assert solved().volume / disc.volume == approx(1 + 220 / 70 / 4, rel=1e-3)
    user.type("Shift+G")
    user.drag(TOP, TOP + 0.3 * RADIUS)
    solved()
    user.type("Q")
    user.drag(TOP, BOTTOM + np.array([0, 150]))
    assert solved().status == "exact"
    assert solved().volume / disc.volume == approx(1 + 220 / 70 / 4 - 290 / 70 / 16, rel=1e-3)


def test_equal_radii_are_listed_and_can_be_vetoed(sketch, example, solved):
    sketch.files.replace(example["Cylinder"])
    solved()
    session = sketch.session
    (equal,) = (fact for fact in session.model.assumed.facts if fact.kind == Kind.EQUAL_RADIUS)
    light = wording.highlight(equal, session.model)
    assert len({arcs(sketch)[index].centre for index in light.arcs}) == 2
    options = {offer.label: offer for offer in offers(session.document, session.model, light, None)}
    assert list(options) == ["Veto One Axis", "Veto Equal Radii"]
    session.commit(options["Veto Equal Radii"].document, "Veto")
    assert session.document.all_hints.vetoed == (equal,)


def test_a_corner_is_rounded_in_the_plane_of_its_face(sketch, user):
    user.type("T")
    user.drag((80, 450), (290, 540))
    user.click((470, 430))
    user.type("Shift+B")
    user.drag((220, 510), (352, 502))
    user.click((289, 522))
    user.type("E")
    user.click((290, 540))
    (corner,) = arcs(sketch)
    assert corner.sweep == approx(np.pi / 2)
    assert sum(is_tangent(line, corner) for line in lines(sketch)) == 2
    assert sketch.canvas.page.drafter.has_outline_at(sketch.canvas.page.viewport.to_page(np.array([280, 450])))


def test_a_slot_on_the_page_is_two_lines_tangent_to_two_half_circles(sketch, user):
    user.type("Shift+T")
    user.drag((150, 450), (380, 320))
    user.click((300, 420))
    assert [arc.centre for arc in arcs(sketch)] == [approx((150, 450)), approx((380, 320))]
    assert all(is_tangent(line, arc) for line in lines(sketch) for arc in arcs(sketch))
    assert arcs(sketch)[0].box[0, 0] == approx(150 - arcs(sketch)[0].size)


def test_clicks_copy_a_hole_into_a_grid(sketch, user, example, solved):
    sketch.files.replace(example["Box"])
    box = solved()
    top = max(box.faces, key=lambda face: box.vertices[face[0], 1].mean())[0]
    corners = sketch.canvas.page.vertex_pixels()[top]
    first, *others = (corners + corners.mean(axis=0)) / 2
    user.type("Shift+G")
    user.drag(first, first + np.array([22, 0]))
    for index in (0, 2, 1):
        user.click(others[index] + (2, 1))
    a, b, d, c = np.array([arc.centre for arc in arcs(sketch)])
    assert a + c == approx(b + d)
    assert len({arc.radii for arc in arcs(sketch)}) == 1
    assert [feature.noun for feature in solved().design.features] == ["hole"] * 4


def test_an_arch_in_one_stroke_closes_and_can_be_extruded(sketch, user, solved):
    hand = Hand(3)
    user.type("B")
    top = hand.curve((220, 330), np.diag([100, 100]), np.pi, np.pi)
    user.trace(np.vstack([hand.stroke((120, 500), top[0]), top, hand.stroke(top[-1], (320, 500), (123, 503))]))
    solved()
    user.type("Q")
    user.drag((220, 420), (300, 370))
    assert solved().status.solved
    assert solved().curved


def test_dashes_round_a_curve_become_one_hidden_arc_and_one_step(sketch, user, walls):
    before = sketch.session.document
    user.type("B")
    for start in np.linspace(np.pi + 0.1, 2 * np.pi - 0.32, 7):
        user.trace(Arc.of(BOTTOM, np.array([RADIUS, DIP])).at(start + np.linspace(0, 0.22, 5)))
    assert (len(lines(sketch)), [arc.hidden for arc in arcs(sketch)]) == (2, [False, True])
    user.type("Ctrl+Z")
    assert sketch.session.document == before


def test_an_ellipse_is_copied_along_its_axis_on_isometric_paper(sketch, user):
    for keys in ("Alt+6", "Shift+G"):
        user.type(keys)
    user.drag(TOP, TOP + RADIUS)
    user.click(np.add(arcs(sketch)[0].centre, (3, 195)))
    first, second = arcs(sketch)
    assert (second.radii, np.subtract(second.centre, first.centre)) == (first.radii, approx([0, 192]))
