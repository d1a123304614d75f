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
_NEGLIGIBLE = 1e-10
_SIGNIFICANT_ERRORS = 3


def common_prices(shapes: Sequence[Shape], events: Floats, own_cycles: Floats, cycles: Floats) -> dict[int, float]:
    """By column: prices that are exactly the same for all shapes, or zeros if only noise speaks for any.

    An event that the shape decides, or that only ever comes with earlier ones, gets no price.
    """
    groups = np.unique(np.array(shapes), axis=0, return_inverse=True)[1].ravel()
    counts = np.bincount(groups)

    def group_mean(values: Floats) -> Floats:
        return np.asarray(np.bincount(groups, values) / counts, np.float64)[groups]

    scale = group_mean(cycles)
    design = np.column_stack([column - group_mean(column) for column in events.T]) / scale[:, None]
    columns: list[int] = []
    for column in range(design.shape[1]):
        if np.linalg.matrix_rank(design[:, [*columns, column]], _NEGLIGIBLE) > len(columns):
            columns.append(column)
    freedom = len(shapes) - len(counts) - len(columns)
    if not columns or freedom < 2 * len(columns):
        return {}
    design, change = design[:, columns], (own_cycles - group_mean(own_cycles)) / scale
    prices = np.linalg.lstsq(design, change)[0]
    residuals = change - design @ prices
    if np.abs(residuals * scale).max() < _EXACT_CYCLES:
        return {column: round(float(prices[place]), 6) for place, column in enumerate(columns)}
    errors = np.sqrt(np.diag(np.linalg.inv(design.T @ design)) * np.square(residuals).sum() / freedom)
    return dict.fromkeys(columns, 0.0) if (np.abs(prices) < _SIGNIFICANT_ERRORS * errors).all() else {}
