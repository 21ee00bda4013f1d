"""What the user made, as one immutable value."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from sketchapp.cad.dimensions import sized, unsized
from sketchapp.cad.turning_profile import plate_of, turning_of
from sketchapp.document.methods import reconstruct
from sketchapp.document.saved_body import SavedBody
from sketchapp.document.underlay import Underlay
from sketchapp.geometry.arcs import Arc
from sketchapp.geometry.design import Design, Item
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.facts import Hints
from sketchapp.geometry.features import Revolve
from sketchapp.geometry.solid import Solid
from sketchapp.jobs.cancel import Checkpoint, keep_going
from sketchapp.vectorise.ink import Ink

Point = tuple[float, float]  # x right, y up


class Line(NamedTuple):
    start: int  # vertex ids
    end: int
    hidden: bool = False

    @property
    def ends(self) -> frozenset[int]:
        return frozenset((self.start, self.end))


class PenRun(NamedTuple):
    """A run of pen strokes, whose lines may all be read afresh. Any other edit ends the run, and so fixes them."""

    base: Document  # before its first stroke
    traced: Document  # with each stroke straightened and joined as it came
    shown: Document  # as the pen or the reader last left it
    unread: bool  # the latest stroke is yet to be read with the rest


@dataclass(frozen=True)
class Document:
    """Vertices, lines and arcs by id. An id survives every edit and is not used again; an index does not.

    Indices, as in `drawing()`, a `Solid` or a file, count through the mappings in order.
    An arc has no vertices of its own: it is joined to whatever it touches.
    """

    vertices: Mapping[int, Point] = field(default_factory=dict)
    lines: Mapping[int, Line] = field(default_factory=dict)
    next_id: int = field(default=0, compare=False)
    arcs: Mapping[int, Arc] = field(default_factory=dict, kw_only=True)
    hints: Hints = field(default_factory=Hints)  # the user's own, by vertex id
    choice: Hints = field(default_factory=Hints)  # what selects the chosen one of the readings that those allow
    design: Design = field(default_factory=Design)  # dimensions and features, by vertex id
    # If it was projected from a known solid: where each vertex really is, with z towards the viewer.
    truth: Mapping[int, tuple[float, float, float]] = field(default_factory=dict)
    underlay: Underlay | None = None
    ink: Ink = field(default_factory=Ink)
    body: SavedBody | None = field(default=None, compare=False, repr=False)  # it may be of an earlier drawing
    pen_run: PenRun | None = field(default=None, compare=False, repr=False)  # it is not saved
    notes: tuple[str, ...] = field(default=(), compare=False)  # on what an import left out; they are not saved

    @classmethod
    def from_drawing(cls, drawing: Drawing) -> Document:
        """The tidied drawing, with each vertex's and each arc's index as its id."""
        tidy = drawing.tidied()
        vertices = {index: (x, y) for index, (x, y) in enumerate(tidy.vertices.tolist())}
        rows = zip(tidy.edges.tolist(), tidy.hidden.tolist(), strict=True)
        lines = {index: Line(start, end, hidden) for index, ((start, end), hidden) in enumerate(rows)}
        arcs = dict(enumerate(tidy.arcs))
        return cls(vertices, lines, max(len(vertices), len(lines), len(arcs)), arcs=arcs)

    @cached_property
    def vertex_ids(self) -> list[int]:
        """The id of the vertex at each index."""
        return list(self.vertices)

    @cached_property
    def line_ids(self) -> list[int]:
        """The id of the line at each index."""
        return list(self.lines)

    @cached_property
    def vertex_index(self) -> dict[int, int]:
        """The index of the vertex with each id."""
        return {vertex: index for index, vertex in enumerate(self.vertices)}

    @cached_property
    def arc_ids(self) -> list[int]:
        """The id of the arc at each index."""
        return list(self.arcs)

    @cached_property
    def arc_index(self) -> dict[int, int]:
        """The index of the arc with each id."""
        return {arc: index for index, arc in enumerate(self.arcs)}

    @property
    def is_blank(self) -> bool:
        return not (self.lines or self.arcs)

    def by_index(self, hints: Hints) -> Hints:
        """Returns by index the hints that name this document's vertices and arcs by id."""
        return hints.renamed(self.vertex_index, self.arc_index)

    def drawing(self) -> Drawing:
        """Returns the drawing as arrays, by index. They are shared between calls: copy before changing them."""
        return self._drawing

    def adding(self, *items: Item) -> Document:
        """Returns the document with more dimensions and features.

        They name vertices by id, which in an opened file is the index.
        """
        design = self.design.adding(*items)
        if unknown := {corner for item in items for corner in item.corners} - self.vertices.keys():
            raise ValueError(f"the drawing has no vertex {min(unknown)}")
        return replace(self, design=design)

    def sized(self, solid: Solid, checkpoint: Checkpoint = keep_going) -> Solid:
        """A reading of this drawing, given its dimensions and features. New dimensions may choose another."""
        design, body = self.design.renamed(self.vertex_index), self.standing_body
        chosen = bool(self.choice.required or (body and body.dimensions == design.dimensions))
        solid = self.body.naming(solid) if self.body and design.items and not (body or self._turning) else solid
        return sized(solid, design, checkpoint, chosen=chosen)

    def solve(self, method: str = "auto", *, weights: Any = None, checkpoint: Checkpoint = keep_going) -> Solid:
        """The solid that this is a drawing of. The hill climb takes no hints, and no saved body."""
        is_exact = method == "auto" and weights is None
        if is_exact and self._turning and (plate := plate_of(self.drawing(), self._turning)):
            solid = plate
        elif is_exact and (body := self.standing_body):
            solid = body.recalled(self.drawing())
        else:
            hints = self.all_hints if is_exact else None
            solid = reconstruct(self.drawing(), method, weights=weights, hints=hints, checkpoint=checkpoint)
        return self.sized(solid, checkpoint)

    @property
    def all_hints(self) -> Hints:
        """The hints with the choice, by index, as the solver takes them."""
        return self.by_index(self.hints | self.choice)

    @property
    def standing_body(self) -> SavedBody | None:
        """The saved body, while this is a part and its drawing and hints are those that the body was solved from."""
        return self.body if self.body and self.design.items and self.body.fits(self.drawing(), self.all_hints) else None

    def body_from(self, solid: Solid) -> SavedBody | None:
        """Returns the body to save, from this document's exact solid.

        None if that is not whole, or owes nothing to the solver.
        """
        if self._turning or not (solid.status.solved and solid.closed):
            return None
        return SavedBody.of(unsized(solid), self.drawing(), self.all_hints, solid.design.dimensions)

    def with_body(self) -> Document:
        """Returns the document as a part is saved: with its solved body, which is found now if need be."""
        if self.standing_body or not self.design.items:
            return self
        return replace(self, body=None if self._turning else self.body_from(self.solve()))

    @cached_property
    def _turning(self) -> Revolve | None:
        is_turned = bool(self.design.of_kind(Revolve))
        return turning_of(self.drawing(), self.design.renamed(self.vertex_index)) if is_turned else None

    @cached_property
    def _drawing(self) -> Drawing:
        index, lines = self.vertex_index, self.lines.values()
        points = np.array(list(self.vertices.values()), float).reshape(-1, 2)
        edges = np.array([index[end] for line in lines for end in line[:2]], np.int64).reshape(-1, 2)
        return Drawing(points, edges, np.array([line.hidden for line in lines], bool), tuple(self.arcs.values()))
