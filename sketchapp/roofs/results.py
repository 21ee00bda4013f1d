"""What scoring hands back. These import no solver, so that the window can receive them without a pause."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from sketchapp.roofs.wireframe import Wireframe

SIMULATED = "simulated"  # how the id of every simulated scene begins
EMPTY = "empty"  # the note on a prediction that was submitted with nothing in it


class Blunder(StrEnum):
    ONE_BASED = "one-based edges"
    NORMALISED = "normalised coordinates"
    UNIT = "wrong unit"
    AXES = "swapped axes"
    OFFSET = "offset"
    UNWELDED = "unwelded vertices"


@dataclass(frozen=True, eq=False)
class Mend:
    blunder: Blunder
    advice: str
    mended: Wireframe  # with this blunder and those listed before it undone
    wed: float | None = None  # of `mended`, if there is a truth
    hss: float | None = None

    @property
    def outcome(self) -> str:
        return "" if self.hss is None else f"Mended: HSS {self.hss:.3f}, WED {self.wed:.3f}."


class Standing(StrEnum):
    SCORED = "scored"
    MISSING = "no prediction"  # scored as an empty prediction
    INVALID = "invalid"  # likewise
    NO_TRUTH = "no truth"


class PooledCounts(NamedTuple):
    """What Building3D sums over the scenes, before it forms any ratio."""

    correct_corners: float
    predicted_corners: float
    true_corners: float
    offset: float  # of the correct corners, summed
    correct_edges: float
    predicted_edges: float
    true_edges: float


@dataclass(frozen=True, eq=False)
class SceneRow:
    """One submission's result on one scene."""

    id: str
    submission: str
    standing: Standing
    values: Mapping[str, float]  # by the keys of `report.MEASURES`; those that do not apply are absent
    problems: tuple[str, ...] = ()
    mends: tuple[Mend, ...] = ()
    pooled: Mapping[str, PooledCounts] = field(default_factory=dict)  # by Building3D's variant

    @property
    def notes(self) -> str:
        standing = [] if self.standing is Standing.SCORED or not self.submission else [self.standing.value]
        return "; ".join([*standing, *(mend.blunder.value for mend in self.mends), *self.problems])


class Grouping(StrEnum):
    """The ways to divide up what a submission loses."""

    KIND = "kind of error"
    TERM = "term"
    CLASS = "edge class"


@dataclass(frozen=True, eq=False)
class Loss:
    """One cause of lost score, over all the scenes."""

    grouping: Grouping
    name: str
    cost: float  # its share of the mean loss
    gain: float  # how much better the ranking number would be with this alone put right
    scenes: Mapping[str, float] = field(repr=False)  # the gain in each scene that has it, the largest first
    meaning: str = field(default="", repr=False)


def are_simulated(ids: Iterable[str]) -> bool:
    """Returns whether any of these scenes is, so that figures from them must say so."""
    return any(name.startswith(f"{SIMULATED}-") for name in ids)


def abridged(names: Sequence[str], most: int = 8) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")
