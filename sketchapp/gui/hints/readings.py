"""The readings that a drawing allows, each with a small picture. There is no Qt here: this runs in the background."""

from dataclasses import replace

import numpy as np

from sketchapp.document import hinting
from sketchapp.document.document import Document
from sketchapp.geometry.arrays import Floats, unit
from sketchapp.geometry.design import Design
from sketchapp.geometry.facts import Fact, Hints, Kind
from sketchapp.geometry.raster import rasterise
from sketchapp.geometry.solid import Solid
from sketchapp.gui.hints.option import EDGE, EMPTY, Option
from sketchapp.gui.viewer.model import Model
from sketchapp.jobs.cancel import Checkpoint
from sketchapp.solver.solve import alternatives

SAME = 0.01  # readings that differ in depth by less than this share of their size are one
SIDE = 168  # pixels, to be shown smaller
LIGHT = unit(np.array([-0.45, 0.75, 0.5]))


def find_options(document: Document, *, checkpoint: Checkpoint) -> list[Option]:
    """Those that the user's own hints allow, best first."""
    document = replace(document, design=Design())  # readings differ in shape as drawn, whatever their sizes
    best = replace(document, choice=Hints()).solve(checkpoint=checkpoint)
    others = alternatives(document.drawing(), document.hints.renamed(document.vertex_index), best, checkpoint)
    options = [_option(Hints(), best)]
    for other in others:
        # A thumbnail must show what choosing it gives, so each choice is tried.
        choice = _by_id(document, other.choice)
        solid = replace(document, choice=choice).solve(checkpoint=checkpoint)
        if solid.status.solved and all(option.distance(solid) > SAME for option in options):
            options.append(_option(choice, solid))
    return options


def _option(choice: Hints, solid: Solid) -> Option:
    model = Model.of(solid)
    return Option(choice, model, _picture(model))


def _by_id(document: Document, choice: Hints) -> Hints:
    """Inferred corners have no ids, so depths that were measured from one are measured from the furthest drawn one."""
    depths = {fact.parts[0][0]: fact.value for fact in choice.required if fact.kind == Kind.NEARER}
    depths |= {fact.parts[0][1]: 0.0 for fact in choice.required if fact.kind == Kind.NEARER}
    drawn = sorted((vertex for vertex in depths if vertex < len(document.vertices)), key=depths.__getitem__)
    facts = [fact for fact in choice.required if fact.kind != Kind.NEARER]
    facts += [Fact(Kind.NEARER, ((v, drawn[0]),), round(depths[v] - depths[drawn[0]], 4)) for v in drawn[:0:-1]]
    return replace(choice, required=tuple(filter(None, (hinting.by_id(document, fact) for fact in facts))))


def _picture(model: Model) -> Floats:
    """From a little way round, since from the drawing's direction all readings look alike."""
    rotation = model.aside(40)
    points = model.points @ rotation.T
    used = points[np.unique(model.solid.edges)]
    points = (points - (used.min(axis=0) + used.max(axis=0)) / 2) / np.ptp(used[:, :2], axis=0).max()
    shown, _ = rasterise((points * [1, -1, 1] * (SIDE - 8) + SIDE / 2)[model.triangles], (SIDE, SIDE))
    owners = np.append(model.owners, -1)[shown]
    normals = unit(model.face_vectors @ rotation.T)
    brightness = 0.5 + 0.5 * (normals * np.sign(normals[:, 2:])) @ LIGHT
    picture = np.append(brightness, EMPTY)[owners]
    for shift in ((1, 1), (1, -1), (-1, 1), (-1, -1)):
        picture[owners != np.roll(owners, shift, axis=(0, 1))] = EDGE
    return picture
