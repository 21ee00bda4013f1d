"""Every feature, on the command line and in Python, on small, usual and ten-times-usual inputs. Needs Linux.

The sizes are 1, 4 and 40. For each, a drawing or a roof has 8 corners, a plate one drawn hole, a rack one level, a part
one feature or one more length, a shard one full scene, a scan one house, a submission 10 bare roofs, and a database 4
objects. A command is timed as a whole process, and starred if it did not exit with 0. A call is timed once its
libraries and kernels are loaded. Memory is the largest process's.
"""

import argparse
import contextlib
import io
import multiprocessing
import resource
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.processes import COMMAND, Run, measured

SIZES = {"small": 1, "usual": 4, "tenfold": 40}


class Feature(NamedTuple):
    command: str = ""
    call: str = ""
    given: str = "document = load('drawing.json')"  # run before the call, and not timed


SOLVED = "solid = load('drawing.json').solve()"
ARRAYS = "drawing = vars(load('drawing.json').drawing())"
PAIR = "import numpy; pair = list(numpy.load('pair.npz').values())"
SIMULATION = "from sketchapp.roofs.simulator.scenes import Simulation"
LEARNING = "--objects objects.jsonl --only --generations 2 --training-views 1"
DRAWINGS = {"in sight": "in-sight.json", "a doodle": "doodle.svg", "curves": "curves.json", "sticks": "sticks.json"}
DESIGNS = "lengths", "holes", "hollow", "fillets", "cuts", "pattern", "lid"
FEATURES = {
    "solve": Feature("inflate drawing.json -o out.json", "reconstruct(**drawing)", ARRAYS),
    **{
        f"solve {name}": Feature(f"inflate {file} -o out.json", f"load('{file}').solve()")
        for name, file in DRAWINGS.items()
    },
    "other readings": Feature("", "solid.alternatives", SOLVED),
    "find faces": Feature("", "find_faces(drawing['vertices'], drawing['edges'])", ARRAYS),
    "hill climb": Feature("inflate drawing.json -o out.json --trace out.csv", "list(climb(**drawing))", ARRAYS),
    "save and open": Feature("", "save(document, 'copy.json'); load('copy.json')"),
    **{
        f"import {kind}": Feature(f"inflate drawing.{kind} -o out.json", f"load('drawing.{kind}')")
        for kind in ("svg", "dxf", "pdf", "png")
    },
    **{
        f"export {kind}": Feature(f"inflate drawing.json -o out.{kind}", f"save(solid, 'out.{kind}')", SOLVED)
        for kind in ("step", "3mf", "stl", "obj", "glb", "ply", "pdf", "svg", "dxf", "png", "gif")
    },
    "export tidied": Feature("inflate drawing.json -o out.svg --tidy", "save(document, 'out.svg')"),
    **{
        name: Feature(
            f"inflate {name}.json -o out.stl",
            "Part.of(document.sized(solid)).mesh",
            f"{SOLVED}; document = load('{name}.json')",
        )
        for name in DESIGNS
    },
    "hss": Feature("", "hss(*pair)", PAIR),
    "wed": Feature("", "wed(*pair)", PAIR),
    **{
        f"score {name}": Feature(f"score {mine} --truth {truth}", f"inspect('{mine}', '{truth}', window=False)")
        for name, mine, truth in [
            ("scenes", "submission.json", "scenes.parquet"),
            ("roofs", "submissions.json", "truths.json"),
        ]
    },
    **{
        f"predict {method}": Feature(
            f"predict scenes.parquet --method {method} -o out.parquet", f"predict_roofs('scenes.parquet', '{method}')"
        )
        for method in ("fused", "colmap", "one-line")
    },
    "predict a scan": Feature("predict scan.npy -o roofs.obj", "predict_roofs('scan.npy')"),
    **{
        name: Feature(
            f"score submissions.json --truth truths.json --{name}",
            f"found.{name}()",
            "found = inspect('submissions.json', 'truths.json', window=False)",
        )
        for name in ("losses", "remedies")
    },
    "ablate": Feature("ablate scenes.parquet"),
    "simulate": Feature("simulate out --scenes {size}", "Simulation().write('out', size)", SIMULATION),
    "learn": Feature(f"learn {LEARNING} --views unselected"),
}


def time_command(command: str, folder: Path, repeats: int, cpu: bool) -> list[str]:
    def run(name: str) -> Run:
        words = [*COMMAND, *command.format(size=SIZES[name]).split()]
        return measured(words, cwd=folder / name, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    run("small")  # which may compile
    runs = [Run(*map(median, zip(*(run(name) for _ in range(repeats)), strict=True))) for name in SIZES]
    return [f"{'*' * bool(r.status)}{r.cpu_seconds if cpu else r.seconds:.1f} s {r.megabytes:4.0f}" for r in runs]


def time_call(feature: Feature, folder: Path, repeats: int, cpu: bool) -> list[str]:
    """Smallest first, so that each peak is that size's own. Meant for a fresh process."""
    import psutil
    from joblib.externals.loky import get_reusable_executor

    import sketchapp

    def in_workers() -> float:
        return sum(sum(worker.cpu_times()[:2]) for worker in psutil.Process().children(recursive=True)) if cpu else 0

    def run(name: str) -> float:
        names = {word: getattr(sketchapp, word) for word in sketchapp.__all__ if word in feature.given + feature.call}
        with contextlib.chdir(folder / name), contextlib.redirect_stdout(io.StringIO()):
            names["size"] = SIZES[name]
            exec(feature.given, names)
            if rebuild := sys.modules.get("sketchapp.cad.rebuild"):
                rebuild._states.clear()  # or a repeat would find the part built
            before, start = in_workers(), clock()
            exec(feature.call, names)
            return 1000 * (clock() - start + in_workers() - before)

    clock, cells = time.process_time if cpu else time.perf_counter, []
    run("small")
    for name in SIZES:
        milliseconds = median(run(name) for _ in range(repeats))
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        cells.append(f"{milliseconds:,.{int(milliseconds < 10)}f} ms {peak:4.0f}")
    get_reusable_executor(reuse=True).shutdown()  # or this process would wait minutes for its idle workers
    return cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="only the features whose names hold one of these")
    parser.add_argument("--repeats", type=int, default=1, help="the median counts")
    parser.add_argument("--cpu", action="store_true", help="count CPU time, of all processes, for a busy machine")
    parser.add_argument("--inputs", type=Path, help="a folder to keep the inputs in, from one run to the next")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.inputs or Path(scratch, "inputs")).absolute()
        if not folder.exists():  # by another process, since a child's peak counts what its parent held
            subprocess.run([sys.executable, "-m", "benchmarks.inputs", folder], check=True)
        print(f"{'Time, and peak MB':18}{'command line':>42}{'Python':>51}")
        print_row("", [*SIZES, *SIZES])
        for name, feature in FEATURES.items():
            if not options.words or any(word in name for word in options.words):
                settings, blank = (folder, options.repeats, options.cpu), [""] * len(SIZES)
                cells = time_command(feature.command, *settings) if feature.command else blank
                with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
                    cells = cells + (fresh.submit(time_call, feature, *settings).result() if feature.call else blank)
                print_row(name, cells)


def print_row(title: str, cells: list[str]) -> None:
    print(f"{title:18}" + "{:>14}{:>14}{:>14}{:>17}{:>17}{:>17}".format(*cells), flush=True)


if __name__ == "__main__":
    main()
