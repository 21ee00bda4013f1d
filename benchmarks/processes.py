"""The command line and the import, as whole processes, with kernels cached. Needs Linux."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

RESOURCES = Path(__file__).parents[1] / "resources"
COMMAND = [sys.executable, "-c", "from sketchapp.cli import main; main()"]
# Drawn by another process, since a child's peak memory counts what its parent held when it began.
DRAW_STAIRS = """
import sys, sketchapp
from benchmarks.solver import stairs
from sketchapp.document.document import Document
for corners in 32, 320:
    drawing = stairs(corners).drawn(wobble=0.02 / corners)
    sketchapp.save(Document.from_drawing(drawing), f"{sys.argv[1]}/{corners}.json")
"""


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    status: int


def measured(command: list[Any], **options: Any) -> Run:
    start = time.perf_counter()
    with subprocess.Popen(command, **options) as process:
        _, status, usage = os.wait4(process.pid, 0)
    return Run(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, status)


def report(title: str, command: list[Any], repeats: int, **options: Any) -> None:
    runs = [measured(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options) for _ in range(repeats)]
    if any(run.status for run in runs):
        sys.exit(f"{title} failed")
    seconds, cpu_seconds, megabytes, _ = map(median, zip(*runs, strict=True))
    print(f"{title:36}{seconds:8.2f}{cpu_seconds:8.2f}{megabytes:9.0f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5, help="the median counts, so the first may compile")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder, box, roofs = Path(name), RESOURCES / "examples" / "02-box.json", RESOURCES / "roofs"
        subprocess.run([sys.executable, "-c", DRAW_STAIRS, folder], check=True)

        def inflate(drawing: Path, suffix: str, *more: str) -> list[Any]:
            return [*COMMAND, "inflate", drawing, "-o", folder / f"solid{suffix}", *more]

        commands = {
            "python, doing nothing": [sys.executable, "-c", ""],
            "import sketchapp": [sys.executable, "-c", "import sketchapp"],
            "--help": [*COMMAND, "--help"],
            **{f"inflate a box to {suffix}": inflate(box, suffix) for suffix in (".json", ".obj", ".stl", ".step")},
            "inflate a box by hill climb": inflate(box, ".json", "--method", "adaptive"),
            **{f"inflate stairs of {n} corners": inflate(folder / f"{n}.json", ".obj") for n in (32, 320)},
            "score the sample roofs": [
                *COMMAND,
                "score",
                roofs / "first-try.json",
                "--truth",
                roofs / "scenes.parquet",
            ],
        }
        print(f"{f'Median of {options.repeats}':36}{'s':>8}{'CPU s':>8}{'peak MB':>9}")
        for title, command in commands.items():
            report(title, command, options.repeats)


if __name__ == "__main__":
    main()
