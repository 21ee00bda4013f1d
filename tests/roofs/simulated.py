"""Simulated scenes that several tests share."""

from functools import cache

from sketchapp.roofs.metrics.hss import structure_score
from sketchapp.roofs.simulator.scenes import Simulation

SMALL = {"size": (384, 288), "points": 3000}


@cache
def scene_number(number, year=2026):
    return Simulation(seed=11, year=year, points=12_000).scene(number)


def hss_of(prediction, scene):
    return structure_score(prediction.wireframe, scene.truth, scene.conventions.threshold).score
