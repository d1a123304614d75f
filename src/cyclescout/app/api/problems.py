"""Errors as RFC 9457 problem details. They never repeat a request's body, which may hold a key."""

import logging
from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import Annotated, Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from pydantic import AfterValidator, BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.routing import Match

from cyclescout.app.errors import ConflictError, FieldError, NotFoundError, QueueFullError, StorageError
from cyclescout.common.errors import InputError
from cyclescout.common.key_text import without_keys

logger = logging.getLogger(__name__)

MEDIA_TYPE = "application/problem+json"
_RETRY = {"Retry-After": "10"}
_MAX_FIELDS_SHOWN = 20
_Quoting = Annotated[str, AfterValidator(without_keys)]
"""Text that may quote a request."""


class FieldProblem(BaseModel):
    field: _Quoting = Field(description="Its path in the body, such as `options.verify`, or the parameter's name.")
    detail: _Quoting


class Problem(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    detail: _Quoting
    errors: list[FieldProblem] = Field(default_factory=list, description="Where single fields are at fault.")


def problem_response(
    status: int, detail: str, errors: Sequence[FieldProblem] = (), headers: Mapping[str, str] | None = None
) -> Response:
    problem = Problem(title=HTTPStatus(status).phrase, status=status, detail=detail, errors=list(errors))
    return Response(problem.model_dump_json(), status, headers, MEDIA_TYPE)


def database_problem(error: Exception) -> Response:
    """The cause names the database's address, so it goes only to the log."""
    logger.warning("%s", error)
    return problem_response(503, "The database cannot be reached. Try again shortly.", headers=_RETRY)


def status_of(error: Exception) -> int:
    """The one place where the application's errors get their HTTP status."""
    statuses = {NotFoundError: 404, ConflictError: 409, InputError: 422, QueueFullError: 429, StorageError: 503}
    return next((status for kind, status in statuses.items() if isinstance(error, kind)), 500)


def field_problems(errors: Sequence[Mapping[str, Any]]) -> list[FieldProblem]:
    """From pydantic's list of errors. The alternatives of one field are joined."""
    found: dict[str, list[str]] = {}
    for error in errors:
        # The names of a union's members stand in the path too.
        path = [str(part)[:80] for part in error["loc"] if not _is_type_name(part)]
        message = error["msg"].removeprefix("Value error, ").replace("Input should be", "expected").rstrip(".")
        found.setdefault(".".join(path), []).append(message)
    problems = (FieldProblem(field=field, detail=", or ".join(causes) + ".") for field, causes in found.items())
    return list(problems)[:_MAX_FIELDS_SHOWN]


def documented(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """For a route's `responses`."""
    content = {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
    return {status: {"description": HTTPStatus(status).phrase, "content": content} for status in statuses}


def handle_errors(app: FastAPI) -> None:
    for kind in (InputError, QueueFullError, StorageError, Exception):
        app.exception_handler(kind)(_application_problem)
    app.exception_handler(RequestValidationError)(_validation_problem)
    app.exception_handler(HTTPException)(_http_problem)


def _is_type_name(part: str | int) -> bool:
    return isinstance(part, str) and (part in ("int", "str") or part.startswith("constrained-") or "[" in part)


async def _application_problem(request: Request, error: Exception) -> Response:
    status = status_of(error)
    if status == 500:
        return problem_response(status, "Unexpected error. The server's log has the details.")
    if status == 503:
        return database_problem(error)
    errors = [FieldProblem(field=error.field, detail=str(error))] if isinstance(error, FieldError) else []
    return problem_response(status, str(error), errors, _RETRY if status == 429 else None)


async def _validation_problem(request: Request, error: RequestValidationError) -> Response:
    errors = field_problems([{**fault, "loc": fault["loc"][1:] or fault["loc"]} for fault in error.errors()])
    return problem_response(422, " ".join(f"{fault.field}: {fault.detail}" for fault in errors), errors)


async def _http_problem(request: Request, error: HTTPException) -> Response:
    headers = dict(error.headers or {})
    if error.status_code == 405:
        headers["Allow"] = ", ".join(_allowed_methods(request))
    return problem_response(error.status_code, error.detail, headers=headers)


def _allowed_methods(request: Request) -> list[str]:
    # The router names only those of the first route with this path.
    return [
        method
        for method in ("GET", "POST", "PUT", "DELETE")
        if any(route.matches({**request.scope, "method": method})[0] == Match.FULL for route in request.app.routes)
    ]
