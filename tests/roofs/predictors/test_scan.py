import numpy as np
import pytest
import shapely

import sketchapp
from sketchapp.roofs.facets import Facet, lifted, wireframe_of
from sketchapp.roofs.metrics.hss import structure_score
from sketchapp.roofs.predictors.run import predict
from sketchapp.roofs.scene import Cloud, PointClass, Scene
from sketchapp.roofs.simulator.airborne import Building, Flight, scan_of
from sketchapp.roofs.simulator.houses import random_house
from sketchapp.roofs.study import open_study
from tests.roofs.simulated import hss_of


def flat(height, region):
    return Facet(np.array([0, 0, height], float), shapely.affinity.rotate(region, 25, origin=(0, 0)))


def scanned(*facets, density=12, noise=0.02):
    random = np.random.default_rng(2)
    plan = random.uniform(-25, 25, (2500 * density, 2))
    points = [lifted(each.plane, plan[shapely.contains_xy(each.region, *plan.T)]) for each in facets]
    return random.normal(np.vstack(points), noise)


def roof_in(points, classes=None):
    return predict(Scene("scan", cloud=Cloud(points, None, classes))).wireframe


def score(found, *facets):
    return structure_score(found, wireframe_of(facets, 0.05)[0], 0.5)


HOUSE, ANNEX = flat(8, shapely.box(-5, -4, 5, 4)), flat(3, shapely.box(5, -4, 11, 1))


def test_a_flat_roof_with_a_drain_and_a_chimney_is_one_rectangle():
    points = scanned(HOUSE, noise=0.005)
    points[:, 2] += 0.025 * np.hypot(points[:, 0], points[:, 1])
    points[(np.abs(points[:, :2] - 2) < 0.5).all(axis=1), 2] = 9.2
    assert (len((found := roof_in(points)).vertices), len(found.edges)) == (4, 4)
    assert score(found, HOUSE).corner_f1 == 1


@pytest.mark.parametrize(("density", "noise"), [(5, 0.02), (12, 0.08), (60, 0.02)])
def test_a_step_has_corners_on_both_levels_and_an_annex_is_not_ground(density, noise):
    found = score(roof_in(scanned(HOUSE, ANNEX, density=density, noise=noise)), HOUSE, ANNEX)
    assert found.corner_f1 == 1
    assert found.edge_iou > 0.75


def surveyed(building, **survey):
    cloud = scan_of(np.random.default_rng(3), [building], Flight(density=20, stretch=1.2, **survey)).cloud
    points = cloud.points[cloud.classes == PointClass.BUILDING]
    return points - (0, 0, np.median(points[points[:, 2] > 8, 2]) - 8)


def test_a_parapet_a_solar_panel_and_a_broad_chimney_are_no_faces():
    parapet = Facet(HOUSE.plane * 8.25 / 8, HOUSE.region - HOUSE.region.buffer(-0.35))
    clutter = [parapet, flat(8.2, shapely.box(-3, -2, 0, 1)), flat(9.2, shapely.box(2, 0, 3.4, 1.4))]
    found = roof_in(surveyed(Building([HOUSE], fixtures=clutter)))
    assert (len(found.vertices), score(found, HOUSE).corner_f1) == (4, 1)


def test_a_tall_parapet_is_no_face():
    parapet = Facet(HOUSE.plane * 8.6 / 8, HOUSE.region - HOUSE.region.buffer(-0.5))
    assert len(roof_in(surveyed(Building([HOUSE], fixtures=[parapet]))).vertices) == 4


def test_half_a_roof_that_is_a_little_higher_is_a_level_of_its_own():
    halves = flat(8, shapely.box(-6, -4, 1, 4)), flat(8.28, shapely.box(1, -4, 6, 4))
    assert score(roof_in(scanned(*halves)), *halves).corner_f1 == 1


def test_a_step_is_at_the_top_of_its_wall_and_not_in_the_middle_of_its_shadow():
    points = scanned(HOUSE, ANNEX)
    shadow = shapely.contains_xy(flat(3, shapely.box(5, -5, 5.9, 2)).region, *points[:, :2].T) & (points[:, 2] < 5)
    found = roof_in(points[~shadow])
    assert score(found, HOUSE, ANNEX).corner_f1 == 1
    assert shapely.distance(HOUSE.region, shapely.points(found.vertices[found.vertices[:, 2] > 5])).max() < 0.15


def test_walls_that_are_seen_at_a_slant_mark_the_outline():
    points = surveyed(Building([HOUSE, ANNEX]), slant=0.4, strips=2)
    assert np.count_nonzero((points[:, 2] > 3.5) & (points[:, 2] < 7.5)) > 50
    assert score(roof_in(points), HOUSE, ANNEX).score > 0.9


def test_a_podium_is_not_ground():
    podium = flat(4, shapely.box(-9, -8, 9, 8) - shapely.box(-5, -4, 5, 4))
    assert score(roof_in(scanned(HOUSE, podium)), HOUSE, podium).score > 0.85


