"""A use of every feature of the window. What is done under `with timed(name)` is measured."""

from pathlib import Path

import numpy as np
from PySide6.QtCore import QMimeData, QPoint, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QLineEdit, QMessageBox

from benchmarks.window.driving import pause, until
from sketchapp.gui.commands import Command
from sketchapp.gui.io_thread import IoThread
from sketchapp.gui.jobs import Job
from sketchapp.gui.session import Selection
from sketchapp.gui.shell.workspaces import INSPECTOR, LAB, SKETCH


class User:
    """Each method acts in a turn of its own, and then waits for all the work that follows."""

    def __init__(self, window, folder: Path) -> None:
        self.window, self.folder = window, folder

    def do(self, act, *arguments) -> None:
        act(*arguments)
        pause(20)
        work = [*self.window.findChildren(Job), *self.window.findChildren(IoThread)]
        until(lambda: not any(each.busy for each in work))

    def run(self, *commands: Command) -> None:
        for command in commands:
            action = self.window.shell.actions[command]
            assert action.isEnabled(), f"{command.name} is not on offer"
            self.do(action.trigger)

    def answer(self, reply) -> None:
        """`reply` is given the next dialog, once that has been painted."""

        def look() -> None:
            if dialog := QApplication.activeModalWidget():
                QTimer.singleShot(100, lambda: reply(dialog))
            else:
                QTimer.singleShot(20, look)

        QTimer.singleShot(0, look)

    def name_file(self, name: str) -> None:
        def reply(dialog) -> None:
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(self.folder / name))
            dialog.accept()

        self.answer(reply)

    def discard(self) -> None:
        self.answer(lambda box: box.button(QMessageBox.StandardButton.Discard).click())

    def close_dialog(self) -> None:
        pause(100)
        next(dialog for dialog in self.window.findChildren(QDialog) if dialog.isVisible()).reject()

    def click(self, widget, pixel) -> None:
        self.do(QTest.mouseClick, self.window.windowHandle(), Qt.LeftButton, Qt.NoModifier, self._at(widget, pixel))

    def sweep(self, widget, start, end, button=None) -> None:
        handle = self.window.windowHandle()
        if button:
            QTest.mousePress(handle, button, pos=self._at(widget, start))
        for pixel in np.linspace(start, end, 12):
            QTest.mouseMove(handle, self._at(widget, pixel))
            pause(30)
        if button:
            self.do(QTest.mouseRelease, handle, button, Qt.NoModifier, self._at(widget, end))

    def _at(self, widget, pixel) -> QPoint:
        return widget.mapTo(self.window, QPoint(round(pixel[0]), round(pixel[1])))


def files(user: User, timed) -> None:
    window, sketch = user.window, user.window.workspace
    user.do(pause, 1000)
    with timed("Shortcut sheet"):
        user.run(Command.SHORTCUTS)
        user.close_dialog()
    with timed("Gallery"):
        user.run(Command.EXAMPLES)
        user.close_dialog()
    with timed("Tour"):
        user.run(Command.TOUR)
    with timed("Import an SVG"):
        user.do(window.open_files, [user.folder / "drawing.svg"])
    with timed("Import a picture"):
        user.do(window.open_files, [user.folder / "drawing.jpg"])
    with timed("Save As, with a picture"):
        user.name_file("traced.json")
        user.run(Command.SAVE_AS)
    assert (user.folder / "traced.json").exists()

    data = QMimeData()
    data.setData("image/jpeg", (user.folder / "drawing.jpg").read_bytes())
    QGuiApplication.clipboard().setMimeData(data)
    with timed("Paste a JPEG"):
        user.run(Command.PASTE)
    QGuiApplication.clipboard().setImage(QImage(str(user.folder / "drawing.jpg")))
    with timed("Paste a bitmap"):
        user.discard()
        user.run(Command.PASTE)
    QGuiApplication.clipboard().clear()
    with timed("Autosave, with a picture"):
        user.do(sketch.files.recovery.write)
    with timed("Open"):
        user.name_file("drawing.json")
        QTimer.singleShot(
            0, lambda: sketch.session.mark_saved(sketch.session.document, user.folder / "traced.json", "")
        )
        user.run(Command.OPEN)
    assert sketch.session.name == "drawing.json"
    with timed("Save"):
        user.run(Command.SAVE)


