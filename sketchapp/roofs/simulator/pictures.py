"""What imperfect networks make of a shot: two segmentations and a depth map."""

import io
from collections.abc import Iterable

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw

from sketchapp.roofs.conventions import ADE20K, GESTALT, Colour
from sketchapp.roofs.scene import Layer
from sketchapp.roofs.simulator.blocks import House
from sketchapp.roofs.simulator.defects import Defects
from sketchapp.roofs.simulator.render import SKY, Labels, Picture, Shot, smooth_noise
from sketchapp.roofs.simulator.site import CLASS, BuildingSite

_THING = {name: number for number, name in enumerate(ADE20K)}
_CONFUSED_WITH = {
    "eave": ("rake", "ridge", "fascia"),
    "rake": ("eave", "hip", "fascia"),
    "ridge": ("eave", "hip", "rake"),
    "hip": ("rake", "ridge", "valley"),
    "valley": ("hip", "step_flashing", "rake"),
    "flashing": ("eave", "ridge", "step_flashing"),
    "step_flashing": ("rake", "valley", "flashing"),
}
_CORNERS = ("apex", "eave_end_point", "flashing_end_point")
_SAMPLES = 48  # along an edge


def pictures_of(random: Generator, site: BuildingSite, shot: Shot, defects: Defects, year: int) -> dict[Layer, bytes]:
    size = width, height = shot.camera.size
    wobble = [
        (defects.drift * smooth_noise(random, size, 7) + defects.raggedness * smooth_noise(random, size, 150))
        * (width / 768)
        + 0.5
        for _ in range(2)
    ]
    rows = np.clip(wobble[0] + np.arange(height, dtype=np.float32)[:, None], 0, height - 1).astype(np.int32)
    sources = rows * width + np.clip(wobble[1] + np.arange(width, dtype=np.float32), 0, width - 1).astype(np.int32)
    depth = _depth(random, shot, defects)
    if year == 2024:  # nominally centimetres, but along the ray and far too large
        across, down = (np.arange(width) - width / 2) ** 2, (np.arange(height) - height / 2) ** 2
        depth = 0.25 * depth * np.sqrt(1 + np.add.outer(down, across) / shot.camera.intrinsics[0, 0] ** 2)
    return {
        Layer.GESTALT: _coloured(_gestalt(random, site, shot, defects).take(sources), GESTALT.values()),
        Layer.ADE: _coloured(_things(random, shot).take(sources), ADE20K.values()),
        Layer.DEPTH: _png(Image.fromarray(np.where(depth < 65.5, 1000 * depth, 0).astype(np.uint16))),
    }


def _gestalt(random: Generator, site: BuildingSite, shot: Shot, defects: Defects) -> Labels:
    labelled = np.array([False, True, *(random.random(len(site.houses) - 1) < defects.labelled_neighbours)])
    classes = shot.classes * labelled.take(shot.owners)
    patches = (smooth_noise(random, shot.camera.size, 14) > 1.9) & (classes > 0)
    classes[patches] = CLASS[str(random.choice(["unknown", "other_wall", "trim", "roof", "unclassified"]))]
    image = Image.fromarray(classes)
    pen, scale = ImageDraw.Draw(image), shot.camera.size[0] / 768
    houses = [house for house, wanted in zip(site.houses, labelled[1:], strict=True) if wanted]
    for house in houses:
        _draw_edges(random, pen, house, shot, defects, scale)

    # Gutters, trim and window heads pass for parts of the roof.
    places = np.argwhere(shot.owners[::4, ::4] == 1)[:, ::-1] * 4.0
    for start in random.permutation(places)[: random.poisson(defects.false_edges)]:
        end = start + random.normal(0, [45 * scale, 12 * scale])
        pen.line([*start, *end], CLASS[str(random.choice(list(_CONFUSED_WITH)))], max(1, round(4 * scale)))
    outline = np.argwhere(np.isin(np.asarray(image)[::2, ::2], [CLASS["eave"], CLASS["rake"], CLASS["ridge"]]))
    for _ in range(random.poisson(defects.false_corners)):
        if len(pool := outline[:, ::-1] * 2.0 if random.random() < 0.6 else places):
            pen.circle(random.choice(pool).tolist(), random.uniform(2, 5) * scale, CLASS[_CORNERS[random.integers(2)]])

    for house in houses:
        for pixel, exposed, clear, name in zip(*shot.look_at(house.roof.vertices), house.corner_names, strict=True):
            lost = random.random() < defects.missing_corners or (
                not clear and random.random() < defects.lost_behind_trees
            )
            if exposed and not lost:
                label = random.choice(_CORNERS) if random.random() < defects.mislabelled_corners else name
                place = random.normal(pixel - 0.5, defects.corner_error * scale * (1 if clear else 2))
                pen.circle(
                    place.round().tolist(), round(random.uniform(*defects.blob_radius) * scale), CLASS[str(label)]
                )
    return np.asarray(image)


