"""Multistart search for the best readings of a drawing, and the score that ranks them."""
