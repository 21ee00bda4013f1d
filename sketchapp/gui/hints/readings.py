"""The readings that a drawing allows, each with a small picture. There is no Qt here: this runs in the background."""

from dataclasses import replace

from sketchapp.document import hinting
from sketchapp.document.document import Document
from sketchapp.geometry.design import Design
from sketchapp.geometry.facts import Fact, Hints, Kind
from sketchapp.gui.hints.option import Option
from sketchapp.gui.hints.thumbnails import thumbnails
from sketchapp.gui.viewer.model import Model
from sketchapp.jobs.cancel import Checkpoint
from sketchapp.solver.solve import alternatives

SAME = 0.01  # readings that differ in depth by less than this share of their size are one


def find_options(document: Document, *, checkpoint: Checkpoint) -> list[Option]:
    """Returns the readings that the user's own hints allow, best first."""
    document = replace(document, design=Design())  # readings differ in shape as drawn, whatever their sizes
    best = replace(document, choice=Hints()).solve(checkpoint=checkpoint)
    others = alternatives(document.drawing(), document.by_index(document.hints), best, checkpoint)
    options = [Option(Hints(), Model.of(best))]
    for other in others:
        # A thumbnail must show what choosing it gives, so each choice is tried.
        choice = _by_id(document, other.choice)
        solid = replace(document, choice=choice).solve(checkpoint=checkpoint)
        if solid.status.solved and all(option.distance(solid) > SAME for option in options):
            options.append(Option(choice, Model.of(solid)))
    pictures = thumbnails([option.model for option in options])
    return [replace(option, thumbnail=picture) for option, picture in zip(options, pictures, strict=True)]


def _by_id(document: Document, choice: Hints) -> Hints:
    """Inferred corners have no ids, so depths that were measured from one are measured from the furthest drawn one."""
    depths = {fact.parts[0][0]: fact.value for fact in choice.required if fact.kind == Kind.NEARER}
    depths |= {fact.parts[0][1]: 0.0 for fact in choice.required if fact.kind == Kind.NEARER}
    drawn = sorted((vertex for vertex in depths if vertex < len(document.vertices)), key=depths.__getitem__)
    facts = [fact for fact in choice.required if fact.kind != Kind.NEARER]
    facts += [Fact(Kind.NEARER, ((v, drawn[0]),), round(depths[v] - depths[drawn[0]], 4)) for v in drawn[:0:-1]]
    return replace(choice, required=tuple(filter(None, (hinting.by_id(document, fact) for fact in facts))))
