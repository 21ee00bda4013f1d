"""What the user made: the drawing, its edits and its history."""
