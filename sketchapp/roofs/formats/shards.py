"""WebDataset shards: tar files, perhaps gzipped, in which each scene is a run of members.

The organisers have not published the members' names, so fields are told by keyword and contents by magic bytes.
"""

import codecs
import json
import re
import tarfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from sketchapp.jobs.parallel import Progress
from sketchapp.roofs.formats.members import check_size, read_npy, read_npz, reading
from sketchapp.roofs.formats.records import ID_FIELDS, LAYER_FIELDS, Entry, Index, Record, entry_of, year_of
from sketchapp.roofs.formats.seekable_gzip import Bookmark, SeekableGzip
from sketchapp.roofs.formats.wireframes import FIELDS

SUFFIXES = (".tar", ".tar.gz", ".tgz")

_BUNDLES = ("wireframe", "fields")  # members that hold several fields by name
_KEYWORDS = {name: name for name in (*LAYER_FIELDS, *FIELDS, "order_id", "image_ids", "pose_only_in_colmap", "mesh")}
_KEYWORDS |= {name: name for name in ("colmap", "colmap_binary", "cameras", "images", "points3d", "t")}
_KEYWORDS |= {"k": "K", "r": "R", "classifications": "wf_classifications", "mesh_vertices": "mesh"}
_KEYWORDS |= {"mesh_faces": "mesh", "wireframe": "wireframe", "wf": "fields", "json": "fields", "npz": "fields"}
_FIELD = re.compile(
    rf"(?:^|[._/-])({'|'.join(sorted(_KEYWORDS, key=len, reverse=True))})(?:[._/-](.*?))??(?:\.[a-z]{{3,4}})?$",
    re.IGNORECASE,
)
_RAW_FIELDS = {*LAYER_FIELDS, "colmap", "colmap_binary", "cameras", "images", "points3d"}
_EAGER_FIELDS = {*FIELDS, *ID_FIELDS, *_BUNDLES}
_PICKLES = (".pyd", ".pkl", ".pickle", ".pt", ".pth")


class _Member(NamedTuple):
    field: str
    view: str
    offset: int
    size: int


@dataclass
class _Run:
    """A scene's members so far."""

    members: list[_Member] = field(default_factory=list)
    fields: Record = field(default_factory=dict)
    fault: str = ""


def index_shard(path: Path, progress: Progress) -> Index:
    """Returns each scene's wireframe and where its other members are, from one pass over the shard."""
    index, bookmarks, size = Index(), list[Bookmark](), path.stat().st_size
    runs: dict[str, _Run] = {}
    run = None
    with _opened(path, bookmarks) as (file, stream):
        try:
            for info in _members(stream):
                progress(file.tell(), size)
                key, name, view = _classify(info.name)
                if not name or info.name.lower().endswith(_PICKLES):
                    index.unrecognised.append(f"{path.name}: {info.name}")
                    if name in _EAGER_FIELDS:
                        runs.setdefault(key, _Run()).fault = f"{info.name} is a pickle, which is never loaded"
                    continue
                run = runs.setdefault(key, _Run())
                run.members.append(member := _Member(name, view, info.offset_data, info.size))
                if name in _EAGER_FIELDS:
                    try:
                        with reading(info.name):
                            run.fields |= _decode(member, _read(stream, member))
                    except ValueError as error:
                        run.fault = str(error)
        except (tarfile.TarError, zlib.error, EOFError) as error:
            if run is None:
                raise ValueError("it is not a tar archive, or is damaged from the start") from error
            run.fault = "the shard is cut short or damaged here"
            index.damaged.append(f"{path.name} is cut short or damaged; scenes after {list(runs)[-1]} are lost")
    index.entries = [_entry(key, run, path, bookmarks) for key, run in runs.items()]
    return index


def _entry(key: str, run: _Run, path: Path, bookmarks: list[Bookmark]) -> Entry:
    year = year_of([*run.fields, *(member.field for member in run.members)])
    entry = entry_of(run.fields, key.rpartition("/")[2], year, partial(_fetch, path, bookmarks, run.members))
    return replace(entry, wireframe=None, fault=run.fault) if run.fault else entry


@contextmanager
def _opened(path: Path, bookmarks: list[Bookmark]) -> Iterator[tuple[Any, Any]]:
    """Yields the file, and the tar stream inside it."""
    with path.open("rb") as file:
        yield file, SeekableGzip(file, bookmarks) if file.peek(2)[:2] == b"\x1f\x8b" else file


