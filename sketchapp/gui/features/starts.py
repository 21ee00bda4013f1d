"""The draft that each tool begins with a click, and the one that changes an existing item."""

from contextlib import suppress
from typing import Any

import numpy as np
from msgspec.structs import replace

from sketchapp.cad.guesses import OUTLINE, round_number
from sketchapp.geometry.design import Dimension, Item, Size
from sketchapp.geometry.drawn import Drawn
from sketchapp.geometry.features import (
    Blend,
    Boss,
    Chamfer,
    Feature,
    Fillet,
    Hole,
    Hollow,
    Marking,
    Pad,
    Placed,
    Revolve,
    Rib,
    Split,
)
from sketchapp.geometry.naming import Between, FaceName, Made
from sketchapp.geometry.outlines import Circle
from sketchapp.geometry.patterns import Pattern
from sketchapp.gui.features import anchors
from sketchapp.gui.features.drafts import BlendDraft, Draft, LostDraft, PlacedDraft, with_offsets
from sketchapp.gui.features.drawn_draft import DrawnDraft
from sketchapp.gui.features.pattern_draft import PatternDraft
from sketchapp.gui.features.pick_model import Pick, PickModel

AGAIN = 0.05  # of the part's diagonal: a click so near to the last one's distances from its edges repeats them


def draft_of(part: PickModel, item: Item | Drawn) -> Draft:
    """Returns the draft that changes an item or, if it is new, puts it in place of any about the same thing."""
    if isinstance(item, Drawn):
        return DrawnDraft(part, item)
    if isinstance(item, Size) and (step := next((each for each in part.solid.drawn if each.name == item.of), None)):
        return DrawnDraft(part, step, item.name)
    old = next((each for each in part.design.items if each.subject == item.subject), None)
    with suppress(ValueError):
        if isinstance(item, Placed):
            return PlacedDraft(part, item, old)
        if isinstance(item, Pattern):
            return PatternDraft(part, item.of, item.noun.capitalize(), item)
    if isinstance(item, Blend):
        return BlendDraft(part, item, old)
    return (LostDraft if isinstance(item, Placed) else Draft)(
        part, old if old and isinstance(item, Dimension) else item, old
    )


def new_round(kind: type[Hole] | type[Boss], part: PickModel, pick: Pick) -> Draft:
    """Returns a hole or boss like the last of its kind. One that is put on the top of a boss shares its centre."""
    face, usual = _flat(part, pick), _usual(part, 1 / 16 if kind is Hole else 1 / 8)
    last: Any = _last(part, kind) or kind(face, usual, None if kind is Hole else usual)
    item = replace(
        with_offsets(last, ()), face=face, inside=False, suppressed=False, guessed=(), name=_name(part, kind)
    )
    item = replace(item, drawn=False) if isinstance(item, Hole) else item
    sides = [part.finished.names[patch] for patch in np.unique(part.rim(face)[1])]
    if not any(map(part.frame_of, sides)) and isinstance(part.maker_of(pick), Boss | Pattern):
        return PlacedDraft(part, item)
    offsets = anchors.offsets_to(part, face, pick.point)
    if len(offsets) == len(last.offsets) == 2 and not last.guessed:
        now, before = np.array([mm for _, mm in offsets]), np.abs([mm for _, mm in last.offsets])
        best = min((before, before[::-1]), key=lambda sizes: np.abs(np.abs(now) - sizes).max())
        if np.abs(np.abs(now) - best).max() < AGAIN * np.linalg.norm(part.size):
            again = tuple(zip(dict(offsets), (np.sign(now) * best).tolist(), strict=True))
            return PlacedDraft(part, with_offsets(item, again, ()))
    return PlacedDraft(part, with_offsets(item, offsets))


