"""Editing a part's history in the window, and two large jobs for the kernel. The median of five runs counts.

An edit is timed from Apply until the 3D view has painted the new part. Its CPU time is that of the window and of its
background processes together. The large jobs run from the sized solid to a closed mesh, with nothing cached.
"""

import time
from dataclasses import replace
from statistics import median

import numpy as np
import psutil

from benchmarks.inputs import SEED, skyline
from benchmarks.window.driving import opened_window, pause, until
from sketchapp import (
    Boss,
    Chamfer,
    Circle,
    Cut,
    Document,
    Fillet,
    Hole,
    Hollow,
    Length,
    Made,
    Pad,
    Part,
    Rectangle,
    Slot,
    Solid,
)
from sketchapp.geometry.design import Design
from tests.known_solids import box, dashed

RUNS = 5
TOP, BOTTOM = (4, 5, 6), (0, 1, 2)
WALLS = [(0, 1, 5), (1, 2, 6), (2, 3, 7), (3, 0, 4)]


def thirty_features():
    features = [Fillet([(0, 4), (1, 5), (2, 6), (3, 7)], 5), Hollow(TOP, 2)]
    for k in range(6):
        offsets = {"width": 36 * (k % 3 - 1), "height": 50 * (k // 3 - 0.5)}
        features += [Boss(BOTTOM, 7, 5, offsets, True, name=f"post {k}"), Hole(Made(f"post {k}", "end"), 2.5, 4)]
    for wall in WALLS:
        features += [Cut(wall, Rectangle(16, 9, offsets={"width": -24})), Cut(wall, Circle(8))]
        features += [Pad(wall, Slot(14, 5, offsets={"width": 24}), 2)]
    features += [Chamfer([], 0.6, [BOTTOM])]
    features += [Cut(BOTTOM, Slot(24, 3, offsets={"height": 8 * k})) for k in (-1, 0, 1)]
    return Design(tuple(features)).named().items


def cpu_seconds():
    return time.process_time() + sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children())


def time_edits():
    lengths = Length((0, 1), 120), Length((1, 2), 80), Length((1, 5), 30)
    document = Document.from_drawing(dashed(box(), 100 * box().seen()))
    document = replace(document, design=Design((*lengths, *thirty_features())))
    with opened_window() as window:
        sketch = window.workspace
        tools, rebuilder = sketch.part, sketch.part.rebuilder
        sketch.session.open(document)
        until(lambda: rebuilder.part and not rebuilder.busy)
        pause(6000)  # for the view to come to rest, and the solver to finish loading
        for name, place, field in (("last", -1, "Width"), ("first", 0, "Radius")):
            times = []
            for run in range(RUNS):
                tools.edit(rebuilder.design.features[place])
                tools.form.fields[field].setText(f"{3.1 + run / 10}")
                pause(300)
                before, start, cpu = rebuilder.part, time.perf_counter(), cpu_seconds()
                tools.form.apply.click()
                while rebuilder.part is before:
                    rebuilder.worker.wait_for_reply()
                sketch.stage.view.surface.repaint()
                times.append((time.perf_counter() - start, cpu_seconds() - cpu))
                assert len(rebuilder.design.features) == 30 and not rebuilder.unmet
            wall, cpu = 1000 * np.median(times, axis=0)
            print(f"Editing the {name} of 30 features: {wall:.0f} ms, and {cpu:.0f} ms of CPU", flush=True)


def time_job(title, known, features):
    def run(number):
        solid = Solid(known.seen(), known.edges, known.faces, design=Design(tuple(features)), scale=1 + number / 100)
        start = time.process_time()
        assert Part.of(solid).mesh.closed
        return time.process_time() - start

    print(f"{title}: {median(map(run, range(RUNS))):.2f} s of CPU", flush=True)


def main():
    time_job("Hollowing 320 corners", skyline(320, np.random.default_rng(SEED)), [Hollow((0, 159, 160), 2)])
    holes = [Hole(TOP, 3, offsets={(4, 5): 6 + 7 * i, (4, 7): 6 + 7 * j}) for i in range(20) for j in range(25)]
    time_job("500 holes", box(180, 145, 5), holes)
    time_edits()


if __name__ == "__main__":
    main()
