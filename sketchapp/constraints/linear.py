"""Sparse linear least squares, with a few unknowns in each equation."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotrs
from scipy.sparse import csr_array, diags_array, vstack
from scipy.sparse.linalg import splu

from sketchapp.geometry.arrays import Floats, Ints
from sketchapp.kernels import kernel

LARGEST_DENSE = 600  # unknowns; past this a sparse factorisation is quicker


@dataclass(frozen=True)
class Equations:
    """Row k wants residuals[k] + slopes[k] · step[columns[k]] to be zero."""

    columns: Ints  # (r, width)
    slopes: Floats  # (r, width)
    residuals: Floats  # (r,)

    def weighted(self, weights: Floats | float) -> Equations:
        return Equations(self.columns, self.slopes * np.asarray(weights)[..., None], self.residuals * weights)

    def after(self, step: Floats) -> Floats:
        return self.residuals + np.vecdot(self.slopes, step[self.columns])


def least_squares(systems: Sequence[Equations], damping: Floats) -> Floats:
    """The step that minimises the squared residuals plus |damping * step|². All NaN if rounding defeats it."""
    size = len(damping)
    if size > LARGEST_DENSE:
        return _sparse_least_squares(systems, damping)
    normal, gradient = normal_equations(systems, size)
    normal.ravel()[:: size + 1] += damping**2
    factor, failed = dpotrf(normal.T, lower=True, overwrite_a=True, clean=False)
    return np.full(size, np.nan) if failed else -dpotrs(factor, gradient, lower=True)[0]


def normal_equations(systems: Sequence[Equations], size: int) -> tuple[Floats, Floats]:
    """JᵀJ, dense, and Jᵀr."""
    normal, gradient = np.zeros((size, size)), np.zeros(size)
    for system in systems:
        _accumulate(normal, gradient, *map(np.ascontiguousarray, vars(system).values()))
    return normal, gradient


def _sparse_least_squares(systems: Sequence[Equations], damping: Floats) -> Floats:
    def matrix(system: Equations) -> csr_array:
        rows, width = system.columns.shape
        starts = np.arange(rows + 1) * width
        return csr_array((system.slopes.flatten(), system.columns.flatten(), starts), shape=(rows, len(damping)))

    jacobian = vstack([matrix(system) for system in systems], format="csr")
    jacobian.eliminate_zeros()
    normal = (jacobian.T @ jacobian + diags_array(damping**2)).tocsc()
    try:
        factor = splu(normal, permc_spec="MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})
    except RuntimeError:  # singular to rounding
        return np.full(len(damping), np.nan)
    return -factor.solve(jacobian.T @ np.concatenate([system.residuals for system in systems]))


@kernel
def _accumulate(normal: Floats, gradient: Floats, columns: Ints, slopes: Floats, residuals: Floats) -> None:
    for row in range(len(residuals)):
        for i in range(columns.shape[1]):
            slope = slopes[row, i]
            if slope != 0:
                gradient[columns[row, i]] += slope * residuals[row]
                for j in range(columns.shape[1]):
                    normal[columns[row, i], columns[row, j]] += slope * slopes[row, j]
