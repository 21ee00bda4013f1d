"""The drawings that ship with Sketchapp. `scripts/make_examples.py` writes them."""

from importlib.resources import files
from typing import NamedTuple

from sketchapp.document.document import Document
from sketchapp.formats.drawing_json import decode


class Example(NamedTuple):
    title: str
    document: Document


def examples() -> list[Example]:
    """Simplest first. A file called `03-l-bracket.json` has the title "L Bracket"."""
    found = sorted(files("sketchapp.resources").joinpath("examples").iterdir(), key=lambda file: file.name)
    return [
        Example(file.name.removesuffix(".json").partition("-")[2].replace("-", " ").title(), decode(file.read_bytes()))
        for file in found
        if file.name.endswith(".json")
    ]
