"""Extrusions that some of the ink suggests: loops in a plane, and open chains that are closed along the axes."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from heapq import heappop, heappush
from itertools import count, pairwise, product
from typing import NamedTuple

import numpy as np

from sketchapp.curved.circuits import circuits
from sketchapp.curved.outlines import Corner, LooseSweep, profile_of, rows_of
from sketchapp.curved.planes import Plane, Track
from sketchapp.geometry.arcs import FULL_TURN
from sketchapp.geometry.sweeps import Sweep

# Doubts: a corner where a line runs on has 1, and so has a side with a gap in its ink.
MOST_DOUBT, EACH_SIDE = 4.0, 0.03
MOST_STEPS = 200  # of the search from one joint
LEAST_INKED = 0.4
SHORT_CHAIN = 3  # sides; a longer chain must start and stop where its ink does
SLIDE = 0.06  # of the diagonal: how far from a point of tangency a hand may change from line to curve


class Joint(NamedTuple):
    point: complex
    tracks: tuple[Track, ...]  # two, or one where its ink just stops
    doubt: float


class Side(NamedTuple):
    doubt: float
    start: int  # joints
    end: int
    track: Track
    turn: float  # 0 if it is straight
    path: list[complex]  # roughly


class Chains:
    """The graph of one plane's tracks, joined where an end of one lies on another."""

    def __init__(self, plane: Plane) -> None:
        self.plane, self.joints = plane, _joints(plane)
        self._on: dict[Track, list[int]] = defaultdict(list)
        for index, joint in enumerate(self.joints):
            for track in joint.tracks:
                self._on[track].append(index)
        self._sides, self._rises = cache(self._sides_from), cache(self._rises_at)

    def loops(self) -> Iterator[LooseSweep]:
        for start, joint in enumerate(self.joints):
            for chain in self._walks(start, joint.tracks[0], start) if len(joint.tracks) == 2 else ():
                if chain[-1].end == start and chain[-1].track is not chain[0].track:
                    yield from self._swept(chain, [])
        tracing = self.plane.pieces.tracing
        for corners in circuits(self.plane) if tracing.is_rough and not tracing.is_doodled else ():
            circles = [Track(complex(u, v), 1, abs(radius), []) for _, _, u, v, radius in rows_of(corners) if radius]
            yield from self._extruded(corners, circles)

    def closed_chains(self) -> Iterator[LooseSweep]:
        for start, joint in enumerate(self.joints):
            most = SHORT_CHAIN if len(joint.tracks) == 2 else math.inf
            for chain in (chain for track in joint.tracks for chain in self._walks(start, track, 0, most)):
                first, last = joint, self.joints[chain[-1].end]
                is_square = all(side.track.is_square for side in chain)  # then two sides fix a rectangle
                usable = len(chain) == 2 if is_square else len(chain) <= SHORT_CHAIN
                free = len(first.tracks) == len(last.tracks) == 1 and len(chain) > 1
                if chain[-1].end > start and (usable or free) and sum(side.doubt for side in chain) < MOST_DOUBT / 2:
                    for corners in self._closures(last.point, first.point):
                        yield from self._swept(chain, corners)
                    # Or both ends run on, out of sight, until they meet.
                    if free and (point := self.plane.meeting(chain[0].track, chain[-1].track, first.point)):
                        yield from self._swept(chain, [last.point, point])

    def _closures(self, last: complex, first: complex) -> list[list[complex]]:
        if min(abs((last - first).real), abs((last - first).imag)) < self.plane.reach:
            return [[last]]
        return [[last, complex(last.real, first.imag)], [last, complex(first.real, last.imag)]]

    def _walks(self, start: int, track: Track, least: int, most: float = math.inf) -> Iterator[list[Side]]:
        """Chains that do not cross themselves, through joints numbered from `least`. By best-first search."""
        order = count()
        heap = sorted((side.doubt, next(order), [side]) for side in self._sides(start, track))
        for _ in range(MOST_STEPS):
            if not heap:
                return
            doubt, _, chain = heappop(heap)
            last = chain[-1]
            if last.end < least or any(side.end == last.end for side in chain[:-1]):
                continue
            if any(_cross(last, side) for side in chain[last.end == start : -2]):
                continue
            yield chain
            joint = self.joints[last.end]
            for onward in joint.tracks if last.end != start and len(chain) < most else ():
                for side in self._sides(last.end, onward) if onward is not last.track else ():
                    if (more := doubt + joint.doubt + side.doubt) <= MOST_DOUBT:
                        heappush(heap, (more, -next(order), [*chain, side]))

    def _sides_from(self, start: int, track: Track) -> list[Side]:
        first, found = track.place_of(here := self.joints[start].point), []
        for end in self._on[track]:
            run = track.place_of(there := self.joints[end].point) - first
            if abs(there - here) < 0.8 * self.plane.reach:
                continue
            for span in (run % FULL_TURN, run % FULL_TURN - FULL_TURN) if track.radius else (run,):
                if abs(span) > 1e-9 and (inked := track.share_inked(first, first + span)) > LEAST_INKED:
                    gap = (1 - inked) * abs(span) * (track.radius or 1) / self.plane.reach
                    path = [here, track.at(first + span / 2), there] if track.radius else [here, there]
                    found.append(
                        Side(EACH_SIDE + min(gap / 3, 1) ** 2, start, end, track, span * bool(track.radius), path)
                    )
        return found

    def _swept(self, chain: list[Side], closure: list[complex]) -> Iterator[LooseSweep]:
        corners = [Corner(self.joints[side.start].point, side.turn) for side in chain]
        corners += [Corner(point, 0.0) for point in closure]
        return self._extruded(corners, [side.track for side in chain if side.turn])

    def _extruded(self, corners: list[Corner], circles: list[Track]) -> Iterator[LooseSweep]:
        if (profile := profile_of(corners, self.plane.reach)) is None:
            return
        rises = [rise for corner in corners for rise in self._rises(corner.point)]
        rises += [rise for circle in circles for rise in self._rises_of_circle(circle)]
        for rise in likeliest(rises, self.plane.reach) or [0.0]:
            yield LooseSweep(Sweep(self.plane.axis, False, profile, np.sort([0.0, rise])), rise)

    def _rises_of_circle(self, circle: Track) -> list[float]:
        """How far its silhouettes reach, and how far off each circle like it is."""
        aside = 1j * circle.radius * self.plane.drift / abs(self.plane.drift)
        twins = (other for other in self.plane.circles if abs(other.radius - circle.radius) < self.plane.reach)
        rises = (self.plane.rise(twin.origin - circle.origin) for twin in twins if twin is not circle)
        return [*self._rises(circle.origin + aside), *self._rises(circle.origin - aside), *filter(None, rises)]

    def _rises_at(self, point: complex) -> list[float]:
        """How far each line along the axis reaches from a point."""
        plane, found = self.plane, []
        for ruling in plane.rulings:
            if (rise := plane.rise(ruling.origin - point)) is None:
                continue
            step = (ruling.way / plane.drift).real
            for first, last in ruling.inked:
                ends = rise + first * step, rise + last * step
                if min(ends) < 2 * plane.reach and max(ends) > -2 * plane.reach:
                    found += [end for end in ends if abs(end) > 1.2 * plane.reach]
        return found


