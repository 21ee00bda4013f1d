"""The round things that a drawing itself shows, as they stand in a part's history: each with a name and sizes."""

from __future__ import annotations

from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from itertools import count, product
from string import ascii_uppercase
from typing import NamedTuple

from sketchapp.geometry.lengths import number_in
from sketchapp.geometry.naming import Corners, Made

DIAMETERS = {"diameter": "Ø{}", "bore": "Ø{} bore", "counterbore": "Ø{} counterbore", "countersink": "Ø{} countersink"}
WORDS = DIAMETERS | {"radius": "R{}", "length": "{} long", "width": "{} wide", "height": "{} high"}
WORDS |= {"depth": "{} deep", "counterbore depth": "{} deep"}
MOST_WORDED = 5

Terms = tuple[tuple[int, float], ...]  # the sum of these of the sweeps' numbers, each times its factor


class DrawnSize(NamedTuple):
    """One size that can be typed, such as "diameter", "radius 2" or "length"."""

    name: str
    value: float  # in the solid's units
    faces: tuple[Made, ...] = ()  # the round faces whose size it is
    terms: Terms = ()  # on a curved solid
    span: tuple[int, float, float] | None = None  # of a length: an axis, and its two levels in the body's frame


@dataclass(frozen=True)
class Drawn:
    """They are lettered, as "Hole A", so that none shares a name with a feature, which are numbered."""

    name: str
    measures: tuple[DrawnSize, ...]
    on_page: tuple[float, float]  # its middle, by which it is known again after the drawing has changed
    faces: tuple[Made, ...] = ()  # on a curved solid
    mouth: Corners = ()  # of a hole or a boss of a flat-faced solid: the face that it is on
    around: tuple[tuple[float, float], ...] = ()  # where those corners are, with its centre at (0, 0)

    @property
    def noun(self) -> str:
        return self.name.rpartition(" ")[0].lower()

    @property
    def subject(self) -> str:
        return self.name

    def measure(self, name: str) -> DrawnSize:
        if (found := next((each for each in self.measures if each.name == name), None)) is None:
            raise ValueError(f"its sizes are {', '.join(each.name for each in self.measures)}")
        return found

    def scaled(self, factor: float) -> Drawn:
        return replace(self, measures=tuple(each._replace(value=each.value * factor) for each in self.measures))

    def label(self, unit: str, guessed: Container[str] = ()) -> str:
        """Returns its sizes in words, with ≈ before the `guessed`. They must be millimetres, as in a placed solid."""
        words = [
            "≈ " * (each.name in guessed) + worded(each.name, number_in(unit, each.value))
            for each in self.measures[:MOST_WORDED]
        ]
        return ", ".join(words + ["…"] * (len(self.measures) > MOST_WORDED))


def kind_of(size: str) -> str:
    """Returns the name of a size without its number."""
    return size.rstrip("0123456789 ")


def worded(size: str, figure: str) -> str:
    return WORDS.get(kind_of(size), "{}").format(figure)


def lettered(noun: str, taken: Container[str]) -> str:
    """Returns the first free name of "Hole A" to "Hole Z", "Hole AA" and so on."""
    return next(name for letters in _letters() if (name := f"{noun.capitalize()} {letters}") not in taken)


def _letters() -> Iterator[str]:
    for length in count(1):
        yield from map("".join, product(ascii_uppercase, repeat=length))
