"""Builds the web application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Any

from anyio import CapacityLimiter
from fastapi import FastAPI
from fastapi_offline import FastAPIOffline

from cyclescout.app.api import monitoring
from cyclescout.app.api.access import AccessControl
from cyclescout.app.api.bodies import BodyLimit
from cyclescout.app.api.key_guard import KeyGuard
from cyclescout.app.api.problems import Problem, handle_errors
from cyclescout.app.api.routes import (
    batches,
    boards,
    calibrations,
    catalogue,
    choices,
    explorations,
    measurements,
    rankings,
    reports,
    studies,
)
from cyclescout.app.dashboard.site import add_dashboard
from cyclescout.app.service.context import Service
from cyclescout.app.workers.background import keeping_jobs_moving

_DESCRIPTION = """Finds the fastest way to compute TLS's cryptography on a small processor.

Work is queued: a POST answers 202 with a `Location` to poll. Bodies are JSON or TOML, and errors are RFC 9457 problem
details. Every count of cycles says whether it is estimated, simulated or measured."""


def create_app(service: Service | None = None, *, local_workers: int = 1) -> FastAPI:
    """Jobs move only while the application's lifespan runs. With a broker set, there are no local workers."""
    service = service or Service()

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        with keeping_jobs_moving(service, local_workers=local_workers, exports=not service.settings.broker_url):
            yield

    app = FastAPIOffline(
        title="Cyclescout",
        description=_DESCRIPTION,
        version=version("cyclescout"),
        lifespan=lifespan,
        redoc_url=None,
        static_url="/docs/assets",
        swagger_ui_parameters={"validatorUrl": None},
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.service, app.state.metrics = service, monitoring.create_registry(service)
    app.state.health_threads, app.state.export_threads = CapacityLimiter(2), CapacityLimiter(2)
    jobs = (explorations, rankings, reports, batches, choices, studies, measurements, calibrations)
    for module in (*jobs, catalogue, boards, monitoring):
        app.include_router(module.router)

    handle_errors(app)
    # The last one added sees a request first.
    app.add_middleware(BodyLimit)
    app.add_middleware(AccessControl, service=service)
    add_dashboard(app)
    app.add_middleware(KeyGuard)
    app.add_middleware(monitoring.RequestTiming, registry=app.state.metrics)
    _complete_openapi(app, has_tokens=bool(service.settings.api_tokens))
    return app


def _complete_openapi(app: FastAPI, *, has_tokens: bool) -> None:
    """Add what FastAPI cannot see, because handlers and middleware do it."""
    generate = app.openapi

    def openapi() -> dict[str, Any]:
        document = generate()
        problem = Problem.model_json_schema(ref_template="#/components/schemas/{model}")
        document["components"]["schemas"] |= {**problem.pop("$defs"), "Problem": problem}
        if has_tokens:
            document["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
            document["security"] = [{"token": []}]
        return document

    app.openapi = openapi  # type: ignore[method-assign]
