"""Lengths and angles as people type and read them. Everywhere else they are millimetres and degrees."""

import math
import re
import unicodedata
from fractions import Fraction

MILLIMETRES = {"mm": 1.0, "cm": 10.0, "m": 1000.0, "in": 25.4}
SHORTEST, LONGEST = 0.001, 1e6  # mm
DECIMALS = {"mm": 2, "cm": 3, "m": 5, "in": 4}  # shown

_SPELLINGS = {
    r"mm|millimet(?:re|er)s?": 1.0,
    r"cm|centimet(?:re|er)s?": 10.0,
    r"m|met(?:re|er)s?": 1000.0,
    r"in\.?|inch(?:es)?|[\"”“]|''|\u2032\u2032": 25.4,
}
_DEGREES = ("", "°", "deg", "degrees")
_DECIMAL = r"(?:\d+[.,]?\d*|[.,]\d+)"
_NUMBER = re.compile(rf"(?:(?:(\d+)[\s-]+)?(\d+)\s*/\s*(\d+)|({_DECIMAL}))\s*(.*)")


def millimetres(length: float | str, unit: str = "mm") -> float:
    """Returns a length from a number, or text such as `12,5`, `1/2"` or `3 cm`. `unit` is that of a bare number."""
    factor = MILLIMETRES[checked_unit(unit)]
    number, suffix = _split(length, "a length, such as 12.5, 3 cm or 1/2 in")
    if suffix:
        factor = next((mm for names, mm in _SPELLINGS.items() if re.fullmatch(names, suffix)), 0.0)
        if not factor:
            raise ValueError(f"{length!r:.40} is not a length in mm, cm, m or in")
    if not SHORTEST <= number * factor <= LONGEST:
        raise ValueError(f"a length must be from {SHORTEST} mm to {LONGEST / 1000:,.0f} m, not {length!r:.40}")
    return round(number * factor, 12)


def signed_millimetres(length: float | str, unit: str = "mm") -> float:
    """Returns a length as `millimetres` does, but it may also be zero or negative."""
    expected = "a length, such as 12.5, 3 cm or 1/2 in"
    if not isinstance(length, str):
        number = _split(length, expected)[0]
        return 0.0 if abs(number) < SHORTEST else math.copysign(millimetres(abs(number), unit), number)
    sign, size = (-1, length.strip()[1:]) if length.strip().startswith(("-", "−")) else (1, length)
    return sign * millimetres(size, unit) if _split(size, expected)[0] else 0.0


def degrees(angle: float | str) -> float:
    number, suffix = _split(angle, "an angle in degrees")
    if suffix not in _DEGREES or not 0 < number < 180:
        raise ValueError(f"an angle must be between 0 and 180 degrees, not {angle!r:.40}")
    return number


def turn(angle: float | str) -> float:
    """Returns an angle in degrees, up to once round."""
    number, suffix = _split(angle, "an angle in degrees")
    if suffix not in _DEGREES or not 0 <= number <= 360:
        raise ValueError(f"a turn must be from 0 to 360 degrees, not {angle!r:.40}")
    return number


def checked_unit(unit: str) -> str:
    if unit not in MILLIMETRES:
        raise ValueError(f"the unit must be one of {', '.join(MILLIMETRES)}, not {unit!r:.40}")
    return unit


def figure(value: float, decimals: int = 2) -> str:
    """Returns a number as text, with no trailing zeros."""
    return f"{value:z.{decimals}f}".rstrip("0").removesuffix(".")


def number_in(unit: str, mm: float) -> str:
    return figure(mm / MILLIMETRES[unit], DECIMALS[unit])


def text_in(unit: str, value: float, power: int = 1) -> str:
    """A length, area or volume, given in millimetres to that power."""
    scaled = value / MILLIMETRES[unit] ** power
    if power == 1:
        return f"{number_in(unit, value)} {unit}"
    return f"{scaled:,.0f} {unit}{'²³'[power - 2]}" if scaled >= 1000 else f"{scaled:.4g} {unit}{'²³'[power - 2]}"


def _split(typed: float | str, expected: str) -> tuple[float, str]:
    """The number, and whatever follows it."""
    if not isinstance(typed, str):
        try:
            return float(typed), ""
        except (TypeError, OverflowError):
            raise ValueError(f"{typed!r:.40} is not {expected}") from None
    text = unicodedata.normalize("NFKC", re.sub("([¼-¾⅐-⅞])", r" \1", typed[:100])).replace("\u2044", "/")
    if not (match := _NUMBER.fullmatch(text.strip().lower())) or (match[3] and not int(match[3])):
        raise ValueError(f"{typed!r:.40} is not {expected}")
    whole, over, under, decimal, suffix = match.groups()
    if decimal is None:
        return float(int(whole or 0) + Fraction(int(over), int(under))), suffix
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", decimal):
        readings = f"{decimal.replace(',', '')} or {decimal.replace(',', '.')}"
        raise ValueError(f"{decimal} could mean {readings}: type one of those")
    return float(decimal.replace(",", ".")), suffix
