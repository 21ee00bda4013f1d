"""The lines of a body of sweeps, as samples: boundary evaluation by generate and test.

Every curve that might be a line is sampled: each sweep's own edges, its silhouettes, and where the faces of two sweeps
cross. Probing the solid around each sample then tells whether it is one, and a ray tells whether it is in sight.
"""

import math

import numpy as np

from sketchapp.curved.csg import (
    AXIS,
    BOTTOM,
    CU,
    CV,
    FIRST,
    HIGH,
    LAST,
    LOW,
    MOST_HITS,
    NO_FACE,
    PLACE,
    START,
    TOP,
    TURN,
    TURNED,
    U0,
    U1,
    V0,
    V1,
    Packed,
    R,
    along_side,
    cast,
    holds,
    is_curved,
    normal_of,
    parted,
    placed,
    share_of_arc,
)
from sketchapp.geometry.arrays import Floats
from sketchapp.geometry.triples import Vector, cross, inner, mix
from sketchapp.kernels import kernel, kernel_part

# The columns of a sample. FACES holds a sweep and its face, twice; a silhouette has NO_FACE for its second.
# KEPT says of each of the two whether it is part of the solid's surface there.
POINT, TANGENT, LENGTH, FACES, SMOOTH, HIDDEN, KEPT = 0, 3, 6, 7, 11, 12, 13
COLUMNS = 15
EITHER = 0.5  # for HIDDEN, beside 0 and 1: it is just passing out of sight, round a curved face
# Lengths are shares of the drawing's diagonal.
STEP, ANGLE_STEP = 0.012, 0.25
PROBE = 0.001  # how far from a sample its faces are probed
FOLD = 0.12  # radians: a slighter fold may be drawn or not
FAR = 8.0
MOST_SAMPLES = 30_000

Faces = tuple[int, int, int, int]


@kernel
def lines_of(body: Packed, eye: Vector, fold: float) -> Floats:
    """(n, COLUMNS) samples of the solid's creases, tangent edges and silhouettes. `eye` points at the viewer.

    A curved face that meets another within `fold` radians is taken to be tangent to it.
    """
    heads, sides = body.heads, body.sides
    samples, hits = np.empty((MOST_SAMPLES, COLUMNS)), np.empty((MOST_HITS, 2))
    count = _own_lines(heads, sides, eye, samples)
    for sweep in range(len(heads)):
        for other in range(len(heads)):
            if other != sweep and _overlap(heads, sweep, other):
                count = _crossings(heads, sides, sweep, other, hits, samples, count)
    kept = 0
    for k in range(count):
        if _is_line(heads, sides, samples[k], eye, fold, hits):
            for column in range(COLUMNS):
                samples[kept, column] = samples[k, column]
            kept += 1
    return samples[:kept].copy()


@kernel
def wireframe_of(body: Packed, eye: Vector) -> Floats:
    """As `lines_of`, for one sweep alone in sight or not. That needs no probing, and so is quicker."""
    samples = np.empty((MOST_SAMPLES, COLUMNS))
    samples = samples[: _own_lines(body.heads, body.sides, eye, samples)].copy()
    for sample in samples:
        point, face, beside = (sample[0], sample[1], sample[2]), int(sample[FACES + 1]), int(sample[FACES + 3])
        one, other = (
            normal_of(body.heads, body.sides, 0, face, point),
            normal_of(body.heads, body.sides, 0, beside, point),
        )
        sample[HIDDEN], sample[SMOOTH] = EITHER, beside != NO_FACE and inner(one, other) > 0.95
    return samples


@kernel
def _own_lines(heads: Floats, sides: Floats, eye: Vector, samples: Floats) -> int:
    count = len(samples[:0])  # a literal 0 would make numba compile every callee twice
    for sweep in range(len(heads)):
        if heads[sweep, TURNED]:
            count = _of_revolution(heads, sides, sweep, eye, samples, count)
        else:
            count = _of_extrusion(heads, sides, sweep, eye, samples, count)
    return count


@kernel_part
def _overlap(heads: Floats, first: int, second: int) -> bool:
    apart = False
    for k in range(3):
        low, high = (
            max(heads[first, LOW + k], heads[second, LOW + k]),
            min(heads[first, HIGH + k], heads[second, HIGH + k]),
        )
        apart |= high - low < PROBE
    return not apart


@kernel_part
def _add(samples: Floats, count: int, point: Vector, tangent: Vector, length: float, faces: Faces) -> int:
    if count == len(samples):
        return count
    size = math.sqrt(inner(tangent, tangent))
    for k in range(3):
        samples[count, POINT + k], samples[count, TANGENT + k] = point[k], tangent[k] / size
    for k in range(4):
        samples[count, FACES + k] = faces[k]
    samples[count, LENGTH] = length
    return count + 1


