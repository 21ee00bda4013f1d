"""Starting the application."""

import gc
import os
import signal
import sys
from pathlib import Path
from typing import Any, cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QPixmapCache
from PySide6.QtWidgets import QApplication

from sketchapp.gui.icons import icon
from sketchapp.gui.jobs import shared_worker
from sketchapp.gui.shell.profile import Profile
from sketchapp.gui.shell.window import MainWindow
from sketchapp.gui.shell.workspaces import INSPECTOR

# Qt keeps a copy of each icon that it paints, and would fill 10 MB with those of faces that are long gone.
PIXMAP_CACHE_KILOBYTES = 1024


def launch(files: list[Path], roofs: tuple[Any, ...] = ()) -> int:
    """Open the window, and return the exit status once it has closed. `roofs` has the fields of a `Request`."""
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise ValueError("there is no display to open the window on; `sketchapp inflate` and `score` work without one")
    application = make_application()
    if not roofs:  # it loads the solver while this process loads pyqtgraph and builds the window
        shared_worker().start("sketchapp.gui.sketch.tasks", "sketchapp.solver.solve")
    window = MainWindow(Profile.of_user())
    sys.excepthook = window.report_error
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python would not see Ctrl+C until the next event
    window.show()
    window.begin(files, INSPECTOR if roofs else None)
    if roofs:
        cast(Any, window.workspace).open_request(*roofs)  # its class is imported only if it is shown
    gc.freeze()  # or each full collection pauses the window to walk through everything that was imported
    return application.exec()


def make_application() -> QApplication:
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontCreateNativeWidgetSiblings)
    application = QApplication(["sketchapp"])
    application.setApplicationName("Sketchapp")
    application.setStyle("Fusion")
    QPixmapCache.setCacheLimit(PIXMAP_CACHE_KILOBYTES)
    application.setWindowIcon(icon("sketchapp"))
    return application
