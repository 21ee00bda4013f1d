"""Exporting known solids, reading them back, and driving them with dimensions.

    python -m benchmarks.export FOLDER [LIMIT]

FOLDER has `solids/everyday.jsonl` and `solids/machined.jsonl`, each line a solid with `vertices` (z up) and `faces`.
Each is drawn with dashed hidden lines and a mouse's wobble, solved, and given a typed 40 mm edge. Times are CPU times.
"""

import json
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

import sketchapp
from sketchapp.cad import measure
from sketchapp.cad.dimensions import sized
from sketchapp.geometry.arrays import diagonal
from sketchapp.geometry.design import Design
from tests.known_solids import Known, dashed
from tests.read_back import SOLID_FORMATS, read_back

TYPED, EDGE_LIMIT, VOLUME_LIMIT, TOLERANCE_LIMIT = 40.0, 1e-6, 1e-6, 1e-6
SINGLE_PRECISION = 2.0**-23  # of the largest coordinate: all that GLB can hold
WOBBLE = 0.001  # of the drawing's diagonal


class Result(NamedTuple):
    faults: list[str]
    figures: dict[str, tuple[float, float, float, float]]  # by format: seconds, and edge, volume and tolerance errors


def solids(folder, family, limit=None):
    """Those that `auto` solves as closed."""
    rng = np.random.default_rng(0)
    for line in (folder / "solids" / f"{family}.jsonl").read_text("utf-8").splitlines()[:limit]:
        row = json.loads(line)
        known = Known(np.array(row["vertices"]), row["faces"])
        views = [known.seen(rng.uniform(15, 75), rng.uniform(15, 40)) for _ in range(8)]
        drawing = dashed(known, max(views, key=lambda seen: KDTree(seen[:, :2]).query(seen[:, :2], 2)[0][:, 1].min()))
        page = drawing.vertices + rng.normal(size=drawing.vertices.shape) * WOBBLE * diagonal(drawing.vertices)
        solid = sketchapp.reconstruct(page, drawing.edges, drawing.hidden)
        if solid.status.solved and solid.closed:
            yield solid


def longest_edge(solid):
    return tuple(max(solid.edges.tolist(), key=lambda edge: measure.length(solid, edge)))


def check(solid, folder):
    edge = longest_edge(solid)
    solid = sized(solid, Design((sketchapp.Length(edge, TYPED),)))
    placed, result = solid.placed(), Result([], {})
    for suffix in SOLID_FORMATS:
        start, path = time.process_time(), folder / f"part{suffix}"
        try:
            sketchapp.save(solid, path)
        except ValueError as error:
            result.faults.append(f"{suffix} ({solid.status}): {error}")
            continue
        seconds, found = time.process_time() - start, read_back(path)
        ends = found.vertices[KDTree(found.vertices).query(placed.vertices[list(edge)])[1]]
        errors = abs(np.linalg.norm(ends[1] - ends[0]) - TYPED), abs(found.volume / placed.volume - 1), found.tolerance
        slack = 2 * SINGLE_PRECISION * found.vertices.max() * (suffix == ".glb")
        if not found.closed or (np.array(errors) > [max(EDGE_LIMIT, slack), VOLUME_LIMIT, TOLERANCE_LIMIT]).any():
            result.faults.append(f"{suffix}: closed {found.closed}, errors {errors}")
        result.figures[suffix] = (seconds, *errors)
    return result


def drive(solid):
    """Seconds, and the largest miss in mm or None if refused, to stretch a second edge by a third."""
    first = longest_edge(solid)
    across = [np.linalg.norm(np.cross(*(measure.vector(solid, e) for e in (first, edge)))) for edge in solid.edges]
    second = tuple(solid.edges[np.argmax(across)])
    wanted = {first: TYPED, second: TYPED * 4 / 3 * measure.length(solid, second) / measure.length(solid, first)}
    start = time.process_time()
    driven = sized(solid, Design(tuple(sketchapp.Length(*row) for row in wanted.items())))
    seconds, placed = time.process_time() - start, driven.placed()
    return seconds, None if driven.unmet else max(abs(measure.length(placed, e) - mm) for e, mm in wanted.items())


def main():
    folder, limit = Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else None
    figures, drives = defaultdict(list), []
    for family in ("everyday", "machined"):
        count = sound = 0
        with tempfile.TemporaryDirectory() as scratch:
            for solid in solids(folder, family, limit):
                result = check(solid, Path(scratch))
                count, sound = count + 1, sound + (not result.faults)
                for fault in result.faults:
                    print(f"{family} {count}: {fault}", flush=True)
                for suffix, row in result.figures.items():
                    figures[suffix].append(row)
                drives.append(drive(solid))
        print(f"{family}: {sound} of the {count} solved read back from every format", flush=True)
    print("| Format | Median ms to write | Worst error of the edge, mm | Of the volume | Worst tolerance, mm |")
    for suffix, rows in figures.items():
        worst = " | ".join(f"{error:.0e}" for error in np.max(rows, axis=0)[1:])
        print(f"| {suffix[1:].upper()} | {1000 * np.median(rows, axis=0)[0]:.0f} | {worst} |")
    met = [miss for _, miss in drives if miss is not None]
    median, slow, slowest = 1000 * np.percentile([seconds for seconds, _ in drives], [50, 95, 100])
    print(f"A second length was met on {len(met)} of {len(drives)}, to {max(met):.0e} mm at worst")
    print(f"It took {median:.0f} ms (median), {slow:.0f} ms (95th percentile) and {slowest:.0f} ms at most")


if __name__ == "__main__":
    main()
