"""Choosing between a climb's result and its Necker reversal, which every regularity scores alike."""

import numpy as np

from sketchapp.geometry.arrays import Face, Floats, area_vectors, sides, unit
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.solid import signed_volume
from sketchapp.hillclimb.topology import Topology

LEVEL_DEVIATION = 0.3  # how far the normal of a level face may lean to the left or right of the page


def facing_outwards(vertices: Floats, topology: Topology) -> list[Face]:
    """The faces, with each connected piece turned so that it encloses a positive volume."""
    pieces = list(range(len(topology.faces)))
    members = {piece: [piece] for piece in pieces}
    for a, b in topology.adjacent_faces.tolist():
        if (kept := pieces[a]) != pieces[b]:
            for face in members.pop(pieces[b]):
                pieces[face] = kept
                members[kept].append(face)
    inside_out = {k for k, faces in members.items() if signed_volume(vertices, [topology.faces[f] for f in faces]) < 0}
    return [turned(face) if piece in inside_out else face for face, piece in zip(topology.faces, pieces, strict=True)]


def turned(face: Face) -> Face:
    return [loop[::-1] for loop in face]


def is_reversed(vertices: Floats, faces: list[Face], drawing: Drawing) -> bool:
    """Whether the mirror image agrees better with the dashes or, failing those, is the one seen from above."""
    areas = area_vectors(vertices, faces)
    if drawing.hidden.any() and (agreement := _agreement_with_dashes(areas, faces, drawing)):
        return agreement < 0
    # Seen from above, a level face's normal points up the page and towards the viewer, or down and away.
    normals = unit(areas)
    level = np.exp(-((unit(normals[:, :2])[:, 0] / LEVEL_DEVIATION) ** 2))
    return bool(level @ (areas[:, 1] * normals[:, 2]) < 0)


def _agreement_with_dashes(areas: Floats, faces: list[Face], drawing: Drawing) -> float:
    """A count that is positive if dashed lines mostly bound faces that look away, as they should."""
    dashed = set(map(frozenset, drawing.edges[drawing.hidden].tolist()))
    counts = [sum(frozenset(side) in dashed for loop in face for side in sides(loop)) for face in faces]
    return float(-np.sign(areas[:, 2]) @ np.array(counts, float))
