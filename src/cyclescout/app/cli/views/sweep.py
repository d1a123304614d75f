"""A sweep: each curve's costs, and where its winner changes."""

from rich.console import Console

from cyclescout.app.cli.terminal import table
from cyclescout.app.storage.batches import Batch
from cyclescout.explorer.sweeps import SweepResult


def print_sweep(out: Console, batch: Batch, sweep: SweepResult) -> None:
    designs = {design.id: design for design in sweep.designs}
    has_areas = any(design.area is not None for design in sweep.designs)
    for curve in sweep.curves:
        place = [f"{name} {value}" for name, value in curve.at.items() if len(batch.dimensions[name]) > 1]
        out.print(f"\nAlong {curve.sweep}" + (f", with {', '.join(place)}" if place else ""), style="bold")
        area = [f">Area\n{sweep.area_unit}".strip()] if has_areas else []
        rows = table(">Id", "Step", *area, ">Adaptive\ncycles", "Basis", ">Estimated\nms")
        for design in map(designs.__getitem__, curve.ids):
            cells = [f"{design.area:,g}{'' if design.is_efficient else ' †'}"] if has_areas else []
            costs = f"{design.cycles:,}", design.basis, f"{design.estimated_time_ms:,.2f}"
            rows.add_row(design.id, str(design.point[curve.sweep]), *cells, *costs)
        out.print(rows)
        for change in curve.changes:
            out.print(
                f"From {change.before} to {change.after}, the winner of {change.stage} changes:\n"
                f"  from {change.winner_before}\n  to   {change.winner_after}"
            )
        if not curve.changes:
            winners = designs[curve.ids[0]].winners.items()
            out.print(
                "The winners of the steps above:", *(f"  {stage}: {config}" for stage, config in winners), sep="\n"
            )
    if has_areas and not all(design.is_efficient for design in sweep.designs):
        out.print("\n† Another design is no larger and no slower.")
    out.print()
