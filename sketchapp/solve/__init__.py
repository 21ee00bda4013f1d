"""The exact solver: from an imprecise drawing to the solid that was meant. `solver.solve` is the way in."""
