"""Every colour in the window, by its role. Read `theme()` when painting, and repaint on `themes.changed`."""

from dataclasses import asdict, dataclass
from importlib.resources import files
from string import Template

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication


@dataclass(frozen=True)
class Theme:
    chrome: str  # bars and side panels
    raised: str  # menus, fields and floating bars
    paper: str  # the canvas
    backdrop: str  # behind a 3D view
    border: str
    hover: str  # under a control that the pointer is over
    text: str
    muted: str
    faint: str  # grids and disabled controls
    ink: str  # drawn lines
    accent: str
    accent_soft: str
    on_accent: str
    highlight: str  # whatever is pointed at, in 2D and 3D alike
    highlight_soft: str
    on_highlight: str  # text on highlight_soft
    inferred: str  # a guide that is parallel to a drawn line
    good: str
    warning: str
    danger: str
    solid: str  # a face in full light
    solid_edge: str
    guessed: str  # a face that the drawing does not settle


LIGHT = Theme(
    chrome="#f8f9fb",
    raised="#ffffff",
    paper="#ffffff",
    backdrop="#eff2f7",
    border="#dfe3ea",
    hover="#eaedf3",
    text="#1c2330",
    muted="#626c7e",
    faint="#b4bcca",
    ink="#222a3a",
    accent="#3561e8",
    accent_soft="#e2eaff",
    on_accent="#ffffff",
    highlight="#f2700f",
    highlight_soft="#ffe2c2",
    on_highlight="#5c2a00",
    inferred="#b02fc2",
    good="#15834f",
    warning="#b26a00",
    danger="#d3303c",
    solid="#bcd2ff",
    solid_edge="#1f2f5c",
    guessed="#d9b8f5",
)
DARK = Theme(
    chrome="#1c1f26",
    raised="#272b34",
    paper="#14161b",
    backdrop="#191c23",
    border="#333844",
    hover="#323743",
    text="#e6e9f0",
    muted="#99a2b4",
    faint="#555d6e",
    ink="#dfe4ee",
    accent="#7c9dff",
    accent_soft="#2b3860",
    on_accent="#0e1424",
    highlight="#ffa24d",
    highlight_soft="#d9975c",
    on_highlight="#1f1000",
    inferred="#e08cf0",
    good="#4fcf8f",
    warning="#f0b64a",
    danger="#ff6f78",
    solid="#6f92ea",
    solid_edge="#e8eeff",
    guessed="#b083e0",
)
CHOICES = {"light": LIGHT, "dark": DARK}  # anything else follows the system


class Themes(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.current = LIGHT
        self._applied = False

    def choose(self, choice: str) -> None:
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        system = DARK if application.styleHints().colorScheme() == Qt.ColorScheme.Dark else LIGHT
        chosen = CHOICES.get(choice, system)
        if self._applied and chosen == self.current:
            return
        self.current, self._applied = chosen, True
        application.setPalette(_palette(chosen))
        self.changed.emit()


themes = Themes()


def theme() -> Theme:
    return themes.current


def style_sheet() -> str:
    """Returns the style sheet for each window to take. Setting the application's instead takes five times as long."""
    return Template(files("sketchapp.resources").joinpath("style.qss").read_text("utf-8")).substitute(asdict(theme()))


def translucent(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def _palette(colours: Theme) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(colours.raised), QColor(colours.chrome))
    for roles, colour in [
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), colours.text),
        ((role.Base, role.ToolTipBase), colours.raised),
        ((role.AlternateBase,), colours.hover),
        ((role.Highlight, role.Accent, role.Link), colours.accent),
        ((role.HighlightedText,), colours.on_accent),
        ((role.PlaceholderText,), colours.muted),
    ]:
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(colours.faint))
    return palette
