"""Small changes to a body's sweeps, which a local search tries once they are all in place."""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from sketchapp.curved.csg import bounds
from sketchapp.curved.edges import FACES, HIDDEN
from sketchapp.curved.outlines import Corner, corners_of, fillet, frustum, is_simple, middle_of, reshaped, turn_through
from sketchapp.curved.readings import MISSED, Redrawing, slopes_of
from sketchapp.curved.tracing import RULED
from sketchapp.geometry.sweeps import RADIUS, Sweep

SHORT = 3  # reaches: a shorter side may be a slip of the hand
SLIGHT = 0.6  # radians: so may a slighter corner
ROUND = 4.0  # radians of arc
MOST_BLENDED = 3
FILLETS = (0.12, 0.25, 0.5)  # how much of the shorter side beside it a new round takes up


def moves(reading: Redrawing) -> Iterator[tuple[Sweep, ...]]:
    """With one sweep left out, or one of its flat faces moved, or made plainer behind. They need no fitting."""
    for index, sweep in enumerate(sweeps := reading.sweeps):
        if (rest := (*sweeps[:index], *sweeps[index + 1 :])) and rest[0].adds:
            yield rest
        if not (reading.is_clean and reading.tracing.shows_hidden) or reading.excused.any() or reading.tracing.is_rough:
            yield from _replaced(sweeps, index, _pushed(sweep, reading))
        if not reading.tracing.shows_hidden:
            yield from _replaced(sweeps, index, _boxed(sweep))
            for place, other in enumerate(rest):
                yield from _replaced(rest, place, _bevelled(other, sweep))


def reshapings(reading: Redrawing) -> Iterator[tuple[Sweep, ...]]:
    """With one profile made plainer or rounder, but only roughly in its place."""
    tracing, is_settled = reading.tracing, reading.is_clean and reading.tracing.shows_hidden
    for index, sweep in enumerate(reading.sweeps if tracing.noise > RULED or not is_settled else ()):
        outlines = [*_simplified(sweep, tracing.reach), *_blended(sweep), *_squared_off(sweep)]
        if tracing.is_rough or sweep.turned:  # or else any arc that it has would be there in the ink
            outlines += [*_rounded(reading, index), *(() if is_settled else _bent(sweep))]
        others = [*(reshaped(sweep, corners) for corners in outlines), *_cylinders(sweep)]
        yield from _replaced(reading.sweeps, index, others)


def _replaced(sweeps: tuple[Sweep, ...], index: int, others: Iterable[Sweep | None]) -> Iterator[tuple[Sweep, ...]]:
    return ((*sweeps[:index], each, *sweeps[index + 1 :]) for each in others if each and is_simple(each))


def _pushed(sweep: Sweep, reading: Redrawing) -> Iterator[Sweep | None]:
    """With one flat face moved to the body's next level, or to its furthest."""
    levels, corners = reading.levels, corners_of(sweep)

    def stops(axis: int, level: float) -> set[float]:
        values = levels.values[levels.groups == axis]
        below, above = values[values < level - 1e-7], values[values > level + 1e-7]
        return {float(pick(side)) for side in (below, above) if len(side) for pick in (np.min, np.max)}

    for cap, level in enumerate(() if sweep.turned else sweep.place.tolist()):
        places = (np.where(np.arange(2) == cap, stop, sweep.place) for stop in stops(sweep.axis, level))
        yield from (replace(sweep, place=place) for place in places if place[0] < place[1])
    if reading.tracing.shows_hidden and reading.is_clean and not sweep.turned:
        return
    for k, (start, end) in enumerate(zip(corners, corners[1:] + corners[:1], strict=True)):
        for way, axis in ((1j, sweep.axis),) if sweep.turned else zip((1, 1j), sweep.across, strict=True):
            level, ends = (start.point / way).real, (k, (k + 1) % len(corners))
            if not (start.turn or end.turn or corners[k - 1].turn) and abs((end.point / way).real - level) < 1e-9:
                for stop in stops(axis, level):
                    step = (stop - level) * way
                    yield reshaped(
                        sweep, [Corner(at + step * (j in ends), turn) for j, (at, turn) in enumerate(corners)]
                    )


def _boxed(sweep: Sweep) -> Iterator[Sweep | None]:
    """The rectangle about an extruded cut, as its profile may follow the body's outline only where that is in sight."""
    if not (sweep.turned or sweep.adds) and sweep.turns.any():
        (left, bottom), (right, top) = bounds(sweep)[:, sweep.across].tolist()
        points = complex(left, bottom), complex(right, bottom), complex(right, top), complex(left, top)
        yield reshaped(sweep, [Corner(point, 0.0) for point in points])


