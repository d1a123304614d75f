from itertools import product
from random import Random

import numpy as np
import pytest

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