def _cross(one: Side, other: Side) -> bool:
    for (a, b), (c, d) in product(pairwise(one.path), pairwise(other.path)):
        ours, theirs = (b - a).conjugate(), (d - c).conjugate()
        if (ours * (c - a)).imag * (ours * (d - a)).imag < 0 > (theirs * (a - c)).imag * (theirs * (b - c)).imag:
            return True
    return False


def likeliest(rises: list[float], reach: float) -> list[float]:
    """The two commonest of some lengths, and the longest."""
    groups: list[list[float]] = []
    for rise in sorted(rises):
        if groups and rise - groups[-1][0] < 1.5 * reach:
            groups[-1].append(rise)
        else:
            groups.append([rise])
    groups.sort(key=lambda group: (-len(group), -abs(group[0])))
    longest = max(groups, key=lambda group: abs(group[0]), default=None)
    return [sum(group) / len(group) for rank, group in enumerate(groups) if rank < 2 or group is longest]


def _joints(plane: Plane) -> list[Joint]:
    tracks, reach = [*plane.lines, *plane.circles], 1.3 * plane.reach

    def apart(one: complex, other: complex) -> float:
        return abs(plane.on_page(one - other))

    ends = {
        track: [track.at(place) for span in track.inked if span[1] - span[0] < FULL_TURN - 0.05 for place in span]
        for track in tracks
    }
    joints: list[Joint] = []
    met: dict[frozenset[Track], list[complex]] = defaultdict(list)
    for track, end in ((each, end) for each in tracks for end in ends[each]):
        is_free = True
        for other in tracks:
            place = other.place_of(end)
            if other is track or apart(other.at(place), end) > 4 * reach:
                continue
            is_end = any(apart(end, own) < 2 * reach for own in ends[other])
            if not is_end and not other.share_inked(place - 1e-6, place + 1e-6):
                continue
            if (point := plane.meeting(track, other, end)) is None:
                continue
            if apart(point, end) > (SLIDE if is_end and track.radius + other.radius else reach):
                continue
            is_free &= not is_end
            earlier = met[frozenset((track, other))]
            if all(abs(point - old) > 1e-9 for old in earlier):
                earlier.append(point)
                gap = min((apart(end, own) for own in ends[other]), default=math.inf)
                joints.append(Joint(point, (track, other), min(gap / (2 * reach), 1) ** 2))
        if is_free:
            joints.append(Joint(end, (track,), 0))
    return joints
