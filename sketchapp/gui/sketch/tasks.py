"""What the sketch workspace runs in the background process."""

from sketchapp.document.document import Document
from sketchapp.faces.rejections import rejected_cycles
from sketchapp.faces.report import Rejection
from sketchapp.geometry.arrays import Face
from sketchapp.geometry.drawing import Drawing
from sketchapp.gui.viewer.model import Model
from sketchapp.jobs.cancel import Checkpoint


def solve_exactly(document: Document, *, with_assumptions: bool, checkpoint: Checkpoint) -> Model:
    solid = document.solve(checkpoint=checkpoint)
    return Model.read_exactly(solid, document.drawing() if with_assumptions else None)


def find_rejections(drawing: Drawing, faces: list[Face]) -> list[Rejection]:
    """A face with an inferred corner is no cycle of the drawing."""
    count = len(drawing.vertices)
    return rejected_cycles(drawing.tidied(), [face for face in faces if max(map(max, face)) < count])
