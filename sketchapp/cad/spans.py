"""Which sizes a sheet states: those that were typed, then just enough others to fix every level along each axis."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from sketchapp.cad import measure
from sketchapp.cad.drawn_circles import circles_of
from sketchapp.cad.measure import axis_of
from sketchapp.cad.part import Part
from sketchapp.cad.sites import Site
from sketchapp.geometry.arrays import Floats
from sketchapp.geometry.design import Distance, Length, Size
from sketchapp.geometry.features import Marking, Revolve, Rib
from sketchapp.geometry.solid import Solid

MOST_LEVELS = 12  # along one axis; with more, the steps between them would bury the view
SAME = 4  # decimals of a millimetre


@dataclass(frozen=True, eq=False)
class Span:
    axis: int
    low: float
    high: float
    facing: int | None = None  # the axis of a feature that it places, along which it is best seen
    pitches: int = 1  # how many equal steps it is made of


class _Centres(NamedTuple):
    """Of things that are alike."""

    points: Floats  # (n, 3)
    facing: int | None
    free: list[int]  # the axes along which they must be placed

    @classmethod
    def of(cls, sites: Sequence[Site]) -> "_Centres":
        first = sites[0]
        facing, is_rib = axis_of(first.frame.normal), isinstance(first.feature, Rib)
        free = [axis for axis in range(3) if (axis == axis_of(first.frame.axes[0]) if is_rib else axis != facing)]
        return cls(np.array([site.frame.origin for site in sites]), facing, free)

    @property
    def levels(self) -> list[tuple[int, Floats]]:
        return [(axis, np.unique(self.points[:, axis].round(SAME))) for axis in self.free]


def alike_sites(part: Part) -> dict[tuple[str, str, int | None], list[Site]]:
    """Returns the sites that have a centre, copies included, by their kind, their sizes and the axis that they face."""
    groups = defaultdict(list)
    for site in part.build.all_sites:
        feature = site.feature
        if isinstance(feature, Rib) or not (isinstance(feature, Marking | Revolve) or feature.outline is None):
            groups[feature.noun, feature.label(part.solid.design.unit), axis_of(site.frame.normal)].append(site)
    return groups


def spans_of(part: Part, box: Floats) -> list[Span]:
    """Returns the sizes to state. `box` is the least and the greatest corner of the part."""
    groups = list(alike_sites(part).values())
    drawn = list(_drawn_centres(part.solid, box))
    stated = [*_typed(part), *(Span(axis, *box[:, axis]) for axis in range(3))]
    pitches = [list(_pitches(_Centres.of(sites))) for sites in groups]
    others = [span for sites, own in zip(groups, pitches, strict=True) if any(s.pattern for s in sites) for span in own]
    others += [*_offsets(part, groups), *_steps(part), *(span for own in pitches for span in own)]
    fixed = DisjointSet()
    chosen: dict[object, Span] = {}
    others += [span for sites in groups for span in _from_main_faces(_Centres.of(sites), box)]
    others += [span for centres in drawn for span in (*_pitches(centres), *_from_main_faces(centres, box))]
    for span in (*stated, *others):
        ends = [(span.axis, round(level, SAME)) for level in np.linspace(span.low, span.high, span.pitches + 1)]
        for end in ends:
            fixed.add(end)
        if any([fixed.merge(ends[0], end) for end in ends]) or span in stated:  # noqa: C419, as each must be merged
            chosen.setdefault(tuple(ends), span)
    return list(chosen.values())


def _drawn_centres(solid: Solid, box: Floats) -> Iterator[_Centres]:
    """Yields the centres of a curved body's circles, except those that are coaxial with the whole part."""
    for (_, axis), circles in circles_of(solid).items():
        if circles[0].centre is not None and axis is not None:
            centres, across = np.array([each.centre for each in circles]), [k for k in range(3) if k != axis]
            if np.abs(centres - box.mean(axis=0))[:, across].max() > 10**-SAME:
                yield _Centres(centres, axis, across)


