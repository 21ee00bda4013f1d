"""Editing the history, the drawing and the sizes: features follow or are named, and are never dropped or moved."""

import json
import random
from dataclasses import replace
from math import pi
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace as altered
from pytest import approx

import sketchapp
from sketchapp import (
    Boss,
    Chamfer,
    Circle,
    Cut,
    Document,
    Fillet,
    Grid,
    Hole,
    Hollow,
    Length,
    Made,
    Mirror,
    Pad,
    Part,
    Rectangle,
    Revolve,
    Row,
    Slot,
    Split,
)
from sketchapp.cad import kernel, rebuild
from sketchapp.document import edits, methods
from sketchapp.formats.drawing_json import decode, encode
from sketchapp.geometry.arrays import sides
from sketchapp.geometry.design import Design
from sketchapp.geometry.drawing import Drawing
from tests.cad.blocks import BLOCK, BOTTOM, FRONT, SHELL, TOP, solid_of
from tests.known_solids import box, dashed

BOX = Document.from_drawing(dashed(box(), box().seen()))
SIZED = BOX.adding(Length((0, 1), 60), Length((1, 2), 40), Length((1, 5), 25))
FACES = [face[0] for face in box().faces]


def nouns(design):
    return [feature.noun for feature in design.features]


def test_holes_and_bosses_move_after_a_hollow_with_what_is_built_on_them():
    assert nouns(Design().adding(Hole(TOP, 3), Fillet([(0, 1)], 2), Hollow(TOP, 2))) == ["fillet", "hollow", "hole"]
    design = Design().adding(Hole(TOP, 3), Row("Hole 1", 2, 9), Boss(TOP, 9, 2), Chamfer([(0, 1)], 1), Hollow(TOP, 2))
    assert nouns(design) == ["chamfer", "hollow", "boss", "hole", "row"]
    moved = design.moved(design.features[3], 0)
    assert decode(encode(replace(BOX, design=moved))).design == moved


def test_notches_and_a_chamfer_leave_the_hollow_and_a_typed_hole_as_they_were():
    notches = [Cut(TOP, Rectangle(10, 10, offsets={(4, 5): 5, edge: 5}), 5) for edge in ((4, 7), (5, 6))]
    hole = Hole(BOTTOM, 4, offsets={(0, 1): 10, (0, 3): 10}, name="hole")
    part = Part.of(SIZED.adding(Hollow(TOP, 2), *notches, Chamfer([(0, 4)], 1), hole).solve())
    assert part.volume == approx(SHELL - 2 * 36 * 5 - 20 / 2 - 8 * pi)
    assert part.build.sites["hole"][0].frame.origin == approx([10, 10, 0])


def test_a_feature_whose_corner_is_erased_stays_and_blocks_export(tmp_path):
    document = SIZED.adding(Hole(TOP, 4, offsets={(4, 5): 10}), Fillet([(3, 7)], 2), Hollow(BOTTOM, 2))
    document, corner = edits.add_vertex(edits.erase(document, [4]), BOX.vertices[4])
    for other in (0, 5, 7):
        document = edits.add_line(document, corner, other)
    solid = decode(encode(document)).solve()
    assert nouns(solid.design) == ["fillet", "hollow", "hole"]
    with pytest.raises(ValueError, match=r"^Cannot make the Ø4 mm hole: an edge that it needs is gone$"):
        sketchapp.save(solid, tmp_path / "part.step")


def test_what_stands_on_a_suppressed_feature_rests_and_on_a_deleted_one_is_named():
    post, bore = Boss(TOP, 10, 5, name="post"), Hole(Made("post", "end"), 4, 2, name="bore")
    assert Part.of(solid_of(altered(post, suppressed=True), bore, Mirror("bore"))).volume == approx(BLOCK)
    assert list(Part.as_far_as_possible(solid_of(bore)).unmet) == [bore]


def test_a_hole_down_a_boss_goes_where_the_boss_goes():
    post, bore = Boss(TOP, 8, 5, {(4, 5): 9}), Hole(TOP, 3, offsets={(4, 5): 9})
    moved = Design().adding(post, bore).replacing(post, altered(post, offsets={(4, 5): 12}))
    assert moved.features[1] == altered(bore, offsets={(4, 5): 12})


def test_an_edit_rebuilds_only_what_follows_it(monkeypatch):
    features = [Fillet([(0, 4)], 3.21), Hollow(TOP, 2), Cut(FRONT, Circle(5))]
    Part.of(solid_of(*features))
    steps, step = [], rebuild._step
    monkeypatch.setattr(rebuild, "_step", lambda build, run, check: steps.extend(run) or step(build, run, check))
    Part.of(solid_of(*features[:2], Cut(FRONT, Circle(6))))
    assert [feature.noun for feature in steps] == ["cut"]


def test_a_saved_part_needs_no_solver_until_its_drawing_changes(tmp_path, monkeypatch):
    wobbly = Document.from_drawing(box().drawn(wobble=0.003)).adding(Length((0, 1), 60), Hollow(TOP, 2))
    sketchapp.save(wobbly, path := tmp_path / "part.json")
    before, opened = wobbly.solve(), sketchapp.load(path)
    assert len(opened.solve().alternatives) == len(before.alternatives)
    monkeypatch.setattr(methods, "SOLVE", "builtins:no_solver")
    assert (opened.solve().vertices == before.vertices).all()
    assert opened.solve().assumptions == before.assumptions
    assert np.ptp(opened.adding(Length((1, 2), 20)).solve().placed().vertices, axis=0)[:2] == approx([60, 20])
    assert decode(json.dumps(json.loads(path.read_bytes()) | {"hints": {"camera": "oblique"}}).encode()).body is None
    assert b'"body"' not in encode(edits.move_vertices(opened, {0: (0.1, 0.1)}))


