"""Reading a drawing as the work of a steady hand, of a rough one, or of both where the page cannot tell which."""

from collections.abc import Callable

from sketchapp.faces.noise import PRECISE, ROUGH, USUAL
from sketchapp.solver.model.normalised_drawing import NormalisedDrawing
from sketchapp.solver.search.multistart import distinct
from sketchapp.solver.search.reading import Reading, aligned_share, is_rival

UNSTEADIEST, USUALLY_ROUGH = 0.8 * ROUGH, 2 * ROUGH  # the noise to start each hand from, where the page leaves doubt
CLEARLY_ROUGH = 1.6 * ROUGH
SHAKY = 1.5 * USUAL  # from this noise up, a steady hand's fit may be a rough hand's with its errors taken as meant
FEW_TESTS = 6  # so few coincidences can all hold closely by luck
ROUGH_BEST, ROUGH_BEST_PER_CORNER = 6.0, 4.0  # nats: about the most that any reading of a rough drawing scores


def by_either_hand(sketch: NormalisedDrawing, read: Callable[[NormalisedDrawing], list[Reading]]) -> list[Reading]:
    """The distinct readings, best first. A few lucky parallels make a rough hand look steady, so it may read twice."""
    if not PRECISE < sketch.noise < CLEARLY_ROUGH:
        return read(sketch)
    readings = read(sketch.as_precise_as(max(UNSTEADIEST, sketch.least_noise)) if sketch.is_rough else sketch)
    if not (sketch.is_rough or _may_be_rougher(readings[0])):
        return readings
    likelier, other = sorted([readings, read(sketch.as_precise_as(USUALLY_ROUGH))], key=lambda each: -each[0].score)
    return distinct(likelier + [reading for reading in other if is_rival(reading, likelier[0])])


def _may_be_rougher(best: Reading) -> bool:
    shape = best.shape
    if best.score > ROUGH_BEST + ROUGH_BEST_PER_CORNER * len(shape.body.vertices):
        return False
    if not best.sound:
        return shape.noise > SHAKY or shape.tests < 2 * FEW_TESTS
    return aligned_share(shape) < 1 and (shape.noise > SHAKY or (shape.tests < FEW_TESTS and shape.mirrors < 2))
