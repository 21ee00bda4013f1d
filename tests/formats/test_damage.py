"""However a file is damaged, its reader gives a result or a ValueError."""

import io
import json
import re
from contextlib import suppress
from pathlib import Path
from random import Random

import ezdxf
import numpy as np
import pytest
import trimesh

from sketchapp.formats.drawing_json import decode, encode
from sketchapp.formats.learning_json import read_listed_solids
from sketchapp.formats.mesh import read_mesh
from sketchapp.formats.registry import load
from sketchapp.formats.weights_json import read_weights
from sketchapp.geometry.lengths import degrees, millimetres
from sketchapp.roofs.conventions import Conventions
from sketchapp.roofs.formats.catalogue import read_catalogue
from sketchapp.roofs.formats.clouds import read_cloud
from sketchapp.roofs.formats.colmap_writer import binary_model, zip_model
from sketchapp.roofs.formats.members import unzip
from sketchapp.roofs.formats.records import read_scene
from sketchapp.roofs.scene import Cloud, Pinhole, View
from tests.formats.oversized import arrow_stream, feather
from tests.roofs.houses import GABLE, fields, npz, write_tar

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

TRIES = 40  # of each sample; raise it for a longer search
DRAWING = Path(__file__).with_name("version-1.json").read_bytes()
NUMBERS = [b"", b"-1", b"0", b"1.5", b"99999", b"1e308", b"1e999", b"NaN", b"9" * 400]
VALUES = [
    None,
    True,
    -1,
    0,
    3,
    0.5,
    1e308,
    float("nan"),
    10**400,
    "",
    "face",
    [],
    [[]],
    [0],
    [[0, 1]],
    {},
    {"kind": []},
]
SVG = b"""<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 90 90"><style>.a {stroke-dasharray: 4 2}</style>
<symbol id="s" viewBox="0 0 9 9"><rect width="5" height="50%" rx="1"/></symbol>
<g stroke="red" transform="rotate(9) scale(2)"><use href="#s" x="1mm" width="9"/><polygon points="0,0 30,0 15,20"/>
<path class="a" d="M0 0L15 8h15v-8M15 8l0 12a3 3 0 0 1 4 4q1 1 2 0z"/></g></svg>"""


def damaged(content, random):
    """With a number replaced, or a stretch dropped, repeated or overwritten."""
    numbers = list(re.finditer(rb"\d+(\.\d+)?", content))
    if numbers and random.random() < 0.5:
        start, end = random.choice(numbers).span()
        return content[:start] + random.choice(NUMBERS) + content[end:]
    start = random.randrange(len(content))
    end = start + random.choice([1, 4, 30, len(content)])
    return content[:start] + random.choice([b"", content[start:end] * 2, random.randbytes(4)]) + content[end:]


def with_another_value(value, random):
    if not value or not isinstance(value, list | dict) or random.random() < 0.15:
        return random.choice(VALUES)
    key, changed = random.choice(list(value) if isinstance(value, dict) else range(len(value))), value.copy()
    changed[key] = with_another_value(value[key], random)
    return changed


def dxf(path):
    drawing, text = ezdxf.new("R12"), io.StringIO()
    drawing.blocks.new("part").add_polyline2d([(0, 0), (30, 0), (15, 20)], close=True)
    drawing.modelspace().add_blockref("part", (1, 2), {"xscale": 2, "rotation": 9})
    drawing.modelspace().add_arc((0, 0), 3, 0, 90)
    drawing.write(text)
    return text.getvalue()[text.getvalue().index("  0\nSECTION\n  2\nBLOCKS") :].encode()


def shard(path):
    members = {"a.wireframe.npz": npz(**fields(GABLE)), "a.K.json": b"[[1]]", "b.json": b'{"wf_vertices": [[1,2,3]]}'}
    return write_tar(path, members).read_bytes()[:5000]


def mesh(kind):
    return lambda path: trimesh.creation.box().export(file_type=kind).encode()


def read_roofs(path):
    return [entry.load() for group in read_catalogue([path]).groups.values() for entry in group]


