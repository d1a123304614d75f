"""One function of the user's program."""

from cyclescout.app.cli.terminal import console, table
from cyclescout.explorer.measurement import Measurement


def print_measurement(found: Measurement, top: int) -> None:
    out = console()
    cost = f"{found.cycles:,} cycles, {found.milliseconds:,.6g} ms (simulated)"
    energy = "" if found.estimated_energy_uj is None else f", {found.estimated_energy_uj:,.4g} µJ (estimated)"
    out.print(f"{found.function} on {found.target}: {cost}{energy}", style="bold")
    out.print(f"{found.instructions:,} instructions, {found.stack_bytes:,} bytes of stack written.")
    out.print(f"It returned {found.returned} ({found.returned:#x}).")
    rows = table("Function", ">Calls", ">Instructions", ">Own cycles", ">Share")
    for each in found.functions[:top]:
        share = f"{100 * each.cycles / found.cycles:.1f} %"
        rows.add_row(each.name, f"{each.calls:,}", f"{each.instructions:,}", f"{each.cycles:,}", share)
    out.print("", rows, sep="\n")
    if len(found.functions) > top:
        out.print(f"{len(found.functions) - top:,} more; --top shows them.")
