"""The functions that `import sketchapp` offers for drawings. Each checks a caller's input, then hands over."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from sketchapp.cad.dimensions import sized
from sketchapp.document import methods
from sketchapp.geometry.arcs import Arc
from sketchapp.geometry.arrays import Face
from sketchapp.geometry.design import Design, Item
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.facts import Fact, Hints
from sketchapp.geometry.solid import Solid
from sketchapp.geometry.straightening import COARSE, straightened
from sketchapp.hillclimb.inflation import Inflation
from sketchapp.hillclimb.settings import STEP_SIZES, Settings, WeightsLike
from sketchapp.hillclimb.trace import Step


def reconstruct(
    vertices: ArrayLike,
    edges: ArrayLike,
    hidden: ArrayLike | None = None,
    method: str = "auto",
    *,
    arcs: Iterable[Arc] | None = None,
    camera: str = "auto",
    weights: WeightsLike | None = None,
    hints: Hints | None = None,
    design: Iterable[Item] | Item | None = None,
) -> Solid:
    """The solid that a line drawing shows.

    Malformed input raises ValueError. A drawing that cannot be solved returns with its `status` and `problems`.

    Args:
        vertices: (n, 2) points, x right and y up, at any scale.
        edges: (m, 2) indices of the vertices that each line joins.
        hidden: (m,) flags, true where a line is dashed.
        method: "auto" for the exact solid, or the hill climb with "adaptive" or "fixed" weights.
        arcs: Ellipses and arcs of them. They need no vertices, and nor do lines need joining to them.
        camera: "orthographic", "oblique" or "perspective", to overrule what "auto" finds.
        weights: A preset's name, twelve numbers, or some weights by name. They imply the hill climb.
        hints: Facts to require or veto, such as some of an earlier result's `assumptions`.
        design: Dimensions and features, such as a `Length` or a `Hole`. Any that conflict raise ValueError.
    """
    drawing = Drawing.checked(vertices, edges, hidden, arcs)
    wanted = Design().adding(*(design if isinstance(design, Iterable) else [design] if design else []))
    wanted.check_corners(len(drawing.vertices))
    solid = methods.reconstruct(drawing, method, weights=weights, hints=_checked(hints) | Hints(camera=camera))
    if (solid := sized(solid, wanted)).unmet:
        raise ValueError("; ".join(solid.unmet.values()))
    return solid


def find_faces(vertices: ArrayLike, edges: ArrayLike, hidden: ArrayLike | None = None) -> list[Face]:
    """The faces of a drawing, each as a list of loops of vertex indices: its outline, then any holes.

    They are those of the solid that `reconstruct` finds, since only depth can tell which loops are holes.
    """
    return reconstruct(vertices, edges, hidden).faces


def climb(
    vertices: ArrayLike,
    edges: ArrayLike,
    hidden: ArrayLike | None = None,
    method: str = "adaptive",
    *,
    arcs: Iterable[Arc] | None = None,
    weights: WeightsLike | None = None,
    step_sizes: Iterable[float] = STEP_SIZES,
    start: Step | None = None,
) -> Iterator[Step]:
    """Each step of the hill climb, from the flat drawing to the solid that `reconstruct` gives by the same method.

    The step sizes, one for each round, are shares of the median line's length. Steps are computed as they are
    asked for. To carry on from one, with the same or other weights and corners, give it as `start`.
    """
    settings = Settings.checked(method, weights, step_sizes)
    drawing = Drawing.checked(vertices, edges, hidden, arcs)
    count = len(straightened(drawing, COARSE).vertices)
    if start is not None and not (isinstance(start, Step) and np.shape(start.depths) == (count,)):
        raise ValueError(f"start must be a step of a climb with the same {count} vertices")
    if start is not None and not (np.isfinite(start.depths).all() and start.round >= 0):
        raise ValueError("start must have finite depths, and a round that is not negative")
    return Inflation.of(drawing, settings, start).steps()


def _checked(hints: Hints | None) -> Hints:
    hints = Hints() if hints is None else hints
    if not (isinstance(hints, Hints) and all(isinstance(fact, Fact) for fact in (*hints.required, *hints.vetoed))):
        raise ValueError("hints must be a Hints of facts, such as Hints(vetoed=solid.assumptions[:1])")
    return replace(hints, required=tuple(hints.required), vetoed=tuple(hints.vetoed), pinned=tuple(hints.pinned))
