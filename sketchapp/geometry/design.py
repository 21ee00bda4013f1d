"""What makes a solid a part: typed dimensions, the face that it stands on, and a history of features.

Dimensions name corners of the drawing. Lengths are kept in millimetres, and may be given as text, such as "3 cm".
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from itertools import count
from operator import attrgetter
from typing import Any, Self, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from sketchapp.geometry.drawn import worded
from sketchapp.geometry.features import Boss, Feature, Hole, Hollow
from sketchapp.geometry.lengths import checked_unit, degrees, figure, millimetres, text_in
from sketchapp.geometry.naming import Checked, Corners, Edge, FaceName, Made, Names, edge_name, face_name, text
from sketchapp.geometry.patterns import Pattern

MOST_ITEMS = 1000
MADE_LATER: dict[type, tuple[type, ...]] = {Hollow: (Boss, Hole), Boss: (Hole,)}
_edge = partial(edge_name, least=0)


def _face(face: FaceName) -> FaceName:
    """Returns a face's checked name. Only the faces of a curved body are `Made` before any feature."""
    return face if isinstance(face, Made) else face_name(face, least=0)


class _Item(Checked, frozen=True, tag_field="kind", tag=str.lower):
    """It holds for the drawn body, before any feature."""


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


class Size(_Item, frozen=True):
    """A size of something round that is drawn, such as the "diameter" of "Hole A". `Solid.drawn` lists them."""

    of: str
    name: str
    value: float

    def __post_init__(self) -> None:
        self._check(of=text, name=text, value=millimetres)

    @property
    def corners(self) -> Corners:
        return ()

    @property
    def subject(self) -> Hashable:
        return self.noun, self.of, self.name

    def renamed(self, names: Names) -> Self:
        return self

    def label(self, unit: str) -> str:
        return worded(self.name, text_in(unit, self.value))


class _OfTwo(_Item, frozen=True):
    first: Corners | Made
    second: Corners | Made
    value: float

    @property
    def corners(self) -> Corners:
        return _corners(self.first) + _corners(self.second)

    @property
    def subject(self) -> Hashable:
        return self.noun, frozenset(frozenset(_corners(each)) or each for each in (self.first, self.second))

    def renamed(self, names: Names) -> Self:
        return replace(self, first=_renamed(self.first, names), second=_renamed(self.second, names))


class Angle(_OfTwo, frozen=True):
    """In degrees, between two edges. They point away from a corner that they share, and otherwise as given."""

    first: Corners
    second: Corners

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


class Base(_Item, frozen=True):
    """The face that the part stands on."""

    face: Corners | Made

    def __post_init__(self) -> None:
        self._check(face=_face)

    @property
    def corners(self) -> Corners:
        return _corners(self.face)

    @property
    def subject(self) -> Hashable:
        """A part has one."""
        return self.noun

    def renamed(self, names: Names) -> Self:
        return replace(self, face=_renamed(self.face, names))

    def label(self, unit: str) -> str:
        return "Base"


class Thickness(_Item, frozen=True):
    """Of the drawing's sticks and sheets: a bare line becomes a square bar, and an open face a plate."""

    value: float

    def __post_init__(self) -> None:
        self._check(value=millimetres)

    @property
    def corners(self) -> Corners:
        return ()

    @property
    def subject(self) -> Hashable:
        """A part has one."""
        return self.noun

    def renamed(self, names: Names) -> Self:
        return self

    def label(self, unit: str) -> str:
        return text_in(unit, self.value)


CornerDimension = Length | Angle | Distance
Dimension = CornerDimension | Size
Item = Dimension | Base | Thickness | Feature
Kind = TypeVar("Kind", bound=Checked)


