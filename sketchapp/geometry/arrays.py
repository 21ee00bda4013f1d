"""Names for the array types that the rest of the code passes around."""

from collections.abc import Iterator, Set
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]

Loop = list[int]  # vertex indices, in order around a closed outline
Face = list[Loop]  # the outer loop, anticlockwise from outside, then any holes, clockwise


def as_rows(values: Any, any_order: bool) -> Any:
    """Returns the value as a list, where numpy would see one thing: an iterator, an array of objects or, if order is
    free, a set.
    """
    if getattr(values, "dtype", None) == np.dtype(object):  # as pandas holds a list of lists
        return values.tolist()
    return list(values) if isinstance(values, Iterator) or (any_order and isinstance(values, Set)) else values


def diagonal(points: Floats) -> float:
    """The diagonal of the bounding box of (n, d) points; 0 if there are none."""
    return float(np.linalg.norm(np.ptp(points, axis=0))) if len(points) else 0.0


def norms(vectors: Floats) -> Floats:
    """The lengths of vectors along the last axis. On small arrays, twice as quick as `np.linalg.norm`."""
    return np.sqrt(np.vecdot(vectors, vectors))


def unit(vectors: Floats) -> Floats:
    """Vectors along the last axis, scaled to length 1. A zero vector stays zero."""
    return vectors / np.maximum(norms(vectors), 1e-300)[..., None]


def area_vectors(vertices: Floats, faces: list[Face]) -> Floats:
    """(f, 3): each face's normal, as long as its area less its holes."""
    rows = [(k, face[0][0], *side) for k, face in enumerate(faces) for loop in face for side in sides(loop)]
    owners, hubs, starts, ends = np.array(rows, np.int64).reshape(-1, 4).T
    vectors = np.zeros((len(faces), 3))
    np.add.at(vectors, owners, np.cross(vertices[starts] - vertices[hubs], vertices[ends] - vertices[hubs]))
    return vectors / 2


def enclosed_volume(triangles: Floats) -> float:
    """Returns the volume of a closed surface of (t, 3, 3) corners, as a sum of signed tetrahedra; negative if it faces
    inwards.
    """
    return float(np.linalg.det(triangles - triangles[:1, :1]).sum()) / 6


def sides(loop: Loop) -> list[tuple[int, int]]:
    """Each vertex of a loop with the next."""
    return list(zip(loop, [*loop[1:], loop[0]], strict=True))
