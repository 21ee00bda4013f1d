"""From a file with curves to a solved part: on the reference solids, and as a plate gains holes. All are simulated."""

import importlib
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import sketchapp
from benchmarks.solver import SCORE
from tests.curved.projections import document_of, drilled_plate, strokes_of

CURVED = SCORE.parent / "curved"


def timed(path: Path) -> tuple[float, sketchapp.Solid]:
    start = time.process_time()
    solid = sketchapp.load(path).solve()
    return 1000 * (time.process_time() - start), solid


def growth(folder: Path) -> None:
    for holes in (2, 2, 8, 20, 60):  # the first loads the kernels
        sketchapp.save(document_of(strokes_of(drilled_plate(holes))), path := folder / "plate.json")
        took, solid = timed(path)
        print(f"{holes:3} holes {took:6.0f} ms  {solid.status}", flush=True)


def families(folder: Path) -> None:
    sys.path.insert(0, str(CURVED))
    drawings, solids = importlib.import_module("drawings"), importlib.import_module("solids")
    shapes = [solid for path in sorted(CURVED.glob("solids/*.jsonl.gz")) for solid in solids.read_solids(path)]
    for style in sys.argv[1:] or ("cad", "hand"):
        rng = np.random.default_rng(11)
        times = [timed(path)[0] for solid in shapes if (path := drawings.draw(solid, style, rng, folder / "drawing"))]
        print(
            f"{style:8} median {np.median(times):4.0f} ms, 95th percentile {np.percentile(times, 95):5.0f}", flush=True
        )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        growth(Path(folder))
        if CURVED.is_dir():
            families(Path(folder))


if __name__ == "__main__":
    main()
