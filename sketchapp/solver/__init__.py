"""The exact solver: from an imprecise drawing to the solid that was meant. `solve.solve` is the way in."""
