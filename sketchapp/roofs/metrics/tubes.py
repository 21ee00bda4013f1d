"""The solids that HSS puts around edges, and the exact volumes of their unions.

No mesh is built. By the divergence theorem a volume is a sum over its boundary, and the boundary of a union is
what remains of each tube's faces once the other tubes are cut out of them: a matter of clipping convex polygons.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sketchapp.geometry.arrays import Flags, Floats, Ints
from sketchapp.kernels import kernel, kernel_part
from sketchapp.roofs.wireframe import Wireframe

SHORTEST_EDGE = 1e-6
# Tubes often share a plane. Swelling each by its own share of this decides which face is outermost.
SWELLING = 2e-7

# A tube's corners 0 to 5 ring its start and 6 to 11 its end. Its faces are six sides, then two caps.
FACES = np.array(
    [[k, (k + 1) % 6, (k + 1) % 6 + 6, k + 6, -1, -1] for k in range(6)] + [[5, 4, 3, 2, 1, 0], [6, 7, 8, 9, 10, 11]]
)
_THINNEST = 3**1.5 / 4  # the least cross-section, over the radius squared
_MOST_CORNERS = 64  # of a piece of a face


@dataclass(frozen=True)
class Volumes:
    predicted: float
    true: float
    shared: float

    @property
    def union(self) -> float:
        return self.predicted + self.true - self.shared

    @property
    def iou(self) -> float:
        ratio = self.shared / self.union if self.shared > 0 else 0.0
        return 1.0 if ratio > 1 - 5 * SWELLING else ratio


def tube_axes(wireframe: Wireframe) -> tuple[Floats, Ints]:
    """Returns the (k, 2, 3) distinct segments that get a tube, and for each listed edge its segment or -1."""
    points = [tuple(point) for point in wireframe.vertices.tolist()]
    count = len(points)
    numbers: dict[tuple[tuple[float, ...], ...], int] = {}
    owners = np.full(len(wireframe.edges), -1)
    # Negative indices wrap around, as they do in the official code.
    usable = np.flatnonzero(((wireframe.edges >= -count) & (wireframe.edges < count)).all(axis=1))
    ends = wireframe.vertices[wireframe.edges[usable]]
    usable = usable[np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1) >= SHORTEST_EDGE]
    owners[usable] = [
        numbers.setdefault(tuple(sorted((points[a], points[b]))), len(numbers))
        for a, b in wireframe.edges[usable].tolist()
    ]
    return np.array(list(numbers), np.float64).reshape(-1, 2, 3), owners


def tube_corners(axes: Floats, radius: float, swelling: Floats | None = None) -> Floats:
    """Returns (k, 12, 3) corners of the official tubes, from their starts.

    They are sheared hexagonal prisms, not cylinders.
    """
    along = axes[:, 1] - axes[:, 0]
    length = np.linalg.norm(along, axis=1, keepdims=True)
    x, y, z = (along / length).T
    zero, one = np.zeros_like(x), np.ones_like(x)
    # The official frame is X with d × X, or Y × d with Y: neither normalised nor square to the edge.
    u, w = np.where(np.abs(x) < np.abs(y), [[one, zero, zero], [zero, z, -y]], [[z, zero, -x], [zero, one, zero]])
    angles = np.arange(6)[:, None] * np.pi / 3
    growth = np.zeros((len(axes), 1)) if swelling is None else swelling[:, None]
    ring = (u.T[:, None] * np.cos(angles) + w.T[:, None] * np.sin(angles)) * (radius * (1 + growth[:, None]))
    overhang = along * growth * np.minimum(radius / length, 1)
    return np.concatenate([ring - overhang[:, None], ring + (along + overhang)[:, None]], axis=1)


def tube_triangles(wireframe: Wireframe, radius: float) -> Floats:
    """Returns the (t, 3, 3) surfaces of a wireframe's tubes, for drawing."""
    axes = tube_axes(wireframe)[0]
    fans = [face[[0, k, k + 1]] for face in FACES for k in range(1, np.count_nonzero(face >= 0) - 1)]
    return (tube_corners(axes, radius) + axes[:, :1])[:, fans].reshape(-1, 3, 3)


