"""The geometry of the drawing tools. Points are on the page, and tolerances are in its units."""
