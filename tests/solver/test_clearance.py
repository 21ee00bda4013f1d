"""Opening a wall that noise has closed must not open a joint."""

from pathlib import Path

import sketchapp


def test_a_rib_does_not_float_above_its_plate():
    solid = sketchapp.load(Path(__file__).with_name("bracket-with-rib.json")).solve()
    assert solid.closed
    assert len(solid.faces) == 11