class _Tubes(NamedTuple):
    """Each is placed from its own start, which keeps map coordinates from swamping the sums."""

    starts: Floats  # (k, 3)
    corners: Floats  # (k, 12, 3)
    planes: Floats  # (k, 8, 4) each face's outward normal and height

    @classmethod
    def around(cls, axes: Floats, radius: float) -> "_Tubes":
        corners = tube_corners(axes, radius, np.linspace(0, SWELLING, len(axes) + 1)[1:])
        first, second, third = (corners[:, FACES[:, k]] for k in range(3))
        normals = np.cross(second - first, third - second)
        normals /= np.linalg.norm(normals, axis=2, keepdims=True)
        planes = np.dstack([normals, (normals * first).sum(axis=2)])
        # numba would compile afresh for each memory layout.
        return cls(*map(np.ascontiguousarray, (axes[:, 0], corners, planes)))

    def enclosed(self, areas: Floats, origin: Floats) -> float:
        """Returns the volume within a closed surface that takes (k, 8) `areas` of the faces.

        `origin` should be near it.
        """
        arms = self.planes[..., 3] + (self.planes[..., :3] * (self.starts - origin)[:, None]).sum(axis=2)
        return float((areas * arms).sum() / 3)


def volumes(predicted: Floats, true: Floats, radius: float) -> Volumes:
    """Returns the volumes of the tubes around two sets of (k, 2, 3) segments, by the divergence theorem."""
    axes = np.concatenate([predicted, true])
    tubes, split = _Tubes.around(axes, radius), len(predicted)
    exposed, outside = _exposed_areas(*tubes, split)

    def united(side: Flags) -> float:
        if not side.any():
            return 0.0
        # Rounding spoils the sum if a vertex is astronomically far, but no union is smaller than its longest tube.
        longest = np.linalg.norm(axes[side, 1] - axes[side, 0], axis=1).max()
        volume = tubes.enclosed(exposed * side[:, None], tubes.starts[side][0])
        return max(volume, float(_THINNEST * radius**2 * longest))

    is_true = np.arange(len(axes)) >= split
    shared = tubes.enclosed(exposed - outside, tubes.starts[-1]) if len(predicted) and len(true) else 0.0
    return Volumes(united(~is_true), united(is_true), max(shared, 0.0))


def volumes_outside(these: Floats, those: Floats, radius: float) -> Floats:
    """Returns, shaped (k,), how much of each of these tubes lies outside all of those."""
    tubes, volumes = _Tubes.around(np.concatenate([these, those]), radius), np.zeros(len(these))
    low, high = those.min(axis=1) - 2 * radius, those.max(axis=1) + 2 * radius
    for index, axis in enumerate(these):
        near = ((low <= axis.max(axis=0)) & (high >= axis.min(axis=0))).all(axis=1)
        rows = np.append(index, len(these) + np.flatnonzero(near))
        local = _Tubes(*(part[rows] for part in tubes))
        exposed, outside = _exposed_areas(*local, 1)
        whole = float(exposed[0] @ local.planes[0, :, 3]) / 3
        if (shared := local.enclosed(exposed - outside, axis[0])) < whole * (1 - 1e-5):
            volumes[index] = whole - max(shared, 0.0)
    return volumes


@kernel
def _exposed_areas(starts: Floats, corners: Floats, planes: Floats, split: int) -> tuple[Floats, Floats]:
    """Returns the (k, 8) area of each face that is outside its own side's other tubes, and outside all other tubes.

    Tubes before `split` are one side.
    """
    count = len(starts)
    exposed, outside = np.zeros((count, 8)), np.zeros((count, 8))
    # Depth first: a cutter leaves at most eight pieces, above the one that it cuts.
    depth = 9 * count + 2
    stack = np.empty((depth, _MOST_CORNERS, 3)), np.empty(depth, np.int64), np.empty(depth, np.int64)
    scratch = np.empty((_MOST_CORNERS, 3)), np.empty((_MOST_CORNERS, 3)), np.empty(_MOST_CORNERS)
    _clip_faces(starts, corners, planes, split, np.empty((count, 8, 4)), stack, scratch, exposed, outside)
    return exposed, outside


