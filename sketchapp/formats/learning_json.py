"""The files that learning reads and keeps: lists of solids, selected views, and checkpoints."""

import json
from pathlib import Path
from typing import Annotated, Literal, TypeVar

import msgspec
import numpy as np

from sketchapp.formats.atomic import write_bytes
from sketchapp.formats.reading import content_of
from sketchapp.geometry.facets import solid_of
from sketchapp.geometry.solid import Solid

MAX_BYTES = 256 * 2**20  # the checkpoint of all the tables in full takes about 30 MiB

Number = Annotated[float, msgspec.Meta(ge=-1e100, le=1e100)]
Triple = tuple[Number, Number, Number]
Corners = Annotated[list[Annotated[int, msgspec.Meta(ge=0)]], msgspec.Meta(min_length=3)]
Content = TypeVar("Content")


class ListedSolid(msgspec.Struct):
    """One line of a `.jsonl` file."""

    name: str
    vertices: list[Triple]
    faces: list[Annotated[list[Corners], msgspec.Meta(min_length=1)]]

    def solid(self) -> Solid:
        if any(max(loop) >= len(self.vertices) for face in self.faces for loop in face):
            raise ValueError("a face refers to a vertex that is not there")
        return solid_of(np.array(self.vertices, float).reshape(-1, 3), self.faces)


class SelectedViews(msgspec.Struct):
    name: str
    angles: Annotated[list[tuple[int, int, int]], msgspec.Meta(min_length=1)]  # degrees about x, y and z; best first


class ViewsFile(msgspec.Struct):
    format: Literal["sketchapp-views"]
    version: Literal[1]
    objects: dict[str, SelectedViews]  # by the object's digest


class CheckpointFile(msgspec.Struct):
    format: Literal["sketchapp-checkpoint"]
    version: Literal[1]
    errors: dict[str, dict[str, Annotated[float, msgspec.Meta(ge=0, le=1e100)]]]  # by settings, then sample's digest


def read_listed_solids(path: Path) -> list[ListedSolid]:
    lines = enumerate(content_of(path, MAX_BYTES).splitlines(), 1)
    return [_decode(line, ListedSolid, f"line {number} is not a solid") for number, line in lines if line.strip()]


def read_views(path: Path) -> dict[str, SelectedViews]:
    """Returns the selected views by object, or none if there is no such file."""
    return _read(path, ViewsFile, "file of views").objects if path.exists() else {}


def write_views(selections: dict[str, SelectedViews], path: Path) -> None:
    content = msgspec.json.encode(ViewsFile("sketchapp-views", 1, selections))
    write_bytes(path, content.replace(b"]]},", b"]]},\n") + b"\n")


def read_checkpoint(path: Path) -> dict[str, dict[str, float]]:
    """Returns the errors by weights and by sample, or none if there is no such file."""
    return _read(path, CheckpointFile, "checkpoint").errors if path.exists() else {}


def write_checkpoint(errors: dict[str, dict[str, float]], path: Path) -> None:
    write_bytes(path, msgspec.json.encode(CheckpointFile("sketchapp-checkpoint", 1, errors)))


def _read(path: Path, kind: type[Content], noun: str) -> Content:
    try:
        return _decode(content_of(path, MAX_BYTES), kind, f"it is damaged, or is not a {noun}")
    except ValueError as error:
        raise ValueError(f"{path}: {error}. It was left as it is; move it away to start afresh") from None


def _decode(content: bytes, kind: type[Content], complaint: str) -> Content:
    try:
        return msgspec.convert(json.loads(content), kind, strict=False)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise ValueError(f"{complaint} ({error!s:.120})") from None
