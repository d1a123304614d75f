"""Calibrating from a real board: download its bench, upload its log, and see how well that fits."""

from dataclasses import dataclass, field
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Depends, Request, Response
from pydantic import ValidationError
from starlette.datastructures import UploadFile

from cyclescout.app.api.dependencies import TheService
from cyclescout.app.api.routes.boards import get_bench
from cyclescout.app.dashboard.rendering import page, see
from cyclescout.app.dashboard.typed_text import number_or_word
from cyclescout.app.errors import ConflictError, FieldError
from cyclescout.app.limits import MAX_BODY_BYTES
from cyclescout.app.service.boards import add_board, review_board
from cyclescout.common.errors import InputError
from cyclescout.explorer.boards import BoardFacts
from cyclescout.explorer.spaces import SPACES

router = APIRouter()
_MAX_LOGS = 32
_EXPECTED = {
    "name": "Give the board a name of up to 64 characters.",
    "description": "Use up to 2,000 characters.",
    "clock_hz": "Give the counter's frequency in megahertz, such as 240.",
    "energy_pj_per_cycle": "Give a number above zero, or leave it empty.",
}


@dataclass
class _Form:
    fields: dict[str, str] = field(default_factory=dict)
    logs: dict[str, bytes] = field(default_factory=dict)


async def _uploaded(request: Request) -> _Form:
    found = _Form()
    async with request.form(max_files=_MAX_LOGS) as form:
        for name, value in form.multi_items():
            if not isinstance(value, UploadFile):
                found.fields[name] = value.strip()
            elif value.filename:
                label = value.filename[:80]
                found.logs[f"{label} ({len(found.logs) + 1})" if label in found.logs else label] = await value.read()
    return found


@router.get("/boards")
def new_board(request: Request) -> Response:
    return _form_page(request, 200, {}, {})


@router.get("/bench")
def download_bench(request: Request, space: str = "", bits: str = "") -> Response:
    size = number_or_word(bits) if bits.strip() else None
    try:
        if not isinstance(size, int | None):
            raise InputError("Give a whole number of bits, or leave it empty.")
        return get_bench(space, size)
    except InputError as error:
        return _form_page(request, 422, {"space": space, "bits": bits}, {"bits": str(error)})


@router.post("/boards")
def upload(request: Request, service: TheService, form: Annotated[_Form, Depends(_uploaded)]) -> Response:
    try:
        facts = _facts(form.fields)
        if not form.logs:
            raise FieldError("log", "Choose the file that holds what the bench printed.")
        add_board(service, facts=facts, logs=form.logs, replace="replace" in form.fields)
    except (FieldError, ConflictError) as error:
        blamed = error.field if isinstance(error, FieldError) else "name"
        return _form_page(request, 422, form.fields, {blamed: str(error)})
    return see(f"/boards/{quote(facts.name, safe='')}")


@router.get("/boards/{name:path}")
def board(name: str, request: Request, service: TheService) -> Response:
    return page(request, "board.html", report=review_board(service, name=name))


def _facts(fields: dict[str, str]) -> BoardFacts:
    megahertz, energy = (number_or_word(fields.get(name, "")) for name in ("clock_hz", "energy_pj_per_cycle"))
    stated = {
        "name": fields.get("name", ""),
        "description": fields.get("description", ""),
        "clock_hz": None if isinstance(megahertz, str) else round(megahertz * 10**6),
        "energy_pj_per_cycle": None if energy == "" else energy,
    }
    try:
        return BoardFacts.model_validate(stated)
    except ValidationError as error:
        name = str(error.errors()[0]["loc"][0])
        raise FieldError(name, _EXPECTED[name]) from None


def _form_page(request: Request, status: int, fields: dict[str, str], errors: dict[str, str]) -> Response:
    context = {"spaces": SPACES.values(), "max_bytes": MAX_BODY_BYTES}
    return page(request, "new_board.html", status, fields=fields, errors=errors, **context)
