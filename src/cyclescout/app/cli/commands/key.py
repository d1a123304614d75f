"""`key`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from cyclescout.app.cli.arguments import JsonFlag


def key(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A key, certificate or parameters; - for stdin.")],
    chain: Annotated[bool, typer.Option("--chain", help="Read it as a chain, and list its signatures.")] = False,
    json: JsonFlag = False,
) -> None:
    """Show what is read from a key file. No secret is printed."""
    from cyclescout.app.cli.terminal import print_json
    from cyclescout.app.cli.views.key import chain_facts, key_facts, print_chain, print_key
    from cyclescout.explorer.keys import MAX_KEY_BYTES, inspect_key, read_chain, read_key_file

    if str(file) == "-":
        content, source = sys.stdin.buffer.read(MAX_KEY_BYTES + 1), "Standard input"
    else:
        content, source = read_key_file(file), str(file)
    if chain and json:
        print_json(chain_facts(read_chain(content, source)))
    elif chain:
        print_chain(read_chain(content, source))
    elif json:
        print_json(key_facts(inspect_key(content, source)))
    else:
        print_key(inspect_key(content, source))
