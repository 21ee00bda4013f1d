"""Files that ship with Sketchapp. Read them through `importlib.resources`."""
