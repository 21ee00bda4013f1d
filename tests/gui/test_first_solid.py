"""The main job, from the mouse to the pixels."""

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

from sketchapp.geometry.arrays import unit
from sketchapp.gui.commands import Command
from sketchapp.gui.sketch.gallery import Gallery
from sketchapp.gui.theme import theme


def colour_at(view, point):
    """As the screen shows it, which is more than the view having rendered it."""
    QTest.qWait(50)
    x, y = view.project(point[None])[0][0].astype(int).tolist()
    corner = view.mapToGlobal(QPoint(x, y))
    return view.screen().grabWindow(0, corner.x(), corner.y(), 1, 1).toImage().pixelColor(0, 0)


def test_a_box_drawn_with_the_mouse_becomes_a_shaded_solid(opengl, qtbot, sketch, user, solved, example):
    box = example["Box"].drawing()
    pixels = box.vertices * [0.8, -0.8] + [90, 520]
    for number, ((start, end), hidden) in enumerate(zip(pixels[box.edges], box.hidden, strict=True)):
        user.type("D" if hidden else "L")
        if number % 2:
            user.drag(start + 2, end - 2)
        else:
            user.click(start)
            user.click(end)

    solid = solved()
    assert (len(solid.vertices), len(solid.edges), len(solid.faces)) == (8, 12, 6)
    assert solid.status == "exact" and solid.closed and solid.volume > 0
    directions = unit(np.diff(solid.vertices[solid.edges], axis=1)[:, 0])
    cosines = np.abs(directions @ directions.T)
    assert np.minimum(cosines, 1 - cosines).max() < 1e-8
    assert len(sketch.faces.faces.rows) == 6

    view, model = sketch.stage.view, sketch.session.model
    user.on(sketch.faces).move((2, 2))
    qtbot.waitUntil(lambda: view.destination is view.orbit)
    assert view.orbit.rotation[2, 2] < 0.99, "the camera has left the drawing's direction"
    facing = unit(model.face_vectors) @ view.orbit.rotation[2] > 0.1
    middles = [model.points[face[0]].mean(axis=0) for face, seen in zip(solid.faces, facing, strict=True) if seen]
    shades = [colour_at(view, middle) for middle in middles]
    assert len({shade.name() for shade in shades}) == len(shades) > 1
    assert all(shade.blue() > shade.red() + 30 for shade in shades)
    assert view.surface.grabFramebuffer().pixelColor(3, 3) == QColor(theme().backdrop)

    user.on(view).move(view.project(middles[0][None])[0][0])
    lit = colour_at(view, middles[0])
    assert lit.red() > lit.blue() + 30


def test_a_half_finished_drawing_says_what_it_lacks(qtbot, sketch, user, solved):
    assert sketch.editor.welcome.isVisible()
    for start, end in [((100, 200), (300, 200)), ((300, 200), (200, 400)), ((200, 400), (100, 200))]:
        user.drag(start, end)
    assert not sketch.editor.welcome.isVisible()
    solved()
    qtbot.waitUntil(lambda: sketch.lacks.text().endswith("suggested lines to make it a solid"))


def test_the_first_example_climbs_and_later_ones_are_exact(qtbot, window, sketch, user):
    for expected in (Command.CLIMB, Command.EXACT):
        window.shell.actions[Command.EXAMPLES].trigger()
        gallery = next(gallery for gallery in window.findChildren(Gallery) if gallery.isVisible())
        qtbot.waitUntil(gallery.windowHandle().isExposed)
        assert gallery.wall.count() >= 12
        middle = gallery.wall.visualItemRect(gallery.wall.item(1)).center()
        user.on(gallery.wall.viewport()).click(middle.toTuple())
        assert sketch.session.name == "Box"
        assert window.shell.actions[expected].isChecked()
