"""Submissions: one predicted wireframe for each scene, as a JSON array or a Parquet table."""

import json
from collections.abc import Mapping
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from sketchapp.formats.atomic import atomic_path
from sketchapp.geometry.arrays import Floats
from sketchapp.roofs.formats.members import check_size
from sketchapp.roofs.formats.records import Entry, Index, entry_of, year_of
from sketchapp.roofs.formats.wireframes import VERTEX_FIELDS
from sketchapp.roofs.wireframe import Wireframe


def index_json(path: Path) -> Index | Entry | None:
    """Indexes an array of records or an object of them by id; else returns the file's one wireframe, or None."""

    def convert(fields: dict[str, Any]) -> Any:
        if "CityObjects" in fields:  # it has `vertices` too, but as scaled integers, and no edges
            raise ValueError("it is a CityJSON model, not a wireframe. Export its roofs as OBJ, for instance with cjio")
        # Converting each record as it is parsed keeps memory low, and lets other threads run.
        is_record = any(not isinstance(fields.get(name, {}), dict) for name in (*VERTEX_FIELDS, "order_id", "__key__"))
        return entry_of(fields, "", year_of(fields, with_order_id=2026)) if is_record else fields

    check_size(path.stat().st_size)
    content = json.loads(path.read_bytes(), object_hook=convert)
    if isinstance(content, dict) and isinstance(rows := content.get("wf_vertices"), dict):  # by column, as pandas saves
        content = [convert({name: column[row] for name, column in content.items()}) for row in rows]
    if isinstance(content, Entry):
        return content
    if not isinstance(content, list | dict):
        return None
    items = content.items() if isinstance(content, dict) else ((f"row {n}", item) for n, item in enumerate(content))
    index = Index()
    for name, item in items:
        if isinstance(item, Entry):
            index.entries.append(replace(item, id=item.id or name))
        else:
            index.unrecognised.append(f"{path.name}: {name}")
    return index if index.entries or content == [] else None


def check_submission_name(path: Path) -> None:
    if path.suffix.lower() not in (".json", ".parquet"):
        raise ValueError(f"{path.name}: a submission is a .json or .parquet file")


def write_submission(
    predictions: Mapping[str, Wireframe],
    path: Path,
    year: int | None = None,
    extras: Mapping[str, Mapping[str, Floats]] | None = None,
) -> None:
    """Writes the format that the extension names, with `year`'s id column. `extras` are more columns, by scene."""
    check_submission_name(path)
    key, extras = "__key__" if year == 2024 else "order_id", extras or {}
    rows = (
        {key: name, "wf_vertices": wireframe.vertices.tolist(), "wf_edges": wireframe.edges.tolist()}
        | {title: column[name].tolist() for title, column in extras.items()}
        for name, wireframe in predictions.items()
    )
    with atomic_path(path) as temporary:
        if path.suffix.lower() == ".json":
            with temporary.open("w", encoding="utf-8") as file:
                file.write("[")
                file.writelines(", " * (number > 0) + json.dumps(row) for number, row in enumerate(rows))
                file.write("]")
            return
        import pyarrow as pa
        import pyarrow.parquet as pq

        numbers, edges = pa.list_(pa.float64()), pa.list_(pa.list_(pa.int64()))
        columns = {key: pa.string(), "wf_vertices": pa.list_(numbers), "wf_edges": edges}
        with pq.ParquetWriter(temporary, pa.schema(columns | dict.fromkeys(extras, numbers))) as writer:
            while group := list(islice(rows, 500)):
                writer.write_table(pa.Table.from_pylist(group, writer.schema))
