"""The steps of a part's history, as plain values. Lengths are millimetres, and may be given as text, such as "3 cm"."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any, Self

from msgspec.structs import replace

from sketchapp.geometry.feature_base import FeatureBase
from sketchapp.geometry.lengths import LONGEST, figure, millimetres, number_in, text_in, turn
from sketchapp.geometry.naming import (
    Between,
    Change,
    Corners,
    Made,
    Offsets,
    changed_offsets,
    edge_name,
    face_name,
    offset_list,
    optional,
)
from sketchapp.geometry.outlines import Circle, Outline
from sketchapp.geometry.patterns import Pattern
from sketchapp.geometry.screws import screw_named


class _OnFace(FeatureBase, frozen=True):
    face: Corners | Made

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check(face=face_name)

    def changed(self, change: Change) -> Self:
        return replace(self, face=change(self.face))


class Hollow(_OnFace, frozen=True):
    """Leaves walls of one thickness, with `face` open."""

    thickness: float

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check(thickness=millimetres)

    @property
    def subject(self) -> Hashable:
        """A part has one."""
        return self.noun

    def label(self, unit: str) -> str:
        return f"{text_in(unit, self.thickness)} walls"


class Split(_OnFace, frozen=True):
    """Parts a lid from the body, `depth` below a face. A hollow's open face is closed over first.

    The lid's lip reaches `lip` further into the hollow, `clearance` short of its walls.
    """

    depth: float
    lip: float | None = None
    clearance: float = 0.2

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check(depth=millimetres, lip=optional(millimetres), clearance=millimetres)

    def label(self, unit: str) -> str:
        return f"{text_in(unit, self.depth)} lid" + (f", {text_in(unit, self.lip)} lip" if self.lip else "")


class _Round(_OnFace, frozen=True):
    """A cylinder square to a face. It is in the middle of the face, unless `around` or `offsets` say otherwise."""

    diameter: float
    depth: float | None = None
    offsets: Offsets = ()  # of its centre, from up to two edges or faces; may be given as a dict
    inside: bool = False  # it starts from the inner side of a hollow's wall
    # Where each corner of `face` was, in the face's plane, with the centre at (0, 0). As they move, it follows.
    around: tuple[tuple[float, float], ...] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check(diameter=lambda size: screw.clearance if (screw := screw_named(size)) else millimetres(size))
        self._check(depth=optional(millimetres), offsets=offset_list, inside=bool)
        self._check(around=lambda points: tuple((float(x), float(y)) for x, y in points))
        counts = (0,) if isinstance(self.face, Made) else (0, len(self.face))
        if len(self.around) not in counts or not all(abs(c) <= LONGEST for point in self.around for c in point):
            raise ValueError(f"a {self.noun} needs a usable point in `around` for each corner of its face, or none")

    @property
    def outline(self) -> Circle:
        """Its circle, without its offsets."""
        return Circle(self.diameter)

    def changed(self, change: Change) -> Self:
        return replace(self, face=change(self.face), offsets=changed_offsets(self.offsets, change))


class Hole(_Round, frozen=True):
    """With no `depth` it goes through the wall that it starts in. On a boss or a pad, it starts from the top."""

    countersink: float | None = None  # the diameter, at the face, of a 90° cone
    counterbore: tuple[float, float] | None = None  # its diameter and depth
    drawn: bool = False  # it stands for the drawing's own hole of its name, and its guessed sizes follow that

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check(countersink=optional(_countersink), counterbore=optional(_counterbore), drawn=bool)
        if self.countersink and self.counterbore:
            raise ValueError("a hole has a countersink or a counterbore, not both")
        if (self.countersink or self.counterbore) and self.mouth <= self.diameter:
            raise ValueError("a countersink or counterbore must be wider than its hole")
        recess = self.counterbore[1] if self.counterbore else (self.mouth - self.diameter) / 2
        if self.depth and recess >= self.depth:
            raise ValueError("a hole must be deeper than its countersink or counterbore")

    @property
    def mouth(self) -> float:
        """Its diameter at the face."""
        return self.counterbore[0] if self.counterbore else self.countersink or self.diameter

    def label(self, unit: str) -> str:
        parts = [f"Ø{text_in(unit, self.diameter)}", self.depth and f"{text_in(unit, self.depth)} deep"]
        parts += [self.countersink and f"countersunk Ø{number_in(unit, self.countersink)}"]
        parts += [self.counterbore and "counterbored Ø" + " × ".join(number_in(unit, mm) for mm in self.counterbore)]
        return ", ".join(part for part in parts if isinstance(part, str))


class Boss(_Round, frozen=True):
    """Its `depth` is how far it stands out."""

    drawn: bool = False  # as for a hole

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check(drawn=bool)
        if self.depth is None:
            raise ValueError("a boss needs a height")

    def label(self, unit: str) -> str:
        return f"Ø{text_in(unit, self.diameter)}, {text_in(unit, self.depth or 0)} high"


class _Outlined(_OnFace, frozen=True):
    outline: Outline | None  # None is the whole face

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check(outline=_outline)

    @property
    def offsets(self) -> Offsets:
        return self.outline.offsets if self.outline else ()

    def changed(self, change: Change) -> Self:
        return replace(self, face=change(self.face), outline=self.outline and self.outline.changed(change))

    def label(self, unit: str) -> str:
        return self.outline.label(unit) if self.outline else "face"


class Marking(_Outlined, frozen=True):
    """An outline that waits on a face to be pushed, pulled or revolved. It changes nothing."""

    outline: Outline

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.outline is None:
            raise ValueError("a marking needs an outline")


class Cut(_Outlined, frozen=True):
    """With no `depth` it goes through the wall that it starts in."""

    depth: float | None = None
    inside: bool = False  # it starts from the inner side of a hollow's wall

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check(depth=optional(millimetres), inside=bool)

    def label(self, unit: str) -> str:
        return f"{super().label(unit)}, " + (f"{text_in(unit, self.depth)} deep" if self.depth else "through")


class Pad(_Outlined, frozen=True):
    height: float
    inside: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check(height=millimetres, inside=bool)

    def label(self, unit: str) -> str:
        return f"{super().label(unit)}, {text_in(unit, self.height)} high"


class Revolve(_Outlined, frozen=True):
    """Turns an outline about a straight edge, or about its own side of that number.

    With no outline it turns the face itself, and the result takes the place of the body.
    """

    axis: int | Corners | Between
    angle: float = 360.0
    cut: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check(axis=lambda axis: axis if isinstance(axis, int) else edge_name(axis), angle=turn, cut=bool)
        if isinstance(self.axis, int) and not (self.outline and 0 <= self.axis < len(self.outline.path()[0])):
            raise ValueError(f"the outline has no side {self.axis} to turn about")
        if not self.angle or (self.cut and not self.outline):
            raise ValueError("a revolve needs an angle and, to cut, an outline")

    def changed(self, change: Change) -> Self:
        return replace(super().changed(change), axis=self.axis if isinstance(self.axis, int) else change(self.axis))

    def label(self, unit: str) -> str:
        return f"{figure(self.angle)}°"


class _Blend(FeatureBase, frozen=True):
    edges: tuple[Corners | Between, ...]

    def __post_init__(self: Any) -> None:
        super().__post_init__()
        self._check(edges=lambda edges: tuple(map(edge_name, edges)), faces=lambda faces: tuple(map(face_name, faces)))
        if not (self.edges or self.faces):
            raise ValueError(f"a {self.noun} needs an edge")

    def changed(self: Any, change: Change) -> Any:
        return replace(self, edges=tuple(map(change, self.edges)), faces=tuple(map(change, self.faces)))


class Fillet(_Blend, frozen=True):
    radius: float
    faces: tuple[Corners | Made, ...] = ()  # all of whose sharp edges are rounded too

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check(radius=millimetres)

    def label(self, unit: str) -> str:
        return f"R{text_in(unit, self.radius)}"


class Chamfer(_Blend, frozen=True):
    distance: float  # from the edge, along each face
    faces: tuple[Corners | Made, ...] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check(distance=millimetres)

    def label(self, unit: str) -> str:
        return text_in(unit, self.distance)


class Rib(FeatureBase, frozen=True):
    """A triangular web across an inside edge, reaching `length` along its first face and `height` along its second.

    It is in the middle of the edge, unless its own middle is given an offset from a side.
    """

    edge: Corners | Between
    thickness: float
    length: float
    height: float | None = None  # the same as its length
    offsets: Offsets = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check(edge=edge_name, thickness=millimetres, length=millimetres)
        self._check(height=optional(millimetres), offsets=offset_list)

    def changed(self, change: Change) -> Self:
        return replace(self, edge=change(self.edge), offsets=changed_offsets(self.offsets, change))

    def label(self, unit: str) -> str:
        legs = (number_in(unit, leg) for leg in (self.length, self.height or self.length))
        return f"{text_in(unit, self.thickness)} thick, {' × '.join(legs)}"


Round = Hole | Boss
Blend = Fillet | Chamfer
OnOutline = Marking | Cut | Pad | Revolve
Placed = Round | OnOutline | Rib  # it has a site of its own, and so can be repeated
Feature = Placed | Blend | Pattern | Hollow | Split


def _outline(outline: object) -> object:
    if not isinstance(outline, Outline | None):
        raise TypeError
    return outline


def _countersink(size: Any) -> float:
    return screw.countersink if (screw := screw_named(size)) else millimetres(size)


def _counterbore(size: Any) -> tuple[float, float]:
    if screw := screw_named(size):
        return screw.counterbore, screw.counterbore_depth
    if isinstance(size, str) or len(size) != 2:
        raise TypeError
    return millimetres(size[0]), millimetres(size[1])
