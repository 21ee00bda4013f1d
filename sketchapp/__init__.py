"""Sketchapp: from a line drawing to an exact solid."""
