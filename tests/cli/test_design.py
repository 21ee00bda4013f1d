import os
from math import pi
from pathlib import Path

import pytest
from PIL import Image
from pytest import approx

import sketchapp
from sketchapp.cli import run
from tests.known_solids import box
from tests.read_back import read_back

SIZES = '--length 0-1=6cm --length 1,2=40,0 --distance 0-1-2:4-5-6=1" --angle 0-1:1-2=90'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sketchapp.save(sketchapp.Document.from_drawing(box().drawn()), "box.json")


def test_a_part_and_its_mirror_image(capsys):
    features = "--hollow 4-5-6=2 --hole 0-1-2=4@0-1=10@1-2=15 --boss 0-1-5=10x3"
    for name, more in (("a", ""), ("b", "--mirror")):
        assert run(f"inflate box.json -o {name}.step {SIZES} {features} {more}".split()) == 0
    first, second = read_back(Path("a.step")), read_back(Path("b.step"))
    assert [first.volume, second.volume] == approx([2400 * 25.4 - 56 * 36 * 23.4 + 75 * pi - 8 * pi] * 2)
    assert first.vertices.mean(axis=0) != approx(second.vertices.mean(axis=0))
    said = capsys.readouterr().out
    assert "a.step: exact, 6 faces, 60 × 43 × 25.4 mm" in said
    assert said.count("--mirror") == 1


def test_features_are_made_in_order_and_a_lid_can_have_its_own_file():
    features = "--hole 0-1-2=M3:M3@0-1=8@0-3=8 --fillet 0-4+1-5=5 --hollow 4-5-6=2 --grid hole1=2x2:44x24"
    features += " --cut=0-1-5=20x10 --pad 1-2-6=slot12x4:3 --split 4-5-6=2 --apart"
    assert run(f"inflate box.json -o case.step {SIZES} {features}".split()) == 0
    corner, hole = 2 * (1 - pi / 4), pi * 1.7**2 * 2 + pi * 1.45**2 * (1.7 + 1.45 / 3)
    outside, inside = 2400 - 25 * corner, 56 * 36 - 9 * corner
    case = outside * 23.4 - inside * 21.4 - 4 * hole - 400 + 3 * (32 + 4 * pi)
    assert [read_back(Path(name)).volume for name in ("case.step", "case-lid.step")] == approx([case, outside * 2])


def test_a_size_is_stated_even_when_none_was_given(capsys):
    assert run(["inflate", "box.json", "-o", "box.stl", "--base", "1-2-6"]) == 0
    assert "× 100 mm (no length given, so 100 mm long)" in capsys.readouterr().out


def test_the_tidied_drawing_and_the_climbs_own_animation():
    assert run(["inflate", "box.json", "-o", "out", "--format", "svg", "--tidy"]) == 0
    assert len(sketchapp.load("out/box.svg").lines) == 12
    assert run(["inflate", "box.json", "-o", "box.gif", "--method", "adaptive"]) == 0
    assert Image.open("box.gif").n_frames > 50


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--length 40", "takes the form 0-1=40mm"),
        ("--length 0-1=wide", "not a length"),
        ("--length 0-9=40", "no vertex 9"),
        ("--hole 0-1=4", "three or more"),
        ("--hollow 4-5-6=50", "run into each other"),
        ("--distance 0-1-2:4-5-6=25 --length 0-4=20", "25 mm distance: it conflicts with the 20 mm length"),
        ("--fillet 0-1=90", "the R90 mm fillet: it is too large"),
        ("--cut 4-5-6=5:2@4-5=500", "misses the part"),
        ("--cut 4-5-6=1x2x3", "an outline is"),
        ("--hole 4-5-6=M7", "one of M2"),
        ("--row hole1=3:5", "no Hole 1"),
        ("--tidy", ".svg"),
    ],
)
def test_bad_sizes_get_one_line_and_change_nothing(options, cause, capsys):
    Path("kept.stl").write_text("kept")
    assert run(f"inflate box.json -o kept.stl {options}".split()) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert Path("kept.stl").read_text() == "kept"


def test_an_unwritable_folder(capsys):
    Path("locked").mkdir()
    Path("locked/box.step").write_text("kept")
    Path("locked").chmod(0o555)
    if os.access("locked", os.W_OK):
        pytest.skip("this user can write to any folder")
    assert run(["inflate", "box.json", "-o", "locked/box.step"]) == 2
    assert capsys.readouterr().err == "sketchapp: locked/box.step: Permission denied\n"
    assert Path("locked/box.step").read_text() == "kept"
