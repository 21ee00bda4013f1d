"""Simulated inputs for `benchmarks.features`, in a folder for each size."""

import json
import math
import sys
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np

import sketchapp
from benchmarks.features import SIZES
from benchmarks.roofs import guess
from sketchapp import Cut, Document, Fillet, Grid, Hints, Hole, Hollow, Length, Rectangle, Split, Thickness
from sketchapp.cad.tidied import tidied_page
from sketchapp.formats.export.dxf import write_dxf
from sketchapp.formats.export.pdf import write_pdf
from sketchapp.formats.export.svg import write_svg
from sketchapp.geometry.arrays import diagonal
from sketchapp.geometry.drawing import Drawing
from sketchapp.roofs.formats.submissions import write_submission
from sketchapp.roofs.simulator.airborne import Building, Flight, scan_of
from sketchapp.roofs.simulator.houses import random_house
from sketchapp.roofs.simulator.scenes import Simulation
from sketchapp.roofs.study import open_study
from sketchapp.roofs.wireframe import Wireframe
from tests.hand import Hand
from tests.known_solids import Known, box, dashed, extruded, level, loft, rectangle
from tests.vectorise.figures import Style, render

SEED = 4099
SVG = "http://www.w3.org/2000/svg"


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
        "fillets": [overall, *(Fillet([(k, half + k)], 3) for k in range(1, half, 4))],
        "cuts": [overall, *(Cut(base, Rectangle(4, 6, offsets=offsets), 5) for offsets in places)],
        "pattern": [overall, Hole(base, 3, offsets=places[0], name="first"), Grid(["first"], (2, size), (9, 4))],
        "lid": [overall, Hollow(base, 2), Split(base, 2, 3)],
    }
    for name, items in designs.items():
        sketchapp.save(document.adding(*items), folder / f"{name}.json")
    page = tidied_page(drawing, sketchapp.reconstruct([], []))
    write_svg(page, folder / "drawing.svg")
    write_dxf(page, folder / "drawing.dxf")
    write_pdf(page, folder / "drawing.pdf")
    render(drawing, Style(size=int(500 + diagonal(seen)), pen=2, dashes=None), random)[0].save(folder / "drawing.png")


def write_lines_in_sight(folder: Path, size: int, random: np.random.Generator) -> None:
    """Stairs, which hide no line in part: as a mouse draws them, and as a doodle."""
    stops = np.cumsum(random.uniform(60, 90, (2 * size - 1, 2)), axis=0)
    stops = np.column_stack([np.append(0, stops[:, 0]), np.append(stops[::-1, 1], 0)])
    steps = [corner for (x, y), (next_x, _) in pairwise(stops) for corner in ([x, y], [next_x, y])]
    known = extruded([[0, 0], *steps, stops[-1]][::-1], 100 + stops[-1, 0] / 3)
    drawing = dashed(known, known.seen(52, 26))
    edges = drawing.edges[~drawing.hidden]
    by_mouse = Drawing.checked(random.normal(drawing.vertices, 1), edges)
    sketchapp.save(Document.from_drawing(by_mouse), folder / "in-sight.json")
    hand = Hand(SEED)
    paths = (" ".join(map(str, hand.stroke(*ends * [1, -1]).ravel())) for ends in drawing.vertices[edges])
    strokes = "".join(f'<polyline points="{path}"/>' for path in paths)
    (folder / "doodle.svg").write_text(f'<svg xmlns="{SVG}" stroke="black" fill="none">{strokes}</svg>')


def write_curves(folder: Path, size: int, random: np.random.Generator) -> None:
    """A plate with rows of drawn holes, as it is seen."""
    across = math.ceil(math.sqrt(size))
    plate = box(100 * across, 80 * across, 60)
    drawing = dashed(plate, seen := plate.seen())
    ends = seen[[5, 7], :2] - seen[4, :2]
    ways = ends / [[100 * across], [80 * across]]
    places = (np.column_stack(np.divmod(np.arange(size), across)) + 0.5) / across
    holes = [{"centre": (seen[4, :2] + at @ ends).tolist(), "radii": (22 * ways).tolist()} for at in places]
    corners, edges = random.normal(drawing.vertices, 0.3).tolist(), drawing.edges[~drawing.hidden].tolist()
    (folder / "curves.json").write_text(json.dumps({"version": 2, "vertices": corners, "edges": edges, "arcs": holes}))


def write_sticks(folder: Path, size: int, random: np.random.Generator) -> None:
    """A rack of single lines, with a square frame at each level."""
    levels = loft(*(level(rectangle(0, 0, 300, 200), 130 * k) for k in range(size + 1)))
    frame = Document.from_drawing(levels.drawn(wobble=0.001 / size))
    sketchapp.save(replace(frame, hints=Hints(frame=True)).adding(Thickness(0.5)), folder / "sticks.json")


def write_roofs(folder: Path, size: int, random: np.random.Generator) -> None:
    scenes = Simulation(SEED).write(folder, size).rename(folder / "scenes.parquet")
    truths = {name: entry.wireframe for name, entry in open_study(None, scenes).scenes.items()}
    roofs = list(truths.values())
    many = {f"roof-{k}": roofs[k % size] for k in range(10 * size)}
    write_submission(many, folder / "truths.json")
    for name, known in ("submission", truths), ("submissions", many):
        write_submission({key: guess(truth, random) for key, truth in known.items()}, folder / f"{name}.json")
    known = skyline(8 * size, random)
    large = Wireframe.of(known.vertices / 10, known.edges)
    arrays = [array for side in (guess(large, random), large) for array in (side.vertices, side.edges)]
    houses = [Building(random_house(random).facets) for _ in range(size)]
    np.save(folder / "scan.npy", scan_of(random, houses, Flight(density=10)).cloud.points)
    np.savez(folder / "pair.npz", *arrays)


def write_objects(folder: Path, size: int, random: np.random.Generator) -> None:
    solids = [skyline(4 * random.integers(2, 7), random) for _ in range(4 * size)]
    rows = ({"name": str(k), "vertices": each.vertices.tolist(), "faces": each.faces} for k, each in enumerate(solids))
    (folder / "objects.jsonl").write_text("\n".join(map(json.dumps, rows)))


def main() -> None:
    for name, size in SIZES.items():
        (folder := Path(sys.argv[1], name)).mkdir(parents=True)
        for write in write_drawings, write_lines_in_sight, write_curves, write_sticks, write_roofs, write_objects:
            write(folder, size, np.random.default_rng([SEED, size]))


if __name__ == "__main__":
    main()
