"""Moving a curved body's sweeps until typed dimensions hold. What was coplanar, coaxial and tangent stays so."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from sketchapp.cad import measure
from sketchapp.cad.swept_body import Approximation
from sketchapp.curved.conditions import (
    EXACT,
    EXTREME,
    LINEAR,
    RADII,
    Relations,
    holding,
    levels_of,
    numbers_of,
    obeying,
    offsets_of,
    with_numbers,
)
from sketchapp.geometry.arrays import Flags, Floats, diagonal, norms
from sketchapp.geometry.design import Angle, Dimension, Size
from sketchapp.geometry.drawn import DrawnSize, Terms
from sketchapp.geometry.solid import Solid
from sketchapp.geometry.sweeps import CORNER, RADIUS, Sweep
from sketchapp.jobs.cancel import Checkpoint

NEAR = 100 * EXACT  # of the body's size
INDEPENDENT = 1e-5  # the part of a relation's unit gradient that those before it must leave free
ASLANT = "on a curved body, only a length along one of its axes can be changed"


class SweepDriver:
    def __init__(self, solid: Solid, scale: float, checkpoint: Checkpoint) -> None:
        """`scale` is millimetres for each of its units."""
        assert solid.curved
        self._solid, self._curved, self._scale, self._checkpoint = solid, solid.curved, scale, checkpoint
        self._sweeps = solid.curved.body.sweeps
        self._numbers, self._levels = numbers_of(self._sweeps), levels_of(self._sweeps)
        self._near = NEAR * diagonal(solid.curved.box)

    def driven(self, dimensions: list[Dimension]) -> Solid | None:
        """Returns the solid with these dimensions, or None if they conflict or would change which faces it has."""
        if all(self._holds(item, self._solid) for item in dimensions):
            return self._solid
        self._checkpoint()
        if (numbers := self._solved(dimensions)) is None:
            return None
        sweeps = with_numbers(self._sweeps, numbers)
        if not all(map(_keeps_its_sides, self._sweeps, sweeps)):
            return None
        try:
            solid = self._rebuilt(sweeps, numbers)
        except (ValueError, KeyError):
            return None
        return solid if all(self._holds(item, solid) for item in dimensions) else None

    def agree(self, dimensions: list[Dimension]) -> bool:
        """Returns whether the sweeps can have these dimensions at all."""
        return self._solved(dimensions) is not None

    def _holds(self, item: Dimension, solid: Solid) -> bool:
        value = measure.value_of(item, solid) * (1 if isinstance(item, Angle) else self._scale)
        return abs(value - item.value) < 1e-8 * item.value

    def _solved(self, dimensions: list[Dimension]) -> Floats | None:
        typed = [(terms, item.value / self._scale) for item in dimensions if (terms := self._terms_of(item))]
        required = Relations.joined([holding(self._sweeps, equal_radii=False), _linear([*self._coaxial(), *typed])])
        start = self._stretched(typed)
        wished = _linear(list(self._wishes(start)))
        free = _independent(*(_jacobian(each, self._numbers) for each in (required, wished)))
        for relations in (Relations.joined([required, wished[free]]), required):
            if (numbers := obeying(start, relations)) is not None:
                return numbers
        return None

    def _terms_of(self, item: Dimension) -> Terms:
        """Returns the sum of the sweeps' numbers that it measures. One that is no such sum must hold as drawn."""
        if isinstance(item, Size):
            return measure.measure_of(item, self._solid).terms
        if not isinstance(item, Angle):
            ends = self._curved.in_body(np.array(measure.ends_of(item, self._solid)))
            if (axis := measure.axis_of(ends[1] - ends[0])) is not None:
                low, high = (self._level(axis, level) for level in np.sort(ends[:, axis]))
                if low and high:
                    return high + tuple((column, -factor) for column, factor in low)
        if self._holds(item, self._solid):
            return ()
        raise ValueError(ASLANT)

    def _level(self, axis: int, value: float) -> Terms:
        levels = self._levels
        found = np.flatnonzero((levels.groups == axis) & (np.abs(levels.values - value) < self._near))
        return tuple(zip(levels.columns[found[0]], levels.factors[found[0]], strict=True)) if len(found) else ()

    def _coaxial(self) -> Iterator[tuple[Terms, float]]:
        """Yields that equal radii about one line stay equal."""
        circles = [
            circle for each in zip(self._sweeps, offsets_of(self._sweeps), strict=False) for circle in _circles(*each)
        ]
        for place, (first, term) in enumerate(circles):
            alike = (other for second, other in circles[:place] if np.abs(first - second).max() < self._near)
            if other := next(alike, None):
                yield (term, (other[0], -other[1])), 0.0

    def _wishes(self, start: Floats) -> Iterator[tuple[Terms, float]]:
        """Yields what to keep if it can be kept, best first: 45° slopes, alike sizes, radii, and then lengths."""
        for sweep, first in zip(self._sweeps, offsets_of(self._sweeps).tolist(), strict=False):
            runs = np.roll(sweep.profile[:, CORNER], -1, axis=0) - sweep.profile[:, CORNER]
            for side in np.flatnonzero((np.ptp(np.abs(runs), axis=1) < self._near) & (sweep.profile[:, RADIUS] == 0)):
                here, there = first + 5 * side, first + 5 * ((side + 1) % len(runs))
                sense = float(np.sign(runs[side].prod()))
                if len(self._sweeps) > 1:
                    yield ((there, 1.0), (here, -1.0), (there + 1, -sense), (here + 1, sense)), 0.0
        sizes = [(step.noun, size) for step in self._solid.drawn for size in step.measures]
        of_rounds = [(noun, size) for noun, size in sizes if size.faces or noun == "ring"]
        for (noun, first), (other, second) in combinations(of_rounds, 2):
            if (noun, first.name) == (other, second.name) and abs(first.value - second.value) < self._near:
                yield first.terms + tuple((column, -factor) for column, factor in second.terms), 0.0
        yield from ((size.terms, size.value) for _, size in of_rounds)
        yield from ((size.terms, _value(size.terms, start)) for _, size in sizes if not size.faces)

    def _stretched(self, typed: Sequence[tuple[Terms, float]]) -> Floats:
        """Returns the numbers with what lies within each typed span stretched, and what lies beyond it shifted."""
        numbers, levels = self._numbers.copy(), self._levels
        plain = (levels.kinds != EXTREME) & (levels.groups != RADII)
        axis_of = dict(zip(levels.columns[plain, 0].tolist(), levels.groups[plain].tolist(), strict=True))
        for terms, wanted in sorted(typed, key=lambda pair: -pair[1]):
            if placing := [term for term in terms if term[0] in axis_of and term[1]]:
                columns = [column for column, axis in axis_of.items() if axis == axis_of[placing[0][0]]]
                ends = np.sort(numbers[[placing[0][0], placing[-1][0]]])
                if ends[1] - ends[0] > self._near:
                    numbers[columns] += np.interp(numbers[columns], ends, [0, wanted - _value(terms, numbers)])
        return numbers

    def _rebuilt(self, sweeps: tuple[Sweep, ...], numbers: Floats) -> Solid:
        """Returns the body with its new sizes. Raises KeyError if it has other faces than before."""
        solid, curved, levels = self._solid, self._curved, self._levels
        facets = Approximation.of(replace(curved.body, sweeps=sweeps))
        names = dict(zip(curved.sources, curved.keys, strict=True))
        keys = [names[sources[0]] for sources in facets.sources]
        if sorted(keys, key=repr) != sorted(curved.keys, key=repr):
            raise KeyError
        moved = np.vecdot(numbers[levels.columns], levels.factors)

        def along(axis: int, values: Floats, before: Floats, after: Floats) -> Floats:
            order = np.flatnonzero(levels.groups == axis)[np.argsort(before[levels.groups == axis])]
            return values + np.interp(values, before[order], (after - before)[order])

        def carried(points: Floats, before: Floats, after: Floats) -> Floats:
            columns = [along(axis, values, before, after) for axis, values in enumerate(curved.in_body(points).T)]
            return curved.in_solid(np.column_stack(columns))

        def resized(size: DrawnSize) -> DrawnSize:
            if size.span:
                low, high = along(size.span[0], np.array(size.span[1:]), levels.values, moved).tolist()
                size = size._replace(span=(size.span[0], low, high))
            return size._replace(value=_value(size.terms, numbers))

        own = carried(solid.vertices[: curved.own], levels.values, moved)
        gaps = norms(own[:, None] - facets.mesh.vertices) / diagonal(facets.box) / 10
        new = facets.solid(own, np.where(np.isin(np.arange(len(own)), solid.edges)[:, None], gaps, np.inf), keys)
        drawn = tuple(replace(step, measures=tuple(map(resized, step.measures))) for step in solid.drawn)
        undriven = np.vstack([solid.vertices[: curved.own], carried(new.vertices[curved.own :], moved, levels.values)])
        solid = replace(solid, vertices=new.vertices, edges=new.edges, faces=new.faces, curved=new.curved)
        return replace(solid, drawn=drawn, undriven=undriven)


