import os
import sys

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from sketchapp.gui.jobs import shared_worker
from sketchapp.gui.launch import make_application
from sketchapp.gui.shell.profile import Profile
from sketchapp.gui.shell.window import MainWindow
from sketchapp.gui.sketch.examples import examples
from sketchapp.gui.viewer.view import opengl_problem

PATIENCE = 180_000  # milliseconds, enough for a first compile


@pytest.fixture(scope="session")
def qapp():
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    yield make_application()
    shared_worker().stop()


@pytest.fixture
def opengl(qapp):
    if problem := opengl_problem():
        pytest.skip(problem)


@pytest.fixture
def answer(monkeypatch):
    """Sets the reply to any question about unsaved work. Until then it is Discard."""

    def reply(button):
        monkeypatch.setattr(QMessageBox, "exec", lambda box: button)

    reply(QMessageBox.StandardButton.Discard)
    return reply


@pytest.fixture
def open_window(qapp, qtbot, tmp_path, answer):
    """Opens a real window. All those of one test share a new profile."""
    windows = []

    def open_window():
        window = MainWindow(Profile(tmp_path / "profile"))
        windows.append(window)
        with qtbot.waitExposed(window):
            window.show()
        with qtbot.waitActive(window):
            window.activateWindow()
        return window

    yield open_window
    answer(QMessageBox.StandardButton.Discard)
    for window in windows:
        window.close()
        window.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def window(open_window):
    return open_window()


@pytest.fixture
def sketch(window):
    return window.workspace


@pytest.fixture(scope="session")
def example():
    """Each example's document, by its title."""
    return dict(examples())


@pytest.fixture
def solved(qtbot, sketch):
    """Waits for the solid of the latest edit, and returns it."""

    def solved():
        qtbot.waitUntil(
            lambda: sketch.session.model is not None and not sketch.session.model_is_stale, timeout=PATIENCE
        )
        return sketch.session.model.solid

    return solved


@pytest.fixture
def edited(qtbot, sketch, solved):
    """Does something whose edit is worked out in the background, and returns the solid that follows."""

    def edited(act):
        with qtbot.waitSignal(sketch.session.edited, timeout=PATIENCE):
            act()
        return solved()

    return edited


class User:
    """Sends input through the window, as the system would, at pixels of one widget."""

    def __init__(self, widget):
        self.widget, self.window = widget, widget.window().windowHandle()
        self.held = Qt.KeyboardModifier.NoModifier

    def on(self, widget):
        return User(widget)

    def move(self, pixel):
        QTest.mouseMove(self.window, self._place(pixel))

    def press(self, pixel, button=Qt.MouseButton.LeftButton):
        self.move(pixel)
        QTest.mousePress(self.window, button, self.held, self._place(pixel))

    def release(self, pixel, button=Qt.MouseButton.LeftButton):
        self.move(pixel)
        QTest.mouseRelease(self.window, button, self.held, self._place(pixel))

    def click(self, pixel):
        self.press(pixel)
        self.release(pixel)

    def drag(self, start, end, button=Qt.MouseButton.LeftButton):
        self.press(start, button)
        self.move(np.add(start, end) / 2)
        self.release(end, button)

    def trace(self, path):
        self.press(path[0])
        for pixel in path[1:]:
            self.move(pixel)
        self.release(path[-1])

    def type(self, keys):
        QTest.keySequence(self.window, keys)

    def _place(self, pixel):
        return self.widget.mapTo(self.widget.window(), QPoint(round(pixel[0]), round(pixel[1])))


@pytest.fixture
def user(sketch):
    return User(sketch.canvas)
