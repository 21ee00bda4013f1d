"""How far a drawing could be solved, and what stands in the way."""

from dataclasses import dataclass
from enum import StrEnum


class Status(StrEnum):
    EXACT = "exact"  # flat faces that agree with the drawing
    APPROXIMATE = "approximate"  # a likeness only, such as the hill climb's
    UNDERDETERMINED = "underdetermined"  # a valid solid, but the drawing does not fix all of its depth
    INCOMPLETE = "incomplete"  # lines are missing
    IMPOSSIBLE = "impossible"  # no flat-faced solid looks like this
    GAVE_UP = "gave_up"  # the search reached its bound

    @property
    def solved(self) -> bool:
        """Whether the result is a reading of the whole drawing."""
        return self in {Status.EXACT, Status.APPROXIMATE, Status.UNDERDETERMINED}


@dataclass(frozen=True)
class Problem:
    message: str
    vertices: tuple[int, ...] = ()
    edges: tuple[tuple[int, int], ...] = ()  # each by its two vertices
    arcs: tuple[int, ...] = ()  # indices among the drawing's
