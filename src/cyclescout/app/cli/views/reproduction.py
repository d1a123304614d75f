"""Our headline figures beside the paper's."""

from collections.abc import Sequence
from pathlib import Path

from cyclescout.app.cli.terminal import console, table
from cyclescout.explorer.reproduction import Reproduction


def print_reproduction(found: Reproduction, files: Sequence[Path]) -> None:
    rows = table("Figure", ">Ours", "Basis", ">The paper")
    for each in found.headlines:
        rows.add_row(each.what, f"{each.ours:,.12g}", each.basis, f"{each.paper:,.12g}")
    console().print(rows, "", f"Wrote to {files[0].parent}:", *(f"  {path.name}" for path in files), sep="\n")
