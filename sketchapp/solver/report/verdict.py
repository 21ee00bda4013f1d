"""Whether a reading may be called exact and, if not, what is wrong."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from sketchapp.faces.noise import PRECISE, ROUGH
from sketchapp.geometry.arrays import Ints, diagonal, sides
from sketchapp.geometry.facts import Kind
from sketchapp.geometry.problem import Problem, Status
from sketchapp.geometry.solid import Solid
from sketchapp.solver import priors
from sketchapp.solver.fitting.model_selection import LARGEST_WHOLE
from sketchapp.solver.fitting.symmetries import likely_symmetries
from sketchapp.solver.model import camera_model
from sketchapp.solver.model.normalised_drawing import NormalisedDrawing
from sketchapp.solver.model.shape import Shape
from sketchapp.solver.report.fusing import has_loose_blocks
from sketchapp.solver.search.reading import Reading, aligned_share, dash_costs

# Of the diagonal. A drawing that must be bent further than this to get flat faces is of something else.
FURTHEST_MOVE, FURTHEST_MEAN_MOVE = 0.07, 0.03
# A shape is vague if its standard error is past both: a share of the diagonal, and a multiple of the noise.
VAGUE, VAGUE_FOR_HAND = 0.008, 3.0
FEW_CORNERS, FEW_ALIGNED = 24, 0.5  # the second is a share of the edges


def judge(sketch: NormalisedDrawing, reading: Reading, whole: Shape, solids: int) -> tuple[Status, list[Problem]]:
    """The status and problems of a reading whose pieces fuse into `whole` and so many `solids`, by sketch index."""
    body = reading.shape.body
    if len(bent := bent_corners(sketch, reading)):
        lines = body.edges[np.isin(body.edges, bent).any(axis=1)]
        if len(body.vertices) > LARGEST_WHOLE:
            return Status.GAVE_UP, [problem_with("No solid was found that keeps near the marked lines", lines, bent)]
        return Status.IMPOSSIBLE, [
            problem_with("No solid with flat faces looks like this: the marked lines disagree", lines, bent)
        ]
    if not np.isfinite(reading.score):
        return Status.GAVE_UP, [problem_with("No way was found to make these faces flat", body.edges)]
    if len(reading.faults) and not _is_forced(reading):
        return Status.GAVE_UP, [
            problem_with("No way was found to keep the marked lines from passing through the solid", reading.faults)
        ]
    if len(reading.faults) == len(body.edges):
        return Status.IMPOSSIBLE, [
            problem_with("These faces can be flat only if the solid has no thickness", body.edges)
        ]
    if len(reading.faults):
        return Status.IMPOSSIBLE, [
            problem_with("The solid would pass through itself at the marked lines", reading.faults)
        ]
    if whole.body is body and solids > 1 and (cut := body.facets(whole.state).cuts(body.edges, 1e-6, False) >= 0).any():
        return Status.GAVE_UP, [problem_with("No way was found to join these blocks into one solid", body.edges[cut])]
    if solids > 1:
        message = f"The drawing does not say which of its {solids} solids is nearer; they are shown on one ground"
        return Status.UNDERDETERMINED, [Problem(message, tuple(np.concatenate(body.solids[1:]).tolist()))]
    if has_loose_blocks(reading):
        message = "The drawing does not say just where its blocks meet; a likely place is shown"
        return Status.UNDERDETERMINED, [Problem(message, tuple(np.concatenate(body.solids[1:]).tolist()))]
    triangles = len(body.sides) == 3 * len(body.faces)
    luck = priors.LUCK_PER_CORNER * len(body.vertices) if triangles else 0.0
    if reading.shape.evidence < priors.SLIGHT_EVIDENCE + luck and not sketch.hints.pinned:
        message = "Nothing in the drawing fixes its depth; a likely one is shown"
        return Status.UNDERDETERMINED, [Problem(message, tuple(body.vertices.tolist()))]
    if loose := reading.shape.loose:
        message = (
            f"The drawing does not fix the depth of {len(loose)} corner{'s' * (len(loose) > 1)}; a likely one is shown"
        )
        return Status.UNDERDETERMINED, [Problem(message, loose)]
    if (spread := _spread(reading.shape)) > max(VAGUE, VAGUE_FOR_HAND * reading.shape.noise):
        message = f"From this viewpoint the drawing fixes the proportions only to about {2 * spread:.0%}"
        return Status.UNDERDETERMINED, [Problem(message)]
    if _is_shapeless(reading.shape) and not sketch.hints.pinned:
        return Status.UNDERDETERMINED, [Problem("With no symmetry and few square corners, its depth is a guess")]
    if unseen := _unseen_pockets(sketch, reading):
        return Status.UNDERDETERMINED, [Problem("A pocket that is out of sight may as well be another boss", unseen)]
    if reading.joints and len(lines := _misdashed(sketch, reading.shape)) > 1:
        message = "No solid was found that hides just the dashed lines; the marked ones disagree with this one"
        return Status.UNDERDETERMINED, [problem_with(message, lines)]
    return Status.EXACT, []


def _spread(shape: Shape) -> float:
    """The root mean square standard error of a corner, over the diagonal, leaving out shifts, turns and scaling."""
    if shape.play is None:
        return 0.0
    corners = shape.state[shape.body.vertices] - shape.state[shape.body.vertices].mean(axis=0)
    axes = np.broadcast_to(np.eye(3)[:, None], (3, *corners.shape))
    similar = np.linalg.qr(np.vstack([axes, np.cross(axes, corners), corners[None]]).reshape(7, -1).T)[0]
    changes = shape.play - shape.play @ similar @ similar.T
    return float(np.linalg.norm(changes) / np.sqrt(len(corners)) / diagonal(corners))


def _is_shapeless(shape: Shape) -> bool:
    """Among many edges in no order, some seem square or equal by chance, within a hand's error, and set the depth."""
    count = len(shape.body.vertices)
    if shape.noise < PRECISE or not FEW_CORNERS < count <= LARGEST_WHOLE or aligned_share(shape) > FEW_ALIGNED:
        return False
    symmetries = likely_symmetries(shape.body, shape.state)
    return not any(len(each.vertices) == count and each.holds(shape.state) for each in symmetries)


