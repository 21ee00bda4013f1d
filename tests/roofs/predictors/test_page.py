import re
from dataclasses import fields
from pathlib import Path

from sketchapp.roofs.predictors.methods import METHODS

PAGE = (Path(__file__).parents[3] / "docs" / "roof-prediction.md").read_text("utf-8")


def test_every_parameter_is_described():
    assert all(re.search(f"`{each.name}[`=]", PAGE) for method in METHODS.values() for each in fields(method))
