"""One simulated run."""

from cyclescout.app.cli.terminal import console, table
from cyclescout.app.cli.views.rankings import print_marks
from cyclescout.explorer.single_runs.simulation import SimulatedRow

_ROUTINES_SHOWN = 10


def print_simulation(row: SimulatedRow) -> None:
    out = console()
    out.print(f"{row.config}: {row.cycles:,} cycles, {row.milliseconds:,.2f} ms (simulated)", style="bold")
    out.print(f"{row.instructions:,} instructions, simulated in {row.simulate_s:.2f} s")
    out.print(f"It wrote {row.workspace_bytes:,} bytes of workspace and {row.stack_bytes:,} of stack.")
    if row.p99_cycles:
        out.print(f"Over all data its mean is {row.mean_cycles:,} cycles, and its 99th percentile {row.p99_cycles:,}.")
    print_marks(out, row)
    routines = table("Costliest routines", ">Own cycles", ">Share")
    for routine, cycles in list(row.cycles_by_routine.items())[:_ROUTINES_SHOWN]:
        routines.add_row(routine, f"{cycles:,}", f"{100 * cycles / row.cycles:.1f} %")
    out.print("", routines, "", "Output, which matches the oracle's:", sep="\n")
    out.print(row.output_hex, soft_wrap=True)
