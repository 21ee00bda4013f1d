"""Looking for the best readings of a drawing: faces, then camera and rough depth, then regularities, then joints."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from sketchapp.faces.identify import Piece, Shell
from sketchapp.faces.precision import line_vectors
from sketchapp.geometry.arrays import Floats, diagonal, unit
from sketchapp.geometry.camera import Projection
from sketchapp.refine.conditions import Conditions
from sketchapp.solve import lens
from sketchapp.solve.assembly import Assembler
from sketchapp.solve.body import Body
from sketchapp.solve.clearance import MOST_CUTS, clearances
from sketchapp.solve.depth import depth_along_axes, mirrored
from sketchapp.solve.hunch import SymmetryHunch
from sketchapp.solve.lens import View
from sketchapp.solve.reading import UNSOUND, Reading, aligned_share, appraise, facing_the_viewer, viewpoint_cost
from sketchapp.solve.regularise import LARGEST_WHOLE, Shape, polish, regularise, settle
from sketchapp.solve.sheet import Sheet
from sketchapp.solve.symmetric_start import symmetric_starts
from sketchapp.solve.views import (
    SQUARE,
    find_bundles,
    oblique_view_by_polygon,
    oblique_views,
    orthographic_views,
    perspective_views,
)

FIRST_WOBBLE = 3e-4  # a rough start is further than this from even an exact drawing's solid
PERSPECTIVE_WOBBLES = (2e-3, 4e-3)  # converging lines spoil the first estimate
UPRIGHT_START = 7.0  # nats: about what the full score gives for being upright
SAME_DEPTH = 0.008


@dataclass(frozen=True)
class Effort:
    starts: int  # regularised once
    finalists: int  # polished
    beam: int  # partial assemblies kept
    assemblies: int  # finished ones weighed in full
    margin: float  # nats behind the best, past which a rival is dropped


QUICK = Effort(starts=3, finalists=2, beam=3, assemblies=2, margin=4.0)
THOROUGH = Effort(starts=6, finalists=6, beam=10, assemblies=9, margin=25.0)
GUIDED = Effort(starts=6, finalists=2, beam=3, assemblies=2, margin=25.0)  # a required fact may favour any start
LEAST = Effort(starts=1, finalists=1, beam=1, assemblies=1, margin=0.0)


def read_pieces(sheet: Sheet, pieces: list[Piece], effort: Effort) -> list[Reading]:
    """Distinct readings of closed pieces, best first."""
    largest, *rest = sorted(pieces, key=lambda piece: -_extent(sheet, piece.shells[0]))
    if sum(len(piece.graph) for piece in pieces) > LARGEST_WHOLE and effort != THOROUGH:
        effort = LEAST
    bodies = [(Body.of(shell.loops), -shell.extra_cost) for shell in largest.shells]
    roots = read_bodies(sheet, bodies, effort, passes=0 if rest else 3)
    others = [_flattest(sheet, piece, lens.settings_of(roots[0].shape.state)) for piece in rest]
    rough = []
    for root in roots[: 1 + (effort.finalists > 1) + (not others) * effort.finalists]:
        assembler = Assembler(sheet, root.shape, others, partial(_nearness_alone, sheet))
        for assembly in assembler.assemblies(effort.beam):
            rough.append((assembly.cost - root.score, root, assembler, assembly))
    rough.sort(key=lambda entry: entry[0])
    # Without dashes, ties between assemblies are common, and weighing them in full rarely breaks one.
    margin = effort.margin if effort != QUICK else effort.margin * sheet.drawing.hidden.any() / 2
    readings: list[Reading] = []
    for cost, root, assembler, assembly in rough:
        enough = len(readings) >= effort.assemblies or cost >= rough[0][0] + margin
        if enough and any(reading.sound for reading in readings):
            break
        if (joints := assembler.joints(assembly)) or others:
            shape = polish(sheet, settle(sheet, assembler.shape(assembly)))
            root = _freed(sheet, appraise(sheet, shape, root.prior - assembly.prior, joints))
        readings.append(root)
    return _distinct(readings)


def read_bodies(sheet: Sheet, bodies: list[tuple[Body, float]], effort: Effort, passes: int = 3) -> list[Reading]:
    """Distinct readings of one set of lines, best first. Each body is a way of giving them faces, with its prior."""
    views = _parallel_views(sheet, bodies[0][0])
    found: list[Reading] = []
    hurried = effort in (QUICK, LEAST)

    def consider(shapes: Iterator[Shape], prior: float) -> None:
        for shape in shapes:
            reading = appraise(sheet, facing_the_viewer(sheet, settle(sheet, shape)), prior)
            leads = all(reading.score + UNSOUND > other.score for other in found)
            found.append(_freed(sheet, reading) if leads else reading)
            if hurried and convinced(0.9):
                break

    def convinced(share: float) -> bool:
        best = max(found, key=lambda reading: reading.score, default=None)
        return best is not None and best.sound and aligned_share(best.shape) >= share and not best.shape.loose

    for body, prior in bodies:
        consider(_axis_starts(sheet, body, views, effort), prior)
    if sheet.hints.camera in ("auto", Projection.ORTHOGRAPHIC) and not (hurried and convinced(1)):
        hunch = SymmetryHunch.of(sheet, bodies[0][0])
        if hunch.highest_order > 2 or not (hurried and convinced(0.55)):
            consider(_symmetric_starts(sheet, bodies[0][0], hunch), bodies[0][1])
    if sheet.hints.camera in ("auto", Projection.OBLIQUE):
        consider(_polygon_starts(sheet, bodies[0][0]), bodies[0][1])
    if sheet.hints.camera in ("auto", Projection.PERSPECTIVE):
        best = max(found, key=lambda reading: reading.score, default=None)
        if best is None or best.shape.wobble > 0.003 or not convinced(0.5) or _least_aligned(best.shape) < 3:
            rivals = [reading for reading in _distinct(found) if reading.shape.lens == lens.ORTHOGRAPHIC]
            for rival in rivals[: effort.finalists]:
                if rival.shape.wobble > PERSPECTIVE_WOBBLES[0] and np.isfinite(rival.score):
                    shape = regularise(sheet, replace(rival.shape, lens=lens.THREE_POINT))
                    if shape.evidence > rival.shape.evidence:
                        found.append(appraise(sheet, facing_the_viewer(sheet, polish(sheet, shape, 1)), rival.prior))
            finer = sheet.as_precise_as(float(np.clip(sheet.wobble, *PERSPECTIVE_WOBBLES)))
            views = perspective_views(finer, [lens.settings_of(rival.shape.state) for rival in rivals])
            for body, prior in bodies[:2]:
                consider(_axis_starts(finer, body, views, effort), prior)
    if not found:
        consider(iter([_flat(sheet, bodies[0][0])]), 0.0)

    finalists: list[Reading] = []
    found = _distinct(found)
    for reading in found:
        # A first pass can miss much, so its score is given the benefit of the doubt.
        behind = reading.score < found[0].score - effort.margin - 0.15 * abs(found[0].score)
        if (behind or len(finalists) >= effort.finalists) and any(finalist.sound for finalist in finalists):
            break
        if passes and not reading.shape.settled:
            shape = facing_the_viewer(sheet, polish(sheet, reading.shape, passes))
            reading = _freed(sheet, appraise(sheet, shape, reading.prior))
        finalists.append(reading)
    finalists = _distinct(finalists)
    return [reading for reading in finalists if reading.score >= finalists[0].score - effort.margin]


def _freed(sheet: Sheet, reading: Reading) -> Reading:
    """If it only just cuts itself, try again without the coincidences that may close thin walls, then open those."""
    shape = reading.shape
    for attempt in range(3):
        if not 0 < len(reading.faults) <= MOST_CUTS or not np.isfinite(reading.score):
            break
        if attempt:
            if not (wanted := clearances(shape.body, shape.state, 6 * shape.wobble + 0.005)):
                break
            shape = replace(shape, clearances=Conditions.joined([wanted, *filter(None, [shape.clearances])]))
            shape = regularise(sheet, shape, rough=True)
        shape = regularise(sheet, shape, coincidences=False)
        if (again := appraise(sheet, shape, reading.prior, reading.joints)).sound:
            return again
    return reading


def glimpse(sheet: Sheet, body: Body) -> Reading:
    """The likeliest rough depth, with nothing weighed."""
    starts = _axis_starts(sheet, body, _parallel_views(sheet, body)[:2], LEAST)
    return appraise(sheet, facing_the_viewer(sheet, next(starts, _flat(sheet, body))), 0.0)


def _flat(sheet: Sheet, body: Body) -> Shape:
    state = lens.state_from(np.column_stack([sheet.page, np.zeros(len(sheet.page))]), np.zeros(lens.SETTINGS))
    return Shape(body, lens.ORTHOGRAPHIC, state, sheet.wobble)


def _flattest(sheet: Sheet, piece: Piece, settings: Floats) -> Body:
    """Of a lesser piece's shells, the one that best suits the axes."""
    bodies = {Body.of(shell.loops): shell.extra_cost for shell in piece.shells}
    if len(bodies) == 1:
        return next(iter(bodies))
    return max(bodies, key=lambda body: depth_along_axes(sheet, body, settings)[1] - bodies[body])


