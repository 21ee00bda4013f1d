"""First guesses at the camera and the depths, from axes, vanishing points and symmetry."""
