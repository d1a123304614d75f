"""Joins the pages, their static files and their errors to the web application."""

import inspect
from collections.abc import Awaitable, Callable
from http import HTTPStatus
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.staticfiles import StaticFiles

from cyclescout.app.api.access import STATIC_PATH
from cyclescout.app.api.problems import MEDIA_TYPE, Problem
from cyclescout.app.dashboard.pages import (
    batch,
    boards,
    calibration,
    comparison,
    configuration,
    exploration,
    home,
    new,
    new_study,
    sign_in,
    space,
    study,
    targets,
)
from cyclescout.app.dashboard.rendering import page
from cyclescout.app.reports.templating import ASSETS


def add_dashboard(app: FastAPI) -> None:
    """Call it once the API's error handlers are in place."""
    # The forms come first, so that /explorations/new is not taken for an id.
    results = (new, new_study, home, exploration, configuration, comparison, batch, study, calibration)
    for module in (*results, space, targets, boards, sign_in):
        app.include_router(module.router, include_in_schema=False)
    app.mount(f"{STATIC_PATH}/shared", StaticFiles(directory=ASSETS))
    app.mount(STATIC_PATH, StaticFiles(directory=Path(__file__).parent / "static"))
    for kind, handler in app.exception_handlers.items():
        app.exception_handlers[kind] = _as_page_for_browsers(handler)


def _as_page_for_browsers(handler: Callable[..., Any]) -> Callable[[Request, Exception], Awaitable[Any]]:
    async def handle(request: Request, error: Exception) -> Any:
        answer = handler(request, error)
        response: Response | None = await answer if inspect.isawaitable(answer) else answer
        is_browser = "text/html" in request.headers.get("accept", "") and not request.url.path.startswith("/api/")
        if response is None or response.media_type != MEDIA_TYPE or not is_browser:
            return response
        problem = Problem.model_validate_json(bytes(response.body))
        return page(request, "error.html", problem.status, problem=problem, heading=HTTPStatus(problem.status).phrase)

    return handle
