"""The hints that can be given about what is selected or pointed at. Facts here name vertices by index."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sketchapp.document import hinting
from sketchapp.document.document import Document
from sketchapp.geometry.arrays import Face, Loop, sides, unit
from sketchapp.geometry.facts import Fact, Kind
from sketchapp.geometry.solid import Solid
from sketchapp.gui.picking import Highlight
from sketchapp.gui.viewer.model import Model

Side = tuple[int, int]

HOLDS = 1e-6
MOST_LINES = 200
EDITS = {  # to make it hold, and to stop it holding
    Kind.POCKET: ("Make a Pocket", "Flip Pocket to Boss"),
    Kind.BOSS: ("Make a Boss", "Flip Boss to Pocket"),
    Kind.RIGHT_ANGLE: ("Make a Right Angle", "Veto Right Angle"),
    Kind.PARALLEL: ("Make Parallel", "Veto Parallel"),
    Kind.EQUAL: ("Make Equal", "Veto Equal Lengths"),
    Kind.COPLANAR: ("Put in One Plane", "Veto One Plane"),
    Kind.REGULAR: ("Make Regular", "Veto Regular Polygon"),
    Kind.CONCENTRIC: ("Make Concentric", "Veto Concentric"),
    Kind.COAXIAL: ("Put on One Axis", "Veto One Axis"),
    Kind.EQUAL_RADIUS: ("Make Radii Equal", "Veto Equal Radii"),
    Kind.TANGENT: ("Make Tangent", "Veto Tangent"),
    Kind.MIRROR: ("Mirror Between These Corners", "Veto Mirror Plane"),
    Kind.ROTATION: ("Add Rotation", "Veto Rotation"),
    Kind.UPRIGHT: ("Stand Upright", "Veto Upright"),
    Kind.FACE: ("Force Face", "Forbid Face"),
}


class Offer(NamedTuple):
    label: str
    document: Document  # as it would be


def offers(document: Document, model: Model, selected: Highlight, face: Face | None) -> list[Offer]:
    """Each makes hold something that does not, or the reverse."""
    facts = dict.fromkeys(_candidates(model, selected, face))
    return [offer for fact in facts if (offer := reversal(document, model, fact, _holds(fact, model)))]


def reversal(document: Document, model: Model, fact: Fact, holds: bool) -> Offer | None:
    """Returns the offer of a flip, or None if it rests on inferred corners, of which the document knows nothing."""
    label = EDITS[fact.kind][holds]
    if fact.kind in hinting.JOINTS:  # a through-hole has two mouths, and a hint may have named either
        piece = _piece(model.solid, fact.parts[0][0])
        for hint in document.hints.required:
            if hint.kind in hinting.JOINTS and document.vertex_index[hint.parts[0][0]] in piece:
                document = hinting.withdraw(document, hint)
        fact, holds = Fact(Kind.BOSS if fact.kind == Kind.POCKET else Kind.POCKET, fact.parts[:1]), False
    drawn = hinting.by_id(document, fact)
    return Offer(label, (hinting.veto if holds else hinting.require)(document, drawn)) if drawn else None


def _candidates(model: Model, selected: Highlight, face: Face | None) -> Iterator[Fact]:
    solid = model.solid
    if solid.curved or selected.arcs:
        yield from _about_arcs(model, selected)
        return
    edges = {frozenset((a, b)): (a, b) for a, b in solid.edges.tolist()}
    wholes = (edges.get(frozenset(line)) or _whole(solid, line) for line in sorted(selected.edges)[:MOST_LINES])
    lines = tuple(dict.fromkeys(wholes))
    if len(lines) == 2:
        yield Fact(Kind.RIGHT_ANGLE, lines)
    if 1 < len(lines) < MOST_LINES:
        if len(np.unique(lines)) == 2 * len(lines):  # lines that meet cannot be parallel
            yield Fact(Kind.PARALLEL, lines)
        yield Fact(Kind.EQUAL, lines)
    if len(selected.vertices) == 2 and not lines and (mirror := _mirror_between(solid, *selected.vertices)):
        yield mirror
    loops = [face[0]] if face else _loops(lines)
    if len(loops) == 1:
        yield from (Fact(kind, (tuple(loops[0]),)) for kind in (Kind.FACE, Kind.REGULAR))
    elif loops:
        yield Fact(Kind.COPLANAR, tuple(map(tuple, loops)))
    if corners := [*(face[0] if face else ()), *selected.vertices, *(line[0] for line in lines)]:
        piece = _piece(solid, corners[0])
        yield from [fact for fact in _facts(model) if fact.kind in hinting.JOINTS and fact.parts[0][0] in piece][:1]
    elif solid.status.solved:
        yield Fact(Kind.UPRIGHT)


def _about_arcs(model: Model, selected: Highlight) -> Iterator[Fact]:
    """What may be said of several circles, and any tangent between just what is selected."""
    if len(selected.arcs) > 1 and not selected.edges:
        yield from (Fact(kind, arcs=selected.arcs) for kind in (Kind.COAXIAL, Kind.EQUAL_RADIUS))
    subject = set(selected.arcs), set(map(frozenset, selected.edges))
    tangents = (fact for fact in _facts(model) if fact.kind == Kind.TANGENT)
    yield from (fact for fact in tangents if (set(fact.arcs), set(map(frozenset, fact.parts))) == subject)


def _facts(model: Model) -> list[Fact]:
    return model.assumed.facts if model.assumed else []


def _holds(fact: Fact, model: Model) -> bool:
    solid = model.solid
    if fact.kind in hinting.OF_LINES:
        runs = np.diff(solid.vertices[np.array(fact.parts)], axis=1)[:, 0]
        lengths, directions = np.linalg.norm(runs, axis=1), unit(runs)
        misses = {
            Kind.RIGHT_ANGLE: directions[0] @ directions[1],
            Kind.PARALLEL: np.cross(directions, directions[0]),
            Kind.EQUAL: np.ptp(lengths) / lengths.max(),
        }
        return bool(np.abs(misses[fact.kind]).max() < HOLDS)
    if fact.kind == Kind.FACE:
        return any(set(face[0]) == set(fact.parts[0]) for face in solid.faces)
    kind, parts = hinting.subject(fact)
    kinds = {kind, Kind.CONCENTRIC} if kind == Kind.COAXIAL else {kind}
    return any(its_kind in kinds and parts <= its_parts for its_kind, its_parts in map(hinting.subject, _facts(model)))


def _whole(solid: Solid, line: tuple[int, int]) -> tuple[int, int]:
    """The solid's edge that a drawn line is a piece of."""
    ends, points = solid.vertices[solid.edges], solid.vertices[list(line)]
    ways_round = np.linalg.norm(ends[:, None] - points[:, None], axis=3).sum(axis=2).max(axis=1)
    a, b = solid.edges[(ways_round - np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1)).argmin()].tolist()
    return a, b