def _bevelled(sweep: Sweep, stub: Sweep) -> Iterator[Sweep | None]:
    """A cylinder with a chamfer, in place of a stub on its end. From behind, the two look much the same."""
    if not (_is_rod(sweep) and _is_rod(stub) and sweep.axis == stub.axis and np.allclose(sweep.place, stub.place)):
        return
    (wide, low, high), (narrow, start, end) = (
        (each.profile[:, 0].max(), *bounds(each)[:, each.axis]) for each in (sweep, stub)
    )
    if 0 < wide - narrow < 2 * (end - start) < 4 * (wide - narrow):
        side = [complex(wide, low), complex(wide, high)]
        side = (
            [complex(narrow, start)] * math.isclose(end, low)
            + side
            + [complex(narrow, end)] * math.isclose(start, high)
        )
        yield reshaped(sweep, [Corner(point, 0.0) for point in (1j * side[0].imag, *side, 1j * side[-1].imag)])


def _is_rod(sweep: Sweep) -> bool:
    return sweep.turned and sweep.adds and len(sweep.profile) == 4 and not (slopes_of(sweep) or sweep.turns.any())


def _cylinders(sweep: Sweep) -> Iterator[Sweep]:
    """The cylinder that is nearest to an extrusion, if that is mostly round."""
    if not sweep.turned and len(sweep.profile) <= MOST_BLENDED + 1 and sweep.turns.sum() > ROUND:
        low, high = bounds(sweep)[:, sweep.across]
        radius, (bottom, top) = float((high - low).mean() / 2), sweep.place.tolist()
        yield replace(frustum(sweep.axis, (radius, bottom), (radius, top)), place=(low + high) / 2, adds=sweep.adds)


def _headings(corners: list[Corner], k: int) -> tuple[complex, complex]:
    """The directions in which a profile reaches a corner and leaves it."""
    before, here, after = corners[k - 1], corners[k], corners[(k + 1) % len(corners)]
    arriving = cmath.rect(1, cmath.phase(here.point - before.point) + before.turn / 2)
    return arriving, cmath.rect(1, cmath.phase(after.point - here.point) - here.turn / 2)


def _bend(corners: list[Corner], k: int) -> float:
    arriving, leaving = _headings(corners, k % len(corners))
    return cmath.phase(leaving / arriving)


def _rotations(sweep: Sweep) -> Iterator[list[Corner]]:
    corners = corners_of(sweep)
    return (corners[k:] + corners[:k] for k in range(len(corners)))


def _simplified(sweep: Sweep, reach: float) -> Iterator[list[Corner]]:
    """With one side fewer, or with every run of arcs that follow on from one another made one."""
    corners, index = corners_of(sweep), 0
    while index < len(corners) > 2:
        if corners[0].turn * corners[1].turn > 0 and abs(_bend(corners, 1)) < SLIGHT:
            corners = [_through(*corners[:3]), *corners[2:]]
        else:
            corners, index = corners[1:] + corners[:1], index + 1
    if len(corners) < len(sweep.profile) - 1:
        yield corners
    for corners in _rotations(sweep) if len(sweep.profile) > 2 else ():
        first, second, third, *rest = corners
        lengths = abs(second.point - first.point), abs(third.point - second.point)
        if (abs(_bend(corners, 1)) < SLIGHT or min(lengths) < SHORT * reach) and (
            second.point.real or not sweep.turned
        ):
            yield [_through(first, second, third), third, *rest]
        if lengths[0] < SHORT * reach and not sweep.turned:
            arriving, leaving = _headings(corners, 0)[0], _headings(corners, 1)[1]
            sine, point = (arriving / leaving).imag, (first.point + second.point) / 2
            if abs(sine) > 0.5:
                point = first.point + arriving * ((second.point - first.point) / leaving).imag / sine
            yield [Corner(point, second.turn), third, *rest]


def _through(first: Corner, second: Corner, third: Corner) -> Corner:
    """One side from the first corner to the third. If either side is an arc, so is it, through that one's middle."""
    start, end = (first, second) if first.turn else (second, third)
    middle = second.point if first.turn and second.turn else middle_of(start.point, end.point, start.turn)
    return Corner(first.point, start.turn and turn_through(first.point, middle, third.point))


def _blended(sweep: Sweep) -> Iterator[list[Corner]]:
    """With one tangent arc, or a sharp corner, in place of the few short sides between two straight ones."""
    for corners in () if sweep.turned else _rotations(sweep):
        for count in range(1, min(MOST_BLENDED, len(corners) - 3) + 1):
            before, *run, after = corners[: count + 2]
            rest, is_square = corners[count + 2 :], abs(((way := after.point - run[0].point) ** 2).imag) < 1e-9
            kinks = [abs(_bend(corners, k)) for k in range(1, count + 2)]
            if before.turn or after.turn or (not any(side.turn for side in run) and (is_square or count == 1)):
                continue
            arriving, leaving = _headings(corners, 1)[0], _headings(corners, count + 1)[1]
            if (count == 1 and max(kinks) < 1e-6) or abs(sine := (arriving / leaving).imag) < 0.3:
                continue
            apex = run[0].point + arriving * (way / leaving).imag / sine
            room = min(((apex - before.point) / arriving).real, ((rest[0].point - apex) / leaving).real)
            reach = min((abs(apex - run[0].point) + abs(after.point - apex)) / 2, 0.9 * room)
            if reach > 0:
                arc, end = fillet(apex, arriving, leaving, reach)
                yield [before, arc, Corner(end, 0.0), *rest]
                yield [before, Corner(apex, 0.0), *rest]


