"""The exact solver: from an imprecise drawing to the solid that was meant. `solve.solve` is the way in.

1. `model.normalised_drawing` centres, scales and orders the vertices, so that the caller's choices cannot matter.
2. `interpret` and `hypotheses` join the lines up: as drawn, with accidents undone, or as only the lines in `sight`.
3. `sketchapp.faces` tries planar embeddings, turned over at their hinges. With handles, it solves an integer program
   over a pool of cycles.
4. `initialisation.starts` finds depths. Three bundles of lines as axes make depth linear, and symmetry makes the
   drawing a second view of itself. An upright mirror, or rings that lie level, leave only the eye's height to find.
5. `fitting.refinement` accepts regularities greedily, by `sketchapp.constraints.evidence`, then fits x, y, z and the
   camera until they hold to 1e-9 of the diagonal. A piece of over 200 corners is weighed in patches.
6. `search.assembly` seats each lesser piece flush with another, on it or on the same ground, in a beam search that
   checks cuts and dashes. A piece that is drawn within the outline of the rest is never sunk into it.
7. `report.verdict` checks that the result is a solid, and near the drawing.

The regularities are: along or square to an axis, mirror and rotational symmetry, regular faces, parallels, right
angles, equal lengths, shared planes, tapers to a point, mitres, an even draft, and upright. Round sizes and angles
break ties. A precise drawing is also tried under other upright frames, so that a slight slope is not taken for a shear,
and it is the top that slopes rather than the base.
The rest of the score (`search.reading`) is priors on cameras, viewpoints, joints and squareness, and a price for each
dash that is not explained. The `priors` were set by judgement, and adjusted on the reference solids.

How a drawing errs is judged from its would-be parallels, or from its ink. A steady hand misses each corner by its own
small amount. Past 1.2% of the diagonal the hand is rough: each line is off in direction and length by a share of that
length, with heavy tails, and one near an axis follows it unless the drawing clearly says otherwise. Lucky parallels
can make a rough hand look steady, so a doubtful drawing is read as the work of each. From any shaky hand, a reading
pays for edges that it leaves within 8° of an axis and yet off it.
"""