def test_a_courtyard_stays_open():
    ring = flat(8, shapely.box(-9, -8, 9, 8) - shapely.box(-3, -3, 4, 3))
    assert score(roof_in(scanned(ring)), ring).score > 0.85


def test_ground_around_a_house_is_left_out():
    ground = flat(0, shapely.box(-5, -4, 11, 4).buffer(4) - shapely.box(-5, -4, 5, 4) - shapely.box(5, -4, 11, 1))
    assert score(roof_in(scanned(HOUSE, ANNEX, ground)), HOUSE, ANNEX).corner_f1 == 1


@pytest.mark.parametrize("classed", [False, True])
@pytest.mark.parametrize(("seed", "least"), [(6, 0.6), (5, 0.5)], ids=["in the open", "one half under trees"])
def test_every_house_in_a_tile_is_found_and_no_tree(seed, least, classed):
    random = np.random.default_rng(seed)
    cloud, roofs = scan_of(random, [Building(random_house(random).facets) for _ in range(4)], Flight())
    found = roof_in(cloud.points, cloud.classes if classed else None)
    plans = [shapely.MultiPoint(roof.vertices[:, :2]).convex_hull.buffer(1.5) for roof in roofs]
    within = [shapely.contains_xy(plan, *found.vertices[:, :2].T) for plan in plans]
    assert np.any(within, axis=0).all()
    for own, roof in zip(within, roofs, strict=True):
        assert structure_score(found.keeping_vertices(own), roof, 0.5).score > least


def test_a_house_whose_facets_meet_in_a_sliver_can_be_scanned():
    random = np.random.default_rng(100)
    cloud = scan_of(random, [Building(random_house(random).facets)], Flight()).cloud
    assert (cloud.classes == PointClass.BUILDING).sum() > 500


@pytest.mark.parametrize("seed", [0, 4, 13, 14])
@pytest.mark.parametrize(("bottom", "top"), [(4, 7.5), (5, 9)])
def test_a_tree_beside_a_roof_does_not_widen_it(bottom, top, seed):
    crown = np.random.default_rng(seed).uniform((5, -3, bottom), (10, 2, top), (250, 3))
    crown[:, :2] = shapely.get_coordinates(flat(0, shapely.MultiPoint(crown[:, :2])).region)
    assert score(roof_in(np.vstack([scanned(HOUSE), crown])), HOUSE).corner_f1 == 1


def test_classes_settle_what_shape_cannot():
    points = scanned(HOUSE, ANNEX)
    classes = np.where(points[:, 2] < 5, PointClass.GROUND, PointClass.UNCLASSIFIED).astype(np.uint8)
    assert len(roof_in(points, classes).vertices) == 4
    with pytest.raises(ValueError, match="all classed as ground"):
        roof_in(points, np.full_like(classes, PointClass.GROUND))


def woodland():
    cloud = scan_of(random := np.random.default_rng(1), [Building(random_house(random).facets)], Flight()).cloud
    return cloud.points[cloud.classes != PointClass.BUILDING]


@pytest.mark.parametrize(
    ("points", "cause"),
    [
        (lambda: np.zeros((50, 3)), "fewer than 30 points"),
        (lambda: np.outer(np.arange(200), [0.2, 0, 0]), "no flat or sloping face"),
        (lambda: np.random.default_rng(0).uniform(0, 12, (3000, 3)), "no flat or sloping face"),
        (lambda: np.random.default_rng(0).uniform(0, (40, 40, 0.1), (6000, 3)), "only ground"),
        (lambda: 100 * scanned(HOUSE), "Is the unit wrong"),
        (woodland, "no flat or sloping face"),
    ],
)
def test_a_cloud_with_no_building_gets_the_cause(points, cause):
    with pytest.raises(ValueError, match=f"no building was found: .*{cause}"):
        roof_in(points())


def test_an_array_in_any_unit_and_axes():
    points = scanned(HOUSE, ANNEX)
    plain = sketchapp.predict_roofs(points)["cloud"]
    turned = sketchapp.predict_roofs({"a": 100 * points[:, [0, 2, 1]] * (1, 1, -1)}, unit="cm", up="+y")["a"]
    assert turned.vertices[:, [0, 2, 1]] * (1, -1, 1) / 100 == pytest.approx(plain.vertices, abs=1e-3)
    with pytest.raises(ValueError, match="rows of numbers"):
        sketchapp.predict_roofs(points[:, :2])


@pytest.mark.parametrize(("folder", "least"), [("point2roof", 0.889), ("delft", 0.7), ("delft-with-ground", 0.65)])
def test_other_peoples_scans(shared, folder, least):
    scenes = [entry.load() for entry in open_study(None, shared / "s23dr" / folder).scenes.values()]
    assert np.mean([hss_of(predict(scene), scene) for scene in scenes]) > least
