"""Progress as server-sent events."""

from collections.abc import AsyncIterator, Callable
from contextlib import suppress

import anyio
from fastapi import APIRouter, Depends
from fastapi.concurrency import run_in_threadpool
from fastapi.sse import EventSourceResponse, ServerSentEvent
from pydantic_core import to_json
from sqlalchemy.orm import Session

from cyclescout.app.api.dependencies import TheService
from cyclescout.app.api.problems import documented
from cyclescout.app.errors import NotFoundError, StorageError
from cyclescout.app.storage.batches import BatchListing
from cyclescout.app.storage.jobs import Job

_POLL_S = 0.25
_RECONNECT_MS = 2000


def add_events_route(
    router: APIRouter, plural: str, name: str, load: Callable[[Session, str], Job | BatchListing]
) -> None:
    def read(id: str, service: TheService) -> Job | BatchListing:
        with service.reading() as session:
            return load(session, id)

    # The dependency answers 404 before a stream has begun.
    @router.get(
        f"/{plural}/{{id}}/events",
        name=f"watch_{name}",
        response_class=EventSourceResponse,
        dependencies=[Depends(read)],
        responses=documented(404),
    )
    async def watch(id: str, service: TheService) -> AsyncIterator[ServerSentEvent]:
        """The event `progress` at once and at each change, then `end`, or `deleted`.

        Each carries the whole state, without result or members, so a client that reconnects has missed nothing.
        """
        last = None
        while not service.stopping.is_set():
            with suppress(StorageError):
                try:
                    state = await run_in_threadpool(read, id, service)
                except NotFoundError:
                    yield ServerSentEvent(event="deleted", data={})
                    return
                if state != last:
                    event = "end" if state.is_finished else "progress"
                    yield ServerSentEvent(event=event, raw_data=to_json(state).decode(), retry=_RECONNECT_MS)
                if state.is_finished:
                    return
                last = state
            await anyio.sleep(_POLL_S)