def _typed(part: Part) -> Iterator[Span]:
    for item in part.solid.design.dimensions:
        if isinstance(item, Length | Distance):
            yield from _between(*measure.ends_of(item, part.solid))
        elif isinstance(item, Size):
            yield from (span for ends in measure.spans_round(item, part.solid)[:1] for span in _between(*ends))


def _offsets(part: Part, groups: Sequence[Sequence[Site]]) -> Iterator[Span]:
    """Yields the offsets from the drawn body. One from a face that a feature made is given from a main face instead."""
    for site in (site for sites in groups for site in sites if not site.pattern):
        for datum, offset in site.feature.offsets:
            if isinstance(datum, tuple):
                centre, way = site.frame.origin, part.build.datums.rule(site.face, site.frame, datum)[1]
                yield from _between(centre, centre - offset * way, axis_of(site.frame.normal))


def _between(start: Floats, end: Floats, facing: int | None = None) -> Iterator[Span]:
    if (axis := axis_of(end - start)) is not None:
        yield Span(axis, min(start[axis], end[axis]), max(start[axis], end[axis]), facing)


def _steps(part: Part) -> Iterator[Span]:
    """Yields a span from each level of the drawn body's corners to the next, shortest first."""
    solid = part.solid
    turned = [site for site in part.build.all_sites if isinstance(site.feature, Revolve) and not site.feature.outline]
    for axis in range(3):
        levels = np.unique(_sharp_levels(solid, axis).round(SAME))
        if len(levels) <= MOST_LEVELS and not any(axis_of(site.frame.normal) == axis for site in turned):
            yield from (Span(axis, *pair) for pair in sorted(pairwise(levels), key=lambda pair: pair[1] - pair[0]))


def _sharp_levels(solid: Solid, axis: int) -> Floats:
    """Returns where its corners are along an axis. On a curved solid, only flat faces and rims square to that count."""
    if not solid.curved:
        return solid.vertices[solid.edges.ravel(), axis]
    faces = [solid.faces[face][0] for face in np.flatnonzero(np.array(solid.curved.flat)[solid.patches])]
    levels = [solid.vertices[loop, axis] for loop in faces]
    sloped = [own for own, loop in zip(levels, faces, strict=True) if _is_sloped(solid.vertices[loop])]
    lengths = (Size(step.name, size.name, 1) for step in solid.drawn if step.noun != "hole" for size in step.measures)
    spans = (
        ends[:, axis] for size in lengths for ends in measure.spans_round(size, solid)[:1] if size.name == "length"
    )
    found = [own[:1] for own in levels if np.ptp(own) < 10**-SAME] + [[own.min(), own.max()] for own in sloped]
    return np.concatenate([np.empty(0), *found, *(ends for ends in spans if np.ptp(ends) > 10**-SAME)])


def _is_sloped(outline: Floats) -> bool:
    return bool(np.ptp(outline, axis=0).min() > 10**-SAME)


def _pitches(centres: _Centres) -> Iterator[Span]:
    """Yields a span from each level of centres to the next, with a run of equal steps as one."""
    for axis, levels in centres.levels:
        runs = [list(run) for _, run in groupby(pairwise(levels), lambda pair: round(pair[1] - pair[0], SAME - 1))]
        if len(runs) <= MOST_LEVELS:
            yield from (Span(axis, run[0][0], run[-1][1], centres.facing, len(run)) for run in runs)


def _from_main_faces(centres: _Centres, box: Floats) -> Iterator[Span]:
    """Yields a span from whichever side of the part is nearer to the first or the last of the centres."""
    for axis, levels in centres.levels:
        ends = min(
            [(box[0, axis], levels[0]), (levels[-1], box[1, axis])], key=lambda pair: round(pair[1] - pair[0], SAME)
        )
        yield Span(axis, *ends, centres.facing)
