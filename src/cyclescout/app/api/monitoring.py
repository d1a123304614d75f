"""/healthz and /metrics."""

from collections.abc import Iterator
from dataclasses import dataclass
from time import perf_counter
from typing import Literal

import anyio.to_thread
from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Histogram, ProcessCollector, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from sqlalchemy import select
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cyclescout.app.api.dependencies import TheService
from cyclescout.app.api.problems import documented
from cyclescout.app.errors import StorageError
from cyclescout.app.service.context import Service
from cyclescout.app.storage.statistics import queue_statistics

router = APIRouter(tags=["monitoring"])
_METHODS = ("GET", "HEAD", "POST", "PUT", "DELETE")


@dataclass(frozen=True)
class Health:
    status: Literal["ok"]


@router.get("/healthz", responses=documented(403, 503), openapi_extra={"security": []})
async def check_health(request: Request, service: TheService) -> Health:
    """200 while the database answers, since jobs are then accepted. It needs no token."""
    # In threads of its own, so that it answers while slow requests hold all the others.
    await anyio.to_thread.run_sync(_ask_database, service, limiter=request.app.state.health_threads)
    return Health("ok")


def _ask_database(service: Service) -> None:
    with service.reading() as session:
        session.execute(select(1))


@router.get("/metrics", response_class=PlainTextResponse, responses=documented(401, 403))
def get_metrics(request: Request) -> Response:
    """For Prometheus. Figures on jobs come from the database, so they cover every worker."""
    return Response(generate_latest(request.app.state.metrics), media_type=CONTENT_TYPE_LATEST)


def create_registry(service: Service) -> CollectorRegistry:
    registry = CollectorRegistry()
    ProcessCollector(registry=registry)
    registry.register(_QueueCollector(service))
    return registry


class RequestTiming:
    def __init__(self, app: ASGIApp, registry: CollectorRegistry) -> None:
        self._app = app
        self._seconds = Histogram(
            "cyclescout_http_request_seconds",
            "Time until the response starts.",
            ["method", "route", "status"],
            registry=registry,
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        start = perf_counter()

        async def send_timed(message: Message) -> None:
            if message["type"] == "http.response.start":
                # Labels come from fixed sets, so that no client can make the registry grow.
                method = scope["method"] if scope["method"] in _METHODS else "other"
                route = getattr(scope.get("route"), "path", "other")
                self._seconds.labels(method, route, message["status"]).observe(perf_counter() - start)
            await send(message)

        await self._app(scope, receive, send_timed)


class _QueueCollector(Collector):
    def __init__(self, service: Service) -> None:
        self._service = service
        self._broker = None
        if service.settings.broker_url:
            from cyclescout.app.workers.broker import Broker

            self._broker = Broker(service.settings.broker_url)

    def collect(self) -> Iterator[Metric]:
        if self._broker:
            yield GaugeMetricFamily("cyclescout_broker_up", "1 if Redis answers.", self._broker.is_up())
        try:
            with self._service.reading() as session:
                found = queue_statistics(session)
        except StorageError:
            found = None
        yield GaugeMetricFamily("cyclescout_database_up", "1 if the database answers.", found is not None)
        if found is None:
            return
        jobs = GaugeMetricFamily("cyclescout_jobs", "Stored jobs.", labels=["kind", "status"])
        for labels, count in found.counts.items():
            jobs.add_metric(labels, count)
        yield jobs
        yield GaugeMetricFamily("cyclescout_job_retries", "Attempts beyond each stored job's first.", found.retry_count)
        yield GaugeMetricFamily("cyclescout_oldest_queued_seconds", "Age of the oldest queued job.", found.oldest_s)
