"""From strokes, vector art and pictures to a clean drawing. No particular shapes are known.

1. Each stroke is cut into lines, and their ends are joined. If that is ruled, tidy or see-through, it is proposed
   first, with and without its doubtful lines. A ruled drawing keeps its exact coordinates.
2. Otherwise the `regions` that the ink encloses are found, closing gaps of up to 2%, 5%, 10% and 20% of its diagonal
   in turn. `simplify` shortens the description of their borders: corners, slivers, lines that end on others and ink
   that is left out all cost, and parallel sides save. Ink costs less to leave out on a face than outside the figure.
   Where lines cross, the same search is made for a see-through solid. A drawing is proposed only if it is briefer
   than taking all the ink for mere marks, which a scribble never is.
3. Each stroke is also cut into the lines and elliptical arcs that describe it most briefly. Curves that a program
   wrote are followed to 0.01% of the drawing's size. A hand's line may bow through 25° if it is steady, or else 40°.
   A pen that is broader than 2% of the drawing, as an icon's is, blurs the corners that are rounded within it.

`sketchapp.document` solves the likeliest few. It keeps the arcs if they are precise, or far briefer than lines. A few
rough rounds are kept if they give an exact solid, or if lines alone give none. If nothing is a solid, the pen's own
lines or a file's likeliest drawing stay.
"""
