"""Whether long use of the window leaks memory, Qt objects or OpenGL buffers. Needs Linux and a display.

Each round opens an example, edits it six times with undo and redo, and steps through two roof scenes. So the default
is about an hour's work at one action every four seconds. Each row is taken with the same drawing open.
"""

import argparse
import ctypes
import gc
from importlib.resources import files
from pathlib import Path

import psutil
from PySide6.QtCore import QObject

from benchmarks.window.driving import opened_window, pause, until
from sketchapp.document import edits
from sketchapp.gui.roofs.messages import Request
from sketchapp.gui.shell.window import MainWindow
from sketchapp.gui.shell.workspaces import INSPECTOR, SKETCH
from sketchapp.gui.sketch.examples import examples
from sketchapp.gui.viewer.surface import GLSurface

ROOFS = Path(str(files("sketchapp.resources") / "roofs"))
BUFFER_NAMES = range(1, 5000)  # drivers count up from 1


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


class Heap(ctypes.Structure):
    """glibc's `mallinfo2`, in bytes."""

    _fields_ = tuple(
        (name, ctypes.c_size_t) for name in ("taken", "a", "b", "c", "mapped", "d", "e", "used", "free", "f")
    )


def heap() -> Heap:
    report = ctypes.CDLL(None).mallinfo2
    report.restype = Heap
    return report()


def census(window: MainWindow) -> list[float]:
    gc.collect()
    pause(500)
    surface = next(surface for surface in window.findChildren(GLSurface) if surface.isVisible())
    surface.makeCurrent()
    buffers = sum(bool(surface.context().functions().glIsBuffer(name)) for name in BUFFER_NAMES)  # contexts share them
    ours = psutil.Process()
    workers = sum(child.memory_info().rss for child in ours.children(recursive=True))
    objects = len(window.findChildren(QObject))
    sizes = [ours.memory_info().rss, heap().used + heap().mapped, heap().free, workers]
    return [*(size / 1e6 for size in sizes), len(gc.get_objects()), objects, buffers, ours.num_fds()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=105)
    parser.add_argument("--every", type=int, default=15, help="rounds between rows")
    options = parser.parse_args()
    drawings = [document for _, document in examples()]
    with opened_window() as window:
        state = window.show_workspace(INSPECTOR).state
        state.open(Request((ROOFS / "first-try.json",), (ROOFS / "scenes.parquet",)))
        until(lambda: state.contents.ids and not state.scoring.busy)
        headings = ["rounds", "window MB", "heap in use", "heap free", "workers MB"]
        headings += ["Python objects", "Qt objects", "GL buffers", "open files"]
        print("".join(f"{heading:>16}" for heading in headings))
        for number in range(1, options.rounds + 1):
            step_scenes(window, number)
            edit(window, drawings[number % len(drawings)])
            if number % options.every == 0:
                edit(window, drawings[0])
                print("".join(f"{figure:16,.0f}" for figure in (number, *census(window))), flush=True)


if __name__ == "__main__":
    main()