@kernel
def _add_line(samples: Floats, count: int, start: Vector, end: Vector, faces: Faces) -> int:
    run = mix(1.0, end, -1.0, start)
    length = math.sqrt(inner(run, run))
    steps = _steps(length, 0.0)
    for k in range(steps):
        count = _add(samples, count, mix(1.0, start, (k + 0.5) / steps, run), run, length / steps, faces)
    return count


@kernel
def _add_arc(
    samples: Floats, count: int, axis: int, centre: Vector, radius: float, start: float, turn: float, faces: Faces
) -> int:
    steps = _steps(radius * abs(turn), turn)
    for k in range(steps):
        cos, sin = math.cos(start + turn * (k + 0.5) / steps), math.sin(start + turn * (k + 0.5) / steps)
        point, tangent = mix(1.0, centre, radius, placed(axis, cos, sin, 0.0)), placed(axis, -sin, cos, 0.0)
        count = _add(samples, count, point, tangent, radius * abs(turn) / steps, faces)
    return count


@kernel_part
def _steps(length: float, turn: float) -> int:
    return int(max(length / STEP, abs(turn) / ANGLE_STEP)) + 1 if 1e-6 < length < FAR else 0


@kernel
def _of_extrusion(heads: Floats, sides: Floats, sweep: int, eye: Vector, samples: Floats, count: int) -> int:
    axis, first, last = int(heads[sweep, AXIS]), int(heads[sweep, FIRST]), int(heads[sweep, LAST])
    low, high = heads[sweep, PLACE], heads[sweep, PLACE + 1]
    eye_u, eye_v, _ = parted(axis, eye)
    for side in range(first, last):
        u, v, radius = sides[side, U0], sides[side, V0], abs(sides[side, R])
        faces = sweep, side, sweep, side - 1 if side > first else last - 1
        count = _add_line(samples, count, placed(axis, u, v, low), placed(axis, u, v, high), faces)
        for cap, level, grazing in ((BOTTOM, low, -math.pi / 2), (TOP, high, math.pi / 2)):
            faces = sweep, side, sweep, cap
            if radius == 0:
                end = placed(axis, sides[side, U1], sides[side, V1], level)
                count = _add_line(samples, count, placed(axis, u, v, level), end, faces)
                continue
            centre = placed(axis, sides[side, CU], sides[side, CV], level)
            count = _add_arc(samples, count, axis, centre, radius, sides[side, START], sides[side, TURN], faces)
            share = share_of_arc(sides, side, math.atan2(eye_v, eye_u) + grazing)
            if share < 1:
                edge_u, edge_v = along_side(sides, side, share)
                start, end = placed(axis, edge_u, edge_v, low), placed(axis, edge_u, edge_v, high)
                count = _add_line(samples, count, start, end, (sweep, side, sweep, NO_FACE))
    return count


@kernel_part
def _turned_point(heads: Floats, sweep: int, radius: float, along: float, angle: float) -> Vector:
    u, v = heads[sweep, PLACE] + radius * math.cos(angle), heads[sweep, PLACE + 1] + radius * math.sin(angle)
    return placed(int(heads[sweep, AXIS]), u, v, along)


@kernel
def _of_revolution(heads: Floats, sides: Floats, sweep: int, eye: Vector, samples: Floats, count: int) -> int:
    axis, first, last = int(heads[sweep, AXIS]), int(heads[sweep, FIRST]), int(heads[sweep, LAST])
    eye_u, eye_v, eye_along = parted(axis, eye)
    for side in range(first, last):
        u, v = sides[side, U0], sides[side, V0]
        faces = sweep, side, sweep, side - 1 if side > first else last - 1
        count = _add_arc(samples, count, axis, _turned_point(heads, sweep, 0.0, v, 0.0), u, 0.0, 2 * math.pi, faces)
        if sides[side, R] != 0:
            count = _of_torus(heads, sides, sweep, side, eye, samples, count)
            continue
        # A cone's normal is square to the line of sight along two of its rulings, if it is steep enough.
        cosine = eye_along * (sides[side, U1] - u) / ((sides[side, V1] - v) * math.hypot(eye_u, eye_v))
        if abs(cosine) < 1 and u + sides[side, U1] > 1e-6:
            for sign in (-1.0, 1.0):
                angle = math.atan2(eye_v, eye_u) + sign * math.acos(cosine)
                start = _turned_point(heads, sweep, u, v, angle)
                end = _turned_point(heads, sweep, sides[side, U1], sides[side, V1], angle)
                count = _add_line(samples, count, start, end, (sweep, side, sweep, NO_FACE))
    return count


