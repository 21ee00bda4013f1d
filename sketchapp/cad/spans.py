"""Which sizes a sheet states: those that were typed, then just enough others to fix every level along each axis."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from sketchapp.cad import measure
from sketchapp.cad.measure import axis_of
from sketchapp.cad.part import Part
from sketchapp.cad.sites import Site
from sketchapp.geometry.arrays import Floats
from sketchapp.geometry.design import Distance, Length
from sketchapp.geometry.features import Marking, Revolve, Rib

MOST_LEVELS = 12  # along one axis; with more, the steps between them would bury the view
SAME = 4  # decimals of a millimetre


@dataclass(frozen=True, eq=False)
class Span:
    axis: int
    low: float
    high: float
    facing: int | None = None  # the axis of a feature that it places, along which it is best seen
    pitches: int = 1  # how many equal steps it is made of


def alike_sites(part: Part) -> dict[tuple[str, str, int | None], list[Site]]:
    """The features that have a centre, copies included, by their kind, their sizes and the axis that they face."""
    groups = defaultdict(list)
    for site in part.build.all_sites:
        feature = site.feature
        if isinstance(feature, Rib) or not (isinstance(feature, Marking | Revolve) or feature.outline is None):
            groups[feature.noun, feature.label(part.solid.design.unit), axis_of(site.frame.normal)].append(site)
    return groups


def spans_of(part: Part, box: Floats) -> list[Span]:
    """`box` is the least and the greatest corner of the part."""
    groups = list(alike_sites(part).values())
    stated = [*_typed(part), *(Span(axis, *box[:, axis]) for axis in range(3))]
    others = [*(span for sites in groups if any(site.pattern for site in sites) for span in _pitches(sites))]
    others += [*_offsets(part, groups), *_steps(part), *(span for sites in groups for span in _pitches(sites))]
    fixed = DisjointSet()
    chosen: dict[object, Span] = {}
    for span in (*stated, *others, *(span for sites in groups for span in _from_main_faces(sites, box))):
        ends = [(span.axis, round(level, SAME)) for level in np.linspace(span.low, span.high, span.pitches + 1)]
        for end in ends:
            fixed.add(end)
        if any([fixed.merge(ends[0], end) for end in ends]) or span in stated:  # noqa: C419, as each must be merged
            chosen.setdefault(tuple(ends), span)
    return list(chosen.values())


def _typed(part: Part) -> Iterator[Span]:
    for item in part.solid.design.dimensions:
        if isinstance(item, Length | Distance):
            yield from _between(*measure.ends_of(item, part.solid))


def _offsets(part: Part, groups: Sequence[Sequence[Site]]) -> Iterator[Span]:
    """Those from the drawn body. One from a face that a feature made is given from a main face instead."""
    for site in (site for sites in groups for site in sites if not site.pattern):
        for datum, offset in site.feature.offsets:
            if isinstance(datum, tuple):
                centre, way = site.frame.origin, part.build.datums.rule(site.face, site.frame, datum)[1]
                yield from _between(centre, centre - offset * way, axis_of(site.frame.normal))


def _between(start: Floats, end: Floats, facing: int | None = None) -> Iterator[Span]:
    if (axis := axis_of(end - start)) is not None:
        yield Span(axis, min(start[axis], end[axis]), max(start[axis], end[axis]), facing)


def _steps(part: Part) -> Iterator[Span]:
    """From each level of the drawn body's corners to the next, shortest first."""
    solid = part.solid
    turned = [site for site in part.build.all_sites if isinstance(site.feature, Revolve) and not site.feature.outline]
    for axis in range(3):
        levels = np.unique(solid.vertices[solid.edges.ravel(), axis].round(SAME))
        if len(levels) <= MOST_LEVELS and not any(axis_of(site.frame.normal) == axis for site in turned):
            yield from (Span(axis, *pair) for pair in sorted(pairwise(levels), key=lambda pair: pair[1] - pair[0]))


def _pitches(sites: Sequence[Site]) -> Iterator[Span]:
    """From each level of centres to the next, with a run of equal steps as one."""
    for axis, levels in _levels(sites):
        runs = [list(run) for _, run in groupby(pairwise(levels), lambda pair: round(pair[1] - pair[0], SAME - 1))]
        if len(runs) <= MOST_LEVELS:
            yield from (Span(axis, run[0][0], run[-1][1], axis_of(sites[0].frame.normal), len(run)) for run in runs)


def _from_main_faces(sites: Sequence[Site], box: Floats) -> Iterator[Span]:
    """From whichever side of the part is nearer to the first or the last of the centres."""
    for axis, levels in _levels(sites):
        ends = min(
            [(box[0, axis], levels[0]), (levels[-1], box[1, axis])], key=lambda pair: round(pair[1] - pair[0], SAME)
        )
        yield Span(axis, *ends, axis_of(sites[0].frame.normal))


def _levels(sites: Sequence[Site]) -> Iterator[tuple[int, Floats]]:
    first, centres = sites[0], np.array([site.frame.origin for site in sites]).round(SAME)
    for axis in range(3):
        free = (
            axis == axis_of(first.frame.axes[0])
            if isinstance(first.feature, Rib)
            else axis != axis_of(first.frame.normal)
        )
        if free:
            yield axis, np.unique(centres[:, axis])
