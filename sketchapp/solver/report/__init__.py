"""What is said of a reading: its status, its assumptions, and the hints that choose it."""
