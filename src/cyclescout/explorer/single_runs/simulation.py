"""Simulates one configuration of one stage."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter

from cyclescout.common.errors import InputError
from cyclescout.explorer.keys import PrivateKey
from cyclescout.explorer.options import Options
from cyclescout.explorer.pipeline.costing.rounds import RetryingTask
from cyclescout.explorer.pipeline.verifying.constant_time import concerns_on, examine, marks, verdict
from cyclescout.explorer.results.rows import ConstantTime
from cyclescout.explorer.spaces import SPACES, configuration_named
from cyclescout.explorer.spaces.listing import objection_to
from cyclescout.explorer.spaces.space import Space, Stage
from cyclescout.explorer.workloads import Workload, load_workload
from cyclescout.explorer.workloads.stages import stage_named
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.targets import Target, load_target

_CYCLE_LIMIT = 10**13
"""Half a day at 214 MHz: more than any valid stage takes."""


@dataclass(frozen=True, slots=True)
class SimulatedRow:
    """Every figure here is simulated, and the output is checked against the oracle."""

    config: str
    cycles: int
    instructions: int
    milliseconds: float
    """At the target's clock."""
    stack_bytes: int
    workspace_bytes: int
    """How far this run wrote, as is `stack_bytes`."""
    cycles_by_routine: dict[str, int]
    output_hex: str
    simulate_s: float
    compiler: str
    deployable: bool
    warnings: tuple[str, ...]
    constant_time: ConstantTime = "untested"
    leak: str | None = None
    """Where the test failed."""
    longest_gap_cycles: int | None = None
    """Between two calls of the exported code's watchdog callback."""
    mean_cycles: int | None = None
    p99_cycles: int | None = None
    """Over all data, where rejection sampling makes the time vary. The other figures are of this one run."""


def simulate(
    workload: Workload | str | Path,
    target: Target | str | Path,
    stage: str,
    config: str,
    options: Options | None = None,
    *,
    data: bytes | None = None,
    private_key: PrivateKey | None = None,
    test_constant_time: bool = False,
) -> SimulatedRow:
    """Use the keys and data that `explore` does with the same seed, unless `data` replaces the latter.

    With `private_key` it computes with that, in memory, in place of a stand-in.
    """
    workload = workload if isinstance(workload, Workload) else load_workload(workload)
    target = load_target(target) if isinstance(target, str | Path) else target
    options = options or Options()
    if private_key:
        options = options.with_key(private_key.shape)
    stated = stage_named(workload, options, stage)
    space = SPACES[stated.space]
    adjusted, configuration = space.adjusted(stated, None, data), configuration_named(space, config)
    if objection := objection_to(configuration, space, adjusted, target.capabilities):
        raise InputError(f"{configuration.config} cannot compute stage {stage}: {objection}.")

    task = space.task(adjusted, options.seed, private_key if _computes_with(private_key, space, stated) else None)
    run = task.run(configuration)
    simulator = Simulator(target)
    image = simulator.image_of(run.build)
    start = perf_counter()
    found = simulator.simulate(run, _CYCLE_LIMIT)
    seconds = perf_counter() - start
    is_tested, leak = examine(simulator, task, configuration, found.cycles) if test_constant_time else (False, None)
    deployable, warnings = marks(concerns_on(target.capabilities, task.concerns(configuration)), leak)
    rounds = task.rounds(configuration) if isinstance(task, RetryingTask) else None
    cycles = [simulator.simulate(run, _CYCLE_LIMIT).cycles for run in rounds.runs] if rounds else []
    return SimulatedRow(
        config=configuration.config,
        cycles=found.cycles,
        instructions=found.instructions,
        milliseconds=1000 * found.cycles / target.clock_hz,
        stack_bytes=found.stack_bytes,
        workspace_bytes=found.workspace_bytes,
        cycles_by_routine=dict(sorted(found.cycles_by_routine.items(), key=lambda item: -item[1])),
        output_hex=found.output.hex(),
        simulate_s=seconds,
        compiler=image.compilation.compiler,
        deployable=deployable,
        warnings=warnings,
        constant_time=verdict(adjusted, leak, is_tested=is_tested),
        leak=leak.warning if leak else None,
        longest_gap_cycles=found.longest_gap_cycles,
        mean_cycles=rounds.mean_cycles(cycles) if rounds else None,
        p99_cycles=rounds.p99_cycles(cycles) if rounds else None,
    )


def _computes_with(private_key: PrivateKey | None, space: Space, stage: Stage) -> bool:
    """A handshake also has stages for the other party's key, or for a group."""
    if private_key and stage.key_from == "own":
        with suppress(InputError):
            space.keyed(stage, private_key.shape)
            return True
    return False
