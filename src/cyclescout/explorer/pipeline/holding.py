"""State that outlives its stage ties the stages together: a larger one leaves less RAM to all others."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from cyclescout.explorer.options import Options
from cyclescout.explorer.pipeline.costing.priced import PricedStage
from cyclescout.explorer.pipeline.selecting.held import HeldRam
from cyclescout.explorer.pipeline.shared_choices import Agreement
from cyclescout.explorer.workloads import Workload
from cyclescout.explorer.workloads.stages import holdings_of


def held_ram(workload: Workload, options: Options, stages: Mapping[str, PricedStage]) -> HeldRam:
    holdings = holdings_of(workload, options)
    keepers = {name for held in holdings.values() for name in held.workspaces_of if name in stages}
    sizes = {
        name: {program: needs.workspace_bytes for program, needs in stages[name].traced.needs.items()}
        for name in sorted(keepers)
    }
    return HeldRam(holdings, sizes)


def by_size_of_state(
    agreements: Sequence[Agreement], held: HeldRam, options: Options, stages: Mapping[str, PricedStage]
) -> list[Agreement]:
    """Where RAM matters, each size of state that buys speed is tried as a shared choice would be."""

    def capped(agreement: Agreement, name: str) -> Iterator[Agreement]:
        sizes, rows = held.workspace_bytes[name], agreement.rows[name]
        left, caps = {row.program for row in rows}, list[int]()
        for program in (program for program in stages[name].by_estimate if program in left):
            if not caps or sizes[program] < caps[-1]:
                caps.append(sizes[program])
        for cap in caps:
            within = [row for row in rows if sizes[row.program] <= cap]
            yield replace(agreement, rows={**agreement.rows, name: within})

    found = list(agreements)
    for name in held.workspace_bytes if options.max_ram_bytes or options.objective == "ram" else ():
        found = [part for whole in found for part in (capped(whole, name) if name in whole.rows else [whole])]
    return found
