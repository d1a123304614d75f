"""Joins the pages, their static files and their errors to the web application."""

from collections.abc import Awaitable
from pathlib import Path
from typing import cast

from fastapi import FastAPI, Request, Response
from fastapi.staticfiles import StaticFiles

from cyclescout.app.api.access import STATIC_PATH
from cyclescout.app.dashboard.error_pages import ErrorPages, as_page, is_navigation
from cyclescout.app.dashboard.pages import (
    batch,
    boards,
    calibration,
    choose,
    comparison,
    configuration,
    exploration,
    home,
    jobs,
    measurement,
    new,
    new_study,
    sign_in,
    space,
    study,
    targets,
)
from cyclescout.app.reports.templating import ASSETS


def add_dashboard(app: FastAPI) -> None:
    """Call it once the API's error handlers, and the middleware that refuses requests, are in place."""
    # The forms come first, so that /explorations/new is not taken for an id.
    results = (new, new_study, home, jobs, exploration, configuration, comparison, batch, study, calibration)
    for module in (*results, choose, measurement, space, targets, boards, sign_in):
        app.include_router(module.router, include_in_schema=False)
    app.mount(f"{STATIC_PATH}/shared", StaticFiles(directory=ASSETS))
    app.mount(STATIC_PATH, StaticFiles(directory=Path(__file__).parent / "static"))
    app.add_middleware(ErrorPages)
    # An unexpected error is answered outside all middleware.
    answer_unexpected = app.exception_handlers[Exception]

    @app.exception_handler(Exception)
    async def unexpected(request: Request, error: Exception) -> Response:
        problem = await cast(Awaitable[Response], answer_unexpected(request, error))
        return as_page(request, bytes(problem.body), problem.headers) if is_navigation(request) else problem
