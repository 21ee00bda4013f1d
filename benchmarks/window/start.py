"""How long the real command takes to show a solid, and the memory that it then holds."""

import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
import psutil

# The real command, which says when its first frame has been drawn and when its first solid has arrived.
WATCHED = """
import os
from sketchapp.cli import main
from sketchapp.gui.session import Session
from sketchapp.gui.viewer.surface import GLSurface
def announce(kind, name, mark, when=lambda *arguments: True):
    original = getattr(kind, name)
    def announcing(self, *arguments, **keywords):
        original(self, *arguments, **keywords)
        if when(*arguments):
            os.write(1, mark)
    setattr(kind, name, announcing)
announce(GLSurface, "paintGL", b"F")
announce(Session, "set_model", b"S", bool)
main()
"""
HOUSE = Path(__file__).parents[2] / "resources" / "examples" / "01-house.json"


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


def cpu_seconds(process):
    """So far, of a process and its children together."""
    family = [parent := psutil.Process(process), *parent.children()]
    return sum(sum(member.cpu_times()[:2]) for member in family)


def start_up(folder):
    start = time.perf_counter()
    environment = {**os.environ, "XDG_DATA_HOME": folder}
    with subprocess.Popen([sys.executable, "-c", WATCHED, HOUSE], stdout=subprocess.PIPE, env=environment) as process:
        seconds = {}
        while len(seconds) < 2 and (mark := process.stdout.read(1)):
            seconds.setdefault(mark, [time.perf_counter() - start, cpu_seconds(process.pid)])
        time.sleep(1.5)
        window = resident(process.pid)
        solver = resident(Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().strip())
        memory = [window.total(), solver.total(), (window | solver).total()]
        process.kill()
    return [*seconds[b"F"], *seconds[b"S"], *memory]


def main():
    with tempfile.TemporaryDirectory() as folder:
        runs = [start_up(folder) for _ in range(3)]
    frame, frame_cpu, solid, solid_cpu, window, solver, both = np.median(runs, axis=0)
    print(f"First frame {frame:.2f} s, first solid {solid:.2f} s; in CPU time, {frame_cpu:.2f} s and {solid_cpu:.2f} s")
    print(f"Resident: window {window:.0f} MB, solver {solver:.0f} MB, and {both:.0f} MB with each library counted once")
