"""The form for a cylinder, a hole or another round thing of the drawing. Each size that is typed is a dimension."""

import numpy as np

from sketchapp.geometry.design import Size
from sketchapp.geometry.drawn import Drawn
from sketchapp.geometry.lengths import number_in
from sketchapp.geometry.screws import screw_named
from sketchapp.gui.features.drafts import Answers, Draft
from sketchapp.gui.features.form import MOST_QUESTIONS
from sketchapp.gui.features.pick_model import PickModel
from sketchapp.gui.features.questions import LENGTH, Question
from sketchapp.gui.features.rebuild_controller import RebuildController
from sketchapp.gui.features.tags import Tag


class DrawnDraft(Draft):
    hint = "Type any of its sizes. Tab moves on, Enter applies them, and Esc cancels. A blank one stays as drawn."

    def __init__(self, part: PickModel, step: Drawn, clicked: str = "") -> None:
        super().__init__(part, step)
        chosen = sorted(step.measures, key=lambda size: size.name != clicked)[:MOST_QUESTIONS]
        self._measures = [size for size in step.measures if size in chosen]
        self.first = clicked.capitalize()
        self._typed_sizes = {size.name: size for size in part.design.of_kind(Size) if size.of == step.name}

    def questions(self) -> list[Question]:
        questions, unit = [], self.part.unit
        for size in self._measures:
            typed = self._typed_sizes.get(size.name)
            text, guess = (number_in(unit, typed.value), "") if typed else ("", f"≈ {number_in(unit, size.value)}")
            questions.append(Question(size.name.capitalize(), text, unit, guess))
        return questions

    def tags(self, answers: Answers) -> list[Tag]:
        rims = np.concatenate([np.empty((0, 2, 3)), *(self.part.rim(face)[0] for face in self.item.faces)])
        return [Tag("", np.zeros(3), tuple(rims), picked=True)]

    def submit(self, answers: Answers, rebuilder: RebuildController) -> None:
        design, step = rebuilder.design, self.item
        for size, question in zip(self._measures, self.questions(), strict=True):
            if (text := answers[question.label].strip()) != question.text:
                new = Size(step.name, size.name, self._read(size.name, text)) if text else None
                design = design.replacing(self._typed_sizes.get(size.name), new)
        rebuilder.apply(design, f"Size {step.name}")

    def _read(self, size: str, text: str) -> float:
        screw = screw_named(text) if self.item.noun == "hole" else None
        sizes = screw and {
            "diameter": screw.clearance,
            "countersink": screw.countersink,
            "counterbore": screw.counterbore,
            "counterbore depth": screw.counterbore_depth,
        }
        return sizes[size] if sizes and size in sizes else LENGTH.read(self.part.unit, text)
