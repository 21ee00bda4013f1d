"""Solids from only the lines in sight: label the lines, lift the regions, close the back, and redraw."""
