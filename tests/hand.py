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
        path = gaussian_filter1d(np.vstack([*legs, aims[-1]]), 3, axis=0, mode="nearest")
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
