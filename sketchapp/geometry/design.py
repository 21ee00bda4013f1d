"""What makes a solid a part: typed dimensions, round holes and bosses, a hollow, and the face that it stands on.

Each item names corners of the drawing. A face is named by three or more of its corners. Lengths are kept in
millimetres, and may be given as text, such as "3 cm".
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, Self, TypeVar

from msgspec import Struct
from msgspec.structs import force_setattr, replace

from sketchapp.geometry.lengths import LONGEST, checked_unit, degrees, figure, millimetres, text_in

Edge = tuple[int, int]
Corners = tuple[int, ...]
Names = Mapping[int, int]
MOST_ITEMS = 500


class _Item(Struct, frozen=True, tag_field="kind", tag=str.lower, omit_defaults=True, forbid_unknown_fields=True):
    def _check(self, **checks: Callable[[Any], object]) -> None:
        """Items come from files and callers too."""
        for field, check in checks.items():
            try:
                force_setattr(self, field, check(getattr(self, field)))
            except TypeError:
                raise ValueError(f"{getattr(self, field)!r:.60} cannot be the {field} of a {self.noun}") from None

    @property
    def noun(self) -> str:
        return type(self).__name__.lower()


class Length(_Item, frozen=True):
    """From one corner to another, which need not share an edge."""

    edge: Edge
    value: float

    def __post_init__(self) -> None:
        self._check(edge=_edge, value=millimetres)

    @property
    def corners(self) -> Corners:
        return self.edge

    @property
    def subject(self) -> Hashable:
        return self.noun, frozenset(self.edge)

    def renamed(self, names: Names) -> Self:
        return replace(self, edge=_renamed(self.edge, names))

    def label(self, unit: str) -> str:
        return text_in(unit, self.value)


class _OfTwo(_Item, frozen=True):
    first: Corners
    second: Corners
    value: float

    @property
    def corners(self) -> Corners:
        return self.first + self.second

    @property
    def subject(self) -> Hashable:
        return self.noun, frozenset(map(frozenset, (self.first, self.second)))

    def renamed(self, names: Names) -> Self:
        return replace(self, first=_renamed(self.first, names), second=_renamed(self.second, names))


class Angle(_OfTwo, frozen=True):
    """In degrees, between two edges. They point away from a corner that they share, and otherwise as given."""

    def __post_init__(self) -> None:
        self._check(first=_edge, second=_edge, value=degrees)
        shared = set(self.first) & set(self.second)
        if len(shared) == 2:
            raise ValueError("an angle needs two different edges")

        def outwards(edge: Edge) -> Edge:
            return edge[::-1] if edge[1] in shared else edge

        self._check(first=outwards, second=outwards)

    def label(self, unit: str) -> str:
        return f"{figure(self.value)}°"


class Distance(_OfTwo, frozen=True):
    """Between two parallel faces."""

    def __post_init__(self) -> None:
        self._check(first=_face, second=_face, value=millimetres)

    def label(self, unit: str) -> str:
        return text_in(unit, self.value)


class _OnFace(_Item, frozen=True):
    face: Corners

    @property
    def corners(self) -> Corners:
        return self.face

    @property
    def subject(self) -> Hashable:
        """A part has one of each kind."""
        return self.noun

    def renamed(self, names: Names) -> Self:
        return replace(self, face=_renamed(self.face, names))


class Base(_OnFace, frozen=True):
    """The face that the part stands on."""

    def __post_init__(self) -> None:
        self._check(face=_face)

    def label(self, unit: str) -> str:
        return "Base"


class Hollow(_OnFace, frozen=True):
    """Leaves walls of one thickness, with `face` open."""

    thickness: float

    def __post_init__(self) -> None:
        self._check(face=_face, thickness=millimetres)

    def label(self, unit: str) -> str:
        return f"{text_in(unit, self.thickness)} walls"


class _Round(_OnFace, frozen=True):
    """A cylinder square to a face. It is in the middle of the face, unless `around` or `offsets` say otherwise."""

    diameter: float
    depth: float | None = None
    offsets: tuple[tuple[Edge, float], ...] = ()  # of its centre, from up to two edges; may be given as a dict
    inside: bool = False  # it starts from the inner side of a hollow's wall
    # Where each corner of `face` was, in the face's plane, with the centre at (0, 0). As they move, it follows.
    around: tuple[tuple[float, float], ...] = ()

    def __post_init__(self) -> None:
        self._check(face=_face, diameter=millimetres, offsets=_offsets, inside=bool)
        self._check(depth=lambda depth: None if depth is None else millimetres(depth))
        self._check(around=lambda points: tuple((float(x), float(y)) for x, y in points))
        if len(self.around) not in (0, len(self.face)) or not all(abs(c) <= LONGEST for p in self.around for c in p):
            raise ValueError(f"a {self.noun} needs a usable point in `around` for each corner of its face, or none")

    @property
    def corners(self) -> Corners:
        return self.face + tuple(end for edge, _ in self.offsets for end in edge)

    @property
    def subject(self) -> Hashable:
        return self

    def renamed(self, names: Names) -> Self:
        around = {names[corner]: at for corner, at in zip(self.face, self.around, strict=False) if corner in names}
        offsets = [(ends, mm) for edge, mm in self.offsets if len(ends := _renamed(edge, names)) == 2]
        return replace(self, face=_renamed(self.face, names), around=tuple(around.values()), offsets=tuple(offsets))


class Hole(_Round, frozen=True):
    """With no `depth` it goes through the wall that it starts in. On a boss, it starts from the boss's top."""

    def label(self, unit: str) -> str:
        return f"Ø{text_in(unit, self.diameter)}" + (f", {text_in(unit, self.depth)} deep" if self.depth else "")


