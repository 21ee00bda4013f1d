"""An animation of the inflation: the flat drawing tips away, swells into the solid, and turns once round."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.spatial.transform import Rotation

from sketchapp.cad.part import Part
from sketchapp.cad.render import render
from sketchapp.formats.atomic import atomic_path
from sketchapp.geometry.solid import Solid
from sketchapp.hillclimb.trace import Trace

SIZE = (560, 420)
SWELLING, TURNING = 24, 36  # frames
FRAME, PAUSE = 50, 700  # milliseconds
ASIDE = 40.0  # degrees
FLATTEST = 0.002  # of the full depth, which is enough to tell front from back


def write_gif(solid: Solid, path: Path, trace: Trace | None = None) -> None:
    """Write an animation of the drawing swelling into its solid, by a hill climb's own steps if given a `trace`."""
    mesh, to_ground = Part.of(solid).mesh, solid.ground_axes
    drawn = mesh.vertices @ to_ground
    drawn -= (drawn.min(axis=0) + drawn.max(axis=0)) / 2
    shares = (1 - np.cos(np.linspace(0, np.pi, SWELLING))) / 2
    poses = [drawn * [1, 1, max(share, FLATTEST)] for share in shares]
    if trace is not None and not solid.design.items:
        corners = np.unique([corner for face in solid.faces for loop in face for corner in loop])
        scale = np.ptp(drawn[:, 0]) / np.ptp(solid.vertices[corners, 0])
        for pose, share in zip(poses, shares, strict=True):
            to_go = (solid.vertices[:, 2] - trace[round(share * (len(trace) - 1))].depths)[corners] * scale
            pose[:, 2] = drawn[:, 2] - (1 - FLATTEST) * (to_go - to_go.mean())
    turns = [*(ASIDE * shares), *np.linspace(ASIDE, ASIDE + 360, TURNING + 1)[1:]]
    views = Rotation.from_rotvec(np.outer(turns, -to_ground[2]), degrees=True).as_matrix()
    shots = list(zip(poses + [drawn] * TURNING, views, strict=True))
    frame = np.vstack([pose @ view.T for pose, view in shots])
    frames = [render(replace(mesh, vertices=pose), view, SIZE, frame) for pose, view in shots]
    first, *rest = (each.quantize(64, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE) for each in frames)
    durations = [PAUSE if k in (0, SWELLING - 1, len(rest)) else FRAME for k in range(len(frames))]
    with atomic_path(path) as draft:
        first.save(draft, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