def _parallel_views(sheet: Sheet, body: Body) -> list[View]:
    camera, bundles = sheet.hints.camera, find_bundles(sheet, body.edges)
    views = orthographic_views(bundles) if camera in ("auto", Projection.ORTHOGRAPHIC) else []
    if camera in ("auto", Projection.OBLIQUE):
        views += oblique_views(bundles, sheet.hints.depth_scale, insist=camera != "auto")
    return views


def _axis_starts(sheet: Sheet, body: Body, views: list[View], effort: Effort) -> Iterator[Shape]:
    guesses = []
    for view in views:
        bonus = UPRIGHT_START * (abs(view.settings[lens.ROLL]) < SQUARE) - viewpoint_cost(view)
        depth, worth = depth_along_axes(sheet, body, view.settings)
        guesses.append((depth, worth + bonus, view))
        # Where the axes leave depth open, or fix it by a chance alignment, symmetry makes another guess.
        if (
            worth < 2.6 * len(body.edges)
            and len(body.mirrors)
            and (rows := mirrored(sheet, body.vertices, body.mirrors, view.settings, depth))
        ):
            symmetric, worth = depth_along_axes(sheet, body, view.settings, mirrors=rows)
            if np.std((symmetric - depth)[body.vertices]) > 2 * SAME_DEPTH:
                guesses.append((symmetric, worth + bonus + len(rows) * 4 / 3, view))
    guesses.sort(key=lambda guess: -guess[1])
    for depth, worth, view in guesses[: effort.starts]:
        if worth >= guesses[0][1] - 0.2 * abs(guesses[0][1]) - effort.margin:
            state = lens.state_from(np.column_stack([sheet.page, depth]), view.settings)
            yield Shape(body, view.lens, state, max(sheet.wobble, FIRST_WOBBLE))


