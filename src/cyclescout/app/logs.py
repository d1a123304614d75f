"""Logging for the processes that keep running. A line written for a job carries its id."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from cyclescout.app.key_guards import hide_keys_on_stderr

_job_label = ContextVar("job_label", default="")


def configure_logging(level: int = logging.INFO) -> None:
    hide_keys_on_stderr()
    handler = logging.StreamHandler()
    handler.addFilter(_add_job_label)
    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s%(job)s: %(message)s", handlers=[handler])
    logging.getLogger("cyclescout").setLevel(level)


@contextmanager
def logging_for(job_id: str) -> Iterator[None]:
    before = _job_label.set(f" job={job_id}")
    try:
        yield
    finally:
        _job_label.reset(before)


def _add_job_label(record: logging.LogRecord) -> bool:
    record.job = _job_label.get()
    return True
