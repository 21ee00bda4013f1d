"""The object database (section 3.1): ours, and any that the user adds."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sketchapp.cad import measure
from sketchapp.formats import mesh
from sketchapp.formats.learning_json import read_listed_solids
from sketchapp.geometry.arrays import Floats, diagonal, unit
from sketchapp.geometry.facets import FLAT
from sketchapp.geometry.solid import Solid, area_vector

SHIPPED = Path(str(files("sketchapp.resources") / "objects"))
SIZE = 100.0  # every object's diagonal, so that errors are per cent of it
MAX_CORNERS = 200  # one climb of so many takes seconds, and a run climbs each object thousands of times
SHALLOW_DEGREES, MOST_SHALLOW_EDGES = 16.0, 11  # with more creases this slight, the faces stand for a curved surface


@dataclass(frozen=True, eq=False)
class KnownObject:
    name: str
    solid: Solid  # closed and flat-faced, centred, with z up and a diagonal of SIZE

    @classmethod
    def checked(cls, name: str, solid: Solid, *, meshed: bool) -> KnownObject:
        """The solid as an object to learn from. Raises ValueError if it is open, curved or too large."""
        if not solid.closed:
            raise ValueError("it is open: not every edge lies between exactly two faces")
        middle = (solid.vertices.min(axis=0) + solid.vertices.max(axis=0)) / 2
        solid = replace(solid, vertices=(solid.vertices - middle) * SIZE / (diagonal(solid.vertices) or 1))
        if solid.volume < 0:
            solid = replace(solid, faces=[[loop[::-1] for loop in face] for face in solid.faces])
        known = cls(name, solid)
        if meshed and known._shallow_edges() > MOST_SHALLOW_EDGES:
            raise ValueError("it is curved: many of its faces meet almost flat")
        if len(solid.vertices) > MAX_CORNERS:
            raise ValueError(f"it is too large: {len(solid.vertices):,} corners, and the limit is {MAX_CORNERS}")
        if known._warp() > 2 * FLAT * SIZE:
            raise ValueError("it is curved: one of its faces is not flat")
        if solid.volume < 1e-6 * SIZE**3 or not np.diff(solid.vertices[solid.edges], axis=1).any(axis=2).all():
            raise ValueError("it has no volume, or an edge of no length")
        return known

    @cached_property
    def normals(self) -> Floats:
        return unit(np.array([area_vector(self.solid.vertices, face) for face in self.solid.faces]))

    @cached_property
    def digest(self) -> str:
        """A hash of its shape, whatever it is called."""
        return digest_of(self.solid.vertices, self.solid.faces)

    def _warp(self) -> float:
        corners = (self.solid.vertices[np.concatenate(face)] for face in self.solid.faces)
        return max(np.ptp(points @ normal) for points, normal in zip(corners, self.normals, strict=True))

    def _shallow_edges(self) -> int:
        owner = measure.owners(self.solid)
        left, right = self.normals[np.transpose([(owner[a, b], owner[b, a]) for a, b in self.solid.edges.tolist()])]
        return int(((left * right).sum(axis=1) > np.cos(np.radians(SHALLOW_DEGREES))).sum())


class Database(NamedTuple):
    objects: list[KnownObject]
    skipped: list[str]  # each names an object, and says why


def read_objects(sources: Iterable[Path], *, shipped: bool = False) -> Database:
    """The usable solids in meshes, `.jsonl` lists, and folders of either.

    Repeats are skipped, since one could fall in the training half and its twin in the test half.
    """
    objects: dict[str, KnownObject] = {}
    skipped = []
    for path in [*([SHIPPED / "objects.jsonl"] if shipped else []), *_files(sources)]:
        for name, label, read in _entries(path):
            try:
                known = KnownObject.checked(name, read(), meshed=path.suffix.lower() in mesh.SUFFIXES)
                if (first := objects.setdefault(known.digest, known)) is not known:
                    raise ValueError(f"it is the same as {first.name}")
            except (ValueError, OSError) as error:
                skipped.append(f"{label}: {getattr(error, 'strerror', None) or error}")
    return Database(list(objects.values()), skipped)


def digest_of(points: Floats, *details: object) -> str:
    return hashlib.sha256((points.round(4) + 0.0).tobytes() + repr(details).encode()).hexdigest()[:12]


def _files(sources: Iterable[Path]) -> Iterator[Path]:
    for source in sources:
        if not source.exists():
            raise ValueError(f"{source}: there is no such file or folder")
        inside = sorted(path for path in source.rglob("*") if path.is_file() and not path.name.startswith("."))
        found = [path for path in inside or [source] if path.suffix.lower() in (*mesh.SUFFIXES, ".jsonl")]
        if not found:
            raise ValueError(f"{source}: expected OBJ, STL, OFF or JSONL files")
        yield from found


def _entries(path: Path) -> list[tuple[str, str, Callable[[], Solid]]]:
    """Returns, for each solid in a file: its name, how a message should point to it, and how to read it."""
    if path.suffix.lower() != ".jsonl":
        return [(path.stem, str(path), partial(mesh.read_mesh, path))]
    try:
        return [(row.name, f"{path}, {row.name}", row.solid) for row in read_listed_solids(path)]
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
