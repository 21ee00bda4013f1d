"""Solids from only the lines in sight: label the lines, lift the regions, close the back, and redraw.

1. `gaps` gives the odds of each way to explain a loose end, `mending` takes those that label best, and `arrangement`
   traces the regions.
2. `cameras` come from bundles of parallels, two level lines, vanishing points or a regular polygon; for a rough hand,
   from a grid.
3. `labelling` is a beam search that calls each line convex, concave, a contour or a seam, and gives it an axis or none.
   Huffman-Clowes `junctions` are free, and others cost. Each labelling carries a `plane_filter` over the regions.
4. `voting` settles the depths that are left free.
5. Mirror `twins` and `rings` give depths by themselves. Where the best lift belies them, `symmetric` labels the lines
   again with those depths as measurements. Slanted edges that fan out are also tried as the hips of `tapers`.
6. `lifting` puts each surface through the same evidence and fit as a wireframe. Choices that strain the fit are let go,
   and no regularity may flatten one of its `folds`.
7. `closing` cuts space by the `hidden_planes`, and labels the cells by a minimum cut: with and without each mirror
   that the drawing allows, lean and full.
8. The solid's edges in sight are compared with the drawing, and `doubts` says what keeps it from being exact.

A steady hand is tried first, and a rough one unless that is convincing. Fronts are ranked with 38% of their evidence,
since an open surface finds many regularities by chance. That share and the other `priors` were fitted on simulated
drawings of the reference solids, and those of a rough hand were then adjusted on real doodles.
"""