SUBMISSION = json.dumps([{"order_id": "a", **fields(GABLE)}]).encode()
TABLE = {"order_id": ["a"], "wf_vertices": [GABLE.vertices.tolist()], "K": [[np.eye(3).tolist()]]}
SOLID = b'{"name": "a", "vertices": [[0,0,0],[1,0,0],[0,1,0],[0,0,1]], "faces": [[[0,2,1]],[[0,1,3]],[[1,2,3]]]}'
SAMPLES = {
    "drawing.json": (DRAWING, lambda path: encode(load(path))),
    "figure.svg": (SVG, load),
    "figure.dxf": (dxf, load),
    "weights.json": (b'{"weights": {"msda": 2.5, "isometry": 0}}', read_weights),
    "solids.jsonl": (SOLID, lambda path: [listed.solid() for listed in read_listed_solids(path)]),
    "mesh.obj": (mesh("obj"), read_mesh),
    "mesh.off": (mesh("off"), read_mesh),
    "roof.obj": (b"v 0 0 0\nv 1 0 0\nv 0 1 2\nl 1 2\nf 1 2 -1\n", read_roofs),
    "cloud.xyz": (b"1.5 2 3 9 9 9\n4 5 6 9 9 9\n", read_cloud),
    "submission.json": (SUBMISSION, read_roofs),
    "table.feather": (lambda path: feather(**TABLE), read_roofs),
    "table.arrow": (lambda path: arrow_stream(**TABLE), read_roofs),
    "shard.tar": (shard, read_roofs),
    "shard.tar.gz": (shard, read_roofs),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_damaged_bytes(tmp_path, name):
    (sample, read), path, random = SAMPLES[name], tmp_path / name, Random(0)
    content = sample(path) if callable(sample) else sample
    path.write_bytes(content)
    assert read(path)
    for _ in range(TRIES):
        path.write_bytes(damaged(content, random))
        with suppress(ValueError):
            read(path)


@pytest.mark.parametrize("name", ["weights.json", "solids.jsonl", "submission.json"])
def test_values_of_the_wrong_kind(tmp_path, name):
    (sample, read), path, random = SAMPLES[name], tmp_path / name, Random(0)
    for _ in range(TRIES):
        path.write_text(json.dumps(with_another_value(json.loads(sample), random)))
        with suppress(ValueError):
            read(path)


@pytest.mark.parametrize("write", [binary_model, lambda *model: unzip(zip_model(*model))], ids=["binary", "text"])
def test_a_damaged_colmap_model_is_read_or_noted(write):
    camera = Pinhole(np.array([[50.0, 0, 20], [0, 50, 15], [0, 0, 1]]), np.eye(3), np.array([0, 0, 9.0]), (40, 30))
    model, random = write(Cloud(np.eye(3)), [View("a", camera, {}, np.arange(3))]), Random(0)
    for _ in range(TRIES * 3):
        name = random.choice(list(model))
        scene = read_scene("a", {"colmap": model | {name: damaged(model[name], random)}}, Conventions())
        assert len(scene.problems) <= 1
        assert np.isfinite(scene.cloud.points).all()
        assert all((view.observed < len(scene.cloud.points)).all() for view in scene.views)


def test_a_drawing_that_opens_can_be_saved_and_opened_again():
    random = Random(0)
    for _ in range(TRIES * 10):
        try:
            document = decode(json.dumps(with_another_value(json.loads(DRAWING), random)).encode())
        except ValueError:
            continue
        assert decode(encode(document)) == document


@pytest.mark.parametrize("read", [millimetres, degrees])
def test_a_typed_size_is_positive_and_finite_or_refused(read):
    random, pieces = Random(0), [*"0123456789.,/-+e '\"°½²", "mm", "in", "ft", "nan", "inf", "9" * 400]
    for _ in range(TRIES * 10):
        with suppress(ValueError):
            assert 0 < read("".join(random.choices(pieces, k=random.randrange(6)))) <= 1e6
