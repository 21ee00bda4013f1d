"""Which cycles of a drawing bound its faces."""
