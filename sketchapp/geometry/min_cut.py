"""Labelling cells in or out by a minimum cut."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import breadth_first_order, maximum_flow

from sketchapp.geometry.arrays import Flags, Floats, Ints

LARGEST_FLOW = 2.0**30  # SciPy's capacities are 32-bit integers


def min_cut(gains: Floats, pairs: Ints, prices: Floats) -> Flags:
    """The cells to take in, so that their `gains` most exceed the `prices` of the (k, 2) pairs that this separates.

    A gain may be negative, or infinite to force a cell's label.
    """
    count = len(gains)
    # No gain needs to outweigh more than all of its cell's pairs.
    bounds = np.bincount(pairs.ravel(), prices.repeat(2), count) * 1.01 + 1e-6 * prices.mean() if len(pairs) else 1.0
    gains = np.clip(gains, -bounds, bounds)
    source, sink, cells = count, count + 1, np.arange(count)
    tails = np.concatenate([pairs[:, 0], pairs[:, 1], np.where(gains > 0, source, cells)])
    heads = np.concatenate([pairs[:, 1], pairs[:, 0], np.where(gains > 0, cells, sink)])
    capacities = np.concatenate([prices, prices, np.abs(gains)])
    capacities = np.ceil(capacities * (LARGEST_FLOW / (capacities.sum() + 1e-300))).astype(np.int32)
    graph = coo_array((capacities, (tails.astype(np.int32), heads.astype(np.int32))), shape=(count + 2,) * 2).tocsr()
    slack = graph - maximum_flow(graph, source, sink).flow
    slack.eliminate_zeros()
    taken = np.zeros(count + 2, bool)
    taken[breadth_first_order(slack, source, return_predecessors=False)] = True
    return taken[:count]