@kernel
def _of_torus(heads: Floats, sides: Floats, sweep: int, side: int, eye: Vector, samples: Floats, count: int) -> int:
    """The silhouette of a turned arc: for each normal that is square to the line of sight, the points that have it."""
    axis, radius = int(heads[sweep, AXIS]), abs(sides[side, R])
    across = cross(eye, placed(axis, 0.0, 0.0, 1.0))
    across = mix(1 / math.sqrt(inner(across, across)), across, 0.0, across)
    up = cross(across, eye)
    steps = 2 * _steps(2 * math.pi * (radius + abs(sides[side, CU])), 2 * math.pi)
    for sign in (-1.0, 1.0):
        previous, joined = eye, False
        for k in range(steps + 1):
            u, v, along = parted(
                axis, mix(math.cos(2 * math.pi * k / steps), across, math.sin(2 * math.pi * k / steps), up)
            )
            outwards = sign * math.hypot(u, v)
            distance, level = sides[side, CU] + radius * outwards, sides[side, CV] + radius * along
            point = _turned_point(heads, sweep, distance, level, math.atan2(sign * v, sign * u))
            on_side = share_of_arc(sides, side, math.atan2(along, outwards)) < 1
            if on_side and joined:
                run = mix(1.0, point, -1.0, previous)
                faces = sweep, side, sweep, NO_FACE
                count = _add(samples, count, mix(0.5, point, 0.5, previous), run, math.sqrt(inner(run, run)), faces)
            previous, joined = point, on_side
    return count


@kernel
def _crossings(heads: Floats, sides: Floats, sweep: int, other: int, hits: Floats, samples: Floats, count: int) -> int:
    """Where one sweep's faces cross another's. Each is hatched with straight lines, which are cast at the other."""
    axis = int(heads[sweep, AXIS])
    low = parted(axis, (heads[sweep, LOW], heads[sweep, LOW + 1], heads[sweep, LOW + 2]))
    high = parted(axis, (heads[sweep, HIGH], heads[sweep, HIGH + 1], heads[sweep, HIGH + 2]))
    first, last = int(heads[sweep, FIRST]), int(heads[sweep, LAST])
    for index in range(first, last if heads[sweep, TURNED] else last + 2):
        face, side = (index, index) if index < last else (last - index - 1, first)
        u0, v0, u1, v1 = sides[side, U0], sides[side, V0], sides[side, U1], sides[side, V1]
        if is_curved(heads, sides, sweep, face):
            if heads[sweep, TURNED] and sides[face, R] != 0:
                continue
            radius, turn = (
                (max(u0, u1), 2 * math.pi) if heads[sweep, TURNED] else (abs(sides[face, R]), sides[face, TURN])
            )
            steps = 2 * _steps(radius * abs(turn), turn)
            for k in range(steps):
                if heads[sweep, TURNED]:
                    start = _turned_point(heads, sweep, u0, v0, turn * (k + 0.5) / steps)
                    end = _turned_point(heads, sweep, u1, v1, turn * (k + 0.5) / steps)
                else:
                    u, v = along_side(sides, face, (k + 0.5) / steps)
                    start, end = placed(axis, u, v, low[2]), placed(axis, u, v, high[2])
                run, spacing = mix(1.0, end, -1.0, start), radius * abs(turn) / steps
                count = _hatch(heads, sides, sweep, face, other, start, run, spacing, hits, samples, count)
            continue
        if face >= 0 and not heads[sweep, TURNED]:
            corner = placed(axis, u0, v0, low[2])
            one, two = placed(axis, u1 - u0, v1 - v0, 0.0), placed(axis, 0.0, 0.0, high[2] - low[2])
        else:
            corner = placed(axis, low[0], low[1], v0 if face >= 0 else low[2] if face == BOTTOM else high[2])
            one, two = placed(axis, high[0] - low[0], 0.0, 0.0), placed(axis, 0.0, high[1] - low[1], 0.0)
        outside = False
        for k in range(3):
            ends = corner[k], corner[k] + one[k] + two[k]
            outside |= max(ends) < heads[other, LOW + k] + PROBE or min(ends) > heads[other, HIGH + k] - PROBE
        for across, run in ((one, two), (two, one)):
            width = math.sqrt(inner(across, across))
            steps = 0 if outside else _steps(width, 0.0)
            for k in range(steps):
                start = mix(1.0, corner, (k + 0.5) / steps, across)
                count = _hatch(heads, sides, sweep, face, other, start, run, width / steps, hits, samples, count)
    return count


