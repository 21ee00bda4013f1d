"""An item that is being typed in: what its form asks, and the item that the answers make."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from sketchapp.cad import measure, references
from sketchapp.geometry.arrays import Floats, sides
from sketchapp.geometry.design import Angle, Boss, Dimension, Edge, Hole, Hollow, Item, Round
from sketchapp.geometry.lengths import degrees, figure, millimetres, number_in
from sketchapp.gui.features.pick_model import Pick, PickModel
from sketchapp.gui.features.tags import Tag, tag_of

Answers = Mapping[str, str]
LETTERS = "AB"
AGAIN = 0.05  # of the solid's diagonal: a click so near to the last one's distances from its edges repeats them


class Question(NamedTuple):
    label: str
    text: str
    suffix: str
    placeholder: str = ""


class Draft:
    def __init__(self, pick_model: PickModel, item: Item, old: Item | None = None) -> None:
        """`old` is the item that it will replace."""
        self.pick_model, self.item, self.old = pick_model, item, old
        self.title = item.noun.capitalize()

    def questions(self) -> list[Question]:
        item, unit = self.item, self.pick_model.unit
        if isinstance(item, Angle):
            return [Question("Angle", figure(item.value), "°")]
        if isinstance(item, Dimension):
            return [Question(self.title, number_in(unit, item.value), unit)]
        return [Question("Walls", number_in(unit, item.thickness), unit)] if isinstance(item, Hollow) else []

    def answered(self, answers: Answers) -> Item:
        """Raises ValueError, naming the cause, if an answer will not do."""
        item = self.item
        if isinstance(item, Angle):
            same = self.old and answers["Angle"] == figure(item.value)
            return item if same else replace(item, value=degrees(answers["Angle"]))
        if isinstance(item, Dimension):
            return replace(item, value=self._length(answers[self.title], item.value))
        return (
            replace(item, thickness=self._length(answers["Walls"], item.thickness))
            if isinstance(item, Hollow)
            else item
        )

    def tags(self, answers: Answers) -> list[Tag]:
        """What to show of it meanwhile."""
        with suppress(ValueError):
            return [tag_of(self.pick_model, self.item)._replace(item=None)]
        return []

    def _length(self, text: str, before: float | None) -> float:
        """A figure that was left alone keeps the digits that were not shown."""
        same = self.old and before and text == number_in(self.pick_model.unit, before)
        return before if before and same else millimetres(text, self.pick_model.unit)


class RoundDraft(Draft):
    item: Round

    def __init__(self, pick_model: PickModel, item: Round, old: Item | None = None, edge: Edge | None = None) -> None:
        """`edge` is one to measure from, in place of the nearest."""
        super().__init__(pick_model, item, old)
        solid = pick_model.solid
        self.depth = "Depth" if isinstance(item, Hole) else "Height"
        self.face = solid.face_at(item.face)
        try:
            self.centre = references.centre_of(item, solid)
        except ValueError:
            self.centre = measure.centroid(solid, self.face)
        self.edges = _crossing(pick_model, [*filter(None, [edge]), *dict(item.offsets), *self._nearest()])

    def questions(self) -> list[Question]:
        item, unit, typed = self.item, self.pick_model.unit, dict(self.item.offsets)
        depth = number_in(unit, item.depth) if item.depth else ""
        questions = [Question("Diameter", number_in(unit, item.diameter), unit)]
        questions += [Question(self.depth, depth, unit, "through" if isinstance(item, Hole) else "")]
        for letter, edge in zip(LETTERS, self.edges, strict=False):
            now = number_in(unit, references.offset_from(self.pick_model.solid, self.face, edge, self.centre))
            questions.append(
                Question(f"From {letter}", number_in(unit, typed[edge]) if edge in typed else "", unit, now)
            )
        return questions

    def answered(self, answers: Answers) -> Round:
        item, typed = self.item, dict(self.item.offsets)
        depth = answers[self.depth].strip()
        offsets = [
            (edge, self._length(text, typed.get(edge)))
            for letter, edge in zip(LETTERS, self.edges, strict=False)
            if (text := answers[f"From {letter}"].strip())
        ]
        item = replace(
            item,
            diameter=self._length(answers["Diameter"], item.diameter),
            depth=None if depth.lower() in ("", "through") else self._length(depth, item.depth),
        )
        if dict(offsets) == typed:
            return item
        around = references.around(self.pick_model.solid, self.face, item.face, self.centre)
        return replace(item, offsets=tuple(offsets), around=around)

    def tags(self, answers: Answers) -> list[Tag]:
        solid, item = self.pick_model.solid, self.item
        with suppress(ValueError):
            item = self.answered(answers)
        try:
            centre = references.site_of(item, solid).centre
        except ValueError:
            centre = self.centre
        tags = [outline(self.pick_model, self.face, centre, item.diameter)]
        for letter, edge in zip(LETTERS, self.edges, strict=False):
            way = references.inwards(solid, self.face, edge, centre)
            foot = centre - way * references.offset_from(solid, self.face, edge, centre)
            tags.append(Tag(letter, foot - way * 0.035 * np.linalg.norm(self.pick_model.size), ((centre, foot),)))
        return tags

    def _nearest(self) -> list[Edge]:
        edges = references.nearest_edges(self.pick_model.solid, self.face, self.centre)
        return [edge for edge in edges if max(edge) < self.pick_model.drawn]


def new_round(pick_model: PickModel, kind: type[Hole] | type[Boss], pick: Pick) -> RoundDraft:
    """Like the last of its kind. A hole that is put on a boss shares its centre."""
    last = next((item for item in pick_model.design.rounds[::-1] if isinstance(item, kind)), None)
    usual = float(f"{pick_model.size.max() / (16 if kind is Hole else 8):.1g}")
    diameter, depth = (last.diameter, last.depth) if last else (usual, None if kind is Hole else usual)
    if under := pick.feature:
        return RoundDraft(pick_model, kind(under.face, diameter, depth, under.offsets, under.inside, under.around))
    assert pick.face is not None
    corners = pick_model.corners_of(pick.face)
    item = kind(
        corners, diameter, depth, (), pick.lining, references.around(pick_model.solid, pick.face, corners, pick.point)
    )
    draft = RoundDraft(pick_model, item)
    if last and len(last.offsets) == len(draft.edges) == 2:
        now = np.array([references.offset_from(pick_model.solid, pick.face, edge, pick.point) for edge in draft.edges])
        before = [mm for _, mm in last.offsets]
        best = min((before, before[::-1]), key=lambda offsets: np.abs(now - offsets).max())
        if np.abs(now - best).max() < AGAIN * np.linalg.norm(pick_model.size):
            return RoundDraft(pick_model, replace(item, offsets=tuple(zip(draft.edges, best, strict=True))))
    return draft


def new_hollow(pick_model: PickModel, face: int) -> Draft:
    old = next(iter(pick_model.design.of_kind(Hollow)), None)
    thickness = old.thickness if old else float(f"{pick_model.size.max() / 40:.1g}")
    return Draft(pick_model, Hollow(pick_model.corners_of(face), thickness), old)


def draft_of(pick_model: PickModel, item: Item) -> Draft:
    """To change an item or, if it is new, to put it in place of any about the same thing."""
    old = next((each for each in pick_model.design.items if each.subject == item.subject), None)
    with suppress(ValueError):  # with its face gone, all that can be done is to remove it
        if isinstance(item, Round):
            return RoundDraft(pick_model, item, old)
    return Draft(pick_model, old or item, old)


def side_of(pick_model: PickModel, face: int, edge: Edge) -> Edge | None:
    """The edge as a side of the face, if it is one."""
    return next((side for loop in pick_model.solid.faces[face] for side in sides(loop) if set(side) == set(edge)), None)


def outline(pick_model: PickModel, face: int, centre: Floats, diameter: float) -> Tag:
    turns = np.linspace(0, 2 * np.pi, 49)
    axes = measure.plane_axes(measure.normal(pick_model.solid, face))
    return Tag("", centre, tuple(pairwise(centre + diameter / 2 * np.c_[np.cos(turns), np.sin(turns)] @ axes)))


def _crossing(pick_model: PickModel, edges: list[Edge]) -> list[Edge]:
    """The first, and the first that is well off parallel to it."""
    ways = [measure.vector(pick_model.solid, edge) for edge in edges]
    return (
        edges[:1]
        + [edge for edge, way in zip(edges, ways, strict=True) if not measure.are_parallel(way, ways[0], 10)][:1]
    )