def _circles(sweep: Sweep, first: int) -> Iterator[tuple[Floats, tuple[int, float]]]:
    """Yields each circle about the sweep's axis, as its axis, centre and radius, with the term of that radius."""
    for side, (u, _, across, up, radius) in enumerate(sweep.profile.tolist()):
        if sweep.turned and u:
            yield np.array([sweep.axis * 1e100, *sweep.place, u]), (first + 5 * side, 1.0)
        elif radius and not sweep.turned:
            yield np.array([sweep.axis * 1e100, across, up, abs(radius)]), (first + 5 * side + RADIUS, np.sign(radius))


def _keeps_its_sides(before: Sweep, after: Sweep) -> bool:
    """Returns whether no side has shrunk to nothing, turned round, or crossed the axis."""
    runs = [np.roll(each.profile[:, CORNER], -1, axis=0) - each.profile[:, CORNER] for each in (before, after)]
    is_upright = after.profile[:, 0].min() >= 0 if after.turned else after.place[1] > after.place[0]
    is_bent_alike = (np.sign(before.profile[:, RADIUS]) == np.sign(after.profile[:, RADIUS])).all()
    return bool(is_upright and is_bent_alike and (np.vecdot(*runs) > 1e-6 * np.vecdot(runs[0], runs[0])).all())


