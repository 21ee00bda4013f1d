import gc

import numpy as np
import pytest
from PySide6.QtGui import QColor
from PySide6.QtOpenGL import QOpenGLBuffer

from sketchapp.geometry.solid import Solid
from sketchapp.gui.theme import theme
from sketchapp.gui.viewer import view as view_module
from sketchapp.gui.viewer.layers import Dots, Lines, Triangles
from sketchapp.gui.viewer.model import Model
from sketchapp.gui.viewer.orbit import Orbit, Standpoint
from sketchapp.gui.viewer.solid_view import SolidView
from sketchapp.gui.viewer.view import Z_UP

ELL = np.array([[2, 0, 0], [2, 1, 0], [1, 1, 0], [1, 2, 0], [0, 2, 0], [0, 0, 0.0]])
SHEET = Model.of(Solid(ELL, np.c_[np.arange(6), np.roll(np.arange(6), -1)], [[list(range(6))]]))


@pytest.fixture
def view(opengl, qtbot):
    view = SolidView()
    qtbot.addWidget(view)
    view.resize(300, 300)
    with qtbot.waitExposed(view):
        view.show()
    return view


@pytest.mark.parametrize("perspective", [False, True])
def test_a_non_convex_face_leaves_its_notch_empty(view, perspective):
    view.set_perspective(perspective)
    view.show_model(SHEET)
    (inside, notch), _ = view.project(np.array([[-0.3, -0.3, 0], [0.25, 0.25, 0]]))
    picture = view.surface.grabFramebuffer()
    assert picture.pixelColor(*inside.astype(int).tolist()) != QColor(theme().backdrop)
    assert picture.pixelColor(*notch.astype(int).tolist()) == QColor(theme().backdrop)
    assert view.part_at(inside).faces
    assert not view.part_at(notch).faces


def test_changing_layers_leaks_no_buffers(view):
    def buffers():
        gc.collect()  # earlier windows share the count
        view.surface.grabFramebuffer()
        view.surface.makeCurrent()
        (newest := QOpenGLBuffer()).create()  # names only grow, and earlier tests have used thousands
        is_buffer = view.surface.context().functions().glIsBuffer
        return sum(map(is_buffer, range(1, newest.bufferId() + 3000))) - 1

    view.show_model(SHEET)
    before = buffers()
    for step in range(40):
        view.show_model(None if step % 3 == 0 else SHEET.moved_to(ELL * step))
        view.set_layer(f"dots {step}", Dots(ELL, "red"))
        view.surface.grabFramebuffer()
    view.show_model(SHEET)
    assert buffers() == before > 0


@pytest.mark.parametrize(
    ("standpoint", "towards_eye"),
    [(Standpoint.FRONT, [0, -1, 0]), (Standpoint.RIGHT, [1, 0, 0]), (Standpoint.TOP, [0, 0, 1])],
)
def test_standard_views(standpoint, towards_eye):
    assert Orbit().from_standpoint(Z_UP, standpoint).rotation[2] == pytest.approx(towards_eye, abs=1e-6)


def test_zooming_keeps_the_point_under_the_pointer():
    orbit = Orbit().from_standpoint(Z_UP, Standpoint.ISOMETRIC)
    point = np.append(np.array([0.5, -0.25]) @ orbit.rotation[:2], 1)
    seen = orbit.zoomed(3, np.array([0.5, -0.25])).matrix(100, 100, 5) @ point
    assert seen[:2] == pytest.approx([0.5, -0.25], abs=1e-6)


def test_without_opengl_the_view_says_why_and_drawing_still_works(monkeypatch, request):
    monkeypatch.setattr(view_module, "opengl_problem", lambda: "there is no driver")
    sketch, user, solved = map(request.getfixturevalue, ["sketch", "user", "solved"])
    user.drag((100, 200), (300, 200))
    assert len(solved().edges) == 1
    assert "there is no driver" in sketch.stage.view.surface.text()


def test_an_edge_is_dashed_only_where_it_is_hidden(view):
    view.layers["wall"] = Triangles(np.array([[[0, -3, 0], [3, 0, 0], [0, 3, 0.0]]]), "white")
    view.set_layer("line", Lines(np.array([[[-1, 0, -0.5], [1, 0, -0.5]]]), "black", 2, hidden_opacity=1))
    picture = view.surface.grabFramebuffer()
    dark = np.array([picture.pixelColor(x, 150).lightness() < 200 for x in range(40, 260)])
    assert dark[:105].all()
    assert 0.4 < dark[115:].mean() < 0.8
