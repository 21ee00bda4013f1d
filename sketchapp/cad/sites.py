"""Where each hole, boss, outline and rib is, and where a pattern puts its copies. No kernel is needed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np

from sketchapp.cad import measure
from sketchapp.cad.frames import FaceFrame
from sketchapp.cad.references import NEAR, Datums
from sketchapp.geometry.arrays import Floats, diagonal, unit
from sketchapp.geometry.features import Cut, Hole, Pad, Placed, Revolve, Rib, Round
from sketchapp.geometry.naming import FaceName, Made
from sketchapp.geometry.outlines import Circle
from sketchapp.geometry.patterns import MOST_COPIES, WAYS, Grid, Mirror, Pattern, Ring


@dataclass(frozen=True, eq=False)
class Site:
    """One place where a feature is made: its own, or that of a copy."""

    feature: Placed
    face: FaceName  # as a key
    frame: FaceFrame  # about its centre, on that face
    middle: Floats  # of that face
    line: Floats | None = None  # in the frame: a revolve's axis as a point and a direction, or a rib's two legs
    pattern: str = ""  # that made this copy
    copy: str = ""

    @property
    def by(self) -> str:
        return self.pattern or self.feature.name

    def made(self, role: str, *of: FaceName) -> Made:
        return Made(self.by, f"{self.feature.name} {self.copy} {role}" if self.pattern else role, of)

    @cached_property
    def ring(self) -> Floats:
        """The (k, 2) points of its outline in the frame, or only the centre if it has none."""
        feature = self.feature
        if isinstance(feature, Rib) or feature.outline is None:
            return np.zeros((1, 2))
        return (Circle(feature.mouth) if isinstance(feature, Hole) else feature.outline).ring()

    @cached_property
    def reach(self) -> float:
        """How far its outline reaches from its centre."""
        return float(np.linalg.norm(self.ring, axis=1).max())


def site_of(feature: Placed, datums: Datums) -> Site:
    """Returns where a feature goes. Raises ValueError, naming the cause, if it has no place."""
    if isinstance(feature, Rib):
        return _rib_site(feature, datums)
    face = feature.face
    whole = datums.frame(face, inside=isinstance(feature, Round | Cut | Pad) and feature.inside)
    if feature.outline and not isinstance(feature.outline, Circle):
        _check_direction(feature, datums)
    frame = datums.shifted(face, _followed(feature, datums, whole), feature.offsets)
    if isinstance(feature, Round) and not isinstance(face, Made):
        solid = datums.drawn.solid
        if not measure.lies_within(solid.vertices, solid.faces[datums.drawn.face(face)], frame.origin):
            raise ValueError("its centre is off its face")
    line = _axis(feature, datums, frame) if isinstance(feature, Revolve) else None
    return Site(feature, datums.key(face), frame, whole.origin, line)


def members_of(pattern: Pattern, sites: Mapping[str, Sequence[Site]]) -> list[Site]:
    """Returns what it repeats, in the order that those were made."""
    if missing := [name for name in pattern.of if name not in sites]:
        raise ValueError(f"there is no {missing[0]} before it that can be repeated")
    return list(dict.fromkeys(site for name in sites if name in pattern.of for site in sites[name]))


def copies_of(pattern: Pattern, members: Sequence[Site], datums: Datums) -> list[Site]:
    _check_direction(members[0].feature, datums)
    if any(not isinstance(site.feature, Rib) and site.feature.outline is None for site in members):
        raise ValueError("a whole face cannot be repeated")
    motions = list(_motions(pattern, members[0], datums))
    if len(motions) * len(members) > 2 * MOST_COPIES:
        raise ValueError(f"it would make over {2 * MOST_COPIES:,} copies")
    return [
        replace(
            site,
            frame=FaceFrame(turn @ site.frame.origin + step, site.frame.axes @ turn.T),
            pattern=pattern.name,
            copy=f"{site.copy} {label}".strip(),
        )
        for site in members
        for label, turn, step in motions
    ]


def _motions(pattern: Pattern, first: Site, datums: Datums) -> Iterator[tuple[str, Floats, Floats]]:
    """Yields, for each copy, a label and the (3, 3) matrix and the step that take the original to it."""
    axes = first.frame.axes
    if isinstance(pattern, Mirror):
        way, solid = axes[WAYS.index(pattern.along)], datums.drawn.solid
        levels = solid.vertices[solid.edges.ravel()] @ way
        if datums.axis is not None and abs(way @ datums.axis[1]) < 1e-6:
            levels = datums.axis[:1] @ way
        yield "mirrored", np.eye(3) - 2 * np.outer(way, way), way * (levels.min() + levels.max())
    elif isinstance(pattern, Ring):
        for k in range(1, pattern.count):
            cos, sin = _turned(k * (pattern.pitch or 360 / pattern.count))
            turn = axes.T @ np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]]) @ axes
            yield f"{k + 1}", turn, first.middle - turn @ first.middle
    elif isinstance(pattern, Grid):
        for i, j in list(product(*map(range, pattern.counts)))[1:]:
            yield f"{i + 1},{j + 1}", np.eye(3), np.multiply((i, j), pattern.pitches) @ axes[:2]
    else:
        for k in range(1, pattern.count):
            yield f"{k + 1}", np.eye(3), k * pattern.pitch * _turned(pattern.angle) @ axes[:2]


def _turned(degrees: float) -> Floats:
    return np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])


def _check_direction(feature: Placed, datums: Datums) -> None:
    if not (isinstance(feature, Rib) or isinstance(feature.face, Made) or datums.drawn.is_oriented(feature.face)):
        raise ValueError("the edge that gave its width a direction is gone")


def _followed(feature: Placed, datums: Datums, frame: FaceFrame) -> FaceFrame:
    """Returns the frame, moved by the affine map that best takes the face's corners to where they now are."""
    if not (isinstance(feature, Round) and feature.around) or isinstance(feature.face, Made):
        return frame
    solid = datums.drawn.solid
    still = np.isin(feature.face, np.concatenate(solid.faces[datums.drawn.face(feature.face)]))
    before, now = np.array(feature.around)[still], solid.vertices[np.array(feature.face)[still]]
    table = np.column_stack([before / (diagonal(before) or 1), np.ones(len(before))])
    mapping, _, rank, _ = np.linalg.lstsq(table, now, rcond=1e-6)
    if rank < 3:
        raise ValueError("too little of its face is left")
    return frame.about(frame.at(frame.local(mapping[2])[:2]))