def editing(user: User, timed) -> None:
    sketch = user.window.workspace
    with timed("Select all, copy"):
        user.run(Command.SELECT_ALL, Command.COPY)
    with timed("Paste lines"):
        user.run(Command.PASTE)
    with timed("Undo, redo"):
        user.run(Command.UNDO, Command.REDO, Command.UNDO)
    with timed("Mirror, mark hidden"):
        user.run(Command.SELECT_ALL, Command.MIRROR_SIDEWAYS, Command.TOGGLE_HIDDEN, Command.UNDO, Command.UNDO)
    with timed("Cut"):
        user.run(Command.SELECT_ALL, Command.CUT, Command.UNDO)
    with timed("Draw a line"):
        user.run(Command.LINE_TOOL)
        user.sweep(sketch.canvas, (20, 100), (60, 500), Qt.LeftButton)
        user.run(Command.UNDO)
    with timed("Sketch a stroke"):
        user.run(Command.PEN_TOOL)
        user.sweep(sketch.canvas, (20, 100), (60, 500), Qt.LeftButton)
        user.run(Command.UNDO)
    with timed("Draw an ellipse"):
        user.run(Command.ELLIPSE_TOOL)
        user.sweep(sketch.canvas, (40, 120), (70, 120), Qt.LeftButton)
        user.run(Command.UNDO)
    with timed("Extrude a face"):
        user.run(Command.EXTRUDE_TOOL)
        middle = sketch.canvas.page.vertex_pixels()[sketch.session.model.solid.faces[0][0]].mean(axis=0)
        user.sweep(sketch.canvas, middle, middle + np.array([8, -8]), Qt.LeftButton)
        user.do(sketch.session.undo)
    with timed("Guides"):
        user.run(Command.ISOMETRIC_GUIDE, Command.THREE_POINT_GUIDE, Command.NO_GUIDE)
    with timed("Theme"):
        user.run(Command.THEME_DARK, Command.THEME_LIGHT)


def reading(user: User, timed) -> None:
    sketch = user.window.workspace
    session, facts = sketch.session, sketch.side.facts
    user.run(Command.SELECT_TOOL)  # the drawing tools would draw on the solid
    with timed("Orbit, views"):
        user.sweep(sketch.stage.view, (200, 300), (300, 340), Qt.LeftButton)
        user.run(Command.VIEW_TOP, Command.PERSPECTIVE, Command.PERSPECTIVE, Command.VIEW_AS_DRAWN)
    with timed("Rejected cycles"):
        user.do(sketch.faces.ask_rejected.click)
    sketch.faces.ask_rejected.click()
    with timed("Assumed tab"):
        user.do(sketch.side.tabs.setCurrentIndex, 1)
        user.sweep(facts.viewport(), (60, 5), (60, 150))
        user.do(facts.topLevelItem(0).setExpanded, True)
    with timed("Hints"):
        menu = user.window.shell.actions[Command.HINTS].menu()
        for count in (None, 2):
            user.do(session.select, Selection(lines=frozenset(session.document.line_ids[:count])))
            user.do(menu.popup, QPoint(100, 100))
            menu.hide()
        user.do(menu.actions()[0].trigger)
    user.run(Command.UNDO)
    user.do(sketch.side.tabs.setCurrentIndex, 0)
    with timed("Necker flip"):
        user.run(Command.FLIP, Command.UNDO)
    with timed("Other readings"):
        user.do(sketch.stage.alternatives.cycle)
    user.do(session.undo)
    with timed("Draw from this side"):
        user.run(Command.VIEW_ISOMETRIC, Command.DRAW_FROM_HERE)
    user.do(session.undo)


def making(user: User, timed) -> None:
    sketch = user.window.workspace
    view, form = sketch.stage.view, sketch.part.form

    def apply(*answers: str) -> None:
        assert form.isVisible()
        for field, text in zip(form.fields.values(), answers, strict=False):
            field.setText(text)
        user.do(form.apply.click)
        assert form.isHidden(), form.problem.text()

    def front_face() -> np.ndarray:
        """The corners, in pixels, of the face that is turned most towards the eye."""
        model = view.model
        face = model.solid.faces[(model.face_vectors @ view.orbit.rotation[2]).argmax()]
        return view.project(model.points[face[0]])[0]

    user.run(Command.VIEW_AS_DRAWN)
    pause(600)
    with timed("Measure"):
        user.run(Command.MEASURE)
        user.sweep(view, (100, 200), (400, 500))
    with timed("Dimension"):
        user.do(sketch.session.select, Selection(lines=frozenset(sketch.session.document.line_ids[:1])))
        user.run(Command.DIMENSION)
        apply("60")
    with timed("Part tab"):
        user.do(sketch.side.tabs.setCurrentIndex, 2)
    with timed("Hole"):
        user.run(Command.HOLE)
        user.click(view, front_face().mean(axis=0))
        apply("5", "2")
    with timed("Section view"):
        user.run(Command.SECTION, Command.SECTION)
    with timed("Export dialog"):
        user.run(Command.EXPORT)
        dialog = QApplication.activeModalWidget()
        user.do(dialog.choose, "Three-view sheet.pdf")
        user.do(dialog.choose, "Solid.step")
    with timed("Export STEP"):
        user.name_file("part.step")
        dialog.export.click()
        until((user.folder / "part.step").exists)
    user.run(Command.UNDO, Command.UNDO)
    user.do(sketch.side.tabs.setCurrentIndex, 0)


