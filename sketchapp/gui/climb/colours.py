"""A colour for each regularity, shared by the plot and the table."""

from PySide6.QtGui import QColor

from sketchapp.gui.theme import DARK, theme
from sketchapp.hillclimb.settings import Regularity


def colour_of(regularity: Regularity) -> QColor:
    """A regularity's colour. Neighbours in the table differ in hue, and neighbours in hue differ in lightness."""
    place = (regularity * 5 + 7) % len(Regularity)
    lightness = (0.56 if theme() is DARK else 0.36) + 0.14 * (place % 2)
    return QColor.fromHslF(place / len(Regularity), 0.68, lightness)
