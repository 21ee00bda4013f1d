"""Cooperative cancelling: long searches call a checkpoint now and then, which raises when they should stop."""

from collections.abc import Callable

Checkpoint = Callable[[], None]


class Cancelled(Exception):
    """Nobody wants this job's result any more."""


def keep_going() -> None:
    """The checkpoint of a job that is never cancelled."""
