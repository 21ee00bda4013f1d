"""The sizes that each kind of item asks for, and how they are shown and read."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from sketchapp.geometry.design import Angle, Dimension, Item, Thickness
from sketchapp.geometry.features import Boss, Chamfer, Cut, Fillet, Hole, Hollow, Pad, Revolve, Rib, Split
from sketchapp.geometry.lengths import degrees, figure, millimetres, number_in, turn
from sketchapp.geometry.outlines import Circle, Outline, Polygon, Slot
from sketchapp.geometry.screws import screw_named


class Question(NamedTuple):
    label: str
    text: str
    suffix: str = ""
    placeholder: str = ""
    choices: tuple[str, ...] = ()  # if it has any, `text` is one of them


class Quantity(NamedTuple):
    suffix: Callable[[str], str]  # each takes the unit
    show: Callable[[str, Any], str]
    read: Callable[[str, str], Any]


class Asked(NamedTuple):
    label: str
    name: str  # as `guesses.size_of` takes it
    quantity: Quantity
    blank: str = ""  # what no answer means, if it may have none


def _length_or_screw(unit: str, text: str) -> float | str:
    return text if screw_named(text) else millimetres(text, unit)


def _counterbore(unit: str, text: str) -> tuple[float, ...] | str:
    if screw_named(text):
        return text
    if len(sizes := re.split("[x×X*]", text)) != 2:
        raise ValueError("type a counterbore's diameter and depth, such as 8 x 4, or a screw, such as M4")
    return tuple(millimetres(size, unit) for size in sizes)


def count_in(text: str) -> int:
    if not re.fullmatch(r"\s*\d{1,6}\s*", text):
        raise ValueError(f"{text!r:.40} is not a whole number")
    return int(text)


LENGTH = Quantity(str, number_in, lambda unit, text: millimetres(text, unit))
BORE = LENGTH._replace(read=_length_or_screw)
COUNTERBORE = Quantity(str, lambda unit, sizes: " × ".join(number_in(unit, mm) for mm in sizes), _counterbore)
TURN = Quantity(lambda _: "°", lambda _, angle: figure(angle), lambda _, text: turn(text))
ANGLE = TURN._replace(read=lambda _, text: degrees(text))

SIZES: dict[type, list[Asked]] = {
    Thickness: [Asked("Thickness", "value", LENGTH)],
    Hole: [Asked("Diameter", "diameter", BORE), Asked("Depth", "depth", LENGTH, "through")],
    Boss: [Asked("Diameter", "diameter", LENGTH), Asked("Height", "depth", LENGTH)],
    Cut: [Asked("Depth", "depth", LENGTH, "through")],
    Pad: [Asked("Distance", "height", LENGTH)],
    Revolve: [Asked("Angle", "angle", TURN)],
    Hollow: [Asked("Walls", "thickness", LENGTH)],
    Fillet: [Asked("Radius", "radius", LENGTH)],
    Chamfer: [Asked("Distance", "distance", LENGTH)],
    Rib: [
        Asked("Thickness", "thickness", LENGTH),
        Asked("Length", "length", LENGTH),
        Asked("Height", "height", LENGTH, "same"),
    ],
    Split: [
        Asked("Lid", "depth", LENGTH),
        Asked("Lip", "lip", LENGTH, "none"),
        Asked("Clearance", "clearance", LENGTH),
    ],
}
HEADS = [Asked("Countersink", "countersink", BORE, "none"), Asked("Counterbore", "counterbore", COUNTERBORE, "none")]


def sizes_of(item: Item, *, lies_level: bool = True) -> list[Asked]:
    """An outline's level side is called its width. `lies_level` says whether that is its own width."""
    if isinstance(item, Dimension):
        return [
            Asked(getattr(item, "name", item.noun).capitalize(), "value", ANGLE if isinstance(item, Angle) else LENGTH)
        ]
    outline = None if isinstance(item, Hole | Boss) else getattr(item, "outline", None)
    return [*SIZES.get(type(item), []), *outline_sizes(outline, lies_level)]


def outline_sizes(outline: Outline | None, lies_level: bool = True) -> list[Asked]:
    if outline is None or (isinstance(outline, Polygon) and outline.trimmed):
        return []
    if isinstance(outline, Circle):
        return [Asked("Diameter", "outline.diameter", LENGTH)]
    if isinstance(outline, Slot):
        return [Asked("Length", "outline.length", LENGTH), Asked("Width", "outline.width", LENGTH)]
    names = ["outline.width", "outline.height"][:: 1 if lies_level else -1]
    return [Asked(label, name, LENGTH) for label, name in zip(("Width", "Height"), names, strict=True)]
