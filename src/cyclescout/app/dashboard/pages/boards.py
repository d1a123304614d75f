"""Calibrating from a real board: download its bench, upload its log, and see how well that fits."""

from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Depends, Request, Response
from starlette.datastructures import UploadFile

from cyclescout.app.api.dependencies import TheService
from cyclescout.app.api.routes.boards import get_bench
from cyclescout.app.dashboard.board_form import BoardForm, bench_title, benches_by_name, workloads_by_benches
from cyclescout.app.dashboard.forms import go_on, is_live, update
from cyclescout.app.dashboard.rendering import page, text_fields, url
from cyclescout.app.errors import ConflictError, FieldError, blaming
from cyclescout.app.service.boards import add_board, review_board
from cyclescout.app.service.context import Service
from cyclescout.app.service.references import is_builtin_target
from cyclescout.app.storage.targets import find_target
from cyclescout.common.quantities import BITS
from cyclescout.explorer.platforms.boards.schema import BoardFacts
from cyclescout.explorer.spaces import SPACES
from cyclescout.native.meters.board.log import MAX_LOG_BYTES

router = APIRouter()
_MAX_LOGS = 32


async def _uploaded(request: Request) -> BoardForm:
    logs: dict[str, bytes] = {}
    async with request.form(max_files=_MAX_LOGS) as form:
        for _, value in form.multi_items():
            if isinstance(value, UploadFile) and value.filename:
                label = value.filename[:80]
                logs[f"{label} ({len(logs) + 1})" if label in logs else label] = await value.read()
        return BoardForm(text_fields(form), logs)


@router.get("/boards")
def new_board(request: Request) -> Response:
    """Its query fills it in."""
    return _whole(request, BoardForm(request.query_params), 200)


@router.get("/bench")
def download_bench(
    request: Request, service: TheService, space: str = "", bits: str = "", parameter_set: str = "", board: str = ""
) -> Response:
    form = BoardForm(request.query_params)
    with form.noting_errors(), blaming("bits"):
        if (size := BITS.parse(bits)) is None and bits.strip():
            raise FieldError("bits", "expected a whole number.")
        return get_bench(service, space, size or None, parameter_set or None, board or None)
    return _whole(request, form, 422)


@router.post("/boards")
def upload(request: Request, service: TheService, form: Annotated[BoardForm, Depends(_uploaded)]) -> Response:
    with form.noting_errors():
        if (facts := form.facts()) and _added(service, form, facts):
            return go_on(request, form, f"/boards/{quote(facts.name, safe='')}")
    return update(request, form, "new_board_answer.html") if is_live(request) else _whole(request, form, 422)


@router.get("/boards/{name:path}")
def board(name: str, request: Request, service: TheService) -> Response:
    report = review_board(service, name=name)
    clocks = {"clock_hz": report.board.clock_hz, "counter_hz": report.board.counter_hz}
    megahertz = {field: f"{hertz / 1e6:.12g}" for field, hertz in clocks.items() if hertz}
    return page(request, "board.html", report=report, another_bench=url("/boards", name=name, **megahertz))


def _added(service: Service, form: BoardForm, facts: BoardFacts) -> bool:
    if is_builtin_target(facts.name):
        raise FieldError("name", f"{facts.name} is the name of a built-in target. Choose another.")
    try:
        agreed = {name: form.fields.get(name) == facts.name for name in ("replace", "update")}
        add_board(service, facts=facts, logs=form.logs, **agreed)
    except ConflictError as error:
        with service.reading() as session:
            form.stored = find_target(session, name=facts.name)
        if form.stored is None:
            raise
        form.question = str(error)
        return False
    return True


def _whole(request: Request, form: BoardForm, status: int) -> Response:
    needs = {"needed": workloads_by_benches(), "bench_title": bench_title, "spaces": SPACES.values()}
    return page(request, "new_board.html", status, form=form, max_bytes=MAX_LOG_BYTES, named=benches_by_name(), **needs)
