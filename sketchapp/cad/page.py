"""Marks on paper, for any vector format to write. Lengths are millimetres of paper, x right and y up."""

from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

import numpy as np

from sketchapp.geometry.arrays import Floats

LETTER_WIDTH = 0.6  # of the size; generous for Helvetica's figures


class LinePen(NamedTuple):
    width: float
    dashes: tuple[float, ...] = ()
    colour: str = "#000000"


class Style(Enum):
    VISIBLE = LinePen(0.5)
    HIDDEN = LinePen(0.25, (2.4, 1.0))
    CENTRE = LinePen(0.18, (4.0, 0.8, 0.6, 0.8), "#1d3f9e")
    DIMENSION = LinePen(0.18, (), "#1d3f9e")
    HATCH = LinePen(0.13)
    FRAME = LinePen(0.35)


@dataclass(frozen=True, eq=False)
class PageStroke:
    points: Floats  # (k, 2)
    style: Style
    filled: bool = False


@dataclass(frozen=True, eq=False)
class PageArc:
    centre: Floats
    radius: float
    start: float  # degrees
    sweep: float  # anticlockwise; 360 for a circle
    style: Style

    @property
    def points(self) -> Floats:
        angles = np.radians(self.start + np.linspace(0, self.sweep, 2 + int(self.sweep / 3)))
        return self.centre + self.radius * np.column_stack([np.cos(angles), np.sin(angles)])


@dataclass(frozen=True, eq=False)
class Text:
    at: Floats  # on its baseline
    text: str
    style: Style = Style.DIMENSION
    size: float = 3.2  # of the em
    angle: float = 0.0  # degrees anticlockwise
    centred: bool = False


Mark = PageStroke | PageArc | Text


@dataclass(frozen=True, eq=False)
class Page:
    width: float
    height: float
    marks: list[Mark]
    scale: float = 1.0  # paper over the part's true size


def moved(mark: PageStroke | PageArc, scale: float, offset: Floats) -> PageStroke | PageArc:
    if isinstance(mark, PageArc):
        return PageArc(mark.centre * scale + offset, mark.radius * scale, mark.start, mark.sweep, mark.style)
    return PageStroke(mark.points * scale + offset, mark.style, mark.filled)


def fitted(marks: list[PageStroke | PageArc], box: Floats, largest: float = np.inf) -> list[Mark]:
    """Returns the marks scaled and moved to the middle of a (2, 2) box: its least corner, then its greatest."""
    points = np.vstack([mark.points for mark in marks])
    scale = min(largest, float(((box[1] - box[0]) / np.maximum(np.ptp(points, axis=0), 1e-300)).min()))
    offset = box.mean(axis=0) - scale * (points.min(axis=0) + points.max(axis=0)) / 2
    return [moved(mark, scale, offset) for mark in marks]
