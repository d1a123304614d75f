"""A chip's public-key unit. The expected figures are those of the vendors' tables."""

from html import unescape
from types import SimpleNamespace

import pytest

from cyclescout.app.reports.formats import FORMATS
from cyclescout.app.settings import Settings
from cyclescout.explorer import InputError, Options, explore, load_target, load_workload, target_from_table
from cyclescout.explorer.results.limits import Limits
from cyclescout.explorer.workloads.stages import resolve_stages
from cyclescout.families.accelerators.alternatives import alternatives_to
from tests.support.service import AXES, STAGE, serving
from tests.support.site import store


def declared(workload, target, **chosen):
    """Without exploring, which the unit's row does not need."""
    core, options = load_target(target) if isinstance(target, str) else target, Options(**chosen)
    stages = [SimpleNamespace(stage=stage) for stage in resolve_stages(load_workload(workload), options)]
    platform, limits = SimpleNamespace(core=core), Limits.on({}, core.clock_hz, options)
    return next(alternatives_to(SimpleNamespace(stages=stages, platform=platform, limits=limits)), None)


@pytest.mark.parametrize(
    ("workload", "target", "cycles"),
    [
        ("rsa", "stm32u5", {"public": 693_700, "private": 11_670_000}),
        ("rsa", "nrf52840", {"public": 195_200, "private": 27_392_000}),
        ("ecdh", "stm32u5", {"generate": 3_083_000, "agree": 3_083_000}),
        ("ecdsa", "nrf52840", {"sign": 1_286_400, "verify": 1_369_600}),
        ("rsa", "esp32-c3", {"public": 3_040_000, "private": 33_600_000}),
    ],
)
def test_each_stage_takes_its_declared_figure(workload, target, cycles):
    unit = declared(workload, target, settings={"curve": "p256"} if workload.startswith("ec") else {})
    (row,) = unit.ranking
    assert (unit.kind, unit.missing_stages, row.basis) == ("accelerator", (), "declared")
    assert (row.cycles_by_stage, row.cycles) == (cycles, sum(cycles.values()))
    assert (row.ram_bytes, row.code_bytes) == (None, None)
    assert load_target(target).accelerator.source in unit.notes[0]


def test_what_has_no_figure_is_named_and_never_guessed():
    boot = declared("secure-boot", "stm32u5")
    assert (boot.missing_stages, boot.best.cycles) == (("hash-image",), 693_700)
    longer = declared("rsa", "stm32u5", bits=3072)
    assert (longer.ranking, longer.missing_stages) == ((), ("public", "private"))
    assert "no figure of PKA for rsa-3072 public; rsa-3072 private" in longer.notes[0]
    cubing = declared("rsa", "stm32u5", key={"bits": 2048, "exponent": 3, "prime_bits": [1024, 1024]})
    assert cubing.missing_stages == ("public",)
    assert "another exponent than 65537" in cubing.notes[-1]
    assert declared("bulk", "stm32u5") is declared("rsa", "cortex-m4") is None


def test_times_follow_the_clock_and_are_held_against_the_limits():
    slower = target_from_table({"name": "slower", "extends": "nrf52840", "clock_hz": 32_000_000})
    unit = declared("rsa", slower, deadline_ms=855.0, max_total_ms=863.0)
    assert unit.best.broken_limits == ("856.0 ms for one operation are over the deadline.",)
    assert "They hold at 64 MHz" in unit.notes[1]


@pytest.mark.parametrize(
    ("operations", "cause"),
    [
        ({"p256": {"sign": {"ms": 3}}}, "need the clock"),
        ({"p256": {"sign": {}}}, "either cycles or ms"),
        ({"p256": {"sing": {"cycles": 3}}}, "'multiply', 'sign' or 'verify'"),
    ],
)
def test_a_faulty_declaration_is_refused(operations, cause):
    unit = {"name": "unit", "source": "its manual", "operations": operations}
    with pytest.raises(InputError, match=cause):
        target_from_table({"name": "own", "extends": "ibex", "accelerator": unit})


@pytest.mark.parametrize(("cycles", "words"), [(10**9, "Software is faster"), (1000, "Software is slower")])
def test_every_output_says_which_is_faster(explored, tmp_path, cyclescout, cycles, words):
    unit = {"name": "Big|unit", "source": "its manual", "operations": {"rsa-1024": {"public": {"cycles": cycles}}}}
    chip = target_from_table({"name": "chip", "extends": "handset", "accelerator": unit})
    stages = [STAGE | {"public_exponent": 65537, "data_bits": 1032}, STAGE | {"name": "cube"}]
    workload = type(load_workload("rsa")).model_validate({"name": "two", "axes": AXES, "stages": stages})
    calibrations = []
    result = explore(workload, chip, Options(verify=1), on_calibration=calibrations.append)
    (found,) = result.alternatives
    assert (found.best.cycles_by_stage, found.missing_stages) == ({"verify": 2 * cycles}, ("cube",))
    assert not found.best.deployable
    assert {row.basis for stage in result.stages for row in stage.ranking} == {"estimated", "simulated"}
    with serving(Settings.from_environment(), workers=0) as client:
        key = store(client.service, result, calibrations)
        outputs = [client.get(f"/explorations/{key}/report", params={"format": name}).text for name in FORMATS]
        outputs += [client.get(client.root(f"/explorations/{key}")).text, cyclescout("show", key).stdout]
    for output in (" ".join(unescape(text).split()) for text in outputs):
        assert words in output
        assert "has figures only for verify." in output
        assert not [claim for claim in ("lacks cube", "it lacks this") if claim in output]
        assert "declared, not simulated, and come from its manual" in output
