"""Finds the readings that an interrupt or a garbled line has spoilt, before a region can be fitted around them."""

from collections.abc import Sequence
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import QuantileRegressor

from cyclescout.macromodels.regression import Floats
from cyclescout.native.tracer import Shape

_TOLERANCE = 0.3
_TOLERANCE_CYCLES = 40
_TOLERANCE_DEVIATIONS = 8
"""A reading must miss by more than all three: a share of its expected cycles, cycles, and median misses."""


def find_outliers(shapes: Sequence[Shape], events: Floats, own_cycles: Floats, cycles: Floats) -> NDArray[np.bool_]:
    """Those far from a median regression, unless another call of the same shape is off alike, as short loops are."""
    sizes = np.array(shapes, dtype=float).reshape(len(shapes), -1)
    factors = [np.ones(len(shapes)), *sizes.T]
    design = np.column_stack([*(a * b for a, b in combinations_with_replacement(factors, 2)), events])
    same_shape = (sizes[:, None] == sizes[None]).all(axis=2)
    # Weighted by its own cycles, a reading that lost a digit would outweigh the rest.
    scale = np.array([np.sort(cycles[row])[row.sum() // 2] for row in same_shape]).clip(1)
    weighted = design / scale[:, None]
    weighted /= np.abs(weighted).max(axis=0).clip(1e-12)
    median = QuantileRegressor(alpha=0, fit_intercept=False).fit(weighted, own_cycles / scale)

    misses = own_cycles - median.predict(weighted) * scale
    expected = (cycles - misses).clip(1)
    share = max(_TOLERANCE, _TOLERANCE_DEVIATIONS * float(np.median(np.abs(misses) / expected)))
    allowed = np.maximum(share * expected, _TOLERANCE_CYCLES)
    alike = same_shape & (np.abs(misses[:, None] - misses[None]) <= allowed[:, None]) & bool(sizes.size)
    found: NDArray[np.bool_] = (np.abs(misses) > allowed) & (alike.sum(axis=1) <= 1)
    return found
