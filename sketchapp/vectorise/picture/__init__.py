"""From pixels to strokes. Points are (x, y) in pixels, with y down, until `tracer` turns them over."""
