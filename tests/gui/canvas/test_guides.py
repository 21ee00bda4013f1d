import numpy as np
import pytest
from PySide6.QtCore import Qt

from sketchapp.gui.commands import Command
from sketchapp.vectorise.stroke import Stroke


def lines_of(sketch):
    drawing = sketch.session.document.drawing()
    return [Stroke(ends) for ends in drawing.vertices[drawing.edges]]


@pytest.mark.parametrize(
    ("guide", "step", "degrees"), [(Command.SQUARE_GUIDE, (120, 3), 0), (Command.ISOMETRIC_GUIDE, (122, -75), 30)]
)
def test_lines_keep_to_a_grid_unless_ctrl_is_held(window, sketch, user, guide, step, degrees):
    window.shell.actions[guide].trigger()
    start = sketch.canvas.page.pixel_of((0, -360)) + np.array([4, -3])
    user.drag(start, start + step)
    user.held = Qt.KeyboardModifier.ControlModifier
    user.drag(start + 50, start + 50 + step)
    snapped, free = (np.degrees(np.arctan2(*line.direction[::-1])) for line in lines_of(sketch))
    assert snapped == pytest.approx(degrees, abs=1e-9)
    assert abs(free - degrees) > 0.5


def test_a_face_closes_on_rays_to_a_vanishing_point_that_was_moved(window, sketch, user):
    window.shell.actions[Command.TWO_POINT_GUIDE].trigger()
    page = sketch.canvas.page
    user.drag(page.pixel_of(page.guide.vanishing[1]), (480, 150))
    assert page.pixel_of(page.guide.vanishing[1]) == pytest.approx([480, 150])
    assert page.guide.vanishing[0][1] == page.guide.vanishing[1][1]
    user.drag((200, 350), (203, 500))
    user.drag((200, 350), (342, 253))
    user.drag((200, 500), (343, 327))
    upright, top, bottom = lines_of(sketch)
    assert upright.direction[0] == pytest.approx(0, abs=1e-9)
    for line in (top, bottom):
        assert line.local(np.array(page.guide.vanishing[1]))[1] == pytest.approx(0, abs=1e-6)
    assert top.ends[1, 0] == pytest.approx(bottom.ends[1, 0])
