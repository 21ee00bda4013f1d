from dataclasses import dataclass, replace

import pytest

from sketchapp import Angle, Length, Solid, Status
from sketchapp.cad.dimensions import sized, unsized
from sketchapp.geometry.design import Design
from sketchapp.geometry.solid import Origin
from tests.known_solids import box

SQUARE = Solid(box(3, 2, 1).vertices, box().edges, box().faces, Status.UNDERDETERMINED)
LEANING = replace(SQUARE, vertices=SQUARE.vertices @ [[1, 0, 0], [1, 1, 0], [0, 0, 1]])


@dataclass(frozen=True, eq=False)
class Rivalled(Origin):
    def alternatives(self, solid):
        return [LEANING]


GUESS = replace(SQUARE, origin=Rivalled())
LEANS = (Length((0, 1), 30), Length((0, 3), 28.5))


@pytest.mark.parametrize("dimensions", [LEANS, (Angle((0, 1), (0, 3), 46),)])
def test_dimensions_choose_the_reading_that_has_them(dimensions):
    solid = sized(GUESS, Design(dimensions))
    assert unsized(solid).vertices is LEANING.vertices and not solid.unmet
    assert [unsized(other) for other in solid.alternatives] == [GUESS]


def test_otherwise_they_only_reshape_the_solid():
    exact = replace(GUESS, status=Status.EXACT)
    assert unsized(sized(exact, Design(LEANS))) is exact
    assert unsized(sized(GUESS, Design(LEANS), chosen=True)) is GUESS
    assert unsized(sized(GUESS, Design((Length((0, 1), 30), Length((0, 3), 50))))) is GUESS
