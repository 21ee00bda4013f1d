"""The hill climb in the window: frames a second as it plays, and how soon a large drawing's first step shows."""

import time

import numpy as np

from benchmarks.window.driving import opened_window, pause, until
from sketchapp.document.document import Document
from sketchapp.gui.commands import Command
from tests.known_solids import polygon, prism

SECONDS = 4


def drawing_of(lines: int) -> Document:
    return Document.from_drawing(prism(polygon(-(-lines // 3), 300), 0, 300).drawn(wobble=0.001))


def frames(sketch) -> np.ndarray:
    """When each frame reached the screen, by the clock and in this thread's CPU time."""
    times = []

    def note() -> None:
        times.append([time.perf_counter(), time.thread_time()])

    sketch.mode.panel.speed.setCurrentText("250 steps/s")
    sketch.mode.player.seek(0)
    sketch.mode.player.play()
    sketch.stage.view.surface.frameSwapped.connect(note)
    pause(1000 * SECONDS)
    sketch.stage.view.surface.frameSwapped.disconnect(note)
    assert sketch.mode.player.playing, "the climb ended too soon to be timed"
    return np.array(times)


def main() -> None:
    with opened_window() as window:
        sketch = window.workspace
        sketch.session.open(drawing_of(100))
        window.shell.actions[Command.CLIMB].trigger()
        print(f"{'102 lines':<14}{'frames/s':>10}{'95% gap, ms':>13}{'worst':>8}{'CPU ms each':>13}")
        for method in ("Side by side", "Adaptive"):
            sketch.mode.panel.method.setCurrentText(method)
            until(lambda: not sketch.mode.job.busy)
            pause(1600)  # for the camera to come to rest
            clock, cpu = 1000 * np.diff(frames(sketch), axis=0).T
            late, worst = np.percentile(clock, [95, 100])
            print(f"{method:<14}{1000 / clock.mean():10.0f}{late:13.0f}{worst:8.0f}{cpu.mean():13.1f}")
        large, start = drawing_of(500), time.perf_counter()
        sketch.session.open(large)
        until(lambda: sketch.mode.player.step > 0)
        first = time.perf_counter() - start
        until(lambda: not sketch.mode.job.busy)
        steps, whole = sketch.mode.player.last, time.perf_counter() - start
        print(
            f"501 lines: the first move shows {first:.2f} s after opening, and all {steps:,} are made by {whole:.2f} s"
        )