@kernel_part
def _clip_faces(
    starts: Floats,
    corners: Floats,
    planes: Floats,
    split: int,
    cutters: Floats,
    stack: tuple[Floats, Ints, Ints],
    scratch: tuple[Floats, Floats, Floats],
    exposed: Floats,
    outside: Floats,
) -> None:
    (pieces, sizes, next_cutters), (piece, spare, heights) = stack, scratch
    for tube in range(len(starts)):
        own, total = _gather_cutters(tube, starts, corners, planes, split, cutters)
        for face in range(8):
            sizes[0], next_cutters[0], top = 4 if face < 6 else 6, 0, 1
            for corner in range(sizes[0]):
                for axis in range(3):
                    pieces[0, corner, axis] = corners[tube, FACES[face, corner], axis]
            while top:
                top -= 1
                size, first = sizes[top], next_cutters[top]
                if not size:
                    continue
                cutter = first
                while cutter < total and _separated(pieces[top], size, cutters[cutter]):
                    cutter += 1
                if first <= own <= cutter:
                    exposed[tube, face] += _area(pieces[top], size)
                if cutter == total:
                    outside[tube, face] += _area(pieces[top], size)
                    continue
                for corner in range(size):
                    for axis in range(3):
                        piece[corner, axis] = pieces[top, corner, axis]
                whole, top = top, top + 1
                for side in range(8):
                    size, beyond = _split(piece, size, cutters[cutter, side], heights, spare, pieces[top])
                    if beyond:
                        sizes[top], next_cutters[top] = beyond, cutter + 1
                        top += 1
                        piece, spare = spare, piece
                    if not size:
                        break
                if size:
                    sizes[whole] = 0
                else:  # the cutter passed by after all, and fragments would only make more work
                    next_cutters[whole], top = cutter + 1, whole + 1


@kernel_part
def _gather_cutters(
    tube: int, starts: Floats, corners: Floats, planes: Floats, split: int, cutters: Floats
) -> tuple[int, int]:
    """Lists the planes of the tubes that may meet `tube`, from its start. Returns how many are of its side, and all."""
    own = total = 0
    for same_side in (True, False):
        own = total
        for other in range(len(starts)):
            if other == tube or ((other < split) == (tube < split)) != same_side:
                continue
            _shift(planes[other], starts[other], starts[tube], cutters[total])
            if _separated(corners[tube], 12, cutters[total]):
                continue
            _shift(planes[tube], starts[tube], starts[other], cutters[-1])
            if not _separated(corners[other], 12, cutters[-1]):
                total += 1
    return own, total


@kernel_part
def _shift(planes: Floats, origin: Floats, new_origin: Floats, shifted: Floats) -> None:
    for side in range(8):
        shifted[side, 3] = planes[side, 3]
        for axis in range(3):
            shifted[side, axis] = planes[side, axis]
            shifted[side, 3] += planes[side, axis] * (origin[axis] - new_origin[axis])


@kernel_part
def _separated(points: Floats, size: int, planes: Floats) -> bool:
    """Returns whether one of a tube's planes has all the points on its outer side."""
    for side in range(8):
        x, y, z, height = planes[side, 0], planes[side, 1], planes[side, 2], planes[side, 3]
        corner = 0
        while corner < size and points[corner, 0] * x + points[corner, 1] * y + points[corner, 2] * z >= height:
            corner += 1
        if corner == size:
            return True
    return False


@kernel_part
def _split(polygon: Floats, size: int, plane: Floats, heights: Floats, inner: Floats, outer: Floats) -> tuple[int, int]:
    """Cuts a convex polygon, and returns the sizes of its two parts. If there is no outer part, nothing is written."""
    crosses = False
    for k in range(size):
        heights[k] = polygon[k, 0] * plane[0] + polygon[k, 1] * plane[1] + polygon[k, 2] * plane[2] - plane[3]
        crosses |= heights[k] > 0
    if not crosses:
        return size, 0
    within = beyond = 0
    for k in range(size):
        if max(within, beyond) > _MOST_CORNERS - 2:
            break
        if heights[k] > 0:
            for axis in range(3):
                outer[beyond, axis] = polygon[k, axis]
            beyond += 1
        else:
            for axis in range(3):
                inner[within, axis] = polygon[k, axis]
            within += 1
        following = k + 1 if k + 1 < size else 0
        if (heights[k] > 0) != (heights[following] > 0):
            share = heights[k] / (heights[k] - heights[following])
            for axis in range(3):
                crossing = polygon[k, axis] + share * (polygon[following, axis] - polygon[k, axis])
                inner[within, axis] = outer[beyond, axis] = crossing
            within += 1
            beyond += 1
    return within, beyond


@kernel_part
def _area(polygon: Floats, size: int) -> float:
    x = y = z = 0.0
    for k in range(1, size - 1):
        ax, ay, az = polygon[k, 0] - polygon[0, 0], polygon[k, 1] - polygon[0, 1], polygon[k, 2] - polygon[0, 2]
        bx, by = polygon[k + 1, 0] - polygon[0, 0], polygon[k + 1, 1] - polygon[0, 1]
        bz = polygon[k + 1, 2] - polygon[0, 2]
        x += ay * bz - az * by
        y += az * bx - ax * bz
        z += ax * by - ay * bx
    return np.sqrt(x * x + y * y + z * z) / 2
