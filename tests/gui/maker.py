"""Someone making a part in the window with an unsteady hand. It counts each stroke, click, key and typed entry."""

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from sketchapp.gui.features.export_dialog import ExportDialog
from tests.gui.conftest import PATIENCE, User
from tests.hand import Hand


class Maker:
    """Places are pixels of the canvas, even for a click on the solid, which goes to the same place on that."""

    def __init__(self, sketch, seed=0):
        self.sketch, self.hand, self.gestures = sketch, Hand(seed), 0
        self.on_page, self.on_solid = User(sketch.canvas), User(sketch.stage.view)

    @property
    def solid(self):
        return self.sketch.session.model.solid

    def key(self, keys):
        self.on_page.type(keys)
        self._count()

    def stroke(self, *corners):
        self.on_page.trace(self.hand.stroke(*corners))
        self._count()

    def click(self, pixel):
        self.on_page.click(self.hand.near(pixel))
        self._count()

    def click_edge(self, start, end):
        corners = [np.linalg.norm(self.sketch.canvas.page.vertex_pixels() - at, axis=1).argmin() for at in (start, end)]
        self._click_solid(self.solid.vertices[corners].mean(axis=0))

    def click_face(self, pixel):
        point = self.sketch.canvas.page.viewport.to_page(np.array(pixel, float))
        plane = self.sketch.canvas.page.drafter.base_body.face_at(point)
        corners = plane.loops[0]
        drawn = np.insert(plane.local(plane.base_body.solid.vertices[corners])[:, :2], 2, 1, axis=1)
        to_sized = np.linalg.lstsq(drawn, self.solid.vertices[corners])[0]
        self._click_solid(np.append(plane.from_page(point[None]), 1) @ to_sized)

    def click_part(self, millimetres):
        """At a point of the part as it stands."""
        placed = np.insert(self.solid.placed().vertices, 3, 1, axis=1)
        self._click_solid(np.append(millimetres, 1) @ np.linalg.lstsq(placed, self.solid.vertices)[0])

    def enter(self, text):
        QTest.keyClicks(QApplication.focusWidget(), text.split("\t")[0])
        for field in text.split("\t")[1:]:
            self.on_page.type("Tab")
            QTest.keyClicks(QApplication.focusWidget(), field)
        self.key("Return")

    def export(self, path):
        self.key("Ctrl+E")
        dialog = self.sketch.findChild(ExportDialog)
        row = dialog.formats.findItems(path.suffix[1:].upper(), Qt.MatchFlag.MatchEndsWith)[0]
        User(dialog.formats.viewport()).click(dialog.formats.visualItemRect(row).center().toTuple())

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

    def _click_solid(self, point):
        view = self.sketch.stage.view
        self.until(lambda: view.orbit is view.destination)
        self.on_solid.click(view.project(view.model.shrunk(point[None]))[0][0] + self.hand.near((0, 0)) / 4)
        self._count()

    def _count(self):
        """And wait for the window to catch up."""
        sketch, session = self.sketch, self.sketch.session
        self.gestures += 1
        self.until(
            lambda: (
                not (
                    sketch.canvas.page.drafter.busy
                    or sketch.part.rebuilder.busy
                    or (session.model_is_stale and session.document.lines)
                )
            )
        )


def sketch_a_bracket(maker):
    maker.key("B")
    maker.stroke((110, 320), (110, 530), (320, 598), (320, 553), (155, 500), (155, 335), (110, 320))
    maker.key("Q")
    maker.stroke((215, 542), (365, 467))


def cut_its_slot(maker):
    maker.key("T")
    maker.stroke((255, 511), (385, 484))
    maker.key("Q")
    maker.stroke((320, 498), (322, 590))


def size_it(maker):
    maker.key("K")
    for start, end, length in [
        ((110, 530), (320, 598), "60"),
        ((110, 320), (110, 530), "5 cm"),
        ((320, 598), (470, 523), "45"),
        ((320, 553), (320, 598), "10"),
        ((110, 320), (155, 335), "10"),
    ]:
        maker.click_edge(start, end)
        maker.enter(length)


def drill_it(maker):
    maker.key("O")
    maker.click_face((192, 355))
    maker.enter("6\t\t11\t11")
    maker.click_face((268, 317))
    maker.enter("")
