"""How long solving from the lines in sight takes: beside a peer on the reference solids, and as drawings grow."""

import importlib
import resource
import sys
import time
from contextlib import suppress

import numpy as np

import sketchapp
from benchmarks.solver import SCORE, gear, plate, stairs
from tests.solver.test_conventions import in_sight


def milliseconds(reconstruct, drawing) -> float:
    """Of this process's CPU time. Giving up counts as an answer."""
    start = time.process_time()
    with suppress(ValueError):
        reconstruct(drawing.vertices, drawing.edges)
    return 1000 * (time.process_time() - start)


def side_by_side() -> None:
    sys.path += [str(SCORE), str(SCORE.parent / "trials")]
    drawings, peer = importlib.import_module("drawings"), importlib.import_module("in_sight")
    solids = [solid for path in sorted(SCORE.parent.glob("solids/*.jsonl")) for solid in drawings.read_solids(path)]
    for style in ("visible", "exercise", "doodle"):
        rng = np.random.default_rng(11)
        drawn = [drawings.draw(solid, drawings.STYLES[style], rng) for solid in solids[::5]]
        solvers = {"sketchapp": sketchapp.reconstruct} | ({"peer": peer.reconstruct} if style == "visible" else {})
        times = np.array([[milliseconds(solver, each) for solver in solvers.values()] for each in [*drawn[:5], *drawn]])
        for name, own in zip(solvers, times[5:].T, strict=True):  # the first few load the kernels
            print(f"{style:10}{name:10} median {np.median(own):4.0f} ms, 95th percentile {np.percentile(own, 95):5.0f}")


def growth() -> None:
    for shape, sizes in ((stairs, (24, 240, 400)), (plate, (32, 200, 490)), (gear, (24, 160, 280))):
        for size in sizes:
            part = shape(size)
            drawing = in_sight(part, part.seen(33, 35))
            start = time.process_time()
            solid = sketchapp.reconstruct(drawing.vertices, drawing.edges)
            took = 1000 * (time.process_time() - start)
            faces = f"{len(solid.faces)} faces for {len(part.faces)}"
            print(f"{shape.__name__:8}{len(drawing.edges):4} lines {took:6.0f} ms  {solid.status}, {faces}", flush=True)


def main() -> None:
    for part in (plate(16), gear(24)):  # compile or load every kernel first
        milliseconds(sketchapp.reconstruct, in_sight(part, part.seen()))
    growth()
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")
    if SCORE.is_dir() and "--growth" not in sys.argv:
        side_by_side()


if __name__ == "__main__":
    main()
