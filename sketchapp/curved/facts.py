"""The regularities of a reading as facts about the drawn arcs, and the conditions that such facts stand for."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from sketchapp.curved.conditions import LINEAR, Relations, numbers_of, offsets_of, structure_of
from sketchapp.curved.edges import FACES, POINT, TANGENT
from sketchapp.curved.readings import Redrawing
from sketchapp.geometry.facts import Fact, Kind
from sketchapp.geometry.sweeps import RADIUS

DIGITS = 7  # to which sizes that were made equal agree


class Traced(NamedTuple):
    """An edge across a sweep's axis, which some drawn curve shows."""

    sweep: int
    side: int  # of an extrusion, or the corner of a revolution
    level: float  # on its axis


class DrawnCircle(NamedTuple):
    edge: Traced
    axis: int
    centre: tuple[int, int]  # the columns of those numbers
    radius: int


def facts_of(reading: Redrawing) -> list[Fact]:
    edges, numbers = _edges(reading), numbers_of(reading.sweeps).round(DIGITS).tolist()
    circles = _circles(reading, edges)

    def line_of(circle: DrawnCircle) -> Hashable:
        return circle.axis, *(numbers[column] for column in circle.centre)

    # One circle may be drawn as several arcs. The first speaks for all.
    firsts = {
        (line_of(each), abs(numbers[each.radius]), each.edge.level): arc for arc, each in reversed(circles.items())
    }

    def groups(key: Callable[[DrawnCircle], Hashable]) -> Iterator[tuple[int, ...]]:
        members = defaultdict(list)
        for arc in sorted(firsts.values()):
            members[key(circles[arc])].append(arc)
        return (tuple(arcs) for arcs in members.values() if len(arcs) > 1)

    facts = [
        Fact(Kind.COAXIAL if len({circles[arc].edge.level for arc in arcs}) > 1 else Kind.CONCENTRIC, arcs=arcs)
        for arcs in groups(line_of)
    ]
    facts += [Fact(Kind.EQUAL_RADIUS, arcs=arcs) for arcs in groups(lambda circle: abs(numbers[circle.radius]))]
    tangents, lines = structure_of(reading.sweeps)[1], reading.tracing.edges
    touching = tangents[np.abs(tangents.at(numbers_of(reading.sweeps)).residuals) < 10**-DIGITS]
    curves = {edge: curve for curve, edge in reversed(edges.items())}
    for (one, first), (other, second) in combinations(sorted(curves.items(), key=lambda pair: pair[1]), 2):
        if second >= len(lines) and len(_between(reading, one, other, touching)):
            parts = (tuple(lines[first].tolist()),) if first < len(lines) else ()
            facts.append(
                Fact(Kind.TANGENT, parts, arcs=tuple(k - len(lines) for k in (first, second) if k >= len(lines)))
            )
    return facts


def relations_for(fact: Fact, reading: Redrawing) -> Relations:
    """None of its arcs need be part of the reading, in which case there are no conditions."""
    edges, lines = _edges(reading), reading.tracing.edges
    if fact.kind is Kind.TANGENT:
        curves = [k for k, ends in enumerate(lines.tolist()) if set(ends) in map(set, fact.parts)]
        shown = [edges[curve] for curve in (*curves, *(len(lines) + arc for arc in fact.arcs)) if curve in edges]
        tangents = structure_of(reading.sweeps)[1]
        return _between(reading, shown[0], shown[1], tangents) if len(shown) == 2 else Relations.of(LINEAR, [])
    circles, signs, rows = _circles(reading, edges), np.sign(numbers_of(reading.sweeps)), []
    for one, other in combinations([circles[arc] for arc in fact.arcs if arc in circles], 2):
        if fact.kind is Kind.EQUAL_RADIUS:
            rows.append((one.radius, other.radius, signs[one.radius], -signs[other.radius]))
        elif one.axis == other.axis:
            rows += [(ours, theirs, 1, -1) for ours, theirs in zip(one.centre, other.centre, strict=True)]
    table = np.array([row for row in rows if row[0] != row[1]]).reshape(-1, 4)
    return Relations.of(LINEAR, table[:, :2], table[:, 2:])


def _between(reading: Redrawing, one: Traced, other: Traced, tangents: Relations) -> Relations:
    """The tangency, if there is one, at the corner that two sides of an extrusion share."""
    sweep, start = reading.sweeps[one.sweep], offsets_of(reading.sweeps)[one.sweep]
    pairs = ((one.side, other.side), (other.side, one.side))
    corners = [start + 5 * after for before, after in pairs if (before + 1) % len(sweep.profile) == after]
    alike = (one.sweep, one.level) == (other.sweep, other.level) and not sweep.turned
    return tangents[np.isin(tangents.columns[:, 0], corners) & alike]


def _edges(reading: Redrawing) -> dict[int, Traced]:
    """By curve, counting the lines and then the arcs: the edge that explains the most of it."""
    firsts = np.cumsum([0, *(len(sweep.profile) for sweep in reading.sweeps)]).tolist()
    used = reading.match.ink_misses < 0.5
    samples, votes = reading.samples[reading.match.partners[used]], defaultdict[int, Counter[Traced]](Counter)
    for curve, sample in zip(reading.tracing.ink.curves[used].tolist(), samples.tolist(), strict=True):
        index, face, other, _ = map(int, sample[FACES : FACES + 4])
        axis = reading.sweeps[index].axis
        if index == other and face >= 0 and abs(sample[TANGENT + axis]) < 1e-9:
            votes[curve][Traced(index, face - firsts[index], round(sample[POINT + axis], DIGITS))] += 1
    return {curve: votes[curve].most_common(1)[0][0] for curve in sorted(votes)}


def _circles(reading: Redrawing, edges: dict[int, Traced]) -> dict[int, DrawnCircle]:
    circles, offsets, lines = {}, offsets_of(reading.sweeps).tolist(), len(reading.tracing.lines)
    for curve, edge in edges.items():
        sweep, side, place = (
            reading.sweeps[edge.sweep],
            offsets[edge.sweep] + 5 * edge.side,
            offsets[edge.sweep + 1] - 2,
        )
        if curve >= lines and sweep.turned and sweep.profile[edge.side, 0]:
            circles[curve - lines] = DrawnCircle(edge, sweep.axis, (place, place + 1), side)
        elif curve >= lines and not sweep.turned and sweep.profile[edge.side, RADIUS]:
            circles[curve - lines] = DrawnCircle(edge, sweep.axis, (side + 2, side + 3), side + RADIUS)
    return circles
