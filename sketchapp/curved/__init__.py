"""Curved solids: the extrusions and revolutions whose redrawing matches the ink (analysis by synthesis)."""
