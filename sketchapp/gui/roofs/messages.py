"""What passes between the inspector and its worker process."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from sketchapp.roofs.conventions import Conventions, Unit, Up
from sketchapp.roofs.explanation import Explanation
from sketchapp.roofs.formats.catalogue import Catalogue
from sketchapp.roofs.paired import PairedComparison
from sketchapp.roofs.predictors.methods import Method, Prediction
from sketchapp.roofs.report import Summary
from sketchapp.roofs.scene import Layer, View
from sketchapp.roofs.wireframe import Wireframe

UNCLASSIFIED_GREY = 225  # shown in place of the shocking pink that means no class
MADE_HERE = " (new)"  # ends the name of a submission that was predicted in the window
COUNTS = np.arange(1, 61)  # of one-line's vertices


@dataclass(frozen=True)
class Request:
    predictions: tuple[Path, ...] | Catalogue = ()
    truth: tuple[Path, ...] | Catalogue = ()
    year: int | None = None
    unit: Unit | None = None
    up: Up | None = None
    threshold: float | None = None
    unsorted: tuple[Path, ...] = ()  # scenes among these replace the truth, and predictions join the others
    made: tuple[str, ...] = ()  # submissions that were predicted here, and are only in the worker's memory


@dataclass(frozen=True)
class Contents:
    """What the window knows of an open study."""

    key: int = 0
    request: Request = Request()
    ids: Sequence[str] = ()
    submissions: Sequence[str] = ("",)
    conventions: Conventions = field(default_factory=Conventions)
    columns: Sequence[str] = ()
    notices: Sequence[str] = ()
    held: Collection[str] = ()  # the submissions that were predicted here, whole or in part, and are still in memory


@dataclass(frozen=True)
class RunningTotals:
    """Of the scenes that have been scored so far, by submission."""

    summaries: Mapping[str, Summary] = field(default_factory=dict)
    comparisons: Mapping[str, PairedComparison] = field(default_factory=dict)


class Unscored(Explanation):
    """Just the two roofs, to look at while the metrics are loaded or compiled."""


@dataclass(frozen=True, eq=False)
class Picture:
    view: View  # without its images
    layer: Layer
    size: tuple[int, int]  # the width and height of the image in the file, or else of the camera's
    pixels: Any = None  # (rows, columns, 3) bytes, perhaps thinned
    depths: Any = None  # (rows, columns) as in the file, if `pixels` shows depth
    problem: str = ""


@dataclass(frozen=True, eq=False)
class RemediedScene:
    wireframe: Wireframe
    scores: Sequence[float]  # before and after; empty if there is no truth


@dataclass(frozen=True, eq=False)
class PredictorTrial:
    """One method on one scene."""

    id: str
    prediction: Prediction
    scores: Mapping[str, float]  # empty if there is no truth


@dataclass(frozen=True)
class Headway:
    done: int  # scenes
    journal: Path | None


def title_of(method: Method) -> str:
    """Returns a method's name as a submission. The ending tells it from a file of that name."""
    return f"{method}{MADE_HERE}"
