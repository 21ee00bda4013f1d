"""Dimensions and features as they are written on the command line."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from cyclopts import Parameter, Token

from sketchapp.geometry.design import Angle, Base, Distance, Item, Length, Size, Thickness
from sketchapp.geometry.features import Boss, Chamfer, Cut, Fillet, Hole, Hollow, Pad, Revolve, Rib, Split
from sketchapp.geometry.lengths import millimetres, signed_millimetres
from sketchapp.geometry.naming import Corners
from sketchapp.geometry.outlines import Circle, Outline, Rectangle, Slot
from sketchapp.geometry.patterns import Grid, Mirror, Ring, Row
from sketchapp.geometry.screws import screw_named

CORNERS = r"\s*(\d+(?:[-,]\d+)+)\s*"
EDGES = r"\s*(\d+(?:[-,+]\d+)+)\s*"
SIZE = "([^x×@:]+)"
OFFSETS = rf"((?:@{CORNERS}=[^@]+)*)"
OF = r"\s*([^=]+?)\s*"
FORMS = {  # each option's pattern, and an example
    "length": (f"{CORNERS}=(.+)", "0-1=40mm"),
    "angle": (f"{CORNERS}:{CORNERS}=(.+)", "1-0:1-2=60"),
    "distance": (f"{CORNERS}:{CORNERS}=(.+)", "0-1-2:4-5-6=25"),
    "size": (rf"{OF}(?::{OF})?=(.+)", "holeA=6"),
    "base": (CORNERS, "0-1-2"),
    "thickness": ("(.+)", "3mm"),
    "fillet": (f"{EDGES}=(.+)", "0-4+1-5=5"),
    "chamfer": (f"{EDGES}=(.+)", "0-1=2"),
    "hollow": (f"{CORNERS}=(.+)", "4-5-6=2"),
    "pad": (f"{CORNERS}=([^:@]+):([^@]+){OFFSETS}", "4-5-6=20x10:5"),
    "cut": (f"{CORNERS}=([^:@]+)(?::([^@]+))?{OFFSETS}", "0-1-5=20x10:3@0-1=8"),
    "boss": (f"{CORNERS}={SIZE}[x×]{SIZE}(){OFFSETS}", "4-5-6=8x5@4-5=10@5-6=10"),
    "hole": (f"{CORNERS}={SIZE}(?:[x×]{SIZE})?(?::([^@]+))?{OFFSETS}", "4-5-6=3.2@4-5=10@5-6=10"),
    "rib": (f"{CORNERS}={SIZE}[x×]{SIZE}(?:[x×]{SIZE})?", "3-9=3x20"),
    "revolve": (f"{CORNERS}:{CORNERS}(?:=(.+))?", "0-1-2:0-5"),
    "row": (rf"{OF}=\s*(\d+):(.+)", "hole1=4:10"),
    "grid": (rf"{OF}=\s*(\d+)[x×](\d+):{SIZE}[x×]{SIZE}", "boss1+hole1=2x2:58x49"),
    "ring": (rf"{OF}=\s*(\d+)(?::(.+))?", "hole1=6"),
    "reflect": (f"{OF}(?:=(.+))?", "hole1=width"),
    "split": (f"{CORNERS}={SIZE}(?:[x×]{SIZE})?(?::(.+))?", "4-5-6=2x3:0.2"),
}
HELP = """Dimensions and features, each as often as you like. Corners go by index. Features are made in order.

- `--length 0-1=40mm`, between two corners
- `--angle 1-0:1-2=60`, between two edges
- `--distance 0-1-2:4-5-6=25`, between two parallel faces, each named by three corners
- `--size holeA=6` or `--size cylinderA:length=40`, the diameter or another size of something round that is drawn
- `--base 0-1-2`, the face that the part stands on
- `--thickness 3`, which makes square bars of bare lines and plates of open faces
- `--fillet 0-4+1-5=5` or `--chamfer 4-5-6=2`, on edges or on all of a face's
- `--hollow 4-5-6=2`, the open face and the walls' thickness
- `--hole 4-5-6=3x10@4-5=10`, with a depth unless it goes through, and up to two distances from edges.
  `M3:M3` is countersunk for that screw, and `4:8x3` is counterbored
