"""Fits one routine's regions and their polynomials, for relative error."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from scipy.linalg.lapack import dgelsy
from sklearn import config_context
from sklearn.model_selection import KFold
from sklearn.tree import DecisionTreeRegressor
from statsmodels.regression.linear_model import WLS

from cyclescout.macromodels.event_prices import common_prices
from cyclescout.macromodels.model import Bound, Quantity, Region, Term
from cyclescout.native.tracer import Features, Shape

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

_EXACT = 1e-7
"""A relative error that counts as none."""
_MAX_DEPTH = 6
_MIN_REGION_SAMPLES = 3
_MIN_SHAPES_FOR_CURVES = 10
_MIN_VALUES_TO_EXTEND = 3
_FOLDS = 3
_PATIENCE = 1
"""How many splits may gain nothing on the way to one that does."""
_SPLIT_GAIN = 0.8
"""A split must bring the cross-validated squared error down to this share."""
_MODULI = (2, 4)


@dataclass(frozen=True)
class _Problem:
    """Each sample's row and cycles are divided by its whole call's cycles, so least squares minds relative error."""

    quantities: list[Quantity]
    values: NDArray[np.int64]
    shape_numbers: Indices
    terms: list[tuple[str | None, tuple[Quantity, ...]]]
    """Simplest first."""
    plain_term_count: int
    design: Floats
    cycles: Floats
    scale: Floats
    tolerance: float

    def restricted(self, rows: Indices) -> tuple[Floats, Floats]:
        """The design and the cycles of some samples. Over a few shapes a curve would fit anything, so it gets none."""
        may_curve = np.count_nonzero(np.bincount(self.shape_numbers[rows])) >= _MIN_SHAPES_FOR_CURVES
        return self.design[rows, : None if may_curve else self.plain_term_count], self.cycles[rows]


@dataclass(frozen=True)
class _Part:
    rows: Indices
    bounds: dict[Quantity, Bound]


def fit_regions(
    features: Features,
    shapes: Sequence[Shape],
    events: Floats,
    own_cycles: Floats,
    total_cycles: Floats,
    tolerance: float = _EXACT,
) -> tuple[Region, ...]:
    """A region whose relative errors have a root mean square below `tolerance` is not split."""
    if features.sizes and features.events and (prices := common_prices(shapes, events, own_cycles, total_cycles)):
        left = [column for column in range(len(features.events)) if column not in prices]
        rest = own_cycles - events[:, list(prices)] @ np.array(list(prices.values()))
        unpriced = Features(features.sizes, tuple(features.events[column] for column in left))
        regions = fit_regions(unpriced, shapes, events[:, left], rest, total_cycles, tolerance)
        common = tuple(
            Term(features.events[at], (), price, 0.0, (price, price)) for at, price in prices.items() if price
        )
        return tuple(replace(region, terms=region.terms + common) for region in regions)
    sizes = [Quantity(name) for name in features.sizes]
    remainders = [Quantity(name, modulo) for modulo in _MODULI for name in features.sizes]
    differences = [Quantity(first, minus=second) for first, second in combinations(features.sizes, 2)]
    quantities = sizes + remainders + differences
    named = [dict(zip(features.sizes, shape, strict=True)) for shape in shapes]
    values = np.array([[quantity.of(shape_sizes) for quantity in quantities] for shape_sizes in named], dtype=np.int64)

    terms: list[tuple[str | None, tuple[Quantity, ...]]] = [(None, ()), *((None, (size,)) for size in sizes)]
    terms += [(event, ()) for event in features.events]
    terms += [(None, pair) for pair in combinations(sizes, 2)]
    terms += [(None, (Quantity(name, max(_MODULI)),)) for name in features.sizes]
    plain_term_count = len(terms)
    terms += [(None, (size, size)) for size in sizes]
    terms += [(event, (size,)) for event in features.events for size in sizes]
    columns = [
        values[:, [quantities.index(factor) for factor in factors]].prod(axis=1)
        * (events[:, features.events.index(event)] if event else 1.0)
        for event, factors in terms
    ]
    design = np.column_stack(columns) / total_cycles[:, None]
    shape_numbers = np.unique(values, axis=0, return_inverse=True)[1] if sizes else np.zeros(len(shapes), np.intp)
    problem = _Problem(
        quantities,
        values,
        shape_numbers,
        terms,
        plain_term_count,
        design,
        own_cycles / total_cycles,
        total_cycles,
        tolerance,
    )
    whole = _Part(np.arange(len(shapes)), {})
    return tuple(_fit_region(problem, part) for part in _partition(problem, whole, _MAX_DEPTH, _PATIENCE)[0])


def _partition(problem: _Problem, part: _Part, depth: int, patience: int) -> tuple[list[_Part], float]:
    """The regions of a part, and their cross-validated squared error."""
    error = _validation_error(problem, part.rows)
    halves = _best_split(problem, part) if depth and problem.quantities else None
    if not halves:
        return [part], error
    if sum(_validation_error(problem, half.rows) for half in halves) >= _SPLIT_GAIN * error:
        if not patience:
            return [part], error
        patience -= 1
    (low, low_error), (high, high_error) = (_partition(problem, half, depth - 1, patience) for half in halves)
    return (low + high, low_error + high_error) if low_error + high_error < _SPLIT_GAIN * error else ([part], error)


def _best_split(problem: _Problem, part: _Part) -> tuple[_Part, _Part] | None:
    rows = part.rows
    design, cycles = problem.restricted(rows)
    residuals = cycles - design @ _solve(design, cycles)[0]
    if np.square(residuals).mean() < problem.tolerance**2:
        return None
    scored = []
    for index, threshold in _proposals(problem, rows, residuals):
        below = problem.values[rows, index] <= threshold
        if _MIN_REGION_SAMPLES <= below.sum() <= len(rows) - _MIN_REGION_SAMPLES:
            solutions = [_solve(*problem.restricted(side)) for side in (rows[below], rows[~below])]
            error, rank = sum(solution[1] for solution in solutions), sum(solution[2] for solution in solutions)
            scored.append((round(_information(error, rank, len(rows)), 6), index, threshold))
    if not scored:
        return None
    _, index, threshold = min(scored)
    quantity, below = problem.quantities[index], problem.values[rows, index] <= threshold
    threshold = _cut_in_gap(problem.values[rows, index], threshold)
    known = part.bounds.get(quantity, Bound(quantity, None, None))
    return (
        _Part(rows[below], part.bounds | {quantity: Bound(quantity, known.low, threshold)}),
        _Part(rows[~below], part.bounds | {quantity: Bound(quantity, threshold + 1, known.high)}),
    )


def _cut_in_gap(values: NDArray[np.int64], threshold: int) -> int:
    """Unseen values between the sides go to one that can follow them: one or two points show nothing of a curve."""
    low, high = np.unique(values[values <= threshold]), np.unique(values[values > threshold])
    if len(low) < min(len(high), _MIN_VALUES_TO_EXTEND):
        return int(low[-1])
    return int(high[0]) - 1 if len(high) < min(len(low), _MIN_VALUES_TO_EXTEND) else threshold


def _proposals(problem: _Problem, rows: Indices, residuals: Floats) -> set[tuple[int, int]]:
    """Where a tree would part the residuals, and the places where loops change their ways."""
    values = problem.values[rows].astype(np.float32)
    found = set()
    for target in (residuals, residuals * problem.scale[rows]):
        with config_context(skip_parameter_validation=True):
            regressor = DecisionTreeRegressor(max_depth=4, random_state=0)
            tree = regressor.fit(values, target / np.abs(target).max(), check_input=False).tree_
        found |= {(int(index), int(cut // 1)) for index, cut in zip(tree.feature, tree.threshold, strict=True)}
    found |= {(index, cut) for index in range(len(problem.quantities)) for cut in range(-1, max(_MODULI) + 1)}
    return {(index, cut) for index, cut in found if index >= 0}


def _validation_error(problem: _Problem, rows: Indices) -> float:
    design, cycles = problem.restricted(rows)
    error = len(rows) * _EXACT**2
    # A board's log may have lost all calls of a shape but one, which nothing else can then predict.
    shapes = problem.shape_numbers[rows]
    has_peers = np.bincount(shapes)[shapes] > 1
    for fitted, fold in _folds(len(rows)):
        tested = fold[has_peers[fold]] if has_peers.any() else fold
        coefficients = _solve(design[fitted], cycles[fitted])[0]
        error += float(np.square(cycles[tested] - design[tested] @ coefficients).sum())
    return error


@cache
def _folds(sample_count: int) -> list[tuple[Indices, Indices]]:
    """Unshuffled, since the calls come round by round: each fold leaves every shape to the others."""
    return list(KFold(min(_FOLDS, sample_count)).split(range(sample_count)))


def _solve(design: Floats, cycles: Floats) -> tuple[Floats, float, int]:
    """The coefficients, the sum of squared errors and the rank."""
    # LAPACK's pivoted QR itself: on matrices this small, NumPy's lstsq takes several times as long.
    rows, columns = design.shape
    padded = cycles if rows >= columns else np.concatenate([cycles, np.zeros(columns - rows)])
    _, solution, _, rank, _ = dgelsy(design, padded, np.zeros(columns, np.int32), 1e-10, 64 * (columns + 1))
    residuals = cycles - design @ solution[:columns]
    return solution[:columns], float(residuals @ residuals), int(rank)


def _information(error: float, term_count: float, sample_count: int) -> float:
    """Schwarz's criterion, with a floor under the error so that exact fits compare by their terms."""
    return float(sample_count * np.log(error / sample_count + _EXACT**2) + term_count * np.log(sample_count))


