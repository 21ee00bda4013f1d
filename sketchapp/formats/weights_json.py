"""The hill climb's weights as JSON: twelve numbers or some by name, alone or under the key "weights"."""

import json
from pathlib import Path

from sketchapp.formats.atomic import write_bytes
from sketchapp.formats.json_text import parse_json
from sketchapp.formats.reading import content_of, named
from sketchapp.hillclimb.settings import Regularity, Weights, checked_weights

MAX_BYTES = 2**20


def read_weights(path: Path) -> Weights:
    """Returns a file's twelve weights.

    Raises ValueError, naming the file and the cause, if it does not hold weights.
    """
    with named(f"{path}: not a file of weights"):
        fields = parse_json(content_of(path, MAX_BYTES))
        weights = fields.get("weights", fields) if isinstance(fields, dict) else fields
        if not isinstance(weights, list | dict):
            raise ValueError("expected twelve numbers, or numbers by name")
        return checked_weights(weights)


def write_weights(weights: Weights, path: Path) -> None:
    check_replaceable(path)
    by_name = {regularity.key: weights[regularity] for regularity in Regularity}
    write_bytes(path, (json.dumps({"weights": by_name}, indent=2) + "\n").encode())


def check_replaceable(path: Path) -> None:
    """Weights may only replace weights: a file that does not read as such may be somebody's work."""
    if path.exists():
        try:
            read_weights(path)
        except ValueError as error:
            raise ValueError(f"{error}. It was left as it is") from None
