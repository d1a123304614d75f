"""`reproduce`."""

import csv
from collections.abc import Sequence
from dataclasses import asdict
from io import StringIO
from pathlib import Path
from typing import Annotated, Any

import typer

from cyclescout.app.cli.arguments import JsonFlag, SeedOption, TargetOption, options_from, simulated_target_from


def reproduce(
    output: Annotated[Path, typer.Option(metavar="FOLDER", help="Where to write the files.")],
    target: TargetOption = "handset",
    seed: SeedOption = 1,
    json: JsonFlag = False,
) -> None:
    """Write the paper's tables and figures, ours beside theirs."""
    from cyclescout.app.cli.progress import ProgressBars
    from cyclescout.app.cli.terminal import print_json
    from cyclescout.app.cli.views.reproduction import print_reproduction
    from cyclescout.app.reports.reproduction import as_html
    from cyclescout.common.files import make_folder, write_whole
    from cyclescout.families.paper_rsa import reproduction

    loaded, checked = simulated_target_from(target), options_from(seed=seed)
    make_folder(output)
    with ProgressBars() as progress:
        found = reproduction.reproduce(loaded, checked.seed, progress)
    files = {output / f"{name}.csv": _as_csv(rows) for name, rows in found.tables.items()}
    files[output / "report.html"] = as_html(found)
    for path, content in files.items():
        write_whole(path, content)
    if json:
        print_json({"files": list(files), "summary": found.headlines})
    else:
        print_reproduction(found, list(files))


def _as_csv(rows: Sequence[Any]) -> bytes:
    records = [{name: cell for name, cell in asdict(row).items() if not isinstance(cell, dict)} for row in rows]
    text = StringIO()
    writer = csv.DictWriter(text, list(records[0]))
    writer.writeheader()
    writer.writerows(records)
    # A spreadsheet needs the byte-order mark to read signs such as ≤, and other readers are better off without it.
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig")
