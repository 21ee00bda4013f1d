"""What the readers of other programs' files share: limits, refusals and notes."""

from dataclasses import replace

from sketchapp.document.document import Document

MAX_VECTOR_BYTES = 32 * 2**20
MAX_PARTS = 100_000  # elements and segments of a vector file, counting each use of a block
MAX_DEPTH = 100  # of groups or blocks within one another


class Refusal(ValueError):
    """Its cause is known, such as a limit. Readers tell it from the ValueError that a parser raises for damage."""


class Budget:
    """A few lines that use one another can stand for billions, so the parts are counted as they are visited."""

    def __init__(self) -> None:
        self._spent = 0

    def spend(self, parts: int, depth: int = 0) -> None:
        self._spent += parts
        if self._spent > MAX_PARTS:
            raise Refusal(f"it has more than {MAX_PARTS:,} parts, the limit, counting each use of a repeated one")
        if depth > MAX_DEPTH:
            raise Refusal(f"its parts are nested more than {MAX_DEPTH} deep, or one of them contains itself")


def noted(document: Document, note: str) -> Document:
    return replace(document, notes=(*document.notes, note))
