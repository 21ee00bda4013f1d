"""The tour, the shortcut sheet and what is remembered."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from sketchapp.gui.canvas.tools.pen import PenTool
from sketchapp.gui.commands import Command
from sketchapp.gui.shell.shortcuts import ShortcutSheet
from sketchapp.gui.sketch.tour import PROFILE, PULL
from tests.hand import Hand


def test_following_the_tour_makes_a_part(qtbot, sketch, user, solved, edited):
    hand, tour, middle = Hand(), sketch.tour, sketch.canvas.page.viewport.middle
    sketch.begin([])
    tour.next.click()
    gestures = [PROFILE, PULL[:2], [(-25, 45), (100, 45)], [(38, 45), (40, 140)], [(-45, -75), (-20, -75)]]
    for number, corners in enumerate(gestures, 1):
        solid = edited(lambda corners=corners: user.trace(hand.stroke(*np.add(corners, middle))))
        qtbot.waitUntil(lambda number=number: tour.step == number)
    assert (solid.status.solved, len(solid.faces)) == (True, 8)
    assert sorted(feature.noun for feature in solid.design.features) == ["cut", "hole"]
    tour.next.click()
    assert tour.isHidden()


def test_the_tour_is_offered_once_and_gives_way_to_drawing(qtbot, sketch, user, open_window):
    sketch.begin([])
    assert sketch.tour.isVisible()
    user.drag((100, 200), (300, 260))
    qtbot.waitUntil(sketch.tour.isHidden)
    user.type("Ctrl+Z")
    again = open_window()
    again.begin([])
    assert again.workspace.tour.isHidden()


def test_a_first_run_has_the_pen_and_loses_none_of_its_moves(qapp, sketch, user):
    drops_moves = Qt.ApplicationAttribute.AA_CompressHighFrequencyEvents
    sketch.begin([])
    user.move((100, 200))
    assert isinstance(sketch.canvas.state, PenTool)
    assert not qapp.testAttribute(drops_moves)
    user.type("V")
    assert qapp.testAttribute(drops_moves)


def test_the_sheet_lists_the_keys(window, user):
    user.type("F1")
    texts = [label.text() for label in window.findChild(ShortcutSheet).findChildren(QLabel)]
    assert texts[texts.index("Extrude") + 1] == "Q"


def test_the_pen_the_guide_and_the_polygon_are_remembered(window, sketch, open_window):
    window.begin([])
    for command in (Command.PEN_TOOL, Command.ISOMETRIC_GUIDE):
        window.shell.actions[command].trigger()
    sketch.canvas.page.polygon_sides = 8
    window.close()
    again = open_window()
    again.begin([])
    canvas = again.workspace.canvas
    assert isinstance(canvas.state, PenTool)
    assert (canvas.page.guide, canvas.page.polygon_sides) == (sketch.canvas.page.guide, 8)
