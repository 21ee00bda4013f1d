"""Whether long use of the window leaks memory, Qt objects or OpenGL buffers. Needs Linux and a display.

Each round opens an example, edits it six times with undo and redo, and steps through two roof scenes. So the default
is about an hour's work at one action every four seconds. Each row is taken with the same drawing open.
"""

import argparse
import gc
import tempfile
import time
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path

import psutil
from OpenGL import GL
from PySide6.QtCore import QObject
from PySide6.QtTest import QTest

from benchmarks.window import pause
from sketchapp.document import edits
from sketchapp.gui.inspector.tasks import Request
from sketchapp.gui.jobs import shared_worker
from sketchapp.gui.launch import make_application
from sketchapp.gui.shell.profile import Profile
from sketchapp.gui.shell.window import MainWindow
from sketchapp.gui.shell.workspaces import INSPECTOR, SKETCH
from sketchapp.gui.sketch.examples import examples
from sketchapp.gui.viewer.surface import Surface

ROOFS = Path(str(files("sketchapp.resources") / "roofs"))
PATIENCE = 300  # seconds
BUFFER_NAMES = range(1, 5000)  # drivers count up from 1


def until(done: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE
    pause(20)
    while not done():
        if time.monotonic() > deadline:
            raise TimeoutError("the window did not answer")
        pause(20)


def edit(window: MainWindow, document) -> None:
    session = window.show_workspace(SKETCH).session
    corner, (x, y) = next(iter(document.vertices.items()))
    for action in (
        lambda: session.open(document),
        lambda: session.commit(edits.move_vertices(document, {corner: (x + 1, y)}), "Move"),
        lambda: session.commit(edits.erase(session.document, lines=document.line_ids[:1]), "Erase"),
        session.undo,
        session.undo,
        session.redo,
        session.undo,
    ):
        action()
        until(lambda: session.current_model)


def step_scenes(window: MainWindow, number: int) -> None:
    inspector = window.show_workspace(INSPECTOR)
    state, table = inspector.state, inspector.overview.table
    for step in range(2):
        table.choose(state.contents.ids[(2 * number + step) % len(state.contents.ids)])
        until(lambda: state.is_current and state.scene)


def census(window: MainWindow) -> list[float]:
    gc.collect()
    pause(500)
    next(surface for surface in window.findChildren(Surface) if surface.isVisible()).makeCurrent()
    buffers = sum(bool(GL.glIsBuffer(name)) for name in BUFFER_NAMES)  # contexts share them
    ours = psutil.Process()
    workers = sum(child.memory_info().rss for child in ours.children(recursive=True))
    objects = len(window.findChildren(QObject))
    return [ours.memory_info().rss / 1e6, workers / 1e6, len(gc.get_objects()), objects, buffers, ours.num_fds()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=105)
    parser.add_argument("--every", type=int, default=15, help="rounds between rows")
    options = parser.parse_args()
    drawings = [document for _, document in examples()]
    with tempfile.TemporaryDirectory() as folder:
        make_application()
        window = MainWindow(Profile(Path(folder)))
        window.show()
        QTest.qWaitForWindowExposed(window)
        state = window.show_workspace(INSPECTOR).state
        state.open(Request((ROOFS / "first-try.json",), (ROOFS / "scenes.parquet",)))
        until(lambda: state.contents.ids and not state.scoring.busy)
        headings = ("rounds", "window MB", "workers MB", "Python objects", "Qt objects", "GL buffers", "open files")
        print("".join(f"{heading:>16}" for heading in headings))
        for number in range(1, options.rounds + 1):
            step_scenes(window, number)
            edit(window, drawings[number % len(drawings)])
            if number % options.every == 0:
                edit(window, drawings[0])
                print("".join(f"{figure:16,.0f}" for figure in (number, *census(window))), flush=True)
        window.close()
        shared_worker().stop()


if __name__ == "__main__":
    main()
