"""Looking for the best readings of a drawing: faces, then camera and rough depth, then regularities, then joints."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from sketchapp.faces.identify import Piece, Shell
from sketchapp.geometry.arrays import Floats, Ints, diagonal
from sketchapp.geometry.camera import Projection
from sketchapp.solve import lens
from sketchapp.solve.assembly import Assembler
from sketchapp.solve.body import Body
from sketchapp.solve.depth import depth_along_axes, mirrored
from sketchapp.solve.hunch import SymmetryHunch
from sketchapp.solve.lens import View
from sketchapp.solve.reading import Reading, aligned_share, appraise, facing_the_viewer, viewpoint_cost
from sketchapp.solve.regularise import LARGEST_WHOLE, Shape, polish, settle
from sketchapp.solve.sheet import Sheet
from sketchapp.solve.symmetric_start import symmetric_starts
from sketchapp.solve.views import SQUARE, find_bundles, oblique_views, orthographic_views, perspective_views

FIRST_WOBBLE = 3e-4  # a rough start is further than this from even an exact drawing's solid
PERSPECTIVE_WOBBLE = 3e-3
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
    others = [Body.of(piece.shells[0].loops) for piece in rest]
    if sum(len(piece.graph) for piece in pieces) > LARGEST_WHOLE and effort != THOROUGH:
        effort = LEAST
    bodies = [(Body.of(shell.loops), -shell.extra_cost) for shell in largest.shells]
    roots = read_bodies(sheet, bodies, effort, passes=0 if others else 3)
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
            root = appraise(sheet, shape, root.prior - assembly.prior, joints)
        readings.append(root)
    return _distinct(readings)


def read_bodies(sheet: Sheet, bodies: list[tuple[Body, float]], effort: Effort, passes: int = 3) -> list[Reading]:
    """Distinct readings of one set of lines, best first. Each body is a way of giving them faces, with its prior."""
    views = _parallel_views(sheet, bodies[0][0])
    found: list[Reading] = []

    def consider(shapes: Iterator[Shape], prior: float) -> None:
        for shape in shapes:
            found.append(appraise(sheet, facing_the_viewer(sheet, settle(sheet, shape)), prior))
            if effort == QUICK and convinced(0.9):
                break

    def convinced(share: float) -> bool:
        best = max(found, key=lambda reading: reading.score, default=None)
        return best is not None and best.sound and aligned_share(best.shape) >= share and not best.shape.loose

    hunches = [SymmetryHunch.of(sheet, body) for body, _ in bodies]
    for (body, prior), hunch in zip(bodies, hunches, strict=True):
        consider(_axis_starts(sheet, body, views, effort, sheet.wobble, hunch.mirrors), prior)
    settled = effort not in (GUIDED, THOROUGH) and convinced(1 if hunches[0].highest_order > 2 else 0.55)
    if sheet.hints.camera in ("auto", Projection.ORTHOGRAPHIC) and not settled:
        consider(_symmetric_starts(sheet, bodies[0][0], hunches[0]), bodies[0][1])
    if sheet.hints.camera in ("auto", Projection.PERSPECTIVE):
        best = max(found, key=lambda reading: reading.score, default=None)
        if best is None or best.shape.wobble > 0.003 or not convinced(0.7):
            wobble = min(sheet.wobble, PERSPECTIVE_WOBBLE)
            rivals = [reading.shape for reading in found if reading.shape.lens == lens.ORTHOGRAPHIC]
            views = perspective_views(sheet, wobble, [View(s.lens, lens.settings_of(s.state)) for s in rivals])
            for body, prior in bodies[:2]:
                consider(_axis_starts(sheet, body, views, effort, wobble), prior)
    if not found:
        consider(iter([_flat(sheet, bodies[0][0])]), 0.0)

    finalists: list[Reading] = []
    found = _distinct(found)
    for reading in found:
        # A first pass can miss much, so its score is given the benefit of the doubt.
        behind = reading.score < found[0].score - effort.margin - 0.15 * abs(found[0].score)
        if (behind or len(finalists) >= effort.finalists) and any(finalist.sound for finalist in finalists):
            break
        shape = facing_the_viewer(sheet, polish(sheet, reading.shape, passes))
        finalists.append(appraise(sheet, shape, reading.prior))
    finalists = _distinct(finalists)
    return [reading for reading in finalists if reading.score >= finalists[0].score - effort.margin]


def glimpse(sheet: Sheet, body: Body) -> Reading:
    """The likeliest rough depth, with nothing weighed."""
    starts = _axis_starts(sheet, body, _parallel_views(sheet, body)[:2], LEAST, sheet.wobble)
    return appraise(sheet, facing_the_viewer(sheet, next(starts, _flat(sheet, body))), 0.0)


def _flat(sheet: Sheet, body: Body) -> Shape:
    state = lens.state_from(np.column_stack([sheet.page, np.zeros(len(sheet.page))]), np.zeros(lens.SETTINGS))
    return Shape(body, lens.ORTHOGRAPHIC, state, sheet.wobble)


def _parallel_views(sheet: Sheet, body: Body) -> list[View]:
    camera, bundles = sheet.hints.camera, find_bundles(sheet, body.edges)
    views = orthographic_views(bundles) if camera in ("auto", Projection.ORTHOGRAPHIC) else []
    if camera in ("auto", Projection.OBLIQUE):
        views += oblique_views(bundles, sheet.hints.depth_scale, insist=camera != "auto")
    return views


def _axis_starts(
    sheet: Sheet, body: Body, views: list[View], effort: Effort, wobble: float, mirrors: Ints | None = None
) -> Iterator[Shape]:
    guesses = []
    for view in views:
        bonus = UPRIGHT_START * (abs(view.settings[lens.ROLL]) < SQUARE) - viewpoint_cost(view)
        depth, worth = depth_along_axes(sheet, body, view.settings)
        guesses.append((depth, worth + bonus, view))
        # Where the axes leave depth open, or fix it by a chance alignment, symmetry makes another guess.
        if (
            worth < 2.6 * len(body.edges)
            and mirrors is not None
            and (rows := mirrored(sheet, body.vertices, mirrors, view.settings))
        ):
            symmetric, worth = depth_along_axes(sheet, body, view.settings, mirrors=rows)
            if np.std((symmetric - depth)[body.vertices]) > 2 * SAME_DEPTH:
                guesses.append((symmetric, worth + bonus + len(rows), view))
    guesses.sort(key=lambda guess: -guess[1])
    for depth, worth, view in guesses[: effort.starts]:
        if worth >= guesses[0][1] - 0.2 * abs(guesses[0][1]) - effort.margin:
            state = lens.state_from(np.column_stack([sheet.page, depth]), view.settings)
            yield Shape(body, view.lens, state, max(wobble, FIRST_WOBBLE))


def _symmetric_starts(sheet: Sheet, body: Body, hunch: SymmetryHunch) -> Iterator[Shape]:
    for depth, settings in symmetric_starts(sheet, body, hunch):
        state = lens.state_from(np.column_stack([sheet.page, depth]), settings)
        yield Shape(body, lens.ORTHOGRAPHIC, state, float(np.clip(sheet.wobble, 1e-3, 0.01)))


def _nearness_alone(sheet: Sheet, body: Body) -> Floats:
    return lens.seen_in(read_bodies(sheet.seen_by(Projection.ORTHOGRAPHIC), [(body, 0.0)], QUICK)[0].shape.state)[:, 2]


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
