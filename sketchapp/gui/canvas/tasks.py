"""What the tools run in the background process. Heavy modules are imported there, and only there."""

from sketchapp.document.document import Document
from sketchapp.drafting.outlines import Outline
from sketchapp.drafting.stock import Stock
from sketchapp.geometry.arrays import Floats
from sketchapp.jobs.cancel import Checkpoint


def push_or_pull(
    document: Document, outline: Outline, height: float, *, checkpoint: Checkpoint
) -> tuple[Document, Stock]:
    from sketchapp.drafting import redraw

    return redraw.push_or_pull(document, outline, height, checkpoint=checkpoint)


def turn(stock: Stock, rotation: Floats, *, checkpoint: Checkpoint) -> tuple[Document, Stock]:
    from sketchapp.drafting import redraw

    return redraw.turn(stock, rotation, checkpoint=checkpoint)


def find_stock(document: Document, *, checkpoint: Checkpoint) -> Stock | None:
    return Stock.within(document, checkpoint)
