import numpy as np

from cyclescout.macromodels.event_prices import common_prices

_SIZES = np.repeat(np.arange(1, 21), 3)
_SHAPES = [(int(size),) for size in _SIZES]
_EVENTS = np.random.default_rng(1).integers(0, 9, (len(_SIZES), 2)).astype(float)
_BY_SHAPE = 50.0 + _SIZES**2 + 7 * (_SIZES % 3)


def _prices(cycles):
    return common_prices(_SHAPES, _EVENTS, cycles, cycles)


def test_a_price_common_to_all_shapes_is_found_whatever_the_shapes_cost():
    assert _prices(_BY_SHAPE + _EVENTS @ (-2, 0)) == {0: -2, 1: 0}


def test_noise_gives_no_event_a_price():
    assert _prices(_BY_SHAPE + np.random.default_rng(2).normal(0, 1, len(_SIZES))) == {0: 0, 1: 0}


def test_a_price_that_grows_with_the_size_is_left_to_the_regions():
    assert _prices(_BY_SHAPE + _EVENTS[:, 0] * _SIZES) == {}


def test_an_event_that_the_shape_decides_is_left_to_the_regions():
    events = np.column_stack([_SIZES**2, _EVENTS[:, 0]])
    cycles = _BY_SHAPE + 3 * _EVENTS[:, 0]
    assert common_prices(_SHAPES, events, cycles, cycles) == {1: 3}
