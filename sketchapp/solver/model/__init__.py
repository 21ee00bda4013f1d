"""What the solver works on: the normalised drawing, a body's connectivity, its shape and its camera."""
