"""What the sketch workspace runs in the background process. Heavy modules are imported there, and only there."""

from pathlib import Path

from sketchapp.document.document import Document
from sketchapp.faces.report import Rejection
from sketchapp.formats import registry
from sketchapp.geometry.arrays import Face
from sketchapp.geometry.drawing import Drawing
from sketchapp.gui.viewer.model import Model
from sketchapp.jobs.cancel import Checkpoint


def solve(document: Document, method: str, *, checkpoint: Checkpoint) -> Model:
    return Model.of(document.solve(method, checkpoint=checkpoint))


def solve_exactly(document: Document, *, with_assumptions: bool, checkpoint: Checkpoint) -> Model:
    solid = document.solve(checkpoint=checkpoint)
    return Model.read_exactly(solid, document.drawing() if with_assumptions else None)


def find_rejections(drawing: Drawing, faces: list[Face], *, checkpoint: Checkpoint) -> list[Rejection]:
    from sketchapp.faces.rejections import rejected_cycles

    count = len(drawing.vertices)
    return rejected_cycles(drawing.tidied(), [face for face in faces if max(map(max, face)) < count])


def load(path: Path, *, checkpoint: Checkpoint) -> tuple[Path, Document]:
    return path, registry.load(path)
