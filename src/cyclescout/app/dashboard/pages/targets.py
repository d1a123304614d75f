"""The processors on offer, and adding one."""

import tomli_w
from fastapi import APIRouter, Request, Response

from cyclescout.app.api.dependencies import TheService
from cyclescout.app.dashboard.rendering import Posted, page, see, url
from cyclescout.app.errors import ConflictError
from cyclescout.app.service.context import Service
from cyclescout.app.service.references import add_target, list_targets, remove_target, resolve_target
from cyclescout.app.storage.targets import find_target, stored_targets
from cyclescout.common.errors import InputError
from cyclescout.explorer.platforms.kinds import AnyTarget
from cyclescout.native.targets import timing_check

router = APIRouter(prefix="/targets")


@router.get("")
def targets(request: Request, service: TheService, added: str = "") -> Response:
    return _page(request, service, 200, added=added)


@router.post("")
def add(request: Request, service: TheService, fields: Posted) -> Response:
    text = fields.get("toml", "")
    # Agreeing to replace one target is no leave to replace another, if the text was changed meanwhile.
    agreed = fields.get("replace")
    try:
        with service.writing() as session:
            may_replace = agreed is not None and resolve_target(session, given=text).name == agreed
            return see(url("/targets", added=add_target(session, given=text, replace=may_replace).name))
    except ConflictError as error:
        with service.reading() as session:
            stored = find_target(session, name=resolve_target(session, given=text).name)
        return _page(request, service, 422, text=text, error=str(error), replaceable=stored.name if stored else "")
    except InputError as error:
        return _page(request, service, 422, text=text, error=str(error))


@router.post("/delete")
def delete(service: TheService, fields: Posted) -> Response:
    with service.writing() as session:
        remove_target(session, name=fields.get("name", ""))
    return see("/targets")


def _page(request: Request, service: Service, status: int, **stated: str) -> Response:
    """The target that was just added comes first, then the user's others."""
    context = dict.fromkeys(("added", "text", "error", "replaceable"), "") | stated
    with service.reading() as session:
        stored = {target.name for target in stored_targets(session)}
        found = [(target, target.name not in stored, _as_toml(target)) for target in list_targets(session)]
    found.sort(key=lambda listed: (listed[0].name != context["added"], listed[1]))
    return page(request, "targets.html", status, targets=found, timing_check=timing_check, **context)


def _as_toml(target: AnyTarget) -> str:
    """Without a board's readings, which are thousands."""
    return tomli_w.dumps(target.model_dump(mode="json", exclude_defaults=True, exclude={"readings"}))
