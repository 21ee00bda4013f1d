"""A simulated hand on a mouse: its strokes waver, round their corners and miss their ends. Lengths are pixels."""

from itertools import pairwise

import numpy as np
from scipy.ndimage import gaussian_filter1d


class Hand:
    def __init__(self, seed=0, wobble=1.5, miss=2.5):
        self.random, self.wobble, self.miss = np.random.default_rng(seed), wobble, miss

    def near(self, point):
        return np.add(point, self.random.normal(0, self.miss, 2).clip(-2 * self.miss, 2 * self.miss))

    def stroke(self, *corners):
        """Whole pixels, about five apart."""
        aims = [self.near(corner) for corner in corners]
        legs = [np.linspace(a, b, int(np.linalg.norm(b - a)) + 1, endpoint=False) for a, b in pairwise(aims)]
        return self._wavering(gaussian_filter1d(np.vstack([*legs, aims[-1]]), 3, axis=0, mode="nearest"))

    def curve(self, centre, radii, start=0.0, sweep=2.04 * np.pi):
        """Along an ellipse with two conjugate radii. A whole one runs a little past where it began."""
        angles = start + np.linspace(0, sweep, int(abs(sweep) * np.linalg.norm(radii, axis=1).mean()))
        return self._wavering(
            self.near(centre) / 2 + np.divide(centre, 2) + np.c_[np.cos(angles), np.sin(angles)] @ radii
        )

    def along(self, path):
        """Over any path, a little to one side of it."""
        lengths = np.r_[0, np.linalg.norm(np.diff(path, axis=0), axis=1).cumsum()]
        steps = np.linspace(0, lengths[-1], int(lengths[-1]) + 2)
        return self._wavering(
            np.transpose([np.interp(steps, lengths, each) for each in path.T]) + self.near((0, 0)) / 2
        )

    def _wavering(self, path):
        drift = gaussian_filter1d(self.random.normal(size=(len(path) + 200, 2)), 20, axis=0)[100:-100] * 8.4
        path = path + self.wobble * (drift + self.random.normal(0, 0.3, path.shape))
        return np.vstack([path[::5], path[-1]]).round()

    def dashes(self, start, end):
        stops = np.linspace(start, end, 2 * max(3, round(np.linalg.norm(np.subtract(end, start)) / 32)))
        steady = Hand(self.random.integers(2**32), self.wobble / 2, self.miss / 2)
        return [steady.stroke(*dash) for dash in stops.reshape(-1, 2, 2)]

    def scribble(self, centre, width=40, height=36):
        lefts = np.linspace(-width / 2, width / 2, 9)
        return self.stroke(*(np.add(centre, (x, (-1) ** k * height / 2)) for k, x in enumerate(lefts)))


class QuickHand(Hand):
    """Doodling in a few seconds: it aims badly, bows its lines, rounds its corners, and stops short or runs over."""

    def __init__(self, seed=0):
        super().__init__(seed, wobble=2.0, miss=6.0)

    def stroke(self, *corners):
        aims = [self.near(corner) for corner in corners]
        for end, inner in ((0, 1), (-1, -2)):
            aims[end] = aims[end] + (aims[end] - aims[inner]) * self.random.uniform(-0.07, 0.05)
        legs = []
        for a, b in pairwise(aims):
            shares = np.linspace(0, 1, int(np.linalg.norm(b - a)) + 1, endpoint=False)[:, None]
            bow = self.random.normal(0, 0.025) * (b - a)[::-1] * [-1, 1]
            legs.append(a + shares * (b - a) + 4 * shares * (1 - shares) * bow)
        path = gaussian_filter1d(np.vstack([*legs, aims[-1]]), 9, axis=0, mode="nearest")
        drift = gaussian_filter1d(self.random.normal(size=(len(path) + 200, 2)), 20, axis=0)[100:-100] * 8.4
        return (path + self.wobble * drift)[::5].round()

    def doodle(self, strokes, scale=1.0):
        return [self.stroke(*stroke) * scale for stroke in strokes]


# Each is a list of strokes, by their corners, with y down. Then come the solid's faces and corners.
BOX = [
    [(60, 180), (300, 180), (300, 380), (60, 380), (60, 180)],
    [(60, 180), (160, 90), (400, 90), (400, 290), (300, 380)],
    [(300, 180), (400, 90)],
]
TENT = [[(170, 110), (60, 330), (270, 380), (170, 110)], [(170, 110), (370, 60), (470, 330), (270, 380)]]
HOUSE = [
    [(60, 230), (150, 120), (240, 260), (240, 420), (60, 390), (60, 230)],
    [(150, 120), (360, 60), (450, 200), (450, 360), (240, 420)],
    [(240, 260), (450, 200)],
]
STEP = [
    [(60, 140), (170, 140), (170, 270), (320, 270), (320, 400), (60, 400), (60, 140)],
    [(60, 140), (170, 60), (280, 60), (280, 190), (430, 190), (430, 320), (320, 400)],
    [(170, 140), (280, 60)],
    [(170, 270), (280, 190)],
    [(320, 270), (430, 190)],
]
DOOR = [[(130, 380), (130, 270), (200, 270), (200, 380)]]  # on the box's front
DOODLES = {"box": (BOX, 6, 8), "tent": (TENT, 5, 6), "house": (HOUSE, 7, 10), "step": (STEP, 8, 12)}
DOODLES["box with a door"] = (BOX + DOOR, 6, 8)
DOODLES["see-through box"] = ([*BOX, [(160, 90), (160, 290), (400, 290)], [(60, 380), (160, 290)]], 6, 8)
