"""What a user would do instead: Optuna's default sampler, with our simulator as its objective.

It searches the signature of `tls13-rsa` on a Cortex-M4 until it comes within 1 % of our winner, which it could not know
by itself. It is helped as a careful user would: the kernel's four axes are one choice, a combination that selects no
program costs no simulation, nor does one that it has tried, and a simulation is stopped at twice the best so far.
Both are timed inside this process, with the builds and the calibration present.
"""

from collections.abc import Iterator
from functools import partial
from random import sample
from statistics import median

import optuna

from benchmarks.figures import Figure
from benchmarks.processes import seconds
from cyclescout.common.errors import RunawayError
from cyclescout.common.parallel import core_count
from cyclescout.explorer import Options, explore, load_target
from cyclescout.explorer.pipeline.candidates import Candidates, list_candidates
from cyclescout.explorer.workloads import Workload
from cyclescout.native.meters.simulator import Simulator

SEARCHES = 5
GIVE_UP_S = 60
_SIGNING = {"name": "client-sign", "space": "modern", "operation": "private", "padding": "pss"}
_KERNEL_AXES = ("limb_bits", "kernel", "rows", "unroll")


def measure() -> Iterator[Figure]:
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    workload, target = Workload.model_validate({"name": "signer", "stages": [_SIGNING]}), load_target("cortex-m4")
    for kind, options in (("whole space", Options(include_unsafe=True)), ("safe rows", Options())):
        winner = explore(workload, target, options).stages[0].winner
        stage, simulator = list_candidates(workload, options, target.capabilities)[-1], Simulator(target)
        searches = [_search(stage, simulator, 1.01 * winner.cycles, seed) for seed in range(SEARCHES)]
        times, counts = zip(*searches, strict=True)
        yield Figure(f"{kind}: Optuna comes within 1 % of our winner, median of {SEARCHES}", median(times), "s")
        yield Figure("the quickest search", min(times), "s")
        yield Figure(f"the slowest, which gives up at {GIVE_UP_S} s", max(times), "s")
        yield Figure(f"programs that it has simulated by then, of {len(stage.programs):,}", median(counts))
        # No seed comes twice, even in a home that is kept.
        fresh = [options.model_copy(update={"seed": seed}) for seed in sample(range(2, 10**9), SEARCHES)]
        ours_s = median(seconds(partial(explore, workload, target, keyed)) for keyed in fresh)
        what = f"`explore` ranks them all and verifies its winner, with new keys, median of {SEARCHES}"
        yield Figure(what, ours_s, "s", at_most=round(median(times), 2))


def _search(stage: Candidates, simulator: Simulator, goal_cycles: float, seed: int) -> tuple[float, int]:
    by_choices = {_choices(row.parameters): row for row in stage.configurations}
    axes = [sorted(set(values)) for values in zip(*by_choices, strict=True)]
    simulated: dict[str, int] = {}

    def objective(trial: optuna.Trial) -> int:
        chosen = tuple(trial.suggest_categorical(f"axis {place}", values) for place, values in enumerate(axes))
        if (configuration := by_choices.get(chosen)) is None:
            raise optuna.TrialPruned
        if configuration.program not in simulated:
            limit = 2 * min(simulated.copy().values(), default=10**10)
            try:
                simulated[configuration.program] = simulator.simulate(stage.task.run(configuration), limit).cycles
            except RunawayError:
                simulated[configuration.program] = limit
        if simulated[configuration.program] <= goal_cycles:
            trial.study.stop()
        return simulated[configuration.program]

    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed))
    return seconds(lambda: study.optimize(objective, timeout=GIVE_UP_S, n_jobs=core_count())), len(simulated)


def _choices(parameters) -> tuple[str, ...]:
    kernel = "-".join(str(parameters[name]) for name in _KERNEL_AXES)
    return kernel, *(str(value) for name, value in parameters.items() if name not in _KERNEL_AXES)
