"""One wireframe: as an `.obj` file, or among the named fields of a record."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sketchapp.formats.atomic import atomic_path
from sketchapp.geometry.arrays import sides
from sketchapp.roofs.formats.members import check_size, lines
from sketchapp.roofs.wireframe import MAX_EDGES, MAX_VERTICES, Wireframe

VERTEX_FIELDS = ("wf_vertices", "vertices")
EDGE_FIELDS = ("wf_edges", "edges", "lines")
CLASS_FIELDS = ("wf_classifications", "edge_semantics")
FIELDS = (*VERTEX_FIELDS, *EDGE_FIELDS, *CLASS_FIELDS)
PREDICTED = "# Roofs predicted by Sketchapp"


def read_obj(path: Path) -> Wireframe:
    check_size(path.stat().st_size)
    return _parse_obj(path.read_bytes())


def write_obj(wireframes: Mapping[str, Wireframe], path: Path) -> None:
    """Writes each wireframe as an object of its name, with `l` lines for its edges."""
    rows, first = [PREDICTED], 1
    for name, wireframe in wireframes.items():
        rows.append(f"o {' '.join(name.split())}")
        rows += ["v {!r} {!r} {!r}".format(*vertex) for vertex in wireframe.vertices.tolist()]
        rows += [f"l {a + first} {b + first}" for a, b in wireframe.edges.tolist()]
        first += len(wireframe.vertices)
    with atomic_path(path) as temporary:
        temporary.write_text("\n".join(rows) + "\n", "utf-8")


def check_replaceable(path: Path) -> None:
    """Refuses to replace anything but an earlier prediction: a true roof is often an `.obj` with its scene's name."""
    if path.exists():
        with path.open("rb") as file:
            if file.read(len(PREDICTED)) != PREDICTED.encode():
                raise ValueError(f"{path}: it holds something other than a prediction, which would be lost")


def wireframe_in(fields: Mapping[str, Any]) -> Wireframe | None:
    """Returns the wireframe among a record's fields; None if it has no vertices field."""
    vertices, edges, classes = (
        next((fields[name] for name in names if fields.get(name) is not None), None)
        for names in (VERTEX_FIELDS, EDGE_FIELDS, CLASS_FIELDS)
    )
    return None if vertices is None else Wireframe.of(vertices, edges, classes)


def _parse_obj(data: bytes) -> Wireframe:
    vertices: list[list[float]] = []
    edges: list[tuple[int, int]] = []
    has_faces = False
    for number, line in enumerate(lines(data), 1):
        keyword, *words = line.partition("#")[0].split() or [""]
        try:
            if keyword == "v":
                x, y, z = map(float, words[:3])
                vertices.append([x, y, z])
            elif keyword in ("l", "f"):
                listed = [int(word.partition("/")[0]) for word in words]
                if 0 in listed:
                    raise IndexError(f"line {number} refers to vertex 0, but OBJ counts from 1")
                closed = sides([index - 1 if index > 0 else len(vertices) + index for index in listed] or [0])
                edges += closed if keyword == "f" else closed[:-1]
                has_faces |= keyword == "f"
        except ValueError:
            raise ValueError(f"line {number} is not a valid `{keyword}` line") from None
        if len(vertices) > MAX_VERTICES or len(edges) > MAX_EDGES:
            raise ValueError(f"it is over the limit of {MAX_VERTICES:,} vertices and {MAX_EDGES:,} edges")
    if not vertices and any(line.strip() and not line.lstrip().startswith(("#", "o ", "g ")) for line in lines(data)):
        raise ValueError("it has no `v` lines")
    wireframe = Wireframe.of(vertices, edges)
    if not has_faces:
        return wireframe
    if not wireframe.in_range.all():
        raise ValueError("a face refers to a vertex that does not exist")
    # A mesh lists each edge once for each of its faces, and often each vertex too.
    return wireframe.welded()
