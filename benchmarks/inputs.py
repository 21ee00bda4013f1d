"""Simulated inputs for `benchmarks.features`, in a folder for each size."""

import json
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

import sketchapp
from benchmarks.features import SIZES
from benchmarks.roofs import guess
from sketchapp import Document, Hole, Hollow, Length
from sketchapp.cad.tidied import tidied_page
from sketchapp.formats.export.dxf import write_dxf
from sketchapp.formats.export.svg import write_svg
from sketchapp.geometry.arrays import diagonal
from sketchapp.roofs.formats.submissions import write_submission
from sketchapp.roofs.simulator.scenes import Simulation
from sketchapp.roofs.study import open_study
from sketchapp.roofs.wireframe import Wireframe
from tests.known_solids import Known, dashed, extruded
from tests.vectorise.figures import Style, render

SEED = 4099


def skyline(corners: int, random: np.random.Generator) -> Known:
    """Blocks of unequal sizes in a row, in millimetres. Corners 0 and `corners // 2 - 1` end its base."""
    blocks = corners // 4 - 1
    stops = np.cumsum([0, *random.uniform(20, 40, blocks)])
    heights = (random.uniform(20, 30, blocks) + 25 * (np.arange(blocks) % 2)) * (1 + blocks / 10)
    tops = [[stops[k + side], heights[k]] for k in range(blocks) for side in (0, 1)]
    return extruded([[0, 0], *tops, [stops[-1], 0]][::-1], 30 + stops[-1] / 4)


def write_drawings(folder: Path, size: int, random: np.random.Generator) -> None:
    known, half = skyline(8 * size, random), 4 * size
    seen = known.seen(27, 21)
    drawing = dashed(known, seen)
    document = Document.from_drawing(replace(drawing, vertices=random.normal(drawing.vertices, 0.2)))
    spans = np.linalg.norm(np.diff(known.vertices[:half], axis=0), axis=1)
    length, base = np.ptp(known.vertices[:, 0]), (0, half - 1, half)
    overall = Length((0, half - 1), length)
    places = [{(0, half - 1): 12, (0, half): length * (k + 0.5) / size} for k in range(size)]
    designs = {
        "drawing": [],
        "lengths": [overall, *(Length((k, k + 1), 1.2 * spans[k]) for k in range(0, half - 1, 4))],
        "holes": [overall, *(Hole(base, 3, offsets=offsets) for offsets in places)],
        "hollow": [overall, Hollow(base, 2)],
    }
    for name, items in designs.items():
        sketchapp.save(document.adding(*items), folder / f"{name}.json")
    page = tidied_page(drawing, sketchapp.reconstruct([], []))
    write_svg(page, folder / "drawing.svg")
    write_dxf(page, folder / "drawing.dxf")
    render(drawing, Style(size=int(500 + diagonal(seen)), pen=2, dashes=None), random)[0].save(folder / "drawing.png")


def write_roofs(folder: Path, size: int, random: np.random.Generator) -> None:
    scenes = Simulation(SEED).write(folder, size).rename(folder / "scenes.parquet")
    truths = {name: entry.wireframe for name, entry in open_study(None, scenes).scenes.items()}
    roofs = list(truths.values())
    many = {f"roof-{k}": roofs[k % size] for k in range(50 * size)}
    write_submission(many, folder / "truths.json")
    for name, known in ("submission", truths), ("submissions", many):
        write_submission({key: guess(truth, random) for key, truth in known.items()}, folder / f"{name}.json")
    known = skyline(8 * size, random)
    large = Wireframe.of(known.vertices / 10, known.edges)
    arrays = [array for side in (guess(large, random), large) for array in (side.vertices, side.edges)]
    np.savez(folder / "pair.npz", *arrays)


def write_objects(folder: Path, size: int, random: np.random.Generator) -> None:
    solids = [skyline(4 * random.integers(2, 7), random) for _ in range(4 * size)]
    rows = ({"name": str(k), "vertices": each.vertices.tolist(), "faces": each.faces} for k, each in enumerate(solids))
    (folder / "objects.jsonl").write_text("\n".join(map(json.dumps, rows)))


def main() -> None:
    for name, size in SIZES.items():
        (folder := Path(sys.argv[1], name)).mkdir(parents=True)
        for write in write_drawings, write_roofs, write_objects:
            write(folder, size, np.random.default_rng([SEED, size]))


if __name__ == "__main__":
    main()
