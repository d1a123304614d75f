"""A batch's comparison table."""

from rich.console import Console
from rich.segment import Segment, Segments

from cyclescout.app.cli.terminal import console, table
from cyclescout.app.cli.views.sweep import print_sweep
from cyclescout.app.cli.views.verdict import print_verdict
from cyclescout.app.reports.batch_verdict import batch_verdict
from cyclescout.app.reports.matrix import BatchResults, Matrix
from cyclescout.app.reports.schemes import ComparedScheme, compared_schemes, scheme_table
from cyclescout.app.storage.batches import Batch


def print_batch(found: BatchResults) -> None:
    out, batch = console(), found.batch
    varied = [name for name, values in batch.dimensions.items() if len(values) > 1]
    print_verdict(out, batch_verdict(found))
    out.print(f"\n{batch.name}. {Matrix(batch).constants}".rstrip())
    if batch.sweep:
        print_sweep(out, batch, batch.sweep)
    elif schemes := compared_schemes(found):
        _print_schemes(out, schemes)
    else:
        _print_members(out, batch, varied)
        if any(not winner.deployable for member in batch.members for winner in member.winners):
            out.print("* Not deployable.", style="yellow")
    for member in batch.members:
        if member.error:
            out.print(f"{member.id} failed: {member.error}", style="red")
    out.print(f"Stored as batch {batch.id}. `cyclescout show ID` shows a member, with its warnings.")


def _print_schemes(out: Console, schemes: list[ComparedScheme]) -> None:
    """Each has a heading, and its figures under that, so that they fit a narrow terminal."""
    found = scheme_table(schemes)
    rows = table(*(header.replace(" (", "\n(").replace(" share", "\nshare") for header in found.headers[2:]))
    for cells in found.lines:
        rows.add_row(*cells[2:])
    rendered = [Segments([*line, Segment.line()]) for line in out.render_lines(rows, pad=False)]
    out.print("", *rendered[: -len(schemes)], sep="", end="")
    for scheme, figures in zip(schemes, rendered[-len(schemes) :], strict=True):
        mark = f", {scheme.objection.upper()}" if scheme.objection else ""
        heading = f"{scheme.label}: {scheme.security}{mark} ({scheme.exploration_id[:6]})"
        out.print(heading, style="bold red" if scheme.objection else "bold")
        out.print(figures, end="")
    out.print(f"\n{found.note}")


def _print_members(out: Console, batch: Batch, varied: list[str]) -> None:
    rows = table(">Id", *map(str.capitalize, varied), ">Adaptive\ncycles", ">ms", ">Saving", "Winners, by stage")
    for member in batch.members:
        cells = [member.id, *(str(member.point[name]) for name in varied)]
        if member.status == "succeeded":
            cells += [f"{member.adaptive_cycles:,}\n{member.totals_basis}", f"{member.adaptive_ms:,.2f}"]
            cells += [f"{member.saving_percent:.1f} %"]
            cells += ["\n".join(won.config if won.deployable else f"{won.config} *" for won in member.winners)]
        else:
            cells += [member.status]
        rows.add_row(*cells)
    out.print("", rows, "", sep="\n")