def _loops(lines: tuple[tuple[int, int], ...]) -> list[Loop]:
    """The separate closed outlines that the lines make; none unless that is all they make."""
    neighbours: dict[int, list[int]] = {}
    for a, b in lines:
        neighbours.setdefault(a, []).append(b)
        neighbours.setdefault(b, []).append(a)
    if any(len(pair) != 2 for pair in neighbours.values()):
        return []
    loops = []
    while neighbours:
        loop = [next(iter(neighbours))]
        while onward := [vertex for vertex in neighbours.pop(loop[-1]) if vertex in neighbours]:
            loop.append(onward[0])
        loops.append(loop)
    return loops


def _piece(solid: Solid, vertex: int) -> set[int]:
    """The vertices that edges join to one."""
    reached, count = np.arange(len(solid.vertices)) == vertex, 0
    while count < reached.sum():
        count = reached.sum()
        reached[solid.edges[reached[solid.edges].any(axis=1)]] = True
    return set(np.flatnonzero(reached).tolist())


def _mirror_between(solid: Solid, first: int, second: int) -> Fact | None:
    """The symmetry that swaps two corners. It goes by the faces, as the present shape may be far from the one meant."""
    if not solid.closed:
        return None
    loops = [loop for face in solid.faces for loop in face]
    after = {(a, b): c for loop in loops for (a, b), c in zip(sides(loop), loop[2:] + loop[:2], strict=True)}
    before = {(b, c): a for (a, b), c in after.items()}
    starts, ends = ([side for side in after if side[0] == corner] for corner in (first, second))
    found = [images for start in starts[:1] for end in ends if (images := _reflection(after, before, start, end))]

    def crookedness(images: dict[int, int]) -> float:
        across = solid.vertices[list(images.values())] - solid.vertices[list(images)]
        return float(np.linalg.norm(np.cross(across, unit(solid.vertices[second] - solid.vertices[first]))))

    best = min(found, key=crookedness, default=None)
    return Fact(Kind.MIRROR, tuple((a, b) for a, b in sorted(best.items()) if a <= b)) if best else None


def _reflection(after: dict[Side, int], before: dict[Side, int], start: Side, end: Side) -> dict[int, int] | None:
    """Each vertex's image, if taking one side to another turns every face over onto a face, and back again."""
    images, waiting, walked = dict(zip(start, end, strict=True)), [start], {start}
    while waiting:
        a, b = waiting.pop()
        c, image = after[a, b], before.get((images[b], images[a]))
        if image is None or images.setdefault(c, image) != image:
            return None
        waiting += {(b, c), (b, a)} - walked
        walked |= {(b, c), (b, a)}
    return images if all(images.get(image) == vertex for vertex, image in images.items()) else None
