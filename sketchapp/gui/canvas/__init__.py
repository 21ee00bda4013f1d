"""The page that is drawn on, and its tools."""
