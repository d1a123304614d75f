"""One row: its cycles by routine, and its call graph."""

from rich.tree import Tree

from cyclescout.app.cli.terminal import console, table
from cyclescout.app.cli.views.rankings import print_warnings
from cyclescout.explorer.analysis.breakdown import Breakdown


def print_breakdown(breakdown: Breakdown) -> None:
    out, row = console(), breakdown.row
    out.print(f"{row.config} in {breakdown.stage}", style="bold")
    simulated = "" if row.simulated_cycles is None else f", {row.simulated_cycles:,} simulated"
    out.print(f"{row.estimated_cycles:,} cycles estimated{simulated}")
    if row.p99_cycles:
        out.print(f"These are means; the 99th percentile is {row.p99_cycles:,} cycles ({row.basis})")
    if row.ram_bytes is None:
        out.print(f"{row.workspace_bytes:,} bytes of workspace; stack and code are unknown on a board")
    else:
        out.print(f"{row.ram_bytes:,} bytes of RAM, {row.code_bytes:,} of code")
    print_warnings(out, row)

    routines = table("Routine", ">Calls", ">Own cycles\n(estimated)", ">Share", "Events")
    for cost in breakdown.routines:
        share = f"{100 * cost.estimated_cycles / row.estimated_cycles:.1f} %"
        events = ", ".join(f"{count:,.0f} {name}" for name, count in cost.events.items() if count)
        routines.add_row(cost.routine, f"{cost.calls:,.0f}", f"{cost.estimated_cycles:,.0f}", share, events)
    out.print("", routines, "", sep="\n")

    expanded: set[str] = set()

    def add_callees(tree: Tree, caller: str | None) -> None:
        for edge in breakdown.call_graph:
            if edge.caller == caller:
                branch = tree.add(f"{edge.routine} × {edge.calls:,.0f}")
                if edge.routine not in expanded:
                    expanded.add(edge.routine)
                    add_callees(branch, edge.routine)

    graph = Tree("Call graph (a routine's callees stand under its first appearance)")
    add_callees(graph, None)
    out.print(graph)
