"""Edits made to every prediction of a submission, and what they do to its score."""
