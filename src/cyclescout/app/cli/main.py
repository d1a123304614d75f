"""Joins the commands, and turns errors into exit statuses."""

import gc
import os
import sys
from typing import Annotated

import typer

from cyclescout.app.cli.commands import (
    backup,
    batch,
    bench,
    cache,
    calibrate,
    catalogue,
    choose,
    compare,
    explore,
    export,
    history,
    key,
    measure,
    reproduce,
    serve,
    simulate,
    study,
    swipe,
)
from cyclescout.app.errors import CheckFailedError
from cyclescout.app.garbage import collect_rarely
from cyclescout.app.key_guards import hide_keys_on_stderr, refuse_key_in_arguments
from cyclescout.common.errors import CyclescoutError, InputError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command()(explore.explore)
app.command()(choose.choose)
app.command()(simulate.simulate)
app.command()(measure.measure)
app.command()(swipe.swipe)
app.command()(calibrate.calibrate)
app.command()(batch.batch)
app.command()(study.study)
app.command()(reproduce.reproduce)
app.add_typer(bench.bench, name="bench")
app.command(context_settings={"ignore_unknown_options": True})(key.key)  # So that a pasted key is not echoed.
app.command()(catalogue.targets)
app.command()(catalogue.workloads)
app.command()(catalogue.space)
app.command("list")(history.list_stored)
app.command()(history.show)
app.command()(compare.compare)
app.command()(export.export)
app.command()(backup.backup)
app.add_typer(cache.cache, name="cache")
app.command()(serve.serve)
app.command()(serve.worker)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"cyclescout {version('cyclescout')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    """Find the fastest way to compute TLS's cryptography on a small processor."""


def main() -> None:
    # The matrices are tiny, and idle BLAS threads would spin on the cores that tracing needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Pydantic would read the metadata of every installed package in search of plugins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    collect_rarely()
    hide_keys_on_stderr()
    try:
        refuse_key_in_arguments(sys.argv[1:])
        app()
    except CheckFailedError as error:
        print(f"Check failed: {error}", file=sys.stderr)
        sys.exit(3)
    except (CyclescoutError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
    finally:
        gc.freeze()  # Spares the collections at exit.
