"""What several routes share."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Depends, Header, Query, Request, Response

from cyclescout.app.api.bodies import TableRoute
from cyclescout.app.api.problems import documented
from cyclescout.app.limits import MAX_PAGE_ITEMS
from cyclescout.app.pairs import axis_values
from cyclescout.app.service.context import Service
from cyclescout.explorer.spaces.space import Value

API_PREFIX = "/api/v1"
SUBMISSION_PROBLEMS = documented(413, 415, 429)


def api_router(tag: str) -> APIRouter:
    problems = documented(401, 403, 422, 503)
    return APIRouter(prefix=API_PREFIX, tags=[tag], route_class=TableRoute, responses=problems)


def locate(response: Response, path: str) -> None:
    response.headers["Location"] = f"{API_PREFIX}/{path}"


# These are coroutines because FastAPI would run each plain function in a thread of its own.
async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


@dataclass(frozen=True)
class Window:
    limit: int
    offset: int


async def _window(
    limit: Annotated[int, Query(ge=1, le=MAX_PAGE_ITEMS, description="How many items to return.")] = 50,
    offset: Annotated[int, Query(ge=0, le=10**9, description="How many to skip first.")] = 0,
) -> Window:
    return Window(limit, offset)


async def _axes(
    axis: Annotated[
        list[str] | None, Query(description="`NAME=V1,V2` takes only these values of an axis. May be repeated.")
    ] = None,
) -> dict[str, list[Value]]:
    return axis_values("axis", axis)


async def _body(request: Request) -> bytes:
    return await request.body()


RawBody = Annotated[bytes, Depends(_body)]
TheService = Annotated[Service, Depends(_service)]
Paging = Annotated[Window, Depends(_window)]
AxisFilter = Annotated[dict[str, list[Value]], Depends(_axes)]
IdempotencyKey = Annotated[
    str | None,
    Header(
        alias="Idempotency-Key",
        min_length=1,
        max_length=255,
        description="The same request with the same key gives the first one's answer, and starts nothing.",
    ),
]
