"""How long the exact solver takes: on the reference solids, if they are there, and as drawings grow."""

import importlib
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy.spatial import ConvexHull

import sketchapp
from tests import known_solids as known
from tests.known_solids import Known

SCORE = Path(__file__).parents[2] / "shared" / "score"
SIZES = (8, 32, 128, 250, 500, 1000)


def stairs(corners: int) -> Known:
    count = max(corners // 4 - 1, 1)
    steps = [point for k in range(count) for point in ([k, 0.7 * k], [k, 0.7 * k + 0.7])]
    return known.extruded([*steps[1:], [count, 0.7 * count], [count, -0.4], [0, -0.4]], 0.4 * count + 1)


def gear(corners: int) -> Known:
    outline = known.polygon(corners // 2) * np.where(np.arange(corners // 2) % 4 < 2, 1, 0.85)[:, None]
    return known.prism(outline, 0, 0.4)


def plate(corners: int) -> Known:
    """With square through-holes, each a separate piece."""
    holes = corners // 8 - 1
    across = max(int(np.ceil(np.sqrt(holes))), 1)
    part = known.box(across, across, 0.3)
    for row, column in (divmod(hole, across) for hole in range(holes)):
        hole = known.prism(known.rectangle(column + 0.3, row + 0.3, column + 0.7, row + 0.7), 0, 0.3)
        part = part.holding(hole, {0: 0, 1: 1})
    return part


def boulder(corners: int) -> Known:
    """All triangles, with nothing regular to fix its depth."""
    turns = np.arange(corners) + np.random.default_rng(0).uniform(-0.05, 0.05, corners)
    heights = 1 - (2 * np.arange(corners) + 1) / corners
    ring = np.sqrt(1 - heights**2) * np.exp(2.39996j * turns)
    points = np.column_stack([ring.real, ring.imag, heights])
    return Known(points, [[triangle] for triangle in ConvexHull(points).simplices.tolist()])


def timed(drawing: object) -> tuple[float, sketchapp.Solid]:
    """In milliseconds of this process's CPU time."""
    start = time.process_time()
    solid = sketchapp.reconstruct(drawing.vertices, drawing.edges, drawing.hidden)
    return 1000 * (time.process_time() - start), solid


def families() -> None:
    sys.path.append(str(SCORE))
    drawings = importlib.import_module("drawings")
    solids = [solid for path in sorted(SCORE.parent.glob("solids/*.jsonl")) for solid in drawings.read_solids(path)]
    print(f"{len(solids)} reference solids   median ms   95th percentile")
    for style in ("exact", "mouse", "freehand", "dashed", "cabinet", "isometric", "perspective", "rough"):
        rng = np.random.default_rng(11)
        chosen = solids if style == "mouse" else solids[::5]
        times = [timed(drawings.draw(solid, drawings.STYLES[style], rng))[0] for solid in chosen]
        print(f"{style:22}{np.median(times):10.0f}{np.percentile(times, 95):18.0f}", flush=True)


def growth(shapes: tuple[Callable[[int], Known], ...] = (stairs, gear, plate, boulder)) -> None:
    print("corners " + "".join(f"{shape.__name__:>30}" for shape in shapes))
    for size in SIZES:
        cells = []
        for shape in shapes:
            part = shape(size)
            milliseconds, solid = timed(part.drawn(wobble=0.02 / size))
            cells.append(f"{milliseconds:.0f} ms {solid.status[:5]} {known.shape_error(solid, part):.1%}")
        print(f"{size:7} " + "".join(f"{cell:>30}" for cell in cells), flush=True)


def main() -> None:
    import resource

    for part in (known.with_hole(), known.hip_house(), stairs(250)):  # compile or load every kernel first
        timed(part.drawn(wobble=0.005))
    if SCORE.is_dir() and "--growth" not in sys.argv:
        families()
    growth()
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main()
