"""Someone making a part in the window with an unsteady hand. It counts each stroke, click, key and typed entry."""

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from sketchapp.gui.features.export_dialog import ExportDialog
from sketchapp.gui.features.panes import PartPane
from tests.gui.conftest import PATIENCE, User
from tests.hand import Hand


class Maker:
    """A pair of numbers is a pixel of the canvas. Three are a point of the part as it stands, in millimetres."""

    def __init__(self, sketch, seed=0):
        self.sketch, self.hand, self.gestures = sketch, Hand(seed), 0
        self.on_page, self.on_solid = User(sketch.canvas), User(sketch.stage.view)

    @property
    def solid(self):
        return self.sketch.session.model.solid

    @property
    def part(self):
        return self.sketch.part.rebuilder.part

    @property
    def volume(self):
        assert not self.part.finished.unmet
        return self.part.finished.volume

    @property
    def features(self):
        return self.sketch.session.document.design.features

    def centres(self, name):
        return np.array(sorted(site.frame.origin.round(6).tolist() for site in self.part.finished.sites[name]))

    def key(self, keys):
        self.on_page.type(keys)
        self._count()

    def stroke(self, *corners):
        self.on_page.trace(self.hand.stroke(*corners))
        self._count()

    def click(self, pixel):
        self.on_page.click(self.hand.near(pixel))
        self._count()

    def click_line(self, start, end):
        """On the page, between the corners that were meant to be at these pixels."""
        pixels = self.sketch.canvas.page.vertex_pixels()
        self.on_page.click(pixels[[np.linalg.norm(pixels - at, axis=1).argmin() for at in (start, end)]].mean(axis=0))
        self._count()

    def click_part(self, point, *, on_page=False):
        (self.on_page if on_page else self.on_solid).click(self.pixel(point, on_page) + self.hand.near((0, 0)) / 4)
        self._count()

    def stroke_part(self, *points, on_page=False):
        (self.on_page if on_page else self.on_solid).trace(
            self.hand.stroke(*(self.pixel(each, on_page) for each in points))
        )
        self._count()

    def pixel(self, point, on_page=False):
        view = self.sketch.stage.view
        view.set_orbit(view.destination)
        return PartPane.of(self.part, self.sketch.canvas if on_page else view).pixels(np.array(point, float))

    def enter(self, text):
        for key in text:
            QTest.keyClick(self.on_page.window, Qt.Key.Key_Tab if key == "\t" else key)
        self.key("Return")

    def export(self, path):
        self.key("Ctrl+E")
        dialog = self.sketch.findChild(ExportDialog)
        row = dialog.formats.findItems(path.suffix[1:].upper(), Qt.MatchFlag.MatchEndsWith)[0]
        for each in [dialog.more] * row.isHidden() + [row]:
            User(dialog.formats.viewport()).click(dialog.formats.visualItemRect(each).center().toTuple())

        def name_the_file():
            chooser = QApplication.activeModalWidget()
            chooser.selectFile(str(path))
            chooser.accept()

        QTimer.singleShot(0, name_the_file)
        QTest.mouseClick(dialog.export, Qt.MouseButton.LeftButton)
        self.gestures += 3
        self.until(path.exists)
        self.sketch.window().activateWindow()
        self.until(self.sketch.window().isActiveWindow)

    def until(self, ready):
        for _ in range(PATIENCE // 10):
            if ready():
                return
            self.pause(10)
        raise TimeoutError

    def pause(self, milliseconds):
        QTest.qWait(milliseconds)

    def catch_up(self):
        self.until(lambda: not (self.sketch.canvas.page.drafter.busy or self.sketch.part.rebuilder.busy))

    def _count(self):
        self.gestures += 1
        self.catch_up()
