"""Roofs from a bare cloud that was scanned from above. Metres, with +Z up."""
