"""What the sketch workspace runs in the background process."""

from itertools import pairwise

import numpy as np

from sketchapp.document.document import Document
from sketchapp.document.ink_reading import read_ink
from sketchapp.document.inking import with_ink
from sketchapp.document.markings import on_faces
from sketchapp.faces.rejections import rejected_cycles
from sketchapp.faces.report import Rejection
from sketchapp.geometry.arrays import Face
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.solid import Solid
from sketchapp.gui.viewer.model import Model
from sketchapp.jobs.cancel import Checkpoint
from sketchapp.kernel_compiler import COMPILER
from sketchapp.kernels import run_when_compiled
from sketchapp.solver.solve import solve
from sketchapp.vectorise.ink import InkStroke
from sketchapp.vectorise.stroke import Stroke


def solve_exactly(document: Document, *, with_assumptions: bool, checkpoint: Checkpoint) -> Model:
    return _model(document, document.solve(checkpoint=checkpoint), with_assumptions)


def read_and_solve(document: Document, *, checkpoint: Checkpoint) -> tuple[Document, Model]:
    """An unfinished solid comes without suggested lines, which take several times as long to find."""
    document, solid = read_ink(document, checkpoint)
    if document.design.items or (document.arcs and solid is None):  # a part may have a saved body
        solid = document.solve(checkpoint=checkpoint)
    else:
        solid = document.sized(solid or solve(document.drawing(), document.all_hints, checkpoint), checkpoint)
    return document, _model(document, solid, with_assumptions=True)


def warm_up(document: Document, *, checkpoint: Checkpoint) -> None:
    """Read a doodle, climb a drawing and solve it, so that their kernels are loaded, or at first compiled.

    They come in the order in which they are slowest to run without them.
    """
    run_when_compiled(lambda: read_and_solve(_doodled_box(), checkpoint=checkpoint))
    run_when_compiled(lambda: document.solve("adaptive", checkpoint=checkpoint))
    run_when_compiled(lambda: solve_exactly(document, with_assumptions=True, checkpoint=checkpoint))


def compile_ahead(document: Document, *, checkpoint: Checkpoint) -> None:
    """Solve a drawing for the sake of its kernels, but only after installing, since loading them takes memory."""
    if COMPILER.was_needed:
        run_when_compiled(lambda: document.solve(checkpoint=checkpoint))


def _doodled_box() -> Document:
    """The nine lines in sight as strokes of the pen, each a little astray."""
    outline = np.array([[0, 0], [200, -60], [320, 20], [320, 170], [120, 230], [0, 150]])
    lines = np.array([*pairwise([*outline, outline[0]]), *([corner, (200, 90)] for corner in outline[1::2])])
    doodle = Document()
    for ends in lines + np.random.default_rng(0).normal(0, 3, lines.shape):
        doodle = with_ink(doodle, InkStroke(np.linspace(ends[0], ends[1], 5)), [Stroke(ends)], pixel=1.0)
    return doodle


def _model(document: Document, solid: Solid, with_assumptions: bool) -> Model:
    markings = on_faces(document.ink.markings, document.drawing().vertices, solid)
    if not with_assumptions:
        return Model.read_exactly(solid, None, markings)
    return Model.read_exactly(solid, document.drawing(), markings, document.body_from(solid))


def find_rejections(drawing: Drawing, faces: list[Face]) -> list[Rejection]:
    """A face with an inferred corner is no cycle of the drawing."""
    count = len(drawing.vertices)
    return rejected_cycles(drawing.tidied(), [face for face in faces if max(map(max, face)) < count])
