"""Sizes that were drawn and not typed: finding them, rounding them, and stretching them with the body."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from msgspec.structs import replace

from sketchapp.cad import measure
from sketchapp.cad.references import Datums
from sketchapp.cad.sites import Site, site_of
from sketchapp.geometry.arrays import Floats
from sketchapp.geometry.design import Angle, Design, Dimension, Distance, Length, Size
from sketchapp.geometry.features import Placed, Revolve, Rib, Round
from sketchapp.geometry.lengths import MILLIMETRES, SHORTEST
from sketchapp.geometry.outlines import Polygon
from sketchapp.geometry.solid import Solid

MOST_GUESSES = 12  # of the drawn body: more would bury it in labels
SAME = 4  # decimals of a millimetre
OFFSETS = ("offset 1", "offset 2")
OUTLINE = "outline."  # begins the name of a size of a feature's outline


def size_of(feature: Any, name: str) -> Any:
    """Returns a feature's size by a name such as "depth", "outline.width" or "offset 1"."""
    if name in OFFSETS:
        return feature.offsets[OFFSETS.index(name)][1]
    if name.startswith(OUTLINE) and isinstance(feature.outline, Polygon):
        return float(np.ptp(feature.outline.ring(), axis=0)[int(name.endswith("height"))])
    return getattr(feature.outline if name.startswith(OUTLINE) else feature, name.removeprefix(OUTLINE))


def with_sizes(feature: Any, sizes: dict[str, Any]) -> Any:
    """Returns the feature with all of these sizes at once, since one may only make sense with another."""
    own = {name: value for name, value in sizes.items() if name not in OFFSETS and not name.startswith(OUTLINE)}
    inner = {name.removeprefix(OUTLINE): value for name, value in sizes.items() if name.startswith(OUTLINE)}
    if inner and isinstance(feature.outline, Polygon):
        now = np.ptp(feature.outline.ring(), axis=0)
        wanted = np.array([inner.get("width", now[0]), inner.get("height", now[1])])
        inner = {"points": (np.array(feature.outline.points) * wanted / now).tolist()}
    if sizes.keys() & {*OFFSETS}:
        offsets = [(edge, sizes.get(name, mm)) for name, (edge, mm) in zip(OFFSETS, feature.offsets, strict=False)]
        (own if isinstance(feature, Round | Rib) else inner)["offsets"] = offsets
    return replace(feature, **own, **({"outline": replace(feature.outline, **inner)} if inner else {}))


def round_number(mm: float, unit: str = "mm") -> float:
    """Returns the nearest whole millimetre, or half or tenth for a small size; or sixteenth of an inch."""
    size = abs(mm)
    step = (
        MILLIMETRES["in"] / (16 if size > 3 else 64)
        if unit == "in"
        else 1.0
        if size >= 5
        else 0.5
        if size >= 1
        else 0.1
    )
    return round(float(np.sign(mm)) * max(round(size / step), 1) * step, 6)


def guessed_dimensions(solid: Solid) -> Sequence[Length | Size]:
    """Returns the sizes of a placed solid's drawn body that have not been typed, the most telling first."""
    if not solid.curved:
        return _guessed_lengths(solid)
    found, spans = list[Size](), set[tuple[float, ...]]()
    for size in sorted(untyped_sizes(solid), key=lambda size: not measure.measure_of(size, solid).faces):
        if len(found) < MOST_GUESSES and (span := _levels(size, solid)) not in spans - {()}:
            found.append(size)
            spans.add(span)
    return found


def untyped_sizes(solid: Solid) -> list[Size]:
    """Returns the sizes of a placed solid's round things that no dimension gives, by name or by spanning the same."""
    typed = {item.subject for item in solid.design.dimensions}
    spans = {_levels(item, solid) for item in solid.design.dimensions if item not in solid.unmet} - {()}
    sizes = (
        Size(step.name, size.name, size.value)
        for step in solid.drawn
        for size in step.measures
        if size.value >= SHORTEST
    )
    return [size for size in sizes if size.subject not in typed and not (spans and _levels(size, solid) in spans)]