def _axis(revolve: Revolve, datums: Datums, frame: FaceFrame) -> Floats:
    if not isinstance(revolve.axis, int):
        point, way = datums.line(revolve.axis)
        line = np.array([frame.local(point), frame.axes @ way])
        if np.abs(line[:, 2]).max() > 100 * NEAR:
            raise ValueError("its axis is not in the plane of its face")
        return line
    assert revolve.outline
    corners = np.insert(revolve.outline.path()[0], 2, 0.0, axis=1)
    start, end = corners[revolve.axis], corners[(revolve.axis + 1) % len(corners)]
    return np.array([start, unit(end - start)])


def _rib_site(rib: Rib, datums: Datums) -> Site:
    names = datums.beside(rib.edge)
    first, second = (datums.frame(name).normal for name in names)
    if np.linalg.norm(np.cross(first, second)) < 1e-3:
        raise ValueError("it needs two faces that meet at an angle")
    middle, along = datums.line(rib.edge)
    legs = unit(np.array([second - first * (first @ second), first - second * (first @ second)]))
    frame = datums.shifted(names[0], FaceFrame(middle, np.array([along, legs[0], first])), rib.offsets)
    if abs(legs[0] @ (frame.origin - middle)) > NEAR:
        raise ValueError("it must be measured from a side that is square to its edge")
    return Site(rib, names[0], frame, middle, (legs * [[rib.length], [rib.height or rib.length]]) @ frame.axes.T)
