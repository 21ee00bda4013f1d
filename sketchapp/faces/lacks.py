"""What a drawing still needs before it can be a solid. Quick enough to ask on every edit."""

import numpy as np

from sketchapp.geometry.arrays import Flags, unit
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.problem import Problem

STRAIGHT = np.radians(6)  # two lines that bend by less than this are one line, split


def what_is_lacking(drawing: Drawing) -> tuple[Problem, ...]:
    degrees = drawing.degrees
    kinds = (
        (degrees == 1, "1 line has a loose end", "{} line ends are loose"),
        ((degrees == 2) & ~splits(drawing), "1 corner has only two lines", "{} corners have only two lines"),
    )
    return tuple(
        problem_at(drawing, where, one if where.sum() == 1 else many.format(where.sum()))
        for where, one, many in kinds
        if where.any()
    )


def splits(drawing: Drawing, within: float = STRAIGHT) -> Flags:
    """The vertices that only divide a straight line in two."""
    along = unit(np.diff(drawing.vertices[drawing.edges], axis=1)[:, 0])
    pull = np.zeros_like(drawing.vertices)
    np.add.at(pull, drawing.edges[:, 0], along)
    np.add.at(pull, drawing.edges[:, 1], -along)
    return (drawing.degrees == 2) & (np.hypot(*pull.T) < within)


def problem_at(drawing: Drawing, where: Flags, message: str) -> Problem:
    """A problem with the flagged vertices and the lines that end in them."""
    lines = drawing.edges[where[drawing.edges].any(axis=1)].tolist()
    return Problem(message, tuple(np.flatnonzero(where).tolist()), tuple((a, b) for a, b in lines))
