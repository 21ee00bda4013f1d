"""The form that repeats a feature: as a grid, a row, a ring or a mirror image."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

import numpy as np

from sketchapp.cad import measure
from sketchapp.cad.sites import copies_of, members_of
from sketchapp.geometry.design import Item
from sketchapp.geometry.lengths import figure, number_in, signed_millimetres, turn
from sketchapp.geometry.patterns import WAYS, Grid, Mirror, Pattern, Ring, Row
from sketchapp.gui.features import anchors, labels
from sketchapp.gui.features.drafts import Answers, Draft
from sketchapp.gui.features.pick_model import PickModel
from sketchapp.gui.features.questions import Question, count_in
from sketchapp.gui.features.tags import Tag

KINDS = ("Grid", "Row", "Ring", "Mirror")
DIRECTIONS = ("Left to right", "Front to back", "Top to bottom")
MOST_PREVIEWED = 200


class PatternDraft(Draft):
    """A positive pitch runs towards the middle of the face, and columns run the more nearly level way."""

    hint = "Choose the kind, and type the counts and pitches. A negative pitch runs the other way. Enter applies it."

    def __init__(self, part: PickModel, of: tuple[str, ...], kind: str = "Grid", old: Pattern | None = None) -> None:
        """Raises ValueError if there is nothing to repeat."""
        self.members = members_of(Mirror(of), part.finished.sites)
        frame = self.members[0].frame
        to_middle = frame.local(self.members[0].middle)[:2]
        self.signs = np.where(to_middle < -1e-6, -1, 1)
        self.order = sorted(range(2), key=lambda axis: anchors.steepness(frame.axes[axis]))
        axes = [measure.axis_of(way) for way in frame.axes]
        self.ways: dict[str, Any] = {
            way.capitalize() if axis is None else DIRECTIONS[axis]: way for way, axis in zip(WAYS, axes, strict=True)
        }
        spread = np.where(np.abs(to_middle) > self.members[0].reach, 2 * np.abs(to_middle), 3 * self.members[0].reach)
        pitches = (self.signs * np.maximum(spread.round(1), 1)).tolist()
        is_aside = abs(to_middle[self.order[1]]) > self.members[0].reach
        counts = np.where(np.arange(2) == self.order[0], 2, 1 + is_aside).tolist()
        name = old.name if old else part.design.fresh_name(kind)
        usual: dict[str, Pattern] = {
            "Grid": Grid(of, (counts[0], counts[1]), pitches, name=name),
            "Row": Row(of, 2, pitches[self.order[0]], 90 * self.order[0], name=name),
            "Ring": Ring(of, 6, name=name),
            "Mirror": Mirror(of, self.ways[min(self.ways, key=lambda way: way != DIRECTIONS[0])], name=name),
        }
        super().__init__(part, old if old and old.noun == kind.lower() else usual[kind], old)

    def questions(self) -> list[Question]:
        item, unit, questions = self.item, self.part.unit, []
        if isinstance(item, Grid):
            for axis, word in zip(self.order, ("Column", "Row"), strict=True):
                questions += [Question(f"{word}s", str(item.counts[axis]))]
                questions += [Question(f"{word} pitch", number_in(unit, self.signs[axis] * item.pitches[axis]), unit)]
        elif isinstance(item, Row):
            pitch, angle = (
                number_in(unit, self._row_sign(item.angle) * item.pitch),
                (item.angle - 90 * self.order[0]) % 360,
            )
            questions = [
                Question("Count", str(item.count)),
                Question("Pitch", pitch, unit),
                Question("Angle", figure(angle), "°"),
            ]
        elif isinstance(item, Ring):
            questions = [
                Question("Count", str(item.count)),
                Question("Pitch", figure(item.pitch) if item.pitch else "", "°", "even"),
            ]
        else:
            text = next(text for text, way in self.ways.items() if way == item.along)
            questions = [Question("Direction", text, choices=tuple(self.ways))]
        return [Question("Kind", item.noun.capitalize(), choices=KINDS), *questions]

    def answered(self, answers: Answers) -> Item:
        item, unit = self.item, self.part.unit
        if self.old == item and all(answers[each.label] == each.text for each in self.questions()):
            return item
        fields: list[Any]
        if isinstance(item, Grid):
            words = [("Column", "Row")[self.order.index(axis)] for axis in range(2)]
            pitches = [signed_millimetres(answers[f"{word} pitch"], unit) for word in words]
            fields = [[count_in(answers[f"{word}s"]) for word in words], (self.signs * pitches).tolist()]
        elif isinstance(item, Row):
            angle = (turn(answers["Angle"]) + 90 * self.order[0]) % 360
            fields = [
                count_in(answers["Count"]),
                self._row_sign(angle) * signed_millimetres(answers["Pitch"], unit),
                angle,
            ]
        elif isinstance(item, Ring):
            fields = [count_in(answers["Count"]), answers["Pitch"].strip() or None]
        else:
            fields = [self.ways[answers["Direction"]]]
        return type(item)(item.of, *fields, name=item.name, suppressed=item.suppressed)

    def chosen(self, answers: Answers) -> Draft:
        if answers["Kind"].lower() == self.item.noun:
            return self
        return PatternDraft(
            self.part, self.item.of, answers["Kind"], self.old if isinstance(self.old, Pattern) else None
        )

    def tags(self, answers: Answers) -> list[Tag]:
        with suppress(ValueError):
            copies = copies_of(self._so_far(answers), self.members, self.part.datums)
            return [labels.outline_tag(site) for site in copies[:MOST_PREVIEWED]]
        return []

    def _row_sign(self, angle: float) -> int:
        way = np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
        return int(np.sign(way * self.signs)[np.abs(way).argmax()])
