"""What a person can choose about a climb: the weights, how they are updated, and the step sizes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from numbers import Real


class Regularity(IntEnum):
    """The twelve regularities, in the order of the thesis's tables."""

    MSDA = 0
    FACE_PLANARITY = 1
    LINE_PARALLELISM = 2
    ISOMETRY = 3
    CORNER_ORTHOGONALITY = 4
    SKEWED_FACIAL_ORTHOGONALITY = 5
    SKEWED_FACIAL_SYMMETRY = 6
    LINE_ORTHOGONALITY = 7
    FACE_PERPENDICULARITY = 8
    WHOLE_SYMMETRY = 9
    LINE_COLLINEARITY = 10
    LINE_VERTICALITY = 11

    @property
    def key(self) -> str:
        """Its name in files and in a mapping of weights."""
        return self.name.lower()

    @property
    def label(self) -> str:
        return "Equal angles (MSDA)" if self is Regularity.MSDA else self.key.replace("_", " ").capitalize()


Weights = tuple[float, ...]  # one for each regularity
WeightsLike = str | Mapping[str, float] | Mapping[Regularity, float] | Iterable[float]

DEFAULT_PRESET = "manual"
PRESETS: dict[str, Weights] = {
    # Table 4.1
    "manual": (80, 100, 100, 60, 70, 70, 70, 70, 50, 40, 50, 50),
    # Table 4.3
    "learned-adaptive": (80, 81, 37, 54, 36, 69, 95, 68, 81, 72, 27, 88),
    "learned-fixed": (80, 22, 61, 70, 36, 67, 84, 90, 46, 5, 27, 55),
    # Table 4.4: Learning 1 to 3 on data sets (a) to (c). Learning 2 found the same weights on all three.
    "learning-1a": (80, 83, 99, 58, 47, 69, 92, 68, 65, 22, 27, 93),
    "learning-1b": (80, 81, 96, 56, 46, 70, 89, 69, 66, 72, 30, 42),
    "learning-1c": (80, 81, 37, 54, 36, 69, 95, 68, 81, 72, 27, 88),
    "learning-2": (83, 80, 54, 70, 38, 58, 84, 74, 86, 57, 16, 19),
    "learning-3a": (7, 90, 10, 38, 37, 99, 36, 79, 41, 36, 47, 55),
    "learning-3b": (100, 80, 82, 37, 61, 98, 70, 79, 98, 35, 24, 53),
    "learning-3c": (7, 79, 9, 38, 37, 70, 36, 81, 41, 45, 46, 56),
    # Ours, learned on views that were not selected: see docs/learning.md
    "everyday": (85.7, 47.52, 33.75, 22.72, 55.65, 33.04, 69.1, 12.5, 21.6, 0.96, 5.83, 35.15),
}
MAX_WEIGHT = 1e12

# Of the median line's length: a step as long as a line would crumple a detailed drawing.
STEP_SIZES = (0.25, 0.05, 0.01)
SMALLEST_STEP, LARGEST_STEP = 1e-3, 2.0


@dataclass(frozen=True)
class Settings:
    weights: Weights = PRESETS[DEFAULT_PRESET]
    adaptive: bool = True
    step_sizes: tuple[float, ...] = STEP_SIZES  # one for each round

    @classmethod
    def checked(
        cls, method: str = "adaptive", weights: WeightsLike | None = None, step_sizes: Iterable[float] = STEP_SIZES
    ) -> Settings:
        """Settings from a caller's values. Raises ValueError, naming the cause, if they are malformed."""
        if method not in ("adaptive", "fixed"):
            raise ValueError(f"the climb's method must be adaptive or fixed, not {method!r}")
        sizes = _numbers(step_sizes, "step sizes", SMALLEST_STEP, LARGEST_STEP)
        if not sizes:
            raise ValueError("the climb needs at least one step size")
        return cls(checked_weights(weights), method == "adaptive", sizes)


def checked_weights(weights: WeightsLike | None) -> Weights:
    """Twelve weights, from a preset's name, twelve numbers, or a mapping that changes some defaults by name."""
    if weights is None:
        return PRESETS[DEFAULT_PRESET]
    if isinstance(weights, str):
        if weights not in PRESETS:
            raise ValueError(f"there is no preset of weights called {weights!r}; choose from {', '.join(PRESETS)}")
        return PRESETS[weights]
    if isinstance(weights, Mapping):
        defaults = {regularity.key: PRESETS[DEFAULT_PRESET][regularity] for regularity in Regularity}
        weights = {key.key if isinstance(key, Regularity) else key: weight for key, weight in weights.items()}
        if unknown := [key for key in weights if key not in defaults]:
            raise ValueError(f"there is no regularity called {unknown[0]!r}; choose from {', '.join(defaults)}")
        weights = {**defaults, **weights}.values()
    values = _numbers(weights, "weights", 0, MAX_WEIGHT)
    if len(values) != len(Regularity):
        raise ValueError(f"there must be {len(Regularity)} weights, one for each regularity, not {len(values)}")
    if not any(values):
        raise ValueError("at least one weight must be above zero")
    return values


def _numbers(values: object, name: str, low: float, high: float) -> tuple[float, ...]:
    if not isinstance(values, Iterable):
        raise ValueError(f"{name} must be a list of numbers, not {values!r}")
    numbers = tuple(values)
    if not all(isinstance(number, Real) and not number < low and number <= high for number in numbers):
        raise ValueError(f"{name} must be numbers from {low:g} to {high:g}")
    return tuple(map(float, numbers))
