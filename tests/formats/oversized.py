"""Small files that stand for far more than a limit allows."""

import gzip
import io
import struct
import tarfile
import zipfile
import zlib

import pyarrow as pa
import pyarrow.parquet as pq

from sketchapp.formats.mesh import read_mesh
from sketchapp.formats.registry import load
from sketchapp.formats.roofs.catalogue import read_catalogue
from sketchapp.formats.weights_json import read_weights
from sketchapp.geometry.scene import Layer, View

MIB = 2**20


def deep_json():
    return b"[" * 500_000


def huge_png(side=9000):
    def chunk(content):
        return struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))

    head = b"IHDR" + struct.pack(">IIBBBBB", side, side, 1, 0, 0, 0, 0)
    rows = b"IDAT" + zlib.compress(bytes(side * (side // 8 + 1)))
    return b"\x89PNG\r\n\x1a\n" + chunk(head) + chunk(rows) + chunk(b"IEND")


def svg(content, declarations=""):
    return f'<!DOCTYPE svg [{declarations}]><svg xmlns="http://www.w3.org/2000/svg">{content}</svg>'.encode()


def nested_entities():
    return svg("&e9;", "".join(f'<!ENTITY e{k} "{f"&e{k - 1};" * 10 if k else "a"}">' for k in range(10)))


def nested_uses():
    return svg("".join(f'<g id="g{k}">' + f'<use href="#g{k + 1}"/>' * 10 + "</g>" for k in range(12)))


def inflating_npz():
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as members:
        members.writestr("wf_vertices.npy", bytes(40 * MIB))
    return archive.getvalue()


def inflating_shard():
    """Eight gigabytes. A gzip file may be many streams, end to end."""
    member = tarfile.TarInfo("roof.depth.0.png")
    member.size = 8000 * MIB
    return gzip.compress(member.tobuf()) + gzip.compress(bytes(MIB)) * 8001


def inflating_table():
    count, table = 6_000_000, io.BytesIO()
    vertices = pa.ListArray.from_arrays([0, count], pa.repeat(pa.scalar(0, pa.int8()), count))
    pq.write_table(pa.table({"order_id": ["roof"], "wf_vertices": vertices}), table)
    return table.getvalue()


def read_roofs(path):
    return read_catalogue([path])


def read_view(path):
    return View("0", None, {Layer.DEPTH: path.read_bytes()}).pixels(Layer.DEPTH)


# By file name: its content, its reader, and what the refusal says.
OVERSIZED = {
    "deep-drawing.json": (deep_json, load, "nested too deeply"),
    "deep-weights.json": (deep_json, read_weights, "nested too deeply"),
    "deep-submission.json": (deep_json, read_roofs, "nested too deeply"),
    "huge.png": (huge_png, load, "64 megapixels"),
    "huge-view.png": (huge_png, read_view, "64 megapixels"),
    "deep.svg": (lambda: svg("<g>" * 100_000 + "</g>" * 100_000), load, "nested more than 100 deep"),
    "entities.svg": (nested_entities, load, "not expanded"),
    "uses.svg": (nested_uses, load, "more than 100,000 parts"),
    "long-path.svg": (lambda: svg(f'<path stroke="red" d="M0 0{"l1 1" * 900_000}"/>'), load, "100,000 parts"),
    "long.obj": (lambda: b"v 0 0 0\n" * 3_000_000, read_mesh, "too large"),
    "inflating.npz": (inflating_npz, read_roofs, "200 times its size"),
    "inflating.tar.gz": (inflating_shard, read_roofs, "200 times its size"),
    "inflating.parquet": (inflating_table, read_roofs, "values in a row"),
}
