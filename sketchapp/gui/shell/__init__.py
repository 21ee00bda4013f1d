"""The main window: what all workspaces have in common."""
