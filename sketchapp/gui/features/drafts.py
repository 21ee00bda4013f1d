"""An item that is being typed in: what its form asks, and the item that the answers make."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from msgspec.structs import replace

from sketchapp.cad.guesses import OFFSETS, size_of, with_sizes
from sketchapp.cad.references import NEAR
from sketchapp.cad.sites import Site, site_of
from sketchapp.geometry.design import Dimension, Item
from sketchapp.geometry.features import Blend, Feature, Hole, Hollow, Placed, Revolve, Rib, Round, Split
from sketchapp.geometry.lengths import number_in, signed_millimetres
from sketchapp.geometry.naming import Between, Datum, Made, Offsets
from sketchapp.gui.features import anchors, labels
from sketchapp.gui.features.pick_model import Pick, PickModel
from sketchapp.gui.features.questions import HEADS, Asked, Question, sizes_of
from sketchapp.gui.features.rebuild_controller import RebuildController
from sketchapp.gui.features.tags import Tag

Answers = Mapping[str, str]
LETTERS = "AB"
EFFECTS = ("Add", "Cut")


class Draft:
    hint = "Type a size, such as 12.5, 3 cm or 1/2 in. Tab moves on, Enter applies it, and Esc cancels."

    def __init__(self, part: PickModel, item: Any, old: Item | None = None) -> None:
        """`old` is the item that it will replace."""
        self.part, self.item, self.old = part, item, old
        self.title = getattr(item, "name", "") or item.noun.capitalize()
        self.sizes = sizes_of(item)
        self.first = ""  # the label of the question to start at, if not the first

    def submit(self, answers: Answers, rebuilder: RebuildController) -> None:
        """Raises ValueError, naming the cause, if an answer will not do."""
        rebuilder.propose(self.old, self.answered(answers))

    def questions(self) -> list[Question]:
        return list(map(self._question, self.sizes))

    def answered(self, answers: Answers) -> Any:
        """Returns the item with the form's answers. Raises ValueError, naming the cause, if an answer will not do."""
        return self._with(self._typed(answers))

    def tags(self, answers: Answers) -> list[Tag]:
        """What to show of it meanwhile."""
        with suppress(ValueError):
            return (
                [labels.dimension_tag(self.part, self.item)._replace(item=None)]
                if isinstance(self.item, Dimension)
                else []
            )
        return []

    def picked(self, answers: Answers, pick: Pick) -> Draft | None:
        """The draft that a click on the part makes of this one, if it has a use for it."""
        if (
            isinstance(self.item, Hollow | Split)
            and self.part.frame_of(pick.face)
            and self.old in self.part.finished.unmet
        ):
            return Draft(self.part, replace(self._so_far(answers), face=pick.face), self.old)
        return None

    def chosen(self, answers: Answers) -> Draft:
        """The draft once a choice has been changed."""
        return self

    def _so_far(self, answers: Answers) -> Any:
        with suppress(ValueError):
            return self.answered(answers)
        return self.item

    def _question(self, size: Asked) -> Question:
        value, unit = size_of(self.item, size.name), self.part.unit
        text = "" if value is None else size.quantity.show(unit, value)
        if size.name in getattr(self.item, "guessed", ()):
            return Question(size.label, "", size.quantity.suffix(unit), f"≈ {text}")
        return Question(size.label, text, size.quantity.suffix(unit), size.blank)

    def _typed(self, answers: Answers) -> dict[str, Any]:
        """A figure that was left alone keeps the digits that were not shown, or stays a guess."""
        typed = {}
        for size in self.sizes:
            text = answers[size.label].strip()
            if text != self._question(size).text or (isinstance(self.item, Dimension) and not self.old):
                is_blank = size.blank and text.lower() in ("", size.blank)
                typed[size.name] = None if is_blank else size.quantity.read(self.part.unit, text)
        return typed

    def _with(self, typed: dict[str, Any]) -> Any:
        item = with_sizes(self.item, typed)
        return replace(item, guessed=set(item.guessed) - set(typed)) if isinstance(item, Feature) else item


