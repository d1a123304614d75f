"""`key` and `key pack`. They are one command, since `key FILE` has a file where a subcommand would stand."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from cyclescout.app.cli.arguments import JsonFlag
from cyclescout.common.errors import InputError


def key(
    file: Annotated[Path, typer.Argument(metavar="FILE|pack", help="A key, certificate or parameters; - for stdin.")],
    file_to_pack: Annotated[Path | None, typer.Argument(metavar="FILE", help="After pack: the key to pack.")] = None,
    chain: Annotated[bool, typer.Option("--chain", help="Read it as a chain, and list its signatures.")] = False,
    json: JsonFlag = False,
    export: Annotated[Path | None, typer.Option(metavar="FOLDER", help="With pack: the exported C.")] = None,
    stage: Annotated[str | None, typer.Option(metavar="NAME", help="With pack: the stage that uses the key.")] = None,
    output: Annotated[Path | None, typer.Option(metavar="FILE.c", help="With pack: the file to write.")] = None,
) -> None:
    """Show what is read from a key file. No secret is printed.

    `key pack FILE` writes the key as a C array in the layout of an export's stage, for only you to read.
    """
    if file_to_pack is None and not (export or stage or output):
        _show(file, chain=chain, json=json)
    elif str(file) != "pack" or file_to_pack is None or chain:
        raise InputError(
            "Expected `key FILE [--chain]`, or `key pack FILE --export FOLDER --stage NAME --output FILE.c`."
        )
    elif export is None or output is None:
        raise InputError("`key pack` needs --export and --output.")
    else:
        _pack(file_to_pack, export, stage, output, json=json)


def _content(file: Path) -> tuple[bytes, str]:
    """With its source, as errors name it."""
    from cyclescout.explorer.keys import MAX_KEY_BYTES, read_key_file

    if str(file) == "-":
        return sys.stdin.buffer.read(MAX_KEY_BYTES + 1), "Standard input"
    return read_key_file(file), str(file)


def _show(file: Path, *, chain: bool, json: bool) -> None:
    from cyclescout.app.cli.terminal import print_json
    from cyclescout.app.cli.views.key import chain_facts, key_facts, print_chain, print_key
    from cyclescout.explorer.keys import inspect_key, read_chain

    content, source = _content(file)
    if chain and json:
        print_json(chain_facts(read_chain(content, source)))
    elif chain:
        print_chain(read_chain(content, source))
    elif json:
        print_json(key_facts(inspect_key(content, source)))
    else:
        print_key(inspect_key(content, source))


def _pack(file: Path, export: Path, stage: str | None, output: Path, *, json: bool) -> None:
    from cyclescout.app.cli.terminal import print_json
    from cyclescout.common.files import is_file, write_whole
    from cyclescout.export.key_packing import packed_key_source, read_layout

    content, source = _content(file)
    if is_file(file) and is_file(output) and output.samefile(file):
        raise InputError(f"Writing {output} would replace the key itself. Name another file.")
    if str(output) == "-":
        raise InputError("A key is never printed. Give --output the name of a file.")
    layout = read_layout(export, stage)
    packed = layout.pack(content, source)
    write_whole(output, packed_key_source(layout, packed).encode(), private=True)
    if json:
        print_json({"path": str(output), "symbol": layout.array_symbol, "length": len(packed)})
    else:
        print(f"Wrote {output}. Link it, and give {layout.array_symbol} to {layout.taker}.")
