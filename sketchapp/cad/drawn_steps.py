"""Calling a body's sweeps what a person would: which are one hole, which a cylinder or a round, and their sizes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from sketchapp.curved.conditions import CENTRE, EXACT, levels_of, numbers_of, offsets_of
from sketchapp.curved.csg import bounds
from sketchapp.geometry.arrays import Floats
from sketchapp.geometry.curved import Source
from sketchapp.geometry.drawn import Drawn, DrawnSize, Terms, lettered
from sketchapp.geometry.naming import Made
from sketchapp.geometry.sweeps import RADIUS, Sweep

ALONG = ("width", "depth", "height")  # an extrusion's sizes along the body's axes
BEVEL = 0.35  # of a cone's radius, or of the body's size: a slope that is no larger is a chamfer
ADDED = {"cylinder": "cylinder", "cone": "cone", "bevel": "chamfer", "sphere": "dome", "torus": "round"}
REMOVED = {"cone": "chamfer", "bevel": "chamfer", "sphere": "dimple", "torus": "round"}


@dataclass(frozen=True)
class _Side:
    """What one side of a profile, or one end of an extrusion, sweeps out."""

    source: Source
    surface: str  # "start" or "end" if it is square to the axis
    low: float = 0.0  # along the axis
    radii: tuple[Terms, ...] = ()  # a cone has two, the greater first
    levels: tuple[Terms, ...] = ()  # of its ends along the axis, the lower first


class _Sized(NamedTuple):
    name: str
    terms: Terms
    sides: Sequence[_Side] = ()
    span: tuple[int, float, float] | None = None


Description = tuple[str, dict[_Side, str], list[_Sized]]  # a noun, the roles of sides, and sizes


def steps_of(
    sweeps: Sequence[Sweep], faces: Sequence[Sequence[Source]], boxes: Floats
) -> tuple[list[Made], list[Drawn]]:
    """Returns a name for each face, and the steps that made them.

    Each face is given as its sources, oldest first, and by the least and greatest corners of its (2, 3) box.
    """
    body, names, steps = _Sweeps(sweeps, faces, boxes), dict[Source, Made](), []
    shown = {source for sources in faces for source in sources}
    owned, key_of = {sources[0] for sources in faces}, {each: sources[0] for sources in faces for each in sources}
    described: list[tuple[str, list[_Side], list[_Sized]]] = []
    for group in body.groups():
        sides = sorted((body.side(each) for each in sorted(shown) if each[0] in group), key=lambda side: side.low)
        if not owned.isdisjoint(side.source for side in sides):
            noun, roles, sizes = (body.turned if sweeps[group[0]].turned else body.extruded)(group, sides)
            name = lettered(noun, [name for name, *_ in described])
            own = [side for side in sides if side.source in owned]
            for side, role in zip(own, _numbered([roles.get(side, "side") for side in own]), strict=True):
                names[side.source] = Made(name, role)
            described.append((name, own, sizes))
    for name, own, sizes in described:
        measures = []
        for numbered, size in zip(_numbered([size.name for size in sizes]), sizes, strict=True):
            round_faces = tuple(dict.fromkeys(names[key_of[side.source]] for side in size.sides))
            measures.append(DrawnSize(numbered, body.value(size.terms), round_faces, size.terms, size.span))
        steps.append(Drawn(name, tuple(measures), (0, 0), tuple(names[side.source] for side in own)))
    return [names[sources[0]] for sources in faces], steps


class _Sweeps:
    def __init__(self, sweeps: Sequence[Sweep], faces: Sequence[Sequence[Source]], boxes: Floats) -> None:
        self.faces, self.boxes, self.levels = faces, boxes, levels_of(sweeps)
        self.sweeps, self.numbers, self.starts = sweeps, numbers_of(sweeps), offsets_of(sweeps).tolist()
        self.size = float(np.ptp(np.vstack([bounds(sweep) for sweep in sweeps]), axis=0).max())
        self.exact = 100 * EXACT * self.size

    def value(self, terms: Terms) -> float:
        return float(sum(self.numbers[column] * factor for column, factor in terms))

    def groups(self) -> list[list[int]]:
        """Returns the sweeps of each step. Coaxial cuts that touch are one, and so are turnings that share a face."""
        joined, turned = DisjointSet(range(len(self.sweeps))), [k for k, each in enumerate(self.sweeps) if each.turned]
        for sources in self.faces:
            round_ones = [k for k, n in sources if k in turned and self.side((k, n)).radii]
            for first, second in combinations(round_ones, 2):
                if self.sweeps[first].adds == self.sweeps[second].adds:
                    joined.merge(first, second)
        for first, second in combinations((k for k in turned if not self.sweeps[k].adds), 2):
            a, b = self.sweeps[first], self.sweeps[second]
            (low, high), (start, end) = (np.sort(each.profile[:, 1])[[0, -1]] for each in (a, b))
            apart = max(start - high, low - end, *np.abs(a.place - b.place))
            if a.axis == b.axis and apart < self.exact and self._is_bore(a, b):
                joined.merge(first, second)
        return sorted(map(sorted, joined.subsets()))

    def side(self, source: Source) -> _Side:
        index, side = source
        sweep, count = self.sweeps[index], len(self.sweeps[index].profile)
        if side >= count:
            return _Side(source, ("start", "end")[side - count])
        first, second = (self.starts[index] + 5 * (k % count) for k in (side, side + 1))
        (u, v, centre, _, radius), (du, dv) = (
            sweep.profile[side],
            (sweep.profile[(side + 1) % count] - sweep.profile[side])[:2],
        )
        own: Terms = ((first + RADIUS, float(np.sign(radius))),)
        if not sweep.turned:
            is_square = min(abs(du), abs(dv)) < self.exact
            return _Side(source, "arc", radii=(own,)) if radius else _Side(source, "flat" if is_square else "slope")
        levels, radii = _in_order(first + 1, second + 1, dv), _in_order(first, second, -du)
        if radius:
            return _Side(source, "torus" if abs(centre) > self.exact else "sphere", min(v, v + dv), (own,), levels)
        if abs(dv) < self.exact:
            return _Side(source, "start" if du > 0 else "end", v)
        if abs(du) < self.exact:
            return _Side(source, "cylinder", min(v, v + dv), radii[:1], levels)
        is_bevel = abs(abs(du) - abs(dv)) < 0.1 * abs(dv) < 0.1 * BEVEL * max(u, u + du)
        return _Side(source, "bevel" if is_bevel else "cone", min(v, v + dv), radii, levels)

    def turned(self, group: list[int], sides: list[_Side]) -> Description:
        sweeps, round_ones = [self.sweeps[k] for k in group], [side for side in sides if side.radii]
        kinds, roles = {side.surface for side in round_ones}, {side: side.surface for side in sides if not side.radii}
        straight = [side for side in round_ones if side.surface not in ("sphere", "torus")]
        diameters = [_Sized("diameter", _times(2, terms), own) for terms, own in self._alike(straight)]
        radii = [
            _Sized("radius", terms, own) for terms, own in self._alike([s for s in round_ones if s not in straight])
        ]
        length = self._span("length", sweeps[0].axis, group, round_ones)
        if not sweeps[0].adds and straight and self._is_bore(*sweeps):
            return self._hole(sides, diameters[::-1], radii, length)
        noun = (ADDED if sweeps[0].adds else REMOVED).get(min(kinds) if len(kinds) == 1 else "")
        noun = noun or ("revolve" if sweeps[0].adds else "groove")
        if noun == "chamfer":
            return noun, roles, [_Sized("distance", length.terms, straight, length.span), *diameters[:1]]
        if noun == "round" and not roles and len(sides) == 1 and np.ptp(sweeps[0].profile[:, 2:], axis=0).max() == 0:
            centre = self.starts[group[0]] + 2
            return "ring", roles, [_Sized("diameter", ((centre, 2.0),)), *radii]
        if (
            noun == "dome"
            and len(sides) == 1
            and abs(self.value(length.terms) - 2 * self.value(radii[0].terms)) < self.exact
        ):
            return "ball", roles, [_Sized("diameter", _times(2, radii[0].terms), round_ones)]
        if noun == "cylinder" and len(diameters) == 2 and not self._is_bore(*sweeps):
            roles |= dict.fromkeys(diameters[1].sides, "bore")
            noun, diameters[1] = "tube", diameters[1]._replace(name="bore")
        return noun, roles, [*diameters, *radii, *[length] * (noun not in ("round", "dome"))]

    def extruded(self, group: list[int], sides: list[_Side]) -> Description:
        sweep, roles = self.sweeps[group[0]], {side: side.surface for side in sides if side.surface in ("start", "end")}
        walls = [side for side in sides if side not in roles]
        roles |= {side: f"side {side.source[1] + 1}" for side in walls}
        radii = [_Sized("radius", terms, own) for terms, own in self._alike([side for side in walls if side.radii])]
        spans = [self._span(size, axis, group, sides) for axis, size in enumerate(ALONG)]
        legs = [spans[axis] for axis in sorted(sweep.across)]
        if len(sweep.profile) == 3 and len(walls) == 1 and walls[0].surface != "flat":
            if radii:
                return "round", roles, radii
            if max(self.value(leg.terms) for leg in legs) < BEVEL * self.size:
                return "chamfer", roles, legs
        if not sweep.adds:
            is_slot = np.count_nonzero(np.abs(sweep.turns - np.pi) < 1e-6) and len(sweep.profile) == 4
            return "slot" if is_slot else "cut", roles, [*spans, *radii]
        is_block = len(sweep.profile) == 4 and all(self.side((group[0], k)).surface == "flat" for k in range(4))
        return "block" if is_block else "extrusion", roles, [*spans, *radii]

    def _hole(self, sides: list[_Side], diameters: list[_Sized], radii: list[_Sized], length: _Sized) -> Description:
        """Returns a hole whose narrowest cylinder is its bore. Anything wider is a counterbore or a countersink."""
        is_bore = [any(side.surface == "cylinder" for side in size.sides) for size in diameters]
        narrowest, roles, sizes = is_bore.index(True) if any(is_bore) else 0, dict[_Side, str](), []
        for place, (_, terms, own, _) in list(enumerate(diameters))[narrowest:]:
            size = "diameter" if place == narrowest else "counterbore" if is_bore[place] else "countersink"
            own = [side for side in own if side.surface == "cylinder"] or own
            roles |= dict.fromkeys(own, f"{size} side".removeprefix("diameter "))
            sizes.append(_Sized(size, terms, own))
            if size == "counterbore":
                sizes.append(_Sized("counterbore depth", _between(own[0].levels[0], own[-1].levels[1])))
        for side in sides:
            rim = self.sweeps[side.source[0]].profile[:, 0]
            is_wide = rim.max() > self.value(sizes[0].terms) / 2 + self.exact
            roles.setdefault(side, "tip" if side.radii else "counterbore end" if is_wide else "end")
        is_blind = not {"end", "tip"}.isdisjoint(roles.values())
        return "hole", roles, [*sizes[:1], *[length._replace(name="depth")] * is_blind, *sizes[1:], *radii]

    def _is_bore(self, *sweeps: Sweep) -> bool:
        return all(sweep.profile[:, 0].min() < self.exact for sweep in sweeps)

    def _alike(self, sides: list[_Side]) -> Iterator[tuple[Terms, list[_Side]]]:
        """Yields each distinct radius, greatest first, with the sides whose own, or greater, radius it is."""
        last = np.inf
        for terms in sorted((terms for side in sides for terms in side.radii), key=self.value, reverse=True):
            if self.exact < (radius := self.value(terms)) < last - self.exact:
                yield terms, [side for side in sides if abs(self.value(side.radii[0]) - radius) < self.exact]
                last = radius

    def _span(self, name: str, axis: int, group: list[int], sides: list[_Side]) -> _Sized:
        """Returns how far some sweeps reach along an axis. Where their sides are buried in others does not count."""
        levels, sources = self.levels, {side.source for side in sides}
        rows = np.flatnonzero((levels.groups == axis) & (levels.kinds != CENTRE))
        own = rows[np.isin(np.searchsorted(self.starts, levels.columns[rows, 0], "right") - 1, group)]
        ends = own[levels.values[own].argsort()[[0, -1]]]
        shown = self.boxes[[not sources.isdisjoint(face) for face in self.faces], :, axis]
        for end, level in enumerate((shown.min(), shown.max()) if len(shown) and np.ptp(shown) > self.exact else ()):
            there = rows[np.abs(levels.values[rows] - level) < self.exact]
            if len(there) and levels.values[ends[0]] + self.exact < level < levels.values[ends[1]] - self.exact:
                ends[end] = there[0]
        low, high = (
            tuple(term for term in zip(levels.columns[k].tolist(), levels.factors[k].tolist(), strict=True) if term[1])
            for k in ends
        )
        return _Sized(name, _between(low, high), (), (axis, self.value(low), self.value(high)))


def _in_order(first: int, second: int, rise: float) -> tuple[Terms, ...]:
    return (((first, 1.0),), ((second, 1.0),))[:: 1 if rise >= 0 else -1]


def _times(factor: float, terms: Terms) -> Terms:
    return tuple((column, factor * own) for column, own in terms)


def _between(low: Terms, high: Terms) -> Terms:
    return high + _times(-1, low)


def _numbered(words: list[str]) -> list[str]:
    """Returns the words with a number on each repeat, as in "side", "side 2"."""
    seen, numbered = Counter[str](), []
    for word in words:
        seen[word] += 1
        numbered.append(f"{word} {seen[word]}" if seen[word] > 1 else word)
    return numbered
