import io
import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps

import sketchapp
from sketchapp.cli import run
from tests.vectorise.figures import CABINET, Style, render, same_graph

PICTURE, TRUTH = render(CABINET, Style(size=300), np.random.default_rng(0))


def stored(image, kind, **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def turned_by_a_camera():
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x010F: "Secret Maker"})
    return stored(PICTURE.rotate(90, expand=True), "JPEG", exif=exif)


def on_nothing(colour, opacity=1):
    image = Image.new("RGBA", PICTURE.size, colour)
    image.putalpha(ImageOps.invert(PICTURE.convert("L")).point(lambda alpha: opacity * alpha))
    return stored(image, "PNG")


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "Box.PNG").write_bytes(content)
        return sketchapp.load(tmp_path / "Box.PNG")

    return read


KINDS = {
    "palette": stored(PICTURE.quantize(16), "PNG"),
    "one bit": stored(PICTURE.convert("1", dither=Image.Dither.NONE), "PNG"),
    "sixteen bits": stored(Image.fromarray(np.asarray(PICTURE.convert("L")).astype(np.uint16) * 257), "PNG"),
    "transparent": on_nothing("black"),
    "translucent": on_nothing("black", 0.4),
    "cmyk": stored(PICTURE.convert("CMYK"), "JPEG"),
    "turned": turned_by_a_camera(),
}


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_file_gives_the_same_drawing(read, kind):
    assert same_graph(read(KINDS[kind]).drawing(), TRUTH)


@pytest.mark.parametrize("suffix", [".tif", ".webp", ".avif", ".bmp", ".gif"])
def test_what_scanners_and_browsers_save(tmp_path, suffix):
    PICTURE.save(tmp_path / f"box{suffix}")
    assert same_graph(sketchapp.load(tmp_path / f"box{suffix}").drawing(), TRUTH)


def test_what_an_iphone_saves():
    """The file is `PICTURE`, stored on its side."""
    assert same_graph(sketchapp.load(Path(__file__).with_name("box.heic")).drawing(), TRUTH)


def test_the_picture_is_saved_with_the_drawing_but_not_its_metadata(read, tmp_path):
    document = read(turned_by_a_camera())
    assert document.underlay.box == (0, 0, *PICTURE.size)
    assert b"Secret" not in document.underlay.picture
    sketchapp.save(document, tmp_path / "box.json")
    assert sketchapp.load(tmp_path / "box.json").underlay == document.underlay


@pytest.mark.parametrize("underlay", [3, {"box": [0, 0, 1, 1]}, {"box": [0, 0, 0, 1], "picture": ""}])
def test_a_damaged_underlay_is_named(tmp_path, underlay):
    (tmp_path / "box.json").write_text(json.dumps({"vertices": [], "edges": [], "underlay": underlay}))
    with pytest.raises(ValueError, match="underlay"):
        sketchapp.load(tmp_path / "box.json")


NOISE = Image.fromarray(np.random.default_rng(0).integers(256, size=(400, 500, 3), dtype=np.uint8))
REFUSED = {
    "empty": lambda: b"",
    "not a PNG": lambda: b"Dear reader",
    "cut short": lambda: stored(PICTURE, "PNG")[:2000],
    "is cut short": lambda: stored(PICTURE, "JPEG")[:3000],
    "no line drawing": lambda: stored(Image.new("L", (500, 400), 200), "PNG"),
    "no line drawing was": lambda: stored(NOISE, "PNG"),
    "no line drawing was found": lambda: stored(Image.new("L", (1, 1)), "PNG"),
    "64 megapixels": lambda: stored(Image.new("1", (9000, 8000)), "PNG"),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_refusals_name_the_file_and_the_cause(read, cause):
    with pytest.raises(ValueError, match=f"Box.PNG: .*{cause}"):
        read(REFUSED[cause]())


def test_inflate_reads_a_picture(tmp_path):
    PICTURE.save(tmp_path / "box.jpg")
    assert run(["inflate", str(tmp_path / "box.jpg"), "-o", str(tmp_path / "box.json")]) == 0
    assert len(json.loads((tmp_path / "box.json").read_text())["faces"]) == 6
