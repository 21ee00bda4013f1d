"""An outline that is drawn face on, as the profile of an extrusion, with what was nearly tangent made exactly so."""

import numpy as np

from sketchapp.cad.arc_outline import OutlineSide
from sketchapp.constraints.linear import least_squares
from sketchapp.curved.conditions import LINEAR, Relations, numbers_of, obeying, structure_of, with_numbers
from sketchapp.geometry.arrays import Flags, Floats, diagonal, norms
from sketchapp.geometry.segments import cross
from sketchapp.geometry.squaring import squared
from sketchapp.geometry.sweeps import CENTRE, CORNER, RADIUS, Sweep

SMOOTH = np.sin(np.radians(10))  # sides that meet at less were meant to be tangent
ON_AXIS = 0.02  # of the diagonal: an arc whose centre is this near the axis sweeps out a sphere
EXACT = 1e-9


def face_on(runs: list[OutlineSide], turn: Floats, depth: float, *, is_turned: bool = False) -> Sweep:
    """Returns its extrusion along the body's y, whose x and z are the rows of `turn` on the page.

    One that `is_turned` has its axis as its first side, and is squared to that.
    """
    points = np.array([run.points for run in runs]) @ turn[::-1].T  # an extrusion along y has z and x as its u and v
    straight = np.array([bool(run.line) for run in runs])
    if cross(points[:, :2], points[:, 1:]).sum() < 0:
        points, straight = (np.roll(each[::-1], 1, axis=0) for each in (points[:, ::-1], straight))
    sweep = Sweep(1, False, _profile(points, straight, is_turned), np.array([0, depth]))
    return _tidied(sweep, diagonal(points.reshape(-1, 2)), is_turned)


def _profile(points: Floats, straight: Flags, squares: bool) -> Floats:
    """Returns a sweep's rows from the (n, 3, 2) start, middle and end of each side. Lines keep their ends."""
    starts, ends = points[:, 0], np.roll(points[:, 2], 1, axis=0)
    shares = np.where(straight, 1.0, np.where(np.roll(straight, 1), 0.0, 0.5))[:, None]
    corners = squared(shares * starts + (1 - shares) * ends, straight & squares)
    first, middle, last = (points @ [1, 1j]).T
    halves = np.where(straight, np.pi / 2, np.angle((last - middle) / (middle - first)))  # of the angle that it turns
    chords = np.roll(corners, -1, axis=0) - corners
    centres = corners + chords / 2 + chords[:, ::-1] * [-1, 1] / (2 * np.tan(halves))[:, None]
    circles = np.column_stack([centres, norms(chords) / (2 * np.sin(halves))])
    return np.column_stack([corners, np.where(straight[:, None], 0, circles)])


def _tidied(sweep: Sweep, size: float, is_turned: bool) -> Sweep:
    """Returns it with the tangents that were nearly drawn made exact, and its level and upright lines kept so."""
    numbers, (needed, tangents), profile = numbers_of([sweep]), structure_of([sweep]), sweep.profile
    radii = np.abs(numbers[tangents.columns[:, 2] - CENTRE.start + RADIUS])
    smooth = tangents[np.abs(tangents.at(numbers).residuals) < SMOOTH * radii]
    runs = np.roll(profile[:, CORNER], -1, axis=0) - profile[:, CORNER]
    sides, columns = np.nonzero((np.abs(runs) < EXACT * size) & (profile[:, RADIUS:] == 0))
    square = np.column_stack([5 * sides + columns, 5 * ((sides + 1) % len(profile)) + columns])
    across = CENTRE.start + 1
    balls = np.flatnonzero((np.abs(profile[:, across] - profile[0, 1]) < ON_AXIS * size) & (profile[:, RADIUS] != 0))
    balls = balls if is_turned else balls[:0]
    centred = np.column_stack([5 * balls + across, np.ones_like(balls)])
    kept = [needed, Relations.of(LINEAR, square, [1, -1])]
    is_corner = np.arange(len(numbers)) % 5 < CORNER.stop
    for wished in ([smooth, Relations.of(LINEAR, centred, [1, -1])], [smooth]):
        relations, moved = Relations.joined([*kept, *wished]), numbers
        for _ in range(4):  # a centre far from its arc may move far, and so it gives way before a corner does
            moved = moved + least_squares([relations.at(moved)], np.where(is_corner, 1e-3, 3e-5))
        if (exact := obeying(moved, relations)) is not None:
            tidy = with_numbers([sweep], exact)[0]
            if np.abs(tidy.turns - sweep.turns).max() < np.pi / 4:
                return tidy
    return sweep
