import numpy as np
import pytest

from sketchapp.document import edits
from sketchapp.document.document import Document
from sketchapp.drafting.base_body import BaseBody
from tests import known_solids as known


class Bench:
    """A known solid, drawn and solved, and its own coordinates as points of the page."""

    def __init__(self, part, wobble=0.0):
        self.document = Document.from_drawing(part.drawn(wobble=wobble))
        self.base_body = BaseBody(self.document, self.document.solve())

    def page(self, *points):
        return known.Known(np.array(points, float), []).seen()[:, :2]

    def outline(self, *corners):
        """Draw a closed outline, and return a point inside it."""
        ids = []
        for x, y in self.page(*corners).tolist():
            self.document, vertex = edits.add_vertex(self.document, (x, y))
            ids.append(vertex)
        for start, end in zip(ids, np.roll(ids, -1).tolist(), strict=True):
            self.document = edits.add_line(self.document, start, end)
        return self.page(*corners).mean(axis=0)


@pytest.fixture
def bench():
    return Bench
