"""Signing in with one of the service's tokens."""

import re

from fastapi import APIRouter, Request, Response

from cyclescout.app.api import access, sessions
from cyclescout.app.api.dependencies import TheService
from cyclescout.app.dashboard.rendering import Posted, page, see

router = APIRouter()


@router.get(access.SIGN_IN_PATH)
def sign_in_form(request: Request, service: TheService, next: str = "/") -> Response:
    return page(request, "sign_in.html", next=next, error="") if service.settings.api_tokens else see("/")


@router.post(access.SIGN_IN_PATH)
def sign_in(request: Request, service: TheService, fields: Posted) -> Response:
    wanted = fields.get("next", "/")
    # Browsers take //host and /\host for another site, and skip tabs and line breaks on the way.
    response = see(wanted if re.fullmatch(r"/(?![/\\])[^\x00-\x1f\\]*", wanted) else "/")
    if sessions.sign_in(service, request, response, fields.get("token", "")):
        return response
    return page(request, "sign_in.html", 403, next=wanted, error="That is not one of this service's tokens.")


@router.post("/sign-out")
def sign_out(request: Request, service: TheService) -> Response:
    response = see(access.SIGN_IN_PATH)
    sessions.sign_out(service, request, response)
    return response
