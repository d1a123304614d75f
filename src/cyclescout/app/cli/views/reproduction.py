"""Our headline figures beside the paper's."""

from collections.abc import Sequence
from pathlib import Path

from cyclescout.app.cli.terminal import console, table
from cyclescout.families.paper_rsa.reproduction import Reproduction


def print_reproduction(found: Reproduction, files: Sequence[Path]) -> None:
    rows = table("Figure", ">Ours", "Basis", ">The paper")
    for figure in found.headlines:
        rows.add_row(figure.what, f"{figure.ours:,.12g}", figure.basis, f"{figure.paper:,.12g}")
    console().print(rows, "", f"Wrote to {files[0].parent}:", *(f"  {path.name}" for path in files), sep="\n")
