"""How soon the pointer is answered on a drawing of about 1,000 lines, and one of as many arcs."""

import time

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.window.driving import opened_window, pause
from benchmarks.window.inputs import many_boxes
from sketchapp import Arc, Document
from sketchapp.geometry.drawing import Drawing
from sketchapp.gui.canvas.tools.frame import SelectionFrame
from sketchapp.gui.commands import Command
from sketchapp.gui.session import Selection

ARCS = 1000


def gestures(window):
    """Milliseconds from each event until the window has been repainted, by the clock and in this thread's CPU."""
    sketch, handle, actions = window.workspace, window.windowHandle(), window.shell.actions
    path = [QPoint(120 + 4 * step, 260 + 3 * step) for step in range(80)]

    def at(pixel):
        return sketch.canvas.mapTo(window, pixel)

    def timed(send):
        times = []
        for number, pixel in enumerate(path):
            start = np.array([time.perf_counter(), time.thread_time()])
            send(number, at(pixel))
            QApplication.processEvents()
            times.append([time.perf_counter(), time.thread_time()] - start)
            pause(8)
        return 1000 * np.array(times)

    def moving():
        return timed(lambda number, pixel: QTest.mouseMove(handle, pixel))

    def dragging(tool, start, button=Qt.MouseButton.LeftButton):
        actions[tool].trigger()
        QTest.mousePress(handle, button, pos=at(start))
        times = moving()
        assert sketch.canvas.in_gesture or sketch.part.pointing.gesture, f"{tool.name} took no hold"
        QTest.keyClick(sketch.canvas, Qt.Key.Key_Escape)
        QTest.mouseRelease(handle, button, pos=at(start))
        return times

    sketch.session.open(many_boxes(7, 12, 83))
    while sketch.session.model is None:
        pause(50)
    pause(1600)
    corner = QPoint(*sketch.canvas.page.vertex_pixels()[300].astype(int).tolist())
    yield "hover", moving()
    yield "stretch a line", dragging(Command.LINE_TOOL, corner)
    yield "sketch", dragging(Command.PEN_TOOL, path[0])
    yield "parallelogram", dragging(Command.PARALLELOGRAM_TOOL, path[0])
    yield "polygon", dragging(Command.POLYGON_TOOL, path[0])
    actions[Command.EXTRUDE_TOOL].trigger()
    yield "find a face", moving()
    face = sketch.session.model.solid.faces[200][0]
    middle = QPoint(*sketch.canvas.page.vertex_pixels()[face].mean(axis=0).round().astype(int).tolist())
    yield "pull a face", dragging(Command.EXTRUDE_TOOL, middle)
    yield "drag a corner", dragging(Command.SELECT_TOOL, corner)
    yield "box-select", dragging(Command.SELECT_TOOL, QPoint(10, 100))
    actions[Command.SELECT_ALL].trigger()
    handle_of_frame = QPoint(*SelectionFrame(sketch.canvas.page).handles[0].round().astype(int).tolist())
    yield "scale them all", dragging(Command.SELECT_TOOL, handle_of_frame)
    sketch.session.select(Selection())
    yield "pan", dragging(Command.PAN_TOOL, path[0])
    yield "zoom", timed(lambda n, pixel: QTest.wheelEvent(handle, QPointF(pixel), QPoint(0, 30 if n < 40 else -30)))
    sketch.session.commit(many_boxes(6, 14, 83), "Edit")
    yield "undo, redo", timed(lambda number, pixel: actions[Command.REDO if number % 2 else Command.UNDO].trigger())
    centres = 60.0 * np.column_stack(np.divmod(np.arange(ARCS), 40))
    arcs = [Arc((x, y), ((25, 0), (0, 15)), k / ARCS, 4.0) for k, (x, y) in enumerate(centres.tolist())]
    sketch.session.open(Document.from_drawing(Drawing.checked([], [], arcs=arcs)))
    pause(1600)
    on_arc = QPoint(
        *sketch.canvas.page.viewport.to_pixels(arcs[500].at(np.array([2.5])))[0].round().astype(int).tolist()
    )
    yield "drag an arc", dragging(Command.SELECT_TOOL, on_arc)
    actions[Command.SELECT_ALL].trigger()
    yield "drag all arcs", dragging(Command.SELECT_TOOL, on_arc)


def main():
    headings = ("median", "95%", "worst", "median CPU", "95% CPU", "worst CPU")
    print(f"{'996 lines, ms':<16}" + "".join(f"{heading:>12}" for heading in headings))
    with opened_window() as window:
        for name, times in gestures(window):
            figures = np.percentile(times, [50, 95, 100], axis=0).T.ravel()
            print(f"{name:<16}" + "".join(f"{figure:12.1f}" for figure in figures))
