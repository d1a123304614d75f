"""The processors on offer, and adding one."""

import tomli_w
from fastapi import APIRouter, Request, Response

from cyclescout.app.api.dependencies import TheService
from cyclescout.app.dashboard.controls import kept
from cyclescout.app.dashboard.rendering import Posted, page, see
from cyclescout.app.service.context import Service
from cyclescout.app.service.references import add_target, is_builtin_target, list_targets, remove_target
from cyclescout.app.storage.specs import AnyTarget
from cyclescout.common.errors import InputError

router = APIRouter(prefix="/targets")


@router.get("")
def targets(request: Request, service: TheService) -> Response:
    return _page(request, service, 200, "", "")


@router.post("")
def add(request: Request, service: TheService, fields: Posted) -> Response:
    text = fields.get("toml", "")
    try:
        with service.writing() as session:
            add_target(session, given=text, replace="replace" in fields)
    except InputError as error:
        return _page(request, service, 422, kept(text), str(error))
    return see("/targets")


@router.post("/delete")
def delete(service: TheService, fields: Posted) -> Response:
    with service.writing() as session:
        remove_target(session, name=fields.get("name", ""))
    return see("/targets")


def _page(request: Request, service: Service, status: int, text: str, error: str) -> Response:
    with service.reading() as session:
        found = [(each, is_builtin_target(each.name), _as_toml(each)) for each in list_targets(session)]
    return page(request, "targets.html", status, targets=found, text=text, error=error)


def _as_toml(target: AnyTarget) -> str:
    """Without a board's readings, which are thousands."""
    return tomli_w.dumps(target.model_dump(mode="json", exclude_defaults=True, exclude={"readings"}))
