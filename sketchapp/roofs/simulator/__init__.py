"""Simulated S23DR scenes, with the defects of the real ones. Built in metres with +Z up, then converted."""