@kernel_part
def _hatch(
    heads: Floats,
    sides: Floats,
    sweep: int,
    face: int,
    other: int,
    start: Vector,
    run: Vector,
    spacing: float,
    hits: Floats,
    samples: Floats,
    count: int,
) -> int:
    length, curved = math.sqrt(inner(run, run)), is_curved(heads, sides, sweep, face)
    for k in range(cast(heads, sides, other, start, run, PROBE, hits)):
        point, met = mix(1.0, start, hits[k, 0], run), int(hits[k, 1])
        tangent = cross(normal_of(heads, sides, sweep, face, point), normal_of(heads, sides, other, met, point))
        sine = math.sqrt(1 - inner(tangent, run) ** 2 / (inner(tangent, tangent) * length**2 + 1e-12))
        # Either face may find a crossing, so each keeps those that its own hatching cuts most squarely.
        if is_curved(heads, sides, other, met) and not curved:
            own = (
                abs(tangent[int(heads[other, AXIS])]) ** 2 > 0.5 * inner(tangent, tangent)
                or sides[met, R] * heads[other, TURNED] != 0
            )
        else:
            own = curved or sweep < other
        inside = PROBE < hits[k, 0] * length < length - PROBE
        if own and inside and sine > 0.7 and inner(tangent, tangent) > FOLD**2:
            count = _add(samples, count, point, tangent, spacing / sine, (sweep, face, other, met))
    return count


@kernel_part
def _facing(heads: Floats, sides: Floats, point: Vector, normal: Vector, depth: float) -> int:
    """1 if the solid's surface passes here with this normal, -1 if with the opposite one, and otherwise 0."""
    behind, before = mix(1.0, point, -depth, normal), mix(1.0, point, depth, normal)
    return int(holds(heads, sides, behind[0], behind[1], behind[2])) - int(
        holds(heads, sides, before[0], before[1], before[2])
    )


@kernel_part
def _is_line(heads: Floats, sides: Floats, sample: Floats, eye: Vector, fold: float, hits: Floats) -> bool:
    """Whether the solid has a line there. If so, its SMOOTH and HIDDEN are set."""
    point = sample[POINT], sample[POINT + 1], sample[POINT + 2]
    tangent = sample[TANGENT], sample[TANGENT + 1], sample[TANGENT + 2]
    creased, grazing, whole, outwards = False, False, 0, (0.0, 0.0, 0.0)
    for column in (FACES, FACES + 2):
        sweep, face = int(sample[column]), int(sample[column + 1])
        kept = KEPT + (column - FACES) // 2
        sample[kept] = 0
        if face == NO_FACE:
            continue
        normal, curved = normal_of(heads, sides, sweep, face, point), is_curved(heads, sides, sweep, face)
        if sample[FACES + 3] == NO_FACE:
            one = other = _facing(heads, sides, point, normal, PROBE / 2)
            creased = one != 0
        else:
            # A face that is there on one side of the line, and not on the other, ends in a crease.
            aside, depth = cross(normal, tangent), PROBE * fold
            one = _facing(heads, sides, mix(1.0, point, PROBE, aside), normal, depth)
            other = _facing(heads, sides, mix(1.0, point, -PROBE, aside), normal, depth)
            creased |= one != other
            beside = 2 * FACES + 2 - column
            beyond = normal_of(heads, sides, int(sample[beside]), int(sample[beside + 1]), point)
            own_side = other if inner(aside, beyond) > 0 else one
            sample[kept] = abs(own_side if sweep == sample[beside] else one | other)
            grazing |= curved and abs(inner(normal, eye)) < FOLD
            whole += (one != 0 and one == other) * (1 + curved)
        outwards = mix(1.0, outwards, float(np.sign(one + other)), normal)
    if not creased and whole < 2:
        return False
    sample[SMOOTH] = not creased
    start, run = mix(1.0, point, PROBE / 3, outwards), mix(FAR, eye, 0.0, eye)
    ahead = mix(1.0, start, PROBE, eye)
    hidden = holds(heads, sides, ahead[0], ahead[1], ahead[2])
    for sweep in range(len(heads)):
        for k in range(0 if hidden else cast(heads, sides, sweep, start, run, 0.0, hits)):
            ahead = mix(1.0, start, hits[k, 0] * FAR + PROBE / 2, eye)
            hidden = hidden or holds(heads, sides, ahead[0], ahead[1], ahead[2])
    sample[HIDDEN] = EITHER if grazing and not hidden else 1.0 * hidden
    return True