def _symmetric_starts(sheet: Sheet, body: Body, hunch: SymmetryHunch) -> Iterator[Shape]:
    for depth, settings in symmetric_starts(sheet, body, hunch):
        state = lens.state_from(np.column_stack([sheet.page, depth]), settings)
        yield Shape(body, lens.ORTHOGRAPHIC, state, float(np.clip(sheet.wobble, 1e-3, 0.01)))


def _polygon_starts(sheet: Sheet, body: Body) -> Iterator[Shape]:
    for view, known in oblique_view_by_polygon(sheet, body):
        depth = depth_along_axes(sheet, body, view.settings, known)[0]
        state = lens.state_from(np.column_stack([sheet.page, depth]), view.settings)
        yield Shape(body, view.lens, state, max(sheet.wobble, 1e-3))


def _nearness_alone(sheet: Sheet, body: Body) -> Floats:
    return lens.seen_in(read_bodies(sheet.seen_by(Projection.ORTHOGRAPHIC), [(body, 0.0)], QUICK)[0].shape.state)[:, 2]


def _least_aligned(shape: Shape) -> int:
    """The number of edges along the axis that has fewest. Perspective leaves one axis, at least, without parallels."""
    return int((np.abs(unit(line_vectors(shape.state, shape.body.edges))) > 0.9999).sum(axis=0).min())


def _extent(sheet: Sheet, shell: Shell) -> float:
    return diagonal(sheet.page[np.concatenate(shell.loops)])


def _distinct(readings: list[Reading]) -> list[Reading]:
    """Best first, without those that repeat a better one."""
    kept: list[tuple[Reading, set[frozenset[int]], Floats]] = []
    for reading in sorted(readings, key=lambda reading: -reading.score):
        body = reading.shape.body
        faces = {frozenset(vertex for loop in face for vertex in loop) for face in body.faces}
        depth = lens.seen_in(reading.shape.state)[body.vertices, 2]
        if not any(
            faces == its_faces and reading.shape.lens == other.shape.lens and np.std(depth - its_depth) < SAME_DEPTH
            for other, its_faces, its_depth in kept
        ):
            kept.append((reading, faces, depth))
    return [reading for reading, *_ in kept]
