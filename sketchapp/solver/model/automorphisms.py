"""The ways that a closed surface maps onto itself, as a pattern of faces. Every true symmetry is one of them."""

from dataclasses import dataclass

import numpy as np

from sketchapp.geometry.arrays import Flags, Ints
from sketchapp.kernels import kernel

MOST = 240  # twice the icosahedron's


@dataclass(frozen=True)
class Automorphisms:
    """All but the identity."""

    images: Ints  # (a, n): where each vertex goes
    orders: Ints  # (a,): how many times it must be applied for every vertex to return
    reflects: Flags  # (a,)


def find_automorphisms(origins: Ints, following: Ints, twins: Ints) -> Automorphisms:
    """The automorphisms of a combinatorial map, by propagating each image of one side (Weinberg's method).

    Each argument has one entry for each side of each face: its first vertex, the next side, the opposite side.
    """
    images, traits = np.empty((MOST, origins.max() + 1), np.int64), np.empty((MOST, 2), np.int64)
    # Walking backwards, a side begins where it used to end.
    walks = np.array([[following, origins], [np.argsort(following), origins[following]]])
    found = _match(walks, twins, images, traits, np.empty((4, len(origins)), np.int64))
    return Automorphisms(images[:found], traits[:found, 0], traits[:found, 1] > 0)


@kernel
def _match(walks: Ints, twins: Ints, images: Ints, traits: Ints, scratch: Ints) -> int:
    """The image of one side settles those of all the others. Try each, forwards and backwards.

    The identity goes first. Its walk puts the sides in order of nearness, so that the least turns are found next.
    """
    mapped, queue, tried_in, nearest = scratch[0], scratch[1], scratch[2], scratch[3]
    nearest[0] = 0
    for side in range(len(twins)):
        tried_in[side] = -1
    found = 0
    for attempt in range(2 * len(twins)):
        backwards = attempt % 2
        mapped[0], queue[0], tried_in[0] = nearest[attempt // 2], 0, attempt
        head, tail, fits = 0, 1, True
        while fits and head < tail:
            side, head = queue[head], head + 1
            images[found, walks[0, 1, side]] = walks[backwards, 1, mapped[side]]
            for step, image in (
                (walks[0, 0, side], walks[backwards, 0, mapped[side]]),
                (twins[side], twins[mapped[side]]),
            ):
                if tried_in[step] != attempt:
                    mapped[step], tried_in[step], queue[tail] = image, attempt, step
                    tail += 1
                fits = fits and mapped[step] == image
        if attempt == 0:
            if tail < len(twins):
                break  # the surface is in several parts, and a walk over one says nothing of the others
            for place in range(len(twins)):
                nearest[place] = queue[place]
        elif fits:
            order, side = 1, mapped[0]
            while (side != 0 or (backwards and order % 2)) and order < len(twins):
                order, side = order + 1, mapped[side]
            traits[found, 0], traits[found, 1] = order, backwards
            found += 1
            if found == len(images):
                break
    return found
