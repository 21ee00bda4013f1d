"""Roofs from a bare cloud that was scanned from above. Metres, with +Z up; spacing and noise come from the points.

1. Ground and trees. If any points are classed as building, only they are used. Otherwise leaves go, and so does what
   is near the lowest level surfaces, if those are classed as ground, fill a tile, or reach around a building.
2. Planes are found by region growing, and merged if they differ only by a sag or a fall to a drain. Walls, chimneys,
   parapets, solar panels and slices through foliage are dropped.
3. Borders are creases, the tops of steps, and the outline, cut into sides by segmented least squares. A side costs
   less along the building's own directions.
4. Cells between the borders each get a plane, or none, by alpha-expansion: the area explained against borders' length.
5. Corners that explain too little are collapsed, and the rest are raised to their planes.

An edge's confidence runs from 0.5 to 0.95, by how much of it has points beside it.
"""
