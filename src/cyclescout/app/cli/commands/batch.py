"""`batch`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cyclescout.app.cli.arguments import JsonFlag
from cyclescout.common.errors import CyclescoutError

if TYPE_CHECKING:
    from cyclescout.app.service.context import Service

_POLL_S = 0.2
_MAX_WORKERS = 4


def batch(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="TOML or JSON: workloads, targets, bits, seeds, sweeps.")
    ],
    json: JsonFlag = False,
) -> None:
    """Run a matrix of explorations, and compare them."""
    from cyclescout.app.cli.terminal import print_json
    from cyclescout.app.cli.views.batch import print_batch
    from cyclescout.app.service.context import Service
    from cyclescout.app.service.parsing import read_batch_file
    from cyclescout.app.service.submission import submit_batch
    from cyclescout.app.storage.batches import load_batch

    request, service = read_batch_file(file), Service()
    with service.writing() as session:
        batch_id = submit_batch(session, settings=service.settings, request=request, folder=file.parent).id
    _run(service, batch_id)
    with service.reading() as session:
        finished = load_batch(session, batch_id=batch_id)
    (print_json if json else print_batch)(finished)
    if missing := finished.member_count - finished.counts["succeeded"]:
        raise CyclescoutError(f"{missing} of {finished.member_count} members have no result.")


def _run(service: "Service", batch_id: str) -> None:
    """Here or, with a broker set, on its workers. Ctrl-C cancels the members that have not ended."""
    import logging
    from contextlib import suppress
    from time import sleep

    from cyclescout.app.cli.terminal import progress_bars
    from cyclescout.app.errors import ConflictError, StorageError
    from cyclescout.app.logs import configure_logging
    from cyclescout.app.storage.batches import cancel_batch, load_batch_progress
    from cyclescout.app.workers.background import keeping_jobs_moving
    from cyclescout.common.parallel import core_count

    configure_logging(logging.WARNING)
    # Calibration is mostly Python, which only separate processes spread over the cores.
    workers = min(core_count(), _MAX_WORKERS)
    try:
        with keeping_jobs_moving(service, local_workers=workers, batch_id=batch_id), progress_bars() as progress:
            while True:
                with suppress(StorageError), service.reading() as session:
                    state = load_batch_progress(session, batch_id=batch_id)
                    progress(f"{state.name} ({state.id})", state.finished_count, state.member_count)
                    if state.is_finished:
                        return
                sleep(_POLL_S)
    except KeyboardInterrupt:
        with suppress(ConflictError), service.writing() as session:
            cancel_batch(session, batch_id=batch_id)
