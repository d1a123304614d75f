"""/bench and /boards"""

from typing import Annotated
from urllib.parse import quote

from fastapi import Query, Response

from cyclescout.app.api.dependencies import RawBody, TheService, api_router, locate
from cyclescout.app.api.problems import documented
from cyclescout.app.service import boards
from cyclescout.app.service.boards import BoardSummary
from cyclescout.app.service.requests import DEFAULT_SPACE
from cyclescout.common.documents import validate
from cyclescout.explorer.platforms.boards.bench import plan_bench
from cyclescout.explorer.platforms.boards.schema import BoardFacts
from cyclescout.explorer.platforms.boards.standing import remainder_of

router = api_router("boards")

_LOG_BODY = {"requestBody": {"required": True, "content": {"text/plain": {"schema": {"type": "string"}}}}}


@router.get("/bench", response_class=Response, responses={200: {"content": {"application/zip": {}}}, **documented(404)})
def get_bench(
    service: TheService,
    space: Annotated[str, Query(description="The space whose routines to time.")] = DEFAULT_SPACE,
    bits: Annotated[int | None, Query(description="The longest key to serve, in place of the space's own.")] = None,
    parameter_set: Annotated[str | None, Query(description="Such as `rsa-3072`, in place of `bits`.")] = None,
    board: Annotated[str | None, Query(description="Time only what has changed since its readings.")] = None,
) -> Response:
    """A portable C bench to run on a board, as a ZIP file with a README."""
    bench = plan_bench(space, bits, parameter_set=parameter_set)
    if board is not None:
        bench = remainder_of(bench, boards.board_named(service, name=board))
    disposition = f'attachment; filename="cyclescout-bench-{bench.space}-{bench.id.parameter_set}.zip"'
    return Response(bench.zipped(), media_type="application/zip", headers={"Content-Disposition": disposition})


@router.post("/boards", status_code=201, responses=documented(409, 413), openapi_extra=_LOG_BODY)
def add_board(
    log: RawBody,
    service: TheService,
    response: Response,
    name: str,
    clock_hz: Annotated[int | str, Query(description="The core's clock, as 240000000 or 240 MHz.")],
    counter_hz: Annotated[int | str | None, Query(description="The counter's, if it is not the core's clock.")] = None,
    description: str = "",
    energy_pj_per_cycle: float | str | None = None,
    update: Annotated[bool, Query(description="Overwrite what differs in a board of the same name.")] = False,
    replace: Annotated[bool, Query(description="Replace a target of the same name, with all its benches.")] = False,
) -> BoardSummary:
    """Fit what a bench printed, and store it as a board, or add it to one. Logs may follow one another in the body."""
    stated = {"name": name, "description": description, "clock_hz": clock_hz, "counter_hz": counter_hz}
    facts = validate(BoardFacts, {**stated, "energy_pj_per_cycle": energy_pj_per_cycle}, "The query")
    report = boards.add_board(service, facts=facts, logs={"The log": log}, replace=replace, update=update)
    locate(response, f"boards/{quote(facts.name, safe='')}")
    return BoardSummary.of(report)


@router.get("/boards/{name:path}", responses=documented(404))
def get_board(name: str, service: TheService) -> BoardSummary:
    """Its calibrations, missing calls, outliers and error on whole operations. `/targets/{name}` has its readings."""
    return BoardSummary.of(boards.review_board(service, name=name))
