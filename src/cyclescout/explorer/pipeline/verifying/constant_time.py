"""The test of constant time: with other secrets, the compiled code must do all the same on the simulator."""

import json
from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from functools import partial

from cyclescout.common.cache import FileCache, digest
from cyclescout.common.parallel import parallel_map
from cyclescout.explorer.pipeline.verifying.run_digest import run_digest
from cyclescout.explorer.results.rows import ConstantTime
from cyclescout.explorer.spaces.space import Concern, Configuration, Stage, Task
from cyclescout.native.calls import Run
from cyclescout.native.meters.simulator import Difference, Observation, Simulator
from cyclescout.native.targets.schema import UNIFORM_READS

_PLURALS = {"branch": "branches", "address": "addresses", "timing": "cycles"}
_CACHE_KIND = "simulations"
_EARLY_PART = 32
"""This part of a long run mostly takes it past its set-up."""


@dataclass(frozen=True, slots=True)
class Leak:
    """The first difference between two runs."""

    what: str
    """Branches, addresses or cycles."""
    function: str

    @property
    def warning(self) -> str:
        return f"It failed the constant-time test on this target: the {self.what} of {self.function} depend on secrets."


def concerns_on(capabilities: frozenset[str] | None, concerns: Sequence[Concern]) -> Sequence[Concern]:
    """As they stand on a target with these capabilities or, for None, on the best of targets."""
    if capabilities is not None and UNIFORM_READS not in capabilities:
        return concerns
    return [
        replace(concern, prevents_deployment=False, is_avoidable=False) if concern.is_secret_lookup else concern
        for concern in concerns
    ]


def examine(
    simulator: Simulator,
    task: Task,
    configuration: Configuration,
    cycles: int | None = None,
    cache: FileCache | None = None,
) -> tuple[bool, Leak | None]:
    """Whether there was anything to test, and what leaked. Where the target allows look-ups, addresses may differ."""
    if not (runs := task.secret_runs(configuration)):
        return False, None
    has_lookups = any(concern.is_secret_lookup for concern in task.concerns(configuration))
    is_exempt = has_lookups and UNIFORM_READS in simulator.target.capabilities
    return True, find_leak(simulator, runs, cycles, ignores_addresses=is_exempt, cache=cache)


def find_leak(
    simulator: Simulator,
    runs: Sequence[Run],
    cycles: int | None = None,
    *,
    ignores_addresses: bool = False,
    cache: FileCache | None = None,
) -> Leak | None:
    """The runs differ only in their secrets. Given what one takes, a leak near the start spares running them whole.

    A task's awkward secrets seldom follow its key, so with a cache a new key is compared with what they showed before.
    Give none for runs on a user's own secret.
    """
    first, *others = runs
    first_difference = partial(simulator.first_difference, ignores_addresses=ignores_addresses)
    is_known = cache and cache.find(_CACHE_KIND, _key_of(simulator, ignores_addresses, others[0]))
    if cycles and not is_known and (found := first_difference(first, others[0], cycles // _EARLY_PART)):
        return _leak_at(found)
    expected, *observed = parallel_map(partial(_observe, simulator, ignores_addresses, cache), runs)
    for other, observation in zip(others, observed, strict=True):
        if observation != expected:
            found = first_difference(first, other)
            return _leak_at(found) if found else Leak("cycles", "its code")
    return None


def _observe(simulator: Simulator, ignores_addresses: bool, cache: FileCache | None, run: Run) -> Observation:
    observe = partial(simulator.observe, run, ignores_addresses=ignores_addresses)
    if cache is None:
        return observe()
    key = _key_of(simulator, ignores_addresses, run)
    return Observation(*json.loads(cache.fetch(_CACHE_KIND, key, lambda: json.dumps(astuple(observe())).encode())))


def _key_of(simulator: Simulator, ignores_addresses: bool, run: Run) -> str:
    return digest("observation", simulator.fingerprint, run_digest(run), str(ignores_addresses))


def marks(concerns: Sequence[Concern], leak: Leak | None) -> tuple[bool, tuple[str, ...]]:
    """Whether a row is deployable, and its warnings, by its own test and no other row's."""
    found = (*concerns, Concern(leak.warning)) if leak else concerns
    return not any(concern.prevents_deployment for concern in found), tuple(concern.warning for concern in found)


def _leak_at(difference: Difference) -> Leak:
    return Leak(_PLURALS[difference.kind], difference.function or "its code")


def verdict(stage: Stage, leak: Leak | None, *, is_tested: bool) -> ConstantTime:
    if not stage.has_secret:
        return "no-secret"
    return ("failed" if leak else "passed") if is_tested else "untested"
