"""The window: start-up, memory, and how soon the pointer is answered on a drawing of about 1,000 lines.

Needs Linux and a display: `xvfb-run -a -s "-screen 0 1600x1000x24" python -m benchmarks.window`.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, QPoint, QPointF, Qt, QTimer
from PySide6.QtTest import QTest

from sketchapp.document.document import Document
from sketchapp.geometry.drawing import Drawing
from sketchapp.gui.canvas.tools.frame import Frame
from sketchapp.gui.commands import Command
from sketchapp.gui.jobs import shared_worker
from sketchapp.gui.launch import make_application
from sketchapp.gui.session import Selection
from sketchapp.gui.shell.profile import Profile
from sketchapp.gui.shell.window import MainWindow
from sketchapp.gui.sketch.examples import examples

# The real command, which says when its first frame has been drawn and when its first solid has arrived.
WATCHED = """
import os
from sketchapp.cli import main
from sketchapp.gui.session import Session
from sketchapp.gui.viewer.surface import Surface
def announce(kind, name, mark, when=lambda *arguments: True):
    original = getattr(kind, name)
    def announcing(self, *arguments):
        original(self, *arguments)
        if when(*arguments):
            os.write(1, mark)
    setattr(kind, name, announcing)
announce(Surface, "paintGL", b"F")
announce(Session, "set_model", b"S", bool)
main()
"""
HOUSE = Path(__file__).parents[1] / "resources" / "examples" / "01-house.json"


def resident(process):
    """Megabytes for each file that a process maps, and under its own number for the rest."""
    sizes = Counter()
    for fields in map(str.split, Path(f"/proc/{process}/smaps").read_text().splitlines()):
        if not fields[0].endswith(":"):
            shareable = fields[-1].startswith("/") and fields[1].startswith(("r-x", "r--"))
            name = fields[-1] if shareable else process
        elif fields[0] == "Rss:":
            sizes[name] += int(fields[1]) / 1024
    return sizes


def start_up(folder):
    start = time.perf_counter()
    environment = {**os.environ, "XDG_DATA_HOME": folder}
    with subprocess.Popen([sys.executable, "-c", WATCHED, HOUSE], stdout=subprocess.PIPE, env=environment) as process:
        seconds = {}
        while len(seconds) < 2 and (mark := process.stdout.read(1)):
            seconds.setdefault(mark, time.perf_counter() - start)
        time.sleep(1.5)
        window = resident(process.pid)
        solver = resident(Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().strip())
        memory = [window.total(), solver.total(), (window | solver).total()]
        process.kill()
    return [seconds[b"F"], seconds[b"S"], *memory]


def many_boxes(columns, rows, count):
    box = dict(examples())["Box"].drawing()
    offsets = [(520 * column, 440 * row) for column in range(columns) for row in range(rows)][:count]
    vertices = np.concatenate([box.vertices + offset for offset in offsets])
    edges = np.concatenate([box.edges + 8 * number for number in range(len(offsets))])
    return Document.from_drawing(Drawing.checked(vertices, edges, np.tile(box.hidden, len(offsets))))


def pause(milliseconds):
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def gestures(application, window):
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
            application.processEvents()
            times.append([time.perf_counter(), time.thread_time()] - start)
            pause(8)
        return 1000 * np.array(times)

    def moving():
        return timed(lambda number, pixel: QTest.mouseMove(handle, pixel))

    def dragging(tool, start, button=Qt.MouseButton.LeftButton):
        actions[tool].trigger()
        QTest.mousePress(handle, button, pos=at(start))
        times = moving()
        assert sketch.canvas.in_gesture, f"{tool.name} took no hold"
        sketch.canvas.cancel()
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
    handle_of_frame = QPoint(*Frame(sketch.canvas.page).handles[0].round().astype(int).tolist())
    yield "scale them all", dragging(Command.SELECT_TOOL, handle_of_frame)
    sketch.session.select(Selection())
    yield "pan", dragging(Command.PAN_TOOL, path[0])
    yield "zoom", timed(lambda n, pixel: QTest.wheelEvent(handle, QPointF(pixel), QPoint(0, 30 if n < 40 else -30)))
    sketch.session.commit(many_boxes(6, 14, 83), "Edit")
    yield "undo, redo", timed(lambda number, pixel: actions[Command.REDO if number % 2 else Command.UNDO].trigger())


def main():
    with tempfile.TemporaryDirectory() as folder:
        runs = np.median([start_up(folder) for _ in range(3)], axis=0)
        print("First frame {:.2f} s, first solid {:.2f} s".format(*runs[:2]))
        print(
            "Resident: window {:.0f} MB, solver {:.0f} MB; together, with each library counted once, {:.0f} MB".format(
                *runs[2:]
            )
        )
        application = make_application()
        window = MainWindow(Profile(Path(folder)))
        window.show()
        QTest.qWaitForWindowExposed(window)
        headings = ("median", "95%", "worst", "median CPU", "95% CPU", "worst CPU")
        print(f"\n{'996 lines, ms':<16}" + "".join(f"{heading:>12}" for heading in headings))
        for name, times in gestures(application, window):
            figures = np.percentile(times, [50, 95, 100], axis=0).T.ravel()
            print(f"{name:<16}" + "".join(f"{figure:12.1f}" for figure in figures))
        window.workspace.shut()
        shared_worker().stop()


if __name__ == "__main__":
    main()
