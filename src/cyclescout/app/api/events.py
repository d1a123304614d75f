"""Progress as server-sent events."""

from collections.abc import AsyncIterator, Callable
from contextlib import suppress

import anyio
from fastapi.concurrency import run_in_threadpool
from fastapi.sse import ServerSentEvent
from pydantic_core import to_json
from sqlalchemy.orm import Session

from cyclescout.app.errors import NotFoundError, StorageError
from cyclescout.app.service.context import Service
from cyclescout.app.storage.batches import BatchListing
from cyclescout.app.storage.jobs import Job

_POLL_S = 0.25
_RECONNECT_MS = 2000


async def progress_events(
    service: Service, load: Callable[[Session], Job | BatchListing]
) -> AsyncIterator[ServerSentEvent]:
    """`progress` at once and at each change, then `end`, or `deleted`.

    Each carries the whole state, so a client that reconnects has missed nothing.
    """

    def read() -> Job | BatchListing:
        with service.reading() as session:
            return load(session)

    last = None
    while not service.stopping.is_set():
        with suppress(StorageError):
            try:
                state = await run_in_threadpool(read)
            except NotFoundError:
                yield ServerSentEvent(event="deleted", data={})
                return
            if state != last:
                name = "end" if state.is_finished else "progress"
                yield ServerSentEvent(event=name, raw_data=to_json(state).decode(), retry=_RECONNECT_MS)
            if state.is_finished:
                return
            last = state
        await anyio.sleep(_POLL_S)
