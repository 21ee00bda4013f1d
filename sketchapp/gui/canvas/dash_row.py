"""What the pen remembers between the dashes of a hidden line."""

from dataclasses import dataclass

from sketchapp.document.document import Document
from sketchapp.gui.canvas.viewport import Viewport
from sketchapp.vectorise.stroke import Stroke


@dataclass(frozen=True)
class DashRow:
    """Short strokes that may turn out to be one dashed line. Until then each is a line, and a step to undo."""

    dashes: list[Stroke]  # in pixels
    viewport: Viewport
    before: Document
    after: Document
