"""The files that the window is timed on. Those of each size are about ten times those of the size before."""

from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sketchapp.document.document import Document
from sketchapp.formats.drawing_json import write_drawing
from sketchapp.geometry.drawing import Drawing
from sketchapp.gui.sketch.examples import examples


class Size(NamedTuple):
    columns: int  # of boxes, with twelve lines each
    boxes: int
    pixels: int  # along the longer side of a picture of up to eight of them
    scenes: int
    clutter: int  # stray vertices, each with an edge, in the prediction of the first scene
    objects: int  # that are added to the Lab


SIZES = {
    "small": Size(1, 1, 600, 10, 0, 1),
    "usual": Size(3, 8, 2000, 100, 50, 50),
    "large": Size(7, 83, 6000, 1000, 500, 500),
}


def many_boxes(columns, rows, count):
    box = dict(examples())["Box"].drawing()
    offsets = [(520 * column, 440 * row) for column in range(columns) for row in range(rows)][:count]
    vertices = np.concatenate([box.vertices + offset for offset in offsets])
    edges = np.concatenate([box.edges + 8 * number for number in range(len(offsets))])
    return Document.from_drawing(Drawing.checked(vertices, edges, np.tile(box.hidden, len(offsets))))


def write_inputs(size: Size, folder: Path) -> None:
    boxes = many_boxes(size.columns, -(-size.boxes // size.columns), size.boxes)
    write_drawing(boxes, folder / "drawing.json")
    write_svg(boxes, folder / "drawing.svg")
    write_picture(many_boxes(3, 3, min(size.boxes, 8)), size.pixels, folder / "drawing.jpg")
    write_roofs(size.scenes, size.clutter, folder)
    write_objects(size.objects, folder / "objects")


def visible_lines(document: Document, pixels: int) -> np.ndarray:
    """A row of x1, y1, x2 and y2 for each, within a margin."""
    drawing = document.drawing()
    points = drawing.vertices * [1, -1]
    points = (points - points.min(axis=0)) * 0.9 * pixels / np.ptp(points, axis=0).max() + 0.05 * pixels
    return points[drawing.edges[~drawing.hidden]].reshape(-1, 4)


def write_svg(document: Document, path: Path) -> None:
    lines = ('<line x1="{}" y1="{}" x2="{}" y2="{}"/>'.format(*line) for line in visible_lines(document, 6000))
    path.write_text(f'<svg xmlns="http://www.w3.org/2000/svg" stroke="black">{"".join(lines)}</svg>')


def write_picture(document: Document, pixels: int, path: Path) -> None:
    from PIL import Image, ImageDraw

    lines = visible_lines(document, pixels)
    width, height = (lines.reshape(-1, 2).max(axis=0) + 0.05 * pixels).astype(int)
    grain = np.random.default_rng(0).integers(235, 250, (height, width), np.uint8)  # to compress as a scan does
    picture = Image.fromarray(grain).convert("RGB")
    for line in lines.tolist():
        ImageDraw.Draw(picture).line(line, "black", max(3, pixels // 600))
    picture.save(path)


def write_roofs(scenes: int, clutter: int, folder: Path) -> None:
    from benchmarks.roofs import write_scenes
    from sketchapp.roofs.study import open_study

    samples = open_study(None, Path(str(files("sketchapp.resources") / "roofs/scenes.parquet")))
    write_scenes(list(samples.scenes.values()), folder, scenes, clutter)


def write_objects(count: int, folder: Path) -> None:
    import trimesh

    folder.mkdir()
    for number in range(count):
        trimesh.creation.cylinder(1, 1 + number / 100, sections=3 + number % 12).export(folder / f"prism {number}.obj")