def _draw_edges(
    random: Generator, pen: ImageDraw.ImageDraw, house: House, shot: Shot, defects: Defects, scale: float
) -> None:
    shares = np.linspace(0, 1, _SAMPLES)
    for (start, end), name in zip(house.roof.segments, house.edge_names, strict=True):
        if random.random() < defects.missing_edges:
            continue
        pixels, exposed, clear = shot.look_at(start + shares[:, None] * (end - start))
        labels = np.where(clear if random.random() < defects.lost_behind_trees else exposed, CLASS[name], 0)
        if random.random() < defects.mislabelled_edges:
            confusable = _CONFUSED_WITH.get(name, _CONFUSED_WITH["ridge"])
            labels[(labels > 0) & (shares > random.uniform(-1, 0.7))] = CLASS[str(random.choice(confusable))]
        if random.random() < defects.broken_edges:
            labels[np.abs(shares - random.random()) < random.uniform(0.03, 0.2)] = 0
        thickness = max(1, round(random.uniform(*defects.stroke_width) * scale))
        for run in np.split(np.arange(_SAMPLES), np.flatnonzero(np.diff(labels)) + 1):
            if labels[run[0]] and len(run) > 1:
                pen.line(pixels[run[[0, -1]]].ravel().tolist(), int(labels[run[0]]), thickness)


def _things(random: Generator, shot: Shot) -> Labels:
    by_class = np.full(len(CLASS), _THING["house" if random.random() < 0.6 else "building"], np.uint8)
    by_class[[CLASS["unclassified"], CLASS["window"], CLASS["door"]]] = [
        _THING[name] for name in ("grass", "windowpane", "door")
    ]
    things = by_class.take(shot.classes)
    patches = smooth_noise(random, shot.camera.size, 6) > 1.2
    things[patches] = np.where(shot.owners[patches] > 0, _THING["wall"], _THING["road"])
    things[shot.bare > SKY - 1] = _THING["sky"]
    things[shot.foliage] = _THING["tree"]
    return things


def _depth(random: Generator, shot: Shot, defects: Defects) -> Picture:
    """Returns depth in metres. Networks predict its inverse at a low resolution, which smears every silhouette."""
    size = shot.camera.size
    coarse = Image.fromarray(1 / shot.depth).reduce(max(1, round(size[0] / 256)))
    nearness = np.asarray(coarse.resize(size, Image.Resampling.BILINEAR))
    error = defects.depth_warp * smooth_noise(random, size, 4) + defects.depth_ripple * smooth_noise(random, size, 24)
    return np.exp(error) * random.uniform(*defects.depth_scale) / nearness


def _coloured(labels: Labels, colours: Iterable[Colour]) -> bytes:
    image = Image.fromarray(labels)
    image.putpalette([channel for colour in colours for channel in colour])
    return _png(image.convert("RGB"))


def _png(image: Image.Image) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "PNG", compress_level=1)
    return buffer.getvalue()
