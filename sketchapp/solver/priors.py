"""The solver's priors, but for those in `sight.priors`. All are in nats unless they say otherwise."""

from math import radians

CORNER_ROOM = 0.15  # of the diagonal: about where a corner might have been drawn

# Prior log odds of regularities. Those above zero are assumed wherever the drawing leaves the choice; the rest must
# be earned.
UPRIGHT = 2.5
ALONG_AXIS = 0.2
ROUGHLY = 3.0  # is added to that in a rough drawing, since nobody draws a slight slant roughly
SQUARE_END = 0.2  # an edge is square to the axis that edges follow from both of its ends, as in any extrusion
CONTACT = 1.0  # blocks that nearly touch do
COMMON_GROUND = 0.5  # separate solids stand on it
ACROSS_AXIS = -2.5
SYMMETRIC = -0.3  # in a way that every box is
MORE_SYMMETRIC = -2.0
REGULAR = -2.0
PARALLEL = -1.5
RIGHT_PRISM = -0.5  # parallel edges that leave a face are square to it
TAPER = -1.0  # the edges that leave a face would meet in a point
EVEN_DRAFT = -0.5  # the faces around one all lean from it alike, as a draft or a chamfer makes them
RIGHT_ANGLE = -2.0
EQUAL_NEIGHBOURS = -2.5
ISOMETRIC = -2.0  # of the view, in a precise drawing
MITRE = -3.0  # at 45° between two axes
COINCIDENCE = -1.5  # equal lengths or levels anywhere, less the log of how many there are to choose from

# What a wireframe's reading pays or earns, besides its evidence.
WRONG_DASH = 2.5
FORESHORTENING = 6.0  # for each unit of mean log stretch, past what an ordinary view gives
USUAL_STRETCH = 0.25  # what an ordinary view gives
NEEDLESS_LINE = 4.0  # between two faces in one plane
UNASKED_CAMERA = 8.0
WRONG_DEPTH = 150.0  # for each diagonal by which a depth that the user chose is missed
SQUARENESS = 5.0  # of two readings with the same evidence, the one with more edges along its axes is commoner
SLIGHT_SLANT = 3.5  # for the root of the number of edges that a shaky hand is taken to have meant barely off an axis
MIRROR = 0.8  # and so is the more symmetric
ALL_SQUARE = 2.5  # solids with nothing but right angles are a large kind of their own
UNDETERMINED = 2.0  # people draw so that the shape can be told
MIDDLING_HAND, MIDDLING_SPREAD = 2.0, 0.25  # for a noise at which steady turns to rough; the spread of its log
LEVEL_BASE, SLOPING_BASE = 1.5, 8.0  # the second is paid for a base that is barely off level
UNSOUND = 60.0  # more than a sound reading can lose by being less regular

# Prices of joining pieces.
BOSS = 2.0  # where nothing else decides, the first piece is a pocket
FROM_BEHIND = 0.3  # people turn a part's features towards them
SECOND_JOINT = -3.5  # a coincidence, so evidence
CENTRED = 3.0  # the price of assuming that a joint is in the middle of its face
GRAZE, CUT = 1.5, 3.0  # a seat is rough, so one that seems to cut the solid in a few lines may yet not
GOOD_SEAT = 6.0
DISOBEYS = 100.0
IRREGULARITY = 25.0  # for a seat that keeps none of the piece's regularities

# What a first guess earns: about what the full score will give.
UPRIGHT_START, MIRRORED_START = 7.0, 4.0

# Evidence that does not fix a depth.
LUCK_PER_CORNER = 1.0  # among triangles every depth is free, so coincidences are easier to come by
SLIGHT_EVIDENCE = 5.0  # what one lucky coincidence earns

# Viewpoints of a wireframe.
USUAL_ELEVATION, USUAL_SLANT, VIEW_SPREAD = radians(30), radians(40), radians(17)
LEVEL_GAZE = radians(18)  # how far below the horizon a solid usually is, in two-point perspective
HIDDEN_TAPER = 2.0  # for a taper that perspective just cancels, since far more boxes are drawn than frustums
USUAL_ROLL = 0.1  # radians; only an orthographic view is often rolled further
ODD_VIEWPOINT = 3.0

# Round numbers, in a drawing that is precise enough to show them.
ROUND_ODDS = 0.1  # that a ratio of sizes, or an angle, is round
ROUNDEST = 3.0  # is the most that one earns
FRAME_MARGIN = 3.0
TIED_EVIDENCE = 0.25  # the share of a difference in evidence that counts, where the coincidences are the same

# What keeps a solid from being called exact.
RIVALRY = 1.5  # a reading that is nearer than this to the best is nearly as likely
NEARLY_SQUARE = 0.5  # the sine of a level edge's angle to an axis
RIVAL_LENGTH = 0.15  # of the edges along an axis: those of another direction need this much to rival them

# What a block earns by where it stands.
FLUSH = 3.0  # for each plane that it shares with the rest, past the first
TOUCHING = 0.5
GROUNDED, SUPPORTED = 2.5, 2.2
OVERLAPPING = 1.0  # is paid
SEPARATE = 12.0  # is paid by a solid that is joined to no other
AS_ONE = 6.0  # of the price of a separate solid, if it meets the rest
EXTRA_LINE = 3.5  # is paid for a line that is no edge; less than for one that splits a face