class Boss(_Round, frozen=True):
    """Its `depth` is how far it stands out."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.depth is None:
            raise ValueError("a boss needs a height")

    def label(self, unit: str) -> str:
        return f"Ø{text_in(unit, self.diameter)}, {text_in(unit, self.depth or 0)} high"


Dimension = Length | Angle | Distance
Round = Hole | Boss
Feature = Hole | Boss | Hollow
Item = Length | Angle | Distance | Hole | Boss | Hollow | Base
Kind = TypeVar("Kind", bound=_Item)


class Design(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    items: tuple[Item, ...] = ()  # in the order that they were given
    unit: str = "mm"  # in which lengths are shown, and bare numbers are typed

    def __post_init__(self) -> None:
        checked_unit(self.unit)
        if len(self.items) > MOST_ITEMS:
            raise ValueError(f"there are {len(self.items):,} dimensions and features; the limit is {MOST_ITEMS}")

    @property
    def dimensions(self) -> list[Dimension]:
        return [item for item in self.items if isinstance(item, Dimension)]

    @property
    def features(self) -> list[Feature]:
        return [item for item in self.items if isinstance(item, Feature)]

    @property
    def rounds(self) -> list[Round]:
        return [item for item in self.items if isinstance(item, Round)]

    def of_kind(self, kind: type[Kind]) -> list[Kind]:
        return [item for item in self.items if isinstance(item, kind)]

    def adding(self, *items: Item) -> Design:
        """An item takes the place of an earlier one about the same thing, such as the same edge."""
        if strangers := [item for item in items if not isinstance(item, Item)]:
            raise ValueError(f"{strangers[0]!r:.60} is not a dimension or a feature")
        return replace(self, items=tuple({item.subject: item for item in (*self.items, *items)}.values()))

    def replacing(self, old: Item | None, new: Item | None) -> Design:
        """With None for `old` it adds, and with None for `new` it removes."""
        items = [new if item == old else item for item in self.items] if old in self.items else [*self.items, new]
        return Design(unit=self.unit).adding(*filter(None, items))

    def renamed(self, names: Names) -> Design:
        """With other names for the corners. An item is left out if too few of its corners have one."""
        return Design(unit=self.unit).adding(*filter(None, (surviving(item, names) for item in self.items)))

    def check_corners(self, count: int) -> None:
        for item in self.items:
            if (highest := max(item.corners)) >= count:
                raise ValueError(
                    f"a {item.noun} refers to vertex {highest}, but there are {count} vertices, numbered from 0"
                )


def surviving(item: Item, names: Names) -> Item | None:
    try:
        return item.renamed(names)
    except ValueError:
        return None


def _renamed(corners: Corners, names: Names) -> Corners:
    return tuple(dict.fromkeys(names[corner] for corner in corners if corner in names))


def _indices(corners: Iterable[int]) -> Corners:
    indices = tuple(map(operator.index, corners))
    if len(set(indices)) < len(indices) or min(indices, default=0) < 0:
        raise ValueError(f"corners must be different, and numbered from 0, not {indices!r:.60}")
    return indices


def _edge(corners: Iterable[int]) -> Corners:
    if len(ends := _indices(corners)) != 2:
        raise ValueError(f"an edge is named by its two corners, not {ends!r:.60}")
    return ends


def _face(corners: Iterable[int]) -> Corners:
    if len(indices := _indices(corners)) < 3:
        raise ValueError(f"a face is named by three or more of its corners, not {indices}")
    return indices


def _offsets(offsets: Any) -> tuple[tuple[Corners, float], ...]:
    pairs = tuple(offsets.items() if isinstance(offsets, Mapping) else offsets)
    if len(pairs) > 2:
        raise ValueError("two distances from edges are enough to place a centre")
    return tuple((_edge(edge), millimetres(mm)) for edge, mm in pairs)
