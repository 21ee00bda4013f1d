"""Dimensions, measuring, features and export, in the window."""
