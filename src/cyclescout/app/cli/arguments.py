"""The arguments that several commands share."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cyclescout.app.pairs import axis_values, named_values
from cyclescout.common.errors import InputError

if TYPE_CHECKING:
    from cyclescout.app.storage.specs import AnyTarget
    from cyclescout.explorer.options import Options
    from cyclescout.native.targets import Target

WorkloadArgument = Annotated[str, typer.Argument(metavar="WORKLOAD", help="A built-in name, or a TOML file.")]
TargetOption = Annotated[str, typer.Option("--target", metavar="T", help="A built-in name, or a TOML file.")]
SeedOption = Annotated[int, typer.Option("--seed", metavar="N", help="Chooses the keys and the data.")]
BitsOption = Annotated[int | None, typer.Option("--bits", metavar="N", help="The key size, in place of the usual one.")]
AxisOption = Annotated[
    list[str] | None,
    typer.Option("--axis", metavar="NAME=V1,V2", help="Take only these values of an axis. May be repeated."),
]
SetOption = Annotated[
    list[str] | None,
    typer.Option(
        "--set", metavar="NAME=VALUE", help="A setting of the workload, as `workloads` lists. May be repeated."
    ),
]
KeyOption = Annotated[
    Path | None, typer.Option("--key", metavar="FILE", help="Your own key, certificate or Diffie-Hellman group.")
]
ChainOption = Annotated[Path | None, typer.Option("--chain", metavar="FILE", help="The other party's certificates.")]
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


def options_from(
    axes: Sequence[str] | None = None,
    settings: Sequence[str] | None = None,
    key: Path | None = None,
    chain: Path | None = None,
    **given: object,
) -> "Options":
    from cyclescout.common.documents import validate
    from cyclescout.explorer.keys import read_chain, read_key, read_key_file
    from cyclescout.explorer.options import Options

    given |= {
        "axes": axis_values("--axis", axes),
        "settings": dict(named_values("--set", settings, "role=server")),
        "key": key and read_key(read_key_file(key), str(key)),
        "chain": chain and read_chain(read_key_file(chain), str(chain)),
    }
    return validate(Options, given, "Options")


def target_from(given: str) -> "AnyTarget":
    """For commands that store nothing: the database is opened only to look for a stored target."""
    from cyclescout.explorer.host import load_any_target

    try:
        return load_any_target(given)
    except InputError:
        if Path(given).suffix.lower() == ".toml":
            raise
    from cyclescout.app.service.references import command_line_target
    from cyclescout.app.storage.database import Database

    with Database().transaction() as session:
        return command_line_target(session, given=given)


def simulated_target_from(given: str) -> "Target":
    from cyclescout.app.service.checks import simulated_target

    return simulated_target(target_from(given))
