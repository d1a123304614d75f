"""`--cflags`, for the commands that compile."""

from typing import Annotated

import typer


def _use_cflags(context: typer.Context, text: str | None) -> str | None:
    if text is not None:
        from cyclescout.native.toolchain.own_flags import parse_flags, using_flags

        context.with_resource(using_flags(parse_flags(text, "--cflags")))
    return text


CflagsOption = Annotated[
    str | None,
    typer.Option("--cflags", metavar="FLAGS", help="Your own compiler flags, added after ours.", callback=_use_cflags),
]
