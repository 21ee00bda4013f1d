"""Keeping the names of a drawing's holes, cylinders and their faces when it is edited and solved again."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from sketchapp.geometry.arrays import Floats, area_vectors, diagonal, norms
from sketchapp.geometry.drawn import lettered
from sketchapp.geometry.naming import Made
from sketchapp.geometry.solid import Solid

FURTHEST = 0.15  # of the diagonal: what has changed by more is something else


def inherited(solid: Solid, earlier: Solid) -> Solid:
    """Returns the solid with the earlier names of what it has kept. Nothing new takes an earlier name."""
    names = _step_names(solid, earlier)
    faces = {face: Made(names[face.by], face.role) for face in (solid.curved.keys if solid.curved else ())}
    if solid.curved and earlier.curved:
        (keys, points, looks), (earlier_keys, earlier_points, earlier_looks) = _faces(solid), _faces(earlier)
        pairs = _pairs(solid, points, earlier, earlier_points, norms(looks[:, None] - earlier_looks) / 2)
        for place, key in enumerate(keys):
            while place not in pairs and faces[key] in earlier_keys:
                faces[key] = Made(faces[key].by, f"{faces[key].role}'")
            faces[key] = earlier_keys[pairs[place]] if place in pairs else faces[key]

    def renamed(own: Sequence[Made]) -> tuple[Made, ...]:
        return tuple(faces[face] for face in own)

    drawn = tuple(
        replace(
            step,
            name=names[step.name],
            faces=renamed(step.faces),
            measures=tuple(size._replace(faces=renamed(size.faces)) for size in step.measures),
        )
        for step in solid.drawn
    )
    return replace(solid, drawn=drawn, curved=solid.curved and replace(solid.curved, keys=renamed(solid.curved.keys)))


def _step_names(solid: Solid, earlier: Solid) -> dict[str, str]:
    points, earlier_points = (np.reshape([step.on_page for step in each.drawn], (-1, 2)) for each in (solid, earlier))
    unlike = np.array([[step.noun != other.noun for other in earlier.drawn] for step in solid.drawn], float)
    pairs, names = _pairs(solid, points, earlier, earlier_points, unlike), dict[str, str]()
    taken = {step.name for step in earlier.drawn}
    for place, step in enumerate(solid.drawn):
        names[step.name] = earlier.drawn[pairs[place]].name if place in pairs else lettered(step.noun, taken)
        taken.add(names[step.name])
    return names


def _faces(solid: Solid) -> tuple[list[Made], Floats, Floats]:
    """Returns the names of its true faces, their middles on the page, and their mean normals, sizes and flatness."""
    assert solid.curved
    keys = list(dict.fromkeys(solid.curved.keys))
    owners = np.array([keys.index(key) for key in solid.curved.keys])[solid.patches]
    vectors, seen = area_vectors(solid.vertices, solid.faces), solid.camera.project(solid.vertices)[:, :2]
    middles = np.array([(seen[face[0]].min(axis=0) + seen[face[0]].max(axis=0)) / 2 for face in solid.faces])
    areas, flat = norms(vectors), np.array(solid.curved.flat)[solid.patches]
    sums = np.zeros((len(keys), 7))
    np.add.at(sums, owners, np.column_stack([middles * areas[:, None], vectors / 2, flat * areas, areas]))
    means = sums[:, :-1] / sums[:, -1:]
    return keys, means[:, :2], np.column_stack([means[:, 2:], np.sqrt(sums[:, -1] / areas.sum()) / 4])


def _pairs(solid: Solid, points: Floats, earlier: Solid, earlier_points: Floats, unlike: Floats) -> dict[int, int]:
    """Returns which earlier point of the page each one is: where they stand, or moved and scaled with the whole."""
    seen, before = (each.camera.project(each.vertices[np.unique(each.edges)])[:, :2] for each in (solid, earlier))
    moved = before.min(axis=0) + (points - seen.min(axis=0)) * diagonal(before) / diagonal(seen)
    options = []
    for placed in (points, moved):
        costs = np.minimum(norms(placed[:, None] - earlier_points) / diagonal(before) + unlike, FURTHEST)
        rows, columns = linear_sum_assignment(costs)
        kept = costs[rows, columns] < FURTHEST
        options.append(
            (costs[rows, columns].sum(), dict(zip(rows[kept].tolist(), columns[kept].tolist(), strict=True)))
        )
    return min(options, key=lambda option: option[0])[1]
