"""Statements about a solid, by its vertices and arcs: what the solver assumed, and what the user insists on."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum

from sketchapp.geometry.camera import Projection

CAMERAS = ("auto", *Projection)


class Kind(StrEnum):
    """Each comment says what a fact's parts are."""

    RIGHT_ANGLE = "right angle"  # two lines
    PARALLEL = "parallel"  # two or more lines
    EQUAL = "equal"  # two or more lines
    COPLANAR = "coplanar"  # two or more loops
    REGULAR = "regular"  # one loop
    MIRROR = "mirror"  # each vertex with its image
    ROTATION = "rotation"  # each vertex with its image
    UPRIGHT = "upright"  # none: up on the page is up
    FACE = "face"  # one loop
    POCKET = "pocket"  # the loop of its mouth, then the outline of the face that it is in (optional in a hint)
    BOSS = "boss"  # likewise
    NEARER = "nearer"  # two vertices, the nearer first; a value says about how much, over the diagonal
    BACK = "back"  # none: the value is how much of its bounding box the solid fills, to pick among hidden backs
    CONCENTRIC = "concentric"  # none, but two or more arcs, which are in one plane about one centre
    COAXIAL = "coaxial"  # likewise, in several planes
    EQUAL_RADIUS = "equal radius"  # none, but two or more arcs
    TANGENT = "tangent"  # a line and one arc, or none and two arcs


_ANY = 10**9
_SHAPES = {  # the fewest and most parts, and the fewest and most vertices in each
    Kind.RIGHT_ANGLE: (2, 2, 2, 2),
    Kind.PARALLEL: (2, _ANY, 2, 2),
    Kind.EQUAL: (2, _ANY, 2, 2),
    Kind.COPLANAR: (2, _ANY, 3, _ANY),
    Kind.REGULAR: (1, 1, 3, _ANY),
    Kind.MIRROR: (2, _ANY, 2, 2),
    Kind.ROTATION: (2, _ANY, 2, 2),
    Kind.UPRIGHT: (0, 0, 0, 0),
    Kind.FACE: (1, 1, 3, _ANY),
    Kind.POCKET: (1, 2, 1, _ANY),
    Kind.BOSS: (1, 2, 1, _ANY),
    Kind.NEARER: (1, 1, 2, 2),
    Kind.BACK: (0, 0, 0, 0),
    Kind.CONCENTRIC: (0, 0, 0, 0),
    Kind.COAXIAL: (0, 0, 0, 0),
    Kind.EQUAL_RADIUS: (0, 0, 0, 0),
    Kind.TANGENT: (0, 1, 2, 2),
}
OF_ARCS = frozenset({Kind.CONCENTRIC, Kind.COAXIAL, Kind.EQUAL_RADIUS, Kind.TANGENT})


@dataclass(frozen=True, order=True)
class Fact:
    kind: Kind
    parts: tuple[tuple[int, ...], ...] = ()
    value: float = 0.0
    arcs: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        """Facts come from files and callers too."""
        fewest, most, smallest, largest = _SHAPES[self.kind]
        if not fewest <= len(self.parts) <= most or not all(smallest <= len(part) <= largest for part in self.parts):
            raise ValueError(f"these cannot be the vertices of a {self.kind} fact: {self.parts}")
        count = len(self.parts) + len(self.arcs)
        enough = count == 2 if self.kind == Kind.TANGENT else count >= 2
        if not (enough if self.kind in OF_ARCS else not self.arcs) or len(set(self.arcs)) < len(self.arcs):
            raise ValueError(f"these cannot be the arcs of a {self.kind} fact: {self.arcs}")
        if self.kind == Kind.BACK and not self.value > 0:
            raise ValueError(f"a {self.kind} fact needs a value above 0, not {self.value}")

    def renamed(self, name: Callable[[int], int], arc_name: Callable[[int], int] = int) -> Fact:
        parts = tuple(tuple(map(name, part)) for part in self.parts)
        return replace(self, parts=parts, arcs=tuple(map(arc_name, self.arcs)))


@dataclass(frozen=True)
class Hints:
    """What the user has said of a drawing, beyond its lines."""

    required: tuple[Fact, ...] = ()
    vetoed: tuple[Fact, ...] = ()
    camera: str = "auto"  # or one of Projection's values
    depth_scale: float | None = None  # of an oblique drawing: 0.5 is cabinet and 1 cavalier
    pinned: tuple[tuple[int, float], ...] = ()  # vertices that keep their drawn x and y, each with its z
    least_error: float = 0.0  # of a corner, in the drawing's units: a hand made it, however exact some lines look
    frame: bool = False  # every line is a bar, and an outline is a face only if it is required to be

    def __post_init__(self) -> None:
        if not 0 <= self.least_error < float("inf"):
            raise ValueError(f"the least error must be a length, not {self.least_error}")
        if self.camera not in CAMERAS:
            raise ValueError(f"the camera must be one of {', '.join(CAMERAS)}, not {self.camera!r}")
        if self.depth_scale is not None and not 0.05 <= self.depth_scale <= 5:
            raise ValueError(f"the depth scale must be from 0.05 to 5, not {self.depth_scale}")

    def __or__(self, other: Hints) -> Hints:
        """Returns both sets of hints; where they differ on the camera, the second's."""
        camera = self.camera if other.camera == "auto" else other.camera
        return Hints(
            self.required + other.required,
            self.vetoed + other.vetoed,
            camera,
            other.depth_scale or self.depth_scale,
            self.pinned + other.pinned,
            max(self.least_error, other.least_error),
            self.frame or other.frame,
        )

    def renamed(self, names: Mapping[int, int], arc_names: Mapping[int, int] | None = None) -> Hints:
        """Returns the hints with other names for the vertices and the arcs.

        Facts about any that has none are left out.
        """
        arcs = arc_names or {}

        def kept(facts: tuple[Fact, ...]) -> tuple[Fact, ...]:
            known = (fact for fact in facts if all(vertex in names for part in fact.parts for vertex in part))
            known = (fact for fact in known if all(arc in arcs for arc in fact.arcs))
            return tuple(fact.renamed(names.__getitem__, arcs.__getitem__) for fact in known)

        pinned = tuple((names[vertex], depth) for vertex, depth in self.pinned if vertex in names)
        return replace(self, required=kept(self.required), vetoed=kept(self.vetoed), pinned=pinned)
