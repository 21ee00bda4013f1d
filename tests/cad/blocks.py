"""A 60 × 40 × 25 block, or another known solid, with features but no need of the solver."""

from sketchapp import Solid
from sketchapp.geometry.design import Design
from tests.known_solids import box

TOP, BOTTOM, FRONT = (4, 5, 6, 7), (0, 1, 2), (0, 1, 5)
UPRIGHTS = [(0, 4), (1, 5), (2, 6), (3, 7)]
BLOCK, SHELL = 60 * 40 * 25, 60 * 40 * 25 - 56 * 36 * 23


def solid_of(*items, known=None, scale=1.0):
    known = known or box(60, 40, 25)
    return Solid(known.seen(), known.edges, known.faces, design=Design().adding(*items), scale=scale)