def _select_terms(design: Floats, cycles: Floats) -> list[int]:
    """The simplest independent terms, less those that the data can do without."""
    kept: list[int] = []
    for column in range(design.shape[1]):
        if len(kept) < len(cycles) - 1 and _solve(design[:, [*kept, column]], cycles)[2] > len(kept):
            kept.append(column)

    def score(columns: list[int]) -> float:
        return _information(_solve(design[:, columns], cycles)[1], len(columns), len(cycles))

    best = score(kept)
    for column in kept[:0:-1]:
        if (scored := score(fewer := [other for other in kept if other != column])) <= best:
            kept, best = fewer, scored
    return kept


def _fit_region(problem: _Problem, part: _Part) -> Region:
    rows = part.rows
    kept = _select_terms(*problem.restricted(rows))
    scale = problem.scale[rows]
    cycles = problem.cycles[rows] * scale
    with warnings.catch_warnings():
        # An exact fit has no residual to divide by.
        warnings.simplefilter("ignore", RuntimeWarning)
        fit = WLS(cycles, problem.design[rows][:, kept] * scale[:, None], weights=scale**-2.0, hasconst=True).fit()
        r_squared = round(float(fit.rsquared), 6) if np.ptp(cycles) > 0.01 else None
        numbers = np.round(np.column_stack([fit.params, fit.bse, fit.conf_int()]), 6) + 0.0
    terms = tuple(
        Term(*problem.terms[column], coefficient, error, (low, high))
        for column, (coefficient, error, low, high) in zip(kept, numbers.tolist(), strict=True)
    )
    return Region(tuple(part.bounds.values()), terms, len(rows), r_squared)
