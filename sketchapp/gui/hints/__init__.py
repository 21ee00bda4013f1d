"""Showing how the solver read the drawing, and letting the user say otherwise."""
