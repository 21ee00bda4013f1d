"""Choosing the faces that something new on a face is measured from."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np

from sketchapp.cad import measure
from sketchapp.cad.frames import FaceFrame
from sketchapp.geometry.arrays import Floats
from sketchapp.geometry.features import Blend, Hollow, Revolve
from sketchapp.geometry.naming import Datum, FaceName, Made, Offsets, leaves
from sketchapp.geometry.segments import distances_to
from sketchapp.gui.features.pick_model import PickModel

CROSSING = 20.0  # degrees: two distances place a point well only if they are further from parallel


def anchors(
    part: PickModel, face: FaceName, frame: FaceFrame, kept: Sequence[Datum] = (), before: str = ""
) -> list[Datum]:
    """Two that place the frame's origin, the more nearly level first.

    After any that are `kept`, the nearest main walls are best. Only features earlier than the one named count.
    """
    names = list(part.features)
    later = set(names[names.index(before) :]) if before in names else set()
    chosen: dict[Datum, Floats] = {}
    for datum in (*kept, *_neighbours(part, face, frame.origin), "width", "height"):
        with suppress(ValueError):  # it is curved, or parallel to the face
            way = part.datums.rule(face, frame, datum)[1]
            usable = isinstance(datum, str) or later.isdisjoint(leaves(datum))
            if usable and len(chosen) < 2 and not any(measure.are_parallel(way, w, CROSSING) for w in chosen.values()):
                chosen[datum] = way
    return sorted(chosen, key=lambda datum: steepness(chosen[datum]))


def steepness(way: Floats) -> tuple[float, float]:
    """Level before upright, and then left to right before front to back."""
    return round(abs(way[2]), 3), round(abs(way[1]), 3)


def offset_of(part: PickModel, face: FaceName, frame: FaceFrame, datum: Datum) -> float:
    start, way = part.datums.rule(face, frame, datum)
    return round(float((frame.origin - start) @ way), 6)


def offsets_to(part: PickModel, face: FaceName, point: Floats) -> Offsets:
    """Returns the offsets of a point. The middle of the face needs none."""
    whole = part.datums.frame(face)
    if np.allclose(point, whole.origin):
        return ()
    frame = whole.about(point)
    return tuple((datum, offset_of(part, face, frame, datum)) for datum in anchors(part, face, frame))


def _neighbours(part: PickModel, face: FaceName, point: Floats) -> list[FaceName]:
    """Returns the faces to measure from, nearest first.

    The sides of other small features come last, so that moving one does not move another.
    """
    lines, across = part.rim(part.datums.key(face))
    distances, found = distances_to(lines, point), []
    for patch in np.unique(across):
        for name in _behind_blends(part, part.finished.names[patch]):
            maker = part.features.get(name.by) if isinstance(name, Made) else None
            is_main = maker is None or isinstance(maker, Hollow | Revolve) or maker.name == getattr(face, "by", "")
            found.append((not is_main, distances[across == patch].min(), name))
    return [name for *_, name in sorted(found, key=lambda entry: entry[:2])]


def _behind_blends(part: PickModel, name: FaceName | None) -> Iterator[FaceName]:
    if isinstance(name, Made) and isinstance(part.features.get(name.by), Blend):
        yield from (face for each in name.of for face in _behind_blends(part, each))
    elif name is not None:
        yield name