@pytest.mark.parametrize(
    "damage", [{"faces": [[[0, 1, 99]]]}, {"vertices": []}, {"camera": 3}, {"inferred": [[0, 50]]}]
)
def test_a_damaged_body_is_refused(damage):
    fields = json.loads(encode(SIZED.with_body()))
    with pytest.raises(ValueError, match=r"^body: "):
        decode(json.dumps(fields | {"body": fields["body"] | damage}).encode())


def test_a_version_1_part_measures_the_same_and_is_saved_in_order(tmp_path):
    fields = json.loads(Path(__file__).with_name("case-version-1.json").read_bytes())
    fields["design"]["items"].reverse()  # version 1 took no notice of the order
    document = decode(json.dumps(fields).encode())
    assert nouns(document.design) == ["hollow", *["boss"] * 4, *["hole"] * 5]
    sketchapp.save(document, path := tmp_path / "case.json")
    part = Part.of(sketchapp.load(path).solve())
    assert (sorted(part.mesh.size), part.volume) == (approx([28, 62, 90]), approx(26786, abs=0.5))


def test_walls_that_were_drawn_even_stay_even():
    """It is 62 outside and 58 inside, and a port through one wall once held that wall back."""
    placed = sketchapp.load(Path(__file__).with_name("tray-version-1.json")).solve().placed()
    assert np.unique(placed.vertices[:, 1].round(3)).tolist() == [0, 2, 60, 62]


def test_a_flat_outline_is_revolved_with_its_typed_sizes():
    ring = np.array([(0, 0), (71, 2), (70, 118), (181, 121), (179, 220), (2, 221)])
    document = Document.from_drawing(Drawing.checked(ring, sides(list(range(6)))))
    lengths = [Length(*row) for row in (((4, 5), 15), ((5, 0), 20), ((0, 1), 7), ((3, 4), 8))]
    part = Part.of(decode(encode(document.adding(Revolve(range(6), None, (0, 5)), *lengths).with_body())).solve())
    assert (part.volume, part.size_statement) == (approx(pi * (225 * 8 + 49 * 12)), "30 × 30 × 20 mm")


def random_feature(rng, design):
    face, size = tuple(rng.choice(FACES)), lambda most: round(rng.uniform(0.5, most), 1)
    offsets = {face[:2]: size(22), face[1:3]: size(22)}
    earlier = [each for each in design.features if isinstance(each, Hole | Boss | Cut | Pad)]
    outline = rng.choice([Circle(size(12)), Rectangle(size(25), size(25)), Slot(12 + size(9), size(8), 45)])
    outline, depth = altered(outline, offsets=offsets), rng.choice([None, size(10)])
    choices = [
        Hole(face, size(8), depth, offsets),
        Boss(face, size(10), size(8), offsets),
        Cut(face, outline, depth),
        Pad(face, outline, size(8)),
        Fillet(rng.sample(sides(face), 2), size(9)),
        Chamfer([face[:2]], size(5)),
        Hollow(face, size(4)),
        Split(face, size(6), rng.choice([None, 2])),
    ]
    if earlier:
        other = rng.choice(earlier).name
        choices += [Grid(other, (2, 2), (size(15), size(15))), Mirror(other), Hole(Made(other, "end"), size(3), 1)]
    feature = rng.choice(choices)
    return altered(feature, name=design.fresh_name(feature.noun))


def randomly_edited(rng, document):
    """The new document, and the names of the features that were meant to change."""
    design, action = document.design, rng.random()
    if action < 0.6 or not design.features:
        feature = random_feature(rng, design)
        return document.adding(feature), {
            feature.name,
            *(each.name for each in design.of_kind(type(feature)) if each.subject == feature.subject),
        }
    feature = rng.choice(design.features)
    if action < 0.75:
        return document.adding(Length(rng.choice([(0, 1), (1, 2), (1, 5)]), rng.randint(24, 70))), set()
    if action < 0.85:
        return replace(document, design=design.moved(feature, rng.randrange(len(design.features)))), set()
    changed = altered(feature, suppressed=not feature.suppressed) if action < 0.93 else None
    return replace(document, design=design.replacing(feature, changed)), {feature.name}


def check_random_history(seed, steps):
    drawing = box().drawn(wobble=0.002, seed=seed)
    rng, document = random.Random(seed), replace(Document.from_drawing(drawing), design=SIZED.design).with_body()
    for _ in range(steps):
        before = set(document.design.features)
        document, meant = randomly_edited(rng, document)
        document = decode(encode(document))
        assert {feature.name for feature in before ^ set(document.design.features)} <= meant
        part = Part.as_far_as_possible(document.solve())
        assert all(item.name in message for item, message in part.unmet.items())
        for body in part.build.bodies:
            assert kernel.is_valid(body.shape)
            assert (body.mesh.closed, body.mesh.volume) == (True, approx(kernel.volume(body.shape), rel=0.005))
        corners = part.solid.vertices
        for length in document.design.dimensions:
            assert np.linalg.norm(np.subtract(*corners[list(length.edge)])) == approx(length.value)
        for site in part.build.all_sites:
            for (start, end), distance in () if site.pattern else site.feature.offsets:
                run = corners[end] - corners[start]
                assert np.linalg.norm(np.cross(site.frame.origin - corners[start], run)) == approx(
                    distance * np.linalg.norm(run)
                )


@pytest.mark.parametrize("seed", range(6))
def test_random_features_and_edits_leave_a_valid_part_and_move_nothing_that_was_typed(seed):
    check_random_history(seed, 12)
