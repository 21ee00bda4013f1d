"""What a user can do about a drawing that is unfinished, or that leaves something open."""

from dataclasses import replace

import numpy as np
import pytest

import sketchapp
from sketchapp import Length, Thickness
from sketchapp.cli import run
from sketchapp.document import edits, hinting
from sketchapp.document.inferred import accept_inferred
from sketchapp.document.suggestions import accept_suggested, suggested_lines
from sketchapp.formats.hints_json import decode_hints
from sketchapp.geometry.facts import Fact, Kind
from tests.thin_drawings import BOX, POCKET, STEP, drawn, lines_of, page_of


def completed(document):
    solid = document.solve()
    return accept_suggested(document, solid, suggested_lines(document.drawing(), solid))


@pytest.fixture(scope="module")
def blind():
    """The pocket, with the reading chosen in which it has a floor."""
    document = drawn(POCKET)
    return replace(
        document, choice=next(each for each in document.solve().alternatives if len(each.faces) == 11).choice
    )


@pytest.mark.parametrize(
    ("paths", "count", "faces"), [*((BOX, n, 6) for n in range(4, 9)), *((STEP, n, 8) for n in (6, 7, 9, 11, 13))]
)
def test_the_suggested_lines_finish_the_solid(paths, count, faces):
    document = completed(drawn(lines_of(paths)[:count], wobble=0.002))
    solid = document.solve()
    assert (solid.closed, len(solid.faces)) == (True, faces)
    assert not len(suggested_lines(document.drawing(), solid))


def test_two_lines_are_first_closed_as_a_parallelogram():
    document = completed(drawn(lines_of(BOX)[:2]))
    assert document.drawing().vertices[3] == pytest.approx(page_of([(0, 0, 30)])[0])
    assert document.drawing().degrees.tolist() == [2] * 4


def test_a_suggested_line_that_passes_out_of_sight_ends_on_the_line_that_hides_it():
    profile = [(0, 0), (60, 0), (60, 40), (40, 40), (40, 12), (20, 12), (20, 40), (0, 40), (0, 0)]
    document = completed(drawn([[(x, 0, z) for x, z in profile], [(60, 0, 0), (60, 50, 0)]]))
    solid = document.solve()
    assert 1 not in document.drawing().degrees
    assert (len(solid.faces), solid.volume) == (10, pytest.approx(50 * (60 * 40 - 20 * 28), rel=1e-3))


def test_one_dashed_line_settles_a_pockets_floor():
    guess, solid = drawn(POCKET).solve(), drawn(POCKET, dashed=[[(20, 10, 10), (40, 10, 10)]]).solve()
    assert guess.status == "underdetermined" and guess.guessed
    assert (solid.status, solid.volume) == ("exact", pytest.approx(60 * 40 * 30 - 20 * 15 * 20))


def test_a_chosen_back_outlives_saving_and_stretching(blind, tmp_path):
    assert Kind.BACK in {fact.kind for fact in blind.choice.required}
    sketchapp.save(blind, tmp_path / "blind.json")
    opened, lower = sketchapp.load(tmp_path / "blind.json"), page_of([(0, 0, -12)])[0]
    taller = edits.move_vertices(opened, {vertex: np.add(opened.vertices[vertex], lower) for vertex in (0, 1, 4)})
    assert [len(each.solve().faces) for each in (drawn(POCKET), opened, taller)] == [10, 11, 11]


def test_accepting_a_guess_keeps_it(blind):
    guess = blind.solve()
    solid = accept_inferred(blind, guess).solve()
    assert (solid.inferred, len(solid.faces), solid.volume) == ((), 11, pytest.approx(guess.volume))


def test_a_hint_that_would_topple_the_solid_is_set_aside():
    solid = hinting.require(drawn(STEP), Fact(Kind.PARALLEL, ((0, 1), (3, 4)))).solve()
    assert solid.closed and (solid.status.solved, len(solid.faces)) == (True, 8)


def test_a_box_without_its_forbidden_lid_thickens_into_a_tray():
    tray = hinting.veto(drawn(BOX), Fact(Kind.FACE, ((2, 3, 6, 5),)))
    assert (len(tray.solve().faces), tray.solve().closed) == (5, False)
    solid = tray.adding(Length((0, 1), 60), Thickness(2)).solve().placed()
    assert solid.volume == pytest.approx(60 * 40 * 30 - 56 * 36 * 28)


def test_a_back_needs_a_value():
    with pytest.raises(ValueError, match="choice: a back fact needs"):
        decode_hints({"required": [{"kind": "back"}]}, "choice", 0)


def test_a_guess_is_exported_and_called_one(tmp_path, capsys):
    sketchapp.save(drawn(POCKET), tmp_path / "pocket.json")
    assert run(["inflate", str(tmp_path / "pocket.json"), "-o", str(tmp_path / "pocket.stl")]) == 0
    assert "The likeliest solid is written" in capsys.readouterr().err and (tmp_path / "pocket.stl").exists()
