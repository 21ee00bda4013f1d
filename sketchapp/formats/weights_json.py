"""The hill climb's weights as JSON: twelve numbers or some by name, alone or under the key "weights"."""

import json
from pathlib import Path

from sketchapp.formats.atomic import write_bytes
from sketchapp.inflate.settings import Regularity, Weights, checked_weights

MAX_BYTES = 2**20


def read_weights(path: Path) -> Weights:
    """Raises ValueError, naming the file and the cause, if it does not hold weights."""
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    try:
        if len(content) > MAX_BYTES:
            raise ValueError("the file is larger than 1 MiB")
        fields = json.loads(content)
        weights = fields.get("weights", fields) if isinstance(fields, dict) else fields
        if not isinstance(weights, list | dict):
            raise ValueError("expected twelve numbers, or numbers by name")
        return checked_weights(weights)
    except json.JSONDecodeError as error:
        raise ValueError(f"{path}: not a file of weights: it is not valid JSON at line {error.lineno}") from None
    except RecursionError:
        raise ValueError(f"{path}: not a file of weights: it is nested too deeply") from None
    except ValueError as error:
        raise ValueError(f"{path}: not a file of weights: {error}") from None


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
