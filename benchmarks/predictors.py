"""Scores and times the roof predictors on simulated scenes: `python -m benchmarks.predictors [--peer PYTHON]`."""

import argparse
import json
import os
import resource
import subprocess
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from sketchapp.roofs.formats.records import Entry
from sketchapp.roofs.predictors.batch import Parcel
from sketchapp.roofs.predictors.methods import Colmap, Fused, Method, OneLine
from sketchapp.roofs.predictors.run import attempt
from sketchapp.roofs.scene import Cloud, Layer, Scene
from sketchapp.roofs.scoring import compare
from sketchapp.roofs.simulator.defects import SETTINGS
from sketchapp.roofs.simulator.scenes import Simulation
from sketchapp.roofs.study import open_study
from sketchapp.roofs.text_report import aligned
from sketchapp.roofs.wireframe import Wireframe

MEASURES = {"hss": "HSS", "corner_f1": "Corner F1", "edge_iou": "Edge IoU", "wed": "WED"}
Predictor = Callable[[int, Entry], tuple[Wireframe, float]]  # given a scene and its row; also the CPU time

# Runs in the peer's interpreter, a row at a time. Like ours, its clock starts with the record still encoded.
PEER = """
import io, json, sys, time
import numpy as np, pyarrow.parquet as pq
from PIL import Image
from hoho2025.example_solutions import predict_wireframe
scenes, replies, sys.stdout = pq.ParquetFile(sys.argv[1]), sys.stdout, sys.stderr
for row in sys.stdin:
    (record,) = scenes.read_row_group(int(row)).to_pylist()
    start = time.process_time()
    for layer in "ade", "gestalt", "depth":
        record[layer] = [Image.open(io.BytesIO(cell["bytes"])) for cell in record[layer]]
    found = [np.asarray(part).tolist() for part in predict_wireframe(record)]
    print(json.dumps([*found, time.process_time() - start]), file=replies, flush=True)
"""


@contextmanager
def baseline(python: str, scenes: Path) -> Iterator[Predictor]:
    alone = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "OPENCV_FOR_THREADS_NUM": "1"}
    pipe = subprocess.PIPE
    with subprocess.Popen([python, "-c", PEER, str(scenes)], stdin=pipe, stdout=pipe, text=True, env=alone) as peer:

        def ask(row: int, entry: Entry) -> tuple[Wireframe, float]:
            print(row, file=peer.stdin, flush=True)
            vertices, edges, seconds = json.loads(peer.stdout.readline())
            return Wireframe.of(vertices, edges), seconds

        yield ask


def ours(method: Method, reduced: Callable[[Scene], Scene] = replace) -> Predictor:
    def ask(row: int, entry: Entry) -> tuple[Wireframe, float]:
        parcel = Parcel(entry.id, entry.conventions, None, {} if isinstance(method, OneLine) else entry.record())
        start = time.process_time()
        return attempt(reduced(parcel.opened()), method).prediction.wireframe, time.process_time() - start

    return ask


def without(scene: Scene, *, depth: bool = False, cloud: bool = False, views: slice = slice(None)) -> Scene:
    kept = [
        replace(
            view,
            images={layer: data for layer, data in view.images.items() if not (depth and layer is Layer.DEPTH)},
            observed=view.observed[: 0 if cloud else None],
        )
        for view in scene.views[views]
    ]
    return replace(scene, views=tuple(kept), cloud=Cloud() if cloud else scene.cloud)


def race(title: str, entries: list[Entry], predictors: dict[str, Predictor]) -> None:
    """The predictors take turns on each scene, so that all meet the same load on the machine."""
    results = defaultdict(list)
    for predictor in predictors.values():
        predictor(0, entries[0])  # imports and compiles
    for row, entry in enumerate(entries):
        for name, predictor in predictors.items():
            wireframe, seconds = predictor(row, entry)
            values = compare(wireframe, entry.wireframe, entry.conventions.threshold).values
            results[name].append([*(values[key] for key in MEASURES), seconds])
    rows = [[name, *(f"{mean:.3f}" for mean in np.mean(rows, axis=0)), ""] for name, rows in results.items()]
    print(aligned([[title, *MEASURES.values(), "CPU s", ""], *rows]), end="\n\n", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", help="the interpreter of an environment with the organisers' hoho2025, and pyarrow")
    parser.add_argument("--point2roof", type=Path, help="a folder for each roof, with its cloud, truth and predictions")
    parser.add_argument("--scenes", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1227)
    parser.add_argument("--setting", choices=SETTINGS, default="calibrated")
    parser.add_argument("--parts", type=int, default=12, help="scenes on which to try fused with less to go on")
    options = parser.parse_args()

    with TemporaryDirectory() as folder:
        path = Simulation(options.seed, defects=SETTINGS[options.setting]).write(
            Path(folder), options.scenes, workers=1
        )
        entries = list(open_study(None, path).scenes.values())
        predictors = {str(method): ours(method) for method in (Fused(), Colmap(), OneLine())}
        if options.peer:
            with baseline(options.peer, path) as peer:
                race(f"{len(entries)} simulated scenes", entries, predictors | {"organisers' baseline": peer})
        else:
            race(f"{len(entries)} simulated scenes", entries, predictors)
        print(f"Peak memory, simulating included: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MB\n")

        if few := entries[: options.parts]:
            variants = {
                "everything": ours(Fused()),
                "not regularised": ours(Fused(regularise=False)),
                "not completed": ours(Fused(complete=False)),
                "no depth maps": ours(Fused(), partial(without, depth=True)),
                "no cloud": ours(Fused(), partial(without, cloud=True)),
                "four views": ours(Fused(), partial(without, views=slice(None, None, 2))),
                "one view": ours(Fused(), partial(without, views=slice(1))),
                "the cloud alone": ours(Fused(), partial(without, views=slice(0))),
            }
            race(f"fused on {len(few)} simulated scenes", few, variants)

    if options.point2roof:
        study = open_study(None, options.point2roof)
        published = {
            name: lambda row, entry, offers=offers: (offers[entry.id].wireframe, np.nan)
            for name, offers in study.submissions.items()
        }
        race(
            f"{len(study.scenes)} Point2Roof roofs", list(study.scenes.values()), {"fused": ours(Fused()), **published}
        )


if __name__ == "__main__":
    main()
