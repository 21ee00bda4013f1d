"""Roof wireframes of the S23DR challenge: scoring them, and explaining the scores."""