def _unseen_pockets(sketch: NormalisedDrawing, reading: Reading) -> tuple[int, ...]:
    """The corners of each mouth that is all dashed, in a part that also has bosses."""
    if sketch.hints.required or not any(joint.kind == Kind.BOSS for joint in reading.joints):
        return ()
    mouths = (joint.parts[0] for joint in reading.joints if joint.kind == Kind.POCKET)
    return tuple(chain(*(mouth for mouth in mouths if sketch.dashed(np.sort(list(sides(list(mouth))))).all())))


def _misdashed(sketch: NormalisedDrawing, shape: Shape) -> Ints:
    """The lines that are dashed but plainly in sight, or the reverse. They cast doubt on where pieces were seated."""
    body = shape.body
    return body.edges[
        dash_costs(sketch, body.facets(camera_model.seen_in(shape.state)), body.edges) >= priors.WRONG_DASH
    ]


def _is_forced(reading: Reading) -> bool:
    """Whether flat faces alone fix the shape, so that no other reading could avoid its faults."""
    body = reading.shape.body
    spare_depths = len(body.vertices) - 4 - (len(body.sides) - 3 * len(body.faces))
    return (
        len(body.pieces) < 2 and len(body.vertices) <= LARGEST_WHOLE and spare_depths <= 0 and not reading.shape.loose
    )


def bent_corners(sketch: NormalisedDrawing, reading: Reading) -> Ints:
    """The corners that were moved furthest, if they were moved too far."""
    vertices = reading.shape.body.vertices
    moves = np.hypot(*(camera_model.seen_in(reading.shape.state)[vertices, :2] - sketch.page[vertices]).T)
    allowance = max(1.0, reading.shape.noise / ROUGH / 1.5) if reading.shape.evidence > 0 else 1.0
    if moves.max() < allowance * FURTHEST_MOVE and np.sqrt(np.mean(moves**2)) < allowance * FURTHEST_MEAN_MOVE:
        return vertices[:0]
    return vertices[~(moves < 0.6 * moves.max())]


def without_faces(solid: Solid, forbidden: Sequence[Sequence[int]]) -> Solid:
    """The solid without the faces that have these outlines. What is left of a whole solid is an open surface."""
    outlines = set(map(frozenset, forbidden))
    kept = [face for face in solid.faces if frozenset(face[0]) not in outlines]
    if len(kept) == len(solid.faces):
        return solid
    if solid.status.solved:
        problem = Problem("Without the forbidden face this is an open surface")
        solid = replace(solid, status=Status.UNDERDETERMINED, problems=(problem,))
    return replace(solid, faces=kept, guessed=())


def problem_with(message: str, lines: Ints, vertices: Ints | None = None) -> Problem:
    corners = np.unique(lines) if vertices is None else vertices
    return Problem(message, tuple(corners.tolist()), tuple((a, b) for a, b in lines.tolist()))