- `--boss 4-5-6=8x5`, with its height
- `--cut 0-1-5=20x10:3` or `--pad 4-5-6=slot20x6:5`: a rectangle, a slot or a diameter, then the depth or height
- `--rib 3-9=3x20`, across an inside edge: its thickness and length
- `--revolve 0-1-2:0-5=180`, a face or a flat outline about an edge
- `--row hole1=4:10`, `--grid boss1+hole1=2x2:58x49`, `--ring hole1=6` or `--reflect hole1=width`, of earlier features
- `--split 4-5-6=2x3:0.2`, a lid: its depth, lip and clearance
"""


def _as_given(_: type, tokens: Sequence[Token]) -> list[str]:
    return [f"{token.keyword} {token.value}" for token in tokens]


# They are one parameter with many names, since only that keeps their order.
DesignOptions = Annotated[
    list[str] | None,
    Parameter(name=[f"--{name}" for name in FORMS], converter=_as_given, help=HELP, group="Size and features"),
]


def items_from(options: Sequence[str], unit: str) -> list[Item]:
    """The dimensions and features that the options ask for. `unit` is that of bare numbers.

    Lengths come first, so that one of them sets the scale.
    """
    given = [option.removeprefix("--").partition(" ")[::2] for option in options]
    names = list(FORMS)
    given.sort(key=lambda pair: min(names.index(pair[0]), names.index("fillet")))
    return [_item(name, text, unit) for name, text in given]


def _item(name: str, text: str, unit: str) -> Item:
    pattern, example = FORMS[name]
    if not (match := re.fullmatch(pattern, text, re.IGNORECASE)):
        raise ValueError(f"--{name} takes the form {example}, not {text!r}")
    try:
        return _Reader(unit).item(name, *match.groups())
    except ValueError as error:
        raise ValueError(f"--{name} {text}: {error}") from None


@dataclass(frozen=True)
class _Reader:
    unit: str

    def item(self, name: str, first: str, *rest: Any) -> Item:
        mm = self.length
        match name:
            case "length":
                return Length(_corners(first), mm(rest[0]))
            case "angle":
                return Angle(_corners(first), _corners(rest[0]), rest[1])
            case "distance":
                return Distance(_corners(first), _corners(rest[0]), mm(rest[1]))
            case "size":
                return Size(next(_feature_names([first])), rest[0] or "diameter", mm(rest[1]))
            case "base":
                return Base(_corners(first))
            case "thickness":
                return Thickness(mm(first))
            case "fillet" | "chamfer":
                runs = list(map(_corners, first.split("+")))
                edges, faces = (tuple(run for run in runs if (len(run) > 2) == is_face) for is_face in (False, True))
                return (Fillet if name == "fillet" else Chamfer)(edges, mm(rest[0]), faces)
            case "hollow":
                return Hollow(_corners(first), mm(rest[0]))
            case "pad" | "cut":
                return (Pad if name == "pad" else Cut)(_corners(first), self.outline(rest[0], rest[2]), mm(rest[1]))
            case "boss":
                return Boss(_corners(first), mm(rest[0]), mm(rest[1]), self.offsets(rest[3]))
            case "hole":
                head: Any = list(map(mm, re.split("[xX×]", rest[2] or "")))
                heads = {"counterbore": head} if len(head) > 1 else {"countersink": head[0]}
                return Hole(_corners(first), mm(rest[0]), mm(rest[1]), self.offsets(rest[3]), **heads)
            case "rib":
                return Rib(_corners(first), *map(mm, rest))
            case "revolve":
                return Revolve(_corners(first), None, _corners(rest[0]), rest[1] or 360)
            case "split":
                return Split(_corners(first), mm(rest[0]), mm(rest[1]), *filter(None, [mm(rest[2])]))
        return self.pattern(name, tuple(_feature_names(first.split("+"))), *rest)

    def pattern(self, name: str, of: tuple[str, ...], *rest: Any) -> Item:
        match name:
            case "row":
                return Row(of, int(rest[0]), signed_millimetres(rest[1], self.unit))
            case "grid":
                across, up = (signed_millimetres(pitch, self.unit) for pitch in rest[2:])
                return Grid(of, (int(rest[0]), int(rest[1])), (across, up))
            case "ring":
                return Ring(of, int(rest[0]), rest[1])
        return Mirror(of, rest[0] or "width")

    def length(self, text: str | None) -> Any:
        """A length in millimetres, or else a screw's name, which is left for the hole to look up."""
        return (text if screw_named(text) else millimetres(text, self.unit)) if text else None

    def offsets(self, text: str) -> Any:
        return [
            (_corners(edge), signed_millimetres(mm, self.unit)) for edge, mm in re.findall(f"@{CORNERS}=([^@]+)", text)
        ]

    def outline(self, text: str, offsets: str) -> Outline:
        sizes = [millimetres(size, self.unit) for size in re.split("[x×]", text.lower().removeprefix("slot"))]
        kind: Any = Slot if text.lower().startswith("slot") else Circle if len(sizes) == 1 else Rectangle
        if len(sizes) != (1 if kind is Circle else 2):
            raise ValueError("an outline is WIDTHxHEIGHT, DIAMETER or slotLENGTHxWIDTH")
        return kind(*sizes, offsets=self.offsets(offsets))


def _corners(text: str) -> Any:
    corners: Corners = tuple(map(int, re.split("[-,]", text)))
    return corners


def _feature_names(texts: Iterable[str]) -> Iterator[str]:
    """The names in full: "hole1" is short for "Hole 1", and "holeA" for "Hole A"."""
    for text in texts:
        yield f"{match[1].capitalize()} {match[2]}" if (match := re.fullmatch(r"([a-z]+)(\d+|[A-Z]+)", text)) else text