def _value(terms: Terms, numbers: Floats) -> float:
    return float(sum(numbers[column] * factor for column, factor in terms))


def _linear(equations: Sequence[tuple[Terms, float]]) -> Relations:
    tables = [(np.array([terms]), target) for terms, target in equations]
    rows = [Relations.of(LINEAR, table[..., 0], table[..., 1], target) for table, target in tables]
    return Relations.joined([Relations.of(LINEAR, []), *rows])


def _jacobian(relations: Relations, numbers: Floats) -> Floats:
    equations, matrix = relations.at(numbers), np.zeros((len(relations), len(numbers)))
    np.add.at(matrix, (np.arange(len(matrix))[:, None], equations.columns), equations.slopes)
    return matrix


def _independent(required: Floats, wished: Floats) -> Flags:
    """Returns which rows of `wished` neither the required ones nor those before them decide, by Gram-Schmidt."""
    strengths, ways = np.linalg.eigh(required.T @ required)
    rows, chosen = wished @ ways[:, strengths < INDEPENDENT**2], np.zeros(len(wished), bool)
    for place, row in enumerate(rows):
        if (length := norms(row)) > INDEPENDENT:
            chosen[place] = True
            rows[place + 1 :] -= np.outer(rows[place + 1 :] @ row, row) / length**2
    return chosen
