"""The solver of round things, by analysis by synthesis. A body is a list of sweeps, each added or cut away.

1. `views`: three directions, or an ellipse and one direction, fix an orthographic view. Oblique ones are tried too.
2. `pieces`: knowing the view, each curve is cut again into lines and circles, by dynamic programming.
3. `profiles`, `circuits`, `turnings`: loops and chains suggest extrusions; rims and silhouettes suggest revolutions.
4. `seating`: a proposal slides along the line of sight until it is flush or coaxial with the body so far.
5. `edges`, `csg`: edges, silhouettes and crossings are sampled, probed, and tested for sight with rays.
6. `readings`: the cost is ink with no line, lines with no ink, and a price for each sweep, face and distinct size.
7. `search`, `amendments`: a beam adds one sweep at a time. A local search then moves faces and reshapes profiles.
8. `refinement`: all sizes and the view are fitted together, under the regularities that the evidence supports.
9. `rivals`, `guesses`, `verdict`: the reading's lead over its neighbours, and what it leaves unseen, give its status.

Ink that does not fit is read again at coarser scales of noise, and the scales are compared by their evidence. A doodle
also starts from the revolutions that fill its outline. The search is bounded in work, and not in time.
"""
