"""From strokes, vector art and pictures to a clean drawing."""
