"""`bench export` and `bench import`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cyclescout.app.cli.arguments import BitsOption, JsonFlag, ParameterSetOption, target_from
from cyclescout.common.errors import InputError

if TYPE_CHECKING:
    from cyclescout.explorer.platforms.boards.schema import Board

bench = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Calibrate from a real board.")


@bench.command()
def export(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="Where to write it.")],
    space: Annotated[str, typer.Option(metavar="NAME", help="The space whose routines to time.")] = "rsa-blocks",
    bits: BitsOption = None,
    parameter_set: ParameterSetOption = None,
    board: Annotated[
        str | None, typer.Option("--board", metavar="BOARD", help="Time only what has changed since its readings.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Overwrite files of the same names.")] = False,
    json: JsonFlag = False,
) -> None:
    """Write a portable C bench to run on the board."""
    from cyclescout.app.cli.asking import ask_before
    from cyclescout.app.cli.terminal import console, print_json
    from cyclescout.explorer.platforms.boards.bench import plan_bench
    from cyclescout.explorer.platforms.boards.calibration import listed
    from cyclescout.explorer.platforms.boards.schema import Board
    from cyclescout.explorer.platforms.boards.standing import remainder_of

    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a folder.")
    planned = plan_bench(space, bits, parameter_set=parameter_set)
    if board is not None:
        if not isinstance(measured := target_from(board), Board):
            raise InputError(f"--board: {measured.name} is no board, so it has no readings.")
        planned = remainder_of(planned, measured)
    if not force and folder.exists() and any(folder.iterdir()):
        taken = [name for name in planned.files() if (folder / name).exists()]
        loss = f", and {listed(taken, 4)} would be overwritten" if taken else ""
        ask_before(f"{folder} is not an empty folder{loss}.", "Choose another, or write into it with --force.")
    planned.write(folder)
    calls = planned.call_count
    if json:
        sizes = {"key_bits": planned.key_bits, "parameter_set": planned.parameter_set.name}
        print_json({"bench": str(planned.id), "space": space, **sizes, "call_count": calls})
    else:
        console().print(f"Wrote a bench of {calls:,} calls, for {planned.id.title}.")
        console().print(f"{folder / 'README.md'} says how to run it.", soft_wrap=True)


@bench.command("import")
def import_(
    logs: Annotated[list[Path], typer.Argument(metavar="LOG...", help="What the bench printed, as text or CSV.")],
    name: Annotated[str, typer.Option("--name", metavar="NAME", help="What to call the board.")],
    clock_hz: Annotated[str, typer.Option(metavar="HZ", help="The core's clock: 240000000, or 240MHz.")],
    counter_hz: Annotated[
        str | None, typer.Option(metavar="HZ", help="The counter's frequency, if it is not the core's clock.")
    ] = None,
    energy_pj_per_cycle: Annotated[str | None, typer.Option(metavar="PJ", help="For estimates of energy.")] = None,
    description: Annotated[str, typer.Option(metavar="TEXT", help="The part, its memory, the flags.")] = "",
    output: Annotated[Path | None, typer.Option(metavar="FILE", help="The board's file; NAME.toml by default.")] = None,
    update: Annotated[bool, typer.Option("--update", help="Overwrite what differs in the board's file.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Overwrite the whole file, with all its benches.")] = False,
    json: JsonFlag = False,
) -> None:
    """Read a bench's log, fit it, and write a file that --target takes, or add to it."""
    from dataclasses import replace

    from cyclescout.app.cli.asking import ask_before
    from cyclescout.app.cli.progress import ProgressBars
    from cyclescout.app.cli.terminal import console, print_json
    from cyclescout.app.cli.views.board import print_board_report
    from cyclescout.app.service.boards import BoardSummary
    from cyclescout.common.documents import read_limited, validate
    from cyclescout.common.files import write_whole
    from cyclescout.explorer.platforms.boards.adding import overwritten, with_benches_of
    from cyclescout.explorer.platforms.boards.importing import import_logs, review
    from cyclescout.explorer.platforms.boards.schema import BoardFacts
    from cyclescout.native.meters.board.log import MAX_LOG_BYTES

    stated = {"name": name, "description": description, "clock_hz": clock_hz, "counter_hz": counter_hz}
    facts = validate(BoardFacts, {**stated, "energy_pj_per_cycle": energy_pj_per_cycle}, "The board")
    output = output or Path(f"{Path(facts.name).name}.toml")
    if not output.parent.is_dir() or output.is_dir():
        raise InputError(f"Cannot write {output}: it must be a file in a folder that exists.")
    earlier = None if force else _board_to_add_to(output, facts.name)
    with ProgressBars() as progress:
        contents = {str(path): read_limited(path, MAX_LOG_BYTES) for path in logs}
        report = import_logs(contents, facts, earlier=earlier, progress=progress)
    if earlier:
        if (lost := overwritten(report.board, earlier)) and not update:
            advice = "Overwrite only that with --update, or choose another file with --output."
            ask_before(f"{output} exists, and the board in it would lose {lost}.", advice)
        with ProgressBars() as progress:
            whole = review(with_benches_of(report.board, earlier), progress=progress)
        report = replace(whole, warnings=tuple(dict.fromkeys((*report.warnings, *whole.warnings))))
    try:
        write_whole(output, report.board.as_toml().encode())
    finally:
        print_json(BoardSummary.of(report)) if json else print_board_report(report)
    if not json:
        console().print(f"Written. `cyclescout explore WORKLOAD --target {output}` ranks on it.", soft_wrap=True)


def _board_to_add_to(file: Path, name: str) -> "Board | None":
    """Whatever else the file holds is overwritten only if the user agrees."""
    from cyclescout.app.cli.asking import ask_before
    from cyclescout.app.storage.targets import what_is_lost
    from cyclescout.common.documents import read_toml
    from cyclescout.common.files import is_stream
    from cyclescout.explorer.platforms.boards.schema import target_or_board
    from cyclescout.explorer.platforms.kinds import platform_of

    if not file.exists() or is_stream(file):
        return None
    try:
        found = target_or_board({"name": file.stem, **read_toml(file)}, str(file))
    except InputError:
        found = None
    if found and found.name == name and (board := platform_of(found).board):
        return board
    lost = what_is_lost(found) if found else "what it holds, which is no board"
    ask_before(
        f"{file} exists, and you would lose {lost}.", "Choose another with --output, or overwrite it with --force."
    )
    return None
