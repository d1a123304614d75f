import pytest

from cyclescout.explorer import Sweep, load_target, variants
from cyclescout.explorer.sweeps.fields import likely_fields, slowdowns_percent, sweepable_fields
from cyclescout.native.targets import builtin_targets


@pytest.mark.parametrize("target", builtin_targets(), ids=lambda target: target.name)
def test_every_suggested_cost_can_be_swept(target):
    for field in sweepable_fields(target):
        if field.startswith("timing.") or field.endswith("wait_states"):
            assert len(variants(target, [Sweep(field=field, values="40, 41")])) == 2


def test_a_core_is_offered_only_the_multiplications_that_it_has():
    on_m4 = likely_fields(load_target("cortex-m4"))
    assert (on_m4[0], "timing.mul.cycles" in on_m4) == ("timing.umaal.cycles", False)
    assert "timing.mul.cycles" in likely_fields(load_target("cortex-m3"))
    assert [field for field in sweepable_fields(load_target("cortex-m0plus")) if "mul" in field] == [
        "timing.mul.cycles"
    ]


def test_fields_are_ordered_by_what_one_more_cycle_costs_the_winner(exploration):
    slowdowns = slowdowns_percent(exploration, load_target("handset"))
    assert list(slowdowns.values()) == sorted(slowdowns.values(), reverse=True)
    # Long multiplication adds several times for each word that it stores, and no class is the whole of the time.
    assert 0 < slowdowns["timing.store.cycles"] < slowdowns["timing.alu.cycles"] < 100


def test_a_sweeps_values_may_carry_units():
    assert Sweep(field="data_cache.size_bytes", values="0, 1K, 4 KiB").values == [0, 1024, 4096]
    assert Sweep(field="clock_hz", values="48 MHz 64MHz").values == [48_000_000, 64_000_000]