def _squared_off(sweep: Sweep) -> Iterator[list[Corner]]:
    """With a quarter circle and a short flat, in place of an arc that leaves one line smoothly and ends in a corner."""
    for corners, radius in () if sweep.turned else zip(_rotations(sweep), sweep.profile[:, RADIUS], strict=True):
        first, second, *rest = corners
        smooth = [abs(_bend(corners, k)) < SLIGHT for k in (0, 1)]
        if 0.7 < abs(first.turn) < 2.6 and sum(smooth) == 1 and not (second.turn or corners[-1].turn):
            way, run = _headings(corners, smooth[1])[smooth[1]], second.point - first.point
            along = way * (run / way).real
            if smooth[0]:
                sharp = [Corner(first.point + along, 0.0), second, *rest]
            else:
                sharp = [Corner(second.point - along, 0.0), *rest, Corner(first.point, 0.0)]
            if (room := _room(sharp, 0)) > 0:
                yield [*_fillet(sharp, 0, min(abs(radius), 0.65 * room)), *sharp[1:]]


def _bent(sweep: Sweep) -> Iterator[list[Corner]]:
    """With a sloping side made an arc that is tangent to its neighbours, or the reverse."""
    for corners in _rotations(sweep):
        first, second, *rest = corners
        run, bends = second.point - first.point, (_bend(corners, 0), _bend(corners, 1))
        if first.turn and abs(first.turn) < 2 and rest:
            yield [Corner(first.point, 0.0), second, *rest]
        elif abs(run.real * run.imag) > 1e-9 and bends[0] * bends[1] > 0 and abs(first.turn + sum(bends)) < 3.3:
            yield [Corner(first.point, first.turn + sum(bends)), second, *rest]


def _rounded(reading: Redrawing, index: int) -> Iterator[list[Corner]]:
    """With a round in place of a corner whose edge was not drawn, or whose like are rounded; or of all such corners."""
    sweep, undrawn = reading.sweeps[index], _undrawn_corners(reading, index)
    for k, corners in enumerate(_rotations(sweep)):
        turn, room = _bend(corners, 0), _room(corners, 0)
        likes = np.abs(sweep.profile[np.abs(sweep.turns - turn) < 0.2, RADIUS])[:1] * abs(math.tan(turn / 2))
        reaches = [*likes[likes < 0.9 * room].tolist(), *(share * room for share in FILLETS if k in undrawn)]
        for reach in reaches if abs(turn) > 0.2 else ():
            yield [*_fillet(corners, 0, reach), *corners[1:]]
            if (
                sweep.turned and len(corners) == 4
            ):  # the cylinder was as long as its silhouette, which the round is beyond
                lift = 1j * reach * (1 if abs(_headings(corners, 0)[0].imag) > 0.5 else -1)
                longer = [Corner(at + lift * (at.imag == corners[0].point.imag), bulge) for at, bulge in corners]
                yield [*_fillet(longer, 0, reach), *longer[1:]]
    corners = corners_of(sweep)
    if sweep.turned and len(corners) == 4:  # or a dome, in place of a flat end
        for k in (k for k in undrawn if corners[k].point.real):
            rim, ends_on_axis = corners[k].point, not corners[(k + 1) % 4].point.real
            domed, tip = list(corners), (k + 1) % 4 if ends_on_axis else k - 1
            domed[tip] = Corner(1j * (rim.imag + (rim.real if ends_on_axis else -rim.real)), 0.0)
            domed[k if ends_on_axis else tip] = domed[k if ends_on_axis else tip]._replace(turn=math.pi / 2)
            yield domed
    for share in FILLETS[:2] if len(undrawn) > 1 else ():
        reach = share * min(_room(corners, k) for k in undrawn)
        yield [new for k, old in enumerate(corners) for new in (_fillet(corners, k, reach) if k in undrawn else [old])]


def _room(corners: list[Corner], k: int) -> float:
    return min(abs(corners[k].point - corners[j % len(corners)].point) for j in (k - 1, k + 1))


def _fillet(corners: list[Corner], k: int, reach: float) -> list[Corner]:
    """The two corners that take the place of one, `reach` before it and after it."""
    arc, end = fillet(corners[k].point, *_headings(corners, k), reach)
    return [arc, Corner(end, corners[k].turn)]


def _undrawn_corners(reading: Redrawing, index: int) -> list[int]:
    """The corners of a sweep's profile whose edges ought to have been drawn, and were not."""
    samples, missed = reading.samples, reading.match.line_misses > MISSED
    owed = reading.owed * (samples[:, FACES] == index)
    if (hidden := owed * (samples[:, HIDDEN] == 1)) @ missed > 0.8 * hidden.sum():  # then a missing dash means nothing
        owed = owed - hidden
    own = (samples[:, FACES + 2] == index) & (samples[:, FACES + 3] >= 0)
    sides = samples[own, FACES + 1].astype(np.int64) - sum(len(each.profile) for each in reading.sweeps[:index])
    balance = np.bincount(sides.clip(0), (owed * (missed - 0.3))[own])
    return np.flatnonzero(balance > 0).tolist()
