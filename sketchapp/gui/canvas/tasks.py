"""What the tools run in the background process. Heavy modules are imported there, and only there."""

from sketchapp.document.document import Document
from sketchapp.drafting.base_body import BaseBody
from sketchapp.drafting.outlines import Outline
from sketchapp.geometry.arrays import Floats
from sketchapp.jobs.cancel import Checkpoint


def push_or_pull(
    document: Document, outline: Outline, height: float, *, checkpoint: Checkpoint
) -> tuple[Document, BaseBody]:
    from sketchapp.drafting import redraw

    return redraw.push_or_pull(document, outline, height, checkpoint=checkpoint)


def turn(base_body: BaseBody, rotation: Floats, *, checkpoint: Checkpoint) -> tuple[Document, BaseBody]:
    from sketchapp.drafting import redraw

    return redraw.turn(base_body, rotation, checkpoint=checkpoint)


def find_base_body(document: Document, *, checkpoint: Checkpoint) -> BaseBody | None:
    return BaseBody.within(document, checkpoint)
