"""Frozen values over arrays, and functions on them. Nothing here knows of files, solvers or Qt."""
