import re
from dataclasses import replace

import pytest

from cyclescout.common.errors import InputError
from cyclescout.families.bignum.tables.numbers import constant_limbs, writable_limbs
from cyclescout.families.paper_rsa.builds import PAPER_RSA
from cyclescout.macromodels.pricing import estimate, uncovered
from cyclescout.native.calls import Call, Run
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.tracer import trace


@pytest.fixture
def calibration(explored):
    return explored[1][0]


def copying(n):
    return Run(Call("cs_mp_copy", (writable_limbs(n), constant_limbs(1, n), n)), build=PAPER_RSA)


def test_every_routine_of_the_papers_library_has_a_model(calibration):
    routines = {
        name for path in PAPER_RSA.sources for name in re.findall(r"CS_ROUTINE [^(]*?(cs_\w+)\(", path.read_text())
    }
    assert routines == set(calibration.models)


def test_every_event_is_provoked_in_the_fitted_calls(calibration):
    for routine, model in calibration.models.items():
        fitted = [sample.events for sample in calibration.samples[routine] if not sample.held_out]
        for place, event in enumerate(model.events):
            assert len({events[place] for events in fitted}) > 1, f"{routine} never varies {event}"


def test_held_out_error_is_small_and_counts_only_calls_that_were_not_fitted(calibration):
    for routine, model in calibration.models.items():
        samples = calibration.samples[routine]
        assert sum(region.sample_count for region in model.regions) + model.held_out.sample_count == len(samples)
        assert model.held_out.mean_percent < 3, routine
        assert model.held_out.unseen_shape_count > 0 or not model.sizes, routine


def test_a_leaf_is_priced_to_the_cycle_at_every_size_in_range(calibration, handset):
    runs = [copying(n) for n in range(1, calibration.models["cs_mp_copy"].largest[0] + 1)]
    simulated = list(map(Simulator(handset).cycles, runs))
    assert estimate(trace(runs), calibration.models).tolist() == pytest.approx(simulated, abs=0.01)


def test_a_size_beyond_the_calibration_is_never_extrapolated(calibration):
    traces = trace([copying(500)])
    assert uncovered(traces, calibration.models) == [("cs_mp_copy", (500,))]
    with pytest.raises(InputError, match=r"does not cover cs_mp_copy\(n = 500\)"):
        estimate(traces, calibration.models)
    widened = {"cs_mp_copy": replace(calibration.models["cs_mp_copy"], largest=(500,))}
    assert estimate(traces, widened)[0] > 1000