class Design(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    items: tuple[Item, ...] = ()  # the features among them are built in this order
    unit: str = "mm"  # in which lengths are shown, and bare numbers are typed

    def __post_init__(self) -> None:
        checked_unit(self.unit)
        if len(self.items) > MOST_ITEMS:
            raise ValueError(f"there are {len(self.items):,} dimensions and features; the limit is {MOST_ITEMS:,}")
        for name, uses in Counter(feature.name for feature in self.features if feature.name).most_common(1):
            if uses > 1:
                raise ValueError(f"two features have the name {name!r:.60}")

    @property
    def dimensions(self) -> list[Dimension]:
        return [item for item in self.items if isinstance(item, Dimension)]

    @property
    def features(self) -> list[Feature]:
        return [item for item in self.items if isinstance(item, Feature)]

    @property
    def active(self) -> list[Feature]:
        """The features that are built, each with a name: not those suppressed, nor any that stand on those."""
        active, resting = list[Feature](), set[str]()
        for feature in self.named().features:
            lacking = feature.needs & resting
            if feature.suppressed or (lacking == feature.needs if isinstance(feature, Pattern) else lacking):
                resting.add(feature.name)
            elif isinstance(feature, Pattern) and lacking:
                active.append(replace(feature, of=tuple(name for name in feature.of if name not in resting)))
            else:
                active.append(feature)
        return active

    @property
    def without_features(self) -> Design:
        return replace(self, items=tuple(item for item in self.items if not isinstance(item, Feature)))

    def of_kind(self, kind: type[Kind]) -> list[Kind]:
        return [item for item in self.items if isinstance(item, kind)]

    def adding(self, *new: Item) -> Design:
        """Each goes last, or takes the place of an earlier one about the same thing, such as the same edge.

        Earlier bosses and holes move after a hollow, and earlier holes after a boss, with whatever is built on them.
        """
        if strangers := [item for item in new if not isinstance(item, Item)]:
            raise ValueError(f"{strangers[0]!r:.60} is not a dimension or a feature")
        items = {item.subject: item for item in self.items}
        for item in new:
            if isinstance(item, Feature) and item.needs - items.keys():
                items = {each.subject: each for each in Design(tuple(items.values())).named().items}
            known, earlier = items.get(item.subject), list(items.values())
            if isinstance(item, Hollow) and isinstance(known, Hollow) and not item.name:
                item = replace(item, name=known.name)
            items[item.subject] = item
            if known is None and isinstance(item, Hollow | Boss):
                kept = _beneath(item, earlier)
                moved = [each for each in earlier if isinstance(each, MADE_LATER[type(item)]) and each not in kept]
                for each in _built_on(moved, earlier):
                    items[each.subject] = items.pop(each.subject)
        return replace(self, items=tuple(items.values()))

    def replacing(self, old: Item | None, new: Item | None) -> Design:
        """Returns the design with one item in place of another.

        With None for `old` it adds, and with None for `new` it removes.
        """
        if old not in self.items:
            return self.adding(*filter(None, [new]))
        changes: dict[Item | None, Item | None] = {old: new}
        if isinstance(old, Boss) and isinstance(new, Boss):
            place = {name: getattr(new, name) for name in ("face", "offsets", "inside", "around")}
            changes |= {hole: replace(hole, **place) for hole in self.holes_down(old)}
        return self._of(filter(None, (changes.get(item, item) for item in self.items)))

    def holes_down(self, boss: Boss) -> list[Hole]:
        """Returns the holes that were given the boss's own place on its face, and so go where it goes."""
        place = attrgetter("face", "offsets", "inside", "around")
        return [hole for hole in self.of_kind(Hole) if place(hole) == place(boss)]

    def moved(self, feature: Feature, place: int) -> Design:
        """Returns the design with a feature moved, so that so many others come before it."""
        features = [each for each in self.features if each != feature]
        features.insert(place, feature)
        return replace(self, items=(*self.without_features.items, *features))

    def named(self) -> Design:
        """Returns the design with a name, such as "Hole 2", for each feature that has none."""
        taken = {feature.name for feature in self.features}
        numbers = {feature.noun: count(1) for feature in self.features}

        def with_name(item: Item) -> Item:
            if not isinstance(item, Feature) or item.name:
                return item
            names = (f"{item.noun.capitalize()} {number}" for number in numbers[item.noun])
            return replace(item, name=next(name for name in names if name not in taken))

        return replace(self, items=tuple(map(with_name, self.items)))

    def fresh_name(self, noun: str) -> str:
        """One that no feature has or refers to, so that nothing which lost its feature takes to the new one."""
        taken = {name for feature in self.named().features for name in (feature.name, *feature.needs)}
        return next(name for number in count(1) if (name := f"{noun.capitalize()} {number}") not in taken)

    def renamed(self, names: Names) -> Design:
        """Returns the design with other names for the corners.

        A dimension goes with its corners; a feature stays, and will say so.
        """
        items = []
        for item in self.items:
            with suppress(ValueError):
                same = all(names.get(corner) == corner for corner in item.corners)
                items.append(item if same else item.renamed(names))
        return self._of(items)

    def check_corners(self, count: int) -> None:
        for item in self.items:
            if (highest := max(item.corners, default=-1)) >= count:
                raise ValueError(
                    f"a {item.noun} refers to vertex {highest}, but there are {count} vertices, numbered from 0"
                )

    def _of(self, items: Iterable[Item]) -> Design:
        """Returns the design of some items. Of two dimensions of the same thing, the later holds."""
        unique = {place if isinstance(item, Feature) else item.subject: item for place, item in enumerate(items)}
        return replace(self, items=tuple(unique.values()))


def _built_on(roots: Sequence[Item], items: Iterable[Item]) -> list[Feature]:
    found, wanted, names = [], set(roots), set[str]()
    for item in items if roots else ():
        if isinstance(item, Feature) and (item in wanted or item.needs & names):
            found.append(item)
            names.add(item.name)
    return found


def _beneath(feature: Feature, earlier: list[Item]) -> list[Feature]:
    """The features that it needs, and those that they need."""
    found, names = [], feature.needs
    for item in reversed(earlier):
        if isinstance(item, Feature) and item.name in names:
            found.append(item)
            names |= item.needs
    return found


def _corners(name: FaceName) -> Corners:
    return () if isinstance(name, Made) else name


def _renamed(corners: Any, names: Names) -> Any:
    if isinstance(corners, Made):
        return corners
    return tuple(dict.fromkeys(names[corner] for corner in corners if corner in names))
