"""Priors of fully drawn wireframes. All are in nats unless they say otherwise."""

# Viewpoints of a wireframe.
USUAL_ELEVATION, USUAL_SLANT, VIEW_SPREAD = 0.524, 0.698, 0.297  # radians
ODD_VIEWPOINT = 3.0

# Round numbers, in a drawing that is precise enough to show them.
ROUND_ODDS = 1.0  # that a ratio of sizes, or an angle, is round
ROUNDEST = 3.0  # is the most that one earns
FRAME_MARGIN = 3.0
TIED_EVIDENCE = 0.25  # the share of a difference in evidence that counts, where the coincidences are the same

# What keeps a solid from being called exact.
RIVALRY = 1.5  # a reading that is nearer than this to the best is nearly as likely
JOINT_RIVALRY = 0.9  # of one with other joints: that a piece is a pocket, and not a boss, is taken for granted
NEARLY_SQUARE = 0.5  # the sine of a level edge's angle to an axis
RIVAL_LENGTH = 0.15  # of the edges along an axis: those of another direction need this much to rival them
