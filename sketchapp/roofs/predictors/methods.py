"""The predictors, as their parameters. Nothing heavy is imported here, so the window can hold them."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, ClassVar

import numpy as np

from sketchapp.geometry.arrays import Floats, Ints
from sketchapp.roofs.wireframe import Wireframe

MOST_ONE_LINE = 300  # its n² edges must stay under a wireframe's limit


@dataclass(frozen=True, eq=False)
class PredictorStage:
    """Something found on the way, to be looked at."""

    name: str
    found: Wireframe  # points alone, if it has no edges


@dataclass(frozen=True, eq=False)
class Prediction:
    wireframe: Wireframe = field(default_factory=Wireframe)
    vertex_confidence: Floats | None = None  # (n,) from 0 to 1
    edge_confidence: Floats | None = None  # (m,)
    stages: tuple[PredictorStage, ...] = ()
    problems: tuple[str, ...] = ()  # about inputs that could not be used

    @property
    def vertices(self) -> Floats:
        return self.wireframe.vertices

    @property
    def edges(self) -> Ints:
        return self.wireframe.edges


@dataclass(frozen=True, eq=False)
class Outcome:
    """What came of one scene among many."""

    id: str
    prediction: Prediction = field(default_factory=Prediction)
    failure: str = ""


def _parameter(default: Any, title: str, about: str, *, unit: str = "", within: tuple = (), of: tuple = ()) -> Any:
    """Returns the field for a number `within` two limits, or one `of` some words, or either."""
    return field(default=default, metadata={"title": title, "about": about, "unit": unit, "within": within, "of": of})


@dataclass(frozen=True)
class Method:
    name: ClassVar[str]
    summary: ClassVar[str]
    for_views: ClassVar[tuple[str, ...]] = ()  # the parameters that a bare scan ignores

    def __post_init__(self) -> None:
        for parameter in fields(self):
            value, limits, words = getattr(self, parameter.name), parameter.metadata["within"], parameter.metadata["of"]
            kinds = (int,) if isinstance(parameter.default, int) else (int, float)
            if value not in words and not (limits and type(value) in kinds and limits[0] <= value <= limits[1]):
                number = "a whole number" if len(kinds) == 1 else "a number"
                allowed = [f"{number} from {limits[0]:g} to {limits[1]:g}"] if limits else []
                allowed += [str(word).lower() for word in words]
                raise ValueError(f"{parameter.name} must be {' or '.join(allowed)}, not {value!r}")

    @property
    def is_oracle(self) -> bool:
        """Returns whether it looks at the truth, so that its score is no real result."""
        return False

    def __str__(self) -> str:
        changed = [f"{p.name}={getattr(self, p.name)}" for p in fields(self) if getattr(self, p.name) != p.default]
        return self.name + (f" ({', '.join(changed)})" if changed else "")


@dataclass(frozen=True)
class Fused(Method):
    name = "fused"
    summary = "Triangulates corners and weighs edges in all views, or fits planes to a bare scan, then regularises."
    for_views = ("pixel_error", "depth_error", "complete")

    pixel_error: float = _parameter(
        3.0, "Picture error", "Of a corner's position, in a picture 768 pixels wide.", unit="px", within=(0.5, 20)
    )
    depth_error: float = _parameter(
        3.0, "Depth error", "Of the monocular depth, once scaled to the cloud.", unit="%", within=(0.5, 30)
    )
    confidence: float = _parameter(0.35, "Least confidence", "Less certain edges are left out.", within=(0, 1))
    regularise: bool = _parameter(
        True, "Regularise", "Level eaves and ridges, flat faces, right angles and shared pitches.", of=(True, False)
    )
    complete: bool = _parameter(True, "Complete", "Add what the roof needs but no view shows.", of=(True, False))


@dataclass(frozen=True)
class Colmap(Method):
    name = "colmap"
    summary = "The paper's method: clusters the cloud's points that lie near corner labels."

    label_distance: float = _parameter(
        50.0, "Label distance", "Selects points this near a corner label, at their depth.", unit="cm", within=(0, 1000)
    )
    neighbours: int = _parameter(3, "Neighbours", "How many a selected point must have.", within=(0, 100))
    neighbourhood: float = _parameter(40.0, "Neighbourhood", "How near they must be.", unit="cm", within=(0, 1000))
    most_clusters: int = _parameter(30, "Most clusters", "For each kind of corner.", within=(1, 100))
    cluster_distance: float = _parameter(
        200.0, "Cluster distance", "K stops growing before two clusters come this near.", unit="cm", within=(0, 5000)
    )
    cluster_size: int = _parameter(3, "Cluster size", "The fewest points that make a vertex.", within=(1, 1000))
    edges: bool = _parameter(True, "Edges", "Predict edges as well as vertices.", of=(True, False))
    eave_mean: float = _parameter(
        15.0, "Eave, mean", "Distance to the label over all views.", unit="px", within=(0, 500)
    )
    eave_best: float = _parameter(5.0, "Eave, best view", "Distance in the best view.", unit="px", within=(0, 500))
    other_mean: float = _parameter(40.0, "Others, mean", "For rakes, valleys and ridges.", unit="px", within=(0, 500))
    other_best: float = _parameter(
        20.0, "Others, best view", "For rakes, valleys and ridges.", unit="px", within=(0, 500)
    )
    padding: str = _parameter(
        "none", "Padding", "Where the vertices that make up the count go.", of=("none", "zeros", "centre", "repeat")
    )
    growth: float = _parameter(2.2, "Padded count", "As a multiple of the vertices found.", unit="×", within=(1, 10))

    def padded_count(self, found: int) -> int:
        """Returns the count with padding, rounded down as the paper's 9 vertices become 19."""
        return math.floor(found * self.growth + 1e-9)


@dataclass(frozen=True)
class OneLine(Method):
    name = "one-line"
    summary = "The paper's winner: n vertices at the origin, and every possible edge."

    n: int | str = _parameter(
        25,
        "Vertices",
        "A number, the count that colmap predicts, or the true count, which is an oracle.",
        within=(1, MOST_ONE_LINE),
        of=("predicted", "true"),
    )

    @property
    def is_oracle(self) -> bool:
        return self.n == "true"

    def __str__(self) -> str:
        return f"one-line({self.n})" + " [oracle]" * self.is_oracle


METHODS: dict[str, type[Method]] = {method.name: method for method in (Fused, Colmap, OneLine)}


def method_named(name: str, parameters: Mapping[str, Any] | None = None) -> Method:
    if name not in METHODS:
        raise ValueError(f"there is no method {name}; choose from {', '.join(METHODS)}")
    known = [parameter.name for parameter in fields(METHODS[name])]
    if unknown := [key for key in parameters or {} if key not in known]:
        raise ValueError(f"{name} has no parameter {unknown[0]}; choose from {', '.join(known)}")
    plain = {key: value.item() if isinstance(value, np.generic) else value for key, value in (parameters or {}).items()}
    return METHODS[name](**plain)
