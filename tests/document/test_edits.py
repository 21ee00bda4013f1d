from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from sketchapp.document import edits
from sketchapp.document.document import Document, Line
from sketchapp.document.history import History
from sketchapp.formats.drawing_json import decode, encode, read_drawing
from sketchapp.geometry.drawing import Drawing

SQUARE = Document.from_drawing(
    Drawing.checked([[0, 0], [2, 0], [2, 2], [0, 2]], [[0, 1], [1, 2], [2, 3], [3, 0]], [True, False, False, False])
)


def test_both_halves_of_a_split_line_keep_its_style():
    document, vertex = edits.split_line(SQUARE, 0, (1, 0))
    assert document.lines[0] == Line(0, vertex, True)
    assert document.lines[edits.line_between(document, 1, vertex)].hidden
    assert len(SQUARE.lines) == 4


def test_ids_outlive_indices():
    document = edits.erase(SQUARE, vertices=[0])
    assert document.vertex_ids == [1, 2, 3]
    assert document.drawing().edges.tolist() == [[0, 1], [1, 2]]
    assert edits.add_vertex(document, (5, 5))[1] not in SQUARE.vertices


def test_a_vertex_goes_with_its_last_line():
    assert edits.erase(SQUARE, lines=[0, 1]).vertex_ids == [0, 2, 3]


def test_merging_drops_repeats_and_solid_wins():
    assert edits.merge_vertices(SQUARE, [2], into=0).lines == {0: Line(0, 1, False), 2: Line(0, 3, False)}


def test_drawing_over_a_line_restyles_it():
    assert edits.add_line(SQUARE, 1, 0).lines == {**SQUARE.lines, 0: Line(0, 1, False)}


def test_an_edit_that_changes_nothing_keeps_redo():
    history = History(SQUARE)
    history.commit(edits.erase(SQUARE, lines=[0]), "Erase")
    history.undo()
    history.commit(edits.add_line(SQUARE, 1, 2), "Draw Line")
    assert (history.undo_label, history.redo_label) == (None, "Erase")


def random_edit(document, random, step):
    place = (step + 3.0, random.random())
    if not document.lines:
        return SQUARE
    a, b, line = *random.choices(document.vertex_ids, k=2), random.choice(document.line_ids)
    return random.choice(
        [
            edits.add_line(*edits.add_vertex(document, place), a),
            edits.add_line(document, a, b, hidden=True),
            edits.split_line(document, line, place)[0],
            edits.move_vertices(document, {a: place}),
            edits.merge_vertices(document, [a], b),
            edits.erase(document, lines=[line]),
            edits.erase(document, vertices=[a]),
        ]
    )


@given(st.randoms(use_true_random=True))
def test_any_edits_stay_tidy_survive_saving_and_undo(random):
    history = History(SQUARE)
    for step in range(25):
        history.commit(random_edit(history.document, random, step), "Edit")
        assert history.document.drawing().degrees.all()
        assert encode(decode(encode(history.document))) == encode(history.document)
    last = history.document
    while history.undo_label:
        history.undo()
    assert history.document == SQUARE
    while history.redo_label:
        history.redo()
    assert history.document == last


@given(st.randoms(use_true_random=True))
def test_hints_and_sizes_survive_any_edits_undoing_and_reopening(random):
    history = History(read_drawing(Path(__file__).parents[1] / "formats" / "version-1.json"))
    for step in range(12):
        history.commit(random_edit(history.document, random, step), "Edit")
        random.choice([history.undo, history.redo, history.redo])()
        saved = encode(history.document)
        assert encode(decode(saved)) == saved
        if random.random() < 0.2:
            history.commit(decode(saved), "Reopen")