class BlendDraft(Draft):
    hint = "Click more edges, or a face for all of its edges. Click one again to drop it. Type the size, then Enter."

    def __init__(self, part: PickModel, item: Blend, old: Item | None = None, picks: Sequence[Pick] = ()) -> None:
        super().__init__(part, item, old)
        self.picks = list(picks)

    def tags(self, answers: Answers) -> list[Tag]:
        return [Tag("", pick.point, tuple(pick.lines), picked=True) for pick in self.picks]

    def picked(self, answers: Answers, pick: Pick) -> Draft | None:
        item, name = self._so_far(answers), pick.edge or pick.face
        chosen = {*item.edges, *item.faces}
        if self.old in self.part.finished.unmet and not self.picks:  # it is being given new edges
            chosen = set()
        if isinstance(name, Made) and name.by == item.name:
            chosen = {each for each in chosen if each in item.faces or {*self.part.datums.beside(each)} != {*name.of}}
        else:
            chosen ^= {name}
        edges = [each for each in chosen if isinstance(each, Between) or each in item.edges]
        if not chosen:
            return self
        item = replace(item, edges=sorted(edges, key=repr), faces=sorted(chosen - {*edges}, key=repr))
        picks = [each for each in (*self.picks, pick) if (each.edge or each.face) in chosen]
        return BlendDraft(self.part, item, self.old, picks)


class PlacedDraft(Draft):
    """With distances from two lettered edges. Each is shown as positive on the side where the feature is."""

    hint = "Type its sizes. Tab moves on, Enter applies them, and Esc cancels. Click an edge to measure from that."

    def __init__(self, part: PickModel, item: Placed, old: Item | None = None, datum: Datum | None = None) -> None:
        """`datum` is one to measure from, in place of the nearest. Raises ValueError if the item has no place."""
        super().__init__(part, item, old)
        self.site = site = site_of(item, part.datums)
        level, upright = map(anchors.steepness, site.frame.axes[:2])
        self.sizes = sizes_of(item, lies_level=level <= upright) + (HEADS if isinstance(item, Hole) else [])
        kept = [*filter(None, [datum]), *dict(item.offsets)]
        self.datums = anchors.anchors(part, site.face, site.frame, kept, item.name)
        if isinstance(item, Rib):
            ways = (part.datums.rule(site.face, site.frame, each)[1] for each in self.datums)
            self.datums = [
                each for each, way in zip(self.datums, ways, strict=True) if abs(way @ site.frame.axes[0]) > 0.999
            ]
        elif item.outline is None:
            self.datums = []

    def questions(self) -> list[Question]:
        questions, unit = super().questions(), self.part.unit
        offsets = []
        for label, datum in self._lettered:
            text = number_in(unit, self._sign(datum) * self._offset(datum))
            offsets.append(
                Question(label, text, unit) if self._is_typed(datum) else Question(label, "", unit, f"≈ {text}")
            )
        if isinstance(self.item, Revolve) and self.item.outline:
            offsets.append(Question("Effect", EFFECTS[self.item.cut], choices=EFFECTS))
        place = len(questions) - len(HEADS) * isinstance(self.item, Hole)
        return [*questions[:place], *offsets, *questions[place:]]

    def answered(self, answers: Answers) -> Any:
        item, asked = super().answered(answers), {question.label: question.text for question in self.questions()}
        if isinstance(item, Revolve) and item.outline:
            item = replace(item, cut=answers["Effect"] == EFFECTS[1])
        resized = Site(item, self.site.face, self.site.frame, self.site.middle)
        offsets, guessed = list[tuple[Datum, float]](), list[str]()
        for label, datum in self._lettered:
            text, mm = answers[label].strip(), self._offset(datum)
            if text != asked[label] and text:
                mm = self._sign(datum) * signed_millimetres(text, self.part.unit)
            elif not text and abs(abs(mm) - self._half(self.site, datum)) < 100 * NEAR:  # it stays flush with that edge
                mm = self._sign(datum) * self._half(resized, datum)
            if text or self.item.offsets or getattr(item, "around", ()):
                guessed += [] if text else [OFFSETS[len(offsets)]]
                offsets.append((datum, mm))
        same = all(answers[label].strip() == asked[label] for label, _ in self._lettered)
        if same and all(abs(mm - self._offset(datum)) < NEAR for datum, mm in offsets):
            return item
        return with_offsets(item, tuple(offsets), guessed)

    def tags(self, answers: Answers) -> list[Tag]:
        site = self.site
        with suppress(ValueError):
            site = site_of(self.answered(answers), self.part.datums)
        tags, centre = [labels.outline_tag(site)], site.frame.origin
        for letter, datum in zip(LETTERS, self.datums, strict=False):
            start, way = self.part.datums.rule(site.face, site.frame, datum)
            foot = centre - way * ((centre - start) @ way)
            beyond = foot - self._sign(datum) * way * 0.035 * np.linalg.norm(self.part.size)
            tags.append(Tag(letter, beyond, ((centre, foot),)))
        return tags

    def picked(self, answers: Answers, pick: Pick) -> Draft | None:
        faces = self.part.datums.beside(pick.edge) if pick.edge else []
        if self.site.face in faces and self.datums:
            datum = faces[1 - faces.index(self.site.face)]
            draft = PlacedDraft(self.part, self._so_far(answers), self.old, datum)
            return draft if datum in draft.datums else None
        return moved_to(self, pick)

    @property
    def _lettered(self) -> list[tuple[str, Datum]]:
        return [(f"From {letter}", datum) for letter, datum in zip(LETTERS, self.datums, strict=False)]

    def _is_typed(self, datum: Datum) -> bool:
        own = [name for name, (each, _) in zip(OFFSETS, self.item.offsets, strict=False) if each == datum]
        return bool(own) and own[0] not in self.item.guessed

    def _offset(self, datum: Datum) -> float:
        typed = dict(self.item.offsets)
        return typed[datum] if datum in typed else anchors.offset_of(self.part, self.site.face, self.site.frame, datum)

    def _sign(self, datum: Datum) -> float:
        middle = anchors.offset_of(self.part, self.site.face, self.site.frame.about(self.site.middle), datum)
        return float(np.sign(self._offset(datum) or middle or 1))

    def _half(self, site: Site, datum: Datum) -> float:
        """How far its outline reaches from its centre towards an edge."""
        way = self.part.datums.rule(site.face, site.frame, datum)[1]
        return float(np.ptp(site.ring @ (site.frame.axes[:2] @ way))) / 2


