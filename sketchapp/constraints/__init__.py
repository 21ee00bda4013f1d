"""Least squares over points under exact conditions, and choosing which conditions the measurements support."""