def climbing(user: User, timed) -> None:
    sketch = user.window.workspace
    with timed("Hill Climb"):
        user.run(Command.CLIMB)
        pause(1000)
    with timed("Climbs side by side"):
        user.do(sketch.mode.panel.method.setCurrentText, "Side by side")
        pause(1000)
    with timed("Scrub the climb"):
        user.sweep(sketch.mode.panel.transport.scrubber, (10, 8), (100, 8), Qt.LeftButton)
        user.sweep(sketch.mode.panel.plot, (80, 40), (200, 40))
    with timed("Change a weight"):
        user.do(sketch.mode.panel.table.boxes[0].setValue, 40)
    with timed("Make Exact"):
        user.run(Command.EXACT)


def inspecting(user: User, timed) -> None:
    window = user.window
    with timed("Roofs, first visit"):
        window.show_workspace(INSPECTOR)
        until(lambda: getattr(window.workspace, "state", None) and window.workspace.state.scene)
    roofs = window.workspace
    state, overview, predicting = roofs.state, roofs.overview, roofs.predicting
    with timed("Open a shard"):
        user.do(window.open_files, [user.folder / "submission.json", user.folder / "scenes.tar"])
    with timed("Step through scenes"):
        user.do(overview.table.choose, state.contents.ids[0])
        for rows in (1, 1, 1, -1, -1, -1):
            user.do(overview.table.step, rows)
    user.do(overview.table.choose, state.contents.ids[0])
    with timed("Sort and filter"):
        for section in (0, len(overview.table.scenes.columns) + 1, 1):
            user.do(overview.table.horizontalHeader().setSortIndicator, section, Qt.SortOrder.DescendingOrder)
        for text in ("0a", "hss < 0.5", ""):
            user.do(overview.search.setText, text)
    with timed("Charts"):
        for number in (1, 2, 3, 4, 0):
            user.do(overview.tabs.setCurrentIndex, number)
    with timed("Light a term"):
        for card in reversed(roofs.panel.cards.values()):
            user.click(card, (40, 15))  # which unfolds it
            user.click(card, card.line(1).center().toTuple())
        user.sweep(roofs.stage.pane, (100, 200), (400, 400))
    with timed("Pre-registration"):
        for stage in (15, 10, 0):
            user.do(roofs.registration.slider.setValue, stage)
    with timed("Layers and layouts"):
        for action in (*roofs.stage.toggles.values(), *reversed(roofs.stage.layouts.values())):
            user.do(action.trigger)
    for action in roofs.stage.toggles.values():
        user.do(action.trigger)
    with timed("Enlarge a view"):
        user.do(roofs.pictures.enlarge, 0)
        user.do(roofs.pictures.enlarge, None)
    with timed("What if"):
        user.run(Command.MOVE_TOOL)
        corner = roofs.stage.pane.project(roofs.stage.pane.exhibit.prediction.vertices)[0][0]
        user.sweep(roofs.stage.pane, corner, corner + 30, Qt.LeftButton)
        user.run(Command.UNDO, Command.INSPECT_TOOL)
    with timed("Losses, remedies, gallery"):
        for tabs, page in (roofs.tabs, roofs.losses), (roofs.tabs, roofs.remedies), (roofs.views, roofs.gallery):
            user.do(tabs.setCurrentWidget, page)
    user.do(roofs.views.setCurrentIndex, 0)
    with timed("Export the figure"):
        user.name_file("figure.png")
        user.run(Command.EXPORT_FIGURE)
    with timed("Export the table"):
        user.name_file("scores.csv")
        user.run(Command.EXPORT_TABLE)
    with timed("Predict a scene"):
        user.do(roofs.tabs.setCurrentWidget, predicting)
        user.do(predicting.run_one.click)
        user.do(predicting.stages.setCurrentItem, predicting.stages.topLevelItem(0))
    user.do(predicting.chooser.setCurrentText, "one-line")  # the quickest, and the window's share is the same
    with timed("Predict all scenes"):
        user.do(predicting.run_all.click)
    with timed("Save the submission"):
        user.name_file("made.json")
        user.do(predicting.save.click)


def learning(user: User, timed) -> None:
    window = user.window
    with timed("Lab, first visit"):
        window.show_workspace(LAB)
        until(lambda: getattr(window.workspace, "projector", None) and window.workspace.projector.document)
    lab = window.workspace
    with timed("Add objects"):
        user.do(lab.add_objects, user.folder / "objects")
    with timed("Find and turn an object"):
        user.do(lab.projector.search.setText, "prism")
        user.sweep(lab.projector.view, (100, 200), (200, 240), Qt.LeftButton)
    with timed("Learn page"):
        user.do(lab.tabs.setCurrentIndex, 1)

    from sketchapp.learn.plan import Plan

    with timed("Learn"):
        user.do(lab.learner.run, Plan(generations=2, training_views=1))
    with timed("Switch workspaces"):
        for entry in (SKETCH, INSPECTOR, LAB, SKETCH):
            user.do(window.show_workspace, entry)
    with timed("Theme, with all open"):
        user.run(Command.THEME_DARK, Command.THEME_LIGHT)


TOURS = [files, editing, reading, making, climbing, inspecting, learning]
