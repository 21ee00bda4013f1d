"""The tools, in the order of the palette, each by its command and its idle state."""

from sketchapp.gui.canvas.tools.curves import ArcTool, CircleTool, EllipseTool, SlotTool
from sketchapp.gui.canvas.tools.erase import EraseTool
from sketchapp.gui.canvas.tools.extrude import ExtrudeTool
from sketchapp.gui.canvas.tools.line import HiddenLineTool, LineTool
from sketchapp.gui.canvas.tools.pan import PanTool
from sketchapp.gui.canvas.tools.pen import PenTool
from sketchapp.gui.canvas.tools.select import SelectTool
from sketchapp.gui.canvas.tools.shapes import ParallelogramTool, PolygonTool
from sketchapp.gui.canvas.tools.state import Idle
from sketchapp.gui.commands import Command

TOOLS: dict[Command, type[Idle]] = {
    Command.SELECT_TOOL: SelectTool,
    Command.PEN_TOOL: PenTool,
    Command.LINE_TOOL: LineTool,
    Command.HIDDEN_LINE_TOOL: HiddenLineTool,
    Command.PARALLELOGRAM_TOOL: ParallelogramTool,
    Command.POLYGON_TOOL: PolygonTool,
    Command.CIRCLE_TOOL: CircleTool,
    Command.ELLIPSE_TOOL: EllipseTool,
    Command.ARC_TOOL: ArcTool,
    Command.SLOT_TOOL: SlotTool,
    Command.EXTRUDE_TOOL: ExtrudeTool,
    Command.ERASE_TOOL: EraseTool,
    Command.PAN_TOOL: PanTool,
}
