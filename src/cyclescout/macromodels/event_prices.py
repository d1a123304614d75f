"""Prices a routine's events by comparing calls of one shape, where nothing else differs.

A region of few shapes has too few samples to price events of its own. Where one price serves every shape, or the
events cost nothing, the regions need not try.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from cyclescout.native.tracer import Shape

Floats = NDArray[np.float64]

_EXACT_CYCLES = 0.01
_SIGNIFICANT_ERRORS = 3


def common_prices(shapes: Sequence[Shape], events: Floats, own_cycles: Floats, cycles: Floats) -> Floats | None:
    """The cycles of each event if they are exactly the same for all shapes, or zeros if only noise speaks for any."""
    groups = np.unique(np.array(shapes), axis=0, return_inverse=True)[1].ravel()
    counts = np.bincount(groups)

    def group_mean(values: Floats) -> Floats:
        return np.asarray(np.bincount(groups, values) / counts, np.float64)[groups]

    scale = group_mean(cycles)
    design = np.column_stack([each - group_mean(each) for each in events.T]) / scale[:, None]
    change = (own_cycles - group_mean(own_cycles)) / scale
    prices, _, rank, _ = np.linalg.lstsq(design, change)
    freedom = len(shapes) - len(counts) - rank
    if rank < events.shape[1] or freedom < 2 * rank:
        return None
    residuals = change - design @ prices
    if np.abs(residuals * scale).max() < _EXACT_CYCLES:
        return np.asarray(np.round(prices, 6), np.float64)
    errors = np.sqrt(np.diag(np.linalg.inv(design.T @ design)) * np.square(residuals).sum() / freedom)
    return np.zeros(len(prices)) if (np.abs(prices) < _SIGNIFICANT_ERRORS * errors).all() else None
