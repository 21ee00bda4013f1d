"""The one table of what the user can ask for: each command's text, icon and keys, and where it is offered.

A command shows only while the window or the current workspace has a handler for it.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from sketchapp.gui.icons import icon

Key = QKeySequence.StandardKey


@dataclass(frozen=True)
class Spec:
    text: str
    icon: str = ""
    keys: tuple[str | QKeySequence.StandardKey, ...] = ()
    tip: str = ""
    group: str = ""  # exactly one command of a group is checked
    toggle: bool = False
    submenu: bool = False  # its owner fills `action.menu()`


class Command(Enum):
    NEW = Spec("&New", "ph.file", (Key.New,))
    OPEN = Spec("&Open…", "ph.folder-open", (Key.Open,))
    OPEN_FOLDER = Spec("Open a Fol&der…", tip="Open a folder of scenes, predictions or both")
    RECENT = Spec("Open &Recent", submenu=True)
    EXAMPLES = Spec("&Examples…", "ph.squares-four", ("Ctrl+G",), "Browse the examples")
    SAVE = Spec("&Save", "ph.floppy-disk", (Key.Save,))
    SAVE_AS = Spec("Save &As…", keys=("Ctrl+Shift+S",))
    EXPORT = Spec("E&xport…", "ph.export", ("Ctrl+E",), "Write the solid to a file")
    SAMPLE_ROOFS = Spec("Sa&mple Roofs", "ph.house-line", tip="Open the simulated sample roofs")
    EXPORT_FIGURE = Spec("Export &Figure…", "ph.image", ("Ctrl+Shift+F",), "Save the roofs and their costs as a PNG")
    EXPORT_TABLE = Spec("Export &Table…", "ph.table", ("Ctrl+Shift+T",), "Save the table as CSV")
    QUIT = Spec("&Quit", keys=("Ctrl+Q",))

    UNDO = Spec("&Undo", "ph.arrow-u-up-left", (Key.Undo,))
    REDO = Spec("&Redo", "ph.arrow-u-up-right", ("Ctrl+Shift+Z", "Ctrl+Y"))
    CUT = Spec("Cu&t", "ph.scissors", ("Ctrl+X",))
    COPY = Spec("C&opy", "ph.copy", ("Ctrl+C",))
    PASTE = Spec("&Paste", "ph.clipboard", (Key.Paste,), "Paste copied lines, or trace a picture or an SVG drawing")
    DUPLICATE = Spec("Dup&licate", keys=("Ctrl+D",))
    MIRROR_SIDEWAYS = Spec("Mirror &Left to Right", "mdi6.flip-horizontal", ("Shift+H",))
    MIRROR_UPSIDE_DOWN = Spec("Mirror &Top to Bottom", "mdi6.flip-vertical", ("Shift+V",))
    ROTATE_LEFT = Spec("Rotate &Anticlockwise", "ph.arrow-counter-clockwise", ("Shift+L",))
    ROTATE_RIGHT = Spec("Rotate &Clockwise", "ph.arrow-clockwise", ("Shift+R",))
    REMOVE_PICTURE = Spec("Remove Pi&cture", tip="Remove the picture from under the drawing")
    SELECT_ALL = Spec("Select &All", "ph.selection-all", ("Ctrl+A",))
    DELETE = Spec("&Delete", "ph.trash", ("Del", "Backspace"))
    MERGE = Spec("&Merge Corners", "ph.arrows-in-simple", ("M",))
    TOGGLE_HIDDEN = Spec("Mark &Hidden or Visible", "hidden-line", ("Shift+D",))

    SELECT_TOOL = Spec("&Select", "ph.cursor", ("V",), "Select and move", group="tool")
    PEN_TOOL = Spec("Pe&n", "ph.scribble-loop", ("B",), "Sketch freehand", group="tool")
    LINE_TOOL = Spec("&Line", "line", ("L",), "Draw a line", group="tool")
    HIDDEN_LINE_TOOL = Spec("Hi&dden Line", "hidden-line", ("D",), "Draw or mark a hidden line", group="tool")
    PARALLELOGRAM_TOOL = Spec(
        "Pa&rallelogram", "parallelogram", ("T",), "Draw a parallelogram, or a rectangle on a face", group="tool"
    )
    POLYGON_TOOL = Spec("Poly&gon", "ph.hexagon", ("G",), "Draw a regular polygon", group="tool")
    CIRCLE_TOOL = Spec("&Circle", "ph.circle", ("Shift+C",), "Draw a circle, to extrude", group="tool")
    ELLIPSE_TOOL = Spec("Ell&ipse", "ellipse", ("Shift+G",), "Draw a circle as it is seen, as an ellipse", group="tool")
    SLOT_TOOL = Spec("Sl&ot", "slot", ("Shift+T",), "Draw a slot", group="tool")
    ARC_TOOL = Spec("&Arc", "arc", ("Shift+B",), "Draw an arc", group="tool")
    EXTRUDE_TOOL = Spec("Ex&trude", "extrude", ("Q",), "Extrude: push or pull an outline or a face", group="tool")
    ERASE_TOOL = Spec("&Eraser", "ph.eraser", ("E",), "Erase", group="tool")
    PAN_TOOL = Spec("&Pan", "ph.hand", ("H",), "Move the page", group="tool")

    INSPECT_TOOL = Spec("&Inspect", "ph.cursor", ("I",), "Click a vertex or an edge for its cost", group="what if")
    MOVE_TOOL = Spec("&Move", "ph.arrows-out-cardinal", ("W",), "What if: drag a vertex or an edge", group="what if")
    ADD_TOOL = Spec("&Add", "line", ("A",), "What if: add vertices and edges", group="what if")

    EXACT = Spec("E&xact", "ph.cube", ("X",), "Solve for the exact solid", group="mode")
    CLIMB = Spec("Hill &Climb", "ph.chart-line-up", ("C",), "Watch the drawing inflate step by step", group="mode")
    FLIP = Spec("&Necker Flip", "necker", ("N",), "Necker flip: swap near and far", toggle=True)
    NEXT_READING = Spec("Next &Reading", "ph.swap", ("R",), "Go to the next alternative")
    HINTS = Spec("&Hints", "ph.lightbulb", submenu=True)
    ACCEPT_INFERRED = Spec("&Accept Inferred Lines", "ph.check", ("Shift+A",), "Add the faint lines to the drawing")
    SHOW_MARKS = Spec("Show &Marks", "mdi6.angle-right", ("Shift+M",), "Mark what was assumed", toggle=True)
    SHOW_MIRRORS = Spec("Show Mirror &Planes", tip="Show the planes that the solid is symmetric about", toggle=True)
    DRAW_FROM_HERE = Spec("Draw from This &Side", "ph.pencil-line", ("S",), "Make this view the drawing")

    DIMENSION = Spec("&Dimension", "ph.ruler", ("K",), "Type a length, an angle or a distance", group="tool")
    MEASURE = Spec("Meas&ure", "mdi6.tape-measure", ("J",), "Measure lengths, angles and areas", group="tool")
    HOLE = Spec("Round H&ole", "mdi6.circle-double", ("O",), "Drill a round hole", group="tool")
    BOSS = Spec("Round &Boss", "mdi6.cylinder", ("Shift+O",), "Add a round boss", group="tool")
    FILLET = Spec("F&illet", "fillet", ("Shift+F",), "Fillet: round edges", group="tool")
    CHAMFER = Spec("&Chamfer", "chamfer", ("Shift+E",), "Chamfer: bevel edges", group="tool")
    RIB = Spec("&Rib", "rib", ("Shift+I",), "Add a rib across an inside edge", group="tool")
    REVOLVE = Spec("Re&volve", "mdi6.rotate-360", ("Shift+Q",), "Revolve a profile about an edge", group="tool")
    HOLLOW = Spec("Ho&llow", "ph.tray", ("Y",), "Hollow the solid, with one face open", group="tool")
    SPLIT = Spec("S&plit Off a Lid", "ph.archive", ("Shift+Y",), "Split off a lid, as a second body", group="tool")
    REPEAT = Spec("R&epeat", "ph.dots-nine", ("Shift+P",), "Repeat a feature: grid, row, ring or mirror", group="tool")
    STAND = Spec(
        "Stand on &Face", "mdi6.format-vertical-align-bottom", ("Z",), "Choose the face that it stands on", group="tool"
    )
    SECTION = Spec("&Section View", "ph.square-half", ("Shift+S",), "Section view: cut the part open", toggle=True)
    ROUND = Spec("Round the &Guesses", keys=("Shift+K",), tip="Make every size that was only drawn a round number")

    ZOOM_IN = Spec("Zoom &In", "ph.plus", ("Ctrl++", "Ctrl+="))
    ZOOM_OUT = Spec("Zoom &Out", "ph.minus", ("Ctrl+-",))
    FIT = Spec("&Fit", "ph.corners-out", ("F", "Ctrl+0"), "Fit to the window")
    VIEW_AS_DRAWN = Spec("As &Drawn", keys=("0",))
    VIEW_FRONT = Spec("Front", keys=("1",))
    VIEW_BACK = Spec("Back", keys=("2",))
    VIEW_LEFT = Spec("Left", keys=("3",))
    VIEW_RIGHT = Spec("Right", keys=("4",))
    VIEW_TOP = Spec("Top", keys=("5",))
    VIEW_BOTTOM = Spec("Bottom", keys=("6",))
    VIEW_ISOMETRIC = Spec("Isometric", keys=("7",))
    PERSPECTIVE = Spec("&Perspective", "perspective", ("P",), "Perspective or orthographic view", toggle=True)
    SHOW_PICTURE = Spec("Show Pi&cture", "ph.image", ("U",), "Show the picture or the ink beneath", toggle=True)
    GUIDES = Spec("&Guides", "ph.grid-four", tip="Guides to draw along", submenu=True)
    NO_GUIDE = Spec("&No Guide", keys=("Alt+0",), group="guide")
    ONE_POINT_GUIDE = Spec("&One-Point Perspective", keys=("Alt+1",), group="guide")
    TWO_POINT_GUIDE = Spec("&Two-Point Perspective", keys=("Alt+2",), group="guide")
    THREE_POINT_GUIDE = Spec("T&hree-Point Perspective", keys=("Alt+3",), group="guide")
    SQUARE_GUIDE = Spec("&Square Paper", keys=("Alt+4",), group="guide")
    ISOMETRIC_GUIDE = Spec("&Isometric Paper", keys=("Alt+6",), group="guide")
    THEME_SYSTEM = Spec("As the &System", group="theme")
    THEME_LIGHT = Spec("&Light", group="theme")
    THEME_DARK = Spec("&Dark", group="theme")

    SHORTCUTS = Spec("&Keyboard Shortcuts", "ph.keyboard", ("F1", "?"))
    TOUR = Spec("Take the &Tour", "ph.compass")
    ABOUT = Spec("&About Sketchapp", "ph.info")


Handlers = Mapping[Command, Callable[[], object]]
Entry = Command | None | tuple[str, list["Entry"]]  # a command, a divider or a submenu

C = Command
STANDARD_VIEWS: list[Entry] = [C.VIEW_AS_DRAWN, None, C.VIEW_FRONT, C.VIEW_BACK, C.VIEW_LEFT, C.VIEW_RIGHT]
STANDARD_VIEWS += [C.VIEW_TOP, C.VIEW_BOTTOM, C.VIEW_ISOMETRIC]
ARRANGE: Entry = ("Arran&ge", [C.MIRROR_SIDEWAYS, C.MIRROR_UPSIDE_DOWN, C.ROTATE_LEFT, C.ROTATE_RIGHT])
PART_TOOLS = [C.DIMENSION, C.MEASURE, C.HOLE, C.BOSS, C.FILLET, C.CHAMFER, C.RIB, C.REVOLVE]
PART_TOOLS += [C.HOLLOW, C.SPLIT, C.REPEAT, C.STAND]
PART_BAR = [*PART_TOOLS, C.SECTION]
MENUS: dict[str, list[Entry]] = {
    "&File": [
        C.NEW,
        C.OPEN,
        C.OPEN_FOLDER,
        C.RECENT,
        C.EXAMPLES,
        C.SAMPLE_ROOFS,
        None,
        C.SAVE,
        C.SAVE_AS,
        C.EXPORT,
        C.EXPORT_FIGURE,
        C.EXPORT_TABLE,
        None,
        C.QUIT,
    ],
    "&Edit": [
        *(C.UNDO, C.REDO, None, C.CUT, C.COPY, C.PASTE, C.DUPLICATE, C.SELECT_ALL, None),
        *(ARRANGE, C.TOGGLE_HIDDEN, C.MERGE, C.DELETE, C.REMOVE_PICTURE),
    ],
    "&Tools": [
        command for command in Command if command.value.group in ("tool", "what if") and command not in PART_TOOLS
    ],
    "&Solid": [
        C.EXACT,
        C.CLIMB,
        None,
        C.NEXT_READING,
        C.FLIP,
        C.DRAW_FROM_HERE,
        None,
        C.HINTS,
        C.ACCEPT_INFERRED,
        C.SHOW_MARKS,
        C.SHOW_MIRRORS,
    ],
    "&Part": [*PART_TOOLS, None, C.SECTION, C.ROUND],
    "&View": [
        *(C.ZOOM_IN, C.ZOOM_OUT, C.FIT, None),
        *(("&Look From", STANDARD_VIEWS), C.PERSPECTIVE, None),
        *(C.GUIDES, C.SHOW_PICTURE, None),
        ("&Theme", [C.THEME_SYSTEM, C.THEME_LIGHT, C.THEME_DARK]),
    ],
    "&Help": [C.TOUR, C.SHORTCUTS, None, C.ABOUT],
}
HEADER_LEFT = [C.NEW, C.OPEN, C.SAVE, None, C.UNDO, C.REDO]  # as icons
HEADER_RIGHT = [C.EXAMPLES, C.EXPORT, C.EXPORT_FIGURE, C.EXPORT_TABLE]  # with their names


def key_of(action: QAction) -> str:
    """Returns a command's key, as this system writes it."""
    return action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)


