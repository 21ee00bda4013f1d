"""A fact in words, and as parts to light up. Facts here name vertices by index."""

import numpy as np

from sketchapp.document.hinting import OF_LINES, OF_LOOPS
from sketchapp.geometry.arrays import Floats, diagonal, unit
from sketchapp.geometry.facts import OF_ARCS, Fact, Kind
from sketchapp.gui.hints.assumed import mirror_plane
from sketchapp.gui.picking import Highlight
from sketchapp.gui.viewer.model import Model
from sketchapp.gui.widgets import counted

HEADINGS = {  # in the order of the list
    Kind.POCKET: "Pockets",
    Kind.BOSS: "Bosses",
    Kind.RIGHT_ANGLE: "Right angles",
    Kind.PARALLEL: "Parallel lines",
    Kind.EQUAL: "Equal lengths",
    Kind.COPLANAR: "Faces in one plane",
    Kind.REGULAR: "Regular polygons",
    Kind.CONCENTRIC: "Concentric circles",
    Kind.COAXIAL: "Circles on one axis",
    Kind.EQUAL_RADIUS: "Equal radii",
    Kind.TANGENT: "Tangents",
    Kind.MIRROR: "Mirror planes",
    Kind.ROTATION: "Rotation axes",
    Kind.UPRIGHT: "Upright",
}
HINTS = {  # as required, and as vetoed
    Kind.POCKET: ("A pocket", "Not a pocket"),
    Kind.BOSS: ("A boss", "Not a boss"),
    Kind.RIGHT_ANGLE: ("A right angle", "Not a right angle"),
    Kind.PARALLEL: ("Parallel", "Not parallel"),
    Kind.EQUAL: ("Equal", "Not equal"),
    Kind.COPLANAR: ("In one plane", "Not in one plane"),
    Kind.REGULAR: ("Regular", "Not regular"),
    Kind.CONCENTRIC: ("Concentric", "Not concentric"),
    Kind.COAXIAL: ("On one axis", "Not on one axis"),
    Kind.EQUAL_RADIUS: ("Equal radii", "Not equal radii"),
    Kind.TANGENT: ("Tangent", "Not tangent"),
    Kind.MIRROR: ("Mirrored", "Not mirrored"),
    Kind.ROTATION: ("A rotation", "No rotation"),
    Kind.UPRIGHT: ("Upright", "Not upright"),
    Kind.FACE: ("A face", "Not a face"),
    Kind.NEARER: ("Necker flip", "Not nearer"),
    Kind.BACK: ("A chosen back", "Not this back"),
}
ALONG_AXES = ("across", "upright", "deep")
BETWEEN_SIDES = ("Left and right", "Top and bottom", "Front and back")
OVERHANG = 1.25  # of a mirror plane or an axis, past the solid


def describe(fact: Fact, model: Model) -> str:
    """What tells one of the solid's assumptions from others of its kind."""
    vertices, parts = model.solid.vertices, fact.parts
    runs = [vertices[part[1]] - vertices[part[0]] for part in parts[:2] if len(part) > 1]
    match fact.kind:
        case Kind.RIGHT_ANGLE:
            return " and ".join(sorted(_direction(run, model) for run in runs)).capitalize()
        case Kind.PARALLEL:
            return f"{counted(len(parts), 'line')}, {_direction(runs[0], model)}"
        case Kind.EQUAL:
            longest = np.linalg.norm(np.diff(vertices[model.solid.edges], axis=1), axis=2).max()
            return f"{counted(len(parts), 'line')}, {np.linalg.norm(runs[0]) / longest:.0%} of longest"
        case Kind.COPLANAR:
            return counted(len(parts), "face")
        case Kind.MIRROR:
            cosines = np.abs(model.level @ mirror_plane(vertices, fact)[1])
            return BETWEEN_SIDES[cosines.argmax()] if cosines.max() > 0.999 else "Diagonal"
        case Kind.ROTATION:
            return f"{_order(fact)}-fold, {_direction(_axis(vertices, fact), model)}"
        case Kind.UPRIGHT:
            return "Up the page is up"
        case Kind.TANGENT if parts:
            return "A line and a curve"
    return counted(len(fact.arcs), "curve") if fact.arcs else counted(len(parts[0]), "side")


