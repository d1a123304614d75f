"""A batch's comparison table."""

from rich.console import Console

from cyclescout.app.cli.terminal import console, table
from cyclescout.app.cli.views.sweep import print_sweep
from cyclescout.app.storage.batches import Batch


def print_batch(batch: Batch) -> None:
    out = console()
    varied = [name for name, values in batch.dimensions.items() if len(values) > 1]
    same = [
        f"{name} {values[0]}" for name, values in batch.dimensions.items() if name not in varied and values != [None]
    ]
    out.print(f"{batch.name}: {batch.counts['succeeded']} of {batch.member_count} succeeded", style="bold")
    if same:
        out.print(f"All with {', '.join(same)}")
    if batch.sweep:
        print_sweep(out, batch, batch.sweep)
    else:
        _print_members(out, batch, varied)
    if any(not each.deployable for member in batch.members for each in member.winners):
        out.print("Some winners are not deployable." if batch.sweep else "* Not deployable.", style="yellow")
    for member in batch.members:
        if member.breaks_a_limit:
            out.print(f"{member.id}: nothing fits the limits, and its winners only come nearest.", style="red")
        if member.error:
            out.print(f"{member.id} failed: {member.error}", style="red")
    out.print(f"Stored as batch {batch.id}. `cyclescout show ID` shows a member, with its warnings.")


def _print_members(out: Console, batch: Batch, varied: list[str]) -> None:
    rows = table(">Id", *map(str.capitalize, varied), ">Adaptive\ncycles", ">ms", ">Saving", "Winners, by stage")
    for member in batch.members:
        cells = [member.id, *(str(member.point[name]) for name in varied)]
        if member.status == "succeeded":
            cells += [f"{member.adaptive_cycles:,}\n{member.totals_basis}", f"{member.adaptive_ms:,.2f}"]
            cells += [f"{member.saving_percent:.1f} %"]
            cells += ["\n".join(each.config + " *" * (not each.deployable) for each in member.winners)]
        else:
            cells += [member.status]
        rows.add_row(*cells)
    out.print("", rows, "", sep="\n")
