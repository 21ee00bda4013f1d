"""Properties of the parsers of what people type: lengths, and the options that name features."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from sketchapp.cli.design import FORMS, items_from
from sketchapp.geometry.lengths import LONGEST, MILLIMETRES, SHORTEST, millimetres, signed_millimetres

SLIPS = '0123456789 .,/-+:=@x"emin°½²'


@given(st.integers(1, 99_999), st.sampled_from(list(MILLIMETRES)), st.sampled_from(".,"), st.sampled_from(["", " "]))
def test_a_length_is_the_same_however_it_is_written(hundredths, unit, point, space):
    text, length = f"{hundredths // 100}{point}{hundredths % 100:02}", hundredths / 100 * MILLIMETRES[unit]
    assert millimetres(f"{text}{space}{unit}") == millimetres(text, unit) == approx(length)
    assert signed_millimetres(f"-{text}{space}{unit.upper()}") == approx(-length)


@given(st.integers(1, 99), st.integers(1, 63), st.sampled_from(" -"))
def test_a_mixed_fraction_of_inches(whole, sixty_fourths, joint):
    assert millimetres(f'{whole}{joint}{sixty_fourths}/64"') == approx(25.4 * (whole + sixty_fourths / 64))


@given(st.text(SLIPS, max_size=8))
def test_any_text_is_a_length_within_the_limits_or_is_refused(text):
    with suppress(ValueError):
        assert SHORTEST <= millimetres(text) <= LONGEST


@pytest.mark.parametrize("name", FORMS)
@given(st.integers(0, 30), st.integers(0, 2), st.text(SLIPS, max_size=2))
def test_an_option_with_a_slip_in_it_is_one_item_or_is_refused(name, place, dropped, slip):
    example = FORMS[name][1].split(" or ")[0]
    assert len(items_from([f"--{name} {example}"], "mm")) == 1
    place %= len(example)
    with suppress(ValueError):
        assert len(items_from([f"--{name} {example[:place]}{slip}{example[place + dropped :]}"], "mm")) == 1
