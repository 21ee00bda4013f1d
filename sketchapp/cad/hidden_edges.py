"""The edges of a solid that its own faces hide."""

from sketchapp.geometry.arrays import Face, Flags, Floats, Ints, diagonal
from sketchapp.geometry.packed_faces import PackedFaces


def hidden_edges(seen: Floats, edges: Ints, faces: list[Face]) -> Flags:
    """Returns which edges are more than half behind some face. `seen` is page x, page y and nearness."""
    return PackedFaces.of(seen / diagonal(seen), faces).hidden_shares(edges) > 0.5
