"""Small roofs whose scores are known, and the files that hold them."""

import io
import json
import tarfile
from importlib.resources import files
from pathlib import Path

import numpy as np

from sketchapp.roofs.wireframe import Wireframe

SAMPLES = Path(str(files("sketchapp.resources") / "roofs"))

GABLE = Wireframe.of(
    [(0, 0, 3), (10, 0, 3), (10, 6, 3), (0, 6, 3), (0, 3, 5), (10, 3, 5)],
    [(0, 1), (2, 3), (4, 5), (0, 4), (3, 4), (1, 5), (2, 5)],
)
GUESS = Wireframe.of(
    [(0.2, 0.1, 3), (9.7, 0, 3.2), (10, 6.9, 3), (0, 3.1, 4.8), (10.1, 3, 5.3)],
    [(0, 1), (3, 4), (0, 3), (1, 4), (2, 4), (0, 2)],
)
GUESS_WED, GUESS_HSS = 0.850392, 0.519987


def arrays(*wireframes):
    return [array for wireframe in wireframes for array in (wireframe.vertices, wireframe.edges)]


def fields(wireframe, scale=1):
    return {"wf_vertices": (wireframe.vertices * scale).tolist(), "wf_edges": wireframe.edges.tolist()}


def obj(wireframe):
    vertices = [f"v {x} {y} {z}" for x, y, z in wireframe.vertices]
    return "\n".join(vertices + [f"l {a + 1} {b + 1}" for a, b in wireframe.edges]) + "\n"


def npy(array):
    buffer = io.BytesIO()
    np.save(buffer, array)
    return buffer.getvalue()


def npz(**named):
    buffer = io.BytesIO()
    np.savez(buffer, **named)
    return buffer.getvalue()


def write_tar(path, members):
    with tarfile.open(path, "w:gz" if path.suffix == ".gz" else "w") as archive:
        for name, data in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return path


def official_cases(shared):
    return [json.loads(line) for line in (shared / "s23dr" / "metric-cases.jsonl").read_text().splitlines()]


def case_arrays(case):
    return [case[side][part] for side in ("predicted", "truth") for part in ("vertices", "edges")]
