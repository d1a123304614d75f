import pytest

from cyclescout.common.cache import FileCache
from cyclescout.explorer import Options, explore, load_target
from cyclescout.explorer.pipeline.verifying import verification
from cyclescout.explorer.pipeline.verifying.constant_time import Leak, find_leak
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.targets import with_fields
from tests.support.programs import built, call

_ONE_BLOCK = {"primitive": "rc6", "message_bytes": 16}
_SOURCE = """
#include <stdint.h>
#define KEPT __attribute__((noinline))
static const uint8_t table[64] = {1, 2, 3};
KEPT static void wait(void) { for (volatile uint32_t i = 0; i < 2000; i++) {} }
KEPT uint32_t cs_look_up(uint32_t secret) { return table[secret & 63]; }
uint32_t cs_early(uint32_t secret) { uint32_t found = cs_look_up(secret); wait(); return found; }
uint32_t cs_late(uint32_t secret) { wait(); return cs_look_up(secret); }
uint32_t cs_never(uint32_t secret) { wait(); return secret ^ secret >> 3; }
"""


class OwnFindings:
    """Shares traces and calibrations with the other tests, but starts with no findings."""

    def __init__(self, folder):
        self._own, self._shared = FileCache(folder), FileCache()

    def fetch(self, kind, key, compute):
        return (self._own if kind == "simulations" else self._shared).fetch(kind, key, compute)


@pytest.mark.parametrize("name", ["cortex-m4", "4w"])
def test_the_look_at_the_start_neither_misses_a_leak_nor_makes_one_up(name):
    target = load_target(name)
    simulator = Simulator(target, built(target, _SOURCE))

    def found(routine, secrets):
        runs = [call(secret, routine=routine) for secret in secrets]
        return find_leak(simulator, runs, simulator.simulate(runs[0]).cycles)

    leak = Leak("addresses", "cs_look_up")
    assert found("cs_early", (1, 2, 1)) == found("cs_early", (1, 1, 2)) == found("cs_late", (1, 2, 1)) == leak
    assert found("cs_never", (1, 2, 3)) is None


def test_a_new_secret_is_compared_with_what_the_others_showed_before(tmp_path, monkeypatch):
    target, observe, observed = load_target("cortex-m4"), Simulator.observe, []
    simulator, cache = Simulator(target, built(target, _SOURCE)), FileCache(tmp_path)
    monkeypatch.setattr(Simulator, "observe", lambda *given, **how: observed.append(given) or observe(*given, **how))

    def found(routine, secrets):
        observed.clear()
        return find_leak(simulator, [call(secret, routine=routine) for secret in secrets], cache=cache), len(observed)

    assert found("cs_never", (1, 2, 3)) == (None, 3)
    assert found("cs_never", (4, 2, 3)) == (None, 1)
    assert found("cs_late", (1, 1)) == (None, 1)
    assert found("cs_late", (2, 1)) == (Leak("addresses", "cs_look_up"), 1)


def test_findings_are_kept_with_their_verdicts_for_one_machine_and_one_input(tmp_path, monkeypatch):
    cache, examine, examined = OwnFindings(tmp_path), verification._examine, []
    monkeypatch.setattr(verification, "_examine", lambda *given: examined.append(given) or examine(*given))

    def explored(target="4w", seed=1):
        examined.clear()
        rows = explore("bulk", target, Options(settings=_ONE_BLOCK, seed=seed), cache=cache).stages[0].ranking
        return bool(examined), [(row.config, row.simulated_cycles, row.constant_time) for row in rows]

    was_simulated, rows = explored()
    assert (was_simulated, rows[0][2]) == (True, "passed")
    assert explored() == (False, rows)
    assert explored(seed=2)[0]
    was_simulated, on_another = explored("8w-plus")
    assert was_simulated
    assert on_another != rows


def test_a_short_run_on_a_cold_core_is_no_runaway_and_shows_its_error():
    cold = with_fields(load_target("4w"), {"out_of_order.start": "cold"})
    result = explore("bulk", cold, Options(settings=_ONE_BLOCK))
    winner = result.stages[0].winner
    assert winner.simulated_cycles > 4 * winner.estimated_cycles
    assert result.accuracy.mean_error_percent > 50
