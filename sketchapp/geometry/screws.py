"""The holes that metric screws need, in millimetres."""

import re
from typing import NamedTuple


class Screw(NamedTuple):
    clearance: float  # the medium series of ISO 273
    tapping: float  # the drill for the coarse thread: its diameter less its pitch
    countersink: float  # at the face, for the 90° head of ISO 7721
    counterbore: float  # for the socket head of ISO 4762
    counterbore_depth: float


SCREWS = {
    "M2": Screw(2.4, 1.6, 4.4, 4.4, 2.2),
    "M2.5": Screw(2.9, 2.05, 5.5, 5.5, 2.8),
    "M3": Screw(3.4, 2.5, 6.3, 6.5, 3.4),
    "M4": Screw(4.5, 3.3, 9.4, 8.0, 4.4),
    "M5": Screw(5.5, 4.2, 10.4, 10.0, 5.4),
    "M6": Screw(6.6, 5.0, 12.6, 11.0, 6.4),
    "M8": Screw(9.0, 6.8, 17.3, 15.0, 8.6),
    "M10": Screw(11.0, 8.5, 20.0, 18.0, 10.6),
    "M12": Screw(13.5, 10.2, 24.0, 20.0, 12.6),
}
_NAME = re.compile(r"\s*m\s*(\d+(?:[.,]\d)?)\s*(tap(?:ped)?)?\s*", re.IGNORECASE)


def screw_named(name: object) -> Screw | None:
    """Returns the screw that text such as "M3" names, or None.

    "M3 tap" has the tapping drill in place of the clearance.
    """
    if not (isinstance(name, str) and (match := _NAME.fullmatch(name))):
        return None
    if (screw := SCREWS.get(f"M{match[1].replace(',', '.')}")) is None:
        raise ValueError(f"the screw must be one of {', '.join(SCREWS)}, not {name!r:.40}")
    return screw._replace(clearance=screw.tapping) if match[2] else screw
