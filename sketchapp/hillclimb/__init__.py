"""Inflating a drawing by hill climbing on twelve regularities, as in chapter 2 of Du (2010)."""
