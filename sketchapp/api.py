"""The functions that `import sketchapp` offers for drawings. Each checks a caller's input, then hands over."""

from collections.abc import Iterable, Iterator

from numpy.typing import ArrayLike

from sketchapp.document import methods
from sketchapp.geometry.arrays import Face
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.solid import Solid
from sketchapp.inflate.settings import STEP_SIZES, Settings, WeightsLike
from sketchapp.inflate.trace import Step

CAMERAS = ("auto", "orthographic")


def reconstruct(
    vertices: ArrayLike,
    edges: ArrayLike,
    hidden: ArrayLike | None = None,
    method: str = "auto",
    *,
    camera: str = "auto",
    weights: WeightsLike | None = None,
) -> Solid:
    """The solid that a line drawing shows.

    Malformed input raises ValueError. A drawing that cannot be solved returns with its `status` and `problems`.

    Args:
        vertices: (n, 2) points, x right and y up, at any scale.
        edges: (m, 2) indices of the vertices that each line joins.
        hidden: (m,) flags, true where a line is dashed.
        method: "auto", or the hill climb with "adaptive" or "fixed" weights.
        camera: The projection that the drawing was made in.
        weights: For the hill climb: a preset's name, twelve numbers, or some weights by name.
    """
    if camera not in CAMERAS:
        raise ValueError(f"the camera must be one of {', '.join(CAMERAS)}, not {camera!r}")
    return methods.reconstruct(Drawing.checked(vertices, edges, hidden), method, weights=weights)


def find_faces(vertices: ArrayLike, edges: ArrayLike, hidden: ArrayLike | None = None) -> list[Face]:
    """The faces of a drawing, each as a list of loops of vertex indices: its outline, then any holes.

    Neighbouring faces wind the same way, but which side is outside is known only once there is a solid.
    """
    from sketchapp.faces.identify import identify_faces

    return identify_faces(Drawing.checked(vertices, edges, hidden).tidied()).faces


def climb(
    vertices: ArrayLike,
    edges: ArrayLike,
    hidden: ArrayLike | None = None,
    method: str = "adaptive",
    *,
    weights: WeightsLike | None = None,
    step_sizes: Iterable[float] = STEP_SIZES,
) -> Iterator[Step]:
    """Each step of the hill climb, from the flat drawing to the solid that `reconstruct` gives by the same method.

    The step sizes, one for each round, are shares of the median line's length.
    """
    settings = Settings.checked(method, weights, step_sizes)
    return iter(methods.inflate_drawing(Drawing.checked(vertices, edges, hidden), settings).trace)
