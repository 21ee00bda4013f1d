"""The workspaces, in the order of the switcher. Each is imported and built when it is first shown."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from sketchapp.gui.roofs.file_types import is_roof_data


class WorkspaceEntry(NamedTuple):
    title: str
    icon: str
    location: str  # "module:class" of a Workspace
    claims: Callable[[Path], bool] = lambda path: False  # a file that none claims goes to the first


SKETCH = WorkspaceEntry("Sketch", "ph.pencil-simple", "sketchapp.gui.sketch.workspace:SketchWorkspace")
LAB = WorkspaceEntry("Lab", "ph.flask", "sketchapp.gui.lab.workspace:LabWorkspace")
INSPECTOR = WorkspaceEntry("Roofs", "ph.house-line", "sketchapp.gui.roofs.workspace:InspectorWorkspace", is_roof_data)
WORKSPACES = [SKETCH, INSPECTOR, LAB]
