import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw
from scipy.spatial.transform import Rotation

import sketchapp
from sketchapp.formats.slant import squared_up
from tests.vectorise.figures import CABINET

SIZE = np.array([1000, 750])


def photograph(angles, desk=(110, 80, 50), paper=(891, 630), lens=28, distance=1.3):
    """A sheet with the box on it, under uneven light. The distance is in widths that would fill the picture."""
    sheet = Image.new("RGB", paper, (235, 232, 225))
    for ends in CABINET.vertices[CABINET.edges[:9]] * (2, -2) + (180, 480):
        ImageDraw.Draw(sheet).line(ends.ravel().tolist(), (40, 40, 50), 4)
    focal = lens / 43.3 * np.hypot(*SIZE)
    axes = Rotation.from_euler("xyz", angles, degrees=True).as_matrix()[:, :2]
    pose = np.column_stack([axes, (0, 0, distance * focal * paper[0] / SIZE[0]) - axes @ paper / 2])
    camera = np.array([(focal, 0, SIZE[0] / 2), (0, focal, SIZE[1] / 2), (0, 0, 1)])
    pixels = cv2.warpPerspective(np.asarray(sheet), camera @ pose, SIZE.tolist(), borderValue=desk)
    lit = pixels * np.linspace(0.7, 1, SIZE[0])[:, None] + np.random.default_rng(0).normal(0, 3, (*SIZE[::-1], 1))
    return Image.fromarray(lit.clip(0, 255).astype(np.uint8))


@pytest.mark.parametrize(
    "shot",
    [
        {"angles": (30, 0, 0)},
        {"angles": (30, 0, 0), "paper": (825, 638), "lens": 33},
        {"angles": (25, -20, 8), "paper": (800, 700), "lens": 50},
        {"angles": (-15, 30, -10), "desk": (200, 200, 200)},
        {"angles": (25, 10, 12), "distance": 1.15},
    ],
    ids=["forwards", "letter", "odd paper and lens", "light desk", "corners out of the picture"],
)
def test_the_sheet_gets_its_true_proportions(shot):
    page = squared_up(photograph(**shot))
    assert page.width / page.height == pytest.approx(np.divide(*shot.get("paper", (891, 630))), rel=0.01)


def test_the_box_on_a_slanted_page_is_true(tmp_path):
    photograph((32, 14, 6)).save(tmp_path / "photo.jpg")
    document = sketchapp.load(tmp_path / "photo.jpg")
    drawing = document.drawing()
    lengths = np.sort(np.linalg.norm(np.diff(drawing.vertices[drawing.edges], axis=1), axis=2).ravel())
    assert lengths * 200 / lengths[-1] == pytest.approx(np.repeat([75, 120, 200], 3), rel=0.015)
    assert "squared up" in document.notes[-1]


def test_a_light_pyramid_on_a_dark_ground_is_no_sheet():
    picture, corners = Image.new("RGB", (600, 500), "navy"), [(300, 30), (560, 350), (350, 470), (40, 380)]
    ImageDraw.Draw(picture).polygon(corners, "white")
    ImageDraw.Draw(picture).line(corners[::2], "black", 3)
    assert squared_up(picture) is None


def test_a_page_seen_square_on_is_left_alone():
    assert squared_up(photograph((0, 0, 0))) is None
