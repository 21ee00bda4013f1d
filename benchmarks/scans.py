"""Scores and times `fused` on bare clouds: `python -m benchmarks.scans [FOLDER...]`."""

import argparse
import resource
import time
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import laspy
import numpy as np
from scipy.spatial import KDTree
from scipy.stats import bootstrap

import sketchapp
from benchmarks.surveys import samples
from sketchapp.roofs.metrics.hss import structure_score
from sketchapp.roofs.predictors.methods import Fused
from sketchapp.roofs.predictors.run import attempt, predict
from sketchapp.roofs.scene import Cloud, PointClass, Scene
from sketchapp.roofs.simulator.airborne import PLOT, Building, Flight, scan_of
from sketchapp.roofs.simulator.houses import random_house
from sketchapp.roofs.study import open_study

DENSITY = 10


def one_roof(random: np.random.Generator) -> None:
    seconds = []
    for _ in range(21):
        cloud = scan_of(random, [Building(random_house(random).facets)], Flight(density=60)).cloud
        scene = Scene("roof", cloud=Cloud(cloud.points[cloud.classes == PointClass.BUILDING][:5000]))
        start = time.process_time()
        predict(scene)
        seconds.append(time.process_time() - start)
    print(f"A roof of 5,000 points: {np.median(seconds[1:]):.3f} CPU s at the median, {max(seconds[1:]):.3f} at most")


def tile(random: np.random.Generator, points: int) -> None:
    """From a LAZ file with no classes to an OBJ file."""
    houses = [Building(random_house(random).facets) for _ in range(-(-points // int(DENSITY * PLOT**2)))]
    cloud, roofs = scan_of(random, houses, Flight(DENSITY))
    survey = laspy.create(point_format=0)
    survey.x, survey.y, survey.z = cloud.points.T
    with TemporaryDirectory() as folder:
        survey.write(Path(folder, "tile.laz"))
        start = time.process_time()
        found = sketchapp.predict_roofs(Path(folder, "tile.laz"), output=Path(folder, "tile.obj"))["tile"].wireframe
        seconds = time.process_time() - start
    plots = KDTree([roof.vertices[:, :2].mean(axis=0) for roof in roofs]).query(found.vertices[:, :2])[1]
    scores = [structure_score(found.keeping_vertices(plots == k), roof, 0.5).score for k, roof in enumerate(roofs)]
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    print(f"A tile of {len(cloud.points):,} points: {seconds:.1f} CPU s, {megabytes} MB, HSS {np.mean(scores):.3f}")


def simulated(seed: int, count: int, solids: Path | None) -> None:
    """Prints the mean HSS of each family of simulated scans. The predictor's constants are chosen on seed 1."""
    scores = defaultdict(list)
    for sample in samples(seed, count, solids):
        scenes = [Scene("scan", cloud=Cloud(points)) for points in (sample.points, sample.with_ground)]
        found = [attempt(scene, Fused()).prediction.wireframe for scene in scenes]
        for family in "all", sample.family:
            scores[family].append([structure_score(roof, sample.truth, 0.5).score for roof in found])
    for family, pairs in scores.items():
        alone, with_ground = np.mean(pairs, axis=0)
        print(f"Simulated, {family}: HSS {alone:.3f} on {len(pairs)}; {with_ground:.3f} with ground and trees")


def scans(folder: Path) -> None:
    scores = []
    for entry in open_study(None, folder).scenes.values():
        found = attempt(scene := entry.load(), Fused()).prediction.wireframe
        scores.append(structure_score(found, scene.truth, scene.conventions.threshold).score)
    low, high = bootstrap([scores], np.mean, rng=0).confidence_interval
    print(f"{folder.name}: HSS {np.mean(scores):.3f} on {len(scores)}; 95% from {low:.3f} to {high:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, help="of clouds beside their true roofs")
    parser.add_argument("--points", type=int, default=1_000_000, help="in the simulated tile")
    parser.add_argument("--seed", type=int, default=2, help="of the simulated scans")
    parser.add_argument("--scans", type=int, default=224, help="how many to simulate")
    parser.add_argument("--solids", type=Path, help="real buildings to scan too, as JSON lines")
    options, random = parser.parse_args(), np.random.default_rng(2027)
    one_roof(random)
    tile(random, options.points)
    simulated(options.seed, options.scans, options.solids)
    for folder in options.folders:
        scans(folder)


if __name__ == "__main__":
    main()
