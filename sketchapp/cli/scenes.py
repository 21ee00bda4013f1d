"""The options that `sketchapp score`, `predict` and `ablate` share."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from cyclopts import Parameter

from sketchapp.roofs.conventions import Unit, Up
from sketchapp.roofs.study import Study, open_study


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class SceneOptions:
    """
    Args:
        year: The challenge's year, if the files' own hints mislead. It sets the unit, up and the ranking metric.
        unit: The unit of the coordinates, if it is not the year's.
        up: The up direction, if it is not the year's.
        workers: How many processes to use. The default is one for each core.
        cluster: Work on the Dask cluster whose scheduler has this address.
    """

    year: Literal[2024, 2025, 2026] | None = None
    unit: Unit | None = None
    up: Annotated[Up | None, Parameter(allow_leading_hyphen=True)] = None
    workers: int | None = None
    cluster: str | None = None

    def study(self, predictions: Any, truth: Any, **more: Any) -> Study:
        return open_study(predictions, truth, year=self.year, unit=self.unit, up=self.up, **more)

    @property
    def spreading(self) -> dict[str, Any]:
        return {"workers": self.workers, "cluster": self.cluster}
