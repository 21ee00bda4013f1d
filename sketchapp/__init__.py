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
    from sketchapp.geometry.design import Angle as Angle
    from sketchapp.geometry.design import Base as Base
    from sketchapp.geometry.design import Boss as Boss
    from sketchapp.geometry.design import Distance as Distance
    from sketchapp.geometry.design import Hole as Hole
    from sketchapp.geometry.design import Hollow as Hollow
    from sketchapp.geometry.design import Length as Length
    from sketchapp.geometry.facts import Hints as Hints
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
    "Base": "geometry.design",
    "Boss": "geometry.design",
    "Distance": "geometry.design",
    "Document": "document.document",
    "Hints": "geometry.facts",
    "Hole": "geometry.design",
    "Hollow": "geometry.design",
    "Length": "geometry.design",
    "Part": "cad.part",
    "Problem": "geometry.problem",
    "Regularity": "hillclimb.settings",
    "Solid": "geometry.solid",
    "Status": "geometry.problem",
    "Step": "hillclimb.trace",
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
