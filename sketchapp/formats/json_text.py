"""JSON as Sketchapp's own files hold it."""

import json
from collections.abc import Mapping
from typing import Any


def parse_json(content: bytes) -> Any:
    """Returns the value in some JSON. Raises ValueError, naming the cause, if it is not JSON."""
    try:
        return json.loads(content)
    except json.JSONDecodeError as error:
        raise ValueError(f"the JSON is cut short or damaged at line {error.lineno}, column {error.colno}") from None
    except UnicodeDecodeError:
        raise ValueError("the file is not Unicode text") from None
    except RecursionError:
        raise ValueError("the JSON is nested too deeply") from None


def encode_fields(fields: Mapping[str, object], **options: Any) -> bytes:
    """An object with a field to each line. The options are those of `json.dumps`."""
    rows = ",\n".join(f'  "{name}": {json.dumps(value, **options)}' for name, value in fields.items())
    return f"{{\n{rows}\n}}\n".encode()
