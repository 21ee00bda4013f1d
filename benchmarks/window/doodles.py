"""How soon a doodle's solid appears after its last stroke, and how often it is the solid that was meant.

    python -m benchmarks.window.doodles [FILE.svg ...]

Each doodle is replayed through the window as mouse events, at two sizes. Without files, the doodles are simulated.
"""

import sys
import time
from pathlib import Path

import numpy as np
import psutil
from PySide6.QtCore import QEventLoop, QPoint, Qt
from PySide6.QtTest import QTest

import sketchapp
from benchmarks.window.driving import opened_window, pause, until
from sketchapp.document.document import Document
from sketchapp.gui.commands import Command
from sketchapp.gui.jobs import shared_worker
from tests.hand import DOODLES, QuickHand

SIDES = (240, 480)  # pixels
CORNER = (30, 90)  # clear of the tool bar
SEEDS = 8


def replay(window, paths, side, milliseconds_apart=None):
    """The solid, and the seconds from the pen's last lift until it is shown: by the clock, and in the worker's CPU.

    Unless the strokes are a given time apart, each waits until the one before has been read.
    """
    sketch, handle, left = window.workspace, window.windowHandle(), Qt.MouseButton.LeftButton
    session, everything = sketch.session, np.concatenate(paths)
    session.open(Document())
    window.shell.actions[Command.PEN_TOOL].trigger()
    worker = psutil.Process(shared_worker().process.processId())
    for path in paths:
        pixels = CORNER + (path - everything.min(axis=0)) * side / np.ptp(everything, axis=0).max()
        points = [sketch.canvas.mapTo(window, QPoint(*pixel)) for pixel in pixels.round().astype(int).tolist()]
        if milliseconds_apart:
            pause(milliseconds_apart)
        else:
            until(lambda: not sketch.ink_reader.job.busy)
        QTest.mousePress(handle, left, pos=points[0])
        for point in points[1:]:
            QTest.mouseMove(handle, point)
        start = np.array([time.perf_counter(), sum(worker.cpu_times()[:2])])
        QTest.mouseRelease(handle, left, pos=points[-1])
    while session.model_is_stale:
        loop = QEventLoop()
        session.model_changed.connect(loop.quit)
        loop.exec()
    seconds = [time.perf_counter(), sum(worker.cpu_times()[:2])] - start
    return session.model and session.model.solid, seconds


def simulated():
    """Each doodle's paths, with y down, and its solid's count of faces."""
    return [(QuickHand(seed).doodle(strokes), faces) for strokes, faces, _ in DOODLES.values() for seed in range(SEEDS)]


def from_files(files):
    """What is meant is whatever the file gives when it is opened."""
    documents = [sketchapp.load(file) for file in files]
    return [([stroke.path * [1, -1] for stroke in each.ink.strokes], len(each.solve().faces)) for each in documents]


def main(files=()):
    doodles = from_files(files) if files else simulated()
    print("Doodles, px   count   as meant   median ms   95% ms   median CPU ms   95% CPU ms")
    with opened_window() as window:
        pause(200)
        replay(window, doodles[0][0], SIDES[0])
        for side in SIDES:
            runs = [(*replay(window, paths, side), faces) for paths, faces in doodles]
            right = sum(bool(solid and solid.status.solved and len(solid.faces) == faces) for solid, _, faces in runs)
            clock, cpu = 1000 * np.percentile([seconds for _, seconds, _ in runs], [50, 95], axis=0).T
            print(f"{side:11} {len(runs):7} {right:10} {clock[0]:11.0f} {clock[1]:8.0f} {cpu[0]:15.0f} {cpu[1]:12.0f}")


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]])
