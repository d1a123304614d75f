"""The arguments that several commands share."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from cyclescout.common.errors import InputError

if TYPE_CHECKING:
    from cyclescout.explorer.options import Options

WorkloadArgument = Annotated[str, typer.Argument(metavar="WORKLOAD", help="A built-in name, or a TOML file.")]
TargetOption = Annotated[str, typer.Option("--target", metavar="T", help="A built-in name, or a TOML file.")]
SeedOption = Annotated[int, typer.Option("--seed", metavar="N", help="Chooses the keys and the data.")]
BitsOption = Annotated[int | None, typer.Option("--bits", metavar="N", help="The key size, in place of the usual one.")]
AxisOption = Annotated[
    list[str] | None,
    typer.Option("--axis", metavar="NAME=V1,V2", help="Take only these values of an axis. May be repeated."),
]
JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON value and nothing else.")]
TopOption = Annotated[int, typer.Option("--top", metavar="N", min=1, help="How many rows of a ranking to print.")]


def _use_gcc(named: str | None) -> None:
    if named is not None:
        from cyclescout.native.toolchain.cross import use_gcc

        use_gcc(named)


GccOption = Annotated[
    str | None,
    typer.Option("--gcc", metavar="PROGRAM", help="Your GCC, in place of the bundled compiler.", callback=_use_gcc),
]


def options_from(axes: Sequence[str] | None = None, **given: object) -> "Options":
    from cyclescout.common.documents import validate
    from cyclescout.explorer.options import Options

    chosen: dict[str, list[str]] = {}
    for text in axes or ():
        name, _, values = text.partition("=")
        if not values.strip(", "):
            raise InputError(f"--axis takes a name and values, as in radix=32,256, not {text[:80]!r}.")
        chosen.setdefault(name.strip(), []).extend(values.replace(",", " ").split())
    return validate(Options, {**given, "axes": chosen}, "Options")
