"""`cache info` and `cache prune`."""

from typing import Annotated

import typer

from cyclescout.app.cli.arguments import JsonFlag

cache = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="See and free the space that the cache takes.")


@cache.command()
def info(json: JsonFlag = False) -> None:
    """Show where the cache is, what it holds, and its cap."""
    from cyclescout.app.cli.terminal import console, print_json, table
    from cyclescout.app.storage.cache_usage import cache_usage
    from cyclescout.app.storage.database import Database

    usage = cache_usage(Database(only_reading=True))
    if json:
        print_json(usage)
        return
    console().print(
        f"{usage.folder} holds {_size(usage.size_bytes)}, of {_size(usage.cap_bytes)} at most.", soft_wrap=True
    )
    rows = table("Kind", ">Entries", ">Size")
    for kind, share in (usage.kinds | {"in the database": usage.database}).items():
        if share.count:
            rows.add_row(kind, f"{share.count:,}", _size(share.size_bytes))
    if rows.row_count:
        console().print(rows)


@cache.command()
def prune(
    max_size: Annotated[
        str | None, typer.Option(metavar="BYTES", help="Keep at most this much, as in 500M, in place of the cap.")
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Empty the cache.")] = False,
    json: JsonFlag = False,
) -> None:
    """Remove what was not used for 30 days, and what is over the cap. Results stay."""
    from cyclescout.app.cli.terminal import print_json
    from cyclescout.app.storage.cache_usage import prune_caches
    from cyclescout.app.storage.database import Database
    from cyclescout.common.cache_size import cap_bytes
    from cyclescout.common.errors import InputError
    from cyclescout.common.quantities import BYTES

    max_bytes = cap_bytes() if max_size is None else BYTES.read("--max-size", max_size)
    if max_bytes < 0:
        raise InputError("--max-size cannot be negative.")
    pruned = prune_caches(Database(), max_bytes=0 if everything else max_bytes)
    if json:
        print_json(pruned)
        return
    print(f"Removed {pruned.removed_count:,} entries, which freed {_size(pruned.freed_bytes)}.")
    if pruned.kept_bytes:
        print(f"{_size(pruned.kept_bytes)} are left; --all removes them too.")


def _size(size_bytes: int) -> str:
    return f"{size_bytes / (1 << 20):,.1f} MiB"
