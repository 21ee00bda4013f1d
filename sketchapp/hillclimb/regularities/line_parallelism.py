"""2.1.2, line parallelism: lines that are parallel on the page are parallel in space. (2.5)"""

from sketchapp.hillclimb.regularities.space import ANGLE_DEVIATION, line_pair_terms, off_parallel
from sketchapp.hillclimb.sketch import Sketch, compliance
from sketchapp.hillclimb.terms import VectorTerms


def find(sketch: Sketch) -> VectorTerms:
    parallel = compliance(sketch.line_pair_angles, ANGLE_DEVIATION)
    first, second = sketch.topology.edges[sketch.topology.line_pairs[parallel > 0].T]
    return line_pair_terms(sketch, first, second, parallel[parallel > 0])


measure = off_parallel
