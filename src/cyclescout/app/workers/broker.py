"""Celery on Redis.

A message names no job: it tells some worker to take the next one from the database. So one that comes twice does no
harm, and `Broker.top_up` makes good any that were lost by counting.
"""

from collections.abc import Callable

from celery import Celery, signals
from kombu.exceptions import OperationalError
from redis import Redis, RedisError

from cyclescout.common.errors import CyclescoutError, InputError

QUEUE = "cyclescout"
TASK = "cyclescout.run_next_job"
_TIMEOUT_S = 3
_MAX_WAITING = 64


class BrokerError(CyclescoutError):
    """Redis cannot be reached."""


class Broker:
    def __init__(self, url: str) -> None:
        timeouts = {"socket_timeout": _TIMEOUT_S, "socket_connect_timeout": _TIMEOUT_S}
        try:
            if not url.startswith(("redis://", "rediss://")):
                raise ValueError
            self._redis = Redis.from_url(url, **timeouts)
        except ValueError:
            raise InputError("CYCLESCOUT_BROKER_URL is not a Redis URL, such as redis://:password@host/0.") from None
        self.celery = Celery("cyclescout", broker=url, set_as_current=False)
        self.celery.conf.update(
            task_default_queue=QUEUE,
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

        def task() -> None:
            run_next_job()

        self.celery.task(name=TASK, shared=False)(task)
        signals.setup_logging.connect(lambda **_: None, weak=False)
        signals.worker_shutting_down.connect(lambda **_: on_shutdown(), weak=False)
        alone = {"without_gossip": True, "without_mingle": True, "without_heartbeat": True}
        self.celery.Worker(pool_cls="solo", concurrency=1, quiet=True, **alone).start()
