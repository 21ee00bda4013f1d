"""Editing what the user has said of a drawing, and keeping it true to the lines. Facts here go by id."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace

from sketchapp.document.document import Document
from sketchapp.geometry.arrays import sides
from sketchapp.geometry.facts import OF_ARCS, Fact, Hints, Kind

Part = tuple[int, ...]

OF_LINES = frozenset({Kind.RIGHT_ANGLE, Kind.PARALLEL, Kind.EQUAL})
JOINTS = frozenset({Kind.POCKET, Kind.BOSS})
OF_LOOPS = frozenset({Kind.FACE, Kind.COPLANAR, Kind.REGULAR}) | JOINTS
SYMMETRIES = frozenset({Kind.MIRROR, Kind.ROTATION})
GROUPS = frozenset({Kind.PARALLEL, Kind.EQUAL, Kind.COPLANAR}) | SYMMETRIES | OF_ARCS  # still true with a part less


def subject(fact: Fact) -> tuple[Kind, frozenset[frozenset[int]]]:
    """Equal for facts that speak of the same thing, however they are ordered. A pocket and its boss do."""
    if fact.kind in JOINTS:
        return Kind.POCKET, frozenset([frozenset(fact.parts[0])])
    return fact.kind, frozenset(map(frozenset, [*fact.parts, *([~arc] for arc in fact.arcs)]))


def require(document: Document, fact: Fact) -> Document:
    document = _making_way_for(document, fact)
    return replace(document, hints=document.hints | Hints(required=(fact,)))


def veto(document: Document, fact: Fact) -> Document:
    document = _making_way_for(document, fact)
    return replace(document, hints=document.hints | Hints(vetoed=(fact,)))


def withdraw(document: Document, fact: Fact) -> Document:
    """Leave it to the solver again."""
    if fact.kind == Kind.NEARER:
        return unflip(document)
    return replace(document, hints=_each(document.hints, lambda own: None if subject(own) == subject(fact) else own))


def with_camera(document: Document, camera: str) -> Document:
    """The chosen reading goes, as it was one of another camera's."""
    if camera == document.hints.camera:
        return document
    return replace(document, hints=replace(document.hints, camera=camera, pinned=()), choice=Hints())


def with_depth_scale(document: Document, scale: float | None) -> Document:
    return replace(document, hints=replace(document.hints, depth_scale=scale))


def is_flipped(document: Document) -> bool:
    return any(fact.kind == Kind.NEARER for fact in document.hints.required)


def flip(document: Document, near: int, far: int) -> Document:
    """The Necker reversal of the solid in which one vertex is nearer than another."""
    hints = Hints((Fact(Kind.NEARER, ((far, near),)),)) | document.hints
    return _turned_over(document, hints)


def unflip(document: Document) -> Document:
    hints = _each(document.hints, lambda fact: None if fact.kind == Kind.NEARER else fact)
    return _turned_over(document, hints)


def _turned_over(document: Document, hints: Hints) -> Document:
    pinned = tuple((vertex, -depth) for vertex, depth in hints.pinned)
    return replace(document, hints=replace(hints, pinned=pinned), choice=_each(document.choice, _reversed))


def _reversed(fact: Fact) -> Fact:
    return replace(fact, parts=(fact.parts[0][::-1],)) if fact.kind == Kind.NEARER else fact


# Following edits to the lines


def after_split(document: Document, ends: frozenset[int], vertex: int) -> Document:
    """Loops that ran along the line now pass through its new vertex."""

    def through(loop: Part) -> Part:
        return tuple(v for a, b in sides(list(loop)) for v in ((a, vertex) if {a, b} == ends else (a,)))

    def rerouted(fact: Fact) -> Fact:
        if fact.kind not in OF_LOOPS - {Kind.REGULAR}:
            return fact
        return replace(fact, parts=tuple(map(through, fact.parts)))

    return _followed(document, rerouted)


def after_merge(document: Document, names: Mapping[int, int]) -> Document:
    def merged(fact: Fact) -> Fact | None:
        parts = [tuple(names.get(vertex, vertex) for vertex in part) for part in fact.parts]
        if fact.kind not in SYMMETRIES:
            parts = [part for part in (tuple(dict.fromkeys(part)) for part in parts) if len(part) > 1]
        return _reduced(fact, parts)

    return _followed(document, merged)


def after_erasing(document: Document, lines: Collection[frozenset[int]]) -> Document:
    """Returns the document without what was said of these lines, each given by its ends, or of vertices and arcs that
    are gone.
    """

    def surviving(fact: Fact) -> Fact | None:
        parts = [part for part in fact.parts if all(vertex in document.vertices for vertex in part)]
        if fact.kind in OF_LINES | OF_LOOPS | OF_ARCS:
            parts = [part for part in parts if not any(frozenset(side) in lines for side in sides(list(part)))]
        return _reduced(fact, parts, tuple(arc for arc in fact.arcs if arc in document.arcs))

    return _followed(document, surviving)


def by_id(document: Document, fact: Fact) -> Fact | None:
    """A fact about the document's solid, as far as it speaks of drawn corners rather than inferred ones."""
    drawn = _reduced(fact, [part for part in fact.parts if max(part) < len(document.vertices)])
    return drawn and drawn.renamed(document.vertex_ids.__getitem__, document.arc_ids.__getitem__)


def _making_way_for(document: Document, fact: Fact) -> Document:
    """The chosen reading states its own faces and joints, which must not outvote the user."""
    document = withdraw(document, fact)
    return replace(document, choice=Hints()) if fact.kind in JOINTS | {Kind.FACE} else document


def _reduced(fact: Fact, parts: list[Part], arcs: Part | None = None) -> Fact | None:
    if len(parts) < len(fact.parts) and fact.kind not in GROUPS:
        return None
    try:
        return replace(fact, parts=tuple(parts), arcs=fact.arcs if arcs is None else arcs)
    except ValueError:  # too little is left to be a fact of its kind
        return None


def _followed(document: Document, change: Callable[[Fact], Fact | None]) -> Document:
    """Part of a choice might select a reading that was never chosen, so it survives whole or not at all."""
    choice = _each(document.choice, change)
    whole = len(choice.required) == len(document.choice.required)
    hints = Hints() if document.is_blank else _each(document.hints, change)
    return replace(document, hints=hints, choice=choice if whole else Hints())


def _each(hints: Hints, change: Callable[[Fact], Fact | None]) -> Hints:
    required, vetoed = (tuple(filter(None, map(change, facts))) for facts in (hints.required, hints.vetoed))
    return replace(hints, required=required, vetoed=vetoed)
