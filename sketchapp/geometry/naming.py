"""How a design names the faces and edges of a part, so that each name outlives edits to the history.

A face of the drawn body is named by three or more of its corners, and an edge by its two. Any other face is named by
the feature that made it and its role there, and any other edge by the faces that it lies between.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import force_setattr

from sketchapp.geometry.lengths import signed_millimetres

Corners = tuple[int, ...]
Edge = tuple[int, int]
Names = Mapping[int, int]
GONE = -1  # in place of a corner that has been erased


class Checked(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A value that may come from a file or a caller, and so checks and converts its own fields."""

    def _check(self, **checks: Callable[[Any], object]) -> None:
        for field, check in checks.items():
            try:
                force_setattr(self, field, check(getattr(self, field)))
            except TypeError:
                raise ValueError(f"{getattr(self, field)!r:.60} cannot be the {field} of a {self.noun}") from None

    @property
    def noun(self) -> str:
        return type(self).__name__.lower()


class Made(Checked, frozen=True):
    """A face that the feature named `by` made, such as its "end", or the "inside" `of` another face."""

    by: str
    role: str
    of: tuple[Corners | Made, ...] = ()

    def __post_init__(self) -> None:
        self._check(by=text, role=text, of=lambda names: tuple(map(face_or_edge, names)))


class Between(Checked, frozen=True):
    """Every edge that two faces share."""

    first: Corners | Made
    second: Corners | Made

    def __post_init__(self) -> None:
        self._check(first=face_name, second=face_name)


FaceName = Corners | Made
EdgeName = Corners | Between
Reference = Corners | Made | Between
Change = Callable[[Any], Any]  # from a reference to another of its kind
Datum = Corners | Made | Literal["width", "height"]  # what an offset is measured from
Offsets = tuple[tuple[Datum, float], ...]


def leaves(reference: Reference) -> Iterator[Corners | str]:
    """The runs of corners and the names of features that it is built from."""
    if isinstance(reference, Made):
        yield reference.by
        yield from (leaf for each in reference.of for leaf in leaves(each))
    elif isinstance(reference, Between):
        yield from (*leaves(reference.first), *leaves(reference.second))
    else:
        yield reference


def with_corners(reference: Any, change: Callable[[Corners], FaceName]) -> Any:
    """The same reference, with each run of corners changed."""
    if isinstance(reference, Made):
        return Made(reference.by, reference.role, tuple(with_corners(each, change) for each in reference.of))
    if isinstance(reference, Between):
        return Between(with_corners(reference.first, change), with_corners(reference.second, change))
    return change(reference)


def renumbered(corners: Corners, names: Names) -> Corners:
    """A corner with no new name, or merged into an earlier one, keeps its place as `GONE`."""
    new = [names.get(corner, GONE) for corner in corners]
    return tuple(GONE if corner in new[:place] else corner for place, corner in enumerate(new))


def text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError
    if len(value) > 200:
        raise ValueError(f"a name may have up to 200 characters, not {value!r:.60}")
    return value


def optional(check: Callable[[Any], object]) -> Callable[[Any], object]:
    return lambda value: None if value is None else check(value)


def corner_list(corners: Iterable[int], least: int = GONE) -> Corners:
    indices = tuple(map(operator.index, corners))
    present = [index for index in indices if index != GONE]
    if len(set(present)) < len(present) or min(indices, default=0) < least:
        raise ValueError(f"corners must be different, and numbered from 0, not {indices!r:.60}")
    return indices


def edge_name(edge: Any, least: int = GONE) -> Any:
    if isinstance(edge, Between) and least == GONE:
        return edge
    if len(ends := corner_list(edge, least)) != 2:
        raise ValueError(f"an edge is named by its two corners, not {ends!r:.60}")
    return ends


def face_name(face: Any, least: int = GONE) -> Any:
    if isinstance(face, Made) and least == GONE:
        return face
    if len(corners := corner_list(face, least)) < 3:
        raise ValueError(f"a face is named by three or more of its corners, not {corners}")
    return corners


def face_or_edge(name: Any) -> FaceName:
    if isinstance(name, Made):
        return name
    return corners if len(corners := corner_list(name)) > 2 else edge_name(corners)


def offset_list(offsets: Any) -> Offsets:
    """Each runs from an edge of the drawing into the face, or from another face into the material behind that.

    One from "width" or "height" runs that way from the middle of the face.
    """
    pairs = tuple(offsets.items() if isinstance(offsets, Mapping) else offsets)
    if len(pairs) > 2:
        raise ValueError("two distances from edges are enough to place a centre")
    return tuple(
        (name if name in ("width", "height") else face_or_edge(name), signed_millimetres(mm)) for name, mm in pairs
    )


def changed_offsets(offsets: Offsets, change: Change) -> Offsets:
    return tuple((name if isinstance(name, str) else change(name), mm) for name, mm in offsets)