def highlight(fact: Fact, model: Model, *, holds: bool = True) -> Highlight:
    """A symmetry that does not hold has no plane or axis to show, only corners."""
    if fact.kind in OF_LINES | OF_ARCS:
        return Highlight(edges=tuple((a, b) for a, b in fact.parts), arcs=fact.arcs)
    if fact.kind in OF_LOOPS:
        faces = {frozenset(face[0]): face for face in model.solid.faces}
        loops = fact.parts if fact.kind == Kind.COPLANAR else fact.parts[:1]
        return Highlight(faces=tuple(faces.get(frozenset(loop), [list(loop)]) for loop in loops))
    if fact.kind == Kind.UPRIGHT:
        return Highlight(figures=(_stretch(model.solid.vertices[np.unique(model.solid.edges)], model.level[1]),))
    corners, vertices = np.unique(fact.parts), model.solid.vertices
    if holds and fact.kind == Kind.MIRROR:
        return Highlight(figures=(_sheet(vertices[corners], mirror_plane(vertices, fact)[1], model.level),))
    if holds and fact.kind == Kind.ROTATION:
        return Highlight(figures=(_stretch(vertices[corners], _axis(vertices, fact)),))
    return Highlight(tuple(corners.tolist()))


def corner_moves(model: Model, page: Floats) -> dict[int, float]:
    """How far each of the drawn corners at `page` was moved, as a share of the drawing's diagonal."""
    solid, used = model.solid.as_drawn, np.unique(model.solid.edges)
    used = used[used < len(page)]
    moves = np.hypot(*(solid.camera.project(solid.vertices[used])[:, :2] - page[used]).T) / diagonal(page[used])
    return dict(zip(used.tolist(), moves.tolist(), strict=True))


def _direction(vector: Floats, model: Model) -> str:
    cosines = np.abs(model.level @ unit(vector))
    return ALONG_AXES[cosines.argmax()] if cosines.max() > 0.999 else "level" if cosines[1] < 1e-3 else "sloping"


def _axis(vertices: Floats, rotation: Fact) -> Floats:
    return np.linalg.svd(np.diff(vertices[np.array(rotation.parts)], axis=1)[:, 0], full_matrices=False)[2][-1]


def _order(rotation: Fact) -> int:
    images = {part[0]: part[1] for part in rotation.parts}
    start = next((vertex for vertex, image in images.items() if vertex != image), rotation.parts[0][0])
    vertex, order = images[start], 1
    while vertex != start and order < len(images):
        vertex, order = images.get(vertex, start), order + 1
    return order


def _stretch(corners: Floats, along: Floats) -> tuple[tuple[float, ...], ...]:
    """A line through the corners' centre, a little longer than they are."""
    centre = corners.mean(axis=0)
    reach = (corners - centre) @ along
    ends = (reach.max() + reach.min()) / 2 + np.array([-1, 1]) * OVERHANG**2 * np.ptp(reach) / 2
    return tuple(map(tuple, (centre + np.outer(ends, along)).tolist()))


def _sheet(corners: Floats, normal: Floats, level: Floats) -> tuple[tuple[float, ...], ...]:
    """A rectangle through the corners' centre, a little larger than they are."""
    first = unit(np.cross(normal, level[np.abs(level @ normal).argmin()]))
    frame, centre = np.array([first, np.cross(normal, first)]), corners.mean(axis=0)
    flat = (corners - centre) @ frame.T
    signs = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
    outline = (flat.max(axis=0) + flat.min(axis=0) + signs * OVERHANG * np.ptp(flat, axis=0)) / 2
    return tuple(map(tuple, (centre + outline @ frame).tolist()))
