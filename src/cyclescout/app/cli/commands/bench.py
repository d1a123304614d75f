"""`bench export` and `bench import`."""

from pathlib import Path
from typing import Annotated

import typer

from cyclescout.app.cli.arguments import BitsOption, JsonFlag
from cyclescout.common.errors import InputError

bench = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Calibrate from a real board.")
ForceFlag = Annotated[bool, typer.Option("--force", help="Overwrite what is there.")]


@bench.command()
def export(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="Where to write it.")],
    space: Annotated[str, typer.Option(metavar="NAME", help="The space whose routines to time.")] = "rsa-blocks",
    bits: BitsOption = None,
    force: ForceFlag = False,
    json: JsonFlag = False,
) -> None:
    """Write a portable C bench to run on the board."""
    from cyclescout.app.cli.terminal import console, print_json
    from cyclescout.explorer.boards import plan_bench

    if folder.exists() and not (folder.is_dir() and (force or not any(folder.iterdir()))):
        raise InputError(f"{folder} is not an empty folder. Choose another, or write into a folder with --force.")
    planned = plan_bench(space, bits)
    planned.write(folder)
    calls = len(planned.routines) - 1
    if json:
        print_json({"bench": str(planned.id), "space": space, "key_bits": planned.key_bits, "call_count": calls})
    else:
        console().print(f"Wrote a bench of {calls:,} calls, for {space} with keys of up to {planned.key_bits} bits.")
        console().print(f"{folder / 'README.md'} says how to run it.", soft_wrap=True)


@bench.command("import")
def import_(
    logs: Annotated[list[Path], typer.Argument(metavar="LOG...", help="What the bench printed, as text or CSV.")],
    name: Annotated[str, typer.Option("--name", metavar="NAME", help="What to call the board.")],
    clock_hz: Annotated[int, typer.Option(metavar="HZ", help="The counter's frequency.")],
    energy_pj_per_cycle: Annotated[float | None, typer.Option(metavar="PJ", help="For estimates of energy.")] = None,
    description: Annotated[str, typer.Option(metavar="TEXT", help="The part, its memory, the flags.")] = "",
    output: Annotated[Path | None, typer.Option(metavar="FILE", help="The board's file; NAME.toml by default.")] = None,
    force: ForceFlag = False,
    json: JsonFlag = False,
) -> None:
    """Read a bench's log, fit it, and write a file that --target takes."""
    from cyclescout.app.cli.terminal import print_json, progress_bars
    from cyclescout.app.cli.views.board import print_board_report
    from cyclescout.app.service.boards import BoardSummary
    from cyclescout.common.documents import read_limited, validate
    from cyclescout.explorer.boards import BoardFacts, import_logs
    from cyclescout.native.meters.board.log import MAX_LOG_BYTES

    stated = {"name": name, "description": description, "clock_hz": clock_hz}
    facts = validate(BoardFacts, {**stated, "energy_pj_per_cycle": energy_pj_per_cycle}, "The board")
    output = output or Path(f"{Path(facts.name).name}.toml")
    if output.exists() and not force:
        raise InputError(f"{output} exists. Choose another with --output, or overwrite it with --force.")
    if not output.parent.is_dir() or output.is_dir():
        raise InputError(f"Cannot write {output}: it must be a file in a folder that exists.")
    with progress_bars() as progress:
        report = import_logs({str(path): read_limited(path, MAX_LOG_BYTES) for path in logs}, facts, progress=progress)
    output.write_text(report.board.as_toml(), encoding="utf-8")
    if json:
        print_json(BoardSummary.of(report))
    else:
        print_board_report(report, output)
