"""From pixels to strokes. Points are (x, y) in pixels, with y down, until `tracer` turns them over.

Lines and ellipses are measured between the edges of their ink, where no other line is near. Those fragments are linked
through crossings and over gaps for as long as one line or one ellipse fits them. Ink that wavers is read as a hand's.
"""
