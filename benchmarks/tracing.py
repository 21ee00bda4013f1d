"""Tracing pictures: how often the graph is right, and the time and memory that a large photograph takes.

    python -m benchmarks.tracing [SOLIDS.jsonl [SEED]]

Each line of the optional file is a solid with `vertices` (z up) and `faces`. All the pictures are simulated.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from sketchapp.formats.svg import read_svg
from sketchapp.vectorise.picture.tracer import trace_picture
from tests.known_solids import ELL, Known, extruded
from tests.vectorise.figures import Style, aged, clearest_view, render, same_graph

# A fresh process, so that its time includes the imports and its memory nothing else.
OPEN = """
import sys, time, sketchapp
lines = len(sketchapp.load(sys.argv[1]).lines)
peak = [row.split()[1] for row in open("/proc/self/status") if row.startswith("VmHWM")][0]
print(lines, time.process_time(), int(peak) / 1024)
"""


def photograph(folder):
    rng = np.random.default_rng(0)
    figure, truth = render(clearest_view(extruded(ELL, 1.5), rng), Style(size=1500, pen=3, labels=True), rng)
    sheet = Image.new("RGB", (4000, 3000), "white")
    sheet.paste(figure.resize((2 * figure.width, 2 * figure.height)), (400, 0))
    picture = aged(sheet, Style(pen=4, medium="photograph"), rng)
    print("12 megapixels   lines found   CPU s, with imports   peak MB")
    for suffix in (".jpg", ".png"):
        picture.save(path := folder / f"photograph{suffix}", quality=92, compress_level=1)
        lines, seconds, peak = subprocess.check_output([sys.executable, "-c", OPEN, path], text=True).split()
        print(f"{suffix:15} {lines:>5} of {len(truth.edges)} {float(seconds):21.2f} {float(peak):9.0f}")


def vectors(folder):
    print("\nSVG lines   CPU s")
    edges = (drawing := extruded(ELL, 1.5).drawn()).vertices[drawing.edges]
    for side in (1, 7, 23):
        places = 6 * np.indices((side, side)).reshape(2, -1).T
        lines = "".join('<path d="M{} {}L{} {}"/>'.format(*(ends + at).ravel()) for at in places for ends in edges)
        (path := folder / "many.svg").write_text(f'<svg xmlns="http://www.w3.org/2000/svg" stroke="red">{lines}</svg>')
        start = time.process_time()
        count = len(read_svg(path).lines)
        print(f"{count:9} {time.process_time() - start:7.2f}")


def accuracy(path, seed):
    """Each solid from one view, in one random style; and again as if drawn by hand."""
    results = defaultdict(list)
    for number, row in enumerate(map(json.loads, path.read_text("utf-8").splitlines())):
        solid, rng = Known(np.array(row["vertices"], float), row["faces"]), np.random.default_rng([seed, number])
        drawing, style = clearest_view(solid, rng), Style.random(rng)
        for names, each in ((["all ruled", style.medium], style), (["by hand"], replace(style, wobble=0.006))):
            picture, truth = render(drawing, each, rng, solid.faces)
            start = time.process_time()
            found = trace_picture(np.asarray(picture)).drawing
            for name in names:
                results[name].append((same_graph(found, truth), time.process_time() - start))
    print("\npictures     count   right graph   median CPU s")
    for name, rows in sorted(results.items()):
        right, seconds = np.transpose(rows)
        print(f"{name:12} {len(rows):5} {right.mean():13.0%} {np.median(seconds):14.2f}")


def main():
    with tempfile.TemporaryDirectory() as folder:
        photograph(Path(folder))
        vectors(Path(folder))
    if len(sys.argv) > 1:
        accuracy(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 0)


if __name__ == "__main__":
    main()