def drilling(part: PickModel, pick: Pick) -> tuple[Feature | None, Hole] | None:
    """Returns the feature to replace, and the hole that a click within a circle on a face makes of that circle."""
    marking = pick.marking.feature if pick.marking else None
    if isinstance(marking, Hole):
        return marking, replace(marking, suppressed=False)
    if not (isinstance(marking, Marking) and isinstance(circle := marking.outline, Circle)):
        return None
    guessed = [size.removeprefix(OUTLINE) for size in marking.guessed]
    hole = Hole(marking.face, circle.diameter, offsets=circle.offsets, name=_name(part, Hole), guessed=tuple(guessed))
    return marking if marking in part.design.items else None, hole


def new_hollow(part: PickModel, pick: Pick) -> Draft:
    if old := _last(part, Hollow):
        inside = isinstance(pick.face, Made) and pick.face.by == old.name
        return Draft(part, old if inside else replace(old, face=_flat(part, pick)), old)
    return Draft(part, Hollow(_flat(part, pick), _usual(part, 1 / 40), name=_name(part, Hollow)))


def new_split(part: PickModel, pick: Pick) -> Draft:
    """A click inside a hollow means a lid for its opening."""
    hollow, wall = _last(part, Hollow), part.datums.wall
    face = hollow.face if hollow and part.maker_of(pick) == hollow else _flat(part, pick)
    return Draft(part, Split(face, wall or _usual(part, 1 / 10), wall, name=_name(part, Split)))


def new_blend(kind: type[Fillet] | type[Chamfer], part: PickModel, pick: Pick) -> Draft:
    if isinstance(maker := part.maker_of(pick), kind):
        return draft_of(part, maker)
    edges, faces = (pick.edge,) if pick.edge else (), (pick.face,) if pick.face else ()
    return BlendDraft(part, kind(edges, _usual(part, 1 / 40), faces, name=_name(part, kind)), None, [pick])


def new_rib(part: PickModel, pick: Pick) -> Draft:
    edge = pick.edge
    if isinstance(pick.face, Made) and isinstance(part.maker_of(pick), Blend) and pick.face.of:
        edge = Between(*pick.face.of)
    if edge is None:
        raise ValueError("A rib goes across an inside edge. Click one.")
    return PlacedDraft(part, Rib(edge, _usual(part, 1 / 20), _usual(part, 1 / 4), name=_name(part, Rib)))


def new_revolve(part: PickModel, profile: Pick, axis: int | Between) -> Draft:
    marking: Any = profile.marking.feature if profile.marking else None
    if marking is None:
        return PlacedDraft(part, Revolve(_flat(part, profile), None, axis, name=_name(part, Revolve)))
    item = Revolve(marking.face, marking.outline, axis, name=_name(part, Revolve), guessed=marking.guessed)
    return PlacedDraft(part, item, marking)


def new_pattern(part: PickModel, pick: Pick) -> Draft:
    """A post is repeated with its hole, whichever of the two is clicked."""
    feature = part.maker_of(pick)
    while isinstance(under := part.features.get(_maker_of_face(feature)), Boss | Pad):
        feature = under
    if not isinstance(feature, Placed | Pattern):
        raise ValueError("Click a hole, a boss, a cut, a pad or a rib to repeat it.")
    feature = next((boss for boss in part.design.of_kind(Boss) if feature in part.design.holes_down(boss)), feature)
    holes = part.design.holes_down(feature) if isinstance(feature, Boss) else []
    names = [feature.name, *(hole.name for hole in holes)]
    for other in part.design.active:
        names += [other.name] * (_maker_of_face(other) in names)
    return PatternDraft(part, tuple(names))


def _maker_of_face(feature: Feature | None) -> str:
    face = getattr(feature, "face", None)
    return face.by if isinstance(feature, Placed) and isinstance(face, Made) else ""


def _flat(part: PickModel, pick: Pick) -> FaceName:
    if pick.face is None or part.frame_of(pick.face) is None:
        raise ValueError("Click a flat face.")
    return pick.face


def _last(part: PickModel, kind: type) -> Any:
    return next(iter(part.design.of_kind(kind)[::-1]), None)


def _usual(part: PickModel, share: float) -> float:
    return round_number(share * part.size.max(), part.unit)


def _name(part: PickModel, kind: type) -> str:
    return part.design.fresh_name(kind.__name__)
