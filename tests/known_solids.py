"""Solids whose faces are known, and ways to draw them. z is up."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from sketchapp.geometry.arrays import diagonal, sides
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.packed_faces import PackedFaces


@dataclass
class Known:
    vertices: np.ndarray
    faces: list

    @property
    def edges(self):
        return np.array(sorted({tuple(sorted(side)) for face in self.faces for loop in face for side in sides(loop)}))

    def seen(self, azimuth=33, elevation=24):
        a, e = np.radians([azimuth, elevation])
        right, near = [np.cos(a), np.sin(a), 0], [np.sin(a) * np.cos(e), -np.cos(a) * np.cos(e), np.sin(e)]
        return self.vertices @ np.array([right, np.cross(near, right), near]).T

    def drawn(self, azimuth=33, elevation=24, wobble=0.0, seed=0):
        page = self.seen(azimuth, elevation)[:, :2]
        noise = np.random.default_rng(seed).normal(size=page.shape) * wobble * diagonal(page)
        return Drawing.checked(page + noise, self.edges)

    def beside(self, other):
        n = len(self.vertices)
        faces = [[[v + n for v in loop] for loop in face] for face in other.faces]
        return Known(np.vstack([self.vertices, other.vertices]), [list(face) for face in self.faces] + faces)

    def holding(self, other, joints):
        """With `other` as a pocket, boss or hole: `joints` maps a face of this to the face of `other` that opens it."""
        both, offset = self.beside(other), len(self.faces)
        for host, mouth in joints.items():
            both.faces[host] = both.faces[host] + both.faces[offset + mouth]
        both.faces = [face for k, face in enumerate(both.faces) if k - offset not in joints.values()]
        return both


def loft(*rings):
    """Faces 0 and 1 are the first and last ring."""
    k, last = len(rings[0]), (len(rings) - 1) * len(rings[0])
    walls = [[[o + a, o + b, o + k + b, o + k + a]] for o in range(0, last, k) for a, b in sides(list(range(k)))]
    return Known(np.vstack(rings).astype(float), [[list(range(k))[::-1]], [list(range(last, last + k))], *walls])


def level(outline, z):
    return [[x, y, z] for x, y in outline]


def prism(outline, bottom=0.0, top=1.0):
    return loft(level(outline, bottom), level(outline, top))


def extruded(profile, length):
    """A profile in x and z, drawn out along y."""
    return loft([[x, length, z] for x, z in profile], [[x, 0, z] for x, z in profile])


def rectangle(left, front, right, back):
    return [[left, front], [right, front], [right, back], [left, back]]


def polygon(corners, radius=1.0, centre=(0, 0), phase=0.0):
    angles = phase + 2 * np.pi * np.arange(corners) / corners
    return np.column_stack([np.cos(angles), np.sin(angles)]) * radius + centre


def box(width=3.0, depth=2.0, height=1.3):
    return prism(rectangle(0, 0, width, depth), 0, height)


def pyramid(outline, apex):
    k = len(outline)
    return Known(
        np.array([*level(outline, 0), apex], float),
        [[list(range(k))[::-1]], *([[a, b, k]] for a, b in sides(list(range(k))))],
    )


def notched_box():
    """A notch in the top front edge: the graph is only 2-connected."""
    notch = [[1, 0, 1.3], [1, 0, 0.8], [1.8, 0, 0.8], [1.8, 0, 1.3]]
    vertices = np.array([*box().vertices, *notch, *([x, 0.7, z] for x, _, z in notch)])
    loops = [[3, 2, 1, 0], [4, 8, 12, 15, 11, 5, 6, 7], [0, 1, 5, 11, 10, 9, 8, 4], [1, 2, 6, 5], [2, 3, 7, 6]]
    loops += [[3, 0, 4, 7], [8, 9, 13, 12], [9, 10, 14, 13], [10, 11, 15, 14], [12, 13, 14, 15]]
    return Known(vertices, [[loop] for loop in loops])


def mitred_frame():
    """A ring whose graph is not planar."""
    outer, inner = rectangle(0, 0, 5, 4), rectangle(1, 1, 4, 3)
    rings = loft(level(outer, 0), level(outer, 0.7), level(inner, 0.7), level(inner, 0), level(outer, 0))
    return Known(rings.vertices[:16], [[[v % 16 for v in face[0]]] for face in rings.faces[2:]])


ELL = [[0, 0], [3, 0], [3, 0.8], [1.1, 0.8], [1.1, 2.1], [0, 2.1]]


def outlines(faces):
    """Faces in a form that does not depend on order or direction."""
    return {frozenset(frozenset(side) for loop in face for side in sides(loop)) for face in faces}


def shape_error(solid, known):
    """The root mean square miss after the best shift, turn and scale (but no mirroring), over the diagonal."""
    found, truth = (points - points.mean(axis=0) for points in (solid.vertices[: len(known.vertices)], known.vertices))
    turn = Rotation.align_vectors(truth, found)[0].apply(found)
    scaled = turn * (turn * truth).sum() / (turn**2).sum()
    return np.sqrt(((scaled - truth) ** 2).sum(axis=1).mean()) / diagonal(truth)


def dashed(known, seen):
    """The drawing of (n, 3) seen points, with its hidden lines flagged."""
    shares = PackedFaces.of(seen / diagonal(seen), known.faces).hidden_shares(known.edges)
    return Drawing.checked(seen[:, :2], known.edges, shares > 0.5)


def shaken(known, view, wobble):
    """The dashed drawing from an azimuth and elevation, with corners off by `wobble` of its diagonal."""
    seen = known.seen(*view)
    seen[:, :2] += np.random.default_rng(0).normal(size=(len(seen), 2)) * wobble * diagonal(seen[:, :2])
    return dashed(known, seen)


def with_pocket():
    return box().holding(prism(rectangle(0.5, 0.4, 1.4, 1.1), 0.75, 1.3), {1: 1})


def with_boss():
    return box().holding(prism(rectangle(0.5, 0.4, 1.4, 1.1), 1.3, 1.75), {1: 0})


def with_hole():
    return box().holding(prism(polygon(6, 0.4, (1.1, 0.9), 0.2), 0, 1.3), {0: 0, 1: 1})


def hip_house():
    walls = box(4, 2.5, 1.4)
    roof = [[4, 5, 9, 8], [5, 6, 9], [6, 7, 8, 9], [7, 4, 8]]
    vertices = np.vstack([walls.vertices, [[1.1, 1.25, 2.3], [2.9, 1.25, 2.3]]])
    return Known(vertices, [walls.faces[0], *walls.faces[2:], *([loop] for loop in roof)])
