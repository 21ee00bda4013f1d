"""Where a block stands that is no pocket or boss: on the rest, against it, in it, or apart on the same ground."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import shapely

from sketchapp.geometry.arrays import Flags, Floats
from sketchapp.geometry.packed_faces import PackedFaces
from sketchapp.geometry.union import winding_numbers
from sketchapp.solver import priors

MOST_SHIFTS = 16
INSET = 0.3  # of the way to a block's middle, so that a corner which only touches is not inside
NUDGE = 1e-3
LEAST_RATE = 0.05  # a face that a shift in nearness moves more slowly than this is seen edge on


@dataclass(frozen=True)
class Footing:
    shift: float  # in nearness
    credit: float  # rough nats
    touches: bool


def standings(shifted: Callable[[float], PackedFaces], own: Flags, slack: float) -> list[Footing]:
    """The places where the flagged faces' block is flush with the rest. `shifted` gives all, in the solid's frame."""
    (_, before), (_, after) = (shifted(step).parallel_pairs(own, ~own) for step in (0, NUDGE))
    sinks = [_sink(shifted(step), own) for step in (0, NUDGE)]
    if len(before) != len(after):
        before = after = before[:0]
    heights, rates = np.append(sinks[0], before), np.append(sinks[1] - sinks[0], after - before) / NUDGE
    usable = np.abs(rates) > LEAST_RATE
    shifts: Floats = -heights[usable] / rates[usable]
    distinct = shifts[np.sort(np.unique(np.round(shifts / slack), return_index=True)[1])]
    return [_standing(shifted(shift), own, shift, slack) for shift in distinct[:MOST_SHIFTS].tolist() or [0.0]]


def is_surrounded(own: Floats, rest: Floats, slack: float) -> bool:
    """Whether a piece's (n, 2) corners on the page are all within the convex hull of the rest's."""
    return bool(shapely.contains_xy(shapely.MultiPoint(rest).convex_hull.buffer(slack), own).all())


def is_buried(faces: PackedFaces, block: PackedFaces) -> bool:
    """Whether a block, whose faces are among `faces`, has its middle or a corner well inside another."""
    corners = block.points[np.unique(block.sides)]
    probes = np.vstack([corners.mean(axis=0), INSET * corners.mean(axis=0) + (1 - INSET) * corners])
    return bool((winding_numbers(faces, probes) - np.abs(winding_numbers(block, probes)) > 0.5).any())


def _sink(faces: PackedFaces, own: Flags) -> float:
    return float(faces.boxes[~own, 0, 2].min() - faces.boxes[own, 0, 2].min())


def _standing(faces: PackedFaces, own: Flags, shift: float, slack: float) -> Footing:
    """One plane in common costs the block its only freedom, so each further one is a coincidence."""
    pairs, heights = faces.parallel_pairs(own, ~own)
    flush = pairs[np.abs(heights) < slack]
    contacts = flush[faces.abut(flush, slack)]
    middles, hosts = faces.centres[contacts[:, 0], :2], faces.boxes[contacts[:, 1], :, :2]
    rests = (faces.normals[contacts[:, 1], 2] > 0.5) & ((hosts[:, 0] < middles) & (middles < hosts[:, 1])).all(axis=1)
    credit = priors.FLUSH * max(len(np.unique(flush[:, 0])) - 1, 0) + priors.TOUCHING * bool(len(contacts))
    credit += max(priors.SUPPORTED * rests.any(), priors.GROUNDED * (abs(_sink(faces, own)) < slack))
    return Footing(shift, credit, bool(len(contacts)))
