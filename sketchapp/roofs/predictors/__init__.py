"""Predicting a roof from what was observed of it. Inside, everything is in metres with +Z up."""
