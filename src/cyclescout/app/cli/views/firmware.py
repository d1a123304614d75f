"""What an export of C holds."""

from pathlib import Path

from cyclescout.app.cli.terminal import console, table
from cyclescout.app.cli.views.units import bytes_or_unknown
from cyclescout.export import Bundle


def print_bundle(bundle: Bundle, folder: Path) -> None:
    rows = table("Stage", "Configuration", ">Cycles", ">Workspace\nbytes", ">Stack\nbytes", ">Code\nbytes")
    for name, own in bundle.figures.items():
        sizes = map(bytes_or_unknown, (own.workspace_bytes, own.stack_bytes, own.code_bytes))
        rows.add_row(name, bundle.rows[name].config, f"{own.cycles:,}\n{own.basis}", *sizes)
    out = console()
    out.print(rows)
    out.print(f"Wrote {folder}. `make test` there checks it. The code is unaudited: read its README.md.")