class LostDraft(Draft):
    """Of a feature whose face is gone."""

    hint = "Click a face to put it there, or remove it."

    def picked(self, answers: Answers, pick: Pick) -> Draft | None:
        return moved_to(self, pick)


def with_offsets(item: Any, offsets: Offsets, guessed: Sequence[str] = OFFSETS) -> Any:
    guesses = {*item.guessed} - {*OFFSETS} | {*guessed} & {*OFFSETS[: len(offsets)]}
    if isinstance(item, Round):
        return replace(item, offsets=offsets, around=(), guessed=guesses)
    if isinstance(item, Rib):
        return replace(item, offsets=offsets, guessed=guesses)
    return replace(item, outline=item.outline and replace(item.outline, offsets=offsets), guessed=guesses)


def moved_to(draft: Draft, pick: Pick) -> Draft | None:
    """A feature that cannot be made goes where the user clicks."""
    part, item = draft.part, draft.item
    if draft.old not in part.finished.unmet:
        return None
    with suppress(ValueError):
        if isinstance(item, Rib) and pick.edge:
            return PlacedDraft(part, replace(item, edge=pick.edge, offsets=()), draft.old)
        if isinstance(item, Revolve) and pick.edge:
            return PlacedDraft(part, replace(item, axis=pick.edge), draft.old)
        if not isinstance(item, Rib) and pick.face and part.frame_of(pick.face):
            item = replace(
                with_offsets(item, ()), face=pick.face, **({"inside": False} if hasattr(item, "inside") else {})
            )
            return PlacedDraft(part, with_offsets(item, anchors.offsets_to(part, pick.face, pick.point)), draft.old)
    return None
