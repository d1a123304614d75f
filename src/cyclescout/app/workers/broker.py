"""Celery on Redis.

A message names no job: it tells some worker to take the next one from the database. So one that comes twice does no
harm, and `Broker.top_up` makes good any that were lost by counting.
"""

import os
import signal
from collections.abc import Callable
from typing import Any
from urllib.parse import quote, urlsplit

from celery import Celery, signals
from kombu.exceptions import OperationalError
from redis import Redis, RedisError
from redis.connection import parse_url

from cyclescout.common.errors import CyclescoutError, InputError

QUEUE = "cyclescout"
TASK = "cyclescout.run_next_job"
_TIMEOUT_S = 3
_MAX_WAITING = 64
_TLS_OPTIONS = ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile", "ssl_cert_reqs", "ssl_check_hostname")


class BrokerError(CyclescoutError):
    """Redis cannot be reached or used."""


class Broker:
    def __init__(self, url: str) -> None:
        timeouts = {"socket_timeout": _TIMEOUT_S, "socket_connect_timeout": _TIMEOUT_S}
        plain_url, tls = _read_url(url)
        self._redis = Redis.from_url(plain_url, **tls, **timeouts)
        # Celery prefers its own variables to what it is told, and another project's would send our messages astray.
        for name in [name for name in os.environ if name.startswith("CELERY_")]:
            del os.environ[name]
        self.celery = Celery("cyclescout", broker=plain_url, set_as_current=False)
        self.celery.conf.update(
            broker_use_ssl=tls or False,
            task_default_queue=QUEUE,
            # With a prefetch of one, a busy worker then holds no second message. That of a job which outlasts the
            # visibility time-out comes again, and is one more that came twice.
            task_acks_late=True,
            task_ignore_result=True,
            task_publish_retry=False,
            worker_prefetch_multiplier=1,
            worker_enable_remote_control=False,
            worker_hijack_root_logger=False,
            worker_redirect_stdouts=False,
            worker_cancel_long_running_tasks_on_connection_loss=False,
            broker_connection_retry_on_startup=True,
            broker_connection_max_retries=None,
            broker_transport_options=timeouts,
        )

    def is_up(self) -> bool:
        try:
            return bool(self._redis.ping())
        except RedisError:
            return False

    def top_up(self, queued_count: int) -> None:
        """Leave a message waiting for each queued job, up to a limit: each worker tops up after each job."""
        try:
            for _ in range(min(queued_count, _MAX_WAITING) - self._redis.llen(QUEUE)):
                self.celery.send_task(TASK, ignore_result=True)
        except (OperationalError, RedisError) as error:
            raise BrokerError(f"The broker failed: {error}") from error

    def consume(self, run_next_job: Callable[[], object], on_shutdown: Callable[[], None]) -> None:
        """Be a Celery worker until SIGTERM or SIGINT. Its pool is this thread, as the job has a process of its own."""
        was_told = False

        def task() -> None:
            run_next_job()

        def shut_down(**_: object) -> None:
            nonlocal was_told
            was_told = True
            on_shutdown()

        self.celery.task(name=TASK, shared=False)(task)
        signals.setup_logging.connect(lambda **_: None, weak=False)
        # Away from a terminal, Celery takes SIGHUP for an order to restart.
        hangup = signal.getsignal(signal.SIGHUP)
        signals.worker_ready.connect(lambda **_: signal.signal(signal.SIGHUP, hangup), weak=False)
        signals.worker_shutting_down.connect(shut_down, weak=False)
        alone = {"without_gossip": True, "without_mingle": True, "without_heartbeat": True}
        worker = self.celery.Worker(pool_cls="solo", concurrency=1, quiet=True, **alone)
        # It logs an error that it cannot recover from, and returns.
        worker.start()
        if worker.exitcode and not was_told:
            raise BrokerError("The worker stopped on an error that it could not recover from. Its log has the details.")


def _read_url(url: str) -> tuple[str, dict[str, Any]]:
    """Celery and the Redis client read options differently, so both get a URL without any, and those of TLS apart."""
    try:
        parts, options = urlsplit(url), parse_url(url)  # type: ignore[no-untyped-call]
        database = int(options.pop("db", parts.path.strip("/") or 0))
        if parts.scheme not in ("redis", "rediss"):
            raise ValueError
    except ValueError:
        raise InputError("CYCLESCOUT_BROKER_URL is not a Redis URL, such as redis://:password@host/0.") from None
    user, password = (quote(options.pop(name, ""), safe="") for name in ("username", "password"))
    login = f"{user}:{password}@" if user or password else ""
    plain_url = f"{parts.scheme}://{login}{parts.netloc.rpartition('@')[2]}/{database}"
    tls = {name: value for name, value in options.items() if name not in ("host", "port", "connection_class")}
    if tls.keys() - (_TLS_OPTIONS if parts.scheme == "rediss" else ()):
        raise InputError(f"CYCLESCOUT_BROKER_URL takes only db and, after rediss://, {', '.join(_TLS_OPTIONS)}.")
    if parts.scheme == "rediss":
        # Left to itself, Celery checks no certificate.
        tls["ssl_cert_reqs"] = tls.get("ssl_cert_reqs", "required").lower().removeprefix("cert_")
        if tls["ssl_cert_reqs"] not in ("required", "optional", "none"):
            raise InputError("In CYCLESCOUT_BROKER_URL, ssl_cert_reqs is required, optional or none.")
        # Stated, since the Redis client's default has changed before.
        tls.setdefault("ssl_check_hostname", tls["ssl_cert_reqs"] != "none")
    return plain_url, tls
