"""Fits a routine that has no sizes and no events. Its model is one number, which takes no regression library."""

import numpy as np
from numpy.typing import NDArray

from cyclescout.macromodels.model import Region, Term

_EXACT_CYCLES = 0.01


def fit_constant(own_cycles: NDArray[np.float64], total_cycles: NDArray[np.float64]) -> Region:
    """The mean that minds relative error, as the terms of any other model do."""
    weights, freedom = total_cycles**-2.0, len(own_cycles) - 1
    mean = float(np.average(own_cycles, weights=weights))
    varies = np.ptp(own_cycles) > _EXACT_CYCLES
    error = reach = 0.0
    if varies:
        from scipy.special import stdtrit

        error = float(np.sqrt(np.average(np.square(own_cycles - mean), weights=weights) / freedom))
        reach = float(stdtrit(freedom, 0.975)) * error
    coefficient, error, low, high = (round(number, 6) + 0.0 for number in (mean, error, mean - reach, mean + reach))
    return Region((), (Term(None, (), coefficient, error, (low, high)),), len(own_cycles), 0.0 if varies else None)
