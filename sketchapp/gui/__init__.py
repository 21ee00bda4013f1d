"""The window. This is the only package that imports Qt.

To add
- a command, put it in `Command` and `MENUS` in `commands`, and return a handler from a workspace's `handlers()`;
- a tool, subclass `Idle` in `canvas.tools`, with a `State` for each part of its gesture, and list it in `registry`;
- a workspace, subclass `Workspace`, and list it in `shell.workspaces`;
- a side tab, call `add_tab` on the sketch workspace's `side`;
- a 3D view, subclass `View3D`, and give `set_layer` triangles, lines or dots;
- a plot, subclass `Plot`, add pyqtgraph's items, and override `describe` for the readout;
- background work, give a `Job` a function as "module:name". It runs in another process, with `checkpoint=` if it
  takes that;
- the writing of a file, pass a function to an `IoThread`, which is never cancelled;
- a colour, add a field to `Theme`. `resources/style.qss` can use it by name.
"""
