"""`--cflags`, for the commands that compile."""

from typing import TYPE_CHECKING, Annotated

import typer

from cyclescout.common.errors import InputError

if TYPE_CHECKING:
    from cyclescout.explorer.platforms.kinds import AnyTarget


def _use_cflags(context: typer.Context, text: str | None) -> str | None:
    if text is not None:
        from cyclescout.native.toolchain.own_flags import parse_flags, using_flags

        context.with_resource(using_flags(parse_flags(text, "--cflags")))
    return text


CflagsOption = Annotated[
    str | None,
    typer.Option("--cflags", metavar="FLAGS", help="Your own compiler flags, added after ours.", callback=_use_cflags),
]


def check_cflags_apply(cflags: str | None, target: "AnyTarget") -> None:
    from cyclescout.explorer.platforms.kinds import platform_of

    if cflags is not None and not platform_of(target).core:
        raise InputError(f"--cflags is for simulated targets: the code of {target.name} is not built with them.")
