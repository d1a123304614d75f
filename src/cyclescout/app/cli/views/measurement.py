"""One function of the user's program."""

from cyclescout.app.cli.terminal import console, table
from cyclescout.app.cli.views.verdict import print_verdict
from cyclescout.app.storage.measurements import StoredMeasurement


def print_measurement(stored: StoredMeasurement, top: int) -> None:
    out, found = console(), stored.result
    print_verdict(out, found.verdict)
    rows = table("Function", ">Calls", ">Instructions", ">Own cycles", ">Share")
    for called in found.functions[:top]:
        share = f"{100 * found.share_of(called):.1f} %"
        rows.add_row(called.name, f"{called.calls:,}", f"{called.instructions:,}", f"{called.cycles:,}", share)
    out.print("", rows, sep="\n")
    if len(found.functions) > top:
        out.print(f"{len(found.functions) - top:,} more; --top shows them.")
    if stored.id:
        out.print(f"\nMeasurement {stored.id}.")
