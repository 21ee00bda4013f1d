"""Looking at a solid that stands with z up: the view from a place, and the edges that it hides."""

import numpy as np

from sketchapp.geometry.arrays import Face, Flags, Floats, Ints, diagonal


def from_above(around: float, above: float) -> Floats:
    """The picture's right, up and out as rows, for an eye so many degrees right of the front and above the level."""
    (sin, rise), (cos, run) = np.sin(np.radians([around, above])), np.cos(np.radians([around, above]))
    right, out = np.array([cos, sin, 0]), np.array([sin * run, -cos * run, rise])
    return np.array([right, np.cross(out, right), out])


def hidden_edges(seen: Floats, edges: Ints, faces: list[Face]) -> Flags:
    """Those of which more than half is behind some face. `seen` is page x, page y and nearness."""
    from sketchapp.geometry.packed_faces import PackedFaces

    return PackedFaces.of(seen / diagonal(seen), faces).hidden_shares(edges) > 0.5
