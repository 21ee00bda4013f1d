"""Sketchapp: from a line drawing to an exact solid."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sketchapp.api import climb as climb
    from sketchapp.api import find_faces as find_faces
    from sketchapp.api import reconstruct as reconstruct
    from sketchapp.cad.part import Part as Part
    from sketchapp.document.document import Document as Document
    from sketchapp.formats.registry import load as load
    from sketchapp.formats.registry import save as save
    from sketchapp.geometry.arcs import Arc as Arc
    from sketchapp.geometry.design import Angle as Angle
    from sketchapp.geometry.design import Base as Base
    from sketchapp.geometry.design import Distance as Distance
    from sketchapp.geometry.design import Length as Length
    from sketchapp.geometry.design import Size as Size
    from sketchapp.geometry.design import Thickness as Thickness
    from sketchapp.geometry.facts import Hints as Hints
    from sketchapp.geometry.features import Boss as Boss
    from sketchapp.geometry.features import Chamfer as Chamfer
    from sketchapp.geometry.features import Cut as Cut
    from sketchapp.geometry.features import Fillet as Fillet
    from sketchapp.geometry.features import Hole as Hole
    from sketchapp.geometry.features import Hollow as Hollow
    from sketchapp.geometry.features import Pad as Pad
    from sketchapp.geometry.features import Revolve as Revolve
    from sketchapp.geometry.features import Rib as Rib
    from sketchapp.geometry.features import Split as Split
    from sketchapp.geometry.naming import Between as Between
    from sketchapp.geometry.naming import Made as Made
    from sketchapp.geometry.outlines import Circle as Circle
    from sketchapp.geometry.outlines import Polygon as Polygon
    from sketchapp.geometry.outlines import Rectangle as Rectangle
    from sketchapp.geometry.outlines import Slot as Slot
    from sketchapp.geometry.patterns import Grid as Grid
    from sketchapp.geometry.patterns import Mirror as Mirror
    from sketchapp.geometry.patterns import Ring as Ring
    from sketchapp.geometry.patterns import Row as Row
    from sketchapp.geometry.problem import Problem as Problem
    from sketchapp.geometry.problem import Status as Status
    from sketchapp.geometry.solid import Solid as Solid
    from sketchapp.hillclimb.settings import Regularity as Regularity
    from sketchapp.hillclimb.trace import Step as Step
    from sketchapp.notebook import inspect as inspect
    from sketchapp.roofs.metrics.hss import hss as hss
    from sketchapp.roofs.metrics.wed import wed as wed
    from sketchapp.roofs.predictors.batch import predict_roofs as predict_roofs

# Each name's module is imported on first use, so that importing the package costs nothing.
_HOMES = {
    "Angle": "geometry.design",
    "Arc": "geometry.arcs",
    "Base": "geometry.design",
    "Between": "geometry.naming",
    "Boss": "geometry.features",
    "Chamfer": "geometry.features",
    "Circle": "geometry.outlines",
    "Cut": "geometry.features",
    "Distance": "geometry.design",
    "Document": "document.document",
    "Fillet": "geometry.features",
    "Grid": "geometry.patterns",
    "Hints": "geometry.facts",
    "Hole": "geometry.features",
    "Hollow": "geometry.features",
    "Length": "geometry.design",
    "Made": "geometry.naming",
    "Mirror": "geometry.patterns",
    "Pad": "geometry.features",
    "Part": "cad.part",
    "Polygon": "geometry.outlines",
    "Problem": "geometry.problem",
    "Rectangle": "geometry.outlines",
    "Regularity": "hillclimb.settings",
    "Revolve": "geometry.features",
    "Rib": "geometry.features",
    "Ring": "geometry.patterns",
    "Row": "geometry.patterns",
    "Size": "geometry.design",
    "Slot": "geometry.outlines",
    "Solid": "geometry.solid",
    "Split": "geometry.features",
    "Status": "geometry.problem",
    "Step": "hillclimb.trace",
    "Thickness": "geometry.design",
    "climb": "api",
    "find_faces": "api",
    "hss": "roofs.metrics.hss",
    "inspect": "notebook",
    "load": "formats.registry",
    "predict_roofs": "roofs.predictors.batch",
    "reconstruct": "api",
    "save": "formats.registry",
    "wed": "roofs.metrics.wed",
}

if not TYPE_CHECKING:  # a type checker would take these to mean that any name exists
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        if name == "__version__":
            return import_module("importlib.metadata").version(__name__)
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *_HOMES})
