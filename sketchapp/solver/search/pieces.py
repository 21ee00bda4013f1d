"""The best readings of a whole drawing: its largest piece first, then the ways of joining the others to it."""

from functools import cache, partial

from sketchapp.faces.identify import Piece
from sketchapp.geometry.arrays import Floats, diagonal
from sketchapp.geometry.camera import Projection
from sketchapp.geometry.segments import feet
from sketchapp.solver import priors
from sketchapp.solver.fitting.model_selection import LARGEST_WHOLE
from sketchapp.solver.fitting.refinement import polish, settle
from sketchapp.solver.initialisation import starts
from sketchapp.solver.initialisation.depth import depth_along_axes
from sketchapp.solver.model import camera_model
from sketchapp.solver.model.body import Body
from sketchapp.solver.model.normalised_drawing import NormalisedDrawing
from sketchapp.solver.model.shape import Shape
from sketchapp.solver.search.assembly import Assembler
from sketchapp.solver.search.clearance import freed
from sketchapp.solver.search.hands import by_either_hand
from sketchapp.solver.search.kit import Assembly
from sketchapp.solver.search.multistart import LEAST, QUICK, Effort, Multistart, distinct
from sketchapp.solver.search.reading import Reading, appraise, facing_the_viewer, is_truer

WIDER = 4  # times the beam, once no assembly in it has made a solid
NEARLY_SOUND = 20  # lines at fault; with more, the trouble is not in the choice of seats
LARGEST_UNFINISHED = 60  # lines; more get only one start until they close
LARGEST_SETTLED = 400  # lines, the most that can take a thickness; more are shown only roughly


def read_pieces(sketch: NormalisedDrawing, pieces: list[Piece], effort: Effort) -> list[Reading]:
    """Distinct readings of closed pieces, best first."""
    return by_either_hand(sketch, partial(_assembled, pieces=pieces, effort=effort))


def _assembled(sketch: NormalisedDrawing, pieces: list[Piece], effort: Effort) -> list[Reading]:
    largest, *rest = sorted(pieces, key=lambda piece: -diagonal(sketch.page[list(piece.graph)]))
    roots = Multistart(sketch, _bodies(largest), effort).winners(polished=not rest)
    if sum(len(piece.graph) for piece in pieces) > LARGEST_WHOLE:
        effort = LEAST
    others = [_flattest(sketch, piece, camera_model.settings_of(roots[0].shape.state)) for piece in rest]
    roots = roots[: min(effort.finalists, 2)] if others else roots
    alone = cache(partial(_nearness_alone, sketch))
    assemblers = {root: Assembler(sketch, root.shape, others, alone) for root in roots}
    # Without dashes, ties between assemblies are common, and weighing them in full rarely breaks one.
    tied = effort.hurried and not sketch.has_dashes
    beam, margin = (min(effort.beam, 2), 0.0) if tied else (effort.beam, effort.margin / (1 + effort.hurried))
    weighed: dict[tuple[Reading, bytes], Reading] = {}
    for width in (beam, WIDER * beam) if others and effort == QUICK else (beam,):
        _weigh_likeliest(assemblers, width, effort.assemblies, margin, weighed)
        if not 0 < min(len(reading.faults) for reading in weighed.values()) <= NEARLY_SOUND:
            break
    readings = distinct(list(weighed.values()))
    if not others:
        return distinct(readings + [root for root in roots if is_truer(root, readings[0])])
    if (best := readings[0]).joints and effort != LEAST:
        root, _ = next(iter(weighed))
        flush = any(_runs_along(sketch, root.shape, piece) for piece in others)
        if (flush or not best.sound) and (blocks := assemblers[root].as_blocks()):
            fused = _weighed(root, assemblers[root], blocks)
            if fused.shape.evidence > best.shape.evidence - priors.RIVALRY and not assemblers[root].buries(fused.shape):
                return distinct([*readings, fused])
    return readings


def _weigh_likeliest(
    assemblers: dict[Reading, Assembler],
    width: int,
    most: int,
    margin: float,
    weighed: dict[tuple[Reading, bytes], Reading],
) -> None:
    """Add to `weighed`, by root and assembly, up to `most` of a beam search's best; thrice that to find a sound one."""
    rough = [(each.cost - root.score, root, each) for root, own in assemblers.items() for each in own.assemblies(width)]
    rough = sorted((entry for entry in rough if (entry[1], entry[2].key) not in weighed), key=lambda entry: entry[0])
    forced = True  # so far, every assembly has closed a gap that may be real
    for count, (cost, root, assembly) in enumerate(rough[: 3 * most]):
        enough = count >= most or (cost >= rough[0][0] + margin and not forced)
        if enough and any(reading.sound for reading in weighed.values()):
            break
        weighed[root, assembly.key] = _weighed(root, assemblers[root], assembly)
        forced &= assembly.forced


def _runs_along(sketch: NormalisedDrawing, root: Shape, piece: Body) -> bool:
    """Whether two of a piece's corners are drawn on one line of the root, as they are where blocks are flush."""
    gaps = feet(sketch.page[piece.vertices], sketch.page[root.body.edges])[0]
    return bool(((gaps < 3 * root.noise).sum(axis=0) > 1).any())


def _weighed(root: Reading, assembler: Assembler, assembly: Assembly) -> Reading:
    sketch, joints = assembler.sketch, assembler.joints(assembly)
    if not joints and len(assembler.pieces) < 2:
        return root
    shape = polish(sketch, settle(sketch, assembler.shape(assembly)))
    return freed(sketch, appraise(sketch, shape, root.prior - assembly.prior, joints))


def read_unfinished(sketch: NormalisedDrawing, body: Body, effort: Effort) -> list[Reading]:
    if len(body.edges) <= LARGEST_UNFINISHED:
        return by_either_hand(sketch, lambda hand: Multistart(hand, {body: 0.0}, effort).winners())
    guesses = starts.by_axes(sketch, body, starts.parallel_views(sketch, body)[:2], 1, 0.0)
    shape = next(guesses, starts.flat(sketch, body))
    if len(body.edges) <= LARGEST_SETTLED:
        shape = polish(sketch, settle(sketch, shape))
    return [appraise(sketch, facing_the_viewer(sketch, shape), 0.0)]


def _bodies(piece: Piece) -> dict[Body, float]:
    return {Body.of(shell.loops): -shell.extra_cost for shell in piece.shells}


def _flattest(sketch: NormalisedDrawing, piece: Piece, settings: Floats) -> Body:
    """The one of a lesser piece's shells that best suits the axes."""
    bodies = _bodies(piece)
    if len(bodies) == 1:
        return next(iter(bodies))
    return max(bodies, key=lambda body: depth_along_axes(sketch, body, settings)[1] + bodies[body])


def _nearness_alone(sketch: NormalisedDrawing, body: Body) -> Floats:
    winner = Multistart(sketch.seen_by(Projection.ORTHOGRAPHIC), {body: 0.0}, QUICK).winners()[0]
    return camera_model.seen_in(winner.shape.state)[:, 2]
