"""How long the window takes from opening a file to showing its part: `python -m benchmarks.window.solids [INPUTS]`.

The files are those of `benchmarks.features`. CPU time is that of the window and its background processes together.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.features import DESIGNS, DRAWINGS
from benchmarks.window.driving import opened_window, until
from benchmarks.window.start import cpu_seconds

TIMED = "small", "tenfold"
FILES = {"wireframe": "drawing.json", **DRAWINGS, **{name: f"{name}.json" for name in DESIGNS}}


def opening(window, path):
    sketch, before = window.workspace, window.workspace.session.document
    session, start = sketch.session, (time.perf_counter(), cpu_seconds(os.getpid()))
    window.open_files([path])
    until(lambda: session.document is not before and session.current_model and not sketch.part.rebuilder.busy)
    cell = f"{time.perf_counter() - start[0]:.2f} ({cpu_seconds(os.getpid()) - start[1]:.2f})"
    session.mark_saved(session.document, path, "")  # or the next file would ask about this one
    return "*" * (not session.model.solid.status.solved) + cell


def main(inputs=None):
    with tempfile.TemporaryDirectory() as scratch, opened_window() as window:
        if not (folder := Path(inputs or Path(scratch, "inputs"))).exists():
            subprocess.run([sys.executable, "-m", "benchmarks.inputs", folder], check=True)
        for file in FILES.values():  # to load the libraries, on parts that will not be timed, since parts are cached
            opening(window, folder / "usual" / file)
        print(f"{'Seconds (CPU); * unsolved':26}" + "".join(f"{size:>16}" for size in TIMED))
        for name, file in FILES.items():
            cells = (opening(window, folder / size / file) for size in TIMED)
            print(f"{name:26}" + "".join(f"{cell:>16}" for cell in cells), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
