"""Roof scenes, wireframes and submissions, in the forms that the S23DR challenge and its neighbours use."""
