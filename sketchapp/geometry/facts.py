"""Statements about a solid, by its vertices: what the solver assumed, and what the user insists on."""

from __future__ import annotations

from collections.abc import Callable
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
}


@dataclass(frozen=True, order=True)
class Fact:
    kind: Kind
    parts: tuple[tuple[int, ...], ...] = ()
    value: float = 0.0

    def __post_init__(self) -> None:
        """Facts come from files and callers too."""
        fewest, most, smallest, largest = _SHAPES[self.kind]
        if not fewest <= len(self.parts) <= most or not all(smallest <= len(part) <= largest for part in self.parts):
            raise ValueError(f"these cannot be the vertices of a {self.kind} fact: {self.parts}")
        if self.kind == Kind.BACK and not self.value > 0:
            raise ValueError(f"a {self.kind} fact needs a value above 0, not {self.value}")

    def renamed(self, name: Callable[[int], int]) -> Fact:
        return replace(self, parts=tuple(tuple(map(name, part)) for part in self.parts))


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
        """Both sets of hints; where they differ on the camera, the second's."""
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

    def renamed(self, names: dict[int, int]) -> Hints:
        """With other names for the vertices. Facts about a vertex that has none are left out."""

        def kept(facts: tuple[Fact, ...]) -> tuple[Fact, ...]:
            known = (fact for fact in facts if all(vertex in names for part in fact.parts for vertex in part))
            return tuple(fact.renamed(names.__getitem__) for fact in known)

        pinned = tuple((names[vertex], depth) for vertex, depth in self.pinned if vertex in names)
        return replace(self, required=kept(self.required), vetoed=kept(self.vetoed), pinned=pinned)
