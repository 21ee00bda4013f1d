"""Watching and steering the hill climb in the window."""
