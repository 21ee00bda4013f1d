"""The first run after installing, with no kernel in the cache. Needs Linux and a display.

CPU time is that of the processes that give the answer, and leaves out the compiler that works behind them.
"""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from benchmarks.processes import COMMAND, RESOURCES, measured
from sketchapp.kernels import COMPILE_FIRST

EXAMPLES = RESOURCES / "examples"
# The real command. It writes S once the first solid is painted, then chooses Hill Climb, and writes C for its steps.
WATCHED = """
import os
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from sketchapp.cli import main
from sketchapp.gui.commands import Command
from sketchapp.gui.session import Session
from sketchapp.gui.viewer.surface import GLSurface
set_model, paint, marks, ready = Session.set_model, GLSurface.paintGL, [b"C", b"S"], []
def climb():
    os.write(1, marks.pop())
    window, = (each for each in QApplication.topLevelWidgets() if hasattr(each, "workspace"))
    window.shell.actions[Command.CLIMB].trigger()
def announcing(self, model, *arguments, **keywords):
    set_model(self, model, *arguments, **keywords)
    if model and marks == [b"C"] and model.solid.status == "approximate":
        os.write(1, marks.pop())
    elif model and model.solid.status == "exact":
        ready.append(False)
def painting(self):
    paint(self)
    if ready and not any(ready):
        ready.append(True)
        QTimer.singleShot(0, climb)
Session.set_model, GLSurface.paintGL = announcing, painting
main()
"""
# A new user looks round for a moment and then doodles a box, at a stroke a second.
FIRST_DOODLE = f"""
import os, benchmarks
del os.environ["{COMPILE_FIRST}"]
from benchmarks.window.doodles import replay
from benchmarks.window.driving import opened_window, pause
from tests.hand import BOX, QuickHand
with opened_window() as window:
    pause(2000)
    solid, seconds = replay(window, QuickHand(0).doodle(BOX), 300, milliseconds_apart=1000)
    assert solid.closed
    print(*seconds)
"""
FIRST_MOVE = """
import sys, sketchapp
drawing = sketchapp.load(sys.argv[1]).drawing()
steps = sketchapp.climb(drawing.vertices, drawing.edges)
next(steps), next(steps)
"""


@contextmanager
def fresh_install():
    """The environment of a user who has no cache. Compilers that are left at the end are stopped."""
    with tempfile.TemporaryDirectory() as folder:
        usual = {name: value for name, value in os.environ.items() if name != COMPILE_FIRST}
        try:
            yield usual | {"XDG_CACHE_HOME": folder, "XDG_DATA_HOME": folder, "XDG_CONFIG_HOME": folder}
        finally:
            for compiler in compilers(folder):
                compiler.kill()


def compilers(cache):
    for process in psutil.process_iter(["cmdline"]):
        with suppress(psutil.Error):
            mine = "sketchapp.kernel_compiler" in (process.info["cmdline"] or ())
            if mine and process.environ().get("XDG_CACHE_HOME") == cache:
                yield process


def show(title, seconds, cpu_seconds, note=""):
    print(f"{title:44}{seconds:7.2f}{cpu_seconds:7.2f}  {note}", flush=True)


def window():
    command = [sys.executable, "-c", WATCHED, EXAMPLES / "01-house.json"]
    with fresh_install() as environment:
        before = time.perf_counter(), 0.0
        with psutil.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
            for title, aim in (
                ("The window's first solid, a house", 4),
                ("From then to the first steps of its climb", 2),
            ):
                if not process.stdout.read(1):
                    sys.exit("the window ended early")
                now = time.perf_counter(), sum(sum(each.cpu_times()[:2]) for each in [process, *process.children()])
                show(title, now[0] - before[0], now[1] - before[1], f"the aim is {aim} s")
                before = now
            for each in [*process.children(), process]:
                each.kill()


def doodle():
    with fresh_install() as environment:
        seconds = subprocess.check_output([sys.executable, "-c", FIRST_DOODLE], env=environment)
    show("From a first doodle's last stroke to its box", *map(float, seconds.split()), "the aim is 4 s")


def whole_process(title, command):
    usual = min(measured(command, stdout=subprocess.DEVNULL) for _ in range(3))
    with fresh_install() as environment:
        first = measured(command, stdout=subprocess.DEVNULL, env=environment)
    if first.status or usual.status:
        sys.exit(f"{title} failed")
    ratios = first.seconds / usual.seconds, first.cpu_seconds / usual.cpu_seconds
    show(title, first.seconds, first.cpu_seconds, "{:.1f} and {:.1f} times the usual".format(*ratios))


def main():
    print(f"{'With an empty cache':44}{'s':>7}{'CPU s':>7}")
    window()
    doodle()
    with tempfile.TemporaryDirectory() as folder:
        inflate = [*COMMAND, "inflate", EXAMPLES / "02-box.json", "-o", Path(folder) / "box.obj"]
        whole_process("inflate a box", inflate)
        whole_process("inflate a box by hill climb", [*inflate, "--method", "adaptive"])
    whole_process("Python, to a box's first move", [sys.executable, "-c", FIRST_MOVE, EXAMPLES / "02-box.json"])


if __name__ == "__main__":
    main()