class Actions(QObject):
    """A window's QAction for each command."""

    triggered = Signal(object)  # the Command

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._groups: dict[str, QActionGroup] = {}
        self._actions = {command: self._make(command) for command in Command}
        window.addActions(list(self._actions.values()))

    def __getitem__(self, command: Command) -> QAction:
        return self._actions[command]

    def menu(self, title: str, entries: list[Entry]) -> QMenu:
        menu = QMenu(title, self._window)
        for entry in entries:
            if entry is None:
                menu.addSeparator()
            elif isinstance(entry, Command):
                menu.addAction(self[entry])
            else:
                menu.addMenu(self.menu(*entry))
        return menu

    def _make(self, command: Command) -> QAction:
        spec = command.value
        action = QAction(spec.text, self)
        if spec.icon:
            action.setIcon(icon(spec.icon))
        action.setShortcuts([QKeySequence(key) for key in spec.keys])
        action.setIconText(spec.text.replace("&", "").removesuffix("…"))
        tip, keys = spec.tip or action.iconText(), key_of(action)
        action.setToolTip(f"{tip}  ({keys})" if keys else tip)
        action.setCheckable(spec.toggle or bool(spec.group))
        if spec.group:
            self._groups.setdefault(spec.group, QActionGroup(self)).addAction(action)
        if spec.submenu:
            action.setMenu(QMenu(self._window))
        action.triggered.connect(lambda: self.triggered.emit(command))
        return action