def _members(stream: Any) -> Iterator[tarfile.TarInfo]:
    archive: Any = tarfile.TarFile(fileobj=stream)
    while (info := archive.next()) is not None:
        archive.members.clear()
        if info.isfile() and not info.name.rpartition("/")[2].startswith("."):
            yield info
    # tarfile takes a damaged or missing header for the end, which is properly a block of zeros.
    stream.seek(archive.offset)
    if stream.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
        raise EOFError


def _classify(member: str) -> tuple[str, str, str]:
    """Returns a member's scene key, field and view. The field is empty if no keyword names it."""
    folder, _, base = member.removeprefix("./").rpartition("/")
    stem, _, rest = base.partition(".")
    parent, _, last = folder.rpartition("/")
    readings = [(f"{folder}/{stem}", rest)]
    # Shards made by hand tend to have a folder for each scene, and perhaps in it one for each kind of image.
    if folder and "." not in rest and _FIELD.match(base) and stem.lower() in _KEYWORDS:
        readings.insert(0, (folder, base))
    readings += [(parent, f"{last}/{base}")] if parent and last.lower() in LAYER_FIELDS else []
    readings += [(folder, base)] if folder else []
    for key, text in readings:
        if found := _FIELD.search(text):
            name = _KEYWORDS[found[1].lower()]
            if found[1].lower() not in ("json", "npz") or found[0] == text:
                return key, name, found[1].lower() if name == "mesh" else found[2] or ""
    return "", "", ""


def _read(stream: Any, member: _Member) -> bytes:
    check_size(member.size)
    stream.seek(member.offset)
    if len(data := stream.read(member.size)) < member.size:
        raise ValueError("it is cut short")
    return data


def _decode(member: _Member, data: bytes) -> Record:
    name = member.view if member.field == "mesh" else member.field
    if name in _RAW_FIELDS:
        return {name: data}
    if data.startswith(b"\x93NUMPY"):
        return {name: read_npy(data)}
    if data.startswith(b"PK"):
        arrays = read_npz(data, ("mesh_vertices", "mesh_faces") if member.field == "mesh" else ("",))
        return arrays if name in (*_BUNDLES, "mesh") or len(arrays) != 1 else {name: arrays.popitem()[1]}
    if data.startswith(b"\x80"):
        raise ValueError("it is a pickle, which is never loaded")
    if name == "order_id":
        return {name: data.decode("utf-8-sig").strip().strip('"')}
    if name == "image_ids" and not data.lstrip().startswith(b"["):
        return {name: data.decode("utf-8-sig").split()}
    if not data.removeprefix(codecs.BOM_UTF8).lstrip().startswith((b"[", b"{", b"true", b"false")):
        raise ValueError("it is neither NumPy data nor JSON")
    value = json.loads(data)
    return dict(value) if name in _BUNDLES else {name: value}


def _fetch(path: Path, bookmarks: list[Bookmark], members: list[_Member], fields: Collection[str]) -> Record:
    wanted = {*fields, *_BUNDLES, *(["mesh"] if "mesh_vertices" in fields else [])}
    record: Record = {}
    per_view: dict[str, list[tuple[str, Any]]] = {}
    with _opened(path, bookmarks) as (_, stream):
        for member in (member for member in members if member.field in wanted):
            try:
                with reading(member.field):
                    decoded = _decode(member, _read(stream, member))
            except ValueError as error:
                record["problem"] = str(error)
                continue
            several = sum(other.field == member.field for other in members) > 1
            if member.field in LAYER_FIELDS or (member.field in ("K", "R", "t", "pose_only_in_colmap") and several):
                per_view.setdefault(member.field, []).append((member.view, decoded[member.field]))
            else:
                record |= decoded

    if record.get("image_ids") is None:
        named = ([member.view for member in members if member.field == name] for name in sorted(LAYER_FIELDS))
        record["image_ids"] = next((views for views in named if views and all(views)), [])
    ids = [str(name) for name in record["image_ids"]]
    return record | {name: _in_view_order(values, ids) for name, values in per_view.items()}


def _in_view_order(values: list[tuple[str, Any]], ids: list[str]) -> list[Any]:
    """Returns the values by view id or number where members carry one, and otherwise in the shard's order."""
    by_view = dict(values)
    if len(by_view) == len(values):
        if by_view.keys() <= set(ids):
            return [by_view.get(name) for name in ids]
        if all(view.isdecimal() and len(view) < 4 for view in by_view):
            return [by_view[view] for view in sorted(by_view, key=int)]
    return [value for _, value in values]
