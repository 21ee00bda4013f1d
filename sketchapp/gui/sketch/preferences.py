"""The choices that the sketch workspace keeps from one run to the next."""

from PySide6.QtCore import QSettings

from sketchapp.gui.canvas.page import ScreenPage
from sketchapp.gui.canvas.tools.shapes import SIDES
from sketchapp.gui.commands import Actions, Command

# No one wants to begin with the eraser in hand, so of the tools only the pen is kept. A first run has it.
KEPT = [Command.PEN_TOOL, Command.PERSPECTIVE, *(command for command in Command if command.value.group == "guide")]
CHOSEN, POLYGON_SIDES = "sketch/chosen", "sketch/polygon-sides"


def remember(settings: QSettings, actions: Actions, page: ScreenPage) -> None:
    settings.setValue(CHOSEN, " ".join(command.name for command in KEPT if actions[command].isChecked()))
    settings.setValue(POLYGON_SIDES, page.polygon_sides)


def recall(settings: QSettings, actions: Actions, page: ScreenPage) -> None:
    chosen, sides = str(settings.value(CHOSEN, Command.PEN_TOOL.name)).split(), str(settings.value(POLYGON_SIDES))
    for command in KEPT:
        if command.name in chosen and not actions[command].isChecked():
            actions[command].trigger()
    page.polygon_sides = next((count for count in SIDES if str(count) == sides), page.polygon_sides)
