"""Trying a new dimension, in the solver's process."""

import numpy as np

from sketchapp.cad.guesses import stretched
from sketchapp.cad.references import Datums
from sketchapp.document.document import Document
from sketchapp.geometry.design import Design, Dimension, Item
from sketchapp.jobs.cancel import Checkpoint


def resized(
    document: Document, excused: list[Item], optional: list[Item], before: Datums | None, *, checkpoint: Checkpoint
) -> Design:
    """The document's design, by index. Given the part as it was `before`, its guesses are stretched with the body.

    Raises ValueError if a dimension cannot be met, other than the `excused`, which already could not.
    Any of the `optional` that cannot is left out.
    """
    solid = document.solve(checkpoint=checkpoint)
    design = solid.design
    for item, message in solid.unmet.items():
        if isinstance(item, Dimension) and item in optional:
            design = design.replacing(item, None)
        elif isinstance(item, Dimension) and item not in excused:
            raise ValueError(message)
    if before is None:
        return design
    was, now = (np.ptp(each.box, axis=0) for each in (before.drawn.solid, solid.placed()))
    return design if np.allclose(was, now) else stretched(design, before, now / was)
