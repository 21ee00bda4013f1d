import pytest

from sketchapp.geometry.lengths import degrees, millimetres


@pytest.mark.parametrize(
    ("typed", "mm"),
    {
        "12,5": 12.5,
        '1/2"': 12.7,
        "3 cm": 30,
        " 40MM ": 40,
        "1 1/2 in": 38.1,
        "1-1/2”": 38.1,
        "1½″": 38.1,
        ".5 m": 500,
        "0,125 inches": 3.175,
        7: 7,
    }.items(),
)
def test_lengths_as_people_type_them(typed, mm):
    assert millimetres(typed) == mm


def test_only_a_bare_number_is_in_the_chosen_unit():
    assert (millimetres("2", "in"), millimetres("2 mm", "in")) == (50.8, 2)


@pytest.mark.parametrize("typed", ["", "-3", "0", "1/0", "3 ft", "1.2.3", "1,000", "9" * 400, float("nan"), None])
def test_what_is_not_clearly_a_length_is_refused(typed):
    with pytest.raises(ValueError, match=r"length|could mean"):
        millimetres(typed)


def test_angles():
    assert degrees("22,5°") == 22.5
    with pytest.raises(ValueError, match="180"):
        degrees("180")
