"""3D views: a general one that draws layers, and one for solids."""
