"""What an export of C holds."""

import json
from pathlib import Path

from cyclescout.app.cli.terminal import console, table
from cyclescout.app.cli.views.units import bytes_or_unknown
from cyclescout.export.bundle import MANIFEST, Bundle


def bundle_facts(bundle: Bundle) -> dict[str, object]:
    return {name: value for name, value in json.loads(bundle.files[MANIFEST]).items() if name != "sha256"}


def print_bundle(bundle: Bundle, path: Path) -> None:
    rows = table("Stage", "Configuration", ">Cycles", ">Workspace\nbytes", ">Stack\nbytes", ">Code\nbytes")
    for name, own in bundle.figures.items():
        sizes = map(bytes_or_unknown, (own.workspace_bytes, own.stack_bytes, own.code_bytes))
        rows.add_row(name, bundle.rows[name].config, f"{own.cycles:,}\n{own.basis}", *sizes)
    out = console()
    out.print(rows)
    for broken in bundle.broken_limits:
        out.print(broken, style="red")
    for note in bundle.notes:
        out.print(note, style="yellow")
    out.print(f"Wrote {path}. `make test` there checks it. The code is unaudited: read its README.md.")
