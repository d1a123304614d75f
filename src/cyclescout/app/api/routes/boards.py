"""/bench and /boards"""

from typing import Annotated
from urllib.parse import quote

from fastapi import Depends, Query, Request, Response

from cyclescout.app.api.dependencies import TheService, api_router, locate
from cyclescout.app.api.problems import documented
from cyclescout.app.service import boards
from cyclescout.app.service.boards import BoardSummary
from cyclescout.app.service.requests import DEFAULT_SPACE
from cyclescout.common.documents import validate
from cyclescout.explorer.boards import BoardFacts, plan_bench

router = api_router("boards")

_LOG_BODY = {"requestBody": {"required": True, "content": {"text/plain": {"schema": {"type": "string"}}}}}


@router.get("/bench", response_class=Response, responses={200: {"content": {"application/zip": {}}}})
def get_bench(
    space: Annotated[str, Query(description="The space whose routines to time.")] = DEFAULT_SPACE,
    bits: Annotated[int | None, Query(description="The longest key to serve, in place of the space's own.")] = None,
) -> Response:
    """A portable C bench to run on a board, as a ZIP file with a README."""
    bench = plan_bench(space, bits)
    disposition = f'attachment; filename="cyclescout-bench-{bench.space}-{bench.key_bits}.zip"'
    return Response(bench.zipped(), media_type="application/zip", headers={"Content-Disposition": disposition})


async def _body(request: Request) -> bytes:
    return await request.body()


@router.post("/boards", status_code=201, responses=documented(409, 413), openapi_extra=_LOG_BODY)
def add_board(
    log: Annotated[bytes, Depends(_body)],
    service: TheService,
    response: Response,
    name: str,
    clock_hz: Annotated[int, Query(description="The counter's frequency.")],
    description: str = "",
    energy_pj_per_cycle: float | None = None,
    replace: Annotated[bool, Query(description="Replace another target of the same name.")] = False,
) -> BoardSummary:
    """Fit what a bench printed, and store the board as a target. Several logs go one after another in the body."""
    stated = {"name": name, "description": description, "clock_hz": clock_hz}
    facts = validate(BoardFacts, {**stated, "energy_pj_per_cycle": energy_pj_per_cycle}, "The query")
    report = boards.add_board(service, facts=facts, logs={"The log": log}, replace=replace)
    locate(response, f"boards/{quote(facts.name, safe='')}")
    return BoardSummary.of(report)


@router.get("/boards/{name:path}", responses=documented(404))
def get_board(name: str, service: TheService) -> BoardSummary:
    """Its calibrations, missing calls, outliers and error on whole operations. `/targets/{name}` has its readings."""
    return BoardSummary.of(boards.review_board(service, name=name))
