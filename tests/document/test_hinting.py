from dataclasses import replace

import numpy as np
import pytest

from sketchapp.document import edits, hinting
from sketchapp.document.document import Document
from sketchapp.geometry.facts import Fact, Hints, Kind
from tests import known_solids as known

BOX = Document.from_drawing(known.box().drawn())
LID = Fact(Kind.FACE, ((4, 5, 6, 7),))
UPRIGHTS = Fact(Kind.PARALLEL, ((0, 4), (1, 5), (2, 6)))


def without_line(document, a, b):
    return edits.erase(document, lines=[edits.line_between(document, a, b)])


def test_the_last_word_on_a_subject_stands():
    document = hinting.veto(hinting.require(BOX, LID), Fact(Kind.FACE, ((7, 6, 5, 4),)))
    assert (document.hints.required, len(document.hints.vetoed)) == ((), 1)
    assert hinting.withdraw(document, LID) == BOX


def test_a_forbidden_face_stays_forbidden_when_its_side_is_split():
    middle = np.mean([BOX.vertices[4], BOX.vertices[5]], axis=0)
    document, vertex = edits.split_line(hinting.veto(BOX, LID), edits.line_between(BOX, 4, 5), middle)
    assert document.hints.vetoed[0].parts == ((4, vertex, 5, 6, 7),)
    assert len(document.solve().faces) == 5
    assert edits.merge_vertices(document, [vertex], 4).hints.vetoed == (LID,)


def test_a_group_loses_only_the_erased_line():
    document = without_line(hinting.require(BOX, UPRIGHTS), 0, 4)
    assert document.hints.required[0].parts == ((1, 5), (2, 6))
    assert edits.erase(document, [5]).hints == Hints()


def test_hints_keep_their_corners_when_indices_shift():
    stray, _ = edits.add_vertex(Document(next_id=50), (0, 0))
    document = hinting.veto(replace(BOX, vertices={**stray.vertices, **BOX.vertices}), LID)
    assert {5, 6, 7, 8} not in [set(face[0]) for face in document.solve().faces]
    assert {4, 5, 6, 7} not in [set(face[0]) for face in edits.erase(document, [50]).solve().faces]


def test_a_choice_survives_whole_or_not_at_all():
    chosen = replace(BOX, choice=Hints((LID, Fact(Kind.NEARER, ((0, 1),), 0.2)), camera="orthographic"))
    assert without_line(chosen, 0, 1).choice == chosen.choice
    assert without_line(chosen, 4, 5).choice == hinting.with_camera(chosen, "oblique").choice == Hints()


def test_an_emptied_page_forgets_its_camera():
    assert edits.erase(hinting.with_camera(BOX, "oblique"), BOX.vertex_ids) == Document()


def test_a_flip_reverses_a_chosen_reading_too():
    chosen = replace(BOX, choice=BOX.solve().alternatives[-1].choice)
    depths = chosen.solve().vertices[:, 2]
    flipped = hinting.flip(chosen, int(depths.argmax()), int(depths.argmin()))
    assert flipped.solve().vertices[:, 2] == pytest.approx(-depths, abs=1e-6)
    assert hinting.unflip(flipped) == chosen
