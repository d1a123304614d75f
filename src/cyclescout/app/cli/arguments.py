"""The arguments that several commands share."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cyclescout.app.pairs import axis_values, named_values
from cyclescout.common.errors import InputError

if TYPE_CHECKING:
    from cyclescout.explorer.options import Options
    from cyclescout.explorer.platforms.kinds import AnyTarget
    from cyclescout.native.targets import Target

WorkloadArgument = Annotated[str, typer.Argument(metavar="WORKLOAD", help="A built-in name, or a TOML file.")]
TargetOption = Annotated[
    str, typer.Option("--target", metavar="T", help="A built-in name, a part number or a TOML file.")
]
SeedOption = Annotated[int, typer.Option("--seed", metavar="N", help="Chooses the keys and the data.")]
BitsOption = Annotated[int | None, typer.Option("--bits", metavar="N", help="The key size, in place of the usual one.")]
ParameterSetOption = Annotated[
    str | None, typer.Option("--parameter-set", metavar="NAME", help="Such as rsa-3072, in place of the usual one.")
]
AxisOption = Annotated[
    list[str] | None,
    typer.Option("--axis", metavar="NAME=V1,V2", help="Take only these values of [STAGE.]AXIS. May be repeated."),
]
SetOption = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="A setting as `workloads` lists, or STAGE.bits. May be repeated."),
]
KeyOption = Annotated[
    list[Path] | None,
    typer.Option("--key", metavar="FILE", help="Your own key, certificate or Diffie-Hellman group. May be repeated."),
]
ChainOption = Annotated[
    list[Path] | None, typer.Option("--chain", metavar="FILE", help="The other party's certificates. May be repeated.")
]
IncludeUnsafeFlag = Annotated[bool, typer.Option("--include-unsafe", help="Also rank rows that leak secrets.")]
VerifyOption = Annotated[
    str, typer.Option("--verify", metavar="N|all", help="How many of each stage's best programs to simulate.")
]
JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON value and nothing else.")]
TopOption = Annotated[int, typer.Option("--top", metavar="N", min=1, help="How many rows of each table to print.")]


def _use_gcc(named: str | None) -> str | None:
    if named is not None:
        from cyclescout.native.toolchain.cross import use_gcc

        use_gcc(named)
    return named


GccOption = Annotated[
    str | None,
    typer.Option("--gcc", metavar="PROGRAM", help="Your GCC, in place of the bundled compiler.", callback=_use_gcc),
]


def _checked_name(text: str | None) -> str | None:
    if text is None:
        return None
    from pydantic import TypeAdapter, ValidationError

    from cyclescout.common.documents import Name

    try:
        return TypeAdapter(Name).validate_python(text.strip())
    except ValidationError:
        raise InputError("--name takes 1 to 64 printable characters.") from None


NameOption = Annotated[
    str | None, typer.Option("--name", metavar="NAME", help="What to call it in lists.", callback=_checked_name)
]


def count_or_all(text: str) -> int | str:
    if text.lower() == "all":
        return "all"
    if not (text.isascii() and text.isdigit() and len(text) <= 5):
        raise InputError(f"--verify takes a number from 0 to 99999, or all, not {text[:80]!r}.")
    return int(text)


def options_from(
    axes: Sequence[str] | None = None,
    settings: Sequence[str] | None = None,
    key: Sequence[Path] | None = None,
    chain: Sequence[Path] | None = None,
    **given: object,
) -> "Options":
    from cyclescout.common.documents import validate
    from cyclescout.explorer.keys import read_chain_files, read_keys
    from cyclescout.explorer.options import Options

    given |= {
        "axes": axis_values("--axis", axes),
        "settings": dict(named_values("--set", settings, "role=server")),
        "key": read_keys(key_files(key)),
        "chain": read_chain_files(key_files(chain)) if chain else None,
    }
    return validate(Options, given, "Options")


def key_files(paths: Sequence[Path] | None) -> list[tuple[bytes, str]]:
    from cyclescout.explorer.keys import read_key_file

    return [(read_key_file(path), str(path)) for path in paths or ()]


def target_from(given: str) -> "AnyTarget":
    """For commands that store nothing: the database is opened only to look for a stored target."""
    from cyclescout.explorer.platforms.kinds import load_any_target

    try:
        target = load_any_target(given)
        # A stored target may have a name that reads as a part number.
        if target.name == given or Path(given).exists():
            return target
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
