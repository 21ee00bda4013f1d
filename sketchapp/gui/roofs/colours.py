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
    "step_flashing": "#ddcc77",
    "transition_line": "#882255",
    "cornice_return": "#88ccee",
    "cornice_strip": "#888888",
    "post": "#888888",
}
_SUBMISSION_COLOURS = ("#cc79a7", "#009e73", "#56b4e9", "#d55e00", "#999933", "#6655cc")


def side_colour(predicted: bool) -> str:
    if predicted:
        return PREDICTED_COLOUR
    return "#56b4e9" if theme() is DARK else TRUE_COLOUR


def submission_colour(number: int) -> str:
    return _SUBMISSION_COLOURS[number % len(_SUBMISSION_COLOURS)]
