"""A sweep of bitsliced DES's swipe size."""

from cyclescout.app.cli.terminal import console, table
from cyclescout.families.ciphers.swipe import SwipeSweep


def print_swipe(sweep: SwipeSweep) -> None:
    out = console()
    out.print(f"{sweep.cipher} on {sweep.target}: cycles of a full swipe ({sweep.basis})", style="bold")
    rows = table(">Lanes", ">Swizzle in", ">Rounds", ">Swizzle out", ">A block", ">Speed-up", ">Wins from")
    for width in sweep.widths:
        steps = (width.swizzle_in_cycles, width.rounds_cycles, width.swizzle_out_cycles)
        rows.add_row(
            str(width.lanes),
            *(f"{cycles:,}" for cycles in steps),
            f"{width.cycles[-1] / width.lanes:,.1f}",
            f"{width.speed_up:.2f}",
            f"{width.break_even_blocks} blocks" if width.break_even_blocks else "never",
        )
    per_block = sweep.table_cycles[-1] / len(sweep.table_cycles)
    out.print(rows, "", f"The tables take {per_block:,.1f} cycles a block. Key set-up is not counted.", sep="\n")
