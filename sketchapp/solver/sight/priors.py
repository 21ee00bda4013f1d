"""The priors that only the lines in sight need. All are in nats unless they say otherwise."""

from typing import NamedTuple


class LinePrices(NamedTuple):
    """What a labelling of the lines in sight pays. Kernels are handed these, so that none is compiled in."""

    # For each line.
    concave: float = 0.35
    contour: float = 0.3
    seam: float = 0.5
    slanted_seam: float = 0.8  # more, if it follows no axis
    undrawn_line: float = 0.5
    # For each junction.
    no_such_corner: float = 2.8  # where three faces meet
    broken_contour: float = 1.2
    many_faces: float = 0.3
    dead_end: float = 5.0
    accident: float = 2.5  # a line passes behind a corner
    loose_yet_joined: float = 2.0
    straight_by_chance: float = 0.8
    seam_end: float = 1.0
    meant_corner: float = 9.0  # two lines at an angle follow one axis
    # For planes that belie a line's label, at most.
    wrong_fold: float = 5.0
    wrong_order: float = 4.0
    grazing_contour: float = 2.5
    sharp_edge: float = 1.2


LINES = LinePrices()
SEAM_OF_A_SLIVER = 3.0  # it is more likely a face that is nearly edge on
FLAP = 1.0  # for each line of a lone face that stands out from another
AXIS_ODDS = 0.8  # that a line follows one given axis, against none
SUREST_HEADING = 0.03  # radians: agreeing with an axis more closely earns no more, as views have their accidents
KNOWN_CONTOUR = 1.0  # more, between known depths, or it would be chosen to spare one side the test of them
FACET = 1.5  # less is earned by a line of a curve, since some are bound to run along an axis
BASE_LINE = 1.5  # more is earned by a long line under the outline that follows a level axis
ROUGH_AXIS = 0.5
ROUGH_TAILS, STEADY_TAILS = 3.0, 12.0  # degrees of freedom

# Log odds of the links that close a gap. A logistic regression on simulated drawings gave the first values.
LOOSE_END = 3.3  # is earned by explaining one
CONTACT, BRIDGE, STUB = 2.4, 1.0, -3.5
CLOSENESS, CROSSWISE = 1.4, 2.8  # for each unit of the log of a contact's density, and of its sine
CARELESS_END = 0.1  # the share of contacts that stop short
OWN_NEIGHBOUR, FULL_CORNER, IN_LINE = 0.7, 3.7, 2.5
LONGER, TOO_LONG = 0.7, 9.0  # for each unit of the log of a short line's length; more, past the usual
SEVERAL_SHORT = 5.0  # the most that length costs, as several lines in a row may be left out
FORGOTTEN_LINE = 2.0  # that adding it must save a labelling
LINK_SHARE = 1.0  # of these, that counts against the price of a labelling

# Votes for the depths that the lines in sight leave free.
LEVEL_LINE, GROUND_LINE, SQUARE_LINE = 1.1, 2.4, 0.7
FACE_ALONG_AXIS = 1.0
PARALLEL_LINES = 1.5
SHARED_LEVEL = 0.1  # for each corner at it
CENTRED_CORNER, CENTRED_PAIR = 0.25, 0.4
RESTING, SET_BACK = 0.12, 0.01
TWO_AXES = 1.5
FAVOURED_CENTRING = 8.0
DISORDER = 2.0
OVERHANG, OVERHANG_PER_UNIT = 1.2, 3.0

# Prices of a camera for the lines in sight.
FROM_BELOW = 3.5
FACE_ON = 2.5
USUAL_TILT, TILTED = 0.04, 2.5  # radians of roll; the price of more
ISOMETRIC = 4.0  # is earned by a precise drawing that is exactly so
REGULAR_SIDE = 2.5  # is earned for each side of a polygon that the camera makes regular

# Prices of a surface in sight. These were fitted to rank the right lift first on simulated drawings, then rounded.
LEVEL_EDGE, SQUARE_EDGE, SKEW_EDGE = 0.25, 0.15, 0.4  # for one that follows no axis
SKEW_FACE, FIRST_SLANTS = 1.1, 3.0
OFF_THE_GROUND, SKEW_BASE, NO_BASE = 1.6, 0.8, 1.2
SLOPING_BASE = 2.0  # more, once the surface is exact
CROOKED_CORNER, SQUARE_CORNER = 1.0, 0.4
PLUMB = 6.0  # the most that plumb uprights say of the hand
LEVEL = 0.2  # for each distinct coordinate
BULK = 1.2  # for each unit of its bounding box's sides
PROTRUSION = 3.0  # for each unit that its faces reach out of that box
FIN = 3.0  # a face with a contour but no convex edge, so that nothing shows its thickness
SEE_THROUGH = 0.6
UNSETTLED = 0.25
COINCIDING_VOTES = 3.0  # is earned
SEAM_AS_MEANT, FLAT_FOLD = 0.7, 2.5  # the second is for a seam that was labelled as a fold
POLYHEDRON = 2.0
UPRIGHT_MIRROR, RING_SIDE = 2.2, 0.4  # are earned
ROUGHLY_SQUARE, ROUGHLY_EXTRUDED, ROUGHLY_TAPERED = 2.8, 1.5, 2.5  # are earned
LOST_DETAIL = 12.0
NEAR_MISS, SHAKY_MISS = 2.0, 0.5
STEADY_BY_LUCK = 5.5  # the evidence that a rough drawing may seem to have for a steady hand
USUAL_ROUGHNESS, WILD_HAND = 0.04, 1.6  # a noise; the price of twice that
MIRRORED_SLIPS = 5.0  # more for the wildest, where a taper fits
EVIDENCE_SHARE, PRIOR_SHARE, DISORDER_SHARE = 0.38, 0.8, 0.4

# Prices of a unit of hidden area, by the kind of plane that it lies in. These are not nats.
SPANNED_PLANE, SEEN_PLANE, BOUNDING_PLANE, SLANTED_PLANE, THIN_WALL, EDGE_ON = 0.9, 1.0, 1.2, 1.3, 1.8, 3.0
FULLNESS, GREAT_FULLNESS = 2.5, 15.0  # is earned by a unit of hidden volume, in a lean back and in a full one
MIRRORED_AREA = 5.0

# Prices of a back.
HIDDEN_CORNER = 0.5
WHOLE_MIRROR = 1.0
UPSIDE_DOWN = 3.5  # most solids stand on a flat base, so the top seldom says what is underneath
HIDDEN_DENT = 2.5  # in the back of a solid whose front is convex
SEPARATE_PIECE = 6.0
EDGE_ON_SHARE = 10.0
LOST_CORNER = 4.0
STRAY_DASH = 2.5
WRONG_BACK = 600.0
MISDRAWN = 45.0