def _levels(item: Dimension, solid: Solid) -> tuple[float, ...]:
    """Returns the axis that a length follows and its two levels, or nothing if it is no such length."""
    if isinstance(item, Angle):
        return ()
    spans = measure.spans_round(item, solid) if isinstance(item, Size) else np.array([measure.ends_of(item, solid)])
    axis = measure.axis_of(spans[0, 1] - spans[0, 0]) if len(spans) else None
    return () if axis is None else (axis, *np.sort(spans[0, :, axis]).round(SAME).tolist())


def _guessed_lengths(solid: Solid) -> list[Length]:
    """Returns enough edges along its axes to fix what the typed dimensions leave free, longest first."""
    groups: dict[tuple[int, float], set[tuple[int, float]]] = {}

    def joins(start: Floats, end: Floats) -> bool:
        if (axis := measure.axis_of(end - start)) is None:
            return False
        first, second = (groups.setdefault(key := (axis, round(p[axis], SAME)), {key}) for p in (start, end))
        groups.update(dict.fromkeys(first | second, first | second))
        return second.isdisjoint(first)

    for item in solid.design.dimensions:
        if isinstance(item, Length | Distance) and item not in solid.unmet:
            joins(*measure.ends_of(item, solid))
    for turned in solid.design.of_kind(Revolve):  # only its face counts, however thick the body behind that is
        with suppress(ValueError):
            if turned.outline is None and isinstance(turned.face, tuple):
                normal = measure.normal(solid, solid.face_at(turned.face))
                levels = solid.vertices[solid.edges.ravel()] @ normal
                joins(levels.min() * normal, levels.max() * normal)
    edges = solid.edges if solid.skeleton is None else solid.skeleton
    middles = solid.vertices[edges].mean(axis=1)
    lengths = np.linalg.norm(np.diff(solid.vertices[edges], axis=1)[:, 0], axis=1)
    order = np.lexsort([middles @ [-1, 2, 1], -lengths.round(SAME)])
    found = [Length(tuple(edges[k].tolist()), lengths[k]) for k in order if joins(*solid.vertices[edges[k]])]
    return found[:MOST_GUESSES]


def rounded(solid: Solid, drawn: int) -> Design:
    """Returns a placed solid's design with every guess rounded and typed. `drawn` counts its own corners."""
    design, unit = solid.design, solid.design.unit
    for feature in design.features:
        if feature.guessed:
            sizes = {name: round_number(size_of(feature, name), unit) for name in feature.guessed}
            design = design.replacing(feature, replace(with_sizes(feature, sizes), guessed=()))
    guesses = [each for each in guessed_dimensions(solid) if max(each.corners, default=-1) < drawn]
    return design.adding(*(replace(each, value=round_number(each.value, unit)) for each in guesses))


def stretched(design: Design, datums: Datums, stretch: Floats) -> Design:
    """Returns the design with each guess scaled by the body's factor along each axis. `datums` are from before."""
    for feature in design.features:
        with suppress(ValueError):  # it has no place, and stays as it is
            if feature.guessed and isinstance(feature, Placed):
                ways = dict(_directions(site_of(feature, datums), datums))
                sizes = {
                    name: size_of(feature, name) * np.linalg.norm(ways[name] * stretch, axis=-1).mean()
                    for name in feature.guessed
                    if name in ways
                }
                design = design.replacing(feature, with_sizes(feature, sizes))
    return design


def _directions(site: Site, datums: Datums) -> Iterator[tuple[str, Floats]]:
    feature, axes = site.feature, site.frame.axes
    for name, (reference, _) in zip(OFFSETS, feature.offsets, strict=False):
        yield name, datums.rule(site.face, site.frame, reference)[1]
    yield from (("depth", axes[2]), ("height", axes[2]), ("diameter", axes[:2]))
    lengthways = getattr(getattr(feature, "outline", None), "angle", None)
    if lengthways is None:
        yield from ((OUTLINE + "width", axes[0]), (OUTLINE + "height", axes[1]), (OUTLINE + "diameter", axes[:2]))
    else:
        cos, sin = np.cos(np.radians(lengthways)), np.sin(np.radians(lengthways))
        yield from ((OUTLINE + "length", [cos, sin] @ axes[:2]), (OUTLINE + "width", [-sin, cos] @ axes[:2]))
