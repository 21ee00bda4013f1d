"""Small files that stand for far more than a limit allows."""

import gzip
import io
import struct
import tarfile
import zipfile
import zlib

import numpy as np
import pyarrow as pa
import pyarrow.feather
import pyarrow.parquet as pq

from sketchapp.formats.mesh import read_mesh
from sketchapp.formats.registry import load
from sketchapp.formats.weights_json import read_weights
from sketchapp.roofs.formats.catalogue import read_catalogue
from sketchapp.roofs.scene import Layer, View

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


def padded_uses():
    return svg(f'<path id="a" stroke="red" d="M0 0{" " * MIB}l1 1"/>' + '<use href="#a"/>' * 20_000)


def inflating_pdf():
    return b"%PDF-1.4\n1 0 obj <</Filter/FlateDecode>> stream\n" + zlib.compress(b"0 0 l " * 6 * MIB)


def tangle():
    ends = np.random.default_rng(0).integers(999, size=(2000, 4))
    return svg("".join('<path stroke="red" d="M{} {}L{} {}"/>'.format(*line) for line in ends))


def inflating_npz(method=zipfile.ZIP_DEFLATED, mebibytes=40):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", method) as members:
        members.writestr("wf_vertices.npy", bytes(mebibytes * MIB))
    return archive.getvalue()


def inflating_shard():
    """Eight gigabytes. A gzip file may be many streams, end to end."""
    member = tarfile.TarInfo("roof.depth.0.png")
    member.size = 8000 * MIB
    return gzip.compress(member.tobuf()) + gzip.compress(bytes(MIB)) * 8001


def roofs(count, values, value=0):
    """Columns of `count` rows, each with so many like values for its vertices."""
    vertices = pa.ListArray.from_arrays(values * np.arange(count + 1), pa.repeat(value, count * values))
    return {"order_id": pa.repeat("roof", count), "wf_vertices": vertices}


def arrow_stream(**columns):
    batch, stream = pa.record_batch(columns), io.BytesIO()
    with pa.ipc.new_stream(stream, batch.schema, options=pa.ipc.IpcWriteOptions(compression="zstd")) as writer:
        writer.write_batch(batch)
    return stream.getvalue()


def feather(**columns):
    pyarrow.feather.write_feather(pa.table(columns), table := io.BytesIO(), compression="zstd")
    return table.getvalue()


def parquet(**columns):
    pq.write_table(pa.table(columns), table := io.BytesIO())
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
    "padded.svg": (padded_uses, load, "100,000 parts"),
    "selectors.svg": (lambda: svg(f"<style>{'g,' * 9000} g {{fill: red}}</style>"), load, "5,000 rules"),
    "tangle.svg": (tangle, load, "300,000 pairs"),
    "inflating.svgz": (lambda: gzip.compress(bytes(MIB)) * 8000, load, "unpacks to more than 32 MiB"),
    "inflating.pdf": (inflating_pdf, load, "unpacks to more than 32 MiB"),
    "long.dxf": (lambda: b"0\nSECTION\n2\nENTITIES\n" + b"0\nPOINT\n" * 1_000_000, load, "100,000 parts"),
    "long.obj": (lambda: b"v 0 0 0\n" * 3_000_000, read_mesh, "too large"),
    "inflating.npz": (inflating_npz, read_roofs, "200 times its size"),
    "inflating.tar.gz": (inflating_shard, read_roofs, "200 times its size"),
    "bzip2.npz": (lambda: inflating_npz(zipfile.ZIP_BZIP2, 1), read_roofs, "not zipped with Deflate"),
    "long-roof.obj": (lambda: b"v 0 0 0\n" * 3_000_000, read_roofs, "5,000 vertices"),
    "wide.parquet": (lambda: parquet(**roofs(1, 6_000_000, None)), read_roofs, "values in a row"),
    "wide.feather": (lambda: feather(**roofs(1, 6_000_000, None)), read_roofs, "values in a row"),
    "long.parquet": (lambda: parquet(**roofs(600_000, 0)), read_roofs, "500,000 rows"),
    "long.feather": (lambda: feather(**roofs(600_000, 0)), read_roofs, "500,000 rows"),
    "inflating.parquet": (lambda: parquet(**roofs(9, 4_000_000, None)), read_roofs, "200 times its size"),
    "inflating.feather": (lambda: feather(**roofs(9, 1_000_000)), read_roofs, "200 times its size"),
    "inflating.arrow": (lambda: arrow_stream(**roofs(9, 1_000_000)), read_roofs, "200 times its size"),
    "dictionary.feather": (lambda: feather(id=pa.array(["a" * 40 * MIB]).dictionary_encode()), read_roofs, "200 times"),
}
