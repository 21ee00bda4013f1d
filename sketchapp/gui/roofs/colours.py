"""The inspector's colours, all from palettes made for colour-blind readers. Shape repeats whatever colour says."""

from sketchapp.gui.theme import DARK, theme
from sketchapp.roofs.explanation import PREDICTED_COLOUR, TRUE_COLOUR

# Paul Tol's muted scheme.
CLASS_COLOURS = {
    "eave": "#117733",
    "ridge": "#cc6677",
    "rake": "#44aa99",
    "hip": "#aa4499",
    "valley": "#6655cc",
    "flashing": "#999933",
    "step_flashing": "#bbcc33",
    "transition_line": "#882255",
    "cornice_return": "#99ddcc",
    "cornice_strip": "#888888",
    "post": "#888888",
}
_SUBMISSION_COLOURS = ("#cc79a7", "#009e73", "#8877dd", "#999933", "#882255", "#888888")  # no blue or orange


def side_colour(predicted: bool) -> str:
    if predicted:
        return PREDICTED_COLOUR
    return "#56b4e9" if theme() is DARK else TRUE_COLOUR


def submission_colour(number: int) -> str:
    return _SUBMISSION_COLOURS[number % len(_SUBMISSION_COLOURS)]
