"""The bound on a search. It counts work and not time, so that a drawing gives the same solid on any machine."""

from sketchapp.jobs.cancel import Checkpoint

# In redrawings:
BUDGET, PROPOSING, FITTING = 750.0, 0.15, 3.0


class WorkBudget:
    """Once it is spent, a search only finishes what it has begun."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self._checkpoint, self.left = checkpoint, BUDGET

    def spend(self, work: float) -> None:
        self._checkpoint()
        self.left -= work
