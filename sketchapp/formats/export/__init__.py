"""Writing parts, sheets and pictures: one file for each format."""
