from itertools import product
from random import Random

import numpy as np
import pytest

from cyclescout.macromodels.constant import fit_constant
from cyclescout.macromodels.model import Macromodel
from cyclescout.macromodels.regression import fit_regions
from cyclescout.native.tracer import Features


def fitted(features, shapes, cost, events=None):
    shapes = shapes * 3
    events = np.zeros((len(shapes), 0)) if events is None else events
    cycles = np.array([cost(*shape, *counts) for shape, counts in zip(shapes, events, strict=True)], dtype=float)
    regions = fit_regions(features, shapes, events, cycles, cycles)
    return Macromodel("routine", features.sizes, features.events, min(shapes), max(shapes), regions)


def test_a_polynomial_is_recovered_with_no_spare_terms():
    model = fitted(Features(("n",), ()), [(n,) for n in range(1, 40, 2)], lambda n: 12 + 3 * n * n)
    assert [(region.condition, region.formula) for region in model.regions] == [("always", "12 + 3·n·n")]


def test_an_unrolled_loop_is_predicted_at_sizes_never_fitted():
    def cost(n):
        return 10 + (7 + 30 * (n // 4) if n >= 4 else 0) + (5 + 11 * (n % 4) if n % 4 else 0)

    unseen = {13, 18, 23, 28, 35}
    model = fitted(Features(("n",), ()), [(n,) for n in range(1, 41) if n not in unseen], cost)
    assert len(model.regions) > 1
    assert [model.prices((n,))[0] for n in unseen] == pytest.approx([cost(n) for n in unseen])


def test_an_unseen_size_beside_a_lone_exception_follows_the_curve_and_not_the_exception():
    def cost(n):
        return 1077 if n == 8 else 81 + 12 * n + 14 * n * n

    shapes = [(n,) for n in range(8, 72, 8) if n != 16]
    model = fitted(Features(("n",), ("columns",)), shapes, lambda n, _: cost(n), np.array(shapes * 3, float) ** 2)
    assert model.region_of((16,)) is model.region_of((24,)) is not model.region_of((8,))


def test_a_routine_without_features_gets_the_model_that_regression_would_give():
    cycles = np.array([100.0, 104, 97, 100, 131, 99])
    (regressed,) = fit_regions(Features((), ()), [()] * 6, np.zeros((6, 0)), cycles - 40, cycles)
    assert fit_constant(cycles - 40, cycles) == regressed


def test_a_boundary_between_two_sizes_is_found():
    def cost(a, b):
        return 20 + 2 * b if a < b else 500 + 9 * (a - b + 1) * b

    model = fitted(Features(("a", "b"), ()), list(product(range(1, 16), repeat=2)), cost)
    assert [region.condition for region in model.regions] == ["(a − b) ≤ -1", "(a − b) ≥ 0"]
    assert model.prices((20, 17))[0] == pytest.approx(cost(20, 17))


def test_events_get_prices_of_their_own():
    events = np.random.default_rng(0).integers(0, 9, (60, 2)).astype(float)
    features = Features(("n",), ("carries", "idle"))
    model = fitted(features, [(n,) for n in range(1, 21)], lambda n, carries, idle: 40 + 5 * n + 7 * carries, events)
    assert model.prices((30,))[:3] == pytest.approx([190, 7, 0])


def test_noise_makes_no_regions_and_lies_within_the_intervals():
    random = Random(1)
    model = fitted(Features(("n",), ()), [(n,) for n in range(1, 50)], lambda n: (100 + 50 * n) * random.gauss(1, 0.02))
    (region,) = model.regions
    low, high = region.terms[1].interval_95
    assert 48 < low < 50 < high < 52
