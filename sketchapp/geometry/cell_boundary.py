"""The boundary of some of a complex's cells, as a solid with whole faces."""

from collections import defaultdict

import numpy as np
import shapely

from sketchapp.geometry.arrays import Face, Flags, Floats, Ints, Loop
from sketchapp.geometry.cell_complex import CellComplex


def pinches(cells: CellComplex, full: Flags) -> list[Ints]:
    """The cells around each edge along which two full ones touch, and no more, or which rounding left open."""
    entries = np.flatnonzero((full[cells.facets[:, 1]] != full[cells.facets[:, 2]])[cells.owners])
    a, b = cells.rings[entries], cells.following[entries]
    _, edges, counts = np.unique(
        np.minimum(a, b) * len(cells.points) + np.maximum(a, b), return_inverse=True, return_counts=True
    )
    balances = np.bincount(edges, np.where((a < b) == full[cells.facets[cells.owners[entries], 1]], 1, -1))
    faulty = np.flatnonzero((counts > 2) | (balances != 0))
    return [np.unique(cells.facets[cells.owners[entries[edges == edge]], 1:]) for edge in faulty]


def boundary(cells: CellComplex, full: Flags) -> tuple[Floats, list[Face]]:
    """The corners and the faces of cells that have no pinches. No corner lies within a face or along an edge."""
    behind, front = full[cells.facets[:, 1]], full[cells.facets[:, 2]]
    entries = np.flatnonzero((behind != front)[cells.owners])
    facets, a, b = cells.owners[entries], cells.rings[entries], cells.following[entries]
    a, b = np.where(behind[facets], [a, b], [b, a])
    sheets, count = 2 * cells.facets[facets, 0] + front[facets], len(cells.points)
    keys = a * count + b
    order = np.argsort(keys)
    bent = sheets != sheets[order[np.searchsorted(keys, b * count + a, sorter=order) % len(keys)]]
    is_corner = np.bincount(a[bent], minlength=count) > 2
    names = (np.cumsum(is_corner) - 1).tolist()
    onward: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for sheet, start, end in zip(sheets[bent].tolist(), a[bent].tolist(), b[bent].tolist(), strict=True):
        onward[sheet][start].append(end)
    faces = []
    for sheet, sides in onward.items():
        normal = cells.planes[sheet // 2, :3] * (-1 if sheet % 2 else 1)
        axis = int(np.abs(normal).argmax())
        flat = cells.points[:, axis - 2] + 1j * np.sign(normal[axis]) * cells.points[:, axis - 1]
        loops = [[vertex for vertex in loop if is_corner[vertex]] for loop in _loops(sides, flat)]
        faces += [[[names[vertex] for vertex in loop] for loop in face] for face in _nested(loops, flat)]
    return cells.points[is_corner], faces


def _loops(onward: dict[int, list[int]], flat: np.ndarray) -> list[Loop]:
    """Where an outline touches itself, it takes the sharpest turn to the left."""
    loops = []
    for start in sorted(onward, key=lambda vertex: len(onward[vertex])):
        while onward[start]:
            loop = [start, onward[start].pop()]
            while loop[-1] != start:
                options = onward[loop[-1]]
                if len(options) > 1:
                    options.sort(
                        key=lambda end: np.angle((flat[end] - flat[loop[-1]]) / (flat[loop[-1]] - flat[loop[-2]]))
                    )
                loop.append(options.pop())
            loops.append(loop[:-1])
    return loops


def _nested(loops: list[Loop], flat: np.ndarray) -> list[Face]:
    """Each anticlockwise loop, with the clockwise ones that it is the smallest to hold."""
    if len(loops) == 1:
        return [loops]
    areas = [float((flat[loop].conj() * flat[loop[1:] + loop[:1]]).imag.sum()) for loop in loops]
    faces = [[loop] for area, loop in sorted(zip(areas, loops, strict=True)) if area > 0]
    for hole in (loop for area, loop in zip(areas, loops, strict=True) if area <= 0):
        point = flat[hole[:2]].mean()
        outlines = (shapely.Polygon(flat[face[0], None].view(float)) for face in faces[:-1])
        faces[
            next((k for k, own in enumerate(outlines) if shapely.contains_xy(own, point.real, point.imag)), -1)
        ].append(hole)
    return faces
